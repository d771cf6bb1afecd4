"""The narrowest order of a model's variables that can be found."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import log2
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Integers
from cpsolve.derive.dp import order, sweep
from cpsolve.derive.dp.memory import Memory
from cpsolve.derive.dp.nets import Nets
from cpsolve.derive.dp.normal import Normal, Sourced
from cpsolve.derive.dp.steps import Slot, Stepper, Transition

_ORDERING_COST = 2000  # for each variable, in states
_LONG = 500  # variables; a longer sweep takes four booleans at a time

# The thresholds for choosing a component's order.
_SMALL = 100  # variables; trying orders for so few takes no time
_NARROW = 3  # bits; a declared order no wider than this is kept without a look at others
_STILL_WIDE = 13  # bits; if every quick order is wider, spectral orders are tried
_SPARE_BITS = 2  # by which the declared order may be wider than the narrowest, and be kept
_MOST_TOLERATED = 16  # bits; past this, no bits are spared for the declared order
_LEAST_SAMPLED = 17  # log2 of the work; below this, a sample would cost more than it saves
_SAMPLED_STATES = 500  # in the layer at which a sample of the declared order stops


class Route(NamedTuple):
    """One component's variables in order."""

    how: str  # the order was found, in words
    variables: list[int]
    widths: Integers  # the bits that are open after each variable


class Plan:
    """An order for the variables, and what each does to a state. It never changes once made.

    Components follow one another. Between two there is one state, so their answers combine.
    """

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
            route if ordered else self._narrowed(route, nets)
            for route in _declared(nets, variables)
        ]
        self.order = [variable for route in self.routes for variable in route.variables]
        self.stride = 4 if len(self.order) > _LONG else 1

    @cached_property
    def steps(self) -> list[Transition]:
        """What each variable of the order does to a state."""
        return list(Stepper(self.memory, self.order))

    @property
    def width(self) -> int:
        """How many bits a state needs."""
        return self.steps[-1].width if self.steps else 0

    @cached_property
    def gains(self) -> sweep.Gains:
        """What each value of each variable of the order adds to the objective."""
        worth = {variable: a for a, variable in self.normal.objective.terms}
        values = self.normal.values
        return sweep.Gains([[worth.get(v, 0) * value for value in values[v]] for v in self.order])

    def open_slots(self) -> Iterator[list[Slot]]:
        """After each step, what a state holds."""
        stepper = Stepper(self.memory, self.order)
        return (stepper.slots for _ in stepper)

    def _narrowed(self, declared: Route, nets: Nets) -> Route:
        """The best order found for a component, which may be the declared one."""
        if self._is_cheap(declared):
            return declared
        component = order.Component(nets.among(np.array(declared.variables)))
        if len(component.nets) == 1:
            return declared

        def routed(how: str, local: list[int]) -> Route:
            variables = [declared.variables[place] for place in local]
            return Route(how, variables, component.widths(local))

        routes = [declared, *(routed(how, local) for how, local in component.quick_orders())]
        # Spectral orders cost more, so they are for a component that is still wide, or for a small
        # one whose declared order has been beaten already.
        if min(route.widths.max() for route in routes) > _STILL_WIDE or (
            len(declared.variables) <= _SMALL and min(routes, key=_work) is not declared
        ):
            routes += (routed(how, local) for how, local in component.spectral_orders())
        return self._cheapest(routes)

    def _is_cheap(self, declared: Route) -> bool:
        """Whether looking for a better order would take more time than sweeping this one."""
        count = len(declared.variables)
        ordering = log2(_ORDERING_COST * count)
        return declared.widths.max() <= _NARROW or (
            count > _SMALL
            and _work(declared) <= 2 * ordering
            and self._sampled_work(_SAMPLED_STATES, declared) <= ordering
        )

    def _cheapest(self, routes: list[Route]) -> Route:
        """The route that promises the least work. The first is the declared one."""
        declared, *found = routes
        least = min(map(_work, routes))
        tolerated = min(route.widths.max() for route in routes) + _SPARE_BITS
        if declared.widths.max() <= tolerated <= _MOST_TOLERATED:
            return declared  # the author's order is as good, and is the one that they know
        if least < _LEAST_SAMPLED:
            return min(routes, key=_work)
        # Widths only bound the work, so the closest few are compared by starting their sweeps.
        near = sorted((route for route in found if _work(route) <= least + 4), key=_work)[:3]
        if _work(declared) <= 1.5 * least:
            near.append(declared)
        most_states = 2 ** min(least / 2, 15)
        return min(near, key=lambda route: self._sampled_work(most_states, route))

    def _sampled_work(self, most_states: float, route: Route) -> float:
        """The logarithm of a route's work, judged by sweeping its first steps.

        Not every mask is a state. Those steps show what share of the open bits really counts.
        """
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
    """One route for each component, with its variables in the order they were declared."""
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
