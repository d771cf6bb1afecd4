"""Exam seating: Baekjoon 1014 and 11014, Code Jam 2008 "No Cheating", LeetCode 1349."""

from typing import TYPE_CHECKING

from cpsolve.core.late import LateModule, ready
from cpsolve.core.method import Evidence, Method
from cpsolve.core.model import ModelLoader
from cpsolve.core.problem import Problem
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most
from cpsolve.grid.cells import Board
from cpsolve.grid.inputs import GridGenerator, GridReader
from cpsolve.grid.rules import GridRules
from cpsolve.problems import pieces
from cpsolve.problems.derived import derived, own_methods
from cpsolve.problems.seating import boards, rules

if TYPE_CHECKING:
    from cpsolve.problems.seating import cpsat as late_cpsat
    from cpsolve.problems.seating import flow as late_flow
    from cpsolve.problems.seating import graph as late_graph
    from cpsolve.problems.seating import masks as late_masks
    from cpsolve.problems.seating import mistakes as late_mistakes
else:
    late_cpsat = LateModule("cpsolve.problems.seating.cpsat")
    late_flow = LateModule("cpsolve.problems.seating.flow")
    late_graph = LateModule("cpsolve.problems.seating.graph")
    late_masks = LateModule("cpsolve.problems.seating.masks")
    late_mistakes = LateModule("cpsolve.problems.seating.mistakes")


def _counter(question: Question) -> Method:
    loader = ModelLoader(
        "cpsat", "independent set", ready(late_masks.packing_model), _model_skip_reason
    )
    return derived("bitmask", loader, _RULES, question, prove=False, ordered=True)


def _model_skip_reason(board: Board) -> str | None:
    return at_most(250_000, int(board.sum()), "usable seats")


_RULES = GridRules(rules.score, rules.bound, pieces.draw, rules.picture, boards.FORMAT.symbols)
_MODELS = (
    ModelLoader("cpsat", "independent set", ready(late_cpsat.independent_set), _model_skip_reason),
)

PROBLEM = Problem(
    name="seating",
    aliases=("1014", "11014"),
    statement="Seat the most students so that none sits beside or diagonally behind another.",
    reader=GridReader(boards.FORMAT, boards.EXAMPLE),
    generator=GridGenerator(boards.FORMAT, boards.JUDGE, boards.families, pieces.simpler),
    rules=_RULES,
    models=_MODELS,
    methods=(
        Method("bitmask", "row DP", ready(late_masks.row_dp), late_masks.row_dp_skip_reason),
        Method(
            "bitmask-fast",
            "vectorised DP",
            ready(late_masks.subset_dp),
            late_masks.subset_dp_skip_reason,
        ),
        *own_methods(_MODELS, _RULES),
        Method(
            "networkx",
            "Kőnig's theorem",
            ready(late_graph.konig),
            _model_skip_reason,
            "graph",
            evidence=Evidence.CERTIFICATE,
        ),
        Method(
            "flow",
            "Kőnig's theorem, tuned",
            ready(late_flow.konig),
            kind="graph",
            quick_cells=10_000,
            evidence=Evidence.CERTIFICATE,
        ),
    ),
    counter=_counter,
    mistakes=late_mistakes.mistakes,
)
