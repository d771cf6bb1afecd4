"""A board's conflicts handed to `derive` as arrays. A large board never becomes a `CpModel`."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np

from cpsolve.contest.grid.cells import Board, name, pairs
from cpsolve.contest.placement.rules import Piece, lines
from cpsolve.core.errors import ReachError
from cpsolve.core.legend import Legend
from cpsolve.core.picture import Link
from cpsolve.core.text import shorten
from cpsolve.core.types import Cell, Integers
from cpsolve.derive.graphs import legend, structure
from cpsolve.derive.graphs.rows import Rows
from cpsolve.derive.graphs.solve import Solved, solve
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.solvers.arrays import Library


def found_model(piece: Piece, library: Library, board: Board) -> Reformulation:
    """The best placement, by a matching or a cut. Raises `ReachError` if neither applies."""
    places, found = np.argwhere(board >= 0), _find(piece, board)
    if isinstance(found, structure.Obstacle):
        raise ReachError("the conflicts are neither two families of lines nor bipartite")

    solved_graph = cache(partial(solve, found, library))  # the legend shows the very same flow

    def run(seconds: float | None) -> Answer:
        solved = solved_graph()
        assert solved is not None  # no pieces at all is a placement
        placed = np.zeros(board.shape, dtype=bool)
        placed[board >= 0] = solved.values
        return Answer(placed, {"cliques": list(_cliques(found, solved, places))})

    def cell(variable: int) -> Cell:
        return int(places[variable, 0]), int(places[variable, 1])

    def describe(answer: Answer | None) -> Legend:
        naming = legend.Naming(
            lambda variable: (name("cell", cell(variable)), [cell(variable)]),
            lambda row: name(f"line{row}", cell(found.rows.members(row)[0])),
        )
        return legend.of_graph(found, naming, solved_graph() if answer else None)

    return Reformulation(legend.size(found), run, describe)


def finding(piece: Piece, board: Board) -> Link:
    """Which reformulation the board allows, with the cells that rule one out."""
    found = _find(piece, board)
    if not isinstance(found, structure.Obstacle):
        return Link([], legend.summary(found))
    cycle = [(row, column) for row, column in np.argwhere(board >= 0)[found.cycle].tolist()]
    odd = f"{shorten(' – '.join(map(str, cycle)), 400)} is an odd cycle of {len(cycle)} attacks"
    return Link(cycle, f"the conflicts are not bipartite: {odd}, so it takes a search or a DP")


def _find(piece: Piece, board: Board) -> structure.Cut | structure.Network | structure.Obstacle:
    """A row for each line of each ray, and for each two cells that are a step apart."""
    free = board >= 0
    variable, count = np.cumsum(free) - 1, int(free.sum())
    rows: list[Integers] = [np.zeros(0, dtype=np.int64)]
    members = rows.copy()
    for ray in piece.rays:
        line = lines(board, ray)[free.ravel()]
        members.append(order := line.argsort(kind="stable"))
        rows.append(np.diff(line[order], prepend=-1) != 0)
    # Each pair of cells a step apart is packed into one number, so that the pairs can be sorted.
    keys = [
        rows[0],  # empty, so that there is something to concatenate if the piece has no steps
        *(
            variable[one] * count + variable[other]
            for one, other in (pairs(free, step) for step in piece.steps)
        ),
    ]
    members.append(
        np.stack(np.divmod(np.sort(np.concatenate(keys)), max(count, 1)), axis=1).ravel()
    )
    rows.append(np.arange(len(members[-1])) % 2 == 0)
    packing = Rows.packing(
        board[free], np.cumsum(np.concatenate(rows)) - 1, np.concatenate(members)
    )
    row, column = np.nonzero(free)
    parities = [coordinate % 2 == 1 for coordinate in (row + column, column, row)]
    found = structure.find(packing, parities, cut_first=not piece.rays)
    general = isinstance(found, structure.Network) and found.turned is None
    return structure.obstacle(packing) if general else found  # that would have no certificate


def _cliques(
    found: structure.Cut | structure.Network, solved: Solved, places: Integers
) -> Iterator[dict[str, object]]:
    """The rows that have a price. Each cell pays for whatever is left of its own weight."""
    assert solved.prices is not None
    rows = found.rows
    entries = np.flatnonzero(solved.prices[rows.row])
    if isinstance(found, structure.Cut):  # a pair is written from the first side to the second
        entries = entries[np.lexsort((found.negated[rows.variable[entries]], rows.row[entries]))]
    else:  # each family's lines are written in the order of their first free cells
        first = np.full(len(rows.limits), len(rows.weights))
        np.minimum.at(first, own := rows.row[entries], rows.variable[entries])
        entries = entries[np.lexsort((own, first[own], np.asarray(found.turned)[own]))]
    row, variable, rest = rows.row[entries], rows.variable[entries], rows.weights.copy()
    np.subtract.at(rest, variable, solved.prices[row])
    firsts, members = np.flatnonzero(np.diff(row, prepend=-1)), places[variable].tolist()
    spans = pairwise([*firsts.tolist(), len(row)])
    priced = list(zip(spans, solved.prices[row[firsts]].tolist(), strict=True))
    yield from ({"cells": members[start:stop], "price": cost} for (start, stop), cost in priced)
    alone = zip(places[rest > 0].tolist(), rest[rest > 0].tolist(), strict=True)
    yield from ({"cells": [cell], "price": cost} for cell, cost in alone)
