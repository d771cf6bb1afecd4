"""Models in the formats of other tools. Numbers are always written exactly."""

from collections.abc import Callable

from cpsolve.core.method import Method, MethodKind, Reformulation
from cpsolve.core.problem import Problem
from cpsolve.core.text import printable
from cpsolve.core.types import Instance
from cpsolve.jobs.export import title
from cpsolve.views.exports import clauses, constraints, graphs
from cpsolve.views.exports.written import Header, Written

# For each format, the kind of model that it holds, and its writer.
WRITERS: dict[str, tuple[MethodKind, Callable[[Header, Reformulation], Written]]] = {
    "lp": ("constraints", constraints.lp),
    "mps": ("constraints", constraints.mps),
    "minizinc": ("constraints", constraints.minizinc),
    "wcnf": ("constraints", clauses.wcnf),
    "cpsat": ("constraints", constraints.cpsat),
    "graphml": ("graph", graphs.graphml),
    "dimacs": ("graph", graphs.dimacs),
    "dimacs-graph": ("graph", graphs.dimacs_graph),
}


def header(problem: Problem, board: Instance, method: Method) -> Header:
    size = problem.size(board).replace("×", "x")
    said = printable(f"cpsolve: {problem.name}, {size}, the {title(method)} model")
    if problem.question.counts:
        meaning = f"The answer is {problem.question}, told apart by their choices."
    elif method.by_user:
        meaning = "The optimum is that of the model's objective."
    else:
        meaning = "The optimum is the answer. In a name, r2c3 is row 2, column 3, from 0."
    return Header(" ".join(said.split()), meaning)
