"""Whether what parts two models is only a matter of labels: of solutions, or of decisions."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from cpsolve.core.errors import ReachError
from cpsolve.derive.dp import Dp
from cpsolve.derive.logic import oracle
from cpsolve.derive.logic.findings import Budget
from cpsolve.derive.logic.inclusion import Side
from cpsolve.derive.structure import NormalForm, interchangeable
from cpsolve.derive.structure.shapes import Shapes
from cpsolve.models.builder import Builder
from cpsolve.models.data import Constraint, Table, Values

_MOST_IMAGES = 5040
_MOST_CELLS = 300_000  # of all the images together
_WORK = 1.0
_MOST_STATES, _MOST_LISTED = 3_000_000, 1000  # for a count


class Relabelling:
    """The symmetries that are found in the old model."""

    def __init__(self, old: Side) -> None:
        self.old = old

    def images(self, values: Values) -> frozenset[tuple[int, ...]]:
        """The decisions in the solutions that they make of this one, up to a few thousand."""
        most = min(_MOST_IMAGES, _MOST_CELLS // len(values))
        seen = {tuple(values)}
        waiting = list(seen)
        for own in waiting:
            for shapes, image in self._generators:
                if len(seen) < most and (other := _applied(shapes, image, own)) not in seen:
                    seen.add(other)
                    waiting.append(other)
        return frozenset(tuple(self.old.decided(own)) for own in seen)

    @cached_property
    def _generators(self) -> list[tuple[Shapes, Sequence[int]]]:
        form = NormalForm(self.old.data)
        found = [own for own in interchangeable.find(form) if own.holds(form)]
        return [(own.shapes, image) for own in found for image in (own.swap, own.rotation)]


def held_to(side: Side, rows: frozenset[tuple[int, ...]], inside: bool) -> Side:
    """The model with its decisions among these, or else outside them."""
    builder = Builder(side.data.domains, side.data.constraints)
    columns = [own if len(own.terms) == 1 else builder.variable_for(own) for own in side.decisions]
    builder.add([Constraint("table", columns, Table(rows, not inside))])
    names = [*side.data.names, *builder.names[len(side.data.names) :]]
    return side._replace(
        data=side.data._replace(
            names=names, domains=builder.domains, constraints=builder.constraints
        )
    )


def keeps_any(side: Side, rows: frozenset[tuple[int, ...]]) -> bool:
    """Whether the model is found to allow any of these decisions."""
    data = held_to(side, rows, inside=True).data
    return oracle.Query(data.domains, data.constraints).solve(work=_WORK).solution is not None


def differ_in_any_order(old: Side, new: Side, budget: Budget) -> bool:
    """Whether the new model is shown to have another optimum, or more solutions.

    No other pairing of their decisions could then clear it.
    """
    with suppress(ReachError):
        if _optimum(old, budget) != _optimum(new, budget):
            return True
    with suppress(ReachError):
        ours, theirs = (
            Dp(side.data, side.decisions, False, _MOST_STATES).count(optimal=False)[0]
            for side in (old, new)
        )
        return theirs > ours
    ours = _listed(old, _MOST_LISTED)
    return ours < _MOST_LISTED and _listed(new, ours + 1) > ours


def _optimum(side: Side, budget: Budget) -> int | None:
    best = oracle.solution(side.data.domains, side.data.constraints, side.worth, budget.work)
    return None if best is None else side.worth.value(best)


def _listed(side: Side, most: int) -> int:
    query = oracle.Query(side.data.domains, side.data.constraints, *side.decisions)
    return len(list(islice(query.listed(side.decisions), most)))


def _applied(shapes: Shapes, image: Sequence[int], values: Sequence[int]) -> tuple[int, ...]:
    moved = list(values)
    for variable, value in enumerate(values):
        moved[image[variable]] = value
        if nodes := shapes.value_nodes.get(variable):
            theirs = shapes.value_nodes[image[variable]].items()
            moved[image[variable]] = next(
                own for own, node in theirs if node == image[nodes[value]]
            )
    return tuple(moved)
