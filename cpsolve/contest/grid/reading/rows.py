"""Rows of text into a grid of cell values."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.format import UNKNOWN, CellList, Format
from cpsolve.contest.grid.reading.lines import (
    GROUPED,
    SEPARATORS,
    Line,
    ShapeError,
    numbers,
    plain_digits,
    words,
)
from cpsolve.core.errors import LineError
from cpsolve.core.text import listing, plural, quoted
from cpsolve.core.types import Shape

_WEIGHT = re.compile("0|[1-9][0-9]{0,18}")


def split_cells(
    line: Line, form: Format, columns: int | None = None, grouped: bool = False
) -> Sequence[str]:
    """The cells of a row, whether they are separated or run together, up to one too many."""
    found = list(islice(words(line, grouped), (columns or form.most_columns) + 1))
    if not found:
        raise LineError(line[0], "this row is empty")
    if len(found) > 1 or "," in found[0] or " " in found[0]:
        return found
    if form.weights and re.fullmatch("[0-9]+[.'][0-9]+|[1-9][0-9]{0,2}([.'][0-9]{3})+", found[0]):
        if "." in found[0] and "." in form.symbols and columns != 1:
            advice = "if it is several cells, put spaces between them"
            raise LineError(line[0], f"{quoted(found[0])} may be one number; {advice}")
        return found
    # Digits are one weight where only one cell fits, or where every free cell is a number.
    one_number = form.weights and (columns == 1 or 1 not in form.symbols.values())
    return found if one_number and found[0].isdigit() else found[0]


def row_values(number: int, cells: Sequence[str], form: Format, columns: int) -> list[int]:
    """The values of one row's cells, which must be known and `columns` in number."""
    values = [_value(number, place, cell, form) for place, cell in enumerate(cells[:columns], 1)]
    if len(cells) > columns:
        raise ShapeError(number, f"this row has more than {plural(columns, 'cell')}")
    if len(cells) < columns:
        raise ShapeError(number, f"this row has {plural(len(cells), 'cell')}, not {columns:,}")
    return values


def read_grid(lines: list[Line], form: Format, columns: int) -> Board:
    """The board whose rows are these lines."""
    board = read_at_once([text for _, text in lines], form, columns)

    def by_cells(grouped: bool) -> Board:
        rows = ((line[0], split_cells(line, form, columns, grouped)) for line in lines)
        return np.array([row_values(*row, form, columns) for row in rows], dtype=form.dtype)

    if board is not None:
        return board.astype(form.dtype)
    try:
        return by_cells(grouped=False)
    except LineError:
        with suppress(LineError):  # the width may show that blanks mark thousands
            return by_cells(grouped=True)
        raise


def width(line: Line, form: Format) -> int:
    """The cells of a first row, where no size line says how many there are."""
    cells = split_cells(line, form)
    if form.weights and " " in line[1] and re.search('["\t]', line[1]):
        other = split_cells(line, form, grouped=True)
        if other != cells and all(" " not in cell or GROUPED.fullmatch(cell) for cell in other):
            advice = "give the board's size, or write numbers in digits alone"
            raise LineError(line[0], f"a blank here may part cells or thousands; {advice}")
    return len(cells)


def read_at_once(texts: list[str], form: Format, columns: int) -> Board | None:
    """Tidy rows in one table look-up; None leaves the rest to be read cell by cell."""
    lengths = set(map(len, texts))
    if lengths != {columns}:
        if lengths != {2 * columns - 1} or any(
            text[1] not in SEPARATORS or text[1::2].strip(text[1]) for text in texts
        ):
            return None
        texts = [text[::2] for text in texts]
    codes = np.frombuffer("".join(texts).encode(errors="surrogatepass"), dtype=np.uint8)
    values = form.values[codes]
    return None if values.min() == UNKNOWN else values.reshape(len(texts), columns)


def _value(number: int, place: int, cell: str, form: Format) -> int:
    if cell in form.symbols:
        return form.symbols[cell]
    if (digits := plain_digits(cell)) in form.symbols:
        return form.symbols[digits]
    # No leading zeros: "1,000" must not pass for the two cells 1 and 0.
    if form.weights and _WEIGHT.fullmatch(digits) and int(digits) in form.weights:
        return int(digits)
    weight = [f"a whole number up to {form.weights[-1]:,}"] if form.weights else []
    known = listing([*map(repr, form.symbols), *weight], "or")
    if set(form.symbols) == set("0123456789"):
        known = "a digit"
    raise LineError(number, f"cell {place} is {quoted(cell)}, but a cell is {known}")


MOST_LISTED_CELLS = 16_000_000  # in all the boards of a file


def read_cell_list(lines: list[Line], listed: CellList, shape: Shape) -> Board:
    """A board that is free but for the cells on these lines, each `row column`."""
    board = np.ones(shape, dtype=np.int64)
    for line in lines:
        place = numbers(line)
        if place is None or len(place) != 2:
            raise LineError(line[0], f"expected a cell as `row column`, found {quoted(line[1])}")
        row, column = (coordinate - listed.origin for coordinate in place)
        if not (0 <= row < shape[0] and 0 <= column < shape[1]):
            where = f"the {shape[0]}×{shape[1]} board, whose cells count from {listed.origin}"
            raise LineError(line[0], f"the cell {quoted(line[1])} is outside {where}")
        board[row, column] = listed.value
    return board
