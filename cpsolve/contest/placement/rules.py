"""Pieces that must not attack each other. A board holds each free cell's weight, HOLE or WALL.

A step attacks over anything. A ray attacks at every multiple of its offset, up to a wall.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from cpsolve.contest.grid.cells import Board, Offset, Solution, pairs
from cpsolve.contest.pieces import forbid
from cpsolve.core.certificates import part, price
from cpsolve.core.errors import RuleError
from cpsolve.core.types import Cell, Certificate, Integers

HOLE, WALL = -1, -2


class Piece(NamedTuple):
    """Each offset implies its opposite, and is kept as the one that leads on in reading order."""

    steps: tuple[Offset, ...] = ()
    rays: tuple[Offset, ...] = ()


def forward(offsets: Iterable[Offset]) -> tuple[Offset, ...]:
    """Each offset or its opposite, whichever leads on in reading order; sorted, with no repeats."""
    return tuple(sorted({max((down, right), (-down, -right)) for down, right in offsets}))


def count_free(board: Board) -> int:
    """How many cells are neither holes nor walls."""
    return int(np.count_nonzero(board >= 0))


def lines(board: Board, ray: Offset) -> Integers:
    """For each cell, the first cell of its line: where the ray, followed backwards, is stopped."""
    start = np.arange(board.size)
    earlier, later = pairs(board != WALL, ray)
    start[later] = earlier
    while (start[start] != start).any():
        start = start[start]
    return start


def score(piece: Piece, board: Board, placed: Solution) -> int:
    """The weight of the pieces, if all stand on free cells and no two attack each other."""
    forbid(placed & (board < 0), "the piece at {} is not on a free cell")
    clashes = [pairs(placed, step) for step in piece.steps]
    at = np.flatnonzero(placed)
    for ray in piece.rays:
        line = lines(board, ray)
        by_line = at[line[at].argsort(kind="stable")]
        shared = line[by_line[:-1]] == line[by_line[1:]]
        clashes.append((by_line[:-1][shared], by_line[1:][shared]))
    for ones, others in clashes:
        if len(ones):
            one, other = (divmod(int(places[0]), board.shape[1]) for places in (ones, others))
            raise RuleError(f"the pieces at {one} and {other} attack each other")
    return int(board[placed].sum())


def bound(piece: Piece, board: Board, certificate: Certificate) -> int:
    """A clique holds one piece at most, and the cliques on a cell pay for its weight.

    So no placement weighs more than all the prices together. They may have a denominator.
    """
    steps = {*piece.steps, *((-down, -right) for down, right in piece.steps)}
    families: list[Any] = [lines(board, ray).reshape(board.shape).tolist() for ray in piece.rays]
    weights, paid, total = board.tolist(), Counter[Cell](), 0

    def in_line(group: Iterable[Cell]) -> bool:
        return any(len({line[r][c] for r, c in group}) == 1 for line in families)

    cliques = part(certificate, "cliques")
    if (denominator := price(certificate.get("denominator", 1))) < 1:
        raise RuleError("its denominator is not positive")
    for clique in cliques:
        group, cost = _read_clique(clique, weights)
        for one, other in () if in_line(group) else combinations(group, 2):
            if (other[0] - one[0], other[1] - one[1]) not in steps and not in_line((one, other)):
                raise RuleError(f"the cells {one} and {other} of a clique do not attack each other")
        total += cost
        for cell in group:
            paid[cell] += cost
    for cell in (
        (r, c) for r, row in enumerate(weights) for c, weight in enumerate(row) if weight > 0
    ):
        if paid[cell] < weights[cell[0]][cell[1]] * denominator:
            raise RuleError(f"the cliques on the cell {cell} do not pay for its weight")
    return total // denominator


def _read_clique(clique: Any, weights: list[list[int]]) -> tuple[list[Cell], int]:
    group = []
    for cell in part(clique, "cells"):
        match cell:
            case [int(r), int(c)] if (
                0 <= r < len(weights) and 0 <= c < len(weights[0]) and weights[r][c] >= 0
            ):
                group.append((r, c))
            case _:
                raise RuleError("a clique holds something other than a free cell")
    assert isinstance(clique, Mapping)
    cost = price(clique.get("price"))
    if cost < 0 or len(set(group)) < len(group):
        raise RuleError("a clique has a negative price, or holds a cell twice")
    return group, cost
