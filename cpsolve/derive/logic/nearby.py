"""Rules a case out by the few constraints around it.

One search through thousands of cases strays into solving the whole model for each. Yet a case
mostly fails for a reason close by, as `a = b` does beside an `all_different` that has both.
"""

from collections import defaultdict

from cpsolve.derive.logic import oracle
from cpsolve.derive.logic.conflicts import Pool
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import Case

# Two steps lead to the definitions of its variables, and on to the constraints on what those use.
_STEPS = (2, 3)
_WORK = 0.05  # for each case
_MOST_LEFT = 50  # once so many cases have stood, this is not the way to settle the model


class Surroundings:
    """A builder's constraints, found by their variables."""

    def __init__(self, builder: Builder) -> None:
        self.pool, self.mentions = Pool(builder.domains, builder.constraints), defaultdict(list)
        for number, constraint in enumerate(builder.constraints):
            for variable in constraint.variables:
                self.mentions[variable].append(number)
        self.left = 0  # cases that have stood

    def allow(self, case: Case) -> bool:
        """False only if the case cannot hold beside the constraints."""
        if self.left < _MOST_LEFT and any(self._rules_out(case, steps) for steps in _STEPS):
            return False
        self.left += 1
        return True

    def _rules_out(self, case: Case, steps: int) -> bool:
        around = case
        for _ in range(steps):
            variables = {variable for each in around for variable in each.variables}
            around = self.pool.listed([at for own in variables for at in self.mentions[own]])
        query = oracle.Query(self.pool.domains, [*around, *case], is_one_of_many=True)
        return query.solve(None, _WORK, confirmed=True).impossible
