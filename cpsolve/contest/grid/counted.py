"""The inputs of a count whose number of pieces comes with each board."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cpsolve.contest.generating import Family, Judge, Random
from cpsolve.contest.grid.cells import Board, BoardWithCount
from cpsolve.contest.grid.inputs import GridGenerator, GridReader
from cpsolve.contest.reader import Reading
from cpsolve.core.errors import InputError
from cpsolve.core.types import Shape


@dataclass(frozen=True)
class CountedReader(GridReader):
    """In Python such a board is its input's text, since rows alone would not say how many."""

    def example(self) -> Board:
        """A small board to show, with up to three pieces to place."""
        board = super().example()
        return BoardWithCount.of(board, min(3, board.size))

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """Every board in a file, each with the number of pieces from its size line."""
        reading = super().read(data, no_size)
        if not isinstance(reading.boards[0], BoardWithCount):
            raise InputError("this problem needs a size line, which ends with the number of pieces")
        return reading

    def of_python(self, value: Any) -> Board:
        """The board and its number of pieces, from the text of one input."""
        if not isinstance(value, str) or len(boards := self.read(value.encode()).boards) > 1:
            raise InputError("give one board's text, whose size line ends with the pieces")
        board: Board = boards[0]
        return board

    def to_python(self, instance: Board) -> Any:
        """The text of an input that holds this board alone."""
        return self.write([instance])


@dataclass(frozen=True)
class CountedGenerator(GridGenerator):
    """Makes and shrinks a board together with its number of pieces."""

    def make(
        self, family: Family, rng: Random, shape: Shape, density: float | None = None
    ) -> Board:
        """A random board, mostly with a few pieces, and at times with more than can fit."""
        board = super().make(family, rng, shape, density)
        most = board.size if rng.randint(4) == 0 else min(sum(shape), board.size)
        return BoardWithCount.of(board, rng.randint(most + 1))

    def every(self, shape: Shape) -> Iterable[Board]:
        """Every board of this size, with each number of pieces up to two."""
        return (
            BoardWithCount.of(board, pieces)
            for board in super().every(shape)
            for pieces in range(min(board.size, 2) + 1)
        )

    def smaller(self, instance: Any, judge: Judge) -> Iterator[Board]:
        """The board less some rows or columns, with no more pieces than cells."""
        boards = super().smaller(np.asarray(instance), judge)
        return (BoardWithCount.of(board, min(instance.pieces, board.size)) for board in boards)

    def plainer(self, instance: Any) -> Iterator[Board]:
        """The board with fewer pieces, and then with one cell made simpler."""
        for fewer in range(min(instance.pieces, 20)):
            yield BoardWithCount.of(instance, fewer)
        for board in super().plainer(np.asarray(instance)):
            yield BoardWithCount.of(board, instance.pieces)
