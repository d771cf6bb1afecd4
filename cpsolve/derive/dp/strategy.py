"""The choice between sweeping a plan and backtracking over its conflicts."""

from typing import NamedTuple

from cpsolve.derive.dp.backtracking import MOST_PLACEMENTS, Backtracking
from cpsolve.derive.dp.plan import Plan

_SURELY_NARROW = 16  # bits; a sweep no wider than this is quick, so nothing else is considered
_FEW_TRUE = 4  # so few that a tally in the state leaves most masks unreached
_PLACEMENTS_PER_VARIABLE = 200  # a search this short is not worth trying a sweep first
_PRUNED_PLACEMENTS = 200_000  # how many more are as short, if a bound skips most of them
_STATES_BEFORE_PRUNED_SEARCH = 30_000  # the longest sweep to try ahead of branch and bound


class Strategy(NamedTuple):
    """What to run: a sweep, a search, or a sweep with a search to fall back on."""

    sweep_budget: int | None  # the most states that the sweep may visit; None to skip the sweep
    search: Backtracking | None  # None if backtracking does not apply, or would take too long
    tally_in_state: bool = False  # whether to sweep "exactly K are true" as any other constraint


def choose_strategy(plan: Plan, most_work: int, *, optimal: bool, pruned: bool) -> Strategy:
    """Prefer the sweep, for as long as it is less work than backtracking would be.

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
        return Strategy(sweep_budget=None, search=search)

    # A placement costs as much as many states, so a sweep that gives up wastes little. That is not
    # so if a bound prunes the search, and then the sweep gets only a brief try.
    longest_sweep = _STATES_BEFORE_PRUNED_SEARCH if pruned else most_work
    return Strategy(min(search.work // 2, longest_sweep), search, tally_in_state=few_true)
