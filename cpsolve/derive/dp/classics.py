"""The parts of a model that one of the `bitmask` classics does better than the general sweep."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from bitmask import search, tours
from cpsolve.core.reach import at_most, require
from cpsolve.core.system import Constraint, total
from cpsolve.derive.dp.normal import Normal
from cpsolve.derive.dp.plan import Plan
from cpsolve.derive.linear import COUNTED
from cpsolve.grid.cells import to_mask

MOST_PLACEMENTS = 50_000_000
_MOST_SEARCHED, _DEEPEST = 1000, 500  # the search recurses once for each piece


class Circuit:
    """A circuit whose arcs are in no other constraint, by Held and Karp."""

    def __init__(self, normal: Normal, source: int, it: Constraint, cities: list[int]) -> None:
        self.normal, self.source, self.variables, self.cities = normal, source, it.variables, cities
        city = {node: place for place, node in enumerate(cities)}
        forced = {
            tail for (tail, _), flag in zip(it.data, it.arguments, strict=True) if flag == ((), 1)
        }
        self.arcs = {
            (city[tail], city[head]): flag
            for (tail, head), flag in zip(it.data, it.arguments, strict=True)
            if flag == ((), 1) or (flag.terms and tail not in forced)
        }
        self.off = {flag.terms[0][1]: flag.constant for flag in it.arguments if flag.terms}
        self.states = (len(cities) - 1) << len(cities) - 1

    @classmethod
    def lone(cls, normal: Normal) -> Iterator["Circuit"]:
        circuits = [it for it in normal.constraints if it[1].kind == "circuit" and not it[1].when]
        parts = (part for _, it in normal.constraints for part in (*it.arguments, *it.when))
        uses = Counter(v for part in parts for _, v in part.terms) if circuits else Counter[int]()
        for source, it in circuits:
            optional = {
                tail
                for (tail, head), flag in zip(it.data, it.arguments, strict=True)
                if tail == head and flag != ((), 0)
            }
            cities = sorted(
                {node for arc in it.data for node in arc}, key=lambda node: node not in optional
            )
            forced = [
                tail
                for (tail, _), flag in zip(it.data, it.arguments, strict=True)
                if flag == ((), 1)
            ]
            plain = len(set(it.data)) == len(it.data) and len(set(forced)) == len(forced)
            seen = normal.kept is None or normal.kept >= set(it.variables)
            if (
                plain
                and seen
                and cities[-1] not in optional
                and all(uses[v] == 1 for v in it.variables)
            ):
                require(
                    at_most(
                        tours.MOST_CITIES, len(cities), f"nodes in {normal.source_name(source)}"
                    )
                )
                yield cls(normal, source, it, cities)

    def best(self) -> dict[int, int] | None:
        return next(self.solutions(optimal=True), None)

    def count(self, optimal: bool, modulus: int | None) -> int:
        return self._tours(optimal, counting=True).ways

    def solutions(self, optimal: bool) -> Iterator[dict[int, int]]:
        for tour in self._tours(optimal, counting=False).cheapest():
            onward = {city: city for city in range(len(self.cities))}
            onward |= zip(tour, [*tour[1:], tour[0]], strict=True)
            taken = (self.arcs[arc] for arc in onward.items())
            yield self.off | {flag.terms[0][1]: 1 - flag.constant for flag in taken if flag.terms}

    def _tours(self, optimal: bool, counting: bool) -> tours.Tours:
        worth = {variable: a * optimal for a, variable in self.normal.objective.terms}
        costs: tours.Costs = [[None] * len(self.cities) for _ in self.cities]
        for (tail, head), flag in self.arcs.items():
            costs[tail][head] = -sum(a * worth.get(variable, 0) for a, variable in flag.terms)
        return tours.Tours(costs, counting)


class Search:
    """Backtracking, for conflicts that reach too far for any order but leave few solutions."""

    def __init__(self, plan: Plan, attacks: list[int], pieces: int | None) -> None:
        self.variables, self.attacks, self.pieces = sorted(plan.order), attacks, pieces
        worth = {variable: a for a, variable in plan.normal.objective.terms}
        self.weights = [worth.get(it, 0) for it in self.variables]
        self.work = int(search.estimate(attacks, pieces))

    @classmethod
    def of(cls, plan: Plan, optimal: bool) -> "Search | None":
        """None unless there are only conflicts between booleans, and perhaps a number of pieces."""
        normal, bit = plan.normal, {v: place for place, v in enumerate(sorted(plan.order))}
        if (
            len(bit) > _MOST_SEARCHED
            or (plan.number or 0) > _DEEPEST
            or normal.kept is not None
            or any(normal.values[v] != (0, 1) for v in bit)
        ):
            return None
        memory, pieces = plan.memory, plan.number
        pairs = memory.variable_of[memory.clashes]
        if (np.array(memory.first_atom)[pairs] == memory.clashes).any():  # it is a 0 that is banned
            return None
        one, other = np.searchsorted(list(bit), pairs)
        attacked = np.zeros((len(bit), len(bit)), dtype=bool)
        attacked[one, other] = attacked[other, one] = True
        attacks = list(map(to_mask, attacked))
        for _, it, variables, _ in plan.memory.tracked:
            whole, domain = total(it.arguments), COUNTED.get(it.kind, it.data)
            if (
                it.when
                or it.kind not in ("linear", "at_most_one")
                or len(domain) != 1
                or any(a != 1 for a, _ in whole.terms)
            ):
                return None
            low, high = (end - whole.constant for end in domain[0])
            if low <= 0 and high == 1:
                clique = sum(1 << bit[v] for v in variables)
                for variable in variables:
                    attacks[bit[variable]] |= clique ^ 1 << bit[variable]
            elif (
                0 <= low == high <= _DEEPEST
                and len(variables) == len(bit)
                and pieces is None
                and not optimal
            ):
                pieces = low
            else:
                return None
        return cls(plan, attacks, pieces)

    def best(self) -> dict[int, int]:
        placed = set(search.solve(self.attacks, [max(it, 0) for it in self.weights])[1])
        return {v: int(i in placed and self.weights[i] > 0) for i, v in enumerate(self.variables)}

    def count(self, optimal: bool, modulus: int | None) -> int:
        if self.pieces is not None:
            return search.count_with(self.attacks, self.pieces)
        by_weight = search.count_by_weight(self.attacks, self.weights)
        return by_weight[max(by_weight)] if optimal else sum(by_weight.values())
