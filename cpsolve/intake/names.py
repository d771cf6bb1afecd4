"""What a path's name says that it holds."""

import re
from enum import Enum
from pathlib import PurePath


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
}
_SCRIPT = re.compile(r"(?P<file>.*\.[pP][yY])(?::(?P<name>[^\W\d]\w*))?", re.DOTALL)


def kind_of(path: str) -> Kind | None:
    """The kind of model that a path of this name holds, if any."""
    if _SCRIPT.fullmatch(path):
        return Kind.SCRIPT
    return ENDINGS.get(_ending(path))


def script_and_global(path: str) -> tuple[str, str | None]:
    """The two parts of FILE.py:NAME. The second is None for a plain FILE.py."""
    found = _SCRIPT.fullmatch(path)
    assert found is not None
    return found["file"], found["name"]


def title_of(path: str) -> str:
    """A file's name without its folder and its endings."""
    name = PurePath(path).name
    name = name[:-3] if name.lower().endswith(".gz") else name
    return name[: -len(_ending(name) or ".py")] or name


def _ending(path: str) -> str:
    name = path.lower().removesuffix(".gz")
    return next((ending for ending in ENDINGS if name.endswith(ending)), "")
