"""The parts of a model that one of the `bitmask` classics does better than the general sweep."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from bitmask import search, tours
from cpsolve.core.linearise import COUNTED
from cpsolve.core.model_data import Constraint, Sum, total
from cpsolve.core.reach import at_most, require
from cpsolve.derive.dp.memory import Memory
from cpsolve.derive.dp.normal import Normal
from cpsolve.derive.dp.plan import Plan
from cpsolve.grid.cells import to_mask

MOST_PLACEMENTS = 50_000_000
_MOST_SEARCHED, _DEEPEST = 1000, 500  # the search recurses once for each piece
_TRUE, _FALSE = Sum((), 1), Sum((), 0)

_Cheapest = dict[tuple[int, int], tuple[int, list[Sum]]]  # the least cost, and the arcs with it


class Circuit:
    """A circuit whose arcs are in no other constraint, solved by Held and Karp's DP."""

    def __init__(self, normal: Normal, source: int, circuit: Constraint) -> None:
        self.normal, self.source, self.variables = normal, source, circuit.variables
        optional = _optional_nodes(circuit)  # the last city is home, which is never skipped
        self.cities = sorted(_nodes(circuit), key=lambda node: node not in optional)
        city, forced = {node: place for place, node in enumerate(self.cities)}, _forced(circuit)
        self.arcs = defaultdict[tuple[int, int], list[Sum]](list)  # the literals of parallel arcs
        for (tail, head), taken in zip(circuit.data, circuit.arguments, strict=True):
            if taken == _TRUE or (taken.terms and tail not in forced):
                self.arcs[city[tail], city[head]].append(taken)
        # The value of each arc's variable when the arc is not taken: 1 for a negated literal.
        self.off = {taken.terms[0][1]: taken.constant for taken in circuit.arguments if taken.terms}
        self.states = (len(self.cities) - 1) << len(self.cities) - 1

    @classmethod
    def lone(cls, normal: Normal) -> Iterator["Circuit"]:
        """The model's circuits that Held and Karp's DP applies to."""
        for source, circuit, obstacle in circuits(normal):
            if obstacle is None:
                what = f"nodes in {normal.source_name(source)}"
                require(at_most(tours.MOST_CITIES, len(_nodes(circuit)), what))
                yield cls(normal, source, circuit)

    def best(self) -> dict[int, int] | None:
        """The value of each arc's variable in a best tour, or None if there is no tour."""
        return next(self.solutions(optimal=True), None)

    def count(self, optimal: bool) -> int:
        """The number of tours, or of the `optimal` ones."""
        return self._tours(self._cheapest_arcs(optimal), counting=True).ways

    def solutions(self, optimal: bool) -> Iterator[dict[int, int]]:
        """The values of the arcs' variables in each tour, or in each `optimal` one."""
        cheapest = self._cheapest_arcs(optimal)
        for tour in self._tours(cheapest, counting=False).cheapest():
            # A city that the tour skips takes its loop.
            onward = {city: city for city in range(len(self.cities))}
            onward |= zip(tour, [*tour[1:], tour[0]], strict=True)
            for taken in product(*(cheapest[arc][1] for arc in onward.items())):
                yield self.off | {
                    literal.terms[0][1]: 1 - literal.constant for literal in taken if literal.terms
                }

    def _cheapest_arcs(self, optimal: bool) -> _Cheapest:
        """Unless only `optimal` tours are wanted, every arc is free, and so all are cheapest."""
        worth = {variable: a for a, variable in self.normal.objective.terms} if optimal else {}

        def cost(taken: Sum) -> int:
            return -sum(a * worth.get(variable, 0) for a, variable in taken.terms)

        least = {ends: min(map(cost, parallel)) for ends, parallel in self.arcs.items()}
        return {
            ends: (least[ends], [taken for taken in parallel if cost(taken) == least[ends]])
            for ends, parallel in self.arcs.items()
        }

    def _tours(self, cheapest: _Cheapest, counting: bool) -> tours.Tours:
        costs: tours.Costs = [[None] * len(self.cities) for _ in self.cities]
        multiplicities = [[1] * len(self.cities) for _ in self.cities]
        for (tail, head), (cost, parallel) in cheapest.items():
            costs[tail][head], multiplicities[tail][head] = cost, len(parallel)
        return tours.Tours(costs, counting, multiplicities)


def circuits(normal: Normal) -> Iterator[tuple[int, Constraint, str | None]]:
    """Each circuit with its source, and why Held and Karp's DP does not apply, if it does not."""
    found = [
        (source, constraint)
        for source, constraint in normal.constraints
        if constraint.kind == "circuit"
    ]
    parts = (
        part
        for _, constraint in normal.constraints
        for part in (*constraint.arguments, *constraint.when)
    )
    uses = Counter(v for part in parts for _, v in part.terms) if found else Counter[int]()
    for source, circuit in found:
        yield source, circuit, _obstacle(normal, circuit, uses)


