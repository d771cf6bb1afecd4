"""CP-SAT's optimum, count and listing, held against the evaluator where it has been seen to err."""

from fractions import Fraction
from itertools import permutations, product

import pytest
from ortools.sat.python.cp_model import CpModel, Domain

import cpsolve
from cpsolve.core.errors import ReachError
from cpsolve.core.question import Question
from cpsolve.engines.bitmask import Bitmask
from cpsolve.engines.cpsat import Cpsat
from cpsolve.intake.objects import bare_of
from cpsolve.solvers.rewriting import for_cpsat
from tests import styles, wild_models
from tests.support import seeds


def hold_to_the_evaluator(m):
    """Gives the number of solutions, or None if `cpsat` declines the model."""
    right, model = wild_models.solutions(m), bare_of(m).model
    best = (max if model.data.sense > 0 else min)(right.values(), default=None)
    assert Bitmask().prepare(model, Question("count")).solve(None).claimed == len(right)
    try:
        counter, solver = (
            Cpsat().prepare(model, Question("count")),
            Cpsat().prepare(model, Question()),
        )
    except ReachError:
        assert any(it.kind == "no_overlap_2d" for it in model.data.constraints)
        return None
    assert counter.solve(None).claimed == len(right)
    assert sorted(tuple(it.solution) for it in solver.solutions(False)) == sorted(right)
    answer = solver.solve(None)
    assert (None if answer.impossible else right[tuple(answer.solution)]) == best
    return len(right)


@pytest.mark.parametrize("kind", wild_models.KINDS)
def test_random_models_of_every_kind(kind):
    counts = [hold_to_the_evaluator(wild_models.wild_model(seed, kind)) for seed in seeds(30)]
    assert any(counts)


@pytest.mark.parametrize("kind", ["division", "modulo"])
def test_an_enforced_division_loses_no_solution(kind):
    m = CpModel()
    a, target = m.new_int_var(-1, 1, "a"), m.new_int_var(-1, 1, "target")
    divisor, on = m.new_int_var(1, 2, "divisor"), m.new_bool_var("on")
    getattr(m, f"add_{kind}_equality")(target, a, divisor).only_enforce_if(on)
    assert cpsolve.count(m, method="cpsat") == len(list(cpsolve.solutions(m))) == 24


def test_the_maximum_of_nothing_only_switches_its_condition_off():
    m = CpModel()
    m.add_max_equality(m.new_int_var(0, 2, "top"), []).only_enforce_if(m.new_bool_var("on"))
    assert hold_to_the_evaluator(m) == 3


@pytest.mark.parametrize("arcs", [list(product(range(3), repeat=2))[1:], [(0, 1), (1, 1)]])
def test_routes_may_skip_every_node(arcs):
    m = CpModel()
    taken = {ends: m.new_bool_var("") for ends in arcs}
    m.add_multiple_circuit([(*ends, it) for ends, it in taken.items()])
    m.add(sum(it for (a, b), it in taken.items() if a != b) == 0)
    assert hold_to_the_evaluator(m) == 1
    assert cpsolve.solve(m).value == 0


def test_routes_that_one_of_their_own_arcs_enforces():
    m = CpModel()
    x = [m.new_bool_var("") for _ in range(9)]
    taken = [x[1], x[2], ~x[3], x[0], x[4], ~x[5], x[6], x[7]]
    arcs = zip(list(product(range(3), repeat=2))[1:], taken, strict=True)
    m.add_multiple_circuit([(*ends, it) for ends, it in arcs]).only_enforce_if(x[8], x[1])
    assert hold_to_the_evaluator(m) == 387


def test_a_reservoir_whose_changes_are_variables():
    m = CpModel()
    listed = ([-2, 0, 3], [0], [-1, 0, 3], [-2, 1], [-2, -1, 1])
    a, b, c, d, e = (m.new_int_var_from_domain(Domain.from_values(it), "") for it in listed)
    active = [m.new_bool_var("") for _ in range(3)]
    m.add_reservoir_constraint_with_active([a, 1, b], [c, -d - 1, e], active, 0, 2)
    assert hold_to_the_evaluator(m) == 159


@pytest.mark.parametrize(
    ("seed", "kind", "count"), [(1360, "max", 77), (2276, "no_overlap", 6), (3365, "no_overlap", 4)]
)
def test_an_absent_interval_does_not_constrain_its_variables(seed, kind, count):
    assert hold_to_the_evaluator(wild_models.wild_model(seed, kind)) == count


def test_an_absent_task_does_not_constrain_its_demand():
    m = CpModel()
    gone, also_gone = m.new_bool_var(""), m.new_bool_var("")
    free = m.new_optional_fixed_size_interval_var(m.new_bool_var(""), 1, ~gone, "")
    heavy = m.new_optional_interval_var(0, 1, m.new_int_var(0, 2, ""), ~gone, "")
    late = m.new_optional_fixed_size_interval_var(2, 1, ~also_gone, "")
    m.add_cumulative([free, heavy, late], [gone, m.new_int_var(1, 2, ""), 1], 0)
    assert hold_to_the_evaluator(m) == 12


