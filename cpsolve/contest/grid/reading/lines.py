"""Numbered lines, and the words on them. Both are found lazily, so that a refusal comes at once."""

import re
from collections.abc import Iterator
from itertools import islice

from cpsolve.core.errors import LineError
from cpsolve.core.text import quoted

Line = tuple[int, str]  # its number in the file, and its text

BLANKS = " \t\n\f\v"
SEPARATORS = " \t,;"
PADDING = BLANKS + SEPARATORS  # spreadsheets pad short rows with separators
GROUPED = re.compile(r"[1-9][0-9]{0,2}([, '])[0-9]{3}(?:\1[0-9]{3}){0,5}")  # 1,200 or 1 200

_POINT_ZERO = re.compile(r"(?<=[0-9])\.(?:0{1,2}|0{4,})$")
_HEAD = 1 << 16  # how much of a line decides its separator
_CONTENT = re.compile(f"[^{PADDING}].*")
_CONTENT_OF_A_CELL = re.compile(f'[^{PADDING}"]')
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
# By separator: one field, whose text is in group 1 if it is quoted, and otherwise in group 2.
_FIELDS = {
    mark: re.compile(f'(?:^|{mark})(?:\\s*?"([^"]*)" *(?={mark}|$)|([^{mark}]*))')
    for mark in ",;\t"
}


class ShapeError(LineError):
    """The rows do not fit the size."""


def numbered(text: str) -> Iterator[Line]:
    """The lines that hold something."""
    number, position = 1, 0
    for content in _CONTENT.finditer(text):
        start = content.start()
        if start != position + 1 or text[position] != "\n":
            start = text.rfind("\n", position, start) + 1
        number += text.count("\n", position, start)
        position = content.end()
        line = text[start:position].rstrip(PADDING).lstrip(BLANKS)
        if text[position - 1] in PADDING and GROUPED.fullmatch(line):
            # In `9,100;` the padding is all that shows which mark is the separator.
            line += next((mark for mark in ";\t" if mark in text[content.start() : position]), "")
        yield number, line


def words(line: Line, grouped: bool = False) -> Iterator[str]:
    """The line's words. It has one separator, which parts nothing inside quotes.

    A blank parts words beside tabs, and in a line that is quoted whole, unless it is `grouped`.

    >>> list(words((1, '"1,200", 7'))), list(words((1, "1 200;7")))
    (['1,200', '7'], ['1 200', '7'])
    """
    number, text = line
    if len(text) < _HEAD and not re.search('[,;"\t]', text):
        yield from text.split()
        return
    separator = _separator(line, grouped)
    for field in _FIELDS.get(separator, _WORD).finditer(text):
        word = (field[1] or field[2] or "").strip()
        if not word:
            if _CONTENT_OF_A_CELL.search(text, field.end()):
                raise LineError(number, "a cell between two separators is empty")
            return
        if separator == ";" and re.fullmatch("[0-9]{1,3},[0-9]{3}", word):
            cause = "may have a decimal comma or a thousands separator; write it in digits alone"
            raise LineError(number, f"{quoted(word)} {cause}")
        if len(field[0]) == len(text) and " " in word and not grouped:
            yield from words((number, word))
        else:
            yield word


def _separator(line: Line, grouped: bool) -> str:
    bare = re.sub('"[^"]*(?:"|$)', "q", line[1][:_HEAD])
    bare = re.sub("[ \t]*+([,;])[ \t]*| *+(\t) *|( )+", r"\1\2\3", bare)  # less the padding
    if ";" in bare:
        return ";"
    if "\t" in bare:
        return " " if " " in bare and not grouped else "\t"
    if "," in bare and " " in bare.strip():
        cause = "both commas and blanks part this line, so its cells are ambiguous"
        raise LineError(line[0], f"{cause}; use one separator, and write numbers in digits alone")
    return "," if "," in bare else " "


def plain_digits(word: str) -> str:
    """A whole number less its thousands marks, or the .0 that a spreadsheet gives it.

    Any other word stays as it is. So does 1.000, which may be one or a thousand.

    >>> [plain_digits(word) for word in ("1,200", "1200.0", "-7.00", "1.000", "1.5")]
    ['1200', '1200', '-7', '1.000', '1.5']
    """
    word = _POINT_ZERO.sub("", word)
    return re.sub("[, ']", "", word) if GROUPED.fullmatch(word) else word


def numbers(line: Line) -> list[int] | None:
    """The whole numbers on a line of up to three, or None if it holds anything else."""
    found = [word.lstrip("0") or "0" for word in _digit_words(line)]
    if any(len(word) > 18 for word in found):
        raise ShapeError(line[0], "this number is far past the limit of any size or count")
    return [int(word) for word in found] or None


def count_of_numbers(line: Line) -> int:
    """How many numbers `numbers` would find. A lone word such as 011 is a row, not a number."""
    return 0 if re.fullmatch("0[0-9]+", line[1]) else len(_digit_words(line))


def _digit_words(line: Line) -> list[str]:
    if not re.fullmatch('[0-9" \t,;]+', line[1][:_HEAD]):
        return []
    found = list(islice(words(line), 4))
    return found if len(found) <= 3 and all(map(str.isdigit, found)) else []
