"""Placement problems on the `bitmask` solvers: the profile DP for steps, the search for rays."""

from bitmask import profile, search
from cpsolve.core.errors import ReachError
from cpsolve.core.method import Answer, Reformulation, solution_of
from cpsolve.core.reach import at_most, require
from cpsolve.grid.cells import Board, mark
from cpsolve.problems.placement import attacks, mask_legends
from cpsolve.problems.placement.rules import Piece, count_free

MOST_WORK = 50_000_000


def dp_or_search(piece: Piece, most_work: int, board: Board) -> Reformulation:
    found = attacks.masks(piece, board)
    by_profile = planned(piece, found, most_work).by_profile

    def solve(seconds: float | None) -> Answer:
        if by_profile:
            weight, placed = profile.solve(found.ahead, found.weights)
        else:
            weight, placed = search.solve(found.attacks(), found.weights)
        return Answer(mark(board.shape, (found.cells[it] for it in placed)), claimed=weight)

    legend = mask_legends.of_profiles if by_profile else mask_legends.of_search
    size = {"bits": found.window if by_profile else len(found.cells)}
    return Reformulation(size, solve, lambda answer: legend(found, solution_of(answer)))


def beyond(piece: Piece, board: Board) -> str | None:
    most = attacks.MOST_SEARCH_CELLS if piece.rays else attacks.MOST_CELLS
    return at_most(most, count_free(board), "free cells")


def planned(
    piece: Piece, found: attacks.Masks, most_work: int, pieces: int | None = None, cost: int = 1
) -> attacks.Plan:
    """`cost` is that of one table entry, and `pieces` narrows the search to that many."""
    chosen = attacks.plan(piece, found, pieces, cost)
    if chosen is None:
        raise ReachError(
            "its attacks are too long for the DP, and its cells or pieces too many to search"
        )
    steps = "table entries" if chosen.by_profile else "placements to visit"
    require(at_most(most_work, chosen.work, f"{steps}, by estimate"))
    return chosen
