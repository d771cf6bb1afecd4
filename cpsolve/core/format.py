"""How a judge writes its input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cpsolve.core.grid import Board, Integers

UNKNOWN = -128  # in `Format.values`, a character that is no symbol


@dataclass(frozen=True)
class Format:
    """One description serves both the lenient reader and the exact writer."""

    symbols: Mapping[str, int]  # symbol → cell value; the judge writes the first for each value
    dtype: type[np.generic]
    size: Literal["rows columns", "n"] = "rows columns"
    boards: Literal["one", "count"] = "one"
    spaced: bool = False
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

    def most_rows(self, columns: int) -> int:
        return min(self.max_side, self.max_cells // columns)

    def past_limit(self, rows: int, columns: int) -> str | None:
        """Why a board of this size is refused, if it is."""
        if rows * columns > self.max_cells:
            limit = f"{self.max_cells:,} cells"
        elif max(rows, columns) > self.max_side:
            limit = f"{self.max_side:,} cells a side"
        else:
            return None
        return f"a {rows}×{columns} board is past the limit of {limit}"

    def rows(self, board: Board, separator: str = "") -> list[str]:
        """The board as rows of the judge's symbols."""
        return [separator.join(map(self._written.__getitem__, row)) for row in board.tolist()]

    def write(self, boards: Sequence[Board]) -> str:
        """One input file, exactly as the judge would send it."""
        lines = [str(len(boards))] if self.boards == "count" else []
        for board in boards:
            rows, columns = board.shape
            lines.append(str(rows) if self.size == "n" and rows == columns else f"{rows} {columns}")
            lines += self.rows(board, " " if self.spaced else "")
        return "\n".join(lines) + "\n"
