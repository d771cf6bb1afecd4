"""What people paste around the data: titles and Markdown fences."""

import re
from itertools import chain, pairwise

from cpsolve.core.text import quoted
from cpsolve.grid.format import Format
from cpsolve.grid.reading.arrays import BRACKET
from cpsolve.grid.reading.framing import is_header
from cpsolve.grid.reading.lines import Line, LineError, numbered

_FENCE = re.compile("```|~~~")
_CLOSING_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})[ \t]*$", re.MULTILINE)
_UNDERLINE = re.compile("={3,}|-{3,}")
_ENDS_IN_SIZE = re.compile(r"[:=] *\d+[ \t,]+\d+$")
_FLATTENED = re.compile(r"\d+\s+\d+\s+\S")
_MOST_TITLE_LINES = 20


def unwrap(text: str, form: Format, no_size: bool) -> tuple[str, list[str]]:
    """The text with its wrapping blanked out, so that lines keep their numbers, and notes on it."""
    if "`" in text[:200] and BRACKET.match(bare := text.replace("`", " ", 6)):
        return bare, []  # an array that is quoted as code
    text, notes = _skip_title(text, form, no_size)
    first = next(numbered(text), None)
    if first and _FENCE.match(first[1]):
        text, inner_notes = _skip_title(_inside_fence(text, first, form), form, no_size)
        notes += inner_notes
    return text, notes


def _skip_title(text: str, form: Format, no_size: bool) -> tuple[str, list[str]]:
    titles: list[Line] = []
    for line, following in pairwise(chain(numbered(text), [None])):
        assert line is not None
        opens = _FENCE.match(line[1]) or BRACKET.match(line[1])
        sized = is_header(line, form) or (not following and _FLATTENED.match(line[1]))
        if opens or (sized and not no_size):
            notes = [f"line {number}: skipped the title {quoted(it)}" for number, it in titles]
            return (_blank_through(text, titles[-1][0]) if titles else text), notes
        is_title = _is_title(line[1], form) or (titles and _UNDERLINE.fullmatch(line[1]))
        if not is_title or len(titles) == _MOST_TITLE_LINES:
            break
        titles.append(line)
    return text, []


def _is_title(text: str, form: Format) -> bool:
    """A title has words in it. Stray letters are slips in a row, and `Input: 2 2` is a size."""
    slips = {*form.symbols, *"OoIl"}
    letters = [char for char in text[:200] if char.isalpha() and char not in slips]
    return len(letters) >= 2 and not _ENDS_IN_SIZE.search(text[-50:])


def _inside_fence(text: str, fence: Line, form: Format) -> str:
    opening, language = fence[0], fence[1].lstrip("`~ ")
    if language and (not language[0].isalpha() or set(language) <= set(form.symbols)):
        raise LineError(opening, f"{quoted(language)} is on the fence's line; give it its own")
    text = _blank_through(text, opening)
    closing = _CLOSING_FENCE.search(text)
    if not closing:
        raise LineError(opening, "this code fence is never closed")
    inside = text[: closing.start()]
    if extra := next(numbered(text[closing.end() :]), None):
        number = inside.count("\n") + extra[0]
        raise LineError(number, f"{quoted(extra[1])} follows the closing fence")
    return inside


def _blank_through(text: str, number: int) -> str:
    return "\n" * number + "".join(text.split("\n", number)[number:])
