"""A rules file, read and checked: the piece, the judge's format and limits, and the task."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from cpsolve.contest.generating import Judge
from cpsolve.contest.grid.cells import Offset
from cpsolve.contest.grid.format import CellList, Format
from cpsolve.contest.placement.boards import Alphabet
from cpsolve.contest.placement.formats import FORMAT, MOST_CELLS, MOST_WEIGHT
from cpsolve.contest.placement.rules import HOLE, WALL, Piece, forward
from cpsolve.contest.placement.tables import Table
from cpsolve.core.errors import InputError
from cpsolve.core.question import Question
from cpsolve.core.text import decode, normalise

_MOST_OFFSETS, _FURTHEST = 200, 1000
_SYMBOLS = {"free": 1, "hole": HOLE, "wall": WALL}
_FORMAT_KEYS = (
    *_SYMBOLS,
    *("weights", "spaced", "size", "boards", "list", "list_count", "origin", "rows"),
    *("max_listed", "max_size", "min_size", "max_boards", "time_limit"),
)


class Description(NamedTuple):
    """All that a rules file says. `task` is its count, or None if it asks for the best."""

    name: str
    piece: Piece
    format: Format
    alphabet: Alphabet
    judge: Judge
    task: Question | None


def parse_toml(data: bytes) -> dict[str, Any]:
    """The tables of a TOML file. Raises `InputError` if it cannot be read."""
    try:
        return tomllib.loads(normalise(decode(data)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}") from None
    except (RecursionError, ValueError) as error:
        cause = error if isinstance(error, InputError) else "a value is too large or too deep"
        raise InputError(str(cause)) from None


def describe(entries: Mapping[str, Any], default_name: str) -> Description:
    """The checked description in a rules file's tables. An error names the key at fault."""
    top = Table(entries, "", ("name", "steps", "rays", "format", "task"))
    name = top.get("name", default_name)
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= 80):
        raise top.unexpected("name", "a short text on one line")
    for section in ("format", "task"):
        for key in ("name", "steps", "rays"):
            if isinstance(top.get(section), Mapping) and key in top.get(section):
                raise top.error(f"{section}.{key}", f"this key belongs above [{section}]")
    piece = Piece(_offsets(top, "steps"), _offsets(top, "rays"))
    if not (piece.steps or piece.rays):
        raise top.error("steps", "give steps or rays, or both: the piece attacks nothing")
    table = Table(top.get("format", {}), "format", _FORMAT_KEYS)
    form, alphabet = _cells(table, piece)
    form = _framing(table, form)
    count = _task(Table(top.get("task", {}), "task", ("count", "pieces", "mod")))
    if count and count.pieces_in_input:
        if form.listed or form.fixed:
            raise top.error("task.pieces", '"input" needs a size line, and does not go with `list`')
        form = replace(form, pieces=True)
    return Description(name, piece, form, alphabet, _judge(table, form), count)


def _offsets(table: Table, key: str) -> tuple[Offset, ...]:
    listed = table.get(key, [])
    if not isinstance(listed, list | tuple) or len(listed) > _MOST_OFFSETS:
        raise table.unexpected(key, f"a list of up to {_MOST_OFFSETS} offsets, such as [[1, 2]]")
    if not all(isinstance(offset, list | tuple) for offset in listed):
        raise table.unexpected(key, "a list of [row, column] offsets, such as [[1, 2]]")
    offsets = [table.pair(key, -_FURTHEST, _FURTHEST, offset) for offset in listed]
    if (0, 0) in offsets:
        raise table.error(key, "[0, 0] is no offset: a piece cannot attack itself")
    return forward(offsets)


def _symbols(table: Table) -> dict[str, int]:
    symbols: dict[str, int] = {}
    for key in (key for key in _SYMBOLS if key in table):
        symbol = table.get(key)
        if (
            not (isinstance(symbol, str) and len(symbol) == 1 and "!" <= symbol <= "~")
            or symbol in ',;"[{`~'
        ):
            raise table.unexpected(key, 'one quoted ASCII character other than , ; " [ { ` ~')
        if symbol in symbols:
            raise table.error(key, f"{symbol!r} already stands for something else")
        if "weights" in table and (symbol.isdigit() or key == "free"):
            raise table.error(
                key, "with weights, a free cell is its number and no symbol is a digit"
            )
        symbols[symbol] = _SYMBOLS[key]
    return symbols


def _cells(table: Table, piece: Piece) -> tuple[Format, Alphabet]:
    """How a cell is written, and which cells the judge sends."""
    symbols = _symbols(table)
    form, weights = replace(FORMAT, spaced=table.flag("spaced")), range(1, 2)
    if "rows" in table and not table.flag("rows"):
        form = _without_rows(table, form)
    elif "list" in table:
        form = _as_list(table, form)
    elif "weights" in table:
        form, weights = _with_weights(table, form, symbols)
    elif symbols:
        if "free" not in table and "." in symbols:
            raise table.error("free", "give the symbol of a free cell")
        form = replace(
            form, symbols=symbols if "free" in table else {".": 1} | symbols, weights=None
        )
    if "list" not in table:
        table.refuse(("list_count", "max_listed"), "this goes with `list`")

    usual_first = (WALL, HOLE) if piece.rays else (HOLE, WALL)
    obstacles = [obstacle for obstacle in usual_first if obstacle in form.symbols.values()]
    if form.symbols is FORMAT.symbols and not piece.rays:
        obstacles = [HOLE]  # with no rays a wall is only a hole, so none is sent unless it is named
    return form, Alphabet(weights, tuple(obstacles))


