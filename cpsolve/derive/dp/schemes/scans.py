"""A scan's own steps as a scheme, with a sum beside the key that has too many values for bits.

For an optimum under a limit, that sum is a resource, and states that use more for no more gain are
dropped. Otherwise it is kept exactly, and met in the middle: the sums that the last steps can make
are listed from the end, and tell which of the first steps' sums can still be completed.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from math import gcd

import numpy as np

from cpsolve.core.types import Integers
from cpsolve.derive.dp import scan
from cpsolve.derive.dp.normal import Normal, Sourced
from cpsolve.derive.dp.plan import Plan
from cpsolve.derive.dp.schemes.columns import FAR
from cpsolve.derive.dp.schemes.scheme import MisfitError, Moves, Path, Scheme, Stage, States
from cpsolve.derive.dp.transitions import WORD, Transition
from cpsolve.models.data import Constraint, Values

_MANY_TOTALS = 20_000  # of one sum, past which its diagram is slow to make
_FEWEST_TERMS = 8
_MOST_LISTED = 1 << 22  # sums, that the last steps can make


class Scanned(Scheme):
    """The steps of a plan that has no tree."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.steps, self.base = plan, len(plan.steps), plan.gains.base
        self.transitions = [
            step.transition for step in plan.steps if isinstance(step.transition, Transition)
        ]
        self.bits = max((own.width for own in self.transitions), default=0)
        if plan.tree or not self.steps or self.bits >= WORD or plan.gains.most >= FAR:
            raise MisfitError

    def kept(self, step: int) -> int:
        """Those that no move clears, or flips unless it has seen them clear."""
        transition, lost = self.transitions[step], 0
        for tested, wanted, cleared, flipped in filter(None, transition.moves):
            lost |= cleared | flipped & ~(tested & ~wanted)
        return 0 if transition.lookups else (1 << self.bits) - 1 & ~lost

    def stage(self, step: int, table: States) -> Stage:
        """Each choice's moves."""
        return Stage(1 << self.transitions[step].width, self._moves(step, table))

    def solutions(self, paths: Sequence[Path], value: int | None) -> Iterator[Values]:
        """As the plan has them."""
        return (self.plan.normal.completed(self.plan.chosen(path)) for path in paths)

    def partial(self, path: Path) -> dict[int, int]:
        """The variables of the steps so far."""
        firsts, steps = self.plan.normal.firsts, self.plan.steps[: len(path)]
        values = {variable: firsts[variable] for step in steps for variable in step.variables}
        for choices, choice in zip(self.plan.assignments, path, strict=False):
            values.update(choices[choice])
        return values

    def _moves(self, step: int, table: States) -> Iterator[Moves]:
        every, gains = np.arange(len(table.keys)), self.plan.gains.earned[step]
        for choice, (keys, at) in enumerate(scan.moved(table.keys, self.transitions[step])):
            sources = every[at] if isinstance(at, slice) else at
            yield Moves(sources, choice, States(keys, table.values[at] + gains[choice]))


class WithSum(Scanned):
    """The resource is what the steps so far add to the sum, beyond the least that they could."""

    first_resource = 0

    def __init__(self, plan: Plan, row: Constraint, is_exact: bool) -> None:
        super().__init__(plan)
        self.row, [(low, high)] = row, row.domain
        weight, firsts = {v: a for a, v in row.arguments[0].terms}, plan.normal.firsts
        added = [
            [sum(weight.get(v, 0) * (value - firsts[v]) for v, value in own) for own in choices]
            for choices in plan.assignments
        ]
        at_first = row.arguments[0].value(firsts)
        least, most = (at_first + sum(map(end, added)) for end in (min, max))
        # A lower limit alone is an upper one on what is left out.
        self.counts_down = high >= most
        if self.counts_down:
            self.amounts = [[max(own) - each for each in own] for own in added]
            self.low, self.high = 0, most - low
        else:
            self.amounts = [[each - min(own) for each in own] for own in added]
            self.low, self.high = max(low - least, 0), high - least
        if most - least >= FAR:
            raise MisfitError
        self.high = max(min(self.high, most - least), -1)
        self.dominates = not is_exact and not self.low
        self.to_come = list(accumulate(map(max, reversed(self.amounts)), initial=0))[::-1]

    @cached_property
    def endings(self) -> dict[int, Integers]:
        """By step, every sum that the steps from it on can make, as far back as the middle."""
        listed: dict[int, Integers] = {self.steps: np.zeros(1, dtype=np.int64)}
        starts = np.cumsum([np.log2(len(own) or 1) for own in self.amounts])
        for step in reversed(range(0 if self.dominates else self.steps)):
            later = listed[step + 1]
            if (
                np.log2(len(later) or 1) >= starts[step]
                or len(later) * len(self.amounts[step]) > _MOST_LISTED
            ):
                break
            sums = np.concatenate([later + amount for amount in set(self.amounts[step])])
            sums.sort(kind="stable")
            listed[step] = sums[(np.diff(sums, prepend=-1) > 0) & (sums <= self.high)]
        return listed

    def _moves(self, step: int, table: States) -> Iterator[Moves]:
        assert table.resources is not None
        for moves in super()._moves(step, table):
            sums = table.resources[moves.sources] + self.amounts[step][int(moves.choices)]
            fits = (sums <= self.high) & (sums + self.to_come[step + 1] >= self.low)
            if (endings := self.endings.get(step + 1)) is not None and len(endings):
                largest = endings[endings.searchsorted(self.high - sums, "right") - 1]
                fits &= sums + largest >= self.low
                if (
                    not self.low or step + 1 == self.steps
                ):  # sums that allow the same endings are one
                    sums = self.high - largest
            yield moves._replace(reached=moves.reached._replace(resources=sums)).at(fits)


def heavy_row(normal: Normal) -> Sourced | None:
    """The long sum with the most totals, if those are too many for a state's bits."""

    def totals(constraint: Constraint) -> int:
        terms = constraint.arguments[0].terms if constraint.kind == "linear" else ()
        if len(terms) < _FEWEST_TERMS or constraint.when or len(constraint.domain) > 1:
            return 0
        ends = [
            sorted(a * end for end in (normal.values[v][0], normal.values[v][-1])) for a, v in terms
        ]
        least, most = (
            constraint.arguments[0].constant + sum(own) for own in zip(*ends, strict=True)
        )
        [(low, high)] = constraint.domain
        return min(min(high, most) - least, most - max(low, least)) // gcd(*(a for a, _ in terms))

    heaviest = max(normal.constraints, key=lambda own: totals(own[1]), default=None)
    return heaviest if heaviest and totals(heaviest[1]) > _MANY_TOTALS else None


def read(normal: Normal, row: Sourced, most_work: int, is_exact: bool) -> WithSum:
    """The scan of the other constraints, with this row's sum beside it."""
    if normal.impossible or normal.circuits or (is_exact and normal.kept is not None):
        raise MisfitError
    others = [own for own in normal.constraints if own is not row]
    plan = Plan(normal, others, ordered=False, most_work=most_work)
    if plan.tree:
        plan = Plan(normal, others, ordered=True, most_work=most_work)
    scheme = WithSum(plan, row[1], is_exact)
    scheme.too_large = f"the DP must remember the sum in {normal.source_name(row[0])}"
    return scheme


def of_tours(plan: Plan) -> Scanned:
    """Held and Karp's steps."""
    scheme, tour = Scanned(plan), max(plan.normal.tours, key=lambda own: len(own.nodes))
    scheme.too_large = f"the DP must remember the nodes of {plan.normal.source_name(tour.source)}"
    return scheme
