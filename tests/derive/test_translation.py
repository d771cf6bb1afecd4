"""The evaluator and the linear form, against CP-SAT's enumeration of seeded random models."""

from itertools import islice, product
from math import prod

import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import ReachError
from cpsolve.models import encodings, evaluate, linearise
from cpsolve.models.data import Constraint, ModelData
from cpsolve.models.linearise import linear_form
from cpsolve.solvers import proto
from tests import models, wild_models
from tests.support import seeds, some


@pytest.mark.parametrize("kind", dict.fromkeys(models.EVERY))
def test_the_evaluator_accepts_exactly_the_solutions(kind):
    accepted = refused = 0
    for seed in seeds(28):
        m = models.random_model(seed, [kind], constraints=1)
        system, right = proto.read(m), models.solutions(m)
        every = list(models.assignments(system))
        ours = {
            it: system.objective.value(it) for it in every if not evaluate.violation(system, it)
        }
        assert ours == right, seed
        accepted, refused = accepted + len(ours), refused + len(every) - len(ours)
    assert accepted
    assert refused


def test_every_kind_is_known_and_an_unknown_one_is_named():
    kinds = {it.name for it in cp_model_pb2.ConstraintProto.DESCRIPTOR.oneofs[0].fields}
    assert kinds - evaluate.MEANINGS.keys() == {"dummy_constraint"}
    future = ModelData([], [], [Constraint("teleport", [], name="far")])
    assert evaluate.unchecked(future) == "constraint 0 'far' (teleport) cannot be checked"


def meets(linear, values):
    return all(
        sum(a * values[it] for a, it in terms) <= bound
        for row in linear.rows
        for _, terms, bound in row.upper_bounds()
    )


@pytest.mark.parametrize(
    ("kinds", "integers"), [(models.LINEAR, True), (models.LINEAR + models.SMALL, False)]
)
def test_the_linear_form_has_the_same_solutions_and_objective(kinds, integers):
    compared = 0
    for seed in seeds(250):
        m = models.random_model(seed, kinds, integers)
        system = proto.read(m)
        linear = linear_form(system)
        ranges = [range(low, high + 1) for low, high in linear.bounds]
        if prod(map(len, ranges)) <= 5000:
            found = (it for it in product(*ranges) if meets(linear, it))
            ours = {it[: len(system.domains)]: linear.objective.value(it) for it in found}
            assert ours == models.solutions(m), seed
            compared += 1
    assert compared > len(seeds(120))


@pytest.mark.parametrize("kind", ["max", "min", "abs", "product", "element", "all_diff", "table"])
@pytest.mark.parametrize("most_values", [1000, 2])
def test_an_encoding_allows_just_what_its_constraint_does(kind, most_values, monkeypatch):
    monkeypatch.setattr(encodings, "_MOST_VALUES", most_values)
    monkeypatch.setattr(linearise, "_MOST_TABLED", -1)
    compared = 0
    for seed in seeds(150):
        m = wild_models.wild_model(seed, kind)
        system = proto.read(m)
        try:
            linear = linear_form(system)
        except ReachError:
            continue
        ours = projected(linear, len(system.domains))
        every = models.assignments(system)
        assert ours == {it for it in every if not evaluate.violation(system, it)}, seed
        compared += 1
    assert compared


def projected(linear, count):
    """The values of the first variables in all the solutions, by plain backtracking."""
    sides = [side[1:] for row in linear.rows for side in row.upper_bounds()]

    def extensions(values):
        bounds = [(it, it) for it in values] + list(linear.bounds[len(values) :])
        for terms, limit in sides:
            if sum(min(a * end for end in bounds[it]) for a, it in terms) > limit:
                return
        if len(values) == len(bounds):
            yield values
            return
        low, high = bounds[len(values)]
        for value in range(low, high + 1):
            yield from islice(extensions((*values, value)), None if len(values) + 1 < count else 1)

    return {it[:count] for it in extensions(())}


def test_a_roster_with_a_maximum_is_certified_and_goes_to_mip():
    m = cp_model.CpModel()
    works = [[m.new_bool_var(f"works[{n},{d}]") for d in range(12)] for n in range(3)]
    for day in zip(*works, strict=True):
        m.add_exactly_one(day)
    busiest = m.new_int_var(0, 12, "busiest")
    m.add_max_equality(busiest, map(sum, works))
    m.minimize(busiest)
    for method in (None, "mip"):
        result = cpsolve.solve(m, method=method)
        assert (result.status, result.value) == ("certified", 4)


def test_what_has_no_linear_form_is_refused_by_name():
    m = cp_model.CpModel()
    a, b = m.new_int_var(0, 9, "a"), m.new_int_var(0, 9, "b")
    m.add_multiplication_equality(a, [b, b]).with_name("square")
    with pytest.raises(ReachError, match=r"constraint 0 'square' \(int_prod\) has no linear form"):
        linear_form(proto.read(m))
    assert cpsolve.solve(m, method="mip").status == "skipped"


@pytest.mark.parametrize("batch", range(3))
def test_every_method_of_a_bare_model_agrees_with_enumeration(batch):
    for seed in some(range(batch, 150, 3), 5):
        m = models.random_model(seed, models.LINEAR if seed % 2 else models.EVERY)
        right, best = models.solutions(m), models.optimum(m)
        for result in cpsolve.compare(m).results:
            if result.status != "skipped" or result.method == "cpsat":
                assert (result.final, result.value) == (True, best), (seed, result)
                assert best is None or right[tuple(result.solution)] == best
        assert cpsolve.count(m, method="cpsat") == len(right)
        first = [m.get_int_var_from_proto_index(it) for it in (0, 1)]
        optima = {it[:2] for it in right if right[it] == best}
        assert cpsolve.count(m, method="cpsat", over=first, maximum=True) == len(optima)
        if len(right) < 100:
            listed = list(cpsolve.solutions(m))
            assert sorted((tuple(it), it.value) for it in listed) == sorted(right.items())
