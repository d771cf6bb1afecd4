"""Paper in CP-SAT, on booleans alone.

A running integer value per cell is tempting, but presolve gives that model a false optimum.
"""

from collections import defaultdict

from ortools.sat.python import cp_model

from cpsolve.contest.grid.cells import Board, name, span
from cpsolve.contest.paper.segments import REWARD, Segment, possible_strips, segments
from cpsolve.models.model import Model
from cpsolve.solvers.proto import model_of

REASONS = {
    "across": "true where the cell reads across, false for down; either way it earns its digit, "
    "and those make up the objective's constant",
    "row_segment": REWARD,
    "column_segment": "the same, if all its cells read down",
    "last_cell": "a segment needs its last cell to point its way",
    "prefix": "a segment needs the one that is a cell shorter",
    "row_strip": "true if these cells are cut as one strip across; a lone cell counts as one",
    "column_strip": "true if these cells are cut as one strip down",
    "cover": "each cell is in exactly one strip",
    "solution": "the true variables say which cells read across, and the rest read down",
}


def orientation(board: Board) -> Model:
    """A boolean per cell for its direction, and one per segment that earns its reward."""
    model = cp_model.CpModel()
    grid = span((0, 0), (board.shape[0] - 1, board.shape[1] - 1))
    across = {cell: model.new_bool_var(name("across", cell)) for cell in grid}
    earned: dict[Segment, cp_model.IntVar] = {}
    for segment, prefix in segments(board):
        family = "row_segment" if segment.across else "column_segment"
        earned[segment] = whole = model.new_bool_var(name(family, segment.first, segment.last))
        first, last = (
            across[cell] if segment.across else ~across[cell]
            for cell in (segment.first, segment.last)
        )
        model.add_implication(whole, last).with_name("last_cell")
        model.add_implication(whole, earned[prefix] if prefix else first).with_name("prefix")
    model.maximize(
        int(board.sum()) + sum(segment.reward * is_whole for segment, is_whole in earned.items())
    )
    return model_of(model, across, REASONS)


def exact_cover(board: Board) -> Model:
    """A second model: a boolean per strip, and each cell in exactly one."""
    model = cp_model.CpModel()
    cut, covering = {}, defaultdict(list)
    for strip in possible_strips(board):
        family = "row_strip" if strip.across else "column_strip"
        cut[strip] = model.new_bool_var(name(family, strip.first, strip.last))
        for cell in span(strip.first, strip.last):
            covering[cell].append(strip)
    for strips in covering.values():
        model.add_exactly_one(cut[strip] for strip in strips).with_name("cover")
    model.maximize(sum(strip.number * is_cut for strip, is_cut in cut.items()))
    across = {
        cell: sum(cut[strip] for strip in own if strip.across) for cell, own in covering.items()
    }
    return model_of(model, across, REASONS)
