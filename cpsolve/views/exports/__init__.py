"""Models in the formats of other tools. Numbers are always written exactly."""

from collections.abc import Callable

from cpsolve.core.legend import Legend
from cpsolve.core.method import MethodKind
from cpsolve.views.exports import constraints, graphs
from cpsolve.views.exports.written import Written

# For each format, the kind of model that it holds, and its writer, which also takes a title.
WRITERS: dict[str, tuple[MethodKind, Callable[[Legend, str], Written]]] = {
    "lp": ("constraints", constraints.lp),
    "mps": ("constraints", constraints.mps),
    "minizinc": ("constraints", constraints.minizinc),
    "wcnf": ("constraints", constraints.wcnf),
    "cpsat": ("constraints", constraints.cpsat),
    "graphml": ("graph", graphs.graphml),
    "dimacs": ("graph", graphs.dimacs),
}
