"""What the vertices and arcs of a paper's networks stand for."""

from collections.abc import Callable, Collection, Container, Mapping, Sequence
from typing import Any

import numpy as np

from cpsolve.contest.grid.cells import Board, name, span
from cpsolve.contest.paper import blocks
from cpsolve.contest.paper.segments import REWARD, Segment, total_reward
from cpsolve.core.legend import (
    SINK,
    SOURCE,
    Graph,
    GraphGoal,
    Legend,
    Optimum,
    Part,
    edge,
    graph_legend,
    group,
    terminal,
)
from cpsolve.core.types import Cell

Arc = tuple[Any, Any, int | None]  # tail, head, capacity
Place = tuple[str, Cell, Cell]  # a vertex's family, and its first and last cells


def of_segments(
    board: Board,
    vertices: Sequence[Any],
    arcs: Sequence[Arc],
    ends: Mapping[Any, str],
    source_side: Container[Any],
) -> Legend:
    """The legend of the network in `graph`. `ends` names its source and its sink."""

    def place(vertex: Any) -> Place:
        if isinstance(vertex, Segment):
            return "row_segment" if vertex.across else "column_segment", vertex.first, vertex.last
        return "cell", vertex, vertex

    inner = [vertex for vertex in vertices if vertex not in ends]
    layers = {
        family: (reason, [vertex for vertex in inner if place(vertex)[0] == family])
        for family, reason in (
            ("row_segment", REWARD),
            ("cell", "reads across on the source side, and down on the sink side"),
            ("column_segment", "the same, if all its cells read down"),
        )
    }
    families = {
        "across rewards": (
            "a cell's digit or a segment's reward, cut if it does not read across",
            [arc for arc in arcs if ends.get(arc[0])],
        ),
        "down rewards": ("cut if it does not read down", [arc for arc in arcs if ends.get(arc[1])]),
        "needs": (
            "unbounded, so never cut: a segment needs its last cell and its prefix",
            [arc for arc in arcs if arc[2] is None],
        ),
    }
    return _legend(board, layers, families, lambda arc: arc, place, ends, source_side)


def of_blocks(board: Board, network: blocks.Network, source_side: Container[int]) -> Legend:
    """The legend of the network in `blocks`, with each arc's whole capacity."""
    start, length, reward_arc, link_arc = network.segments
    factors = np.array([0, 1, *(9 * 10**power for power in range(max(board.shape)))], dtype=object)
    rewards = board.ravel()[start].astype(object) * factors[length]
    capacity = np.zeros(len(network.tails) + 1, dtype=object)  # one spare, for a link of -1
    np.add.at(capacity, reward_arc, rewards)
    capacity[link_arc] = rewards

    def arc(index: int) -> Arc:
        tail, head = int(network.tails[index]), int(network.heads[index])
        return tail, head, None if index < network.unbounded else capacity[index]

    def place(node: int) -> Place:
        row, column = divmod(int(network.start[node]), board.shape[1])
        more = int(network.length[node]) - 1
        if node < network.across:
            return "row_block", (row, column), (row, column + more)
        return "column_block", (row, column), (row + more, column)

    first_down, first_link = network.unbounded + network.across, network.unbounded + network.nodes
    layers = {
        "row_block": (
            "a run of 1, 2, 4, … cells that all read across if it is on the source side",
            range(network.across),
        ),
        "column_block": (
            "a run that all read down if it is on the sink side",
            range(network.across, network.nodes),
        ),
    }
    families = {
        "across rewards": (
            f"the rewards of the segments that start with this block and are under twice "
            f"its length. A segment is {REWARD}",
            range(network.unbounded, first_down),
        ),
        "down rewards": ("the same, downwards", range(first_down, first_link)),
        "joins": ("unbounded: no cell reads both ways", range(board.size)),
        "halves": (
            "unbounded: a block needs both its halves",
            range(board.size, network.unbounded),
        ),
        "links": (
            "from a segment's first block to its last, with its reward: cut if only the first "
            "points its way, so the reward is kept only if both do",
            range(first_link, len(network.tails)),
        ),
    }
    ends = {network.nodes: SOURCE, network.nodes + 1: SINK}
    return _legend(board, layers, families, arc, place, ends, source_side)


def _legend(
    board: Board,
    layers: Mapping[str, tuple[str, Collection[Any]]],
    families: Mapping[str, tuple[str, Collection[Any]]],
    arc: Callable[[Any], Arc],
    place: Callable[[Any], Place],
    ends: Mapping[Any, str],
    source_side: Container[Any],
) -> Legend:
    def vertex(node: Any) -> Part:
        if node in ends:
            return Part(ends[node], "", (), ends[node] == SOURCE)
        family, first, last = place(node)
        corners = dict.fromkeys((first, last))
        named, label = name(family, *corners), "–".join(f"{r},{c}" for r, c in corners)
        label += {"row": " →", "column": " ↓"}.get(family.partition("_")[0], "")
        return Part(named, named, span(first, last), node in source_side, label)

    def member(item: Any) -> Part:
        tail, head, capacity = arc(item)
        one, other = vertex(tail), vertex(head)
        cells = sorted({*one.cells, *other.cells})
        return edge(
            one.name, other.name, cells, one.chosen and not other.chosen, capacity, arc=True
        )

    vertices = [
        terminal(SOURCE, "pays the rewards for reading across"),
        *(
            group("vertex", family, *layer, vertex, "on the source side")
            for family, layer in layers.items()
        ),
        terminal(SINK, "is paid the rewards for reading down"),
    ]
    arcs = [group("edge", family, *own, member, "in the cut") for family, own in families.items()]
    return graph_legend(
        Graph(vertices, arcs, GraphGoal(Optimum.CUT, total_reward(board), -1)),
        f"all rewards, across and down, sum to {total_reward(board)}; a minimum cut is the least "
        "that must be given up",
        "cells on the source side read across, and the others down",
    )