def _obstacle(normal: Normal, circuit: Constraint, uses: Counter[int]) -> str | None:
    """Why Held and Karp's DP does not apply. `uses` counts the mentions of each variable."""
    if circuit.when:
        return "it is enforced only under a condition"
    for variable in circuit.variables:
        if uses[variable] > 1:
            return f"its arc {normal.name(variable)} is also another arc, or in another constraint"
        if normal.kept is not None and variable not in normal.kept:
            return f"its arc {normal.name(variable)} is not among the variables that are counted"
    if _nodes(circuit) <= _optional_nodes(circuit):
        return "every one of its nodes may be skipped"
    if len(set(forced := _forced(circuit))) < len(forced):
        return "two of its arcs out of one node are both fixed as taken"
    return None


def _nodes(circuit: Constraint) -> set[int]:
    return {node for arc in circuit.data for node in arc}


def _optional_nodes(circuit: Constraint) -> set[int]:
    """The nodes that a tour may skip, since they have a loop that can be taken."""
    arcs = zip(circuit.data, circuit.arguments, strict=True)
    return {tail for (tail, head), taken in arcs if tail == head and taken != _FALSE}


def _forced(circuit: Constraint) -> list[int]:
    """The tail of each arc that is fixed as taken."""
    arcs = zip(circuit.data, circuit.arguments, strict=True)
    return [tail for (tail, _), taken in arcs if taken == _TRUE]


class Backtracking:
    """Backtracking, for conflicts that reach too far for any order but leave few solutions."""

    def __init__(self, plan: Plan, attacks: list[int], pieces: int | None) -> None:
        """`pieces` is how many must be true, if that is fixed. `work` estimates the placements."""
        self.variables, self.attacks, self.pieces = sorted(plan.order), attacks, pieces
        worth = {variable: a for a, variable in plan.normal.objective.terms}
        self.weights = [worth.get(variable, 0) for variable in self.variables]
        self.work = int(search.estimate(attacks, pieces))

    @classmethod
    def of(cls, plan: Plan, optimal: bool) -> "Backtracking | None":
        """The search for a plan of conflicts between booleans, and perhaps a number of pieces.

        None if the plan has any other constraint, or is too large to recurse through.
        """
        normal = plan.normal
        bit = {variable: place for place, variable in enumerate(sorted(plan.order))}
        if (
            len(bit) > _MOST_SEARCHED
            or (plan.number or 0) > _DEEPEST
            or normal.kept is not None
            or any(normal.values[variable] != (0, 1) for variable in bit)
        ):
            return None
        attacks, pieces = _attacks(plan.memory, list(bit)), plan.number
        if attacks is None:
            return None
        for _, constraint, variables, _ in plan.memory.tracked:
            if (limits := _limits_on_true(constraint)) is None:
                return None
            low, high = limits
            fixes_pieces = 0 <= low == high <= _DEEPEST and len(variables) == len(bit)
            if low <= 0 and high == 1:
                clique = sum(1 << bit[variable] for variable in variables)
                for variable in variables:
                    attacks[bit[variable]] |= clique ^ 1 << bit[variable]
            elif fixes_pieces and pieces is None and not optimal:
                pieces = low
            else:
                return None
        return cls(plan, attacks, pieces)

    def best(self) -> dict[int, int]:
        """Each variable's value in a heaviest placement. There is one, if only the empty one."""
        placed = set(search.solve(self.attacks, [max(weight, 0) for weight in self.weights])[1])
        return {
            variable: int(bit in placed and self.weights[bit] > 0)
            for bit, variable in enumerate(self.variables)
        }

    def count(self, optimal: bool) -> int:
        """The number of placements, or of the `optimal` ones."""
        if self.pieces is not None:
            return search.count_with(self.attacks, self.pieces)
        by_weight = search.count_by_weight(self.attacks, self.weights)
        return by_weight[max(by_weight)] if optimal else sum(by_weight.values())


def _attacks(memory: Memory, variables: list[int]) -> list[int] | None:
    """For each of these rising booleans, the mask of those that cannot be true with it.

    None if some clash involves a 0, since leaving a piece out must always be safe.
    """
    pairs = memory.variable_of[memory.clashes]
    if (np.array(memory.first_atom)[pairs] == memory.clashes).any():
        return None
    one, other = np.searchsorted(variables, pairs)
    attacked = np.zeros((len(variables), len(variables)), dtype=bool)
    attacked[one, other] = attacked[other, one] = True
    return list(map(to_mask, attacked))


def _limits_on_true(constraint: Constraint) -> tuple[int, int] | None:
    """The fewest and most of its booleans that may be true, if the constraint says only that."""
    whole, domain = total(constraint.arguments), COUNTED.get(constraint.kind, constraint.data)
    if (
        constraint.when
        or constraint.kind not in ("linear", "at_most_one")
        or len(domain) != 1
        or any(coefficient != 1 for coefficient, _ in whole.terms)
    ):
        return None
    [(low, high)] = domain
    return low - whole.constant, high - whole.constant
