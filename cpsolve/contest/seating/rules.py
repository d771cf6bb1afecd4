"""Exam seating. A board is true where a seat is usable; a solution, where a student sits.

Two seats conflict when their columns differ by exactly 1 and their rows by at most 1.
"""

from collections.abc import Iterator

import numpy as np

from cpsolve.contest.grid.cells import Board, Solution, cells
from cpsolve.contest.pieces import draw, forbid
from cpsolve.core.certificates import integers
from cpsolve.core.errors import RuleError
from cpsolve.core.picture import Link, Picture, drawn_links
from cpsolve.core.text import plural
from cpsolve.core.types import Cell, Certificate


def conflicts(seats: Board) -> Iterator[tuple[Cell, Cell]]:
    """Each conflicting pair of these seats, the left one first."""
    for row, column in cells(seats[:, :-1]):
        for other in range(max(row - 1, 0), min(row + 2, len(seats))):
            if seats[other, column + 1]:
                yield (row, column), (other, column + 1)


def score(board: Board, seated: Solution) -> int:
    """The number of students, if all have usable seats and none can copy."""
    forbid(seated & ~board, "the student at {} sits on a broken seat")
    left, right = seated[:, :-1], seated[:, 1:]
    if (left & right).any() or (left[1:] & right[:-1]).any() or (left[:-1] & right[1:]).any():
        one, other = next(conflicts(seated))
        raise RuleError(f"the students at {one} and {other} conflict: one can copy from the other")
    return int(np.count_nonzero(seated))


def bound(board: Board, certificate: Certificate) -> int:
    """Each of the disjoint conflicting pairs leaves a seat empty, so no seating beats this."""
    pairs = integers(certificate, "pairs", (2, 2))
    rows, columns = pairs[..., 0], pairs[..., 1]
    try:
        seats = np.ravel_multi_index((rows, columns), board.shape)
    except ValueError:
        raise RuleError("a pair has a seat outside the room") from None
    conflict = (abs(columns[:, 0] - columns[:, 1]) == 1) & (abs(rows[:, 0] - rows[:, 1]) <= 1)
    if not conflict.all():
        one, other = map(tuple, pairs[conflict.argmin()].tolist())
        raise RuleError(f"the seats {one} and {other} do not conflict")
    uses = np.bincount(seats.ravel(), minlength=board.size).reshape(board.shape)
    forbid(uses > board, "the seat {} is broken or is in two pairs")
    return int(np.count_nonzero(board)) - len(pairs)


def picture(board: Board, seated: Solution, certificate: Certificate | None) -> Picture:
    """The students in their room, with the certificate's pairs if there is one."""
    students, seats = int(seated.sum()), int(board.sum())
    caption = f"{plural(students, 'student')} on {plural(seats, 'usable seat')}"
    if certificate is None:
        return Picture(draw(board, seated), caption)
    pairs = certificate["pairs"]
    proof = (
        f"the room holds {plural(len(pairs), 'separate pair')} of conflicting seats, and each "
        f"leaves a seat empty, so at most {seats:,} − {len(pairs):,} = {students:,} can sit"
    )
    ends = (sorted((int(row), int(column)) for row, column in pair) for pair in pairs)
    links = drawn_links(board.size, (Link(pair, f"{pair[0]} with {pair[1]}") for pair in ends))
    return Picture(draw(board, seated), caption, proof, links=links)
