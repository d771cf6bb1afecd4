"""Text on its way in (decoding, clean-up) and on its way out (quoting, numbers)."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import BinaryIO

from cpsolve.core.errors import InputError
from cpsolve.core.exact import Number, decimal_places

MAX_FILE_BYTES = 64 * 2**20

# That editors, shells and spreadsheets are likely to have used.
ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp949", "cp1252")

# An explicit table, since NFKC would also turn "²" and "①" into digits of a different board.
_LOOK_ALIKES = {
    **{code: chr(code) for code in range(128)},  # a miss in the table is far slower than a hit
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " "),
    **dict.fromkeys([0xAD, *range(0x200B, 0x2010), 0x2060, 0xFEFF], ""),  # zero width
    **dict.fromkeys([0x85, 0x2028, 0x2029], "\n"),
    **dict.fromkeys([0x201C, 0x201D], '"'),
    **dict.fromkeys([0x2018, 0x2019], "'"),
    0x2026: "...",  # what word processors make of three seats
}


def read_stream(stream: BinaryIO, most: int = MAX_FILE_BYTES) -> bytes:
    """The stream's bytes, refused as soon as they pass the limit."""
    data = stream.read(most + 1)
    if len(data) > most:
        raise InputError(f"the input is larger than the limit of {most >> 20} MB")
    return data


def read_file(path: Path | str, most: int = MAX_FILE_BYTES) -> bytes:
    """The file's bytes, or an error that names the file and the cause."""
    try:
        if Path(path).stat().st_size > most:
            raise InputError(f"{path} is larger than the limit of {most >> 20} MB")
        with Path(path).open("rb") as stream:
            return read_stream(stream, most)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def decode(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str:
    """The text that these bytes are, in the likeliest of these encodings."""
    text = data.decode("utf-8-sig", errors="replace")
    # Sound UTF-8 is never guessed at: on a tiny board the library may take it for something else.
    if "\ufffd" in text or b"\0" in data[:4]:
        from charset_normalizer import from_bytes  # late: it would slow every start by 20 ms

        text = str(from_bytes(data, cp_isolation=list(encodings), threshold=1).best() or "\0")
    if "\0" in text.lstrip()[:200].partition("\n")[0]:  # one further down is told with its line
        raise InputError("line 1: this is not a text file; save it as plain UTF-8 text")
    return text


def normalise(text: str) -> str:
    """The text with plain line ends, and ASCII in place of its look-alikes."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.removesuffix("\x1a")  # the end-of-file mark that `copy` appends on Windows
    if separator := re.match(r'"?sep=[^\n]"?[,;\t]*(?=\n)', text):  # Excel's first line
        text = text[separator.end() :]
    if text.isascii():
        return text
    blocks = (text[start : start + 4096] for start in range(0, len(text), 4096))
    return "".join(block if block.isascii() else block.translate(_LOOK_ALIKES) for block in blocks)


def digest(data: bytes) -> str:
    """A short fingerprint, by which an edited file is told from the one that a sweep has run."""
    return hashlib.sha256(data).hexdigest()[:16]


def printable(text: str) -> str:
    """The text with control characters spelled out, so that no terminal acts on them."""
    return re.sub(
        r"[^\n\t -~]",
        lambda found: found[0] if found[0].isprintable() else ascii(found[0])[1:-1],
        text,
    )


def shorten(text: str, most: int = 40) -> str:
    """The text cut to at most `most` characters, with an ellipsis if any were lost."""
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(text: str) -> str:
    """A user's text, short and inert, for use in a message."""
    return repr(shorten(text))


def plural(count: int, noun: str) -> str:
    """A count with its noun, such as "1 row" or "1,000 rows"."""
    return f"{count:,} {noun if count == 1 else noun + 's'}"


def listing(names: Iterable[str], joint: str = "and") -> str:
    """One or more names as a phrase, such as "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} {joint} {last}" if others else last


def decimal(number: Number | str) -> str:
    """A number written exactly, however long. A fraction whose digits never end is as `1/3`.

    >>> from fractions import Fraction
    >>> decimal(12), decimal(Fraction(-3, 100)), decimal(Fraction(1, 3))
    ('12', '-0.03', '1/3')
    """
    if isinstance(number, str):
        return number
    if number.denominator == 1:
        return str(Decimal(int(number)))  # `str` alone stops at 4,300 digits
    if (places := decimal_places(number.denominator)) is None:
        return str(number)
    digits = decimal(int(abs(number) * 10**places)).rjust(places + 1, "0")
    return f"{'-' if number < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def shared_start(texts: Sequence[str]) -> int:
    """How many characters they all begin with."""
    columns = enumerate(zip(*texts, strict=False))
    return next((place for place, column in columns if len(set(column)) > 1), min(map(len, texts)))


def more_such(count: int) -> str:
    """The end of a sentence about one thing, of which there are so many others."""
    return f", and there {'is' if count == 1 else 'are'} {count:,} more such" if count else ""
