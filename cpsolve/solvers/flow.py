"""Maximum flow and bipartite matching by OR-Tools, on NumPy arrays."""

import numpy as np
from ortools.graph.python.max_flow import SimpleMaxFlow

from cpsolve.core.errors import CpsolveError, ReachError
from cpsolve.core.types import Flags, Integers
from cpsolve.solvers.arrays import Bipartite

_GREEDY_CHUNK = 1 << 15  # edges that NumPy sifts at a time, ahead of the greedy loop


def max_flow(
    nodes: int, tails: Integers, heads: Integers, capacities: Integers
) -> tuple[Integers, Flags]:
    """The flow on each arc, and the source side of a minimum cut.

    The source is node `nodes` and the sink is node `nodes + 1`.
    """
    if capacities.dtype != np.int64:  # OR-Tools would wrap anything wider without a word
        raise CpsolveError(f"capacities must be int64, not {capacities.dtype}")
    solver = SimpleMaxFlow()
    arcs = solver.add_arcs_with_capacity(tails, heads, capacities)
    solver.add_arc_with_capacity(nodes, nodes + 1, 0)  # a sink with no arcs gives an empty cut
    if (status := solver.solve(nodes, nodes + 1)) != solver.OPTIMAL:
        raise CpsolveError(f"the maximum flow ended with {status}")
    source_side = np.zeros(nodes + 2, dtype=bool)
    source_side[solver.get_source_side_min_cut()] = True
    return solver.flows(arcs), source_side[:nodes]


def cheapest_flow(
    tails: Integers, heads: Integers, capacities: Integers, costs: Integers, supplies: Integers
) -> Integers | None:
    """The flow on each arc that meets the supplies at the least cost, if any does."""
    from ortools.graph.python.min_cost_flow import SimpleMinCostFlow  # late: few models need it

    solver = SimpleMinCostFlow()
    arcs = solver.add_arcs_with_capacity_and_unit_cost(tails, heads, capacities, costs)
    solver.set_nodes_supplies(np.arange(len(supplies)), supplies)
    if (status := solver.solve()) == solver.INFEASIBLE:
        return None
    if status == solver.BAD_COST_RANGE:  # it scales costs by the number of nodes
        raise ReachError("its weights times its rows pass what a 64-bit flow can hold")
    if status != solver.OPTIMAL:
        raise CpsolveError(f"the minimum-cost flow ended with {status}")
    flows: Integers = solver.flows(arcs)
    return flows


def matching_and_cover(graph: Bipartite) -> tuple[Flags, Flags]:
    """The edges of a maximum matching, and the vertices of a cover of its size (Kőnig).

    Edges are first taken greedily in the order given, and the flow only mends that matching.
    From nothing it is several times slower, and far worse on an unbroken grid.
    """
    vertices, left, right = graph
    matched, taken = _greedy_matching(graph)
    on_left, on_right = np.zeros((2, vertices), dtype=bool)
    on_left[left] = on_right[right] = True
    starts, ends = np.flatnonzero(on_left & ~taken), np.flatnonzero(on_right & ~taken)
    if len(starts) < len(ends):  # measured: pushing from the larger side is quicker
        left, right, on_left, on_right, starts, ends = right, left, on_right, on_left, ends, starts
    if len(ends) == 0:
        return matched, on_right

    # The residual network: matched edges run backwards.
    source, sink = np.full_like(starts, vertices), np.full_like(ends, vertices + 1)
    tails = np.concatenate([np.where(matched, right, left), source, ends], dtype=np.int32)
    heads = np.concatenate([np.where(matched, left, right), starts, sink], dtype=np.int32)
    flows, reached = max_flow(vertices, tails, heads, np.ones(len(tails), dtype=np.int64))
    return matched ^ (flows[: len(left)] > 0), np.where(reached, on_right, on_left)


def _greedy_matching(graph: Bipartite) -> tuple[Flags, Flags]:
    """Take each edge in turn if both its ends are free. Gives the matched edges and vertices."""
    taken = bytearray(graph.vertices)
    taken_flags = np.frombuffer(taken, dtype=bool)  # the same memory, for NumPy
    chosen = []
    for start in range(0, len(graph.left), _GREEDY_CHUNK):
        left, right = (side[start : start + _GREEDY_CHUNK] for side in graph[1:])
        # On a dense graph nearly every edge is already blocked, and need not reach the loop.
        open_edges = np.flatnonzero(~(taken_flags[left] | taken_flags[right]))
        edges = (open_edges + start).tolist(), left[open_edges].tolist(), right[open_edges].tolist()
        for edge, one, other in zip(*edges, strict=True):
            if not (taken[one] or taken[other]):
                taken[one] = taken[other] = True
                chosen.append(edge)
    matched = np.zeros(len(graph.left), dtype=bool)
    matched[chosen] = True
    return matched, taken_flags
