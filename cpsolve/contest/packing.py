"""Pieces that must not conflict, as a model for the derived DP. It needs no CP-SAT."""

from collections.abc import Iterable, Sequence

import numpy as np

from cpsolve.contest.grid.cells import Offset, cells, name, pairs
from cpsolve.core.types import Cell, Flags, Integers
from cpsolve.models.data import BOOLEAN, Constraint, ModelData, Sum, single
from cpsolve.models.model import Model


def packing(
    family: str,
    free: Flags,
    weights: Integers,
    steps: Sequence[Offset],
    lines: Iterable[list[Cell]],
    way_back: str,
) -> Model:
    """A boolean for each free cell: no two that are a step apart, and at most one in each line.

    They are declared by rows or by columns, whichever keeps a step's two ends nearer.
    """
    rows, columns = free.shape
    by_rows = max((down * columns + abs(right) for down, right in steps), default=0)
    by_columns = max((abs(right) * rows + down for down, right in steps), default=0)
    lines = list(lines)
    turned = by_columns < by_rows and not lines
    places = [cell[::-1] for cell in cells(free.T)] if turned else cells(free)
    free_so_far = free.T.cumsum().reshape(columns, rows).T if turned else free.cumsum()
    variable = free_so_far.ravel() - 1  # of each free cell, by row·columns + column
    flags = {cell: single(index) for index, cell in enumerate(places)}

    limits = [
        Constraint("at_most_one", [flags[cell] for cell in line], name="line") for line in lines
    ]
    if steps:
        apart = variable[np.hstack([pairs(free, step) for step in steps]).T]
        limits.append(Constraint("conflicts", list(flags.values()), apart, name="a step apart"))
    worth = (weights.T[free.T] if turned else weights[free]).tolist()
    goal = Sum(tuple([(weight, index) for index, weight in enumerate(worth) if weight]))
    data = ModelData([name(family, cell) for cell in places], [BOOLEAN] * len(places), limits, goal)
    return Model(data, flags, {"solution": way_back})
