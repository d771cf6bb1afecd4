"""Rules a case out by the few constraints around it.

One search through thousands of cases strays into solving the whole model for each. Yet a case
mostly fails for a reason close by, as `a = b` does beside an `all_different` that has both.
"""

from collections import defaultdict
from contextlib import suppress

from cpsolve.core.model_data import Constraint
from cpsolve.derive.logic import oracle
from cpsolve.derive.logic.conflicts import Pool
from cpsolve.derive.logic.workshop import Case, Workshop

_STEPS = 2  # to the definitions of its variables, and on to the constraints on what those use
_WORK = 0.05  # for each case
_MOST_LEFT = 50  # once so many cases have stood, this is not the way to settle the model


class Surroundings:
    """A workshop's constraints, found by their variables."""

    def __init__(self, shop: Workshop) -> None:
        self.pool, self.mentions = Pool(shop.domains, shop.constraints), defaultdict(list)
        for number, constraint in enumerate(shop.constraints):
            for variable in constraint.variables:
                self.mentions[variable].append(number)
        self.left = 0  # cases that were tried, and stood

    def allow(self, case: Case) -> bool:
        """False only if the case cannot hold beside the constraints."""
        if self.left < _MOST_LEFT:
            with suppress(oracle.UndecidedError):
                constraints = [*self._around(case), *case]
                if (
                    oracle.solution(self.pool.domains, constraints, None, _WORK, careful=True)
                    is None
                ):
                    return False
            self.left += 1
        return True

    def _around(self, constraints: list[Constraint]) -> list[Constraint]:
        for _ in range(_STEPS):
            variables = {variable for each in constraints for variable in each.variables}
            constraints = self.pool.listed([at for own in variables for at in self.mentions[own]])
        return constraints
