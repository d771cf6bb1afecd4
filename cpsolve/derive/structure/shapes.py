"""A model as a set of shapes, which is the same set after a renaming that is a symmetry.

The nodes are the variables, and then the values of each set of labels. A shape is one constraint,
with nothing left of the order in which its terms were written.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import cast

from cpsolve.derive.structure import labels
from cpsolve.derive.structure.normal import NormalForm
from cpsolve.models.data import Constraint, Sum

Part = tuple[int, tuple[tuple[int, int], ...]]  # its role, and its nodes with their weights
Shape = tuple[Part, ...]  # in order

_UNORDERED = {"bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor", "all_diff"}
_TARGET_FIRST = {"lin_max", "int_prod"}


class Shapes:
    """The shapes of one model's constraints and objective."""

    def __init__(self, form: NormalForm) -> None:
        self.data = data = form.data
        constraints, self.labels = labels.labelled(form)
        self._roles: dict[Hashable, int] = {}
        self.colours = [self._role(domain) for domain in data.domains]  # of the nodes
        self.value_nodes: dict[int, dict[int, int]] = {}  # for each label, by value
        shapes: list[Shape] = [(self._part("objective", data.objective or Sum()),)]
        for own in self.labels:
            nodes = {value: len(self.colours) + at for at, value in enumerate(own.values)}
            self.colours += [self._role("value")] * len(nodes)
            self.value_nodes |= dict.fromkeys(own.variables, nodes)
            parts = [self._nodes("labels", own.variables), self._nodes("values", nodes.values())]
            parts += (self._nodes(("top", *rest), [top]) for top, *rest in own.ceilings)
            shapes.append(tuple(sorted(parts)))
        shapes += (tuple(sorted(self._parts(constraint))) for constraint in constraints)
        self.shapes: list[Shape] = list(dict.fromkeys(shapes))

    def is_symmetry(self, image: Sequence[int]) -> bool:
        """Whether to rename each node to its image leaves every domain and every shape there."""
        if sorted(image) != list(range(len(self.colours))):
            return False
        if [self.colours[node] for node in image] != self.colours:
            return False
        return all(
            tuple(sorted([_renamed(part, image) for part in shape])) in self._all
            for shape in self.shapes
        )

    @cached_property
    def _all(self) -> set[Shape]:
        return set(self.shapes)

    def _role(self, meaning: Hashable) -> int:
        return self._roles.setdefault(meaning, len(self._roles))

    def _part(self, role: Hashable, quantity: Sum) -> Part:
        return self._role((role, quantity.constant)), tuple(sorted(quantity.terms))

    def _nodes(self, role: Hashable, nodes: Iterable[int]) -> Part:
        return self._role(role), tuple(sorted((1, node) for node in nodes))

    def _parts(self, constraint: Constraint) -> Iterator[Part]:
        kind, arguments = constraint.kind, constraint.arguments
        yield from (self._part("when", literal) for literal in constraint.when)
        if kind == "linear":
            yield from self._of_linear(constraint)
            return
        yield self._nodes((kind, cast(Hashable, constraint.data)), ())
        for place, argument in enumerate(arguments):
            is_ordered = kind not in _UNORDERED and not (kind in _TARGET_FIRST and place)
            yield self._part(place if is_ordered else "any", argument)

    def _of_linear(self, constraint: Constraint) -> Iterator[Part]:
        """A sum is the same constraint when it is negated, so it is held as upper bounds."""
        terms, constant = constraint.arguments[0]
        if len(terms) == 1 and (nodes := self.value_nodes.get(terms[0][1])):
            yield self._nodes("label", [terms[0][1]])
            yield self._nodes("among", map(nodes.__getitem__, labels.allowed(constraint, [*nodes])))
            return
        least, most = Sum(terms, constant).span(self.data.domains)
        domain = [
            (max(low, least) - constant, min(high, most) - constant)
            for low, high in constraint.domain
            if low <= most and least <= high
        ]
        is_one_range = len(domain) == 1
        if not (is_one_range and domain[0][1] == most - constant):
            yield self._part(tuple(domain), Sum(terms))
        if not (is_one_range and domain[0][0] == least - constant):
            turned = tuple([(-high, -low) for low, high in reversed(domain)])
            yield self._part(turned, Sum(terms).times(-1))


def _renamed(part: Part, image: Sequence[int]) -> Part:
    role, terms = part
    return role, tuple(sorted([(weight, image[node]) for weight, node in terms]))
