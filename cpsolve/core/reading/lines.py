"""Numbered lines, and the words on them."""

import re
from collections.abc import Iterator

from cpsolve.core.errors import InputError

Line = tuple[int, str]  # its number in the file, and its text

BLANKS = " \t\n\f\v"
SEPARATORS = " \t,;"
_BLOCK = 1 << 16
_NUMBERS = re.compile(r'"?[0-9]+"?(?:[ \t,;]+"?[0-9]+"?){0,2}')


class LineError(InputError):
    """Something is wrong on one line."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"line {number}: {cause}")
        self.number, self.cause = number, cause


class ShapeError(LineError):
    """The rows do not fit the size."""


def numbered(text: str) -> Iterator[Line]:
    """The lines that hold something. Split lazily, so that a refusal comes at once."""
    number = start = 0
    padding = BLANKS + SEPARATORS  # spreadsheets pad short rows with separators
    while start < len(text):
        end = text.find("\n", start + _BLOCK)
        end = len(text) if end < 0 else end
        for raw in text[start:end].split("\n"):
            number += 1
            if line := raw.rstrip(padding):
                yield number, line.lstrip(BLANKS)
        start = end + 1


def words(line: Line) -> list[str]:
    """The line's words, parted by blanks, commas or semicolons, less a spreadsheet's quotes."""
    number, text = line
    if not ("," in text or ";" in text or '"' in text or "\t" in text):
        return text.split()
    fields = re.split("[,;]" if "," in text or ";" in text else "\t", text)
    found = [[word.strip('"') for word in field.split()] for field in fields]
    while found and not any(found[-1]):
        found.pop()
    if not found or not all(field and all(field) for field in found):
        raise LineError(number, "a cell between two separators is empty")
    return [word for field in found for word in field]


def numbers(line: Line) -> list[int] | None:
    """The whole numbers on a line of up to three, or None if it holds anything else."""
    if not _NUMBERS.fullmatch(line[1]):
        return None
    found = [word.lstrip("0") or "0" for word in words(line)]
    if max(map(len, found)) > 18:
        raise ShapeError(line[0], "this number is far past the limit of any size or count")
    return [int(word) for word in found]


def count_of_numbers(line: Line) -> int:
    """How many numbers `numbers` would find. A lone word such as 011 is a row, not a number."""
    if not _NUMBERS.fullmatch(line[1]) or re.fullmatch("0[0-9]+", line[1]):
        return 0
    return len(re.findall("[0-9]+", line[1]))
