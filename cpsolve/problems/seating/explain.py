"""A seating as a picture and in words."""

from cpsolve.core.grid import Board, Solution
from cpsolve.core.picture import Picture
from cpsolve.core.text import plural
from cpsolve.problems.pieces import draw


def picture(board: Board, seated: Solution) -> Picture:
    students, seats = int(seated.sum()), int(board.sum())
    caption = f"{plural(students, 'student')} on {plural(seats, 'usable seat')}"
    return Picture(draw(board, seated), caption)
