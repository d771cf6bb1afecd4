"""Bishops: Baekjoon 1799."""

from functools import partial

import numpy as np

from cpsolve.core.grid import Board
from cpsolve.core.lazy import within
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.problems import pieces
from cpsolve.problems.bishops import explain, formats, masks, rules
from cpsolve.problems.methods import on_mip
from cpsolve.problems.reach import at_most


def _beyond_model(board: Board) -> str | None:
    return at_most(1_000_000, int(board.sum()), "allowed squares")


def _beyond_pairs(board: Board) -> str | None:
    row, column = np.nonzero(board)
    lengths = np.concatenate(
        [np.bincount(row + column), np.bincount(row - column + board.shape[1])]
    )
    pairs = int((lengths * (lengths - 1) // 2).sum())
    return _beyond_model(board) or at_most(100_000, pairs, "conflicting pairs")


_in = within(__name__)

PROBLEM = Problem(
    name="bishops",
    aliases=("1799",),
    statement="Put the most bishops on the allowed squares so that no two share a diagonal.",
    format=formats.FORMAT,
    example=formats.EXAMPLE,
    score=rules.score,
    bound=rules.bound,
    draw=pieces.draw,
    picture=explain.picture,
    judge=formats.JUDGE,
    families=_in("boards:families"),
    mistakes=_in("mistakes:mistakes"),
    simpler=pieces.simpler,
    counters=partial(_in("counting:counters"), _in("cpsat:one_per_diagonal")),
    methods=(
        Method(
            "bitmask",
            "backtracking by colour",
            _in("masks:backtracking"),
            masks.beyond_backtracking,
        ),
        Method(
            "bitmask-fast", "DP over diagonals", _in("masks:diagonal_dp"), masks.beyond_diagonal_dp
        ),
        Method(
            "cpsat", "one per diagonal", _in("cpsat:one_per_diagonal"), _beyond_model, "constraints"
        ),
        Method(
            "cpsat-pairs", "pairwise conflicts", _in("cpsat:pairwise"), _beyond_pairs, "constraints"
        ),
        on_mip(_in("cpsat:one_per_diagonal"), _beyond_model),
        Method(
            "networkx",
            "diagonal matching",
            _in("graph:diagonal_matching"),
            _beyond_model,
            kind="graph",
        ),
        Method(
            "flow",
            "diagonal matching, tuned",
            _in("flow:diagonal_matching"),
            kind="graph",
            quick_cells=40_000,
        ),
    ),
)
