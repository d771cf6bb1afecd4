"""The choice of a decomposition: the narrowest order that can be found, or else a tree."""

from functools import cached_property
from itertools import chain, pairwise, starmap
from math import log2
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Integers
from cpsolve.derive.dp import order, scan
from cpsolve.derive.dp.allowance import Allowance
from cpsolve.derive.dp.groups import MOST_TOGETHER
from cpsolve.derive.dp.memory import Memory
from cpsolve.derive.dp.nets import NEARLY_ALL, Nets
from cpsolve.derive.dp.steps import ScanStepper
from cpsolve.derive.dp.tree import Tree, decomposed

_ORDERING_COST = 2000  # for each variable, in states

# The thresholds for choosing a component's order.
_SMALL = 100  # variables; trying orders for so few takes no time
_LARGE = 2000  # variables; for more, a few bits are not worth the search for a better order
_NARROW = 3  # bits; a declared order no wider than this is kept without a look at others
_STILL_WIDE = 13  # bits; if every quick order is wider, spectral orders are tried
_SPARE_BITS = 2  # by which the declared order may be wider than the narrowest, and be kept
_MOST_TOLERATED = 16  # bits; past this, no bits are spared for the declared order
_LEAST_SAMPLED = 17  # log2 of the work; below this, a sample would cost more than it saves
_TREE_MARGIN = 2  # log2 of the factor by which a tree must promise less, unless far narrower
_SAMPLED_AGAINST_TREE = 4000  # states, in the layer at which a sample of the best order stops
_SAMPLED_STATES = 500  # in the layer at which a sample of the declared order stops


class Route(NamedTuple):
    """One component's variables in order."""

    how: str  # the order was found, in words
    variables: list[int]
    widths: Integers  # the bits that are open after each variable


class _Search:
    """One component, whose other orders are looked for only when they are wanted."""

    def __init__(self, nets: Nets, declared: Route, allowance: Allowance) -> None:
        self.nets, self.declared, self.allowance = nets, declared, allowance

    @cached_property
    def component(self) -> order.Component:
        return order.Component(self.nets.among(np.array(self.declared.variables)), self.allowance)

    @cached_property
    def across(self) -> Route:
        return self.routed(*self.component.across)

    def routed(self, how: str, local: list[int]) -> Route:
        """The route of an order that numbers the component's variables from 0."""
        variables = [self.declared.variables[place] for place in local]
        return Route(how, variables, self.component.widths(local))


class Planner:
    """Looks for a way through a model's variables that keeps few bits open at once."""

    def __init__(self, memory: Memory, variables: list[int]) -> None:
        self.memory, self.variables = memory, variables
        self.nets = Nets.of(memory, len(variables))
        self.declared = _declared(self.nets, variables)

    def best(self) -> list[Route] | Tree:
        """An order for each component, or one tree for them all if that promises less work."""
        searches = [_Search(self.nets, route, self.memory.allowance) for route in self.declared]
        cheap = list(map(self._cheap_route, searches))
        if all(cheap):
            return list(filter(None, cheap))
        # A constraint on nearly everything is in no net, but a tree's tables do count its bits.
        spanning = sum(
            self.memory.bits(tracked)
            for tracked in self.memory.tracked
            if len(tracked.variables) >= NEARLY_ALL * len(self.variables)
        )
        tree = decomposed(self.memory, self.variables, _width(self.declared) + spanning - 1)
        routes = [
            route or self._narrowed(search, tree)
            for route, search in zip(cheap, searches, strict=True)
        ]
        return tree if tree and self._beats(tree, routes, spanning) else routes

    def _beats(self, tree: Tree, routes: list[Route], spanning: int) -> bool:
        """Whether the tree is so much less work as to make up for its joins."""
        width = _width(routes) + spanning
        works = list(map(_work, routes))
        if tree.work > self._ordering_work:  # the scan may reach few of its masks, and be quicker
            worst = int(np.argmax(works))
            sampled = self._sampled_work(_SAMPLED_AGAINST_TREE, routes[worst])
            works[worst] = min(works[worst], sampled)
        saved = float(np.logaddexp2.reduce(works)) + spanning - tree.work
        is_far_narrower = tree.width == 1 or 2 * tree.width < width
        return tree.width < width and saved > (0 if is_far_narrower else _TREE_MARGIN)

    def _outclasses(self, tree: Tree, routes: list[Route]) -> bool:
        """Whether the tree is cheap, and so much narrower that no more orders need be tried."""
        narrowest = min(route.widths.max() for route in routes)
        return (
            len(routes[0].variables) > _SMALL
            and tree.work <= self._ordering_work
            and narrowest > 2 * (tree.width + 1)
        )

    @property
    def _ordering_work(self) -> float:
        return log2(_ORDERING_COST * len(self.variables))

    def _narrowed(self, search: _Search, tree: Tree | None) -> Route:
        """The best order found for a component, which may be the declared one."""
        component, declared = search.component, search.declared
        if len(component.nets) == 1:
            return declared
        routes = [declared]
        for route in chain([search.across], starmap(search.routed, component.greedy_orders())):
            routes.append(route)
            if tree and self._outclasses(tree, routes):
                return min(routes, key=_work)
        # Spectral orders cost more, so they are for a component that is still wide, or for a small
        # one whose declared order has been beaten already.
        if min(route.widths.max() for route in routes) > _STILL_WIDE or (
            len(declared.variables) <= _SMALL and min(routes, key=_work) is not declared
        ):
            routes += starmap(search.routed, component.spectral_orders())
        return self._cheapest(routes)

    def _cheap_route(self, search: _Search) -> Route | None:
        """An order that takes less time to scan than a better one would take to find, if any."""
        declared = search.declared
        if declared.widths.max() <= _NARROW:
            return declared
        if len(declared.variables) <= _SMALL:
            return None
        if self._is_cheap(declared):
            return declared
        is_large = len(declared.variables) > _LARGE
        return search.across if is_large and self._is_cheap(search.across) else None

    def _is_cheap(self, route: Route) -> bool:
        ordering = log2(_ORDERING_COST * len(route.variables))
        return (
            _work(route) <= 2 * ordering and self._sampled_work(_SAMPLED_STATES, route) <= ordering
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
        # Widths only bound the work, so the closest few are compared by starting their scans.
        near = sorted((route for route in found if _work(route) <= least + 4), key=_work)[:3]
        if _work(declared) <= 1.5 * least:
            near.append(declared)
        most_states = min(2 ** min(least / 2, 15), self.memory.allowance.share**2 * 2**15)
        return min(near, key=lambda route: self._sampled_work(most_states, route))

    def _sampled_work(self, most_states: float, route: Route) -> float:
        """The logarithm of a route's work, judged by scanning its first steps.

        Not every mask is a state. Those steps show what share of the open bits really counts.
        """
        share = 1.0
        try:
            stepper = ScanStepper(
                self.memory, route.variables[: route.widths.argmax() + MOST_TOGETHER]
            )
            taken = np.cumsum([len(variables) for variables, _ in stepper.groups])
            widths = route.widths[taken - 1]
            for width, layer in zip(widths, scan.layers(stepper), strict=False):
                if width and len(layer.states):
                    share = log2(len(layer.states)) / width
                if len(layer.states) > most_states or width == widths.max():
                    break
        except (ReachError, scan.TooManyEdgesError):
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


def _width(routes: list[Route]) -> int:
    return max(int(route.widths.max()) for route in routes)
