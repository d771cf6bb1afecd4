"""The engines: the general ways to solve a model, by the names that users call them."""

from pkgutil import resolve_name

from cpsolve.engines.engine import Engine
from cpsolve.engines.others import KNOWN, Other

_CLASSES = (
    "cpsolve.engines.cpsat:Cpsat",
    "cpsolve.engines.improved:Improved",
    "cpsolve.engines.mip:Scip",
    "cpsolve.engines.mip:Highs",
    "cpsolve.engines.bitmask:Bitmask",
    "cpsolve.engines.flow:Flow",
    "cpsolve.engines.flow:Conflicts",
)

# Each with its default options.
ENGINES: dict[str, Engine] = {made.name: made for made in (resolve_name(at)() for at in _CLASSES)}
ENGINES |= {name: Other(name) for name in KNOWN}
