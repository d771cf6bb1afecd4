"""A model file, unpacked and given to the reader of its format."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from cpsolve.core.errors import InputError
from cpsolve.core.startup import no_collections
from cpsolve.core.text import decode, normalise, read_file
from cpsolve.intake import dimacs, lp, mps, opb
from cpsolve.intake.minizinc import flat
from cpsolve.intake.names import Kind, title_of
from cpsolve.models.bare import Bare, Remarks
from cpsolve.running.asking import ask_once
from cpsolve.running.limits import LimitError, Limits, StoppedError
from cpsolve.running.user_calls import with_room

MOST_BYTES = 256 << 20
# The most memory that the variables of a header take, and that a byte of constraints does.
_FOR_DECLARED, _FOR_EACH_BYTE = 3 << 30, 200
_NATIVE = (Kind.PROTO, Kind.PROTO_TEXT)
_UNPACKERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {  # by a file's first bytes
    b"\x1f\x8b": lambda packed: gzip.GzipFile(fileobj=packed),
    b"\xfd7zXZ": lzma.LZMAFile,
    b"BZh": bz2.BZ2File,
}


def take(path: str, kind: Kind, limits: Limits) -> Bare:
    """The model in this file. Raises `InputError` with the file, and the line if there is one.

    Unless it is a text that surely fits the memory limit, it is read in a worker, which is slower.
    """
    data = read_file(path, MOST_BYTES)
    work = partial(read, data, kind, title_of(path))
    is_text = data.isascii() and kind not in _NATIVE  # so not packed, and its parser cannot crash
    surely_fits = _FOR_DECLARED + _FOR_EACH_BYTE * len(data) < limits.memory_bytes
    try:
        with no_collections():
            if is_text and surely_fits:
                bare = work()
            else:
                bare = ask_once(f"reading {path}", work, Limits(None, with_room(limits).megabytes))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except LimitError as error:
        raise LimitError(StoppedError("memory", f"reading {path}: {error}")) from None
    return replace(bare, remarks=bare.remarks._replace(file=str(Path(path).absolute())))


def read(data: bytes, kind: Kind, title: str) -> Bare:
    """The model in these bytes, which may be packed."""
    data = unpacked(data)
    if not data or data.isspace():
        raise InputError("it is empty")
    if kind in _NATIVE:
        from cpsolve.intake import protos  # late: it imports CP-SAT

        if kind is Kind.PROTO:
            return protos.of_binary(data, title)
        return protos.of_text(normalise(decode(data)), title)
    text = normalise(decode(data))
    if kind in (Kind.CNF, Kind.WCNF):
        return dimacs.read(text, title, is_maxsat=kind is Kind.WCNF)
    if kind is Kind.FLATZINC:
        return flat.read(text, Remarks(title))
    return {Kind.OPB: opb.read, Kind.LP: lp.read, Kind.MPS: mps.read}[kind](text, title)


def unpacked(data: bytes) -> bytes:
    """The contents, whatever the name says: a browser may unpack a file and leave its `.gz`."""
    unpacker = next((each for mark, each in _UNPACKERS.items() if data.startswith(mark)), None)
    if unpacker is None:
        return data
    try:
        data = unpacker(io.BytesIO(data)).read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"it cannot be unpacked: {error}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"unpacked, it is larger than the limit of {MOST_BYTES >> 20} MB")
    return data
