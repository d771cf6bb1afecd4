"""The choice between scanning a plan and backtracking over its conflicts."""

from typing import NamedTuple

from cpsolve.derive.dp.backtracking import MOST_PLACEMENTS, Backtracking
from cpsolve.derive.dp.plan import Plan

_SURELY_NARROW = 16  # bits; a scan no wider than this is quick, so nothing else is considered
_FEW_TRUE = 4  # so few that a tally in the state leaves most masks unreached
_PLACEMENTS_PER_VARIABLE = 200  # a search this short is not worth trying a scan first
_PRUNED_PLACEMENTS = 200_000  # how many more are as short, if a bound skips most of them
_STATES_BEFORE_PRUNED_SEARCH = 30_000  # the longest scan to try ahead of branch and bound


class Strategy(NamedTuple):
    """What to run: a scan, a search, or a scan with a search to fall back on."""

    scan_budget: int | None  # the most states that the scan may visit; None to skip the scan
    search: Backtracking | None  # None if backtracking does not apply, or would take too long
    tally_in_state: bool = False  # whether to scan "exactly K are true" as any other constraint


def choose_strategy(plan: Plan, most_work: int, *, optimal: bool, pruned: bool) -> Strategy:
    """Prefer the scan, for as long as it is less work than backtracking would be.

    `optimal` says that only the best solutions matter. `pruned` says that one of them is enough,
    so that a search can use branch and bound.
    """
    if plan.width <= _SURELY_NARROW:
        return Strategy(most_work, search=None)

    few_true = plan.number is not None and plan.number <= _FEW_TRUE
    search = Backtracking.of(plan, optimal)
    if search is None or search.work > min(MOST_PLACEMENTS, most_work):
        return Strategy(most_work, search=None, tally_in_state=few_true)

    short_search = _PLACEMENTS_PER_VARIABLE * len(plan.order)
    if pruned:
        short_search += _PRUNED_PLACEMENTS
    if search.work <= short_search:
        return Strategy(scan_budget=None, search=search)

    # A placement costs as much as many states, so a scan that gives up wastes little. That is not
    # so if a bound prunes the search, and then the scan gets only a brief try.
    longest_scan = _STATES_BEFORE_PRUNED_SEARCH if pruned else most_work
    return Strategy(min(search.work // 2, longest_scan), search, tally_in_state=few_true)
