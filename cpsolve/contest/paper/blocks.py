"""The minimum-cut network of `graph`, with far fewer nodes.

A *block* is a run of 1, 2, 4, … cells, and implies its halves. Two overlapping blocks cover any
segment, so a segment needs no node: its reward goes on the first block's arc from the source, and
on an arc from the first block to the second. The cut gives up the reward unless both are on the
source side. Down blocks mirror all this into the sink, and a *join* leads from each cell's across
node to its down node.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cpsolve.core.types import Integers, Shape

Table = list[tuple[Integers, ...]]


class Segments(NamedTuple):
    """Every segment of one or more cells, as parallel arrays."""

    start: Integers  # its first cell, as row·columns + column
    length: Integers
    reward_arc: Integers  # the arc that joins its first block to the source or the sink
    link_arc: Integers  # the arc between its two blocks, or -1 if one block is all of it


class Network(NamedTuple):
    """It depends on the shape alone. Arcs are in the order: joins, halves, rewards, links."""

    nodes: int
    tails: Integers
    heads: Integers
    unbounded: int  # how many arcs are joins or halves; the reward arc of node i follows at i
    start: Integers  # of each node's block
    length: Integers
    across: int  # how many nodes are across blocks; the cells themselves come first
    segments: Segments


@lru_cache(maxsize=64)
def small_network(shape: Shape) -> Network:
    """For runs of many small boards, where building would take longer than solving."""
    return network(shape)


def network(shape: Shape) -> Network:
    """The nodes and arcs for a paper of this shape, with no capacities yet."""
    cells = np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)
    across = _blocks(cells, 0)
    first_down = sum(level.size for level in across)
    down = _blocks(cells.T, first_down)
    nodes = first_down + sum(level.size for level in down)

    halves: Table = []
    rewards: Table = []
    links: Table = []
    blocks: Table = []
    segments: Table = []
    for lines, levels, terminal in ((cells, across, nodes), (cells.T, down, nodes + 1)):
        way = 1 if levels is across else -1  # down arcs are reversed
        for level, block in enumerate(levels):
            size, count = 1 << level, block.shape[1]
            blocks.append((lines[:, :count], np.full_like(block, size)))
            rewards.append((np.full_like(block, terminal), block)[::way])
            if level:
                below = levels[level - 1]
                halves += [(block, below[:, :count])[::way], (block, below[:, size // 2 :])[::way]]
            for extra in range(min(size, count)):
                first, second = block[:, : count - extra], block[:, extra:]
                segments.append(
                    (lines[:, : count - extra], np.full_like(first, size + extra), first)
                )
                if extra:
                    links.append((first, second)[::way])

    tails, heads = _columns([(cells, down[0].T), *halves, *rewards, *links])
    unbounded = cells.size + sum(tail.size for tail, _ in halves)
    start, length, first = _columns(segments)
    linked = (length & (length - 1)) != 0  # no power of two
    link_arc = np.where(linked, unbounded + nodes + np.cumsum(linked) - 1, -1)
    block_start, block_length = _columns(blocks)
    found = Segments(start, length, unbounded + first, link_arc)
    return Network(nodes, tails, heads, unbounded, block_start, block_length, first_down, found)


def _blocks(lines: Integers, first: int) -> list[Integers]:
    """levels[k][line, start]: the node of the block of 2^k cells, numbered on from `first`."""
    count, length = lines.shape
    levels = []
    for level in range(length.bit_length()):
        starts = length - (1 << level) + 1
        levels.append(
            np.arange(first, first + count * starts, dtype=np.int32).reshape(count, starts)
        )
        first += count * starts
    return levels


def _columns(table: Table) -> list[Integers]:
    """Rows of equally shaped grids, joined into one flat array for each column."""
    return [np.concatenate(column, axis=None) for column in zip(*table, strict=True)]
