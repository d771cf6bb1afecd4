"""What someone says a board's answer is: a number, a drawn solution, or a saved result."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any, Literal, NamedTuple

from cpsolve.core.answers import OutputError, integer, without_labels
from cpsolve.core.errors import InputError
from cpsolve.core.problem import Problem, Rules
from cpsolve.core.result import JSON_FORMAT
from cpsolve.core.text import plural, quoted
from cpsolve.core.types import Certificate, Instance

_NUMBERS = re.compile(r"[-+]?[0-9][-+0-9.eE\s]*")
# What `solve --show` prints beside a number and its drawing.
_BOX = re.compile(r"[┌│├└][─-╿ 0-9]*[┐│┤┘]")
_CAPTION = re.compile(r"[0-9][\w ,+=]* \((?:certified|optimal), by [^()]+\)")
_FORMS = "a number, a drawn solution, or the output of `solve --json`"


class Claim(NamedTuple):
    value: int | None = None
    drawing: Sequence[Any] | None = None
    certificate: Certificate | None = None
    impossible: bool = False
    proved_for: Literal["rules", "model"] = "rules"


class _Item(NamedTuple):
    kind: str
    line: int
    text: str


def read_claims(
    text: str, boards: Sequence[Instance], problem: Problem, strict: bool
) -> list[Claim]:
    """One claim for each board. Raises `OutputError` if the text is not that.

    Unless `strict`, the boxes and captions of `solve --show` may stand beside the answers.
    """
    if text.lstrip().startswith("{"):
        # A certificate takes a few numbers a cell. Parsing far more would only use up memory.
        if text.count(",") > 100 * sum(board.size + 1000 for board in boards):
            raise OutputError("this JSON is far longer than any result for the input")
        found = (claim_from_json(saved, problem.name) for saved in _json_objects(text))
    else:
        found = (
            it
            for it in _plain_claims(
                _items(without_labels(text, len(boards)), problem.rules, strict), boards
            )
        )
    claims = list(islice(found, len(boards) + 1))  # one too many is enough to refuse
    if len(claims) != len(boards):
        held = "more answers" if len(claims) > len(boards) else plural(len(claims), "answer")
        raise OutputError(
            f"the input has {plural(len(boards), 'board')}, but the output has {held}"
        )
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
    impossible = saved.get("status") == "impossible" and value is None and drawing is None
    if value is None and drawing is None and not impossible:
        raise OutputError("the saved result holds no answer")
    if drawing is not None and not isinstance(drawing, list | tuple):
        raise OutputError("the saved solution is not a list")
    value = None if value is None else integer(str(value))
    about: Literal["rules", "model"] = "model" if saved.get("proved_for") == "model" else "rules"
    return Claim(value, drawing, saved.get("certificate"), impossible, about)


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


def _items(text: str, rules: Rules, strict: bool) -> Iterator[_Item]:
    number, position = 1, 0
    for content in re.finditer(r"\S.*", text):
        number, position = number + text.count("\n", position, content.start()), content.start()
        line = content[0].rstrip()
        if _NUMBERS.fullmatch(line):
            yield from (_Item("number", number, word[0]) for word in re.finditer(r"\S+", line))
        elif line == rules.impossible:
            yield _Item("impossible", number, line)
        elif re.fullmatch(f"[{re.escape(rules.glyphs)} \t]+", line):
            yield _Item("row", number, line.translate(dict.fromkeys(b" \t")))
        elif not strict and (_BOX.fullmatch(line) or _CAPTION.fullmatch(line)):
            yield _Item("box" if _BOX.fullmatch(line) else "caption", number, line)
        else:
            yield _Item("junk", number, line)


def _plain_claims(items: Iterator[_Item], boards: Sequence[Instance]) -> Iterator[Claim]:
    """For each board a number, a drawing, or a number above its drawing."""
    ahead = next(items, None)

    def take(kind: str, most: int) -> list[str]:
        nonlocal ahead
        taken: list[str] = []
        while ahead and ahead.kind == kind and len(taken) < most:
            taken.append(ahead.text)
            ahead = next(items, None)
        return taken

    for height in chain((board.shape[0] for board in boards), repeat(1)):
        if ahead is None:
            return
        if take("impossible", 1):
            yield Claim(impossible=True)
            continue
        first, values, rows = ahead, take("number", 1), take("row", height)
        if not (values or rows):
            raise OutputError(f"line {first.line}: expected {_FORMS}; found {quoted(first.text)}")
        box = [] if rows else take("box", 2 * height + 1)
        if box and len(box) != 2 * height + 1:
            raise OutputError(f"the box under line {first.line} is not a drawing of the board")
        if rows or box:
            take("caption", 1)
        yield Claim(integer(values[0]) if values else None, rows or None)
