"""Bishops. A board is true where a square is allowed; a solution, where a bishop stands.

A square lies on diagonal `row − column` and anti-diagonal `row + column`. Nothing blocks a bishop.
"""

import numpy as np

from cpsolve.core.certificates import integers
from cpsolve.core.errors import RuleError
from cpsolve.core.types import Certificate
from cpsolve.grid.cells import Board, Solution, cells
from cpsolve.problems.pieces import forbid


def score(board: Board, placed: Solution) -> int:
    """The number of bishops, if all stand on allowed squares and no two share a diagonal."""
    forbid(placed & ~board, "the bishop at {} stands on a forbidden square")
    bishops = cells(placed)
    for sign in (-1, 1):
        holder: dict[int, tuple[int, int]] = {}
        for bishop in bishops:
            other = holder.setdefault(bishop[0] + sign * bishop[1], bishop)
            if other != bishop:
                raise RuleError(f"the bishops at {other} and {bishop} share a diagonal")
    return len(bishops)


def bound(board: Board, certificate: Certificate) -> int:
    """The lines hold every allowed square and take one bishop each, so nothing beats this."""
    diagonals = integers(certificate, "diagonals")
    antidiagonals = integers(certificate, "antidiagonals")
    rows, columns = board.shape
    row, column = np.arange(rows)[:, None], np.arange(columns)
    on_diagonal = _among(diagonals.tolist(), range(1 - columns, rows))[row - column + columns - 1]
    on_antidiagonal = _among(antidiagonals.tolist(), range(rows + columns - 1))[row + column]
    forbid(board & ~on_diagonal & ~on_antidiagonal, "no listed line holds the square {}")
    return len(diagonals) + len(antidiagonals)


def _among(listed: list[int], lines: range) -> Solution:
    """For each of the board's lines, whether it is listed."""
    return np.fromiter(map(set(listed).__contains__, lines), dtype=bool)
