"""Bishops: Baekjoon 1799."""

import numpy as np

from cpsolve.contest import pieces
from cpsolve.contest.bishops import boards, masks, mistakes, rules
from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.inputs import GridGenerator, GridReader
from cpsolve.contest.grid.rules import GridRules
from cpsolve.contest.menus import board_menu, by_graph, by_masks, on_solvers
from cpsolve.contest.problem import Problem
from cpsolve.core.reach import at_most
from cpsolve.solving.menu import Methods
from cpsolve.solving.method import Function, ModelLoader


def _model_skip_reason(board: Board) -> str | None:
    return at_most(1_000_000, int(board.sum()), "allowed squares")


def _pairs_skip_reason(board: Board) -> str | None:
    row, column = np.nonzero(board)
    lengths = np.concatenate(
        [np.bincount(row + column), np.bincount(row - column + board.shape[1])]
    )
    pairs = int((lengths * (lengths - 1) // 2).sum())
    return _model_skip_reason(board) or at_most(100_000, pairs, "conflicting pairs")


_RULES = GridRules(rules.score, rules.bound, pieces.draw, rules.picture, boards.FORMAT.symbols)
_MODELS = (
    ModelLoader(
        "cpsat",
        "one per diagonal",
        Function(f"{__name__}.cpsat:one_per_diagonal").load,
        _model_skip_reason,
    ),
    ModelLoader(
        "cpsat-pairs",
        "pairwise conflicts",
        Function(f"{__name__}.cpsat:pairwise").load,
        _pairs_skip_reason,
    ),
)
_COUNTER = by_masks(
    "bitmask",
    f"{__name__}.counting:diagonal_dp",
    "DP over diagonals",
    masks.diagonal_dp_skip_reason,
)
_METHODS = (
    by_masks(
        "bitmask",
        f"{__name__}.masks:backtracking",
        "backtracking by colour",
        masks.backtracking_skip_reason,
    ),
    by_masks(
        "bitmask-fast",
        f"{__name__}.masks:diagonal_dp",
        "DP over diagonals",
        masks.diagonal_dp_skip_reason,
    ),
    *on_solvers(_MODELS),
    by_graph(
        "networkx",
        Function(f"{__name__}.graph:diagonal_matching"),
        "diagonal matching",
        _model_skip_reason,
    ),
    by_graph(
        "flow",
        Function(f"{__name__}.flow:diagonal_matching"),
        "diagonal matching, tuned",
        quick_cells=40_000,
    ),
)

PROBLEM = Problem(
    name="bishops",
    statement="Put the most bishops on the allowed squares so that no two share a diagonal.",
    reader=GridReader(boards.FORMAT, boards.EXAMPLE),
    generator=GridGenerator(boards.FORMAT, boards.JUDGE, boards.families, pieces.simpler),
    rules=_RULES,
    menu=board_menu(_MODELS, Methods(_METHODS, defaults=_METHODS[-1:]), _COUNTER),
    mistakes=mistakes.mistakes,
)
