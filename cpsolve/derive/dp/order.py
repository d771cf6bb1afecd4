"""Orders in which to take the variables of one component, so that few bits are open at once."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.derive.dp.nets import Nets

_MOST_SPECTRAL = 1500
_ANGLES = 8


class Net(NamedTuple):
    members: list[int]
    bits: int
    closer: int


class Component:
    def __init__(self, nets: Nets) -> None:
        self.count, self.widths = nets.variables, nets.widths
        self.nets = [
            Net([], *it) for it in zip(nets.bits.tolist(), nets.closer.tolist(), strict=True)
        ]
        self.touching: list[list[int]] = [[] for _ in range(self.count)]
        for index, variable in zip(nets.net.tolist(), nets.member.tolist(), strict=True):
            self.nets[index].members.append(variable)
            self.touching[variable].append(index)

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
