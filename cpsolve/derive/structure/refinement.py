"""Guesses at a model's symmetries, by colour refinement. Each guess must then be checked.

A node's colour is a hash of all that is near it, so nodes that a symmetry swaps have one colour.
To find where a symmetry sends every node, colour a few apart, and see the difference spread.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cpsolve.derive.structure.shapes import Shapes

Colours = NDArray[np.uint64]

_MOST_ROUNDS = 25


class Refinement:
    """The colours of a model's nodes, and after those, of its shapes."""

    def __init__(self, model: Shapes) -> None:
        self.nodes = len(model.colours)
        parts = [part for shape in model.shapes for part in shape]
        terms = [term for _, own in parts for term in own]
        self.size = len(terms) + len(parts)
        self._role = _mixed(_hashes([role for role, _ in parts]))
        self._weight = _mixed(_hashes([hash((weight, weight < 0)) for weight, _ in terms]))
        self._node = np.array([node for _, node in terms], dtype=np.intp)
        self._part = np.repeat(np.arange(len(parts)), [len(own) for _, own in parts])
        sizes = list(map(len, model.shapes))
        self._shape = self.nodes + np.repeat(np.arange(len(sizes)), sizes)
        [self.colours] = self._refined(_mixed(_hashes(model.colours + [-1] * len(sizes))))

    def classes(self) -> list[list[int]]:
        """The sets of two or more that have one colour."""
        _, which, counts = np.unique(self.colours, return_inverse=True, return_counts=True)
        found = defaultdict(list)
        for member in np.flatnonzero(counts[which] > 1).tolist():
            found[which[member]].append(member)
        return list(found.values())

    def guess(self, anchors: Sequence[int], images: Sequence[int]) -> list[int] | None:
        """Where each node goes, if the anchors go to their images and as little else moves."""
        before, after = self.colours.copy(), self.colours.copy()
        before[anchors] = after[images] = _mixed(_hashes(anchors))
        before, after = self._refined(before, after)
        staying = np.flatnonzero(before == after)
        before[staying] = after[staying] = _mixed(~staying.astype(np.uint64))
        before, after = (own[: self.nodes] for own in self._refined(before, after))
        sources, targets = np.argsort(before, kind="stable"), np.argsort(after, kind="stable")
        if not np.array_equal(before[sources], after[targets]):
            return None
        image: list[int] = targets[np.argsort(sources)].tolist()
        return image

    def _refined(self, *colourings: Colours) -> list[Colours]:
        """Each after the same number of rounds: until the first splits no more."""
        current, count = list(colourings), 0
        for _ in range(_MOST_ROUNDS):
            current = list(map(self._round, current))
            in_order = np.sort(current[0])
            count, earlier = int(np.count_nonzero(in_order[1:] != in_order[:-1])) + 1, count
            if count in (earlier, len(in_order)):
                break
        return current

    def _round(self, colours: Colours) -> Colours:
        """From nodes to their parts and shapes, and back."""
        parts, new = self._role.copy(), colours.copy()
        np.add.at(parts, self._part, _mixed(self._weight + colours[self._node]))
        parts = _mixed(parts)
        np.add.at(new, self._shape, parts)
        parts = _mixed(parts + _mixed(new)[self._shape])
        np.add.at(new, self._node, _mixed(self._weight + parts[self._part]))
        return _mixed(new)


def _hashes(numbers: Sequence[int]) -> Colours:
    return np.array(numbers, dtype=np.int64).view(np.uint64)


def _mixed(numbers: Colours) -> Colours:
    """Each scrambled, as by the last step of SplitMix64."""
    numbers = numbers + np.uint64(0x9E3779B97F4A7C15)
    numbers = (numbers ^ (numbers >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ (numbers >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return numbers ^ (numbers >> np.uint64(31))
