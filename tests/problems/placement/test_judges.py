"""Judges' formats that bound a list, give the number of pieces, or want the cells listed."""

import numpy as np
import pytest

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.core.errors import InputError
from cpsolve.jobs.generate import resized, stress_case
from tests.support import cli

ROOKS = {"rays": [[0, 1], [1, 0]]}
LITTLE_BISHOPS = "little-bishops-uva-861"


def test_no_list_is_longer_than_the_judge_sends():
    problem = find(ROOKS | {"format": {"list": "holes", "max_size": 9, "max_listed": 5}})
    boards = [stress_case(problem, resized(problem, None), 1, run).boards[0] for run in range(60)]
    boards += [problem.reader.example(), *problem.generator.plainer(boards[-1])]
    assert max(int((it < 0).sum()) for it in boards) == 5


def test_the_number_of_pieces_comes_from_the_input():
    assert cli("solve", LITTLE_BISHOPS, stdin="8 6\n4 4\n2 0\n0 0\n").stdout.split() == [
        *("5599888", "260", "1")
    ]
    assert cpsolve.compare(LITTLE_BISHOPS, "3 2").agree
    assert cpsolve.audit(LITTLE_BISHOPS, max_size=3)
    with pytest.raises(InputError, match="size line"):
        cpsolve.solve(LITTLE_BISHOPS, ["..", ".."])


def test_the_pieces_are_shrunk_with_the_board():
    def never_attacking(text):
        side, pieces = map(int, text.split()[:2])
        return int(np.prod([(side**2 - it) / (it + 1) for it in range(pieces)]).round())

    assert cpsolve.stress(LITTLE_BISHOPS, never_attacking, max_size=4).input == "2 2\n0 0\n"


@pytest.mark.parametrize(
    ("output", "said"),
    [
        ("2\n1 1\n2 2\n", "2 is right"),
        ("1\n1 1\n", "too low"),
        ("2\n1 1\n1 2\n", "invalid solution"),
        ("2\n1 1\n", "2 is claimed"),
        ("2\n1 1\n1 1\n", "listed twice"),
        ("2\n0 0\n1 1\n", "cells count from 1"),
    ],
)
def test_a_count_above_its_cells_is_checked(output, said):
    verdict = cpsolve.check(ROOKS, ["..", ".."], output)
    assert (verdict.accepted, said in verdict.reason) == ("right" in said, True), verdict.reason


def test_a_program_may_list_its_cells():
    done = cli("stress", "rooks", "--input", "-", "--", "printf", r"1\n1 2\n", stdin="1 2\nx.\n")
    assert done.returncode == 0


@pytest.mark.parametrize("board", ["3 2\n5 x\n1 2\n# 300\n", "3 1\n1\n9\n2\n"])
def test_our_own_drawing_of_a_weighted_board_is_accepted(board):
    shown = cli("solve", "rooks", "--show", stdin=board).stdout
    assert cpsolve.check(
        "rooks", board.splitlines()[1:] if " " in board[4:] else [[1], [9], [2]], shown
    )


@pytest.mark.parametrize(
    "text",
    ['`[[".","#"]]`', 'Input: `seats = [[".","#"]]`', "[[True, False]]", "sep=,\n1,2\n.,x\n"],
)
def test_a_board_is_read_as_it_was_pasted(text):
    assert find("seating").reader.read(text.encode()).boards[0].tolist() == [[True, False]]


def test_no_size_is_suggested_only_where_it_would_help():
    with pytest.raises(InputError, match="ends here") as raised:
        find("paper").reader.read(b"3 3\n001\n001\n")
    assert "--no-size" not in str(raised.value)
    assert (
        "--no-size"
        not in cli("stress", "bishops", "--input", "-", "--", "true", stdin="11\n10\n").stderr
    )


def test_few_maximum_placements_among_very_many_are_listed():
    assert cpsolve.count("seating", ["." * 6] * 6, "cpsat", maximum=True) == 4
