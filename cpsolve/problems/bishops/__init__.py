"""Bishops: Baekjoon 1799."""

from typing import TYPE_CHECKING

import numpy as np

from cpsolve.core.late import LateModule, ready
from cpsolve.core.method import Evidence, Method
from cpsolve.core.model import ModelLoader
from cpsolve.core.problem import Problem
from cpsolve.core.reach import at_most
from cpsolve.grid.cells import Board
from cpsolve.grid.inputs import GridGenerator, GridReader
from cpsolve.grid.rules import GridRules
from cpsolve.problems import pieces
from cpsolve.problems.bishops import boards, rules
from cpsolve.problems.derived import own_methods

if TYPE_CHECKING:
    from cpsolve.problems.bishops import counting as late_counting
    from cpsolve.problems.bishops import cpsat as late_cpsat
    from cpsolve.problems.bishops import flow as late_flow
    from cpsolve.problems.bishops import graph as late_graph
    from cpsolve.problems.bishops import masks as late_masks
    from cpsolve.problems.bishops import mistakes as late_mistakes
else:
    late_counting = LateModule("cpsolve.problems.bishops.counting")
    late_cpsat = LateModule("cpsolve.problems.bishops.cpsat")
    late_flow = LateModule("cpsolve.problems.bishops.flow")
    late_graph = LateModule("cpsolve.problems.bishops.graph")
    late_masks = LateModule("cpsolve.problems.bishops.masks")
    late_mistakes = LateModule("cpsolve.problems.bishops.mistakes")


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
        "cpsat", "one per diagonal", ready(late_cpsat.one_per_diagonal), _model_skip_reason
    ),
    ModelLoader(
        "cpsat-pairs", "pairwise conflicts", ready(late_cpsat.pairwise), _pairs_skip_reason
    ),
)

PROBLEM = Problem(
    name="bishops",
    aliases=("1799",),
    statement="Put the most bishops on the allowed squares so that no two share a diagonal.",
    reader=GridReader(boards.FORMAT, boards.EXAMPLE),
    generator=GridGenerator(boards.FORMAT, boards.JUDGE, boards.families, pieces.simpler),
    rules=_RULES,
    models=_MODELS,
    methods=(
        Method(
            "bitmask",
            "backtracking by colour",
            ready(late_masks.backtracking),
            late_masks.backtracking_skip_reason,
        ),
        Method(
            "bitmask-fast",
            "DP over diagonals",
            ready(late_masks.diagonal_dp),
            late_masks.diagonal_dp_skip_reason,
        ),
        *own_methods(_MODELS, _RULES),
        Method(
            "networkx",
            "diagonal matching",
            ready(late_graph.diagonal_matching),
            _model_skip_reason,
            "graph",
            evidence=Evidence.CERTIFICATE,
        ),
        Method(
            "flow",
            "diagonal matching, tuned",
            ready(late_flow.diagonal_matching),
            kind="graph",
            quick_cells=40_000,
            evidence=Evidence.CERTIFICATE,
        ),
    ),
    counter=late_counting.counter,
    mistakes=late_mistakes.mistakes,
)
