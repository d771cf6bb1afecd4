"""Paper cutting: Baekjoon 14391, TopCoder "CutTheNumbers"."""

from cpsolve.core.grid import Board
from cpsolve.core.lazy import within
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.problems.methods import MOST_MIP_OBJECTIVE, on_mip
from cpsolve.problems.paper import explain, formats, masks, rules, segments
from cpsolve.problems.reach import at_most

# CP-SAT refuses an objective that could pass 2^62, and turns a coefficient past int64 into a float.
_MOST_CPSAT_OBJECTIVE = 2**62 - 1


def _beyond_orientation(board: Board) -> str | None:
    return at_most(_MOST_CPSAT_OBJECTIVE, segments.total_reward(board), "in objective coefficients")


def _beyond_floats(board: Board) -> str | None:
    return at_most(MOST_MIP_OBJECTIVE, segments.total_reward(board), "in objective coefficients")


def _beyond_exact_cover(board: Board) -> str | None:
    return at_most(40, max(board.shape), "cells a side") or at_most(
        _MOST_CPSAT_OBJECTIVE,
        sum(strip.number for strip in segments.possible_strips(board)),
        "in objective coefficients",
    )


def _beyond_network(board: Board) -> str | None:
    return at_most(1_600, board.size, "cells")


_in = within(__name__)

PROBLEM = Problem(
    name="paper",
    aliases=("14391",),
    statement="Cut a grid of digits into strips that read across or down, for the largest sum.",
    format=formats.FORMAT,
    example=formats.EXAMPLE,
    score=rules.score,
    bound=rules.bound,
    draw=formats.draw,
    picture=explain.picture,
    judge=formats.JUDGE,
    families=_in("boards:families"),
    mistakes=_in("mistakes:mistakes"),
    simpler=_in("boards:simpler"),
    mark="-",
    methods=(
        Method("bitmask", "every mask", _in("masks:every_mask"), masks.beyond_every_mask),
        Method(
            "bitmask-fast", "table-driven enumeration", _in("masks:by_tables"), masks.beyond_tables
        ),
        Method(
            "cpsat",
            "boolean orientation",
            _in("cpsat:orientation"),
            _beyond_orientation,
            "constraints",
        ),
        Method(
            "cpsat-strips",
            "exact cover by strips",
            _in("cpsat:exact_cover"),
            _beyond_exact_cover,
            "constraints",
        ),
        on_mip(_in("cpsat:orientation"), _beyond_floats),
        Method("networkx", "minimum cut", _in("graph:minimum_cut"), _beyond_network, kind="graph"),
        Method(
            "flow", "minimum cut, tuned", _in("flow:minimum_cut"), kind="graph", quick_cells=400
        ),
    ),
)
