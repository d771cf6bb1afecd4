"""A placement of bishops as a picture and in words."""

from cpsolve.core.grid import Board, Solution
from cpsolve.core.picture import Picture
from cpsolve.core.text import plural
from cpsolve.problems.pieces import draw


def picture(board: Board, placed: Solution) -> Picture:
    bishops, squares = int(placed.sum()), int(board.sum())
    caption = f"{plural(bishops, 'bishop')} on {plural(squares, 'allowed square')}"
    return Picture(draw(board, placed), caption)
