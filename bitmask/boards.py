"""Boards as callers write them, turned into the plain lists that the solvers take."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

Rows = Iterable[Iterable[Any]]

SQUARES = {"1": 1, "0": 0, "True": 1, "False": 0}
SEATS = SQUARES | {".": 1, "x": 0, "X": 0, "#": 0}
DIGITS = {str(digit): digit for digit in range(10)}


def read(rows: Rows, symbols: Mapping[str, int]) -> list[list[int]]:
    """Rows of text, nested lists or an array, as a rectangle of integers."""
    if isinstance(rows, str):
        rows = rows.strip().splitlines()
    elif hasattr(rows, "__array__"):
        rows = np.asarray(rows).tolist()
    grid = []
    for number, row in enumerate(rows):
        if not isinstance(row, Iterable):
            raise ValueError(f"row {number} is not a text or a list of cells")
        cells = row.strip().replace(" ", "") if isinstance(row, str) else row
        try:
            grid.append([symbols[str(cell).removesuffix(".0")] for cell in cells])
        except KeyError as unknown:
            raise ValueError(f"row {number}: unknown symbol {unknown}") from None
        if len(grid[-1]) != len(grid[0]):
            raise ValueError(f"row {number} has {len(grid[-1])} cells but row 0 has {len(grid[0])}")
    if not grid or not grid[0]:
        raise ValueError("the board is empty")
    return grid


def row_masks(grid: list[list[int]]) -> list[int]:
    """Each row as an integer, with bit `column` set where the cell is usable."""
    return [sum(cell << column for column, cell in enumerate(row)) for row in grid]


def squares(grid: list[list[int]]) -> list[tuple[int, int]]:
    """The (row, column) of each usable cell."""
    return [(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell]
