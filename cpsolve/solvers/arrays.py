"""Graphs as arrays, and the algorithms that a library offers on them."""

from typing import NamedTuple, Protocol

from cpsolve.core.types import Flags, Integers


class Bipartite(NamedTuple):
    """Vertices are numbered from 0 across both sides; edge i joins left[i] to right[i]."""

    vertices: int
    left: Integers
    right: Integers


class Library(Protocol):
    """The graph algorithms that solving needs. `solvers.flow` and `graphs.OnArrays` offer them."""

    def matching_and_cover(self, graph: Bipartite) -> tuple[Flags, Flags]:
        """The edges of a maximum matching, and the vertices of a cover of its size."""

    def max_flow(
        self, nodes: int, tails: Integers, heads: Integers, capacities: Integers
    ) -> tuple[Integers, Flags]:
        """The flow on each arc, and the source side of a minimum cut.

        The source is node `nodes` and the sink is node `nodes + 1`.
        """

    def cheapest_flow(
        self,
        tails: Integers,
        heads: Integers,
        capacities: Integers,
        costs: Integers,
        supplies: Integers,
    ) -> Integers | None:
        """The flow on each arc that meets the supplies at the least cost, if any does."""
