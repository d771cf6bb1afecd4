"""Numbers and words, taken from an input or an output one at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cpsolve.contest.grid.reading.lines import numbered, plain_digits, words
from cpsolve.core.text import quoted

Row = tuple[int, list[str]]  # the number of a line, and its words

_TSPLIB = re.compile(
    r"^\s*(DIMENSION\s*:|(NODE_COORD|EDGE_WEIGHT|EDGE_DATA)_SECTION)", re.MULTILINE
)


class Word(NamedTuple):
    """A word, and where it stands."""

    line: int
    place: int  # on its line, from 0
    text: str


class Numbers:
    """Whole numbers or words in turn, parted by blanks, line ends, tabs, commas or semicolons.

    >>> Numbers("2\\n0, 5").take("a size", 1, 9)
    2
    """

    def __init__(self, text: str, is_output: bool = False) -> None:
        """An output is read as a judge would: only blanks part words, and 007 or 7.0 is not 7."""
        self._words = _as_judged(text) if is_output else _as_typed(text)
        self._ahead: Word | None = None
        self._is_output, self._whole = is_output, "the output" if is_output else "the input"
        self.line = 1  # of the last word that was taken

    def take(self, what: str, least: int, most: int) -> int:
        """The next number, which must be within these bounds. `what` names it in the error."""
        word = self.word(what)
        number = whole(self.line, word, what, least, most)
        if self._is_output and word != str(number):
            raise ValueError(f"line {self.line}: {quoted(word)} is not a plainly written integer")
        return number

    def word(self, what: str) -> str:
        """The next word, whatever it is. `what` names it in the error if there is none."""
        if (taken := self.ahead) is None:
            raise ValueError(f"line {self.line}: {self._whole} ends here, before {what}")
        self.line, self._ahead = taken.line, None
        return taken.text

    def expect(self, text: str) -> None:
        """Take these very words, such as a label."""
        for wanted in text.split():
            if (found := self.word(quoted(wanted))) != wanted:
                raise ValueError(
                    f"line {self.line}: expected {quoted(wanted)}, not {quoted(found)}"
                )

    def peek(self) -> str:
        """The next word, which is left to be taken; or "" at the end."""
        return self.ahead.text if self.ahead else ""

    def rest_of_line(self) -> list[str]:
        """Take the words that are left on the line of the last one."""
        rest = []
        while self.ahead and self.ahead.line == self.line:
            rest.append(self.word(""))
        return rest

    def end(self) -> None:
        """Raise `ValueError` if anything is left."""
        if left := self.ahead:
            raise ValueError(
                f"line {left.line}: {quoted(left.text)} follows the end of {self._whole}"
            )

    @property
    def ahead(self) -> Word | None:
        """The next word with its place, or None at the end."""
        self._ahead = self._ahead or next(self._words, None)
        return self._ahead


def _as_typed(text: str) -> Iterator[Word]:
    for line in numbered(text):
        yield from (Word(line[0], place, word) for place, word in enumerate(words(line)))


def _as_judged(text: str) -> Iterator[Word]:
    for number, line in enumerate(text.split("\n"), 1):
        yield from (Word(number, place, word) for place, word in enumerate(line.split()))


def whole(line: int, word: str, what: str, least: int, most: int) -> int:
    """The word as a number within these bounds. `what` names it in the error."""
    digits = plain_digits(word)
    if not (re.fullmatch("-?[0-9]{1,4000}", digits) and least <= int(digits) <= most):
        raise ValueError(
            f"line {line}: {what} is a whole number from {least:,} to {most:,}, not {quoted(word)}"
        )
    return int(digits)


def refuse_tsplib(text: str, wanted: str) -> None:
    """Tell the owner of a TSPLIB file what it is, and what is `wanted` in its place."""
    if _TSPLIB.search(text[:2000]):
        raise ValueError(f"line 1: this is a TSPLIB file, which is not read; give {wanted}")
