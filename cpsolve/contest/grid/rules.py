"""The rules of a problem on a board, where a solution is a grid of flags."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import index
from typing import Any

import numpy as np

from cpsolve.contest.grid.cells import Board, Solution, cells, mark
from cpsolve.core.answers import OutputError
from cpsolve.core.errors import RuleError
from cpsolve.core.picture import Picture
from cpsolve.core.reach import subsets
from cpsolve.core.text import shorten
from cpsolve.core.types import Cell, Certificate, Chosen, Flags, Key
from cpsolve.core.values import plain
from cpsolve.solving.rules import ChoiceRules


@dataclass(frozen=True)
class GridRules(ChoiceRules):
    """The `Rules` of a board problem, put together from that problem's own functions."""

    scorer: Callable[[Board, Solution], int]
    checker: Callable[[Board, Certificate], int]
    drawer: Callable[[Board, Solution], list[str]]
    painter: Callable[[Board, Solution, Certificate | None], Picture]
    symbols: Mapping[str, int]  # the judge's, which will do in a drawing as well as ours
    usable: Callable[[Board], Flags] = np.copy  # the cells that a valid solution may use
    presenter: Callable[[Board], Board] = np.copy  # the board as a user's model gets it
    writer: Callable[[dict[str, Any]], dict[str, Any]] = dict  # of a certificate, for JSON
    glyphs: str = "Oo.xX#"  # the first is a true cell
    impossible: str = "-1"
    integers = False
    always_solvable = True  # by no pieces at all, or by cutting along the rows

    def score(self, instance: Board, solution: Any) -> int:
        """What the solution is worth. Raises `RuleError` if it is no valid grid of flags."""
        is_grid = isinstance(solution, np.ndarray) and solution.dtype == np.bool_
        if not is_grid or solution.shape != instance.shape:
            raise RuleError("it is not a grid of the board's size")
        return self.scorer(instance, solution)

    def bound(self, instance: Board, certificate: Certificate) -> int:
        """The score that the certificate shows nothing beats."""
        return self.checker(instance, certificate)

    def solution(self, instance: Board, chosen: frozenset[Any]) -> Solution:
        """The grid that is true on the chosen cells."""
        return mark(instance.shape, chosen)

    def chosen(self, solution: Solution) -> Chosen:
        """The cells on which the solution is true."""
        return frozenset(cells(solution))

    def pieces(self, instance: Board, solution: Solution) -> int:
        """On how many cells the solution is true."""
        return int(solution.sum())

    def key(self, instance: Board, key: Any) -> Cell:
        """A user's key as (row, column). Raises `RuleError` if it is no cell of the board."""
        try:
            row, column = map(index, key)
        except (TypeError, ValueError):
            raise RuleError(f"the key {shorten(repr(key))} is not a (row, column)") from None
        rows, columns = instance.shape
        if not (0 <= row < rows and 0 <= column < columns):
            raise RuleError(f"the key {(row, column)} is outside the {rows}×{columns} board")
        return row, column

    def candidates(
        self, instance: Board, keys: Callable[[], Sequence[Key]], most: int
    ) -> Iterator[Solution]:
        """Every subset of the usable cells, or a `ReachError` if there are over `most`."""
        return (
            self.solution(instance, chosen)
            for chosen in subsets(cells(self.usable(instance)), most)
        )

    def for_model(self, instance: Board) -> Board:
        """A copy of the board, as a user's model gets it."""
        return self.presenter(instance)

    def draw(self, instance: Board, solution: Solution) -> list[str]:
        """The solution on its board, as rows of text."""
        return self.drawer(instance, solution)

    def read(self, instance: Board, drawing: Sequence[Any]) -> Solution:
        """The solution in a drawing, or in rows of 0 and 1. Raises `OutputError` on a misfit."""
        if not all(isinstance(row, str) for row in drawing):
            nested = plain(list(drawing))
            if not all(isinstance(row, list) for row in nested):
                raise OutputError("the solution is not a list of rows")
            if all(type(cell) in (int, bool) and cell in (0, 1) for row in nested for cell in row):
                if list(map(len, nested)) == [instance.shape[1]] * len(instance):
                    return np.array(nested, dtype=bool)
            elif not all(isinstance(cell, str) for row in nested for cell in row):
                raise OutputError("a drawing's cells are all characters, or all 0 and 1")
            drawing = ["".join(map(str, row)) for row in nested]
        rows = ["".join(row.split()).replace("o", "O") for row in drawing]
        if list(map(len, rows)) != [instance.shape[1]] * len(instance):
            size = f"{len(instance)} rows of {instance.shape[1]} cells"
            raise OutputError(f"the drawing is not {size}")
        solution: Solution = np.array([list(row) for row in rows]) == self.glyphs[0]
        self._check_cells(instance, rows, solution)
        return solution

    def _check_cells(self, instance: Board, rows: list[str], solution: Solution) -> None:
        """Each cell must be drawn as we would draw it, or by the judge's symbol for its value."""
        for r, (row, ours) in enumerate(zip(rows, self.draw(instance, solution), strict=True)):
            if row == ours:
                continue
            for c in range(len(row)):
                if row[c] != ours[c] and self.symbols.get(row[c]) != instance[r, c]:
                    raise OutputError(f"the drawing has {row[c]!r} at {(r, c)}, not {ours[c]!r}")

    def picture(
        self, instance: Board, solution: Solution | None, certificate: Certificate | None
    ) -> Picture:
        """The solution on its board, or the board alone if there is no solution."""
        if solution is None:
            empty = self.painter(instance, mark(instance.shape, ()), None)
            return replace(empty, caption="", strips=())
        return self.painter(instance, solution, certificate)

    def stored(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The certificate as JSON holds it."""
        return self.writer(certificate)
