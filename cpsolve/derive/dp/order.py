"""Orders in which to take the variables. A state is as wide as the nets that are open.

A *net* is some bits with the variables that set them. It closes at the last of them, or, if its
bits ban the values of one variable, at that variable.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from cpsolve.core.types import Integers
from cpsolve.derive.dp.memory import Memory

_MOST_SPECTRAL = 1500
_ANGLES = 8


class Net(NamedTuple):
    members: list[int]
    bits: int
    closer: int = -1


def components(memory: Memory, variables: Sequence[int]) -> list["Component"]:
    near, banned = defaultdict[int, dict[int, None]](dict), Counter[int]()
    for (variable, _), others in memory.clashes.items():
        banned[variable] += 1
        near[variable].update(dict.fromkeys(other for other, _ in others))
    nets = [Net(list(others), banned[variable], variable) for variable, others in near.items()]
    tracked = [Net(it.variables, memory.bits(it)) for it in memory.tracked]
    # A constraint on nearly everything is open throughout, and says nothing of what is near what.
    local = [it for it in tracked if len(it.members) < 0.9 * len(variables)]
    nets += local if local or nets else tracked
    touching = defaultdict(list)
    for index, net in enumerate(nets):
        for variable in net.members:
            touching[variable].append(index)
    seen, met, found = set[int](), set[int](), []
    for start in variables:
        if start not in seen:
            seen.add(start)
            reached, own = [start], list[Net]()
            for index in (it for variable in reached for it in touching[variable] if it not in met):
                met.add(index)
                own.append(nets[index])
                fresh = [
                    it
                    for it in (*nets[index].members, nets[index].closer)
                    if it >= 0 and it not in seen
                ]
                seen.update(fresh)
                reached += fresh
            found.append(Component(sorted(reached), own))
    return found


class Component:
    """Within it, variables are numbered from 0 as they were declared."""

    def __init__(self, variables: list[int], nets: list[Net]) -> None:
        place = {variable: index for index, variable in enumerate(variables)} | {-1: -1}
        self.variables, self.count = variables, len(variables)
        self.nets = [
            Net([place[it] for it in net.members], net.bits, place[net.closer]) for net in nets
        ]
        self.touching: list[list[int]] = [[] for _ in variables]
        for index, net in enumerate(self.nets):
            for variable in net.members:
                self.touching[variable].append(index)
        sizes = [len(net.members) for net in self.nets]
        self._members = np.fromiter(chain.from_iterable(it.members for it in self.nets), np.int64)
        self._starts = np.cumsum([0, *sizes])[:-1]
        self._closers = np.array([it.closer for it in self.nets], dtype=np.int64)
        self._bits = np.array([it.bits for it in self.nets])

    def widths(self, order: Sequence[int]) -> Integers:
        """The bits that are open after each variable."""
        if not self.nets:
            return np.zeros(self.count, dtype=np.int64)
        when = np.argsort(order)
        met = when[self._members]
        opens, last = np.minimum.reduceat(met, self._starts), np.maximum.reduceat(met, self._starts)
        closes = np.maximum(opens, np.where(self._closers < 0, last, when[self._closers]))
        opened, closed = (np.bincount(it, self._bits, self.count) for it in (opens, closes))
        return np.cumsum(opened - closed).astype(np.int64)

    def quick_orders(self) -> Iterator[tuple[str, list[int]]]:
        across = self._breadth_first(self._breadth_first(0)[-1])
        yield "breadth first from one end", across
        yield "greedily, by the fewest bits opened", self._greedy(across, finishing=False)
        yield "greedily, a constraint at a time", self._greedy(across, finishing=True)

    def spectral_orders(self) -> Iterator[tuple[str, list[int]]]:
        """Sweeps along the Laplacian's lowest vectors. On a square two tie, so they are mixed."""
        if not 3 <= self.count <= _MOST_SPECTRAL:
            return
        pull = np.zeros((self.count, self.count))
        for members, _, closer in self.nets:
            if closer >= 0:
                pull[closer, members] += 1
            else:
                pull[np.ix_(members, members)] += 1 / len(members)
        lowest = np.linalg.eigh(np.diag(pull.sum(axis=1)) - pull)[1][:, 1:3]
        angles = np.arange(_ANGLES) * np.pi / _ANGLES
        sweeps = (lowest @ np.array([np.cos(angles), np.sin(angles)])).T.argsort(
            axis=1, kind="stable"
        )
        for sweep in sorted(sweeps.tolist(), key=lambda it: self.widths(it).sum())[:3]:
            yield "by a spectral sweep", sweep
            yield "greedily, along a spectral sweep", self._greedy(sweep, finishing=False)

    def _breadth_first(self, start: int) -> list[int]:
        """Cuthill and McKee's order."""
        order, seen, met = [start], {start}, set[int]()
        for variable in order:
            nets = [self.nets[it] for it in self.touching[variable] if it not in met]
            met.update(self.touching[variable])
            near = {it for net in nets for it in (net.members if net.closer < 0 else [net.closer])}
            fresh = sorted(near - seen, key=lambda it: (len(self.touching[it]), it))
            seen.update(fresh)
            order += fresh
        return order

    def _greedy(self, guide: list[int], finishing: bool) -> list[int]:
        """Always the variable that widens the state least. Ties go to the guide's first.

        With `finishing`, they go first to the constraint that is furthest along.
        """
        nets, rank = self.nets, np.argsort(guide).tolist()
        growth = [sum(nets[it].bits for it in own) for own in self.touching]
        closed_by = {net.closer: index for index, net in enumerate(nets) if net.closer >= 0}
        taken, placed, along = [False] * self.count, [0] * len(nets), [0] * self.count
        heap, order = [(0, 0, 0, guide[0])], list[int]()

        def ease(
            variables: Sequence[int], bits: int, progress: int = 0, offer: bool = True
        ) -> None:
            for it in variables:
                if not taken[it]:
                    growth[it] -= bits
                    along[it] = max(along[it], progress * finishing)
                    if offer or offered[it]:
                        offered[it] = True
                        heapq.heappush(heap, (growth[it], -along[it], rank[it], it))

        offered = [False] * self.count
        while heap:
            variable = heapq.heappop(heap)[-1]
            if taken[variable]:
                continue
            taken[variable] = True
            order.append(variable)
            if (own := closed_by.get(variable)) is not None and not placed[own]:
                ease(nets[own].members, nets[own].bits)  # it can no longer be banned
                placed[own] = 1
            for index in self.touching[variable]:
                members, bits, closer = nets[index]
                placed[index] += 1
                if closer >= 0:
                    if placed[index] == 1:
                        ease(members, bits, offer=False)
                    ease([closer], bits * (placed[index] == 1), placed[index])
                elif placed[index] in (1, len(members) - 1) or (finishing and len(members) <= 100):
                    times = (placed[index] == 1) + (placed[index] == len(members) - 1)
                    ease(members, bits * times, placed[index])
        return order
