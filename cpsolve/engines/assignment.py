"""A maximum-weight bipartite matching, by OR-Tools' minimum-cost flow."""

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

from cpsolve.core.errors import CpsolveError
from cpsolve.core.types import Flags, Integers
from cpsolve.engines.flow import Bipartite


def heaviest_matching(graph: Bipartite, weights: Integers) -> Flags:
    """Each left vertex sends one unit to the sink, through an edge or by staying unmatched."""
    lefts, rights, sink = np.unique(graph.left), np.unique(graph.right), graph.vertices
    tails = np.concatenate([graph.left, lefts, rights])
    heads = np.concatenate([graph.right, np.full(len(lefts) + len(rights), sink)])
    costs = np.zeros(len(tails), dtype=np.int64)
    costs[: len(weights)] = -weights
    solver = SimpleMinCostFlow()
    arcs = solver.add_arcs_with_capacity_and_unit_cost(tails, heads, np.ones_like(costs), costs)
    solver.set_nodes_supplies(np.append(lefts, sink), np.append(np.ones_like(lefts), -len(lefts)))
    if (status := solver.solve()) != solver.OPTIMAL:
        raise CpsolveError(f"the minimum-cost flow ended with {status}")
    matched: Flags = solver.flows(arcs[: len(weights)]) > 0
    return matched
