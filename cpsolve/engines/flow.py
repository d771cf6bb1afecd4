"""The derived cut, flow or matching as an engine, and a model's conflict graph."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from cpsolve.core.errors import ReachError
from cpsolve.core.legend import SINK, SOURCE, Legend
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most, require
from cpsolve.derive.graphs import legend, structure
from cpsolve.derive.graphs.reduce import Reduction
from cpsolve.derive.graphs.solve import Solved, solve
from cpsolve.derive.legend import Links
from cpsolve.engines.engine import Engine
from cpsolve.models.answer import IMPOSSIBLE, Answer, Reformulation
from cpsolve.models.constraint_labels import ConstraintLabels
from cpsolve.models.model import Model

_MOST_BLOSSOM_EDGES = 20_000
_MOST_CONFLICTS = 5_000_000
_BROKEN = "its fixed variables already break a constraint"


@dataclass(frozen=True)
class Flow(Engine):
    """Finds that the model is a minimum cut, a cheapest flow or a matching, and solves that."""

    name, summary, kind, proves = "flow", "{}, by the derived graph", "graph", True
    libraries = ("cpsolve.solvers.flow",)

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The model as a graph. Raises `ReachError`, with what is in the way, if it is none."""
        return _as_graph(model)


@dataclass(frozen=True)
class Conflicts(Engine):
    """Gives the graph of a model that has only conflicts between booleans, and solves nothing."""

    name, summary, kind, use = "conflicts", "{}, as a conflict graph", "graph", "export"

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The graph, to export. Raises `ReachError` if the model has any other constraint."""
        return _conflict_graph(model)


def _as_graph(model: Model) -> Reformulation:
    from cpsolve.solvers import flow

    reduction = Reduction(model.data, model.linear)
    found = structure.find(reduction.rows())
    merged = not _is_proved(found) and reduction.merge_cliques()
    if merged:
        found = structure.find(reduction.rows())
    naming = _naming(model, reduction)
    if isinstance(found, structure.Obstacle):
        raise ReachError(_why_no_graph(found, model, reduction, naming))
    if not _is_proved(found):
        require(at_most(_MOST_BLOSSOM_EDGES, len(found.tails), "edges in a general matching"))

    @cache  # the legend shows the very flow that gave the answer
    def solved_graph() -> Solved | None:
        return None if reduction.impossible else solve(found, flow)

    def run(seconds: float | None) -> Answer:
        solved = solved_graph()
        if solved is None:
            return IMPOSSIBLE
        return Answer(reduction.values(solved), reduction.certificate(solved))

    def describe(answer: Answer | None) -> Legend:
        if reduction.impossible:
            return Legend([], _BROKEN, "there is no solution")
        made = legend.of_graph(found, naming, solved_graph() if answer else None)
        steps = [*_simplifications(reduction, merged), legend.summary(found), made.objective]
        return made._replace(objective="; ".join(steps))

    return Reformulation(legend.size(found), run, describe)


def _conflict_graph(model: Model) -> Reformulation:
    reduction = Reduction(model.data, model.linear)
    rows = reduction.rows()
    for terms, limit, equal, _, source in reduction.unit:
        if equal or limit != 1 or any(a < 0 for a, _ in terms):
            row = model.data.constraint_name(source) if source >= 0 else "a variable's domain"
            raise ReachError(f"{row} is no conflict between variables")
    if reduction.impossible:
        raise ReachError(_BROKEN)
    require(at_most(_MOST_CONFLICTS, int((rows.sizes * (rows.sizes - 1) // 2).sum()), "conflicts"))
    naming = _naming(model, reduction)

    def run(seconds: float | None) -> Answer:
        raise ReachError("a conflict graph is only for export")

    return Reformulation(model.size, run, lambda answer: legend.of_conflicts(rows, naming))


def _why_no_graph(
    found: structure.Obstacle, model: Model, reduction: Reduction, naming: legend.Naming
) -> str:
    def row(place: int) -> str:
        source = reduction.unit[place].source
        return model.data.constraint_name(source) if source >= 0 else "a clique"

    return legend.reason(found, lambda place: naming.variable(place)[0], row)


def _simplifications(reduction: Reduction, merged: bool) -> list[str]:
    """What was done to the model before it became a graph, in words."""
    steps = []
    if reduction.fixings:
        steps.append(f"{len(reduction.fixings):,} variables are fixed")
    if reduction.definitions:
        steps.append(f"{len(reduction.definitions):,} give way to their definitions")
    if merged:
        steps.append("conflicts are merged into cliques")
    return steps


def _is_proved(found: structure.Cut | structure.Network | structure.Obstacle) -> bool:
    """Whether solving it gives prices."""
    return isinstance(found, structure.Cut) or (
        isinstance(found, structure.Network) and found.turned is not None
    )


def _naming(model: Model, reduction: Reduction) -> legend.Naming:
    """Names for the reduction's variables and rows, with a number added to any that would clash."""
    links, linear = Links(model), model.linear

    def variable(place: int) -> tuple[str, list[object]]:
        index = reduction.free[place]
        name = linear.variables[index]
        return f"{name}#{index}" if name in (SOURCE, SINK) else name, links.of_variable(index)

    labels, sources = ConstraintLabels(model.data), [unit.source for unit in reduction.unit]
    rows_of = Counter(sources)

    def row(place: int) -> str:
        if (source := sources[place]) < 0:
            return f"clique#{place}"
        label = labels.of(source)
        return f"{label}#{place}" if rows_of[source] > 1 or label in (SOURCE, SINK) else label

    def origin(place: int) -> str:
        return (
            str(model.data.constraints[sources[place]].origin or "") if sources[place] >= 0 else ""
        )

    return legend.Naming(
        variable, row, reduction.offset(), linear.sense, model.data.denominator, origin
    )
