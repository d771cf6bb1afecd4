"""What people paste around the data: titles and Markdown fences."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.reading.arrays import BRACKET
from cpsolve.contest.grid.reading.framing import is_header
from cpsolve.contest.grid.reading.lines import Line, numbered
from cpsolve.core.errors import LineError
from cpsolve.core.text import quoted

_FENCE = re.compile("```|~~~")
_OPENING_FENCE = re.compile(r"(`{3,}|~{3,})[\w+-]*")
# By the opening fence's character: on a line of its own, or at the very end of the last row.
_CLOSING_FENCES = {
    mark: re.compile(rf"^[ \t]*{mark}{{3,}}[ \t]*$|(?<!{mark}){mark}{{3,}}+\s*+\Z", re.MULTILINE)
    for mark in "`~"
}
_QUOTED_ARRAY = re.compile(r"[^\[{`]{0,200}`")
_UNDERLINE = re.compile("={3,}|-{3,}")
_ENDS_IN_SIZE = re.compile(r"[:=] *\d+[ \t,]+\d+$")
_FLATTENED = re.compile(r"\d+\s+\d+\s+\S")
_MOST_TITLE_LINES = 20


class Wrapping(NamedTuple):
    """How to tell one kind of input from what is pasted above it."""

    is_title: Callable[[str, bool], bool]  # takes a line, and whether a title stands above it
    # Takes a line, and whether it is the last. Titles are skipped only above such a line; if this
    # is None, they are certain enough to be skipped above anything.
    starts_data: Callable[[Line, bool], bool] | None
    symbols: Collection[str] = ()  # of its cells, which must not pass for a fence's language


def of_boards(form: Format, no_size: bool) -> Wrapping:
    """A title is any line with words in it, above a count or a size line."""

    def starts_data(line: Line, is_last: bool) -> bool:
        is_sized = is_header(line, form) or (is_last and _FLATTENED.match(line[1]))
        return bool(is_sized) and not no_size

    return Wrapping(partial(is_wordy, symbols=form.symbols), starts_data, form.symbols)


def unwrap(text: str, wrapping: Wrapping) -> tuple[str, list[str]]:
    """The text with its wrapping blanked out, so that lines keep their numbers, and notes on it."""
    if _QUOTED_ARRAY.match(text) and BRACKET.match(bare := text.replace("`", " ", 6)):
        return bare, []  # an array that is quoted as code
    text, notes = _skip_title(text, wrapping)
    first = next(numbered(text), None)
    # Of an input whose symbols are not known, a row such as ~~~.# is data.
    is_fence = _FENCE.match if wrapping.symbols else _OPENING_FENCE.fullmatch
    if first and is_fence(first[1]):
        text, inner_notes = _skip_title(_inside_fence(text, first, wrapping.symbols), wrapping)
        notes += inner_notes
    return text, notes


def is_wordy(text: str, under_a_title: bool, symbols: Collection[str] = ()) -> bool:
    """A title has words in it. Stray letters are slips in a row, and `Input: 2 2` is a size."""
    if under_a_title and _UNDERLINE.fullmatch(text):
        return True
    slips = {*symbols, *"OoIl"}
    letters = [char for char in text[:200] if char.isalpha() and char not in slips]
    return len(letters) >= 2 and not _ENDS_IN_SIZE.search(text[-50:])


def _skip_title(text: str, wrapping: Wrapping) -> tuple[str, list[str]]:
    titles: list[Line] = []
    for line, following in pairwise(chain(numbered(text), [None])):
        assert line is not None
        is_title = wrapping.is_title(line[1], bool(titles))
        if wrapping.starts_data is None:
            is_data = not is_title
        else:
            opens = _FENCE.match(line[1]) or BRACKET.match(line[1])
            is_data = bool(opens) or wrapping.starts_data(line, following is None)
        if is_data:
            notes = [
                f"line {number}: skipped the title {quoted(title)}" for number, title in titles
            ]
            return (_blank_through(text, titles[-1][0]) if titles else text), notes
        if not is_title or len(titles) == _MOST_TITLE_LINES:
            break
        titles.append(line)
    return text, []


def _inside_fence(text: str, fence: Line, symbols: Collection[str]) -> str:
    opening, language = fence[0], fence[1].lstrip("`~ ")
    if language and (not language[0].isalpha() or set(language) <= set(symbols)):
        raise LineError(opening, f"{quoted(language)} is on the fence's line; give it its own")
    text = _blank_through(text, opening)
    closing = _CLOSING_FENCES[fence[1][0]].search(text)
    if not closing:
        raise LineError(opening, "this code fence is never closed")
    inside = text[: closing.start()]
    if extra := next(numbered(text[closing.end() :]), None):
        number = inside.count("\n") + extra[0]
        raise LineError(number, f"{quoted(extra[1])} follows the closing fence")
    return inside


def _blank_through(text: str, number: int) -> str:
    return "\n" * number + "".join(text.split("\n", number)[number:])
