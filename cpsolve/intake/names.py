"""What kind of model a path or an object is, if any."""

import re
import sys
from enum import Enum
from pathlib import Path
from typing import Any


class Kind(Enum):
    """The forms in which a model may be kept."""

    SCRIPT = "a script"  # or a problem file, which only its contents can tell
    PROTO = "a CpModelProto"
    PROTO_TEXT = "a CpModelProto in text"
    CNF = "CNF"
    WCNF = "WCNF"
    OPB = "OPB"
    LP = "LP"
    MPS = "MPS"
    MINIZINC = "MiniZinc"
    FLATZINC = "FlatZinc"


ENDINGS = {
    ".pb": Kind.PROTO,
    ".pbtxt": Kind.PROTO_TEXT,
    ".pb.txt": Kind.PROTO_TEXT,
    ".cnf": Kind.CNF,
    ".dimacs": Kind.CNF,
    ".wcnf": Kind.WCNF,
    ".opb": Kind.OPB,
    ".lp": Kind.LP,
    ".mps": Kind.MPS,
    ".mzn": Kind.MINIZINC,
    ".fzn": Kind.FLATZINC,
}
TAKE_WORDS = (Kind.SCRIPT, Kind.MINIZINC)
_PACKED = re.compile(r"(?i)\.(gz|xz|bz2)$")
_PROTO_TEXT = re.compile(rb"(?m)^\s*variables\s*:?\s*{")
_GLANCE_BYTES = 1 << 16
_SCRIPT = re.compile(r"(?P<file>.*\.[pP][yY])(?::(?P<name>[^\W\d]\w*))?", re.DOTALL)


def kind_of(path: str) -> Kind | None:
    """The kind of model that this path holds, if any. Only of a `.txt` is the name not enough."""
    if _SCRIPT.fullmatch(path):
        return Kind.SCRIPT
    if _ending(path) == ".txt":
        return Kind.PROTO_TEXT if _PACKED.search(path) or _starts_as_proto(path) else None
    return ENDINGS.get(_ending(path))


def is_object(given: Any) -> bool:
    """Whether this is a model of CP-SAT's or CPMpy's. A library that is not imported has none."""
    classes = (("ortools.sat.python.cp_model", "CpModel"), ("cpmpy", "Model"))
    return any(
        isinstance(given, getattr(sys.modules.get(library), name, ())) for library, name in classes
    )


def script_and_global(path: str) -> tuple[str, str | None]:
    """The two parts of FILE.py:NAME. The second is None for a plain FILE.py."""
    found = _SCRIPT.fullmatch(path)
    assert found is not None
    return found["file"], found["name"]


def title_of(path: str) -> str:
    """A file's name without its folder and its endings."""
    name = _PACKED.sub("", Path(path).name)
    return name[: -len(_ending(name) or ".py")] or name


def _ending(path: str) -> str:
    name = _PACKED.sub("", path).lower()
    return next((ending for ending in (*ENDINGS, ".txt") if name.endswith(ending)), "")


def _starts_as_proto(path: str) -> bool:
    """`export_to_file` writes text to any name that ends in `txt`."""
    try:
        with Path(path).open("rb") as stream:
            return bool(_PROTO_TEXT.search(stream.read(_GLANCE_BYTES)))
    except OSError:
        return False
