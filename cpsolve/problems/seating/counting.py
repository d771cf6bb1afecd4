"""The `cpsat` model as plain data, so that counting seatings need not wait for CP-SAT to load."""

from typing import Any

from cpsolve.derive.plain import Plain, packing
from cpsolve.grid.cells import Board, cells, name
from cpsolve.problems.seating.rules import conflicts


def plain_model(board: Board) -> Plain:
    seats: Any = {seat: (name("seated", seat), 1) for seat in cells(board)}
    pairs = (
        ("beside" if one[0] == other[0] else "diagonal", (one, other))
        for one, other in conflicts(board)
    )
    return packing(seats, pairs, {"solution": "students sit on the seats whose variables are true"})
