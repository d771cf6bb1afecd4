"""Does every solution of one model have a match in another, with the same decisions?

That asks "for all, there is", which no single search answers. The ways to it are tried in turn,
from the one that proves most to the one that always ends.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cpsolve.core.errors import ReachError
from cpsolve.derive.dp import Dp
from cpsolve.derive.logic import oracle
from cpsolve.derive.logic.findings import Budget
from cpsolve.derive.logic.nearby import Surroundings
from cpsolve.derive.logic.negation import failures
from cpsolve.derive.logic.skolem import Definitions
from cpsolve.derive.logic.twins import Twins, form, twins
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import Case, at_least, equal, minus, renamed, with_renamed
from cpsolve.models.data import Constraint, ModelData, Sum, Values

_MOST_ROUNDS = 40
GLANCE = 0.1  # of work, for a first solution
_FIRST_TRY = 0.3  # of work, before the cases are taken one at a time
_SMALL_SHARE = 0.2  # cases for each constraint; so few are taken one at a time from the start
_MOST_STATES = 20_000_000  # for each count by the DP


class Side(NamedTuple):
    """One of two models, with its expression of each shared decision."""

    data: ModelData
    decisions: Sequence[Sum]
    worth: Sum  # higher is better, in a unit that both sides share

    def decided(self, values: Values) -> list[int]:
        """The decisions in a solution."""
        return [decision.value(values) for decision in self.decisions]

    def best_with(self, decided: Sequence[int], valued: bool) -> Values | None:
        """A solution with these decisions, or None. If `valued`, it is the best such."""
        fixed = list(map(equal, self.decisions, decided))
        constraints, goal = [*self.data.constraints, *fixed], self.worth if valued else None
        return oracle.solution(self.data.domains, constraints, goal)

    def at_its_best(self, values: Values, valued: bool) -> Values:
        """The solution, and if `valued`, with no slack in its auxiliaries."""
        return (self.best_with(self.decided(values), valued) if valued else None) or values


def unmatched(
    source: Side, target: Side, valued: bool, budget: Budget, alike: Twins | None = None
) -> Values | None:
    """A solution of `source` whose decisions `target` forbids or, if `valued`, values lower.

    None is a proof that there is none. Raises `UndecidedError` if neither is found. To ask with
    `valued`, it must be known that `target` forbids none.
    """
    alike = alike or twins_of(source, target)
    with suppress(ReachError):
        return _Refinement(source, target, valued, alike).unmatched(budget.work)
    with suppress(ReachError):
        if not valued and _counts_agree(source, target):
            oracle.trust().confirmers.add(None)  # this is the DP's word alone
            return None
    return _by_listing(source, target, valued, budget.listed)


def twins_of(source: Side, target: Side) -> Twins:
    """What the target has in common with the source."""
    pairs = (
        (theirs.variable, ours.variable)
        for ours, theirs in zip(source.decisions, target.decisions, strict=True)
    )
    decisions = {theirs: ours for theirs, ours in pairs if theirs is not None and ours is not None}
    return twins(source.data, target.data, decisions, (source.worth, target.worth))


def _match(source: Side, target: Side, values: Values, valued: bool) -> Values | None:
    """A solution of the target that matches this one of the source, if it has one."""
    match = target.best_with(source.decided(values), valued)
    is_worse = (
        valued and match is not None and target.worth.value(match) < source.worth.value(values)
    )
    return None if is_worse else match


def _joined(
    source: Side, target: Side, alike: Twins
) -> tuple[Builder, list[Constraint], list[int]]:
    """The source with the target's variables added; what else the target asks; and those variables.

    A twin is the source's own.
    """
    builder = Builder([*source.data.domains, *target.data.domains], source.data.constraints)
    first = len(source.data.domains)
    moved = [alike.variables.get(own, first + own) for own in range(len(target.data.domains))]
    pairs = zip(source.decisions, target.decisions, strict=True)
    differences = (minus(renamed(theirs, moved), ours) for ours, theirs in pairs)
    demands = [equal(own) for own in differences if own != Sum()]
    constraints = enumerate(target.data.constraints)
    demands += (with_renamed(own, moved) for place, own in constraints if place not in alike.met)
    return builder, demands, moved


class _Refinement:
    """Asks for a solution of the source at which the target's constraints fail.

    The target's auxiliaries get their definitions, or else any values. If it has a solution after
    all, the search must from then on also make it fail with that one's auxiliaries.
    """

    def __init__(self, source: Side, target: Side, valued: bool, alike: Twins) -> None:
        self.source, self.target, self.valued = source, target, valued
        self.builder, demands, moved = _joined(source, target, alike)
        self.first = len(source.data.domains)  # of the target's variables
        definitions = Definitions(self.builder, demands, set(range(self.first)))
        definitions.add_forced()
        self.forced, met = set(definitions.known), set(definitions.met)
        definitions.add_guesses()

        ours = set(map(form, source.data.constraints)) if demands else set()
        plain = [
            definitions.aliases.get(variable, variable)
            for variable in range(self.first + len(moved))
        ]
        open_demands = [
            demand
            for number, demand in enumerate(demands)
            if number not in met
            and not (
                self.forced.issuperset(demand.variables)
                and form(with_renamed(demand, plain)) in ours
            )
        ]
        gain = minus(renamed(target.worth, moved), source.worth)
        if valued:
            open_demands = [*open_demands, at_least(gain, 0)] if gain != Sum() else []
        parts = _independent(open_demands, self.forced)
        # If valued, the target is known to allow every solution. Only the demand on its objective,
        # which is the last, can then fail, along with those that share its auxiliaries.
        self.parts = [part for part in parts if not valued or part[-1] is open_demands[-1]]
        self.cases = [_failures(self.builder, part) for part in self.parts]
        self.is_short = self.builder.variable()  # the target's objective is below the source's
        self.shortfall = at_least(gain.times(-1), 1)
        if valued and self.parts:  # a sum is negative only if a share is, which is quick to refute
            likely = {moved[theirs]: ours for theirs, ours in alike.likely.items()}
            self.cases[0][-1:] = (
                [at_least(share.times(-1), 1), equal(self.is_short, 1)]
                for share in _shares(gain, likely)
            )

    def unmatched(self, work: float | None) -> Values | None:
        """As the function of this name."""
        if not self.parts:
            return None
        source = self.source  # if they differ widely, any solution shows it
        query = oracle.Query(source.data.domains, source.data.constraints)
        if (some := query.solve(work=GLANCE).solution) is not None:
            some = source.at_its_best(some, self.valued)
            if _match(source, self.target, some, self.valued) is None:
                return some
        if sum(map(len, self.cases)) > _SMALL_SHARE * len(self.builder.constraints):
            with suppress(oracle.UndecidedError):
                return self._search(self.cases, _FIRST_TRY)
        surroundings = Surroundings(self.builder)
        return self._search([list(filter(surroundings.allow, own)) for own in self.cases], work)

    def _search(self, cases: list[list[Case]], work: float | None) -> Values | None:
        """`cases` has the ways in which each part may fail."""
        if not any(cases):
            return None
        builder = Builder(self.builder.domains, self.builder.constraints)
        builder.add([self.shortfall] if self.valued else [], self.is_short)
        fails = [builder.variable() for _ in self.parts]
        builder.add([Constraint("bool_or", fails)])
        for own, when in zip(cases, fails, strict=True):
            builder.require_any(own, when)
        tried: set[tuple[int, ...]] = set()
        for _ in range(_MOST_ROUNDS):
            values = oracle.solution(builder.domains, builder.constraints, None, work)
            if values is None:
                return None
            values = self.source.at_its_best(values[: self.first], self.valued)
            if (match := _match(self.source, self.target, values, self.valued)) is None:
                return values
            for place, part in enumerate(self.parts):
                mentioned = {variable for each in part for variable in each.variables}
                free = sorted(mentioned - self.forced)
                chosen = [match[variable - self.first] for variable in free]
                if free and (place, *chosen) not in tried:
                    tried.add((place, *chosen))
                    fixed = _fixing(builder, part, dict(zip(free, chosen, strict=True)))
                    builder.require_any(_failures(builder, fixed), fails[place])
        raise ReachError("its auxiliaries follow no rule that was found")


def _shares(quantity: Sum, partners: Mapping[int, int]) -> list[Sum]:
    """Sums that add up to it, each with one variable and its partner."""
    terms = defaultdict(list)
    for weight, variable in quantity.terms:
        terms[partners.get(variable, variable)].append((weight, variable))
    return [*(Sum(tuple(own)) for own in terms.values()), Sum((), quantity.constant)]


def _fixing(builder: Builder, part: list[Constraint], values: dict[int, int]) -> list[Constraint]:
    new = {variable: variable for each in part for variable in each.variables}
    new |= {variable: builder.constant(value) for variable, value in values.items()}
    return [with_renamed(constraint, new) for constraint in part]


def _failures(builder: Builder, part: list[Constraint]) -> list[Case]:
    return [case for each in part for case in failures(builder, each)]


def _independent(constraints: list[Constraint], known: set[int]) -> list[list[Constraint]]:
    """The constraints in parts, in order, of which no two share a variable that is not known."""
    leader = list(range(len(constraints)))

    def root(number: int) -> int:
        while leader[number] != number:
            leader[number] = leader[leader[number]]
            number = leader[number]
        return number

    first: dict[int, int] = {}
    for number, constraint in enumerate(constraints):
        for variable in (variable for variable in constraint.variables if variable not in known):
            leader[root(number)] = root(first.setdefault(variable, number))
    parts = defaultdict(list)
    for number, constraint in enumerate(constraints):
        parts[root(number)].append(constraint)
    return list(parts.values())


def common(source: Side, target: Side) -> Side:
    """The source, held to the decisions that the target allows too."""
    builder, demands, _ = _joined(source, target, Twins({}, set(), (), {}))
    joined = ModelData(
        [""] * len(builder.domains), builder.domains, [*builder.constraints, *demands]
    )
    return source._replace(data=joined)


def _counts_agree(source: Side, target: Side) -> bool:
    """Are the solutions that the two have in common as many as the source's?"""
    own, shared = (
        Dp(data, source.decisions, scored=False, most_work=_MOST_STATES).count(optimal=False)[0]
        for data in (source.data, common(source, target).data)
    )
    return own == shared


def _by_listing(source: Side, target: Side, valued: bool, most: int | None) -> Values | None:
    query = oracle.Query(source.data.domains, source.data.constraints, *source.decisions)
    listed = query.listed(source.decisions)
    for values in islice(listed, most):
        if _match(source, target, best := source.at_its_best(values, valued), valued) is None:
            return best
    if next(listed, None) is not None:
        raise oracle.UndecidedError(f"the first {most:,} solutions match, but there are more")
    return None
