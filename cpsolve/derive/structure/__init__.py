"""The structure that a model hides: its orders, groups, machines and tours.

Each kind has a file, with a function from the model's normal form to its findings. A finding is
added beside the constraints that it came from, so it can gain no solution, and it counts only once
`holds` has shown that it loses none, or for a symmetry or a horizon, not every best one.
"""

from collections.abc import Iterable, Iterator

from cpsolve.derive.structure import (
    all_different,
    bounds,
    circuit,
    equivalence,
    interchangeable,
    no_overlap,
    order,
    packing,
)
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.normal import NormalForm
from cpsolve.derive.structure.separations import Separations
from cpsolve.models.builder import Builder
from cpsolve.models.model import Model

__all__ = ["Finding", "NormalForm", "findings", "strengthened"]


def findings(form: NormalForm, only_helpful: bool = False) -> list[Finding]:
    """What the model hides, checked. Any of them can be added, in any company.

    With `only_helpful`, those that seldom help CP-SAT are left out, and so need no check.
    """
    kept: list[Finding] = []
    pinned: set[int] = set()
    for finding in _candidates(form, only_helpful):
        if only_helpful and not finding.usually_helps:
            continue
        # To reach what one finding keeps must not undo what an earlier one asks for.
        if pinned.isdisjoint(finding.moves) and finding.holds(form):
            kept.append(finding)
            if finding.keeps == "optimum":
                finding.add_to(builder := Builder(form.data.domains))
                pinned.update(v for added in builder.constraints for v in added.variables)
    return kept


def strengthened(model: Model, found: Iterable[Finding]) -> Model:
    """The model with these findings stated. Its own variables and constraints keep their places."""
    builder = Builder(model.data.domains)
    for finding in found:
        finding.add_to(builder)
    return model.extended(builder.domains[len(model.data.domains) :], builder.constraints)


def _candidates(form: NormalForm, only_helpful: bool) -> Iterator[Finding]:
    separations = Separations(form)
    yield from no_overlap.find(separations)
    yield from packing.find(separations)
    yield from circuit.find(form)
    yield from order.find(form)
    yield from equivalence.find(form)
    if not only_helpful:
        yield from all_different.find(separations)
    # A horizon comes before any symmetry: it tells only the times that it moves, not their aliases.
    yield from bounds.find(form)
    if not only_helpful or interchangeable.may_help(form):
        yield from interchangeable.find(form)
