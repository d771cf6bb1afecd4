"""Bishops. A board is true where a square is allowed; a solution, where a bishop stands.

A square lies on diagonal `row − column` and anti-diagonal `row + column`. Nothing blocks a bishop.
"""

import numpy as np

from cpsolve.contest.grid.cells import Board, Solution, cells
from cpsolve.contest.pieces import draw, forbid
from cpsolve.core.certificates import integers
from cpsolve.core.errors import RuleError
from cpsolve.core.picture import Link, Picture, drawn_links
from cpsolve.core.text import plural
from cpsolve.core.types import Certificate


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


def picture(board: Board, placed: Solution, certificate: Certificate | None) -> Picture:
    """The bishops on their board, with the certificate's lines if there is one."""
    bishops, squares = int(placed.sum()), int(board.sum())
    caption = f"{plural(bishops, 'bishop')} on {plural(squares, 'allowed square')}"
    if certificate is None:
        return Picture(draw(board, placed), caption)
    diagonals, antidiagonals = certificate["diagonals"], certificate["antidiagonals"]
    proof = (
        f"{plural(len(diagonals), 'diagonal')} and {plural(len(antidiagonals), 'anti-diagonal')} "
        f"hold every allowed square, and each takes at most one bishop, so at most {bishops:,} fit"
    )
    signed = ((-1, diagonals), (1, antidiagonals))
    lines = ((sign, int(index)) for sign, indices in signed for index in indices)
    links = drawn_links(board.size, (_line(board, sign, index) for sign, index in lines))
    return Picture(draw(board, placed), caption, proof, links=links)


def _line(board: Board, sign: int, index: int) -> Link:
    """The allowed squares with row + sign·column = index."""
    squares = ((row, sign * (index - row)) for row in range(len(board)))
    allowed = [(r, c) for r, c in squares if 0 <= c < board.shape[1] and board[r, c]]
    return Link(
        allowed, f"r {'+' if sign > 0 else '−'} c = {index}: {plural(len(allowed), 'square')}"
    )
