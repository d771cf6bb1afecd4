"""Baekjoon 14391: `rows columns`, then the rows as digits with no spaces."""

import numpy as np

from cpsolve.core.format import Format
from cpsolve.core.grid import Board, Solution, text_rows
from cpsolve.core.testing import Judge

JUDGE = Judge((4, 4), seconds=2)
FORMAT = Format({str(digit): digit for digit in range(10)}, np.uint8, max_side=100)

# All rows, or all columns, give only 112.
EXAMPLE = ("001", "001", "110")


def draw(board: Board, cutting: Solution) -> list[str]:
    return text_rows(np.where(cutting, "-", "|"))
