"""DPs by who is next, by which group is next, and with resources, against enumeration."""

from itertools import permutations
from random import Random

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import ReachError
from cpsolve.derive.dp import Dp
from cpsolve.derive.dp.schemes.tables import SchemeTrace
from cpsolve.models import evaluate
from cpsolve.models.data import single
from cpsolve.models.model import Model
from cpsolve.solvers import proto
from tests import lookalikes
from tests.support import seeds

MOST_LISTED = 3000


class Listing(cp_model.CpSolverSolutionCallback):
    def __init__(self):
        super().__init__()
        self.found = []

    def on_solution_callback(self):
        self.found.append(tuple(self.response_proto.solution))
        if len(self.found) > MOST_LISTED:
            self.stop_search()


def plain_solver():
    solver = cp_model.CpSolver()
    solver.parameters.cp_model_presolve, solver.parameters.num_workers = False, 1
    return solver


def optimum_of(data):
    solver = plain_solver()
    status = solver.solve(proto.cp_of(Model(data, {})))
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return (
        data.objective.value(solver.response_proto.solution) if status == cp_model.OPTIMAL else None
    )


def solutions_of(data):
    """None if there are too many."""
    cp, solver, listing = proto.cp_of(Model(data, {})), plain_solver(), Listing()
    cp.clear_objective()
    solver.parameters.enumerate_all_solutions = True
    solver.solve(cp, listing)
    return listing.found if len(listing.found) <= MOST_LISTED else None


@pytest.fixture
def only_schemes(monkeypatch):
    """A plan declines every model, so that no answer is a plan's."""

    def decline(self):
        raise ReachError("no plan")

    monkeypatch.setattr(Dp, "plan", property(decline))


def has_the_optimum(data):
    """True if it does, and False if it declines."""
    try:
        values, trace = Dp(data, None, True).best()
    except ReachError:
        return False
    assert isinstance(trace, SchemeTrace)
    assert values is None or evaluate.violation(data, values) is None
    assert (values and data.objective.value(values)) == optimum_of(data)
    return True


def has_the_solutions(data, shown, optimal):
    try:
        dp = Dp(data, list(map(single, shown)), optimal)
        count, listed = dp.count(optimal)[0], list(dp.solutions(optimal))
    except ReachError:
        return False
    if (every := solutions_of(data)) is None:
        return False
    gain = data.objective.times(data.sense).value
    best = max(map(gain, every), default=None)
    wanted = {it for it in every if not optimal or gain(it) == best}
    seen = sorted({tuple(it[v] for v in shown) for it in wanted})
    assert (count, dp.count(optimal, 7)[0] % 7) == (len(seen), len(seen) % 7)
    assert sorted(tuple(it[v] for v in shown) for it in listed) == seen
    assert wanted >= set(map(tuple, [*listed, *dp.sample(optimal, 3, Random(1))]))
    return True


@pytest.mark.usefixtures("only_schemes")
@pytest.mark.parametrize("maker", lookalikes.MAKERS, ids=lambda it: it.__name__)
def test_a_scheme_has_the_optimum_or_declines(maker):
    answered = [seed for seed in seeds(400) if has_the_optimum(lookalikes.lookalike(maker, seed))]
    assert len(answered) > len(seeds(400)) // 4


@pytest.mark.usefixtures("only_schemes")
@pytest.mark.parametrize("maker", ["groups", "orders", "sets", "heavy"])
def test_a_scheme_has_the_solutions_or_declines(maker):
    answered = 0
    for seed in seeds(200):
        data = lookalikes.lookalike(getattr(lookalikes, maker), seed)
        every = range(len(data.domains))
        named = [it for it in every if data.names[it].startswith(("x[", "at[", "place["))]
        shown = named if named and seed % 3 else every
        answered += has_the_solutions(data, shown, optimal=seed % 2 == 1)
    assert answered > len(seeds(200)) // 20


def test_times_tell_no_order_where_they_may_run_backwards():
    m = cp_model.CpModel()
    time = [m.new_int_var(0, 20, f"time[{it}]") for it in range(4)]
    goes = {pair: m.new_bool_var("") for pair in permutations(range(4), 2)}
    m.add_circuit((i, j, arc) for (i, j), arc in goes.items())
    for (i, j), arc in goes.items():
        if j and (i, j) != (1, 2):
            m.add(time[j] >= time[i] + 5).only_enforce_if(arc)
    m.add(time[2] < time[1])
    m.maximize(goes[1, 2])
    values, _ = Dp(proto.read(m), None, True).best()
    assert values[goes[1, 2].index] == 1


def test_a_variable_that_means_one_thing_by_item_and_another_by_place_is_one_variable():
    m = cp_model.CpModel()
    to, back = ([m.new_int_var(0, 4, f"{name}{at}") for at in range(5)] for name in "pq")
    m.add_inverse(to, back)
    for one, other in zip(to, back, strict=True):
        m.add(one == other)
    m.add(to[0] < to[1])
    involutions = [own for own in permutations(range(5)) if all(own[own[at]] == at for at in own)]
    assert cpsolve.count(m) == sum(own[0] < own[1] for own in involutions) == 13


def test_an_order_that_no_carried_value_survives_has_no_solution():
    m = cp_model.CpModel()
    at = [m.new_int_var(1, 8, f"at{place}") for place in range(8)]
    m.add_all_different(at)
    for whole, one, other in ((1, 0, 2), (3, 2, 6), (4, 0, 6)):
        m.add(at[whole] == at[one] + at[other] + 6)
    assert Dp(proto.read(m), list(map(single, range(8))), False).count(optimal=False)[0] == 0
