"""Layers in which paths with the same decisions are one path, however their auxiliaries differ.

That is the subset construction: the states that one series of decisions can reach move together.
Each keeps its lag, which is its value less the best of theirs, so a series earns what its best path
does.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Flags
from cpsolve.derive.dp.algebras import Earning
from cpsolve.derive.dp.paths import Edges, require_room
from cpsolve.derive.dp.scan import Layer, Stack
from cpsolve.derive.dp.transitions import Table

_MOST_FOLLOWED = 5_000_000

Together = frozenset[tuple[int, int]]  # states, each with its lag, which is 0 or less
Tables = tuple[list[Together], list[Together] | None]  # that a layer leaves, and that it joins


class Distinct:
    """The layers whose states are sets of the given layers' states."""

    def __init__(self, earning: Earning, labels: Sequence[Sequence[int]]) -> None:
        """`labels` has, for each choice of each step, the first that makes the same decisions."""
        self.labels, self.given, self.earned = labels, list[Edges](), list[Table]()
        self.inputs: list[Tables] = []
        kept = 0
        for layer, earned in earning:
            require_room(kept := kept + len(layer.tags))
            self.given.append(Edges.of(layer))
            self.earned.append(earned if earned.any() else np.broadcast_to(0, len(earned)))

    def earning(self) -> Iterator[tuple[Layer, Table]]:
        """Each new layer with what its edges earn. A move is a label. It can be run only once."""
        stack, room = Stack([frozenset([(0, 0)])]), _MOST_FOLLOWED
        for place, (edges, useful) in enumerate(zip(self.given, self._useful(), strict=True)):
            sets, others = stack.inputs(edges)
            self.inputs.append((sets, others))
            # The new moves that each old one becomes, each with a lag. A join's are states.
            labelled = _holders(others) if others else [[(own, 0)] for own in self.labels[place]]
            arrays = edges.sources, edges.moves, edges.targets, self.earned[place]
            leaving = defaultdict[int, list[tuple[int, int, int]]](list)
            for source, move, target, gain in zip(
                *(a[useful].tolist() for a in arrays), strict=True
            ):
                leaving[source] += ((label, target, gain + lag) for label, lag in labelled[move])
            room -= sum(map(len, sets)) * (len(others) if others else 1)
            if room < 0:
                raise ReachError(
                    "its auxiliaries would inflate the count, and are too many to set aside"
                )
            stack.top, layer, earned = _stepped(sets, leaving, edges)
            yield layer, earned
            if not stack.top:
                return

    def witness(self, sources: Sequence[int], moves: Sequence[int]) -> list[int]:
        """The moves of one of the given paths that a new path stands for, if nothing is earned.

        It reads the sets that `earning` made, so that must have been run to its end.
        """
        path, state, waiting = [], 0, []
        for place in reversed(range(len(self.given))):
            edges, (sets, others), label = self.given[place], self.inputs[place], moves[place]
            state, move = next(
                (source, move)
                for source, move in edges.into(state)
                if (source, 0) in sets[sources[place]]
                and ((move, 0) in others[label] if others else self.labels[place][move] == label)
            )
            path.append(move)
            if edges.joins:
                waiting.append(move)
            if edges.opens:
                state = waiting.pop()
        return path[::-1]

    def _useful(self) -> list[Flags]:
        """For each layer, which edges lead to the end. The others would only make more sets."""
        alive: Table = np.zeros(1, dtype=np.int64)
        waiting, useful = [], []
        for edges in reversed(self.given):
            useful.append(np.isin(edges.targets, alive, kind="table"))
            alive = edges.sources[useful[-1]]
            if edges.joins:
                waiting.append(edges.moves[useful[-1]])
            if edges.opens:  # no table waits if the layers ended early, with no solution
                alive = waiting.pop() if waiting else alive[:0]
        return useful[::-1]


def _holders(sets: list[Together]) -> Mapping[int, list[tuple[int, int]]]:
    """For each state, the index of each set that has it, and its lag there."""
    holders = defaultdict(list)
    for index, members in enumerate(sets):
        for state, lag in members:
            holders[state].append((index, lag))
    return holders


def _stepped(
    sets: list[Together], leaving: Mapping[int, list[tuple[int, int, int]]], given: Edges
) -> tuple[list[Together], Layer, Table]:
    """The next sets, their layer, and what its edges earn.

    `leaving` has the label, the target and the gain of each edge out of each state.
    """
    numbers, found = dict[Together, int](), []
    for source, members in enumerate(sets):
        by_label = defaultdict[int, dict[int, int]](dict)
        for state, lag in members:
            for label, target, gain in leaving[state]:
                reached = by_label[label]
                reached[target] = max(lag + gain, reached.get(target, lag + gain))
        for label, reached in by_label.items():
            best = max(reached.values())
            together = frozenset([(target, worth - best) for target, worth in reached.items()])
            found.append((numbers.setdefault(together, len(numbers)), source, label, best))
    found.sort()
    targets, sources, labels = np.array([edge[:3] for edge in found], np.int64).reshape(-1, 3).T
    layer = Layer.merged(targets, sources, labels, opens=given.opens, joins=given.joins)
    return list(numbers), layer, np.array([edge[3] for edge in found], dtype=object)
