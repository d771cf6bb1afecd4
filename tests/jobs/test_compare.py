"""The cross-check can fail, and a method that misbehaves takes nothing else down."""

from dataclasses import replace

import pytest

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.contest.grid.reading import as_board
from cpsolve.core.errors import Exit
from cpsolve.jobs.compare import compare
from cpsolve.running.limits import Limits
from cpsolve.views import terminal
from cpsolve.views.comparison import print_comparisons
from tests import planted
from tests.support import gone, wait_for


def compared(method, limits=None, others=3):
    problem = planted.seating_with(method)
    board = as_board(["...", "..."], problem.reader.format)
    return compare(problem.pose(board), problem.menu.solving.listed[:others], limits or Limits(60))


@pytest.mark.parametrize(
    ("fault", "how"),
    [
        ("nobody", "it answers 0, but the certificate from networkx proves 4"),
        ("everybody", "invalid solution: the students at (0, 0) and (0, 1) conflict"),
        ("boastful", "wrong value: 99 is claimed, but the solution scores 4"),
        ("forged", "invalid certificate: the seat (0, "),
    ],
)
@pytest.mark.parametrize("boards", [1, 3])
def test_a_wrong_method_is_caught_and_named(fault, how, boards, capsys):
    comparison = compared(planted.method(fault))
    assert (comparison.agree, comparison.exit_code) == (False, Exit.FAULT)
    assert list(comparison.wrong) == [fault]
    print_comparisons(terminal.console(), [comparison] * boards)
    assert f"{fault} is wrong: {how}" in capsys.readouterr().out


def test_with_no_certificate_a_better_solution_decides():
    comparison = compared(planted.method("nobody"), others=2)
    assert comparison.wrong == {
        "nobody": "it answers 0, but bitmask has a valid solution that scores 4"
    }


def test_a_feasible_value_is_no_answer_and_no_fault():
    comparison = compared(planted.method("unfinished"), others=2)
    assert comparison.results[0].status == "feasible"
    assert (comparison.agree, comparison.exit_code) == (None, Exit.NO_VERDICT)


def test_one_answer_is_no_agreement():
    certified = cpsolve.compare("seating", [".."], ["networkx", "networkx"])
    assert (certified.agree, certified.exit_code) == (None, Exit.OK)
    claimed = cpsolve.compare("seating", [".."], ["bitmask"])
    assert (claimed.agree, claimed.exit_code) == (None, Exit.NO_VERDICT)


def test_a_hanging_method_is_stopped_with_its_children(tmp_path):
    comparison = compared(planted.method("hangs", tmp_path / "pids"), Limits(1))
    assert comparison.results[0].status == "timeout"
    assert (comparison.agree, comparison.exit_code) == (True, Exit.OK)
    assert wait_for(lambda: all(gone(int(it)) for it in (tmp_path / "pids").read_text().split()))


@pytest.mark.parametrize(
    ("fault", "reason", "code"),
    [
        ("raises", "crashed: ZeroDivisionError: planted", Exit.FAULT),
        ("segfaults", "crashed with signal 11", Exit.FAULT),
        ("eats_memory", "out of memory: the limit is 300 MB", Exit.OK),
    ],
)
def test_a_failing_method_is_reported_while_the_others_finish(fault, reason, code):
    comparison = compared(planted.method(fault), Limits(60, 300))
    assert [result.status for result in comparison.results] == ["error", "optimal", "certified"]
    assert reason in comparison.results[0].reason
    assert (comparison.agree, comparison.exit_code) == (True, code)


def test_a_method_beyond_its_reach_is_skipped_with_the_reason():
    comparison = cpsolve.compare("paper", ["12345"] * 5, ["bitmask", "cpsat", "networkx"])
    assert comparison.results[0].status == "skipped"
    assert comparison.results[0].reason == "25 cells; its reach is 20"
    assert comparison.agree


def test_with_no_proof_and_no_better_solution_nobody_is_blamed(capsys):
    seating = find("seating")
    methods = [
        replace(planted.method("counts", it), name=f"m{i}") for i, it in enumerate([2, 2, 3])
    ]
    comparison = compare(
        seating.pose(seating.reader.of_python(["."])).counting(), methods, Limits(60)
    )
    assert (comparison.wrong, comparison.differ) == ({}, {"2": ["m0", "m1"], "3": ["m2"]})
    assert (comparison.agree, comparison.exit_code) == (False, Exit.FAULT)
    print_comparisons(terminal.console(), [comparison])
    assert "nothing proves which is right: 2 from m0 and m1; 3 from m2" in capsys.readouterr().out


def test_any_valid_solution_refutes_impossible():
    assert compared(planted.method("impossible"), others=2).wrong == {
        "impossible": 'it answers "impossible", but bitmask has a valid solution that scores 4'
    }
