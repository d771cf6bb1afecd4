"""Boards and solutions are both two-dimensional arrays; a cell is (row, column), from 0."""

from collections.abc import Iterable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpsolve.core.types import Cell, Flags, Integers, Shape

Board = NDArray[Any]  # what a value means is up to the problem's rules
Solution = Flags  # true where a piece stands, or where paper reads across
Offset = tuple[int, int]  # down, never up, and to the right


def cells(flags: Board) -> list[Cell]:
    """The cells that are not zero, in reading order."""
    rows, columns = np.nonzero(flags)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def mark(shape: Shape, chosen: Iterable[Cell]) -> Flags:
    """A grid that is true on the chosen cells."""
    flags = np.zeros(shape, dtype=bool)
    for cell in chosen:
        flags[cell] = True
    return flags


def span(first: Cell, last: Cell) -> list[Cell]:
    """The cells of the rectangle with these corners."""
    return [(r, c) for r in range(first[0], last[0] + 1) for c in range(first[1], last[1] + 1)]


def pairs(flags: Flags, offset: Offset) -> tuple[Integers, Integers]:
    """The true cells that are `offset` apart, each as row·columns + column."""
    (rows, columns), (down, right) = flags.shape, offset
    row, column = np.nonzero(flags)
    inside = (row + down < rows) & (column + right >= 0) & (column + right < columns)
    first = row[inside] * columns + column[inside]
    first = first[flags.ravel()[first + down * columns + right]]
    return first, first + down * columns + right


def to_mask(flags: Flags) -> int:
    """The flags as an integer whose bit i is the i-th flag in reading order."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def from_mask(mask: int, shape: Shape) -> Flags:
    """The inverse of `to_mask`."""
    return np.array([mask >> bit & 1 for bit in range(prod(shape))], dtype=bool).reshape(shape)


def text_rows(symbols: NDArray[np.str_]) -> list[str]:
    """A grid of single characters as rows of text."""
    rows: list[str] = np.ascontiguousarray(symbols).view(f"U{symbols.shape[1]}").ravel().tolist()
    return rows


def name(family: str, *corners: Cell) -> str:
    """A name that says what something is and where: a cell, or a run's first and last.

    >>> name("across", (0, 1), (0, 3))
    'across_r0c1_r0c3'
    """
    for row, column in corners:
        family = f"{family}_r{row}c{column}"
    return family


class BoardWithCount(np.ndarray[Any, Any]):
    """A board that comes with the number of pieces to put on it."""

    pieces: int

    @staticmethod
    def of(board: Board, pieces: int) -> "BoardWithCount":
        """The board, sharing its cells, with this number of pieces."""
        counted = np.asarray(board).view(BoardWithCount)
        counted.pieces = pieces
        return counted

    def __reduce__(self) -> tuple[Any, ...]:
        return BoardWithCount.of, (np.asarray(self), self.pieces)

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return array if array.ndim else array[()]  # what is computed from it is a plain array
