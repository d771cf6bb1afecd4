"""Exam seating: Baekjoon 1014 and 11014, Code Jam 2008 "No Cheating", LeetCode 1349."""

from functools import partial

from cpsolve.core.grid import Board
from cpsolve.core.lazy import Lazy, within
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.problems import pieces
from cpsolve.problems.methods import on_mip
from cpsolve.problems.placement.rules import Piece
from cpsolve.problems.reach import at_most
from cpsolve.problems.seating import explain, formats, masks, rules


def _beyond_model(board: Board) -> str | None:
    return at_most(250_000, int(board.sum()), "usable seats")


_in = within(__name__)

PROBLEM = Problem(
    name="seating",
    aliases=("1014", "11014"),
    statement="Seat the most students so that none sits beside or diagonally behind another.",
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
    counters=partial(
        Lazy("cpsolve.problems.placement.counting:counters"),
        Piece(steps=((0, 1), (1, -1), (1, 1))),
        _in("cpsat:independent_set"),
    ),
    methods=(
        Method("bitmask", "row DP", _in("masks:row_dp"), masks.beyond_row_dp),
        Method("bitmask-fast", "vectorised DP", _in("masks:subset_dp"), masks.beyond_subset_dp),
        Method(
            "cpsat", "independent set", _in("cpsat:independent_set"), _beyond_model, "constraints"
        ),
        on_mip(_in("cpsat:independent_set"), _beyond_model),
        Method("networkx", "Kőnig's theorem", _in("graph:konig"), _beyond_model, kind="graph"),
        Method(
            "flow", "Kőnig's theorem, tuned", _in("flow:konig"), kind="graph", quick_cells=10_000
        ),
    ),
)
