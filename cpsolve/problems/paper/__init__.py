"""Paper cutting: Baekjoon 14391, TopCoder "CutTheNumbers"."""

from functools import partial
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
from cpsolve.problems.derived import own_methods
from cpsolve.problems.paper import boards, rules, segments

# CP-SAT refuses an objective that could pass 2^62, and turns a coefficient past int64 into a float.
_MOST_CPSAT_OBJECTIVE = 2**62 - 1
# SCIP works in doubles. On aimed boards it was first seen to err when the objective's
# coefficients summed past 10^16 (tests/benchmarks/mip_exactness.py); this is well inside that.
_MOST_MIP_OBJECTIVE = 10**12

if TYPE_CHECKING:
    from cpsolve.problems.paper import cpsat as late_cpsat
    from cpsolve.problems.paper import flow as late_flow
    from cpsolve.problems.paper import graph as late_graph
    from cpsolve.problems.paper import masks as late_masks
    from cpsolve.problems.paper import mistakes as late_mistakes
else:
    late_cpsat = LateModule("cpsolve.problems.paper.cpsat")
    late_flow = LateModule("cpsolve.problems.paper.flow")
    late_graph = LateModule("cpsolve.problems.paper.graph")
    late_masks = LateModule("cpsolve.problems.paper.masks")
    late_mistakes = LateModule("cpsolve.problems.paper.mistakes")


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
        "cpsat", "boolean orientation", ready(late_cpsat.orientation), _orientation_skip_reason
    ),
    ModelLoader(
        "cpsat-strips",
        "exact cover by strips",
        ready(late_cpsat.exact_cover),
        _exact_cover_skip_reason,
    ),
)

PROBLEM = Problem(
    name="paper",
    aliases=("14391",),
    statement="Cut a grid of digits into strips that read across or down, for the largest sum.",
    reader=GridReader(boards.FORMAT, boards.EXAMPLE),
    generator=GridGenerator(
        boards.FORMAT, boards.JUDGE, boards.families, boards.simpler, (0, 1, 9)
    ),
    rules=_RULES,
    models=_MODELS,
    methods=(
        Method(
            "bitmask", "every mask", ready(late_masks.every_mask), late_masks.every_mask_skip_reason
        ),
        Method(
            "bitmask-fast",
            "table-driven enumeration",
            ready(late_masks.by_tables),
            late_masks.tables_skip_reason,
        ),
        *own_methods(_MODELS, _RULES, skip_reason=_mip_skip_reason, most=_MOST_CPSAT_OBJECTIVE),
        Method(
            "networkx",
            "minimum cut",
            ready(late_graph.minimum_cut),
            _network_skip_reason,
            "graph",
            evidence=Evidence.CERTIFICATE,
        ),
        Method(
            "flow",
            "minimum cut, tuned",
            ready(late_flow.minimum_cut),
            kind="graph",
            quick_cells=400,
            evidence=Evidence.CERTIFICATE,
        ),
    ),
    mistakes=late_mistakes.mistakes,
)
