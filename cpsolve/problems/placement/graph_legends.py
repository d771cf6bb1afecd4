"""What the vertices and edges of a found structure stand for."""

import numpy as np

from cpsolve.core.legend import SINK, SOURCE, GraphGoal, Legend, Part, edge, group, terminal
from cpsolve.core.method import Answer
from cpsolve.core.types import Cell
from cpsolve.grid.cells import Board, name
from cpsolve.problems.placement.formats import is_weighted
from cpsolve.problems.placement.rules import count_free
from cpsolve.problems.placement.structure import Lines, TwoSides


def size(board: Board, found: Lines | TwoSides) -> dict[str, int]:
    free = count_free(board)
    if isinstance(found, Lines):
        return {"vertices": len(np.unique(found.left)) + len(np.unique(found.right)), "edges": free}
    terminals = is_weighted(board)
    return {"vertices": free + 2 * terminals, "edges": len(found.left) + free * terminals}


def legend(board: Board, found: Lines | TwoSides, answer: Answer | None) -> Legend:
    if isinstance(found, Lines):
        return _of_lines(board, found, answer)
    return _of_sides(board, found, answer)


def _cell(board: Board, flat: int) -> Cell:
    row, column = divmod(int(flat) % board.size, board.shape[1])
    return row, column


def _of_lines(board: Board, found: Lines, answer: Answer | None) -> Legend:
    weighted = is_weighted(board)

    def named(line: int) -> str:
        return name("first_line" if line < board.size else "second_line", _cell(board, line))

    def vertex(line: int) -> Part:
        members = found.cells[(found.left == line) | (found.right == line)]
        label = "from {},{}".format(*_cell(board, line))
        priced = answer is not None and bool(answer.witness[1][line])
        return Part(named(line), named(line), [_cell(board, it) for it in members], priced, label)

    def square(i: int) -> Part:
        cell = _cell(board, found.cells[i])
        matched = answer is not None and bool(answer.witness[0][i])
        return edge(
            named(found.left[i]),
            named(found.right[i]),
            [cell],
            matched,
            int(board[cell]) if weighted else None,
        )

    along = [
        f"each run along {list(ray)} between walls, named by where it starts" for ray in found.rays
    ]
    reasons = [*along, "each cell by itself"][:2]
    sides = zip(("first lines", "second lines"), reasons, (found.left, found.right), strict=True)
    goal = GraphGoal("maximum-weight matching" if weighted else "maximum matching")
    return Legend(
        [
            *(
                group(
                    "vertex",
                    title,
                    reason,
                    np.unique(side).tolist(),
                    vertex,
                    "priced in the certificate",
                )
                for title, reason, side in sides
            ),
            group(
                "edge",
                "cells",
                "each free cell joins its two lines",
                range(len(found.cells)),
                square,
                "in the matching",
            ),
        ],
        f"find a {goal.optimum}: edges that share no vertex are pieces that share no line",
        "a piece stands on each matched cell",
        goal=goal,
    )


def _of_sides(board: Board, found: TwoSides, answer: Answer | None) -> Legend:
    weighted, free = is_weighted(board), np.flatnonzero(board >= 0)
    left, right = free[found.on_left[free]], free[~found.on_left[free]]

    def vertex(flat: int) -> Part:
        cell, empty = _cell(board, flat), answer is not None and not answer.witness[1][flat]
        return Part(name("cell", cell), name("cell", cell), [cell], empty, "{},{}".format(*cell))

    def conflict(i: int) -> Part:
        one, other = vertex(found.left[i]), vertex(found.right[i])
        matched = not weighted and answer is not None and bool(answer.witness[0][i])
        return edge(one.name, other.name, [*one.cells, *other.cells], matched, arc=weighted)

    def payment(flat: int) -> Part:
        own = vertex(flat)
        ends = (SOURCE, own.name) if found.on_left[flat] else (own.name, SINK)
        return edge(*ends, own.cells, own.chosen, board.item(flat), arc=True)

    sides = [
        group(
            "vertex",
            "first side",
            "free cells of which no two conflict",
            left,
            vertex,
            "left empty",
        ),
        group(
            "vertex",
            "second side",
            "the other free cells; no two of these conflict either",
            right,
            vertex,
            "left empty",
        ),
    ]
    conflicts = range(len(found.left))
    way_back = "pieces stand on the cells that are not left empty"
    if not weighted:
        edges = group(
            "edge",
            "conflicts",
            "the two cells attack each other",
            conflicts,
            conflict,
            "in the matching",
        )
        objective = "find a maximum matching; by Kőnig's theorem, that many cells must stay empty"
        return Legend(
            [*sides, edges], objective, way_back, goal=GraphGoal("maximum matching", len(free), -1)
        )
    groups = [
        terminal(SOURCE, "pays each cell of the first side its weight"),
        *sides,
        terminal(SINK, "is paid the weight of each cell of the second side"),
        group("edge", "weights", "cut where the cell is left empty", free, payment, "in the cut"),
        group(
            "edge",
            "conflicts",
            "unbounded, so one of the two cells must be left empty",
            conflicts,
            conflict,
        ),
    ]
    objective = "find a minimum cut, which is the least weight that must be left empty"
    return Legend(
        groups,
        objective,
        way_back,
        goal=GraphGoal("minimum cut", int(board.ravel()[free].sum()), -1),
    )
