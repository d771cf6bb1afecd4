"""Models at the corners of the derivations, each with its right value."""

import re
from itertools import pairwise, permutations

import pytest
from ortools.sat.python.cp_model import CpModel

import cpsolve
from cpsolve.core.errors import NoVerdictError, ReachError
from cpsolve.derive.dp.allowance import Allowance
from cpsolve.solvers import proto


def flags(m, names):
    return [m.new_bool_var(it) for it in names.split()]


def test_a_long_chain_of_implications_fixes_an_arc_of_a_circuit():
    m = CpModel()
    arcs = {it: m.new_bool_var("") for it in permutations(range(4), 2)}
    m.add_circuit([(*ends, it) for ends, it in arcs.items()])
    chain = [*flags(m, "a b c d e f g h i"), arcs[0, 1]]
    for one, other in reversed(list(pairwise(chain))):
        m.add_implication(one, other)
    m.add(chain[0] == 1)
    assert cpsolve.count(m, method="bitmask") == 2
    m.minimize(arcs[0, 1])
    assert cpsolve.solve(m, method="bitmask").value == 1


def test_no_graph_is_given_whose_optimum_is_not_the_answer():
    impossible = CpModel()
    x, y = flags(impossible, "x y")
    for constraint in (x == 1, y == 1, x + y <= 1):
        impossible.add(constraint)
    impossible.maximize(x + y)
    perfect = CpModel()
    ab, bc, ca, cd = flags(perfect, "ab bc ca cd")
    perfect.add_exactly_one(ab, ca)
    perfect.add_exactly_one(ab, bc)
    perfect.add_at_most_one(bc, ca, cd)
    perfect.maximize(ab + 5 * bc + 5 * ca + 2 * cd)
    for model, value in ((impossible, None), (perfect, 3)):
        assert cpsolve.solve(model, method="flow").value == value
        explained = cpsolve.explain(model, method="flow")
        assert not re.search(r"answer = (?!dp\[)", str(explained) + explained.to_html())
        with pytest.raises(NoVerdictError, match="no plain graph has its answer"):
            cpsolve.graph(model)


def test_the_way_to_the_optimum_ends_at_the_answer():
    m = CpModel()
    x, y, z = flags(m, "x y z")
    m.add(z == 1)
    m.add_at_most_one(x, y)
    m.maximize(2 * x + y + 10 * z + 100)
    rows = [it.split() for it in str(cpsolve.explain(m, method="bitmask")).splitlines()]
    assert next(it for it in rows if it[1:3] == ["y", "="])[4] == "112"


def test_cpsat_declines_the_boxes_on_which_it_loses_solutions():
    m = CpModel()
    x, y = flags(m, "x y")
    across, down = (
        [m.new_optional_fixed_size_interval_var(0, 1, it, "") for _ in range(2)] for it in (x, y)
    )
    m.add_no_overlap_2d(across, down)
    assert cpsolve.count(m) == 3
    with pytest.raises(NoVerdictError, match="different presence literals"):
        cpsolve.count(m, method="cpsat")


def test_a_weighted_matching_is_priced_on_its_first_side():
    [row] = cpsolve.solve("rooks", [[2, 5, 4]]).certificate["cliques"]
    assert (len(row["cells"]), int(row["price"])) == (3, 5)


def test_a_few_meetings_with_wide_windows_are_counted():
    m = CpModel()
    windows = [(0, 60, 20), (20, 45, 5), (90, 100, 4), (0, 50, 10)]
    m.add_no_overlap(
        m.new_fixed_size_interval_var(m.new_int_var(first, last, ""), length, "")
        for first, last, length in windows
    )
    assert cpsolve.count(m, method="bitmask") == 232_496


def test_planning_is_bounded_by_work():
    m = CpModel()
    colours = [m.new_int_var(0, 9, "") for _ in range(8)]
    m.add_all_different(colours)
    allowance = Allowance(proto.read(m), most_states=6000)
    allowance.spend(5000)
    with pytest.raises(ReachError, match="even planning a DP is too long"):
        allowance.spend(1000)
