"""A pasted input less its title and its code fence, by the reader that the boards have."""

import re
from typing import NamedTuple

from cpsolve.contest.grid.reading.lines import Line, count_of_numbers
from cpsolve.contest.grid.reading.wrapping import Wrapping, is_wordy, unwrap
from cpsolve.core.text import normalise

# The headings that judges put above a sample, and the label of the button beside them.
_COPY = r"(?:Copy|복사|复制|コピー)"
_HEADING = r"(?:(?:sample|example|standard) )?(?:input|예제 입력|入力例|样例输入|输入)[ #\d]*"
_JUDGES_TITLE = re.compile(rf"[#*\[ ]*{_HEADING}[:*\] ]*{_COPY}?", re.IGNORECASE)
_TSPLIB_KEYWORD = re.compile(r"[A-Z_]+_SECTION|DIMENSION\s*:")


class Cleaned(NamedTuple):
    """The text for `parse`."""

    text: str
    skipped: int  # the lines before it, which `parse` does not count
    notes: list[str]


def cleaned(text: str, any_title: bool = False) -> Cleaned:
    """The input less a judge's heading, a code fence and trailing blanks.

    An input may itself begin with words. So with `any_title`, which is for an input that `parse`
    has refused, other words are dropped too, but only above what could be a size line.
    """
    text, notes = unwrap(normalise(text), _ANY_TITLE if any_title else _JUDGES_HEADING)
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    body = re.sub(r"(?<![ \t])[ \t]++\n", "\n", text[start:].rstrip() + "\n")
    return Cleaned(body, text.count("\n", 0, start), notes)


def _is_judges_title(text: str, under_a_title: bool) -> bool:
    return bool(re.fullmatch(_COPY, text) if under_a_title else _JUDGES_TITLE.fullmatch(text))


def _is_any_title(text: str, under_a_title: bool) -> bool:
    return is_wordy(text, under_a_title) and not _TSPLIB_KEYWORD.match(text)


def _is_size_line(line: Line, is_last: bool) -> bool:
    return count_of_numbers(line) in (1, 2)


_JUDGES_HEADING = Wrapping(_is_judges_title, starts_data=None)
_ANY_TITLE = Wrapping(_is_any_title, _is_size_line)
