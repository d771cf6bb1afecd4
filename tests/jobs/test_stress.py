"""The search, the shrinking and the diagnosis, on solutions that run in this process."""

import itertools
import time

import pytest

import bitmask
import cpsolve
from cpsolve.contest.grid.reading import read_boards
from cpsolve.contest.subjects import Outcome
from cpsolve.jobs.descent import steps
from cpsolve.jobs.generate import planned_case, resized, solved_case
from cpsolve.jobs.stress import stress
from tests import boards, oracles
from tests.support import BUILT_IN, every_problem, some

RIGHT = {
    "seating": bitmask.max_students,
    "bishops": bitmask.max_bishops,
    "paper": bitmask.max_paper_sum,
}


@pytest.mark.parametrize(
    ("problem", "mistake"),
    [
        pytest.param(problem, mistake, id=f"{problem.name}-{mistake.name}")
        for problem in BUILT_IN
        for mistake in problem.mistakes()
    ],
)
def test_each_catalogued_mistake_is_found_shrunk_and_named(problem, mistake):
    way, sent = mistake.ways[0], []

    def subject(file):
        sent.append(file)
        return Outcome(way(file))

    report = stress(problem, subject, resized(problem, None), runs=100)
    assert (report.verdict, report.diagnosis) == ("wrong-answer", mistake.description)
    assert all(problem.judge.allows(board.shape) for file in sent for board in file)
    assert max(map(len, sent)) <= problem.judge.boards

    shrunk = read_boards(report.input.encode(), problem.reader.format).boards
    rows = [tuple(problem.reader.format.rows(board)) for board in shrunk]
    assert report.expected == [oracles.answer(problem.name, it) for it in rows] != report.got
    for simpler in steps(problem.generator, problem.judge, shrunk):
        assert way(simpler) == solved_case(problem, resized(problem, None), simpler).expected


def fewest_conflicts_first(rows, symbol, attack):
    left, placed = oracles.holding(rows, symbol), 0
    while left:
        chosen = min(left, key=lambda cell: sum(attack(cell, other) for other in left))
        left, placed = [it for it in left if it != chosen and not attack(chosen, it)], placed + 1
    return placed


def one_straight_cut(rows):
    def uniform(part):
        return max(sum(map(int, it)) for it in (part, boards.transposed(part))) if part else 0

    turns = (rows, boards.transposed(rows))
    return max(uniform(it[:k]) + uniform(it[k:]) for it in turns for k in range(len(it)))


UNCATALOGUED = {
    "least-degree seating": (
        "seating",
        lambda rows: fewest_conflicts_first(
            rows, ".", lambda a, b: abs(a[1] - b[1]) == 1 and abs(a[0] - b[0]) <= 1
        ),
    ),
    "nine-bit masks": ("seating", lambda rows: bitmask.max_students([row[:9] for row in rows])),
    "least-degree bishops": (
        "bishops",
        lambda rows: fewest_conflicts_first(
            rows, "1", lambda a, b: abs(a[0] - b[0]) == abs(a[1] - b[1])
        ),
    ),
    "at least one bishop": ("bishops", lambda rows: max(bitmask.max_bishops(rows), 1)),
    "one straight cut": ("paper", one_straight_cut),
    "16-bit sum": ("paper", lambda rows: min(bitmask.max_paper_sum(rows), 2**15 - 1)),
}


@pytest.mark.parametrize("kind", UNCATALOGUED)
def test_an_uncatalogued_mistake_is_found_and_not_misnamed(kind):
    report = cpsolve.stress(*UNCATALOGUED[kind], runs=2000)
    assert (report.verdict, report.diagnosis) == ("wrong-answer", None)


@every_problem
def test_a_right_function_passes_on_every_family(problem):
    report = cpsolve.stress(problem.name, RIGHT[problem.name], runs=150)
    assert (bool(report), report.runs, report.input) == (True, 150, None)
    assert {family.name for family in problem.generator.families()} < set(
        report.coverage.runs_by_family
    )
    assert report.coverage.largest == problem.judge.largest


def test_max_size_goes_beyond_the_judge():
    def wrong_when_wide(rows):
        return cpsolve.solve("seating", rows).value + (len(rows[0]) > 20)

    assert cpsolve.stress("seating", wrong_when_wide, runs=80)
    report = cpsolve.stress("seating", wrong_when_wide, runs=80, max_size=30)
    assert report.input == f"1\n1 21\n{'x' * 21}\n"


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (lambda rows: 1 // (len(rows) - 2) * 0 + bitmask.max_paper_sum(rows), "runtime-error"),
        (lambda rows: None, "bad-output"),
        (lambda rows: time.sleep(600), "time-limit"),
    ],
)
def test_other_failures_of_a_function(function, verdict):
    assert cpsolve.stress("paper", function, time_limit=0.3).verdict == verdict


def test_a_failure_that_does_not_repeat_is_not_shrunk():
    calls = itertools.count()
    report = cpsolve.stress("paper", lambda rows: bitmask.max_paper_sum(rows) + (next(calls) == 20))
    assert (report.verdict, report.runs, report.diagnosis) == ("wrong-answer", 21, None)
    assert "ended differently" in report.notes[0]


@every_problem
def test_a_seed_fixes_the_plan(problem):
    def plan(seed):
        cases = (planned_case(problem, resized(problem, None), seed, run) for run in range(40))
        return [problem.reader.format.write(case.boards) for case in cases]

    assert plan(5) == plan(5) != plan(6)


@pytest.mark.parametrize("side", some(range(10, 2, -1), 3))
def test_two_far_corners_are_tried_at_every_size(side):
    def wrong_at_this_size(rows):
        cells = oracles.holding(rows, "1")
        lonely = len(cells) <= 3 and {(0, 0), (0, side - 1)} <= set(cells)
        return bitmask.max_bishops(rows) - (len(rows) == side and lonely)

    assert cpsolve.stress("bishops", wrong_at_this_size, runs=1000).verdict == "wrong-answer"
