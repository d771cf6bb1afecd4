"""What someone says a board's answer is: a number, a drawn solution, or a saved result."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any, Literal, NamedTuple

import numpy as np

from cpsolve.core.answers import OutputError, integer, without_labels
from cpsolve.core.errors import InputError, RuleError
from cpsolve.core.exact import Number
from cpsolve.core.problem import Problem, Rules
from cpsolve.core.result import JSON_FORMAT
from cpsolve.core.text import plural, quoted
from cpsolve.core.types import Certificate, Instance

_NUMBERS = re.compile(r"[-+]?[0-9][-+0-9.eE/\s]*|satisfiable")
# What `solve --show` prints beside a number and its drawing.
_BOX = re.compile(r"[┌│├└][─-╿ 0-9]*[┐│┤┘]")
_CAPTION = re.compile(r"[0-9][\w ,+=]* \((?:certified|optimal), by [^()]+\)")
_WEIGHED = " of total weight "
_CELL = re.compile(r"([0-9]{1,9})[ \t]+([0-9]{1,9})")
_FORMS = "a number, a drawn solution, or the output of `solve --json`"


class Claim(NamedTuple):
    """What is said of one board: a value, a solution, or that none is valid; perhaps with proof."""

    value: Number | None = None
    drawing: Sequence[Any] | None = None
    certificate: Certificate | None = None
    impossible: bool = False
    proved_for: Literal["rules", "model"] = "rules"
    values: Any = None  # the solution again, by the names of a bare model's variables
    solution: Any = None  # in place of a drawing, if the problem has read it from an output
    fault: str = ""  # that was found in it then

    @property
    def shows_solution(self) -> bool:
        """Whether it comes with a solution, for the rules to score."""
        return self.drawing is not None or self.solution is not None

    def solution_on(self, problem: Problem, board: Instance) -> Any:
        """That solution, or None. Raises `RuleError` if it is not written as one of the board."""
        if self.fault:
            raise RuleError(self.fault)
        return self.solution if self.drawing is None else problem.rules.read(board, self.drawing)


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
        found: Iterator[Claim] = (claim_from_json(saved, problem) for saved in _json_objects(text))
    elif problem.read_answers:
        return stated_claims(text, boards, problem)
    else:
        text = without_labels(text, len(boards))
        if not strict and problem.reader.are_boards and _WEIGHED in text:
            text = _unweighed(text, boards)
        heights = [problem.reader.extent(board)[0] for board in boards]
        found = _plain_claims(_items(text, problem.rules, strict), heights, problem.rules)
        origin = problem.judge.origin if problem.reader.are_boards else None
        if origin is not None and _lists_cells(text, len(boards)):
            found = _listed_claims(text, boards, origin)
    claims = list(islice(found, len(boards) + 1))  # one too many is enough to refuse
    if len(claims) != len(boards):
        held = "more answers" if len(claims) > len(boards) else plural(len(claims), "answer")
        raise OutputError(
            f"the input has {plural(len(boards), problem.noun)}, but the output has {held}"
        )
    return claims


def stated_claims(text: str, boards: Sequence[Instance], problem: Problem) -> list[Claim]:
    """The claims in an output of a problem that reads its own."""
    assert problem.read_answers is not None
    return [
        Claim(value, impossible=value is None and solution is None, solution=solution, fault=fault)
        for value, solution, fault in problem.read_answers(text, boards)
    ]


def claim_from_json(saved: Any, problem: Problem) -> Claim:
    """The claim in one object of `solve --json`, which must be for this problem."""
    if not isinstance(saved, Mapping) or not ({"value", "solution"} & saved.keys()):
        raise OutputError("this JSON is not the output of `solve --json`")
    if saved.get("format", JSON_FORMAT) != JSON_FORMAT:
        raise InputError(
            f"this result is in format {saved['format']!r}; upgrade cpsolve to read it"
        )
    is_model = problem.is_of_models  # whose name is only that of the file it is kept in
    if saved.get("problem", problem.name) != problem.name and not is_model:
        raise InputError(f"this result is for {quoted(str(saved['problem']))}, not {problem.name}")
    if is_model and saved.get("status") == "counted":
        raise InputError("this result is a count, which has nothing to check; use `count` again")
    value, drawing = saved.get("value"), saved.get("solution")
    impossible = saved.get("status") == "impossible" and value is None and drawing is None
    if value is None and drawing is None and not impossible:
        raise OutputError("the saved result holds no answer")
    if drawing is not None and not isinstance(drawing, list | tuple):
        raise OutputError("the saved solution is not a list")
    value = None if value is None else problem.rules.read_value(str(value))
    about: Literal["rules", "model"] = "model" if saved.get("proved_for") == "model" else "rules"
    return Claim(value, drawing, saved.get("certificate"), impossible, about, saved.get("values"))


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


def _plain_claims(items: Iterator[_Item], heights: Sequence[int], rules: Rules) -> Iterator[Claim]:
    """For each board a number, a drawing, or a number above its drawing."""
    ahead = next(items, None)

    def take(kind: str, most: int) -> list[str]:
        nonlocal ahead
        taken: list[str] = []
        while ahead and ahead.kind == kind and len(taken) < most:
            taken.append(ahead.text)
            ahead = next(items, None)
        return taken

    for height in chain(heights, repeat(1)):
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
        yield Claim(rules.read_value(values[0]) if values else None, rows or None)


def _unweighed(text: str, boards: Sequence[Instance]) -> str:
    """`solve --show` draws a weighted board in numbers, with those that are taken in brackets."""
    lines = text.split("\n", sum(2 * board.shape[0] + 4 for board in boards))
    captions = (place for place, line in enumerate(lines) if _CAPTION.fullmatch(line.strip()))
    for place, board in zip(list(captions), boards, strict=False):
        if _WEIGHED not in lines[place]:
            continue
        for row in range(max(place - board.shape[0], 0), place):
            lines[row] = re.sub("[0-9]+", ".", re.sub(r"\[ *[0-9]+\]", " O ", lines[row]))
    return "\n".join(lines)


def _lists_cells(text: str, boards: int) -> bool:
    """Whether it starts as a count above a cell, and is not merely a number for each board."""
    starts = re.match(r"\s*+(?:0\s*\n\s*+)*+[0-9]+[ \t\r]*\n\s*+[0-9]+[ \t]+[0-9]", text)
    return bool(starts) and len(text.split(maxsplit=boards)) > boards


def _listed_claims(text: str, boards: Sequence[Instance], origin: int) -> Iterator[Claim]:
    """For each board a number, and then a `row column` line for each piece."""
    lines = (content[0].rstrip() for content in re.finditer(r"\S.*", text))
    line = next(lines, None)
    for board in boards:
        if line is None:
            return
        number, placed = integer(line), np.zeros(board.shape, dtype=bool)
        while (line := next(lines, None)) and (found := _CELL.fullmatch(line)):
            row, column = (int(coordinate) - origin for coordinate in found.groups())
            if not (0 <= row < board.shape[0] and 0 <= column < board.shape[1]):
                raise OutputError(
                    f"the cell {line} is outside the board; cells count from {origin}"
                )
            if placed[row, column]:
                raise OutputError(f"the cell {line} is listed twice")
            placed[row, column] = True
        # On a weighted board the number may be of the pieces, and not their worth.
        yield Claim(None if number == placed.sum() else number, list(placed))
    if line is not None:
        yield Claim()
