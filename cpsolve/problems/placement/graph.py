"""The matching or the cut that `structure` finds, in networkx. Vertices are its numbers."""

from functools import partial

import networkx as nx
import numpy as np

from cpsolve.core.method import Answer, Reformulation
from cpsolve.core.reach import at_most, require
from cpsolve.engines import graphs
from cpsolve.grid.cells import Board
from cpsolve.problems.placement import cliques, graph_legends, structure
from cpsolve.problems.placement.formats import is_weighted
from cpsolve.problems.placement.rules import Piece


def found_model(piece: Piece, board: Board) -> Reformulation:
    found = structure.graph_model(piece, board)
    if isinstance(found, structure.Lines) and is_weighted(board):  # by blossoms, which are slow
        require(at_most(2_500, len(found.cells), "weighted cells"))
    edges = list(zip(found.left.tolist(), found.right.tolist(), strict=True))

    def solve(seconds: float | None) -> Answer:
        if isinstance(found, structure.Lines):
            return _matching(board, found, edges)
        return (_minimum_cut if is_weighted(board) else _konig)(board, found, edges)

    return Reformulation(
        graph_legends.size(board, found), solve, partial(graph_legends.legend, board, found)
    )


def _matching(board: Board, found: structure.Lines, edges: list[tuple[int, int]]) -> Answer:
    weights = board.ravel()[found.cells]
    graph: nx.Graph[int] = nx.Graph()
    for index in weights.argsort(kind="stable").tolist():  # of parallel edges, the heaviest stays
        graph.add_edge(*edges[index], weight=int(weights[index]), index=index)
    if is_weighted(board):
        chosen = list(nx.max_weight_matching(graph))
    else:
        chosen, _ = graphs.matching_and_cover(graph, sorted(set(found.left.tolist())))
    matched = np.zeros(len(edges), dtype=bool)
    matched[[graph.edges[pair]["index"] for pair in chosen]] = True
    prices = cliques.line_prices(found, weights, matched, board.size)
    return cliques.answer_from_lines(board, found, matched, prices)


def _konig(board: Board, found: structure.TwoSides, edges: list[tuple[int, int]]) -> Answer:
    chosen, cover = graphs.matching_and_cover(nx.Graph(edges), sorted(set(found.left.tolist())))
    matched = np.fromiter(map(set(chosen).__contains__, edges), dtype=np.int64)
    return cliques.answer_from_sides(
        board, found, matched, ~np.isin(range(board.size), list(cover))
    )


def _minimum_cut(board: Board, found: structure.TwoSides, edges: list[tuple[int, int]]) -> Answer:
    network: nx.DiGraph[int] = nx.DiGraph(edges)
    network.add_nodes_from([graphs.SOURCE, graphs.SINK])
    for cell in np.flatnonzero(board >= 0).tolist():
        arc = (graphs.SOURCE, cell) if found.on_left[cell] else (cell, graphs.SINK)
        network.add_edge(*arc, capacity=board.item(cell))
    flow, source_side = graphs.flow_and_cut(network)
    shared = np.array([flow(*edge) for edge in edges], dtype=np.int64)
    kept = np.isin(range(board.size), list(source_side)) == found.on_left
    return cliques.answer_from_sides(board, found, shared, kept)
