"""A cut or a network solved, with a price for each row that proves it."""

from typing import NamedTuple

import numpy as np

from cpsolve.core.types import Flags, Integers
from cpsolve.derive.graphs.structure import NOWHERE, Cut, Network
from cpsolve.solvers.arrays import Bipartite, Library


class Solved(NamedTuple):
    """An optimum of some rows: each variable's value, and the prices that prove it."""

    values: Flags
    prices: Integers | None  # of the rows; a general matching has none


def solve(found: Cut | Network, library: Library) -> Solved | None:
    """An optimum by the algorithm that suits the graph, or None if nothing meets the rows."""
    if isinstance(found, Cut):
        return _closure(found, library)
    if found.turned is None:
        return _general_matching(found)
    if found.is_matching and (found.rows.weights == 1).all():
        return _matching(found, library)
    return _flow(found, found.turned, library)


def _closure(cut: Cut, library: Library) -> Solved:
    """A heaviest closure, by a minimum cut. The flow on an implication is its row's price.

    The source pays each gain and each loss pays the sink. No implication can be cut.
    """
    count, gains = len(cut.negated), cut.gains
    flows: Integers
    if cut.is_matching:
        matched, cover = library.matching_and_cover(Bipartite(count, cut.tails, cut.heads))
        flows, values = matched.astype(np.int64), ~cover
    else:
        every, paid = np.arange(count), np.where(gains == 0, ~cut.negated, gains > 0)
        tails = np.concatenate([cut.tails, np.where(paid, count, every)])
        heads = np.concatenate([cut.heads, np.where(paid, every, count + 1)])
        capacities = np.concatenate(
            [np.full(len(cut.tails), gains[gains > 0].sum() + 1), abs(gains)]
        )
        flows, source_side = library.max_flow(count, tails, heads, capacities)
        values = source_side != cut.negated
    prices = np.zeros(len(cut.rows.limits), dtype=np.int64)
    np.add.at(prices, cut.row, flows[: len(cut.row)] * cut.side)
    return Solved(values, prices)


def own_ends(network: Network) -> Bipartite:
    """A matching's graph, with a vertex of its own for each loose end."""
    count, own = len(network.rows.limits), 2 * np.arange(len(network.tails))
    left = np.where(network.tails == NOWHERE, count + own, network.tails)
    right = np.where(network.heads == NOWHERE, count + own + 1, network.heads)
    return Bipartite(count + 2 * len(own), left, right)


def _matching(network: Network, library: Library) -> Solved:
    """A largest bipartite matching. The rows in its vertex cover have a price of 1."""
    matched, cover = library.matching_and_cover(own_ends(network))
    return Solved(matched, cover[: len(network.rows.limits)].astype(np.int64))


def _general_matching(network: Network) -> Solved | None:
    """A heaviest matching that meets every equality, or None if no matching does."""
    from cpsolve.solvers.graphs import heaviest_matching  # late: only this needs networkx

    graph, needed = own_ends(network), np.flatnonzero(network.rows.equal)
    # A row that must be met is worth more than all weights together.
    weights = network.rows.weights.tolist()
    met = np.isin(graph.left, needed).astype(int) + np.isin(graph.right, needed)  # by each edge
    bonus = 2 * sum(map(abs, weights)) + 1
    matched = heaviest_matching(
        graph, [weight + bonus * ends for weight, ends in zip(weights, met.tolist(), strict=True)]
    )
    return Solved(matched, None) if met[matched].sum() == len(needed) else None


class Arcs(NamedTuple):
    """A flow network, with an arc for each variable and then one for each inequality's slack.

    Its nodes are the rows, and last one for "the rest", where every loose end goes.
    """

    tails: Integers
    heads: Integers
    capacities: Integers
    gains: Integers
    supplies: Integers


def arcs(network: Network, turned: Flags) -> Arcs:
    """The flow network of rows that are signed as `turned` says."""
    rows, rest = network.rows, len(turned)
    slack = np.flatnonzero(~rows.equal & (rows.sizes > 0))
    # The remainder sends NOWHERE, which is -1, to the last node.
    tails = np.concatenate([network.tails, np.where(turned[slack], NOWHERE, slack)]) % (rest + 1)
    heads = np.concatenate([network.heads, np.where(turned[slack], slack, NOWHERE)]) % (rest + 1)
    ample = abs(rows.limits[slack].astype(np.int64)) + rows.sizes[slack] + 1  # never used up
    supplies = np.where(rows.sizes > 0, np.where(turned, -1, 1) * rows.limits, 0)
    capacities = np.concatenate([np.ones_like(rows.weights), ample])
    gains = np.concatenate([rows.weights, np.zeros_like(slack)])
    return Arcs(tails, heads, capacities, gains, np.append(supplies, -supplies.sum()))


def _flow(network: Network, turned: Flags, library: Library) -> Solved | None:
    """A cheapest flow, with its nodes' potentials as the prices. None if there is no flow."""
    tails, heads, capacities, gains, supplies = arcs(network, turned)
    flows = library.cheapest_flow(tails, heads, capacities, -gains, supplies)
    if flows is None:
        return None
    # Potentials under which no arc with room gains, by Bellman and Ford. No cycle gains.
    ahead, back = flows < capacities, flows > 0
    starts = np.concatenate([tails[ahead], heads[back]])
    ends = np.concatenate([heads[ahead], tails[back]])
    gains = np.concatenate([gains[ahead], -gains[back]])
    # They only fall, so a matching's prices lean to its first side as far as they can.
    highest = abs(gains).max(initial=0) if network.is_matching else 0
    potential = np.full(len(supplies), highest, dtype=np.int64)
    potential[-1] = 0
    for _ in supplies:
        allowed = potential[starts] - gains
        if not (over := allowed < potential[ends]).any():
            break
        np.minimum.at(potential, ends[over], allowed[over])
    prices = np.where(turned, -1, 1) * (potential[:-1] - potential[-1])
    prices[network.rows.sizes == 0] = 0
    return Solved(flows[: len(network.tails)] > 0, prices)
