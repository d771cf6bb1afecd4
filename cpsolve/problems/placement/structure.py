"""Which reformulation a board allows. It depends on the board as well as on the piece."""

from collections import deque
from itertools import combinations
from typing import NamedTuple

import numpy as np
import numpy.ma  # `np.unique` would load it on first use, and so inside a timed run

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Cell, Flags, Integers, Shape
from cpsolve.grid.cells import Board
from cpsolve.problems.placement.rules import Offset, Piece, lines, pairs


class Lines(NamedTuple):
    """Cells conflict exactly when they share a line of one of two families: a matching.

    Each free cell is an edge from its line in the first family to its line in the second. A line
    is numbered by its first cell, plus the board's size in the second family.
    """

    rays: tuple[Offset, ...]  # if there is just one, each cell is its own line of the second family
    cells: Integers
    left: Integers
    right: Integers


class TwoSides(NamedTuple):
    """The conflict graph is bipartite. Conflict i joins the cells left[i] and right[i]."""

    on_left: Flags
    left: Integers
    right: Integers


class OddCycle(NamedTuple):
    """Each cell attacks the next, and the last the first, so no two sides can part them."""

    cells: list[Cell]


Structure = Lines | TwoSides | OddCycle


def graph_model(piece: Piece, board: Board) -> Lines | TwoSides:
    found = find(piece, board)
    if isinstance(found, OddCycle):
        raise ReachError("the conflicts are neither two families of lines nor bipartite")
    return found


def find(piece: Piece, board: Board) -> Structure:
    shape = board.shape
    free = np.flatnonzero(board >= 0)
    families = {ray: lines(board, ray) for ray in piece.rays}
    stepping = [pairs(board >= 0, step) for step in piece.steps]
    # A line's cells all conflict. It is enough to pair each with the line's first free cell: for
    # the matching, since a clique of edges in a bipartite graph is a star; and for the two
    # sides, since a line of three is an odd cycle already.
    along = [_from_first(free, line) for line in families.values()]
    if found := _two_families(free, families, stepping, along, board.size):
        return found
    for first, later in along:
        if len(first) and (times := np.bincount(first)).max() > 1:
            triangle = [times.argmax(), *later[first == times.argmax()][:2]]
            return OddCycle([divmod(int(cell), shape[1]) for cell in triangle])
    edges = np.concatenate(
        [np.zeros((2, 0), dtype=np.int64), *map(np.array, stepping + along)], axis=1
    )
    one, other = np.divmod(np.unique(edges[0] * board.size + edges[1]), board.size)
    return _two_sides(shape, one, other)


def _from_first(free: Integers, line: Integers) -> tuple[Integers, Integers]:
    _, first, own = np.unique(line[free], return_index=True, return_inverse=True)
    starts = free[first][own]
    return starts[starts != free], free[starts != free]


def _two_families(
    free: Integers,
    families: dict[Offset, Integers],
    stepping: list[tuple[Integers, Integers]],
    along: list[tuple[Integers, Integers]],
    size: int,
) -> Lines | None:
    for rays in combinations(families, min(len(families), 2)) if families else ():
        both = [*(families[ray] for ray in rays), np.arange(size)][:2]
        steps_fit = all(
            ((both[0][a] == both[0][b]) | (both[1][a] == both[1][b])).all() for a, b in stepping
        )
        # No other line may leave its first family's line at one cell and its second's at another.
        lines_fit = all(
            not np.isin(*(first[line[first] != line[later]] for line in both)).any()
            for first, later in along
        )
        if steps_fit and lines_fit:
            return Lines(rays, free, both[0][free], size + both[1][free])
    return None


def _two_sides(shape: Shape, one: Integers, other: Integers) -> TwoSides | OddCycle:
    row, column = np.indices(shape).reshape(2, -1)
    usual = (parity % 2 == 0 for parity in (row + column, column, row))
    sides = next((it for it in usual if (it[one] != it[other]).all()), None)
    found = _search_sides(shape, one, other) if sides is None else sides
    if isinstance(found, OddCycle):
        return found
    return TwoSides(found, np.where(found[one], one, other), np.where(found[one], other, one))


def _search_sides(shape: Shape, one: Integers, other: Integers) -> Flags | OddCycle:
    """Breadth first, each cell on the other side from its parent, until two neighbours clash."""
    tails, heads = np.concatenate([one, other]), np.concatenate([other, one])
    order, size = tails.argsort(kind="stable"), shape[0] * shape[1]
    neighbours, starts = heads[order], np.searchsorted(tails[order], np.arange(size + 1)).tolist()
    parent, on_left = [-1] * size, [True] * size
    for root in range(size):
        if parent[root] >= 0:
            continue
        parent[root], queue = root, deque([root])
        while queue:
            cell = queue.popleft()
            for near in neighbours[starts[cell] : starts[cell + 1]].tolist():
                if parent[near] < 0:
                    parent[near], on_left[near] = cell, not on_left[cell]
                    queue.append(near)
                elif on_left[near] == on_left[cell]:
                    up, down = [cell], [near]  # equally deep: climb to their common ancestor
                    while up[-1] != down[-1]:
                        up.append(parent[up[-1]])
                        down.append(parent[down[-1]])
                    return OddCycle([divmod(it, shape[1]) for it in up[::-1] + down[:-1]])
    return np.array(on_left)
