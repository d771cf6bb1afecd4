"""Exam seating: Baekjoon 1014 and 11014, Code Jam 2008 "No Cheating", LeetCode 1349."""

from cpsolve.contest import pieces
from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.inputs import GridGenerator, GridReader
from cpsolve.contest.grid.rules import GridRules
from cpsolve.contest.menus import board_menu, by_graph, by_masks, on_solvers
from cpsolve.contest.problem import Problem
from cpsolve.contest.seating import boards, masks, mistakes, rules
from cpsolve.core.reach import at_most
from cpsolve.engines.bitmask import Bitmask
from cpsolve.solving.menu import Methods
from cpsolve.solving.method import Function, Method, ModelLoader


def _model_skip_reason(board: Board) -> str | None:
    return at_most(250_000, int(board.sum()), "usable seats")


_RULES = GridRules(rules.score, rules.bound, pieces.draw, rules.picture, boards.FORMAT.symbols)
_MODELS = (
    ModelLoader(
        "cpsat",
        "independent set",
        Function(f"{__name__}.cpsat:independent_set").load,
        _model_skip_reason,
    ),
)
# The same model with no CP-SAT behind it, and with its seats in an order that suits the DP.
_PACKING = _MODELS[0]._replace(load=Function(f"{__name__}.masks:packing_model").load)
_COUNTER = Method.of(Bitmask(is_ordered=True), _PACKING, proves=False)
_METHODS = (
    by_masks("bitmask", f"{__name__}.masks:row_dp", "row DP", masks.row_dp_skip_reason),
    by_masks(
        "bitmask-fast", f"{__name__}.masks:subset_dp", "vectorised DP", masks.subset_dp_skip_reason
    ),
    *on_solvers(_MODELS),
    by_graph(
        "networkx", Function(f"{__name__}.graph:konig"), "Kőnig's theorem", _model_skip_reason
    ),
    by_graph(
        "flow", Function(f"{__name__}.flow:konig"), "Kőnig's theorem, tuned", quick_cells=10_000
    ),
)

PROBLEM = Problem(
    name="seating",
    statement="Seat the most students so that none sits beside or diagonally behind another.",
    reader=GridReader(boards.FORMAT, boards.EXAMPLE),
    generator=GridGenerator(boards.FORMAT, boards.JUDGE, boards.families, pieces.simpler),
    rules=_RULES,
    menu=board_menu(_MODELS, Methods(_METHODS, defaults=_METHODS[-1:]), _COUNTER),
    mistakes=mistakes.mistakes,
)
