"""Groups of cells that all attack each other: for CP-SAT's constraints, and for certificates."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from cpsolve.contest.grid.cells import Board, Offset, cells
from cpsolve.contest.packing import packing
from cpsolve.contest.placement.rules import Piece, forward, lines
from cpsolve.core.types import Cell, Certificate
from cpsolve.models.data import Sum
from cpsolve.models.model import Model

REASONS = {
    "piece": "true where a piece stands on that free cell",
    "line": "the cells of one ray between walls hold at most one piece",
    "cluster": "cells that are all a step apart hold at most one piece",
    "solution": "pieces stand on the cells whose variables are true",
}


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
    for number, (family, group) in enumerate(
        sorted(candidates, key=lambda candidate: -len(candidate[1]))
    ):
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


def of_model(model: Model, certificate: Certificate) -> Certificate:
    """Prices on the model's constraints as the rules take them: on groups of cells."""
    data, cell_of = model.data, list[Any](model.decisions)
    denominator = int(certificate["denominator"])
    groups = [
        (data.constraints[row["constraint"]].variables, int(row["price"]))
        for row in certificate["rows"]
    ]
    groups += [(clique["literals"], int(clique["price"])) for clique in certificate["cliques"]]

    # Whatever the groups leave of a cell's weight is paid by a group of that cell alone.
    terms = (data.objective or Sum()).terms
    unpaid = Counter({variable: weight * denominator for weight, variable in terms})
    for variables, cost in groups:
        unpaid.subtract(dict.fromkeys(variables, cost))
    groups += [([variable], rest) for variable, rest in unpaid.items() if rest > 0]

    priced = [
        {"cells": [list(cell_of[variable]) for variable in group], "price": cost}
        for group, cost in groups
    ]
    if denominator > 1:
        return {"cliques": priced, "denominator": denominator}
    return {"cliques": priced}


def packing_model(piece: Piece, board: Board) -> Model:
    """The placement as plain data for the derived DP, built without CP-SAT."""
    in_line = (group for _, group in covering(Piece(rays=piece.rays), board)) if piece.rays else ()
    return packing("piece", board >= 0, board, piece.steps, in_line, REASONS["solution"])
