"""Boards as nested values: Python's, LeetCode's JSON and TopCoder's braces."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import Any

import numpy as np

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.reading.rows import read_at_once, row_values, split_cells
from cpsolve.core.errors import InputError, LineError
from cpsolve.core.text import normalise, quoted

BoardLike = Iterable[Any]

# LeetCode shows its input as `Input: seats = [[...`. A title such as `[Input]` opens no array.
BRACKET = re.compile(r"\s*+(?:Input:\s*)?(?:[A-Za-z_]\w*+ *= *)?[\[{](?![^\W\d])")
_AS_JSON = str.maketrans("{}'", '[]"')
_GAP = re.compile(r"\s*(,?)\s*")


def as_board(rows: BoardLike, form: Format) -> Board:
    """A board from rows of text, nested lists or a NumPy array, with no size line."""
    if isinstance(rows, str):
        rows = normalise(rows).strip().split("\n")
    elif hasattr(rows, "__array__"):
        rows = np.asarray(rows)  # iterating over a DataFrame would give its labels
    if not isinstance(rows, Iterable) or isinstance(rows, Mapping | Set | bytes):
        raise InputError("a board is rows of text, nested lists or a NumPy array")
    if isinstance(rows, np.ndarray):
        if rows.ndim == 2 and (reason := form.past_limit(*rows.shape)):
            raise InputError(reason)
        if rows.ndim == 2 and rows.size and rows.dtype == form.dtype == np.bool_:
            return np.array(rows, order="C")
        rows = np.atleast_1d(rows).tolist()
    try:
        return _read_rows(enumerate(rows), form)
    except LineError as error:
        raise InputError(f"row {error.number}: {error.cause}") from None


def read_array(text: str, start: int, form: Format) -> Board:
    """The board in the array that opens at `start`."""
    most = min(form.max_cells, form.max_side**2)
    # A comma parts two cells or rows, or the thousands of a weight. Parsing would take too long.
    if text.count(",") > most * (5 if form.weights else 1):
        number = text.count("\n", 0, start) + 1
        raise LineError(number, f"this array is past the limit of {most:,} cells")
    return _read_rows(array_rows(text, start), form)


def array_rows(text: str, start: int) -> Iterator[tuple[int, Any]]:
    """Each row of the array with its line, which parsing the array whole would lose."""
    for word in ("True", "False"):  # as Python prints them
        text = text.replace(word, word.lower())
    text = text.translate(_AS_JSON)
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    position, number, rows = start + 1, text.count("\n", 0, start) + 1, 0
    while gap := _GAP.match(text, position):
        number += text.count("\n", start, gap.end())
        start = gap.end()
        if start == len(text):
            raise LineError(text.rstrip().count("\n") + 1, "the array is never closed")
        if text[start] == "]":
            break
        if bool(gap[1]) != bool(rows):
            raise LineError(number, "the rows of an array are parted by one comma each")
        row, position = _decode_row(decoder, text, start, number)
        rows += 1
        yield number, row
    if not rows:
        raise LineError(number, "the array is empty")
    if extra := text[start + 1 :].strip().removeprefix(";").strip():
        number += text.count("\n", start, text.rindex(extra))
        raise LineError(number, f"{quoted(extra)} follows the end of the array")


def _decode_row(decoder: json.JSONDecoder, text: str, start: int, number: int) -> tuple[Any, int]:
    """The row that begins at `start`, on the line of this number, and the position after it."""
    try:
        row, end = decoder.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"the array is malformed: {error.msg.lower()}") from None
    except RecursionError:
        raise LineError(number, "the array is nested too deeply") from None
    if text[start] not in '["':
        raise LineError(number, "a row of an array is a quoted text or an array of cells")
    return row, end


def _read_rows(source: Iterator[tuple[int, Any]], form: Format) -> Board:
    rows = list(islice(source, 1))
    if not rows:
        raise InputError("the board has no rows")
    columns = len(_cells(*rows[0], form))
    for number, row in islice(source, form.most_rows(columns)):
        if isinstance(row, list) and len(row) > columns:  # at once, before more is parsed
            row_values(number, _cells(number, row[: columns + 1], form), form, columns)
        rows.append((number, row))
    if reason := form.past_limit(len(rows), columns):
        raise LineError(rows[-1][0], reason)
    if all(isinstance(row, str) for _, row in rows):
        board = read_at_once([row for _, row in rows], form, columns)
        if board is not None:
            return board.astype(form.dtype)
    values = [row_values(number, _cells(number, row, form), form, columns) for number, row in rows]
    return np.array(values, dtype=form.dtype)


def _cells(number: int, row: Any, form: Format) -> Sequence[str]:
    """A row's cells as the format's symbols."""
    if isinstance(row, str):
        if "\n" in (text := normalise(row).strip()):
            raise LineError(number, "this row holds several lines")
        row = split_cells((number, text), form)
    elif not isinstance(row, Iterable) or isinstance(row, Mapping | Set | bytes):
        raise LineError(number, f"a row is a text or a list of cells, not {type(row).__name__}")
    aliases, row = _aliases(form), list(islice(row, form.most_columns + 1))
    if len(row) > form.most_columns:
        raise LineError(number, f"this row is past the limit of {form.most_columns:,} cells")
    cells = [aliases.get(text, text) for text in map(_cell_text, row)]
    if not cells:
        raise LineError(number, "this row is empty")
    return cells


def _aliases(form: Format) -> dict[str, str]:
    """True is a usable cell and False is not. So are 1 and 0, where cells are not numbers."""
    by_value = {value: symbol for symbol, value in form.symbols.items()}
    unusable = max((value for value in by_value if value <= 0), default=0)
    truths = {"True": by_value.get(1, "1"), "False": by_value.get(unusable, "False")}
    return truths if form.numeric else truths | {"1": truths["True"], "0": truths["False"]}


def _cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, int) and cell.bit_length() > 64:
        return "a huge number"
    return str(cell).removesuffix(".0")
