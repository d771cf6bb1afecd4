"""Boards from files as people really save them, and from Python values.

Leniency never turns a broken file into a different board: where two readings are possible,
the judge's is taken, and what does not fit it is an error.
"""

from typing import NamedTuple

from cpsolve.core.format import Format
from cpsolve.core.grid import Board
from cpsolve.core.reading.arrays import BRACKET, BoardLike, as_board, read_array
from cpsolve.core.reading.framing import read_framed
from cpsolve.core.reading.wrapping import unwrap
from cpsolve.core.text import decode, normalise

__all__ = ["BoardLike", "Reading", "as_board", "read_boards"]


class Reading(NamedTuple):
    boards: list[Board]
    notes: list[str]


def read_boards(data: bytes, form: Format, *, no_size: bool = False) -> Reading:
    """Every board in a file, or an `InputError` with the line and the cause."""
    text, notes = unwrap(normalise(decode(data)), form, no_size)
    if bracket := BRACKET.match(text):
        return Reading([read_array(text, bracket.end() - 1, form)], notes)
    return Reading(read_framed(text, form, no_size), notes)
