"""Paper cutting: Baekjoon 14391, TopCoder "CutTheNumbers"."""

from functools import partial

import numpy as np

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.inputs import GridGenerator, GridReader
from cpsolve.contest.grid.rules import GridRules
from cpsolve.contest.menus import board_menu, by_graph, by_masks, on_solvers
from cpsolve.contest.paper import boards, masks, mistakes, rules, segments
from cpsolve.contest.problem import Problem
from cpsolve.core.reach import at_most
from cpsolve.engines.mip import Scip
from cpsolve.solving.menu import Methods
from cpsolve.solving.method import Function, ModelLoader

# CP-SAT refuses an objective that could pass 2^62, and turns a coefficient past int64 into a float.
_MOST_CPSAT_OBJECTIVE = 2**62 - 1
# SCIP works in doubles. On aimed boards it was first seen to err when the objective's
# coefficients summed past 10^16 (tests/benchmarks/mip_exactness.py); this is well inside that.
_MOST_MIP_OBJECTIVE = 10**12


def _orientation_skip_reason(board: Board) -> str | None:
    return at_most(_MOST_CPSAT_OBJECTIVE, segments.total_reward(board), "in objective coefficients")


def _mip_skip_reason(board: Board) -> str | None:
    return at_most(_MOST_MIP_OBJECTIVE, segments.total_reward(board), "in objective coefficients")


def _exact_cover_skip_reason(board: Board) -> str | None:
    return at_most(40, max(board.shape), "cells a side") or at_most(
        _MOST_CPSAT_OBJECTIVE,
        sum(strip.number for strip in segments.possible_strips(board)),
        "in objective coefficients",
    )


def _network_skip_reason(board: Board) -> str | None:
    return at_most(1_600, board.size, "cells")


_RULES = GridRules(
    rules.score,
    rules.bound,
    rules.draw,
    rules.picture,
    boards.FORMAT.symbols,
    usable=partial(np.ones_like, dtype=bool),
    presenter=partial(np.array, dtype=np.int64),  # a byte would overflow in a user's arithmetic
    writer=rules.stored,
    glyphs="-|",
)
_MODELS = (
    ModelLoader(
        "cpsat",
        "boolean orientation",
        Function(f"{__name__}.cpsat:orientation").load,
        _orientation_skip_reason,
    ),
    ModelLoader(
        "cpsat-strips",
        "exact cover by strips",
        Function(f"{__name__}.cpsat:exact_cover").load,
        _exact_cover_skip_reason,
    ),
)
_METHODS = (
    by_masks("bitmask", f"{__name__}.masks:every_mask", "every mask", masks.every_mask_skip_reason),
    by_masks(
        "bitmask-fast",
        f"{__name__}.masks:by_tables",
        "table-driven enumeration",
        masks.tables_skip_reason,
    ),
    *on_solvers(_MODELS, Scip(largest_number=_MOST_CPSAT_OBJECTIVE), _mip_skip_reason),
    by_graph(
        "networkx", Function(f"{__name__}.graph:minimum_cut"), "minimum cut", _network_skip_reason
    ),
    by_graph(
        "flow", Function(f"{__name__}.flow:minimum_cut"), "minimum cut, tuned", quick_cells=400
    ),
)

PROBLEM = Problem(
    name="paper",
    statement="Cut a grid of digits into strips that read across or down, for the largest sum.",
    reader=GridReader(boards.FORMAT, boards.EXAMPLE),
    generator=GridGenerator(
        boards.FORMAT, boards.JUDGE, boards.families, boards.simpler, (0, 1, 9)
    ),
    rules=_RULES,
    menu=board_menu(_MODELS, Methods(_METHODS, defaults=_METHODS[-1:])),
    mistakes=mistakes.mistakes,
)
