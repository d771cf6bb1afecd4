"""The search that takes the DP's place where conflicts reach far but leave few solutions."""

import numpy as np

from bitmask import search
from cpsolve.derive.dp.memory import Memory
from cpsolve.derive.dp.plan import Plan
from cpsolve.models.data import Constraint, total
from cpsolve.models.linearise import COUNTED

MOST_PLACEMENTS = 50_000_000
_MOST_SEARCHED, _DEEPEST = 1000, 500  # the search recurses once for each piece


class Backtracking:
    """Backtracking, for conflicts that reach too far for any order but leave few solutions."""

    def __init__(self, plan: Plan, attacks: list[int], pieces: int | None) -> None:
        """`pieces` is how many must be true, if that is fixed. `work` estimates the placements."""
        self.variables, self.attacks, self.pieces = sorted(plan.order), attacks, pieces
        worth = {variable: a for a, variable in plan.normal.objective.terms}
        self.weights = [worth.get(variable, 0) for variable in self.variables]
        self.base = plan.normal.objective.value(plan.normal.firsts)  # with nothing placed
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
            or normal.circuits
            or any(normal.values[variable] != (0, 1) for variable in bit)
        ):
            return None
        attacks, pieces = _attacks(plan.memory, list(bit)), plan.number
        if attacks is None:
            return None
        for _, constraint, variables, *_ in plan.memory.tracked:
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

    def spectrum(self) -> dict[int, int]:
        """The number of placements with each value of the objective."""
        by_weight = search.count_by_weight(self.attacks, self.weights)
        return {self.base + weight: ways for weight, ways in by_weight.items() if ways}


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
    return [int.from_bytes(np.packbits(row, bitorder="little"), "little") for row in attacked]


def _limits_on_true(constraint: Constraint) -> tuple[int, int] | None:
    """The fewest and most of its booleans that may be true, if the constraint says only that."""
    if constraint.when or constraint.kind not in ("linear", "at_most_one"):
        return None
    whole, domain = total(constraint.arguments), COUNTED.get(constraint.kind) or constraint.domain
    if len(domain) != 1 or any(coefficient != 1 for coefficient, _ in whole.terms):
        return None
    [(low, high)] = domain
    return low - whole.constant, high - whole.constant
