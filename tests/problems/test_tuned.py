"""The tuned methods where enumeration cannot follow: by certificates, and against each other."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cpsolve
from cpsolve import CpsolveError
from cpsolve.contest.catalogue import find
from cpsolve.contest.seating import flow
from cpsolve.jobs.generate import generate
from cpsolve.solvers import relabel
from cpsolve.solvers.flow import max_flow
from tests import boards
from tests.support import attempt, every_method, solved

DIGITS = "0123456789"


@pytest.mark.parametrize(
    ("name", "symbols", "rows", "columns"),
    [
        ("seating", "." * 19 + "x", 300, 300),
        ("seating", ".x", 300, 301),
        ("seating", "." * 9 + "x", 2, 50_000),
        ("seating", "." * 9 + "x", 50_000, 2),
        ("bishops", "1", 500, 500),
        ("bishops", "1" + "0" * 300, 700, 900),
        ("bishops", "110", 3, 30_000),
        ("paper", DIGITS, 100, 100),
        ("paper", DIGITS + "0" * 40, 60, 45),
        ("paper", "9", 50, 50),
    ],
)
def test_large_boards_are_certified(name, symbols, rows, columns):
    assert cpsolve.solve(name, boards.seeded(symbols, rows, columns)).status == "certified"


def test_one_long_augmenting_path():
    length = 20_001
    rows = ["x" + "." * (length - 1), "." + "x" * (length - 1), "x." + "x" * (length - 2)]
    result = cpsolve.solve("seating", rows)
    assert (result.status, result.value) == ("certified", (length + 1) // 2)


def test_a_hundred_digits_are_exact():
    [row] = boards.seeded(DIGITS, 1, 100)
    assert (
        cpsolve.solve("paper", [row]).value == cpsolve.solve("paper", list(row)).value == int(row)
    )


@given(st.integers(15, 40), st.integers(15, 40), st.integers(0, 200), st.booleans(), st.integers())
def test_rounds_of_scaling_lose_nothing(rows, columns, zeros, symmetric, seed):
    board = np.array([list(row) for row in boards.seeded("19" + "0" * zeros, rows, columns, seed)])
    if symmetric:  # ties in the leading digits leave the later rounds to decide
        board = board[:columns, :rows]
        board = np.where(np.tri(len(board), dtype=bool), board, board.T)
    assert cpsolve.solve("paper", board).status == "certified"


@pytest.mark.parametrize(
    ("name", "symbols", "rows", "columns"),
    [
        ("seating", "....x", 18, 18),
        ("seating", ".", 255, 1),
        ("seating", ".", 64, 3),
        ("bishops", "1000", 20, 20),
        ("paper", DIGITS + "0" * 9, 4, 6),
        ("paper", "9", 1, 19),
        ("paper", DIGITS, 18, 1),
    ],
)
def test_bitmask_fast_past_the_classics(name, symbols, rows, columns):
    board = boards.seeded(symbols, rows, columns)
    assert cpsolve.compare(name, board, ["bitmask-fast", "flow"], time_limit=60).agree


def test_capacities_that_would_wrap_are_refused():
    with pytest.raises(CpsolveError, match="int64"):
        max_flow(0, np.array([0]), np.array([1]), np.array([2**63], dtype=np.uint64))


@every_method
def test_an_answer_that_comes_after_the_limit_is_not_taken(problem, method):
    result = solved(problem, method, problem.reader.example_rows, seconds=1e-7)
    assert result.status in ("timeout", "feasible")


@pytest.mark.parametrize("method", ["cpsat", "mip"])
def test_a_solver_is_given_the_time_limit(method):
    """In this process nothing else would stop it, and it would come back with a proof."""
    seating = find("seating")
    board = seating.reader.of_python(boards.seeded("." * 9 + "x", 40, 40))
    answer = attempt(seating, method, board).solve(1e-4)
    assert answer.solution is None or not answer.finished


@pytest.mark.parametrize("name", ["seating", "bishops", "paper"])
def test_a_small_solve_loads_nothing_heavy(name):
    script = (
        "import sys; from cpsolve.cli.commands import run;"
        f"run(['solve', '{name}', '--example']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"ortools.sat", "networkx", "rich", "jinja2", "matplotlib", "cpsolve.views"}
    assert "cpsolve.solvers.flow" in loaded
    assert heavy.isdisjoint(loaded)


@pytest.mark.parametrize("family", ["random", "sparse", "full", "empty", "parity", "corridors"])
def test_push_and_relabel_agrees_with_the_maximum_flow(family, monkeypatch):
    seating = find("seating")
    for seed in range(40):
        board = generate(seating, family, (1 + seed, 1 + seed * 7 % 31), seed, None)
        values = [seating.rules.score(board, flow._by_max_flow(board).solution)]
        answer = flow._by_relabelling(board)
        values += [seating.rules.score(board, answer.solution)]
        assert values == [seating.rules.bound(board, answer.certificate)] * 2
    monkeypatch.setattr(relabel, "_MOST_LEVELS", 10)  # as on a maze, where it gives way
    board = generate(seating, family, (120, 120), 1, None)
    answer = flow.konig(board).solve(None)
    assert seating.rules.score(board, answer.solution) == seating.rules.bound(
        board, answer.certificate
    )
