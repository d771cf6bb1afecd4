"""From groups back to a model in which items take labels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.core.types import Integers
from cpsolve.derive.dp.schemes.columns import Cases
from cpsolve.derive.dp.schemes.labels import Labelled
from cpsolve.derive.dp.schemes.scheme import Path, bits_of
from cpsolve.models.data import Values

Group = list[int]  # of items


class Labelling(NamedTuple):
    """How that model writes down some groups."""

    model: Labelled
    sums: Sequence[Sequence[int]]  # over a group's items, by which it may sort its groups
    masks: Integers | None  # of the groups, unless they go by their masks

    def solutions(
        self, chosen: Sequence[Path], labels: Sequence[Path], value: int | None
    ) -> Iterator[Values]:
        """With the labels that were picked; or else with each order that the model may want."""
        if self.model.plain.is_exact:
            rows = [self._picked(*own) for own in zip(chosen, labels, strict=True)]
        else:
            rows = list(self._orders(self._groups(chosen[0])))
        columns = self.model.side.columns(np.array(rows))
        return self.model.plain.solutions(Cases(len(rows), columns), value)

    def partial(self, chosen: Path) -> dict[int, int]:
        """The groups take the labels in turn."""
        return {
            variable: int(view[label])
            for label, group in zip(range(self.model.labels), self._groups(chosen), strict=False)
            for item in group
            for variable, view in self.model.side.views[item].items()
        }

    def _groups(self, chosen: Path) -> list[Group]:
        return [bits_of(own if self.masks is None else int(self.masks[own])) for own in chosen]

    def _picked(self, chosen: Path, picks: Path) -> list[int]:
        left = list(range(self.model.labels))
        return self._by_item(
            {
                left.pop(pick): group
                for group, pick in zip(self._groups(chosen), picks, strict=False)
            }
        )

    def _orders(self, groups: list[Group]) -> Iterator[list[int]]:
        """Each item's label, with the groups sorted by their first items, their sizes or a sum."""
        orders = [sorted(groups), sorted(groups, key=len, reverse=True)]
        orders += (
            sorted(groups, key=lambda group: -sum(own[item] for item in group)) for own in self.sums
        )
        every = list(range(self.model.labels))
        for order in orders:
            for in_turn, labels in ((order, every), (order, every[::-1]), (order[::-1], every)):
                yield self._first_free(in_turn, labels)

    def _first_free(self, groups: list[Group], labels: list[int]) -> list[int]:
        """A group that can have only one label gets it, and the others the first that is free."""
        allowed, taken = self.model.side.allowed, dict[int, Group]()
        options = [
            ([own for own in labels if allowed[group, own].all()], group) for group in groups
        ]
        for possible, group in sorted(options, key=lambda own: len(own[0]) > 1):
            if free := [label for label in possible if label not in taken]:
                taken[free[0]] = group
        return self._by_item(taken)

    def _by_item(self, groups: dict[int, Group]) -> list[int]:
        label_of = {item: label for label, group in groups.items() for item in group}
        return [label_of.get(item, 0) for item in range(self.model.items)]
