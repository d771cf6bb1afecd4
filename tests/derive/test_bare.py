"""A bare model in every verb, and its constraints as they are shown."""

import pytest
from ortools.sat.python.cp_model import CpModel

import cpsolve
from cpsolve.models import wording
from cpsolve.solvers import proto


@pytest.fixture
def m():
    made = CpModel()
    a, b = made.new_int_var(0, 3, "a"), made.new_int_var(0, 3, "b")
    made.add(a + 2 * b <= 7)
    made.maximize(b)
    return made


def test_a_claim_may_be_text(m):
    assert [bool(cpsolve.check(m, it)) for it in ("3", "2", "impossible", "?", "1 2")] == [
        True,
        *[False] * 4,
    ]


@pytest.mark.parametrize("method", ["bitmask", "cpsat", "brute"])
def test_pieces_are_the_sum_of_the_decisions(m, method):
    counts = [cpsolve.count(m, method=method, pieces=it) for it in (1, 4, 5, 10**30)]
    assert counts == [2, 3, 1, 0]
    first = m.get_int_var_from_proto_index(0)
    assert cpsolve.count(m, method=method, pieces=3, over=[first]) == 1


@pytest.mark.parametrize("method", [None, "cpsat", "mip", "bitmask", "flow"])
def test_no_control_character_of_a_name_is_shown(method):
    m = CpModel()
    x, y = m.new_bool_var("x\x1b[2J"), m.new_bool_var("y\x9b\x07")
    m.add_at_most_one(x, y).with_name("one\x1b]0;title")
    m.maximize(x + 2 * y)
    shown = str(cpsolve.explain(m, method=method))
    assert "\\x1b" in shown
    for text in (shown, repr(cpsolve.compare(m, methods=["bitmask"]))):
        assert text.replace("\n", "").isprintable()


def test_scheduling_constraints_show_their_intervals():
    m = CpModel()
    s, t, on = m.new_int_var(0, 9, "s"), m.new_int_var(0, 9, "t"), m.new_bool_var("on")
    one = m.new_fixed_size_interval_var(s, 3, "one")
    other = m.new_optional_fixed_size_interval_var(t, 2, on, "other")
    m.add_no_overlap([one, other])
    m.add_no_overlap_2d([one], [other])
    m.add_cumulative([one, other], [1, 4], 5)
    m.add_reservoir_constraint_with_active([s, t], [2, -1], [True, ~on], 0, 6)
    m.add_circuit([(0, 1, on), (1, 0, ~on)])
    system = proto.read(m)
    assert [wording.constraint(system, it) for it in system.constraints] == [
        "interval(start s, size 3, end 3 + s)",
        "on → interval(start t, size 2, end 2 + t)",
        "no_overlap([s, 3 + s), [t, 2 + t) if on)",
        "no_overlap_2d([s, 3 + s) × [t, 2 + t) if on)",
        "cumulative(1 in [s, 3 + s), 4 in [t, 2 + t) if on) ≤ 5",
        "reservoir(2 at s, -1 at t if ¬on) ∈ 0..6",
        "circuit(0→1 if on, 1→0 if 1 − on)",
    ]
