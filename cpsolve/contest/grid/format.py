"""How a judge writes its input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from cpsolve.contest.grid.cells import Board, BoardWithCount
from cpsolve.core.types import Integers

UNKNOWN = -128  # in `Format.values`, a character that is no symbol


class CellList(NamedTuple):
    """In place of rows, a count and a list of the cells that are not free."""

    value: int
    origin: int
    count_on_own_line: bool
    most: int | None = None  # that the judge sends


@dataclass(frozen=True)
class Format:
    """One description serves both the lenient reader and the exact writer."""

    symbols: Mapping[str, int]  # symbol → cell value; the judge writes the first for each value
    dtype: type[np.generic]
    size: Literal["rows columns", "columns rows", "n", "fixed"] = "rows columns"
    boards: Literal["one", "count", "until-zero", "until-end"] = "one"
    spaced: bool = False
    fixed: tuple[int, int] | None = None  # the size, where no line gives it
    weights: range | None = None  # the numbers that a cell may be, beside the symbols
    listed: CellList | None = None
    pieces: bool = False  # whether the size line ends with the number of pieces to place
    has_rows: bool = True  # or else every cell is free
    max_cells: int = 4_000_000
    max_side: int = 4_000_000

    @cached_property
    def values(self) -> Integers:
        """The cell value of each byte."""
        table = np.full(256, UNKNOWN, dtype=np.int8)
        table[[ord(symbol) for symbol in self.symbols]] = list(self.symbols.values())
        return table

    @cached_property
    def _written(self) -> dict[int, str]:
        return {value: symbol for symbol, value in reversed(list(self.symbols.items()))}

    @property
    def size_line(self) -> tuple[int, ...]:
        """How many numbers a size line may hold, the usual first."""
        if self.fixed:
            return ()
        counts = (1, 2) if self.size == "n" else (2,)
        extra = 0
        if self.listed and not self.listed.count_on_own_line:
            extra += 1  # for the number of listed cells
        if self.pieces:
            extra += 1
        return tuple(count + extra for count in counts)

    @property
    def numeric(self) -> bool:
        """Whether a row can look like a line of numbers."""
        return self.weights is not None or any(map(str.isdigit, self.symbols))

    @property
    def most_columns(self) -> int:
        """The most cells that one row may have."""
        return min(self.max_side, self.max_cells)

    def most_rows(self, columns: int) -> int:
        """The most rows that a board of this width may have."""
        return min(self.max_side, self.max_cells // columns)

    def past_limit(self, rows: int, columns: int) -> str | None:
        """Why a board of this size is refused, if it is."""
        if self.fixed and (rows, columns) != self.fixed:
            return f"a board is {self.fixed[0]}×{self.fixed[1]} here, not {rows}×{columns}"
        if rows * columns > self.max_cells:
            limit = f"{self.max_cells:,} cells"
        elif max(rows, columns) > self.max_side:
            limit = f"{self.max_side:,} cells a side"
        else:
            return None
        return f"a {rows}×{columns} board is past the limit of {limit}"

    def rows(self, board: Board, separator: str = "") -> list[str]:
        """The board as rows of the judge's symbols. Weights are always spaced."""
        table, written = board.tolist(), self._written
        if self.weights and not all(written.keys() >= set(row) for row in table):
            return [" ".join(written.get(value) or str(value) for value in row) for row in table]
        return [separator.join(map(written.__getitem__, row)) for row in table]

    def write(self, boards: Sequence[Board]) -> str:
        """One input file, exactly as the judge would send it."""
        lines = [str(len(boards))] if self.boards == "count" else []
        for board in boards:
            lines += self._lines(board)
        if self.boards == "until-zero":
            lines.append(" ".join("0" * self.size_line[0]))
        return "\n".join(lines) + "\n"

    def _lines(self, board: Board) -> list[str]:
        sides = board.shape[:: -1 if self.size == "columns rows" else 1]
        size = " ".join(map(str, dict.fromkeys(sides) if self.size == "n" else sides))
        if not self.listed:
            size += f" {board.pieces}" if isinstance(board, BoardWithCount) else ""
            rows = self.rows(board, " " if self.spaced else "") if self.has_rows else []
            return rows if self.fixed else [size, *rows]
        places = (np.argwhere(board == self.listed.value) + self.listed.origin).tolist()
        head = (
            [size, str(len(places))] if self.listed.count_on_own_line else [f"{size} {len(places)}"]
        )
        return head + [f"{row} {column}" for row, column in places]
