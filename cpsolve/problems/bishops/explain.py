"""A placement of bishops as a picture and in words."""

from cpsolve.core.grid import Board, Solution
from cpsolve.core.method import Certificate
from cpsolve.core.picture import Picture
from cpsolve.core.text import plural
from cpsolve.problems.pieces import draw


def picture(board: Board, placed: Solution, certificate: Certificate | None) -> Picture:
    bishops, squares = int(placed.sum()), int(board.sum())
    caption = f"{plural(bishops, 'bishop')} on {plural(squares, 'allowed square')}"
    if certificate is None:
        return Picture(draw(board, placed), caption)
    diagonals, antidiagonals = certificate["diagonals"], certificate["antidiagonals"]
    proof = (
        f"every allowed square lies on one of {plural(len(diagonals), 'diagonal')} and "
        f"{plural(len(antidiagonals), 'anti-diagonal')}, and each of those takes at most one bishop"
    )
    return Picture(draw(board, placed), caption, proof)