def _without_rows(table: Table, form: Format) -> Format:
    """The format of a board that is given by its size alone."""
    table.refuse((*_SYMBOLS, "weights", "spaced", "list"), "with no rows, every cell is free")
    if isinstance(table.get("size"), list | tuple):
        raise table.error("size", "with no rows and a fixed size, there would be no input")
    return replace(form, symbols={".": 1}, weights=None, has_rows=False)


def _as_list(table: Table, form: Format) -> Format:
    """The format of a board that is given as a list of its holes, or of its walls."""
    no_rows = "a board that is given as a list of cells has no rows"
    table.refuse((*_SYMBOLS, "weights", "spaced"), no_rows)
    value = {"holes": HOLE, "walls": WALL}[table.choice("list", ("holes", "walls"), "holes")]
    own_line = table.choice("list_count", ("size-line", "own-line"), "size-line") == "own-line"
    listed = CellList(value, _origin(table), own_line, table.whole("max_listed", 0, MOST_CELLS))
    symbol = "x" if value == HOLE else "#"
    return replace(form, symbols={".": 1, symbol: value}, weights=None, listed=listed)


def _with_weights(table: Table, form: Format, symbols: dict[str, int]) -> tuple[Format, range]:
    """The format of a board whose free cells are numbers, and the numbers that the judge sends."""
    least, most = table.pair("weights", 0, MOST_WEIGHT)
    if least > most:
        raise table.unexpected("weights", "the least weight, then the greatest")
    spaced = table.get("spaced", True)
    if not spaced and most > 9:
        raise table.error("spaced", "weights of more than one digit must be spaced")
    form = replace(form, symbols=symbols, spaced=spaced)
    if not spaced:  # then each digit is a symbol like any other
        digits = {str(digit): digit for digit in range(10)}
        form = replace(form, symbols=digits | symbols, weights=None)
    return form, range(least, most + 1)


def _origin(table: Table) -> int:
    return 0 if table.whole("origin", 0, 1) == 0 else 1


def _framing(table: Table, form: Format) -> Format:
    """The format with how boards follow one another, and how each gives its size."""
    form = replace(
        form, boards=table.choice("boards", ("one", "count", "until-zero", "until-end"), "one")
    )
    if not isinstance(table.get("size"), list | tuple):
        return replace(
            form, size=table.choice("size", ("rows columns", "columns rows", "n"), "rows columns")
        )
    if form.listed or form.boards == "until-zero":
        raise table.error("size", "a fixed size has no size line, which `list` and until-zero need")
    return replace(form, size="fixed", fixed=_size(table, "size"))


def _size(table: Table, key: str, default: tuple[int, int] = (1, 1)) -> tuple[int, int]:
    if isinstance(table.get(key, default), list | tuple):
        rows, columns = table.pair(key, 1, MOST_CELLS, table.get(key, default))
    else:
        rows = columns = table.whole(key, 1, MOST_CELLS) or 1
    if table.get("size") == "n" and rows != columns:
        raise table.error(key, 'with size = "n" a board is square')
    if reason := FORMAT.past_limit(rows, columns):
        raise table.error(key, reason)
    return rows, columns


def _judge(table: Table, form: Format) -> Judge:
    seconds = table.get("time_limit", 2)
    if type(seconds) not in (int, float) or not 0 < seconds <= 3600:
        raise table.unexpected("time_limit", "a number of seconds, up to 3600")
    if form.fixed:
        table.refuse(("max_size", "min_size"), "the size is fixed")
    smallest = form.fixed or _size(table, "min_size")
    largest = form.fixed or _size(table, "max_size", (max(8, smallest[0]), max(8, smallest[1])))
    if smallest[0] > largest[0] or smallest[1] > largest[1]:
        raise table.error("min_size", "it is larger than max_size")
    if "max_boards" in table and form.boards == "one":
        raise table.error("max_boards", "say how several boards are framed, with `boards`")
    boards = table.whole("max_boards", 1, 1000) or (1 if form.boards == "one" else 10)
    return Judge(largest, seconds, form.size == "n", boards, smallest, origin=_origin(table))


def _task(table: Table) -> Question | None:
    """The count that [task] asks for, if any. `count = true` is the same as "all"."""
    if table.get("count") is False or not any(key in table for key in ("count", "pieces", "mod")):
        table.refuse(("pieces", "mod"), "this goes with a count")
        return None
    maximum = (
        table.get("count") is not True
        and table.choice("count", ("all", "maximum"), "all") == "maximum"
    )
    if maximum and "pieces" in table:
        raise table.error("pieces", 'give this or count = "maximum", not both')
    modulus = table.whole("mod", 1, 2**63 - 1)
    if table.get("pieces") == "input":
        return Question("count", modulus=modulus, pieces_in_input=True)
    return Question("count", table.whole("pieces", 0, MOST_CELLS), maximum, modulus)
