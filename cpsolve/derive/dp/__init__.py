"""The bitmask DP of any model over booleans and small integers.

Take the variables in some order. A state holds, in bits, what the variables so far mean for those
to come. One sweep gives the optimum or the count, and its layers give the solutions back.
"""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import TypeVar

from cpsolve.core.errors import ReachError
from cpsolve.core.system import Sum, System, Values
from cpsolve.derive.dp import sweep
from cpsolve.derive.dp.classics import MOST_PLACEMENTS, Circuit, Search
from cpsolve.derive.dp.normal import Normal
from cpsolve.derive.dp.plan import MOST_WORK, Plan
from cpsolve.derive.linear import whole_objective

Value = TypeVar("Value")
_NARROW_WITHOUT_NUMBER = 26  # bits
_SURELY_NARROW = 16  # bits


class Dp:
    def __init__(
        self,
        system: System,
        outputs: Sequence[Sum] | None,
        scored: bool,
        most_work: int = MOST_WORK,
        ordered: bool = False,
    ) -> None:
        """Unless `scored`, the objective is ignored. Raises `ReachError`, here or as it runs."""
        objective = whole_objective(system).times(system.sense) if scored else Sum()
        self.normal = normal = Normal(system, objective, outputs)
        self.circuits = list(Circuit.lone(normal))
        toured = {variable for it in self.circuits for variable in it.variables}
        rest = [it for it in normal.constraints if not toured or it[1].variables[0] not in toured]
        self.plan = Plan(normal, rest, [it for it in normal.free if it not in toured], ordered)
        self.most_work = most_work
        self.search: Search | None = None  # if that took the sweep's place

    @property
    def size(self) -> dict[str, int]:
        return {"bits": max([self.plan.width, *(len(it.cities) - 1 for it in self.circuits)])}

    @property
    def statistics(self) -> dict[str, int]:
        return {"states": sum(self.plan.states) + sum(it.states for it in self.circuits)}

    def best(self) -> Values | None:
        if self.normal.impossible:
            return None
        chosen: dict[int, int] = {}
        for part in (*(it.best() for it in self.circuits), self._swept(_best, True)):
            if part is None:
                return None
            chosen |= part
        return self.normal.completed(chosen)

    def count(self, optimal: bool, modulus: int | None = None) -> int:
        """With a modulus, it is right only up to a multiple of that."""
        if self.normal.impossible:
            return 0
        ways = None if optimal else self._count_by_number()
        if ways is None:
            ways = self._swept(lambda it: it.count(optimal, modulus), optimal)
        return ways * prod(it.count(optimal, modulus) for it in self.circuits)

    def solutions(self, optimal: bool) -> Iterator[Values]:
        parts: list[Plan | Circuit] = [self.plan, *self.circuits]

        def completions(chosen: dict[int, int], place: int) -> Iterator[Values]:
            if place == len(parts):
                yield self.normal.completed(chosen)
                return
            for more in parts[place].solutions(optimal):
                yield from completions(chosen | more, place + 1)

        possible = not self.normal.impossible and all(it.best() is not None for it in self.circuits)
        return completions({}, 0) if possible else iter(())

    def _count_by_number(self) -> int | None:
        """With "exactly K of all", carrying a count for each number beats a state for each."""
        normal, everything = self.normal, set(self.plan.order)
        if self.circuits or normal.kept is not None or not normal.constraints:
            return None
        last = normal.constraints[-1][1]
        if last.kind != "linear" or last.when or last.data[0][0] != last.data[-1][1]:
            return None
        terms, constant = last.arguments[0]
        true = last.data[0][0] - constant
        if set(terms) != {(1, it) for it in everything} or not 4 < true <= len(terms):
            return None
        if any(normal.values[it] != [0, 1] for it in everything):
            return None
        plan = Plan(normal, normal.constraints[:-1], sorted(everything), self.plan.ordered)
        if plan.width > _NARROW_WITHOUT_NUMBER:
            return None
        self.plan, cost = plan, 1 + true * len(terms) // 1000
        return sweep.count_with(plan.layers(self.most_work // cost), true, len(terms))

    def _swept(self, answer: Callable[[Plan | Search], Value], optimal: bool) -> Value:
        """By the sweep, unless that turns out to be more work than backtracking would be."""
        search = Search.of(self.plan, optimal) if self.plan.width > _SURELY_NARROW else None
        if search and search.work > min(MOST_PLACEMENTS, self.most_work):
            search = None
        self.plan.most_work = self.most_work
        if search:  # a placement costs as much as several states, unless a bound prunes it
            self.plan.most_work = min(
                search.work // 2, 100_000 if answer is _best else self.most_work
            )
        try:
            return answer(self.plan)
        except ReachError:
            if search is None:
                raise
        self.search = search
        return answer(search)


def _best(part: Plan | Search) -> dict[int, int] | None:
    return part.best()
