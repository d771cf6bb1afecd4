"""The rules refuse what is wrong, and say where."""

from itertools import product

import numpy as np
import pytest

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.contest.grid.cells import cells
from cpsolve.contest.grid.reading import as_board
from cpsolve.core.errors import RuleError
from tests import oracles


@pytest.mark.parametrize(
    ("name", "rows", "valid"),
    [
        ("seating", ("..x", "...", "..."), oracles.seatings),
        ("bishops", ("110", "111", "111"), oracles.bishop_placements),
    ],
)
def test_exactly_the_valid_placements_score(name, rows, valid):
    problem = find(name)
    board, allowed = as_board(rows, problem.reader.format), set(valid(rows))
    for flags in product([False, True], repeat=9):
        placed = np.array(flags).reshape(3, 3)
        if tuple(cells(placed)) in allowed:
            assert problem.rules.score(board, placed) == sum(flags)
        else:
            with pytest.raises(RuleError, match=r"at \(\d, \d\)"):
                problem.rules.score(board, placed)


@pytest.mark.parametrize(
    ("name", "rows", "certificate", "cause"),
    [
        ("seating", ["..", ".."], {"pairs": [[[0, 0], [1, 0]]]}, "do not conflict"),
        ("seating", ["..."], {"pairs": [[[0, 0], [0, 1]], [[0, 1], [0, 2]]]}, "two pairs"),
        ("seating", [".x"], {"pairs": [[[0, 0], [0, 1]]]}, "broken"),
        ("seating", [".."], {"pairs": [[[0, -1], [0, 0]]]}, "outside"),
        ("seating", [".."], {"pairs": [[[0, 1], [0, 2]]]}, "outside"),
        ("seating", [".."], {"pairs": [[[0, 0.5], [0, 1.5]]]}, "integers"),
        ("seating", [".."], {"pairs": [[[0, 0], [0, 10**30]]]}, "integers"),
        ("seating", [".."], {"pairs": [[[0, 0], [0]]]}, "shape"),
        ("seating", [".."], {"prices": []}, "no list 'pairs'"),
        ("bishops", ["11", "11"], {"diagonals": [0], "antidiagonals": [2]}, r"square \(0, 1\)"),
        ("bishops", ["01"], {"diagonals": [1], "antidiagonals": [-1]}, r"square \(0, 1\)"),
        ("paper", ["12"], {"prices": [[9, 2]]}, "reads 12"),
        ("paper", ["1", "2"], {"prices": [[11], [1]]}, "reads 2"),
        ("paper", ["12"], {"prices": [[12]]}, "board's size"),
        ("paper", ["12"], {"prices": [[10.0, 2]]}, "not an integer"),
    ],
)
def test_bad_certificates(name, rows, certificate, cause):
    problem = find(name)
    with pytest.raises(RuleError, match=cause):
        problem.rules.bound(as_board(rows, problem.reader.format), certificate)


def test_no_price_of_a_tight_certificate_can_be_lowered():
    result = cpsolve.solve("paper", ["001", "001", "110"])
    for row, column in product(range(3), repeat=2):
        prices = [list(line) for line in result.certificate["prices"]]
        prices[row][column] -= 1
        with pytest.raises(RuleError):
            result.posed.rules.bound(result.posed.instance, {"prices": prices})
