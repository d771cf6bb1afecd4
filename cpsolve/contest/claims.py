"""The answers in a judge's output: numbers, drawn solutions, or lists of cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np

from cpsolve.contest.generating import Judge
from cpsolve.contest.reader import Reader
from cpsolve.core.answers import OutputError, Stated, integer, without_labels
from cpsolve.core.text import quoted
from cpsolve.core.types import Instance
from cpsolve.solving.claims import FORMS, Claim
from cpsolve.solving.rules import ChoiceRules

_NUMBERS = re.compile(r"[-+]?[0-9][-+0-9.eE/\s]*|satisfiable")
# What `solve --show` prints beside a number and its drawing.
_BOX = re.compile(r"[┌│├└][─-╿ 0-9]*[┐│┤┘]")
_CAPTION = re.compile(r"[0-9][\w ,+=]* \((?:certified|optimal), by [^()]+\)")
_WEIGHED = " of total weight "
_CELL = re.compile(r"([0-9]{1,9})[ \t]+([0-9]{1,9})")


class _Item(NamedTuple):
    kind: str
    line: int
    text: str


def in_usual_forms(
    text: str,
    boards: Sequence[Instance],
    reader: Reader,
    rules: ChoiceRules,
    judge: Judge,
    strict: bool,
) -> list[Claim]:
    """The claims in an output, up to one more than there are boards."""
    text = without_labels(text, len(boards))
    if not strict and reader.are_boards and _WEIGHED in text:
        text = _unweighed(text, boards)
    heights = [reader.extent(board)[0] for board in boards]
    found = _plain_claims(_items(text, rules, strict), heights, rules)
    if judge.origin is not None and _lists_cells(text, len(boards)):
        found = _listed_claims(text, boards, judge.origin)
    return list(islice(found, len(boards) + 1))


def as_stated(answers: Sequence[Stated]) -> list[Claim]:
    """The claims in an output that a problem has read by itself."""
    return [
        Claim(value, impossible=value is None and solution is None, solution=solution, fault=fault)
        for value, solution, fault in answers
    ]


def _items(text: str, rules: ChoiceRules, strict: bool) -> Iterator[_Item]:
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


def _plain_claims(
    items: Iterator[_Item], heights: Sequence[int], rules: ChoiceRules
) -> Iterator[Claim]:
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
            raise OutputError(f"line {first.line}: expected {FORMS}; found {quoted(first.text)}")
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
