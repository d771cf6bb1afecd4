"""The judge's grammar: a count of boards, a size line for each, then its rows."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from cpsolve.core.format import Format
from cpsolve.core.grid import Board
from cpsolve.core.reading.lines import (
    Line,
    LineError,
    ShapeError,
    count_of_numbers,
    numbered,
    numbers,
    words,
)
from cpsolve.core.reading.rows import read_grid, split_cells
from cpsolve.core.text import plural, quoted


class Lines:
    """The input, handed out a line at a time."""

    def __init__(self, items: Iterator[Line]) -> None:
        self._items = items
        self.next = next(items, None)
        self.number = 1  # of the last line handed out

    def take(self, count: int, words_each: int) -> list[Line]:
        """The next `count` lines, or as many as are left."""
        if self.next is None:
            return []
        taken = [self.next, *islice(self._items, count - 1)]
        self.next, self.number = next(self._items, None), taken[-1][0]
        return taken


class Words(Lines):
    """Input flattened onto one line, regrouped into the lines that the judge would have sent."""

    def take(self, count: int, words_each: int) -> list[Line]:
        flat = [word for _, word in super().take(count * words_each, 1)]
        starts = range(0, len(flat) - words_each + 1, words_each)
        return [(self.number, " ".join(flat[start : start + words_each])) for start in starts]


def is_header(line: Line, form: Format) -> bool:
    """Whether a first line can be a count or a size line, and so is one."""
    found = count_of_numbers(line)
    return found == 2 or (found == 1 and (form.boards == "count" or form.size == "n"))


def read_framed(text: str, form: Format, no_size: bool) -> list[Board]:
    """The boards of a text that holds nothing but data."""
    lines = numbered(text)
    head = list(islice(lines, 2))
    if not head:
        raise LineError(1, "the input is empty")
    first, lines = head[0], chain(head, lines)
    flattened = len(head) == 1 and re.search(r"[\s,;]", first[1])
    if no_size or not (flattened or is_header(first, form)):
        return [_read_bare(lines, form)]
    source = Words((first[0], word) for word in words(first)) if flattened else Lines(lines)
    try:
        return _read_file(source, form, counted=count_of_numbers(first) != 2)
    except ShapeError as error:
        if not (flattened or "1" in form.symbols):
            raise
        hint = f"if line {first[0]} is a row with no size before it, pass --no-size"
        raise LineError(error.number, f"{error.cause}; {hint}") from None


def _read_file(source: Lines, form: Format, counted: bool) -> list[Board]:
    count, last = 1, "the last row of the board"
    if form.boards == "count" and counted:
        [count] = _read_numbers(source, "the number of boards", 1)
        last = f"the {plural(count, 'board')} that line {source.number} announces"
        if count == 0:
            raise LineError(source.number, "the number of boards is 0")
    boards = [
        _read_sized(source, form, f"board {case} of {count:,}" if count > 1 else "the board")
        for case in range(1, count + 1)
    ]
    if source.next:
        number, extra = source.next
        raise ShapeError(number, f"too many rows or boards: {quoted(extra)} follows {last}")
    return boards


def _read_numbers(source: Lines, what: str, usual: int, *also: int) -> list[int]:
    taken = source.take(1, usual)
    if not taken:
        raise ShapeError(source.number, f"the input ends here, before {what}")
    found = numbers(taken[0])
    if found is None or len(found) not in (usual, *also):
        raise ShapeError(source.number, f"expected {what}, found {quoted(taken[0][1])}")
    return found


def _read_sized(source: Lines, form: Format, name: str) -> Board:
    counts = (1, 2) if form.size == "n" else (2,)
    size = _read_numbers(source, f"the size ({form.size}) of {name}", *counts)
    rows, columns = size[0], size[-1]
    if 0 in size:
        raise ShapeError(source.number, f"a {rows}×{columns} board has no cells")
    if reason := form.past_limit(rows, columns):
        raise ShapeError(source.number, reason)
    lines = source.take(rows, columns if form.spaced else 1)
    try:
        board = read_grid(lines, form, columns) if lines else None
    except LineError as error:
        row = next(row for row, line in enumerate(lines) if line[0] == error.number)
        if "1" in form.symbols or count_of_numbers(lines[row]) not in counts:
            raise
        short = f"{name} has only {row} of its {plural(rows, 'row')} before these numbers"
        raise ShapeError(error.number, short) from None
    if board is None or len(board) < rows:
        found = f"{len(lines):,} of the {plural(rows, 'row')} of {name}"
        raise ShapeError(source.number, f"the input ends here, after {found}")
    return board


def _read_bare(lines: Iterator[Line], form: Format) -> Board:
    """One board with no size line: the first row gives its width."""
    rows = [next(lines)]
    columns = len(split_cells(rows[0]))
    rows += islice(lines, form.most_rows(columns))
    if reason := form.past_limit(len(rows), columns):
        raise LineError(rows[-1][0], reason)
    board = read_grid(rows, form, columns)
    for expected, (number, _) in enumerate(rows, rows[0][0]):
        if number != expected:
            cause = "a blank line inside a board with no size line may part two boards"
            raise LineError(expected, f"{cause}; remove it, or give the size")
    return board
