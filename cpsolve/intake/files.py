"""A model file, unpacked and given to the reader of its format."""

import gc
import gzip
import io
import zlib
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cpsolve.core import activity
from cpsolve.core.errors import InputError
from cpsolve.core.late import LateModule
from cpsolve.core.text import decode, normalise, read_file
from cpsolve.intake import dimacs, mip_files, opb
from cpsolve.intake.bare import Bare
from cpsolve.intake.names import Kind, title_of
from cpsolve.running.asking import ask_once
from cpsolve.running.limits import Limits

if TYPE_CHECKING:
    from cpsolve.intake import protos as late_protos
else:
    late_protos = LateModule("cpsolve.intake.protos")

MOST_BYTES = 256 << 20
_GZIP_MARK = b"\x1f\x8b"


def take(path: str, kind: Kind, limits: Limits) -> Bare:
    """The model in this file. Raises `InputError` with the file, and the line if there is one."""
    data = read_file(path, MOST_BYTES)
    was_collecting = gc.isenabled()
    gc.disable()  # millions of new objects, and no garbage among them
    try:
        with activity.doing(f"reading {path}"):
            return _read(_unpacked(data), kind, title_of(path), limits)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    finally:
        if was_collecting:
            gc.freeze()  # with the next line, this files them as old without a look at each
            gc.unfreeze()
            gc.enable()


def _unpacked(data: bytes) -> bytes:
    """The contents, whatever the name says: a browser may unpack a file and leave its `.gz`."""
    if not data.startswith(_GZIP_MARK):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"it cannot be unpacked: {error}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"unpacked, it is larger than the limit of {MOST_BYTES >> 20} MB")
    return data


def _read(data: bytes, kind: Kind, title: str, limits: Limits) -> Bare:
    if not data or data.isspace():
        raise InputError("it is empty")
    if kind is Kind.PROTO:
        return _in_worker(partial(late_protos.of_binary, data, title), limits)
    text = normalise(decode(data))
    if kind is Kind.PROTO_TEXT:
        return _in_worker(partial(late_protos.of_text, text, title), limits)
    if kind is Kind.OPB:
        return opb.read(text.split("\n"), title)
    if kind in (Kind.CNF, Kind.WCNF):
        return dimacs.read(text, title, is_maxsat=kind is Kind.WCNF)
    if find_spec("pyscipopt") is None:
        raise InputError(f"reading {kind.value} needs PySCIPOpt: pip install 'cpsolve[scip]'")
    return _in_worker(partial(mip_files.read, text, kind, title), limits)


def _in_worker(read: Callable[[], Bare], limits: Limits) -> Bare:
    """These parsers are native code, which prints on our streams and may crash."""
    return ask_once("parsing it", read, Limits(megabytes=limits.megabytes))
