"""Boards from files as people really save them, and from Python values.

Leniency never turns a broken file into a different board: where two readings are possible,
the judge's is taken, and what does not fit it is an error.
"""

import re

from cpsolve.contest.grid.format import Format
from cpsolve.contest.grid.reading.arrays import BRACKET, BoardLike, as_board, read_array
from cpsolve.contest.grid.reading.framing import read_framed
from cpsolve.contest.grid.reading.wrapping import of_boards, unwrap
from cpsolve.contest.reader import Reading
from cpsolve.core.errors import LineError
from cpsolve.core.text import decode, normalise, quoted

__all__ = ["BoardLike", "Reading", "as_board", "read_boards"]


def read_boards(data: bytes, form: Format, *, no_size: bool = False) -> Reading:
    """Every board in a file, or an `InputError` with the line and the cause."""
    text = decode(data)
    if form.weights and not text.isascii():
        _refuse_two_kinds_of_blank(text)
    text, notes = unwrap(normalise(text), of_boards(form, no_size))
    if bracket := BRACKET.match(text):
        return Reading([read_array(text, bracket.end() - 1, form)], notes)
    return Reading(read_framed(text, form, no_size), notes)


def _refuse_two_kinds_of_blank(text: str) -> None:
    """Once a no-break space is a plain one, a 1 200 that it held together would be two cells."""
    grouped = re.search("[\u00a0\u2009\u202f](?<=[0-9].)[0-9]{3}(?![0-9])", text)
    if grouped and re.search("[0-9] +[0-9]", line := _line_at(text, grouped.start())):
        cause = "may part cells or thousands; write numbers in digits alone"
        number = text.count("\n", 0, grouped.start()) + 1
        raise LineError(number, f"a no-break space in {quoted(line)} {cause}")


def _line_at(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]
