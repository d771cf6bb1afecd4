"""Other people's solvers, against enumeration on random models of every kind of constraint."""

import pytest

from cpsolve.core.question import Question
from cpsolve.engines import ENGINES
from cpsolve.models.data import single
from cpsolve.models.model import Model
from cpsolve.solvers import proto
from tests.support import seeds
from tests.wild_models import KINDS, solutions, wild_model


def each_model(kind):
    for seed in seeds(8):
        cp = wild_model(seed, kind)
        yield seed, proto.read(cp), solutions(cp)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["exact", "pumpkin", "rc2"])
def test_the_optimum_is_that_of_enumeration(name, kind):
    for seed, data, valid in each_model(kind):
        answer = ENGINES[name].prepare(Model(data, {}), Question()).solve(60)
        assert (answer.impossible, answer.is_decided) == (not valid, True), seed
        if valid:
            best = max(data.sense * value for value in valid.values())
            assert data.sense * valid[tuple(answer.solution)] == best, seed


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["ganak", "exact"])
def test_a_count_is_over_the_decisions(name, kind):
    for seed, data, valid in each_model(kind):
        decided = range(len(data.domains))[seed % 2 :: 1 + seed % 3]
        ways = len({tuple(values[index] for index in decided) for values in valid})
        if name == "ganak" or ways < 50:
            model = Model(data, {index: single(index) for index in decided})
            assert ENGINES[name].prepare(model, Question("count")).solve(60).claimed == ways, seed
