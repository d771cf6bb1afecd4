"""The minimum cut on the network of `blocks`, exact however many digits the answer has."""

from functools import cache

import numpy as np

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.paper import blocks
from cpsolve.contest.paper.graph_legends import of_blocks
from cpsolve.core.legend import Legend
from cpsolve.core.types import Flags, Integers
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.solvers.scaling import MOST_BUDGET, ScaledFlow


def minimum_cut(board: Board) -> Reformulation:
    """The best cutting and its prices, by a flow that takes a few decimal digits each round."""
    network = (blocks.small_network if board.size <= 100 else blocks.network)(board.shape)
    digits = board.ravel().astype(np.int64)

    @cache  # the legend shows the same cut
    def prices_and_source_side() -> tuple[Integers, Flags]:
        flow = ScaledFlow(network.nodes, network.tails, network.heads, network.unbounded)
        rewards = slice(network.unbounded, network.unbounded + network.nodes)
        prices = np.zeros(board.size, dtype=object)  # the only big integers
        # How many lengths of segment, and so decimal digits, one round can take: a cell's rewards
        # in a round sum to less than 2·10^(lengths + 1) of that round's unit.
        lengths = len(str(MOST_BUDGET // (2 * board.size))) - 2
        for index, unit in enumerate(range(0, max(*board.shape, 2) - 1, lengths)[::-1]):
            if index:
                flow.rescale(10**lengths)
            added = _capacities(network, digits, unit, lengths)
            change, source_side = flow.push(added, budget=int(added[rewards].sum()))
            # A price is the flow through the cell, plus the unrouted rewards that start on it.
            rise = change[: board.size].copy()
            np.add.at(rise, network.start, added[rewards] - change[rewards])
            prices = prices * 10**lengths + rise.astype(object)
        return prices, source_side

    def solve(seconds: float | None) -> Answer:
        prices, source_side = prices_and_source_side()
        cutting = source_side[: board.size].reshape(board.shape)
        return Answer(cutting, {"prices": prices.reshape(board.shape).tolist()})

    def legend(answer: Answer | None) -> Legend:
        source_side = np.flatnonzero(prices_and_source_side()[1]).tolist() if answer else []
        return of_blocks(board, network, set(source_side))

    return Reformulation(
        {"vertices": network.nodes + 2, "edges": len(network.tails)}, solve, legend
    )


def _capacities(network: blocks.Network, digits: Integers, unit: int, lengths: int) -> Integers:
    """What each arc gains from the next `lengths` lengths of segment, in units of 10^unit."""
    start, length, reward_arc, link_arc = network.segments
    power = length - 2 - unit  # a reward is 9·digit·10^(length − 2), or the digit at length 1
    now = np.flatnonzero((power >= (0 if unit else -1)) & (power < lengths))
    # Length 1 has the power −1, which picks the last factor.
    factors = np.array([*(9 * 10**exponent for exponent in range(lengths)), 1])
    reward = digits[start[now]] * factors[power[now]]
    added = np.zeros(len(network.tails) + 1, dtype=np.int64)  # one spare, for a link of -1
    np.add.at(added, reward_arc[now], reward)
    added[link_arc[now]] = reward
    return added[:-1]
