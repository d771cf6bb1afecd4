"""Every method against enumeration, and so against every other. New methods join unasked."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cpsolve
from tests import boards, grids, oracles
from tests.support import every_method, every_problem, solved, some


def assert_right(problem, method, rows):
    result = solved(problem, method, rows)
    assert result.value == oracles.answer(problem.name, rows), (rows, result)
    assert result.status == (
        "certified" if getattr(method.engine, "certifies", False) else "optimal"
    )


@every_method
def test_all_of_the_smallest_boards(problem, method):
    for rows in some(boards.smallest(problem.name), 17 if method.kind == "constraints" else 3):
        assert_right(problem, method, rows)


@every_method
def test_aimed_boards(problem, method):
    for rows in boards.aimed(problem.name):
        assert_right(problem, method, rows)


@every_method
@given(data=st.data())
def test_drawn_boards(problem, method, data):
    assert_right(problem, method, data.draw(boards.drawn(problem.name)))


@pytest.mark.parametrize("rows", boards.MIXED_PAPER)
def test_the_mixed_boards_need_a_mixed_cutting(rows):
    one_way = max(sum(map(int, rows)), sum(map(int, boards.transposed(rows))))
    assert oracles.paper(rows) > one_way


@every_problem
@given(data=st.data())
def test_methods_agree_past_enumeration(problem, data):
    rows = data.draw(boards.drawn(problem.name, side=8))
    fast = [
        it.name
        for it in problem.menu.solving.listed
        if "bitmask" not in it.name or problem.name != "paper"
    ]
    assert cpsolve.compare(problem.name, rows, fast, time_limit=60).agree


@pytest.mark.parametrize("engine", ["bitmask", "flow"])
@every_problem
@given(data=st.data())
def test_derived_methods_equal_the_hand_written_ones(problem, engine, data):
    rows = data.draw(boards.drawn(problem.name, side=4 if problem.name == "paper" else 8))
    pair = grids.shuffled(cpsolve.model(problem.name, rows), data.draw(st.integers()))
    derived = cpsolve.solve(problem.name, rows, engine, model=pair)
    assert derived.value == cpsolve.solve(problem.name, rows, "bitmask-fast").value
    assert cpsolve.solve(problem.name, rows, f"cpsat/{engine}").value == derived.value


SYMMETRIES = {
    "seating": [lambda rows: rows[::-1], lambda rows: [row[::-1] for row in rows]],
    "bishops": [
        lambda rows: rows[::-1],
        lambda rows: [row[::-1] for row in rows],
        boards.transposed,
    ],
    "paper": [
        boards.transposed,
        lambda rows: ["0" * len(rows[0]), *rows],
        lambda rows: ["0" + row for row in rows],
    ],
}


@every_method
@given(data=st.data())
def test_symmetries_keep_the_answer(problem, method, data):
    rows = data.draw(boards.drawn(problem.name, side=3 if problem.name == "paper" else 7))
    value = solved(problem, method, rows).value
    assert value is not None
    for change in SYMMETRIES[problem.name]:
        assert solved(problem, method, change(rows)).value == value


@pytest.mark.parametrize(
    ("name", "symbols", "side"),
    [
        ("seating", "." * 9 + "x", 80),
        ("bishops", "1110", 100),
        ("paper", "0123456789", 16),
        ("paper", "9", 16),
    ],
)
def test_cpsat_and_networkx_reach_far_past_the_judges(name, symbols, side):
    rows = boards.seeded(symbols, side, side)
    assert cpsolve.compare(name, rows, ["cpsat", "networkx"], time_limit=120).agree


@pytest.mark.parametrize("method", ["cpsat", "cpsat-strips", "mip"])
@pytest.mark.parametrize("rows", [["9" * 18] * 18, ["9" * 19], ["9" * 18] * 5, ["1" + "0" * 19]])
def test_cpsat_declines_coefficients_past_int64(method, rows):
    result = cpsolve.solve("paper", rows, method)
    assert result.status == "skipped"
    assert "objective coefficients" in result.reason


@pytest.mark.parametrize(
    ("method", "row"),
    [
        ("cpsat", "4150000000000000001"),
        ("cpsat", "4611686018427387000"),
        ("cpsat", "9" * 18),
        ("cpsat-strips", "4000000000000000001"),
        ("cpsat-strips", "9" * 18),
    ],
)
def test_cpsat_is_exact_at_the_edge_of_its_reach(method, row):
    result = cpsolve.solve("paper", [row], method)
    assert (result.status, result.value) == ("optimal", int(row))
