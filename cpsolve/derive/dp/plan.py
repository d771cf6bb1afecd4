"""The narrowest order that can be found, and a sweep that declines when it grows too large."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice, pairwise
from math import comb, log2
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.text import listing, plural
from cpsolve.core.types import Integers
from cpsolve.derive.dp import order, paths, sweep
from cpsolve.derive.dp.memory import Memory, Tracked
from cpsolve.derive.dp.nets import Nets
from cpsolve.derive.dp.normal import Normal, Sourced
from cpsolve.derive.dp.steps import Slot, Step, Stepper

MOST_STATES = 4_000_000  # in one layer
MOST_WORK = 300_000_000  # states in all layers
_ORDERING_COST = 2000  # for each variable, in states
_WIDE_COST = 20  # of a state that does not fit a machine word
_BIG_INTEGER_COST = 4
_LONG = 500  # variables; a longer sweep takes four booleans at a time


class Route(NamedTuple):
    """One component's variables in order."""

    how: str
    variables: list[int]
    widths: Integers


class Plan:
    """Components follow one another. Between two there is one state, so their answers combine."""

    def __init__(
        self,
        normal: Normal,
        constraints: Sequence[Sourced],
        variables: list[int],
        ordered: bool,
        number: int | None = None,
    ) -> None:
        """If they are `ordered`, whoever declared the variables knew the best order.

        With a `number`, it only counts, and just the solutions with that many true.
        """
        self.number = number
        self.normal, self.memory = normal, Memory(normal, constraints)
        nets = Nets.of(self.memory, len(variables))
        self.routes = [
            it if ordered else self._narrowed(it, nets) for it in _declared(nets, variables)
        ]
        self.order = [variable for route in self.routes for variable in route.variables]
        self.most_work, self.stride = MOST_WORK, 4 if len(self.order) > _LONG else 1
        self.states: dict[int, int] = {}  # by the step that left them, in the last sweep

    @cached_property
    def steps(self) -> list[Step]:
        return list(Stepper(self.memory, self.order))

    @property
    def width(self) -> int:
        return self.steps[-1].width if self.steps else 0

    @cached_property
    def gains(self) -> sweep.Gains:
        worth = {variable: a for a, variable in self.normal.objective.terms}
        values = self.normal.values
        return sweep.Gains([[worth.get(v, 0) * it for it in values[v]] for v in self.order])

    def best(self) -> dict[int, int] | None:
        # Each state keeps a way back, so half as many fit.
        path = sweep.best_path(self.layers(self.most_work // 2, self.stride), self.gains)
        return None if path is None else self._values(path)

    def count(self, optimal: bool, modulus: int | None) -> int:
        if self.number is not None:
            return self._count_with(self.number)
        gains = self.gains if optimal else None
        if self.normal.kept is None:
            return sweep.count(self.layers(self.most_work, self.stride), gains, modulus)
        edges = paths.useful_edges(self.layers(self.most_work), gains)
        return 0 if edges is None else paths.count_distinct(edges, self._visible)

    def solutions(self, optimal: bool) -> Iterator[dict[int, int]]:
        edges = paths.useful_edges(self.layers(self.most_work), self.gains if optimal else None)
        return map(self._values, () if edges is None else paths.distinct(edges, self._visible))

    def layers(self, most_work: int, stride: int = 1, entry: int = 1) -> Iterator[sweep.Layer]:
        """`entry` is the cost of what each state carries."""
        cost = _WIDE_COST if self.width > sweep.WORD else 1
        widths = np.concatenate([np.zeros(0, dtype=int), *(it.widths for it in self.routes)])
        self.states, work, place = {}, 0, -1
        for layer in sweep.layers(self.steps, stride):
            place += layer.steps
            self.states[place] = states = len(layer.states)
            work += (load := states * cost * entry) * layer.steps
            # The steps to come that are no narrower are taken to have no fewer states.
            if load > 100 or work > most_work:
                heavy = states * entry > 10_000
                ahead = int((widths[place + 1 :] >= widths[place]).sum()) if heavy else 0
                spread = max(len(self.steps[min(place + 1, len(widths) - 1)].moves) // 8, 1)
                if states * cost * spread > MOST_STATES or work + ahead * load > most_work:
                    raise ReachError(self._too_wide(place, states))
            yield layer

    def open_slots(self) -> Iterator[list[Slot]]:
        """After each step, what a state holds."""
        stepper = Stepper(self.memory, self.order)
        return (stepper.slots for _ in stepper)

    def _count_with(self, true: int) -> int:
        """Of the true ones and the false ones, the fewer are counted."""
        fewer = min(true, len(self.order) - true)
        bits = comb(len(self.order), fewer).bit_length()
        size = 1 + fewer * bits // 2000
        stride = self.stride if size <= 4 else 1  # it saves calls, but adds long integers
        layers = self.layers(self.most_work, stride, _BIG_INTEGER_COST * size)
        return sweep.count_with(layers, fewer, bits, value=fewer == true)

    @property
    def _visible(self) -> list[bool]:
        return [self.normal.kept is None or it in self.normal.kept for it in self.order]

    def _values(self, path: list[int]) -> dict[int, int]:
        return {v: self.normal.values[v][place] for v, place in zip(self.order, path, strict=True)}

    def _too_wide(self, place: int, states: int) -> str:
        stepper = Stepper(self.memory, self.order)
        next(islice(stepper, place, None))
        bits, example = Counter[str](), dict[str, str]()
        for slot in stepper.slots:
            held = slot.holds
            source = held.source if isinstance(held, Tracked) else self.memory.banning(held)
            own = self.normal.system.constraints[source]
            bits[family := own.name or own.kind] += slot.bits
            named = repr(own.name) if own.name and source >= 0 else self.normal.source_name(source)
            example.setdefault(family, named)
        causes = [f"{count} for the likes of {example[it]}" for it, count in bits.most_common(3)]
        carried = f" and has a count for each number up to {self.number:,}" if self.number else ""
        return (
            f"a state is {plural(self.width, 'bit')} wide{carried}, and {plural(states, 'state')} "
            f"at step {place + 1:,} of {len(self.order):,} put it past its reach"
        ) + (f"; of the bits open there, {listing(causes)}" if causes else "")

    def _narrowed(self, declared: Route, nets: Nets) -> Route:
        """Looking for a better order is not worth more time than the sweep would take."""

        def routed(how: str, local: list[int]) -> Route:
            return Route(how, [declared.variables[it] for it in local], component.widths(local))

        count = len(declared.variables)
        brief = log2(_ORDERING_COST * count)
        if declared.widths.max() <= 3 or (
            count > 100
            and _work(declared) <= 2 * brief
            and self._sampled_work(500, declared) <= brief
        ):
            return declared
        routes, component = [declared], order.Component(nets.among(np.array(declared.variables)))
        if len(component.nets) == 1:
            return declared
        routes += (routed(*it) for it in component.quick_orders())
        if min(it.widths.max() for it in routes) > 13 or (
            count <= 100 and min(routes, key=_work) is not routes[0]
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
                route.widths, sweep.layers(Stepper(self.memory, route.variables)), strict=False
            ):
                if width and len(layer.states):
                    share = log2(len(layer.states)) / width
                if len(layer.states) > most_states or width == route.widths.max():
                    break
        except ReachError:
            return float("inf")
        return _work(route, share)


def _declared(nets: Nets, variables: list[int]) -> list[Route]:
    if not variables:
        return []
    roots = nets.components()[variables]
    ranked = roots.argsort(kind="stable")
    listed = np.array(variables)[ranked]
    widths, cuts = nets.widths(listed), (np.diff(roots[ranked]).nonzero()[0] + 1).tolist()
    return [
        Route("as declared", listed[start:stop].tolist(), widths[start:stop])
        for start, stop in pairwise([0, *cuts, len(variables)])
    ]


def _work(route: Route, share: float = 1.0) -> float:
    """The logarithm of the states in all layers."""
    return float(np.logaddexp2.reduce(route.widths * share))
