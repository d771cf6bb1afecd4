"""The reader and the generator of a problem on a board."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

import numpy as np

from cpsolve.contest.generating import Family, Judge, Random
from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.reading import as_board, read_boards
from cpsolve.contest.reader import Reading
from cpsolve.core.errors import InputError
from cpsolve.core.text import listing
from cpsolve.core.types import Extent, Shape


@dataclass(frozen=True)
class GridReader:
    """Reads and writes boards in one judge's format."""

    format: Format
    example_rows: Sequence[str]
    are_boards = True

    def examples(self) -> list[Board]:
        """The one example."""
        return [self.example()]

    def example(self) -> Board:
        """A small board to show, with no more listed cells than the judge may send."""
        board = as_board(self.example_rows, self.format)
        if (excess := _excess(self.format, board)) > 0:
            board.flat[np.flatnonzero(board < 0)[:excess]] = 1
        return board

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """Every board in a file. With `no_size`, it is the rows of one board alone."""
        return read_boards(data, self.format, no_size=no_size)

    def write(self, instances: Sequence[Board]) -> str:
        """One input file that holds these boards, as the judge would send it."""
        return self.format.write(instances)

    def of_python(self, value: Any) -> Board:
        """The board that a caller gave as rows of text, nested lists or an array."""
        return as_board(value, self.format)

    def to_python(self, instance: Board) -> list[str]:
        """The board as rows of the judge's symbols."""
        return self.format.rows(instance)

    def describe(self, instance: Board) -> str:
        """The board's size in words, such as 3×4."""
        return "×".join(map(str, instance.shape))

    def extent(self, instance: Board) -> Extent:
        """The board's rows and columns."""
        rows, columns = instance.shape
        return rows, columns


@dataclass(frozen=True)
class GridGenerator:
    """Makes and shrinks the boards that one judge may send."""

    format: Format
    judge: Judge
    kinds: Callable[[], Sequence[Family]]
    simpler: Callable[[int], Sequence[int]]  # what a cell's value may shrink to, simplest first
    values: Sequence[int] = (0, 1)  # that stand for all; the first is a cell that offers nothing

    @property
    def alphabet(self) -> str:
        """Words for a report on which numbers the boards of `every` hold, if it matters."""
        if self.format.weights and max(self.values) == 1:
            return "; none had weights, since the judge sends none"
        weights = [str(value) for value in self.values if value >= 0]
        return f" whose numbers are {listing(weights, 'or')}" if max(self.values) > 1 else ""

    def shape_for(self, asked: Extent) -> Shape:
        """The rows and columns as they are. Raises `InputError` if no board is of that size."""
        if min(asked) < 1:
            raise InputError("a board has at least one row and one column")
        if reason := self.format.past_limit(*asked):
            raise InputError(reason)
        return asked

    def shape_of(self, instance: Board) -> Shape:
        """The board's rows and columns."""
        return instance.shape

    def describe(self, shape: Shape) -> str:
        """The size in words, such as 3×4."""
        return "×".join(map(str, shape))

    def families(self) -> Sequence[Family]:
        """The kinds of board that tests are drawn from."""
        return self.kinds()

    def make(
        self, family: Family, rng: Random, shape: Shape, density: float | None = None
    ) -> Board:
        """A random board of this family, which keeps each cell with the chance `density`.

        With no density, one of the family's own is drawn.
        """
        board: Board = family.pattern(rng, shape).astype(self.format.dtype)
        if density is None:
            density = family.densities[rng.randint(len(family.densities))]
        board[rng.random_sample(shape) >= density] = self.values[0]
        if (excess := _excess(self.format, board)) > 0:
            board.flat[rng.choice(np.flatnonzero(board < 0), excess, replace=False)] = 1
        return board

    def every(self, shape: Shape) -> Iterable[Board]:
        """Every board of this size whose cells are among `values`."""
        for flat in product(self.values, repeat=prod(shape)):
            yield np.array(flat, dtype=self.format.dtype).reshape(shape)

    def smaller(self, instance: Board, judge: Judge) -> Iterator[Board]:
        """The board less a band of rows or of columns; less one of each, if it must stay square."""
        rows, columns = instance.shape
        longest = max(rows, columns)
        for width in sorted({longest // 2, longest // 4, 2, 1} - {0}, reverse=True):
            row_bands, column_bands = (_bands(side, width) for side in instance.shape)
            if judge.square:
                cuts = list(product(row_bands, column_bands))
            else:
                cuts = [*product(row_bands, [range(0)]), *product([range(0)], column_bands)]
            for row_band, column_band in cuts:
                if judge.allows((rows - len(row_band), columns - len(column_band))):
                    yield np.delete(np.delete(instance, row_band, axis=0), column_band, axis=1)

    def plainer(self, instance: Board) -> Iterator[Board]:
        """The board with one cell made simpler, in each way that the judge may send."""
        for cell, value in np.ndenumerate(instance):
            for simpler in self.simpler(int(value)):
                plainer = instance.copy()
                plainer[cell] = simpler
                if _excess(self.format, plainer) <= 0:
                    yield plainer


def _bands(side: int, width: int) -> list[range]:
    starts = {*range(0, side - width + 1, width), side - width} if width < side else set()
    return [range(start, start + width) for start in sorted(starts, reverse=True)]


def _excess(form: Format, board: Board) -> int:
    """How many more cells the board would list than the judge may."""
    most = form.listed.most if form.listed else None
    return 0 if most is None else int((board < 0).sum()) - most
