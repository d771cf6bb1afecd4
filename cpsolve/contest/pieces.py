"""What the problems that put pieces on usable cells have in common."""

import numpy as np

from cpsolve.contest.grid.cells import Solution, cells, text_rows
from cpsolve.core.errors import RuleError
from cpsolve.core.types import Flags


def draw(usable: Flags, placed: Solution) -> list[str]:
    """The board as rows of text: `O` for a piece, `.` for a usable cell, and `x` for any other."""
    return text_rows(np.where(placed, "O", np.where(usable, ".", "x")))


def forbid(offending: Flags, message: str) -> None:
    """Refuse the first offending cell, whose place fills the message's {}."""
    if offending.any():
        raise RuleError(message.format(cells(offending)[0]))


def simpler(usable: int) -> list[int]:
    """A board is plainer with fewer usable cells."""
    return [0] if usable else []
