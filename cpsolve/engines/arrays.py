"""Graphs as arrays, and the algorithms that a library offers on them."""

from typing import NamedTuple, Protocol

from cpsolve.core.types import Flags, Integers


class Bipartite(NamedTuple):
    """Vertices are numbered from 0 across both sides; edge i joins left[i] to right[i]."""

    vertices: int
    left: Integers
    right: Integers


class Library(Protocol):
    """`engines.flow` is one, and `engines.graphs` has another."""

    def matching_and_cover(self, graph: Bipartite) -> tuple[Flags, Flags]: ...

    def max_flow(
        self, nodes: int, tails: Integers, heads: Integers, capacities: Integers
    ) -> tuple[Integers, Flags]: ...

    def cheapest_flow(
        self,
        tails: Integers,
        heads: Integers,
        capacities: Integers,
        costs: Integers,
        supplies: Integers,
    ) -> Integers | None: ...
