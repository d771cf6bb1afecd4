"""An exact maximum flow by an int64 solver, for capacities of any number of digits.

Capacity arrives in rounds, the most significant digits first. Between rounds the unit shrinks, so
what is left of each arc is multiplied, and held at SATURATED once it is that large.

This loses nothing. The last round's cut has no capacity left, so a round's flow is at most the
capacity that it adds, its `budget`. Arcs are capped just above the budget, which leaves the
maximum unchanged and makes a saturated arc look exactly as its true capacity would. A budget is at
most a quarter of SATURATED, so a saturated arc is saturated again after the next multiplication.
"""

import numpy as np

from cpsolve.core.errors import CpsolveError
from cpsolve.core.types import Flags, Integers
from cpsolve.solvers.flow import max_flow

SATURATED = 2**62
MOST_BUDGET = SATURATED // 4


class ScaledFlow:
    """A maximum flow that is kept up as capacity is added and the unit shrinks.

    The source is node `nodes` and the sink is node `nodes + 1`. The first `unbounded` arcs have no
    limit, and the rest start with no capacity.
    """

    def __init__(self, nodes: int, tails: Integers, heads: Integers, unbounded: int) -> None:
        self.nodes, self.arcs = nodes, len(tails)
        # Each arc, then each arc's reverse, whose capacity is the flow that may be taken back.
        self.tails = np.concatenate([tails, heads], dtype=np.int32)
        self.heads = np.concatenate([heads, tails], dtype=np.int32)
        self.residual = np.zeros(2 * self.arcs, dtype=np.int64)
        self.residual[:unbounded] = SATURATED

    def rescale(self, factor: int) -> None:
        """Count in a unit that is `factor` times smaller."""
        large = self.residual > SATURATED // factor
        self.residual = np.where(large, SATURATED, self.residual * factor)

    def push(self, added: Integers, budget: int) -> tuple[Integers, Flags]:
        """Add capacity and restore a maximum flow. Gives each arc's change of flow, and the cut."""
        if budget > MOST_BUDGET:
            raise CpsolveError("a round of the flow adds more capacity than int64 can carry")
        self.residual[: self.arcs] += added
        # A node that the source reaches by arcs too large to fill is on its side in any minimum
        # cut, so no arc into it matters, and likewise for the sink. Few nodes are left undecided.
        unbounded = self.residual > budget
        tails, heads = self.tails[unbounded], self.heads[unbounded]
        with_source = self._reachable(self.nodes, tails, heads)
        with_sink = self._reachable(self.nodes + 1, heads, tails)
        live = np.flatnonzero(self.residual)
        live = live[
            unbounded[live] | ~(with_source[self.heads[live]] | with_sink[self.tails[live]])
        ]

        capacities = np.minimum(self.residual[live], budget + 1)
        flows = np.zeros_like(self.residual)
        flows[live], source_side = max_flow(
            self.nodes, self.tails[live], self.heads[live], capacities
        )
        change = flows[: self.arcs] - flows[self.arcs :]
        self.residual[: self.arcs] -= change
        self.residual[self.arcs :] += change
        return change, source_side

    def _reachable(self, start: int, tails: Integers, heads: Integers) -> Flags:
        reached = np.zeros(self.nodes + 2, dtype=bool)
        reached[start] = True
        while (onward := reached[tails]).any():
            reached[heads[onward]] = True
            unreached = ~reached[heads]
            tails, heads = tails[unreached], heads[unreached]
        return reached
