"""How an input is laid out: blocks of rows, whose sizes follow the numbers that came before."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Row = tuple[str, ...]  # words, or the letters of one word
Table = tuple[Row, ...]
Tables = tuple[Table, ...]  # of one case, one for each block
Header = tuple[int, int]  # the block and the column of a word on a line of fixed length

_INTEGER = re.compile("0|-?[1-9][0-9]{0,200}")
_MOST_COLUMNS = 6  # that each have a meaning of their own; a longer row is a list


def number(word: str) -> int | None:
    """The integer that the word plainly spells, if it does."""
    return int(word) if _INTEGER.fullmatch(word) else None


class Count(NamedTuple):
    """A number of rows or of words, such as n − 1. In a triangle it changes from row to row."""

    header: Header | None
    plus: int = 0
    times: int = 1
    per_row: int = 0

    def of(self, tables: Sequence[Table], row: int = 0) -> int:
        """What it comes to in a case that begins with these tables."""
        if self.header is None:
            return self.plus
        block, column = self.header
        return self.times * int(tables[block][0][column]) + self.plus + self.per_row * row


ONE = Count(None, 1)


class Block(NamedTuple):
    """Some lines of one kind."""

    height: Count | None  # None for all that are left
    width: Count | None  # None if nothing before it tells
    separator: str = " "  # or "", if a row is the letters of one word
    own_count: int | None = None  # the column that counts the rest of its row
    is_tagged: bool = False  # a row's first word says what the others mean, as in queries
    alphabet: str = ""  # of its letters, the commonest first

    @property
    def has_columns(self) -> bool:
        """Whether a word's place in its row gives it a meaning of its own, as in `u v weight`."""
        if not self.separator or self.own_count is not None:
            return False
        if self.width is None:
            return self.height != ONE
        return self.width.header is None and self.width.plus <= _MOST_COLUMNS

    @property
    def is_header(self) -> bool:
        """Whether it is one line of a few words, any of which may count something later."""
        return self.height == ONE and self.has_columns

    @property
    def list_start(self) -> int:
        """The column after a row's own count, or else the first."""
        return 0 if self.own_count is None else self.own_count + 1

    @property
    def is_square(self) -> bool:
        """Whether its rows and its columns stand for the same items."""
        return self.height == self.width and self.height not in (None, ONE)

    def read(self, lines: Sequence[str], start: int, before: Sequence[Table]) -> Table:
        """Its rows, from this line on. Raises `ValueError` if they are not of this shape."""
        height = len(lines) - start if self.height is None else self.height.of(before)
        if self.height != ONE and not 0 <= height <= len(lines) - start:
            raise ValueError
        rows = []  # an empty list at the end may lack its line
        for place, line in enumerate([*lines[start : start + height], ""][:height]):
            words = line.split()
            row = tuple(words if self.separator else "".join(words))
            if (len(words) > 1 and not self.separator) or not self._fits(row, before, place):
                raise ValueError
            rows.append(row)
        return tuple(rows)

    def _fits(self, row: Row, before: Sequence[Table], place: int) -> bool:
        if (column := self.own_count) is not None:
            return len(row) > column and row[column] == str(len(row) - column - 1)
        return self.width is None or len(row) == self.width.of(before, place)


class Field(NamedTuple):
    """The words of an input that mean the same kind of thing."""

    block: int
    column: int | str  # or "rest", "diagonal", or "length" for a size that nothing counts
    tag: str = ""  # the kind of their row


class Cell(NamedTuple):
    """One word of a case."""

    field: Field
    row: int
    column: int
    word: str


class Layout(NamedTuple):
    """The blocks of a case, and whether an input is a number of such cases."""

    blocks: tuple[Block, ...]
    has_cases: bool = False

    def read(self, text: str) -> list[Tables]:
        """The cases of an input. Raises `ValueError` if it is not laid out so."""
        lines = text.splitlines()
        count = int("".join(lines[:1])) if self.has_cases else 1
        cases, start = list[Tables](), 1 if self.has_cases else 0
        while len(cases) < count and start <= len(lines):
            tables: list[Table] = []
            for block in self.blocks:
                tables.append(block.read(lines, start, tables))
                start += len(tables[-1])
            cases.append(tuple(tables))
        if len(cases) < count or any(map(str.strip, lines[start:])):
            raise ValueError
        return cases

    def write(self, cases: Sequence[Tables]) -> str:
        """The inverse of `read`."""
        lines = [str(len(cases))] if self.has_cases else []
        for case in cases:
            for block, table in zip(self.blocks, case, strict=True):
                lines += map(block.separator.join, table)
        return "".join(f"{line}\n" for line in lines)

    @property
    def counters(self) -> list[Header]:
        """The numbers that say how many rows or words there are."""
        counts = (count for block in self.blocks for count in (block.height, block.width))
        return sorted({count.header for count in counts if count and count.header})

    def cells(self, case: Tables) -> Iterator[Cell]:
        """Each word with its field, but for those that count the rest of their row."""
        for index, (block, table) in enumerate(zip(self.blocks, case, strict=True)):
            has_columns, is_square = block.has_columns, block.is_square
            for place, row in enumerate(table):
                tag = "".join(row[:1]) if block.is_tagged else ""
                if has_columns and block.width is None:
                    tag += f" of {len(row)}"
                for column, word in enumerate(row):
                    if has_columns or column < (block.own_count or 0):
                        yield Cell(Field(index, column, tag), place, column, word)
                    elif column != block.own_count:
                        kind = "diagonal" if is_square and place == column else "rest"
                        yield Cell(Field(index, kind), place, column, word)

    def values(self, case: Tables) -> Iterator[Cell]:
        """The cells that count nothing."""
        counters = self.counters
        return (own for own in self.cells(case) if (own.field.block, own.column) not in counters)

    def by_field(self, case: Tables) -> dict[Field, list[Cell]]:
        """Those, by their fields."""
        fields = defaultdict(list)
        for cell in self.values(case):
            fields[cell.field].append(cell)
        return fields