def test_an_audit_names_a_constraint_that_was_restated():
    def halving(board):
        m, x = styles.inequalities(board)
        if (0, 0) in x:
            never = m.add_division_equality(5, m.new_int_var(0, 1, ""), 2)
            never.only_enforce_if(x[0, 0]).with_name("half")
        return m, x

    assert cpsolve.audit("seating", halving).constraints == ["half"]


def knapsack(worth):
    m, unit = CpModel(), 4 * 10**15
    values = [3, 2 * unit + 5, 2 * unit, 2 * unit, unit + 9, 2 * unit + 2, 10**9 + 8, 10**9]
    packed = [m.new_bool_var("") for _ in values]
    m.add(sum(a * x for a, x in zip([4, 9, 9, 4, 7, 9, 6, 6], packed, strict=True)) <= 20)
    m.maximize(sum(worth(value) * x for value, x in zip(values, packed, strict=True)))
    return m


def test_whole_floats_give_the_exact_optimum():
    assert cpsolve.solve(knapsack(float)).value == 20000000000000014
    assert cpsolve.count(knapsack(float), method="cpsat", maximum=True) == 1


def test_a_double_that_may_have_been_rounded_is_refused():
    with pytest.raises(cpsolve.InputError, match=r"a coefficient is 2\^53 or more"):
        cpsolve.solve(knapsack(lambda value: float(2 * value)))
    m = CpModel()
    b = m.new_bool_var("b")
    m.minimize((10**16 + 1) * ~b)
    for verb in (cpsolve.solve, cpsolve.solutions, cpsolve.export, cpsolve.compare):
        with pytest.raises(cpsolve.InputError, match=r"constant is 2\^53 or more"):
            verb(m)
    assert (cpsolve.count(m), cpsolve.count(m, maximum=True)) == (2, 1)
    m.minimize((2**53 - 1) * ~b)
    assert (cpsolve.solve(m).value, cpsolve.solve(m).status) == (0, "certified")


@pytest.mark.parametrize("share", [Fraction(1, 3), Fraction(1, 10), Fraction(1, 10**6)])
def test_an_objective_with_fractions_is_scaled_and_not_rounded(share):
    m = CpModel()
    x, y = m.new_bool_var("x"), m.new_bool_var("y")
    m.add_at_most_one(x, y)
    m.maximize(10**8 * x + float(10**8 + share) * y)
    scaled = for_cpsat(bare_of(m).model)
    assert (list(scaled.cp.proto.objective.coeffs), scaled.notes) == (
        [-(10**8) * share.denominator, -(10**8) * share.denominator - 1],
        (),
    )


def test_fractions_that_cannot_be_scaled_and_a_rounded_constant_are_told():
    def room(objective):
        m, x = cpsolve.model("seating", ["..."])
        m.maximize(objective(sum(x.values())))
        return cpsolve.solve("seating", ["..."], model=(m, x))

    rounded = room(lambda seated: 2**0.5 * seated)
    assert (rounded.value, "CP-SAT rounds them" in rounded.notes[0]) == (2, True)
    shifted = room(lambda seated: seated + 10**16 + 1)
    assert (shifted.value, "may have been rounded" in shifted.notes[0]) == (2, True)


def tour_model(nodes, extra=()):
    m = CpModel()
    arcs = [
        (*ends, m.new_bool_var(f"arc{k}"))
        for k, ends in enumerate([*permutations(range(nodes), 2), *extra])
    ]
    m.add_circuit(arcs)
    return m, [it for _, _, it in arcs]


def test_parallel_arcs_are_counted_by_held_and_karp():
    assert cpsolve.count(tour_model(12, [(0, 1)])[0], method="bitmask") == 43545600
    # 11! tours, each of 12 arcs with 8 ways to take each: past 64 bits.
    eightfold = tour_model(12, list(permutations(range(12), 2)) * 7)[0]
    assert cpsolve.count(eightfold, method="bitmask") == 39916800 * 8**12


@pytest.mark.parametrize("extra", [[(0, 1), (0, 1)], [(1, 1), (2, 0), (0, 2)], [(2, 2), (1, 2)]])
def test_the_cheapest_of_parallel_arcs_are_taken_and_listed(extra):
    m, arcs = tour_model(3, extra)
    m.minimize(sum(place % 2 * arc for place, arc in enumerate(arcs)))
    right = wild_models.solutions(m)
    optima = sorted(it for it in right if right[it] == min(right.values()))
    assert sorted(map(tuple, cpsolve.solutions(m, method="bitmask"))) == sorted(right)
    assert sorted(map(tuple, cpsolve.solutions(m, method="bitmask", optimal=True))) == optima
    assert (cpsolve.count(m), cpsolve.count(m, maximum=True)) == (len(right), len(optima))


def test_a_circuit_whose_arcs_are_in_another_constraint_is_scanned():
    m, arcs = tour_model(9)
    m.add_implication(arcs[3], arcs[50])
    assert cpsolve.solve(m, method="bitmask").value == cpsolve.solve(m, method="cpsat").value
