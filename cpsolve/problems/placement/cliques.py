"""Groups of cells that all attack each other: for CP-SAT's constraints, and for certificates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from cpsolve.core.method import Answer
from cpsolve.core.types import Cell, Flags, Integers
from cpsolve.grid.cells import Board, cells
from cpsolve.problems.placement.rules import Offset, Piece, forward, lines
from cpsolve.problems.placement.structure import Lines, TwoSides


def covering(piece: Piece, board: Board) -> Iterator[tuple[str, list[Cell]]]:
    """Cliques that between them hold every conflict, each with its family."""
    free = cells(board >= 0)
    candidates: list[tuple[str, list[Cell]]] = []
    for ray in piece.rays:
        line, members = lines(board, ray).reshape(board.shape), defaultdict(list)
        for cell in free:
            members[line.item(cell)].append(cell)
        candidates += (("line", group) for group in members.values())
    for pattern in step_patterns(piece.steps):
        placed = defaultdict(list)  # every shift of the pattern that touches a free cell
        for row, column in free:
            for down, right in pattern:
                placed[row - down, column - right].append((row, column))
        candidates += (("cluster", group) for group in placed.values() if len(group) > 1)

    holding: defaultdict[Cell, set[int]] = defaultdict(set)
    for number, (family, group) in enumerate(sorted(candidates, key=lambda it: -len(it[1]))):
        if len(group) > 1 and not set.intersection(*(holding[cell] for cell in group)):
            for cell in group:
                holding[cell].add(number)
            yield family, group


def step_patterns(steps: tuple[Offset, ...]) -> Iterator[list[Offset]]:
    """Shapes whose cells are all a step apart, such as a king's 2×2, until each step is in one."""
    both_ways, covered = {*steps, *((-down, -right) for down, right in steps)}, set[Offset]()
    for step in steps:
        if step not in covered:
            pattern = [(0, 0), step]
            for down, right in sorted(both_ways):
                if all((down - r, right - c) in both_ways for r, c in pattern):
                    pattern.append((down, right))
            covered.update(forward((a - c, b - d) for (a, b), (c, d) in combinations(pattern, 2)))
            yield pattern


def answer_from_lines(board: Board, found: Lines, matched: Flags, prices: Integers) -> Answer:
    """The matched cells, certified by the lines that have a price."""
    members = defaultdict(list)
    for side in (found.left, found.right):
        priced = prices[side] > 0
        for line, cell in zip(side[priced].tolist(), found.cells[priced].tolist(), strict=True):
            members[line].append(cell)
    groups = ((group, int(prices[line])) for line, group in members.items())
    return _answer(board, found.cells[matched], groups)._replace(witness=(matched, prices))


def line_prices(found: Lines, weights: Integers, matched: Flags, size: int) -> Integers:
    """The duals of a maximum-weight matching: each cell's two lines pay for its weight.

    A matched cell's weight starts on its left line, and shifts right only as far as it must. This
    settles because no alternating path or cycle gains weight.
    """
    prices = np.zeros(2 * size, dtype=np.int64)
    for _ in range(int(matched.sum()) + 2):
        prices[found.left[matched]] = weights[matched] - prices[found.right[matched]]
        owed = weights - prices[found.left]
        if (owed <= prices[found.right]).all():
            break
        np.maximum.at(prices, found.right, owed)
    return prices


def answer_from_sides(board: Board, found: TwoSides, shared: Integers, kept: Flags) -> Answer:
    """The kept cells. Conflict i is priced shared[i], and each cell pays for the rest of itself."""
    rest = board.ravel().clip(min=0)
    for side in (found.left, found.right):
        np.subtract.at(rest, side, shared)
    used, alone = np.flatnonzero(shared), np.flatnonzero(rest)
    ends = np.stack([found.left[used], found.right[used]], axis=1).tolist()
    groups = [
        *zip(ends, shared[used].tolist(), strict=True),
        *zip(alone[:, None].tolist(), rest[alone].tolist(), strict=True),
    ]
    return _answer(board, np.flatnonzero(kept & (board.ravel() >= 0)), groups)._replace(
        witness=(shared, kept)
    )


def _answer(board: Board, placed: Integers, groups: Iterable[tuple[list[int], int]]) -> Answer:
    solution, columns = np.zeros(board.shape, dtype=bool), board.shape[1]
    solution.ravel()[placed] = True
    cliques = [
        {"cells": [[it // columns, it % columns] for it in group], "price": cost}
        for group, cost in groups
    ]
    return Answer(solution, {"cliques": cliques})
