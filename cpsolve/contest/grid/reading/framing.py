"""The judge's grammar: a count of boards, a size line for each, then its rows."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from cpsolve.contest.grid.cells import Board, BoardWithCount
from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.reading.lines import (
    PADDING,
    Line,
    ShapeError,
    count_of_numbers,
    numbered,
    numbers,
    words,
)
from cpsolve.contest.grid.reading.rows import MOST_LISTED_CELLS, read_cell_list, read_grid, width
from cpsolve.contest.reader import SizeOrRowError
from cpsolve.core.errors import LineError
from cpsolve.core.text import plural, quoted

_SAMPLED = 1 << 16


class Lines:
    """The input, handed out a line at a time."""

    def __init__(self, items: Iterator[Line]) -> None:
        self._items = items
        self.next = next(items, None)
        self.number = 1  # of the last line handed out
        self.cells = 0  # in the boards so far

    def take(self, count: int, words_each: int) -> list[Line]:
        """The next `count` lines, or as many as are left."""
        if self.next is None:
            return []
        taken = [self.next, *islice(self._items, min(count, sys.maxsize) - 1)]
        self.next, self.number = next(self._items, None), taken[-1][0]
        return taken


class Words(Lines):
    """Input flattened onto one line, regrouped into the lines that the judge would have sent."""

    def take(self, count: int, words_each: int) -> list[Line]:
        """The next `count` lines of `words_each` words, or as many whole ones as are left."""
        flat = [word for _, word in super().take(count * words_each, 1)]
        starts = range(0, len(flat) - words_each + 1, words_each)
        return [(self.number, " ".join(flat[start : start + words_each])) for start in starts]


def is_header(line: Line, form: Format) -> bool:
    """Whether a first line can be a count or a size line, and so is one."""
    found = count_of_numbers(line)
    return found in form.size_line or (found == 1 and form.boards == "count")


def read_framed(text: str, form: Format, no_size: bool) -> list[Board]:
    """The boards of a text that holds nothing but data."""
    lines = numbered(text)
    head = list(islice(lines, 2))
    if not head:
        raise LineError(1, "the input is empty")
    first, lines = head[0], chain(head, lines)
    flattened = len(head) == 1 and re.search(r"[\s,;]", first[1])
    if no_size or not (
        flattened or form.fixed or form.listed or form.pieces or is_header(first, form)
    ):
        return [_read_bare(text, lines, form)]
    source = Words((first[0], word) for word in words(first)) if flattened else Lines(lines)
    try:
        return _read_file(source, form, counted=_is_counted(first, form, bool(flattened)))
    except ShapeError as error:
        if form.fixed or form.listed or form.pieces or not _could_be_bare(text, form):
            raise
        hint = f"if line {first[0]} is a row with no size before it"
        raise SizeOrRowError(f"{error}; {hint}") from None


def _could_be_bare(text: str, form: Format) -> bool:
    """Whether it reads as rows alone, as far as its start shows."""
    start = text if len(text) < _SAMPLED else text[:_SAMPLED].rpartition("\n")[0]
    with suppress(LineError):
        return (
            bool(next(numbered(start), None)) and _read_bare(start, numbered(start), form).size > 0
        )
    return False


def _is_counted(first: Line, form: Format, flattened: bool) -> bool:
    """One board may come with no count above it, unless its size line could pass for one."""
    found = count_of_numbers(first)
    return found == 1 or (flattened and found not in form.size_line)


def _read_file(source: Lines, form: Format, counted: bool) -> list[Board]:
    last = "the last row of the board"
    if form.boards == "count" and counted:
        [count] = _read_numbers(source, "the number of boards", 1)
        last = f"the {plural(count, 'board')} that line {source.number} announces"
        names = (f"board {case} of {count:,}" for case in range(1, count + 1))
        boards = [_read_sized(source, form, name if count > 1 else "the board") for name in names]
    elif form.boards in ("until-zero", "until-end"):
        boards, last = [], "the 0 that ends the input"
        while source.next and not (form.boards == "until-zero" and _is_zero(source.next)):
            boards.append(_read_sized(source, form, f"board {len(boards) + 1}"))
        if source.next:
            source.take(1, form.size_line[0])
    else:
        boards = [_read_sized(source, form, "the board")]
    if not boards:
        raise LineError(source.number, "the number of boards is 0")
    if source.next:
        number, extra = source.next
        raise ShapeError(number, f"too many rows or boards: {quoted(extra)} follows {last}")
    return boards


def _is_zero(line: Line) -> bool:
    return set(numbers(line) or [1]) == {0}


def _read_numbers(source: Lines, what: str, usual: int, *also: int) -> list[int]:
    taken = source.take(1, usual)
    if not taken:
        raise ShapeError(source.number, f"the input ends here, before {what}")
    found = numbers(taken[0])
    if found is None or len(found) not in (usual, *also):
        raise ShapeError(source.number, f"expected {what}, found {quoted(taken[0][1])}")
    return found


def _read_sized(source: Lines, form: Format, name: str) -> Board:
    """The next board: its size line if the format has one, then its rows or listed cells."""
    if form.fixed:
        return _read_rows(source, form, name, *form.fixed)
    size, count = _read_size_line(source, form, name)
    rows, columns = (size[-1], size[0]) if form.size == "columns rows" else (size[0], size[-1])
    if 0 in size:
        raise ShapeError(source.number, f"a {rows}×{columns} board has no cells")
    if reason := form.past_limit(rows, columns):
        raise ShapeError(source.number, reason)
    if form.listed or not form.has_rows:
        source.cells += rows * columns  # a few bytes can stand for any number of cells
    if source.cells > MOST_LISTED_CELLS:
        raise ShapeError(
            source.number, f"the boards pass the limit of {MOST_LISTED_CELLS:,} cells in all"
        )
    if not form.listed:
        board: Board = np.ones((rows, columns), dtype=form.dtype)
        board = _read_rows(source, form, name, rows, columns) if form.has_rows else board
        return board if count is None else BoardWithCount.of(board, count)
    if count is None:
        [count] = _read_numbers(source, f"the number of listed cells of {name}", 1)
    if count > form.max_cells:
        raise ShapeError(source.number, f"a list is past the limit of {form.max_cells:,} cells")
    lines = source.take(count, 2) if count else []
    if len(lines) < count:
        found = f"{len(lines):,} of the {plural(count, 'listed cell')} of {name}"
        raise ShapeError(source.number, f"the input ends here, after {found}")
    return read_cell_list(lines, form.listed, (rows, columns))


def _read_size_line(source: Lines, form: Format, name: str) -> tuple[list[int], int | None]:
    """The sides as they are written, and the number of listed cells or pieces if one follows."""
    if form.listed and not form.listed.count_on_own_line:
        more = " and number of listed cells"
    elif form.pieces:
        more = " and number of pieces"
    else:
        more = ""
    size = _read_numbers(source, f"the size ({form.size}){more} of {name}", *form.size_line)
    count = size.pop() if more else None
    return size, count


def _read_rows(source: Lines, form: Format, name: str, rows: int, columns: int) -> Board:
    lines = source.take(rows, columns if form.spaced else 1)
    try:
        board = read_grid(lines, form, columns) if lines else None
    except LineError as error:
        row = next(row for row, line in enumerate(lines) if line[0] == error.number)
        if form.numeric or count_of_numbers(lines[row]) not in form.size_line:
            raise
        short = f"{name} has only {row} of its {plural(rows, 'row')} before these numbers"
        raise ShapeError(error.number, short) from None
    if board is None or len(board) < rows:
        found = f"{len(lines):,} of the {plural(rows, 'row')} of {name}"
        raise ShapeError(source.number, f"the input ends here, after {found}")
    return board


def _read_bare(text: str, lines: Iterator[Line], form: Format) -> Board:
    """One board with no size line: the first row gives its width."""
    rows = [next(lines)]
    columns = width(rows[0], form)
    most, body = form.most_rows(columns), text.strip(PADDING)
    if body.count("\n") >= most and "\n\n" not in body:  # counted, since listing them is slow
        raise LineError(rows[0][0] + most, str(form.past_limit(most + 1, columns)))
    rows += islice(lines, most)
    if reason := form.past_limit(len(rows), columns):
        raise LineError(rows[-1][0], reason)
    board = read_grid(rows, form, columns)
    for expected, (number, _) in enumerate(rows, rows[0][0]):
        if number != expected:
            cause = "a blank line inside a board with no size line may part two boards"
            raise LineError(expected, f"{cause}; remove it, or give the size")
    return board
