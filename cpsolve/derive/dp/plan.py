"""The narrowest order that can be found, and a sweep that declines when it grows too large."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from math import log2
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.text import listing
from cpsolve.core.types import Integers
from cpsolve.derive.dp import order, paths, sweep
from cpsolve.derive.dp.memory import Memory, Tracked
from cpsolve.derive.dp.normal import Normal, Sourced
from cpsolve.derive.dp.steps import Slot, Step, steps

MOST_STATES = 4_000_000  # in one layer
MOST_WORK = 300_000_000  # states in all layers
_ORDERING_COST = 2000  # for each variable, in states
_WIDE_COST = 20  # of a state that does not fit a machine word


class Route(NamedTuple):
    """One component's variables in order."""

    how: str
    variables: list[int]
    widths: Integers


class Plan:
    """Components follow one another. Between two there is one state, so their answers combine."""

    def __init__(
        self, normal: Normal, constraints: Sequence[Sourced], variables: list[int], ordered: bool
    ) -> None:
        """If they are `ordered`, whoever declared the variables knew the best order."""
        self.ordered = ordered
        self.normal, self.memory = normal, Memory(normal, constraints)
        self.routes = [self._route(it) for it in order.components(self.memory, variables)]
        self.order = [variable for route in self.routes for variable in route.variables]
        self.most_work = MOST_WORK
        self.states: list[int] = []  # after each step of the last sweep

    @cached_property
    def steps(self) -> list[Step]:
        return list(steps(self.memory, self.order))

    @property
    def width(self) -> int:
        return self.steps[-1].width if self.steps else 0

    @cached_property
    def gains(self) -> list[sweep.Table]:
        worth = {variable: a for a, variable in self.normal.objective.terms}
        values = self.normal.values
        return sweep.gain_tables([[worth.get(v, 0) * it for it in values[v]] for v in self.order])

    def best(self) -> dict[int, int] | None:
        # Each state keeps a way back, so half as many fit.
        path = sweep.best_path(self.layers(self.most_work // 2), self.gains)
        return None if path is None else self._values(path)

    def count(self, optimal: bool, modulus: int | None) -> int:
        layers, gains = self.layers(self.most_work), self.gains if optimal else None
        if self.normal.kept is None:
            return sweep.count(layers, gains, modulus)
        edges = paths.useful_edges(layers, gains)
        return 0 if edges is None else paths.count_distinct(edges, self._visible)

    def solutions(self, optimal: bool) -> Iterator[dict[int, int]]:
        edges = paths.useful_edges(self.layers(self.most_work), self.gains if optimal else None)
        return map(self._values, () if edges is None else paths.distinct(edges, self._visible))

    def layers(self, most_work: int) -> Iterator[sweep.Layer]:
        cost = _WIDE_COST if self.width > sweep.WORD else 1
        widths = np.concatenate([np.zeros(0, dtype=int), *(it.widths for it in self.routes)])
        self.states, work = [], 0
        for place, layer in enumerate(sweep.layers(self.steps)):
            states = len(layer.states)
            self.states.append(states)
            work += states * cost
            # The steps to come that are no narrower are taken to have no fewer states.
            ahead = int((widths[place + 1 :] >= widths[place]).sum()) if states > 10_000 else 0
            spread = max(len(self.steps[min(place + 1, len(widths) - 1)].moves) // 8, 1)
            if states * cost * spread > MOST_STATES or work + ahead * states * cost > most_work:
                raise ReachError(self._too_wide(place, states))
            yield layer

    def open_slots(self) -> Iterator[dict[int, Slot]]:
        """After each step, what a state holds, by its lowest bit. The same dict is reused."""
        slots: dict[int, Slot] = {}
        for step in self.steps:
            for slot in step.closed:
                slots.pop(slot.shift, None)
            slots.update({it.shift: it for it in step.opened if it not in step.closed})
            yield slots

    def sources(self, slot: Slot) -> list[int]:
        """The constraints that it serves."""
        if isinstance(slot.holds, Tracked):
            return [slot.holds.source]
        return list(self.memory.clashes[slot.holds].values())

    @property
    def _visible(self) -> list[bool]:
        return [self.normal.kept is None or it in self.normal.kept for it in self.order]

    def _values(self, path: list[int]) -> dict[int, int]:
        return {v: self.normal.values[v][place] for v, place in zip(self.order, path, strict=True)}

    def _too_wide(self, place: int, states: int) -> str:
        slots = next(it for index, it in enumerate(self.open_slots()) if index == place)
        bits, example = Counter[str](), dict[str, int]()
        for slot in slots.values():
            source = self.sources(slot)[0]
            own = self.normal.system.constraints[source]
            bits[family := own.name or own.kind] += slot.bits
            example.setdefault(family, source)
        causes = [
            f"{count} for the likes of {self.normal.source_name(example[it])}"
            for it, count in bits.most_common(3)
        ]
        return (
            f"a state is {self.width} bits wide, and {states:,} states at step {place + 1:,} of "
            f"{len(self.order):,} put it past its reach; of the bits open there, {listing(causes)}"
        )

    def _route(self, component: order.Component) -> Route:
        def routed(how: str, local: list[int]) -> Route:
            return Route(how, [component.variables[it] for it in local], component.widths(local))

        routes = [routed("as declared", list(range(component.count)))]
        # Looking for a better order is not worth more time than the sweep would take.
        if self.ordered or routes[0].widths.max() <= 3 or len(component.nets) == 1:
            return routes[0]
        brief = log2(_ORDERING_COST * component.count)
        if (
            component.count > 100
            and _work(routes[0]) <= 2 * brief
            and self._sampled_work(500, routes[0]) <= brief
        ):
            return routes[0]
        routes += (routed(*it) for it in component.quick_orders())
        if min(it.widths.max() for it in routes) > 13 or (
            component.count <= 100 and min(routes, key=_work) is not routes[0]
        ):
            routes += (routed(*it) for it in component.spectral_orders())
        least = min(map(_work, routes))
        if routes[0].widths.max() <= 2 + min(it.widths.max() for it in routes) <= 16:
            return routes[0]  # the author's order is as good, and is the one that they know
        if least < 17:
            return min(routes, key=_work)
        near = sorted((it for it in routes[1:] if _work(it) <= least + 4), key=_work)[:3]
        near += [routes[0]] * bool(_work(routes[0]) <= 1.5 * least)
        return min(near, key=partial(self._sampled_work, 2 ** min(least / 2, 15)))

    def _sampled_work(self, most_states: float, route: Route) -> float:
        """Not every mask is a state. The first steps show how many bits' worth a bit is."""
        share = 1.0
        try:
            for width, layer in zip(
                route.widths, sweep.layers(steps(self.memory, route.variables)), strict=False
            ):
                if width and len(layer.states):
                    share = log2(len(layer.states)) / width
                if len(layer.states) > most_states or width == route.widths.max():
                    break
        except ReachError:
            return float("inf")
        return _work(route, share)


def _work(route: Route, share: float = 1.0) -> float:
    """The logarithm of the states in all layers."""
    return float(np.logaddexp2.reduce(route.widths * share))
