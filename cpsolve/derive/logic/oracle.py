"""CP-SAT, asked about any list of constraints.

Each solution is held to them by the evaluator, and a claim that matters gets a second opinion.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import combinations

from ortools.sat.python import cp_model

from cpsolve.core.errors import CpsolveError, ReachError
from cpsolve.derive import listing, second_opinion
from cpsolve.derive.logic.negation import failures, overlapping
from cpsolve.models import evaluate, scheduling
from cpsolve.models.answer import Answer
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import enforced, renamed, with_renamed
from cpsolve.models.data import Constraint, Domain, ModelData, Sum, Values, within
from cpsolve.models.model import Model
from cpsolve.solvers import cpsat
from cpsolve.solvers.parameters import TUNED, WITHOUT_PRESOLVE, Parameters
from cpsolve.solvers.rewriting import for_cpsat

# Most questions here are for any solution, where a full LP costs more than the search it saves.
_LAZY_LP = {
    **TUNED,
    "linearization_level": 1,
    "add_lp_constraints_lazily": True,
    "root_lp_iterations": 2000,
}
_TINY = 200  # terms; on so few, the DP is as quick as CP-SAT


@dataclass
class Trust:
    """How far CP-SAT is trusted in one inquiry, and what has borne out its claims there."""

    is_wary: bool = False  # it has crashed, hung or lost a solution, so presolve is left out
    confirmers: set[str | None] = field(default_factory=set)  # None for a claim that stands alone

    @property
    def confirmed_by(self) -> str | None:
        """The routes that confirmed every claim between them, or None if one stands alone."""
        if None in self.confirmers:
            return None
        return " and ".join(sorted(filter(None, self.confirmers))) or "solution"


_trust: ContextVar[Trust | None] = ContextVar("trust", default=None)


def trust() -> Trust:
    """That of the inquiry under way."""
    return _trust.get() or Trust()


@contextmanager
def inquiring(is_wary: bool) -> Iterator[Trust]:
    """Make the block one inquiry."""
    token = _trust.set(own := Trust(is_wary))
    try:
        yield own
    finally:
        _trust.reset(token)


class UndecidedError(ReachError):
    """A search used up the work that it was given."""


class Query:
    """Some constraints on only the variables that they mention, so that a few solve quickly."""

    def __init__(
        self,
        domains: Sequence[Domain],
        constraints: Sequence[Constraint],
        *sums: Sum,
        tuning: Parameters = _LAZY_LP,
        is_one_of_many: bool = False,
    ) -> None:
        """`sums` are any others that will be asked about."""
        self.tuning, self.is_one_of_many = tuning, is_one_of_many
        self.domains, self.constraints = domains, constraints
        parts = [part for each in constraints for part in (*each.arguments, *each.when)]
        self.used = sorted({variable for part in (*parts, *sums) for _, variable in part.terms})
        self.place = {variable: place for place, variable in enumerate(self.used)}
        self.builder = Builder(domains[variable] for variable in self.used)
        is_whole = len(self.used) == len(domains)
        for constraint in constraints:
            _add(self.builder, constraint if is_whole else with_renamed(constraint, self.place))

    def model(self, most: Sum | None = None) -> Model:
        """As a model, which seeks the `most` of a sum if one is given."""
        goal = Sum() if most is None else renamed(most._replace(constant=0), self.place)
        builder = self.builder
        data = ModelData([""] * len(builder.domains), builder.domains, builder.constraints, goal)
        return Model(data._replace(has_objective=most is not None), {})

    def solve(
        self, most: Sum | None = None, work: float | None = None, confirmed: bool = False
    ) -> Answer:
        """A solution with the `most` of a sum, or that there is none, unless `work` runs out.

        Work is CP-SAT's deterministic time, which is the same on every machine. If `confirmed`, a
        claim that the solution does not bear out gets a second opinion.
        """
        model = self.model(most)
        answer, routes = _first_opinion(model, _parameters(self.tuning, work))
        if confirmed and answer.is_decided and (answer.impossible or most is not None):
            if self.is_one_of_many:  # planning a DP for each would take ten times as long
                routes = routes[-1:]
            answer = second_opinion.settled(model, answer, routes)
            trust().confirmers.add(answer.confirmed_by)
        if answer.solution is None:
            return answer
        return answer._replace(solution=self._checked(answer.solution))

    def listed(self, outputs: Sequence[Sum], confirmed: bool = True) -> Iterator[Values]:
        """A solution for each value of these sums. Unless `confirmed`, some may be missed."""
        own = {place: renamed(output, self.place) for place, output in enumerate(outputs)}
        model, parameters = Model(self.model().data, own), _parameters(self.tuning, None)
        parameters = {**parameters, "linearization_level": 0}
        found = listing.listed(model, None, 64, parameters, watched=True)
        if confirmed:
            return map(self._checked, listing.with_any_missed(model, found, trust().confirmers.add))
        return (self._checked(each) for each in found if not evaluate.violation(model.data, each))

    def _checked(self, compact: Values) -> Values:
        values = [domain[0][0] for domain in self.domains]
        for variable, value in zip(self.used, compact, strict=False):
            values[variable] = value
        fits = all(within(self.domains[variable], values[variable]) for variable in self.used)
        if not (fits and all(evaluate.holds(each, values) for each in self.constraints)):
            raise CpsolveError("an assignment from CP-SAT is not one of the model")
        return values


def _first_opinion(model: Model, parameters: Parameters) -> tuple[Answer, list[str]]:
    """The answer to a question, and the routes that are left for a second opinion."""
    is_wary, is_tiny = trust().is_wary, model.data.parts <= _TINY
    if is_wary and is_tiny:
        with suppress(ReachError):
            return second_opinion.best_by(
                second_opinion.BY_DP, model, second_opinion.LEAST_WORK
            ), []
    answer = for_cpsat(model).solve(None, parameters, watched=True)
    if is_wary:
        return answer, [second_opinion.BY_DP]
    return answer, list(second_opinion.ROUTES) if is_tiny else [WITHOUT_PRESOLVE]


def solution(
    domains: Sequence[Domain],
    constraints: Sequence[Constraint],
    most: Sum | None = None,
    work: float | None = None,
    confirmed: bool = True,
) -> Values | None:
    """A solution with the `most` of a sum, or None. Raises `UndecidedError` past the `work`.

    Only a claim that is asked again later may do without being `confirmed`.
    """
    answer = Query(domains, constraints, most or Sum()).solve(most, work, confirmed)
    if not answer.is_decided:
        raise UndecidedError("a search was too much work")
    values: Values | None = answer.solution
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
    builder = Builder(domains)
    switches = [builder.variable() for _ in open_to]
    switched = [enforced(each, switch) for each, switch in zip(open_to, switches, strict=True)]
    query = Query(builder.domains, [*fixed, *switched])
    rewritten = for_cpsat(query.model())
    assumed = {query.place[len(domains) + place]: place for place in range(len(open_to))}
    rewritten.cp.proto.assumptions.extend(list(assumed))
    solver = cpsat.tuned_solver(None, rewritten.parameters(parameters))
    status = cpsat.run(solver, rewritten.cp, watched_parts=rewritten.data.parts)
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    blamed = solver.sufficient_assumptions_for_infeasibility()
    # After presolve, CP-SAT has been seen to name a variable that is no assumption.
    if status != cp_model.INFEASIBLE or not assumed.keys() >= set(blamed):
        raise UndecidedError("a search was too much work")
    return sorted(assumed[index] for index in blamed)


def _parameters(tuning: Parameters, work: float | None) -> Parameters:
    parameters = {**tuning, "cp_model_presolve": not trust().is_wary}
    return parameters if work is None else {**parameters, "max_deterministic_time": work}


def _add(builder: Builder, constraint: Constraint) -> None:
    """Add it as it is, or pair by pair if it has boxes on which CP-SAT loses solutions."""
    boxes = scheduling.boxes(constraint) if constraint.kind == "no_overlap_2d" else []
    sizes = (builder.span(side.length)[0] for box in boxes for side in box)
    if all(x.absent == y.absent for x, y in boxes) and min(sizes, default=1) > 0:
        builder.constraints.append(constraint)
        return
    for (x, y), (other_x, other_y) in combinations(boxes, 2):
        clash = [*overlapping(x, other_x), *overlapping(y, other_y)]
        ways_out = [case for condition in clash for case in failures(builder, condition)]
        builder.require_any(ways_out, *constraint.when)
