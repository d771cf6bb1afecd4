"""What someone says a board's answer is: a number, a drawn solution, or a saved result."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cpsolve.core.answers import OutputError, integer, without_labels
from cpsolve.core.errors import InputError
from cpsolve.core.grid import Board
from cpsolve.core.method import Certificate
from cpsolve.core.result import JSON_FORMAT
from cpsolve.core.text import plural, quoted

_NUMBERS = re.compile(r"[-+]?[0-9][-+0-9.eE\s]*")
_DRAWING = re.compile(r"[-|Oo.xX#\s]+")
_SHOWN = re.compile(r"[┌│├└].*|.* \(\w+, by [\w-]+\)")  # the boxes and captions of `solve --show`
_FORMS = "a number, rows of O . x or of - |, or the output of `solve --json`"


class Claim(NamedTuple):
    value: int | None = None
    drawing: Sequence[str] | None = None
    certificate: Certificate | None = None


def read_claims(text: str, boards: Sequence[Board], problem: str) -> list[Claim]:
    """One claim for each board. Raises `OutputError` if the text is not that."""
    if text.lstrip().startswith("{"):
        claims = [claim_from_json(saved, problem) for saved in _json_objects(text)]
    else:
        claims = list(_plain_claims(text, boards))
    if len(claims) != len(boards):
        found = plural(len(claims), "answer")
        raise OutputError(f"the input has {plural(len(boards), 'board')}, but there are {found}")
    return claims


def claim_from_json(saved: Any, problem: str) -> Claim:
    if not isinstance(saved, Mapping) or not ({"value", "solution"} & saved.keys()):
        raise OutputError("this JSON is not the output of `solve --json`")
    if saved.get("format", JSON_FORMAT) != JSON_FORMAT:
        raise InputError(
            f"this result is in format {saved['format']!r}; upgrade cpsolve to read it"
        )
    if saved.get("problem", problem) != problem:
        raise InputError(f"this result is for {quoted(str(saved['problem']))}, not {problem}")
    value, drawing = saved.get("value"), saved.get("solution")
    if value is None and drawing is None:
        raise OutputError("the saved result holds no answer")
    if drawing is not None and not is_drawing(drawing):
        raise OutputError("the saved solution is not a list of rows")
    return Claim(None if value is None else integer(str(value)), drawing, saved.get("certificate"))


def is_drawing(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(row, str) for row in value)


def _json_objects(text: str) -> Iterator[Any]:
    """The objects, whether they are one to a line or were pretty-printed."""
    decoder, position = json.JSONDecoder(), 0
    while start := re.compile(r"\S").search(text, position):
        try:
            saved, position = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise OutputError(f"line {error.lineno}: malformed JSON: {error.msg.lower()}") from None
        except (ValueError, RecursionError):
            raise OutputError("the JSON holds a number too long or a list too deep") from None
        yield saved


def _plain_claims(text: str, boards: Sequence[Board]) -> Iterator[Claim]:
    """For each board a number, a drawing, or a number above its drawing."""
    items: list[int | str] = []
    for number, line in enumerate(without_labels(text).split("\n"), 1):
        line = line.strip()
        if _NUMBERS.fullmatch(line):
            items += map(integer, line.split())
        elif _DRAWING.fullmatch(line):
            items.append("".join(line.split()))
        elif line and not _SHOWN.fullmatch(line):
            raise OutputError(f"line {number}: expected {_FORMS}; found {quoted(line)}")
    items.reverse()
    heights = (len(board) for board in boards)
    while items:
        value, height = None, next(heights, len(items))
        rows: list[str] = []
        if isinstance(items[-1], int):
            value = int(items.pop())
        while items and isinstance(items[-1], str) and len(rows) < height:
            rows.append(str(items.pop()))
        yield Claim(value, rows or None)
