"""The matching or the cut that `structure` finds, on OR-Tools' flows."""

from functools import partial

import numpy as np

from cpsolve.core.method import Answer, Reformulation
from cpsolve.core.reach import at_most, require
from cpsolve.engines.assignment import heaviest_matching
from cpsolve.engines.flow import Bipartite, matching_and_cover, max_flow
from cpsolve.grid.cells import Board
from cpsolve.problems.placement import cliques, graph_legends, structure
from cpsolve.problems.placement.formats import is_weighted
from cpsolve.problems.placement.rules import Piece


def found_model(piece: Piece, board: Board) -> Reformulation:
    found = structure.graph_model(piece, board)
    if isinstance(found, structure.Lines):  # the minimum-cost flow scales costs by its vertices
        scale = int(board.max()) * board.size
        require(at_most(10**17, scale, "as the greatest weight times the cells"))

    def solve(seconds: float | None) -> Answer:
        if isinstance(found, structure.Lines):
            return _matching(board, found)
        return _minimum_cut(board, found) if is_weighted(board) else _konig(board, found)

    return Reformulation(
        graph_legends.size(board, found), solve, partial(graph_legends.legend, board, found)
    )


def _matching(board: Board, found: structure.Lines) -> Answer:
    graph, weights = Bipartite(2 * board.size, found.left, found.right), board.ravel()[found.cells]
    if is_weighted(board):
        matched = heaviest_matching(graph, weights)
        prices = cliques.line_prices(found, weights, matched, board.size)
    else:
        matched, cover = matching_and_cover(graph)
        prices = cover.astype(np.int64)
    return cliques.answer_from_lines(board, found, matched, prices)


def _konig(board: Board, found: structure.TwoSides) -> Answer:
    matched, cover = matching_and_cover(Bipartite(board.size, found.left, found.right))
    return cliques.answer_from_sides(board, found, matched.astype(np.int64), ~cover)


def _minimum_cut(board: Board, found: structure.TwoSides) -> Answer:
    """The source pays each left cell and each right cell pays the sink; no conflict can be cut."""
    weights, free = board.ravel(), np.flatnonzero(board >= 0)
    on_left = found.on_left[free]
    tails = np.concatenate([found.left, np.where(on_left, board.size, free)])
    heads = np.concatenate([found.right, np.where(on_left, free, board.size + 1)])
    capacities = np.concatenate([weights[found.left] + 1, weights[free]])  # more than can arrive
    flows, source_side = max_flow(board.size, tails, heads, capacities)
    return cliques.answer_from_sides(
        board, found, flows[: len(found.left)], source_side == found.on_left
    )
