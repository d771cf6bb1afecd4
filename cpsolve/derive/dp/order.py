"""Orders in which to take the variables of one component, so that few bits are open at once."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cpsolve.derive.dp.allowance import Allowance
from cpsolve.derive.dp.nets import Nets

_MOST_SPECTRAL = 1500  # variables; the eigenvectors take cubic time
_PER_OFFER = 3  # operations
_ANGLES = 8  # at which the two lowest eigenvectors are mixed
_MOST_FOLLOWED = 100  # members of a constraint whose progress is passed on at every step


class Net(NamedTuple):
    """Some bits of the state, with the variables that set them."""

    members: list[int]
    bits: int
    closer: int  # the variable whose values the bits ban, or -1 if they are a constraint's


class Component:
    """The nets of one connected component as lists, and the heuristics that order its variables."""

    def __init__(self, nets: Nets, allowance: Allowance) -> None:
        self.count, self.widths, self.allowance = nets.variables, nets.widths, allowance
        self.nets = [
            Net([], bits, closer)
            for bits, closer in zip(nets.bits.tolist(), nets.closer.tolist(), strict=True)
        ]
        self.touching: list[list[int]] = [[] for _ in range(self.count)]
        for index, variable in zip(nets.net.tolist(), nets.member.tolist(), strict=True):
            self.nets[index].members.append(variable)
            self.touching[variable].append(index)

    @cached_property
    def across(self) -> tuple[str, list[int]]:
        """The order that is quickest to find, after the words for how it was found."""
        return "breadth first from one end", self._breadth_first(self._breadth_first(0)[-1])

    def greedy_orders(self) -> Iterator[tuple[str, list[int]]]:
        """Orders that improve on `across` one variable at a time."""
        _, across = self.across
        yield "greedily, by the fewest bits opened", _Greedy(self, across, finishing=False).order()
        yield "greedily, a constraint at a time", _Greedy(self, across, finishing=True).order()

    def spectral_orders(self) -> Iterator[tuple[str, list[int]]]:
        """Scans along the Laplacian's lowest vectors. On a square two tie, so they are mixed."""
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
        positions = lowest @ np.array([np.cos(angles), np.sin(angles)])
        scans = positions.T.argsort(axis=1, kind="stable")
        for scan in sorted(scans.tolist(), key=lambda order: self.widths(order).sum())[:3]:
            yield "in a spectral order", scan
            yield "greedily, along a spectral order", _Greedy(self, scan, finishing=False).order()

    def _breadth_first(self, start: int) -> list[int]:
        """Cuthill and McKee's order."""
        order, seen, met = [start], {start}, set[int]()
        for variable in order:
            nets = [self.nets[index] for index in self.touching[variable] if index not in met]
            met.update(self.touching[variable])
            near = {
                member
                for net in nets
                for member in (net.members if net.closer < 0 else [net.closer])
            }
            fresh = sorted(near - seen, key=lambda other: (len(self.touching[other]), other))
            seen.update(fresh)
            order += fresh
        return order


class _Greedy:
    """Always takes the variable that widens the state least. Ties go to the guide's first.

    With `finishing`, they go first to the constraint that is furthest along.
    """

    def __init__(self, component: Component, guide: list[int], finishing: bool) -> None:
        self.nets, self.touching, self.finishing = component.nets, component.touching, finishing
        self.rank, self.allowance = np.argsort(guide).tolist(), component.allowance
        # For each variable: the bits that taking it would add, and how far along its nets are.
        self.growth = [sum(self.nets[index].bits for index in own) for own in self.touching]
        self.progress = [0] * component.count
        self.taken = [False] * component.count
        self.offered = [False] * component.count  # whether it has been on the heap
        self.heap = [(0, 0, 0, guide[0])]

    def order(self) -> list[int]:
        """Take every variable, and return them in the order taken."""
        nets, taken, heap, ease = self.nets, self.taken, self.heap, self._ease
        closed_by = {net.closer: index for index, net in enumerate(nets) if net.closer >= 0}
        placed, order = [0] * len(nets), list[int]()
        while heap:
            variable = heapq.heappop(heap)[-1]
            if taken[variable]:
                continue
            taken[variable] = True
            order.append(variable)
            offers = len(heap)
            if (own := closed_by.get(variable)) is not None and not placed[own]:
                ease(nets[own].members, nets[own].bits)  # it can no longer be banned
                placed[own] = 1
            for index in self.touching[variable]:
                members, bits, closer = nets[index]
                placed[index] = count = placed[index] + 1
                # Once a net is open, its other members add no bits. Whoever closes it frees them.
                opened = bits if count == 1 else 0
                if closer >= 0:
                    if count == 1:
                        ease(members, bits, offer=False)
                    ease([closer], opened, count)
                elif count == len(members) - 1:
                    ease(members, opened + bits, count)
                elif count == 1 or (self.finishing and len(members) <= _MOST_FOLLOWED):
                    ease(members, opened, count)
            self.allowance.spend(_PER_OFFER * (len(heap) - offers))
        return order

    def _ease(
        self, variables: Sequence[int], bits: int, placed: int = 0, offer: bool = True
    ) -> None:
        """Make these variables `bits` cheaper. Unless `offer`, none becomes a new candidate."""
        taken, growth, progress, offered = self.taken, self.growth, self.progress, self.offered
        for variable in variables:
            if not taken[variable]:
                growth[variable] -= bits
                if self.finishing:
                    progress[variable] = max(progress[variable], placed)
                if offer or offered[variable]:
                    offered[variable] = True
                    entry = (growth[variable], -progress[variable], self.rank[variable], variable)
                    heapq.heappush(self.heap, entry)
