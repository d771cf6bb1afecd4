"""CP-SAT, asked about any list of constraints. Each solution is held to them by the evaluator."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ortools.sat.python import cp_model

from cpsolve.core import evaluate, scheduling
from cpsolve.core.errors import CpsolveError, ReachError
from cpsolve.core.model import Model
from cpsolve.core.model_data import Constraint, Domain, ModelData, Sum, Values, within
from cpsolve.derive.logic.negation import failures, overlapping
from cpsolve.derive.logic.workshop import Workshop, enforced, renamed, with_renamed
from cpsolve.engines import cpsat, enumeration
from cpsolve.engines.parameters import TUNED, Parameters
from cpsolve.engines.rewriting import for_cpsat

# Most questions here are for any solution, where a full LP costs more than the search it saves.
_LAZY_LP = {
    **TUNED,
    "linearization_level": 1,
    "add_lp_constraints_lazily": True,
    "root_lp_iterations": 2000,
}


class UndecidedError(ReachError):
    """A search used up the work that it was given."""


class Query:
    """Some constraints on only the variables that they mention, so that a few solve quickly."""

    def __init__(
        self, domains: Sequence[Domain], constraints: Sequence[Constraint], *sums: Sum
    ) -> None:
        """`sums` are any others that will be asked about."""
        self.domains, self.constraints = domains, constraints
        parts = [part for each in constraints for part in (*each.arguments, *each.when)]
        self.used = sorted({variable for part in (*parts, *sums) for _, variable in part.terms})
        self.place = {variable: place for place, variable in enumerate(self.used)}
        self.shop = Workshop(domains[variable] for variable in self.used)
        is_whole = len(self.used) == len(domains)
        for constraint in constraints:
            _add(self.shop, constraint if is_whole else with_renamed(constraint, self.place))

    def model(self, most: Sum | None = None) -> Model:
        """As a model, which seeks the `most` of a sum if one is given."""
        goal = Sum() if most is None else renamed(most._replace(constant=0), self.place)
        shop = self.shop
        data = ModelData([""] * len(shop.domains), shop.domains, shop.constraints, goal)
        return Model(data._replace(has_objective=most is not None), {})

    def solve(
        self, most: Sum | None = None, work: float | None = None, presolve: bool = True
    ) -> tuple[Values | None, bool]:
        """A solution, or None; and whether the search ended within its `work`, if it has any.

        Work is CP-SAT's deterministic time, which is the same on every machine.
        """
        rewritten = for_cpsat(self.model(most))
        parameters = rewritten.parameters(_within(work))
        answer = cpsat.solve(rewritten.cp, None, presolve, parameters).answer
        if answer.solution is None:
            return None, answer.impossible
        return self._checked(answer.solution), answer.finished

    def listed(self, outputs: Sequence[Sum]) -> Iterator[Values]:
        """A solution for each value of these sums."""
        cp, own = for_cpsat(self.model()).cp, [renamed(output, self.place) for output in outputs]
        plain = {**TUNED, "linearization_level": 0}
        return map(self._checked, enumeration.distinct(cp, own, self.shop.domains, None, 64, plain))

    def _checked(self, compact: Values) -> Values:
        values = [domain[0][0] for domain in self.domains]
        for variable, value in zip(self.used, compact, strict=False):
            values[variable] = value
        fits = all(within(self.domains[variable], values[variable]) for variable in self.used)
        if not (fits and all(evaluate.holds(each, values) for each in self.constraints)):
            raise CpsolveError("an assignment from CP-SAT is not one of the model")
        return values


def solution(
    domains: Sequence[Domain],
    constraints: Sequence[Constraint],
    most: Sum | None = None,
    work: float | None = None,
    careful: bool = False,
) -> Values | None:
    """A solution with the `most` of a sum, or None. Raises `UndecidedError` past the `work`.

    Presolve has been seen to lose solutions, so if `careful`, a None is asked again without it.
    """
    query = Query(domains, constraints, most or Sum())
    values, is_decided = query.solve(most, work)
    if careful and values is None and is_decided:
        values, is_decided = query.solve(most, work, presolve=False)
    if not is_decided:
        raise UndecidedError("a search was too much work")
    return values


def core(
    domains: Sequence[Domain],
    fixed: Sequence[Constraint],
    open_to: Sequence[Constraint],
    parameters: Parameters,
) -> list[int] | None:
    """The places of some of `open_to` that CP-SAT says cannot hold beside `fixed`, or None.

    Raises `UndecidedError` if the parameters end the search first.
    """
    shop = Workshop(domains)
    switches = [shop.variable() for _ in open_to]
    switched = [enforced(each, switch) for each, switch in zip(open_to, switches, strict=True)]
    query = Query(shop.domains, [*fixed, *switched])
    rewritten = for_cpsat(query.model())
    assumed = {query.place[len(domains) + place]: place for place in range(len(open_to))}
    rewritten.cp.proto.assumptions.extend(list(assumed))
    solver = cpsat.tuned_solver(None, rewritten.parameters(parameters))
    status = solver.solve(rewritten.cp)
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    blamed = solver.sufficient_assumptions_for_infeasibility()
    # After presolve, CP-SAT has been seen to name a variable that is no assumption.
    if status != cp_model.INFEASIBLE or not assumed.keys() >= set(blamed):
        raise UndecidedError("a search was too much work")
    return sorted(assumed[index] for index in blamed)


def _within(work: float | None) -> Parameters:
    return _LAZY_LP if work is None else {**_LAZY_LP, "max_deterministic_time": work}


def _add(shop: Workshop, constraint: Constraint) -> None:
    """Add it as it is, or pair by pair if it has boxes on which CP-SAT loses solutions."""
    boxes = scheduling.boxes(constraint) if constraint.kind == "no_overlap_2d" else []
    sizes = (shop.span(side.length)[0] for box in boxes for side in box)
    if all(x.absent == y.absent for x, y in boxes) and min(sizes, default=1) > 0:
        shop.constraints.append(constraint)
        return
    for (x, y), (other_x, other_y) in combinations(boxes, 2):
        clash = [*overlapping(x, other_x), *overlapping(y, other_y)]
        ways_out = [case for condition in clash for case in failures(shop, condition)]
        shop.require_any(ways_out, *constraint.when)
