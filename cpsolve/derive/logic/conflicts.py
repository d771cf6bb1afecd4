"""From constraints that cannot hold together to some of which none can be spared."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cpsolve.core.errors import CpsolveError
from cpsolve.derive import second_opinion
from cpsolve.derive.logic import oracle, sums
from cpsolve.models import scheduling
from cpsolve.models.answer import IMPOSSIBLE
from cpsolve.models.data import Constraint, Domain, Values, within
from cpsolve.models.evaluate import holds
from cpsolve.solvers.parameters import TUNED

_BY_ALL_MEANS = {**TUNED, "max_deterministic_time": 2.0}
_BY_CLAUSES = {
    **TUNED,
    "max_deterministic_time": 0.05,
    "linearization_level": 0,
    "cp_model_presolve": False,  # it can do little while any constraint may be switched off
}
_FEW_VALUES = 12  # a rotation tries every value of a variable that has no more
_ROTATION_TRIES = 400  # for one witness; past that, a solve is quicker


class LostSolutionError(CpsolveError):
    """CP-SAT called some constraints impossible, and later met them all."""

    def __init__(self) -> None:
        super().__init__("CP-SAT contradicts itself on this model, so no conflict can be given")


Change = tuple[int, int]  # a variable, and its new value


class Witness(NamedTuple):
    """An assignment, kept as one change to another, since a long chain has one for each link."""

    first: Values
    change: Change | None = None
    before: "Witness | None" = None

    def values(self) -> Values:
        """The assignment in full."""
        latest: dict[int, int] = {}
        step = self
        while step.change and step.before:
            latest.setdefault(*step.change)
            step = step.before
        return [latest.get(variable, value) for variable, value in enumerate(self.first)]


class Pool:
    """Constraints that are known by their numbers, of which any may be asked about together."""

    def __init__(self, domains: Sequence[Domain], constraints: Iterable[Constraint]) -> None:
        self.domains, self.constraints = domains, list(constraints)
        self.work: float | None = None  # for each search; one that needs more is `UndecidedError`
        self.intervals = scheduling.intervals_by_span(self.constraints)

    def add(self, constraint: Constraint) -> int:
        """Take one more, and give its number."""
        self.constraints.append(constraint)
        return len(self.constraints) - 1

    def used_by(self, numbers: Iterable[int]) -> set[int]:
        """The intervals that these constraints are about. One stays for as long as it is used."""
        spans = (span for number in numbers for span in scheduling.spans(self.constraints[number]))
        return {self.intervals[span] for span in spans}

    def listed(self, numbers: Sequence[int]) -> list[Constraint]:
        """These constraints, with the intervals that they use."""
        return [self.constraints[number] for number in sorted({*numbers, *self.used_by(numbers)})]

    def solution(self, numbers: Sequence[int]) -> Values | None:
        """An assignment that meets these, checked by the evaluator; or None if there is none.

        A None is only a step on the way, so it is one search's word until `confirm` is called.
        """
        return oracle.solution(self.domains, self.listed(numbers), None, self.work, confirmed=False)

    def confirm(self, numbers: Sequence[int]) -> str | None:
        """The second route by which these cannot hold, if any. Raises `LostSolutionError`."""
        model = oracle.Query(self.domains, self.listed(numbers)).model()
        routes = [second_opinion.BY_DP] if oracle.trust().is_wary else second_opinion.ROUTES
        answer = second_opinion.settled(model, IMPOSSIBLE, routes)
        if answer.solution is not None:
            raise LostSolutionError
        return answer.confirmed_by

    def core(self, members: Sequence[int], fixed: Sequence[int]) -> list[int] | None:
        """Some members that cannot hold beside `fixed`, if a brief search shows that."""
        found = None
        while not oracle.trust().is_wary:
            places = self._core(self.listed(fixed), [self.constraints[at] for at in members])
            if places is None:
                break
            # In another order, a core often gives a smaller one.
            is_smaller, found = len(places) < 0.9 * len(members), [members[at] for at in places]
            if not is_smaller or len(found) <= 3:
                break
            members = found[::-1]
        return None if found is None else sorted(found)

    def _core(self, fixed: list[Constraint], open_to: list[Constraint]) -> list[int] | None:
        """Clause learning finds most cores at once. One that rests on counting needs an LP."""
        with suppress(oracle.UndecidedError):
            return oracle.core(self.domains, fixed, open_to, _BY_CLAUSES)
        if (places := sums.priced(self.domains, [*open_to, *fixed])) is not None:
            return [place for place in places if place < len(open_to)]
        with suppress(oracle.UndecidedError):
            return oracle.core(self.domains, fixed, open_to, _BY_ALL_MEANS)
        return None


def shrinking(
    pool: Pool,
    members: Sequence[int],
    fixed: Sequence[int],
    witnesses: dict[int, Witness],
    at_once: int = 1,
) -> Iterator[list[int]]:
    """Ever fewer members that cannot hold beside `fixed`. It first tries to drop `at_once` of them.

    Each that stays gets a witness: an assignment that meets `fixed` and all the others. One whose
    search is too much work stays without.
    """
    kept, pending, rotation = list[int](), list(members), Rotation(pool, [*fixed, *members])
    while pending:
        dropped, rest = pending[:at_once], pending[at_once:]
        try:
            values = pool.solution([*fixed, *kept, *rest])
        except oracle.UndecidedError:
            if len(dropped) == 1:
                kept, pending = [*kept, *dropped], rest
            at_once = max(len(dropped) // 2, 1)
            continue
        if values is None:
            rotation.forget(dropped)
            pending, at_once = rest, 2 * at_once
            yield sorted([*kept, *pending])
            continue
        broken = [number for number in dropped if not holds(pool.constraints[number], values)]
        if not broken:
            raise LostSolutionError
        if len(broken) == 1:
            rotation.spread(broken[0], values, set(pending), witnesses)
            kept += (number for number in pending if number in witnesses)
            pending = [number for number in pending if number not in witnesses]
        at_once = max(len(dropped) // 2, 1)


def minimal(
    pool: Pool, members: Sequence[int], fixed: Sequence[int], witnesses: dict[int, Witness]
) -> list[int]:
    """The end of `shrinking`, for members of which most are likely to go."""
    steps = list(shrinking(pool, members, fixed, witnesses, at_once=max(len(members), 1)))
    if not steps:
        return list(members)
    pool.confirm([*fixed, *steps[-1]])
    return steps[-1]


class Rotation:
    """Model rotation: mend a witness's one broken constraint, and see if just one other breaks."""

    def __init__(self, pool: Pool, numbers: Iterable[int]) -> None:
        self.pool, self.mentions = pool, defaultdict[int, set[int]](set)
        for number in numbers:
            for variable in pool.constraints[number].variables:
                self.mentions[variable].add(number)

    def forget(self, numbers: Iterable[int]) -> None:
        """These constraints no longer have to hold."""
        for number in numbers:
            for variable in self.pool.constraints[number].variables:
                self.mentions[variable].discard(number)

    def spread(
        self, broken: int, values: Values, wanted: set[int], witnesses: dict[int, Witness]
    ) -> None:
        """Record this witness, and every one for the `wanted` constraints that follows from it."""
        witnesses[broken], trial = Witness(values), list(values)
        # A search in depth over one assignment. Each step has the change that undoes it.
        path: list[tuple[int, Iterator[Change], Change | None]] = []
        path.append((broken, self._changes(broken, trial), None))
        while path:
            number, changes, undoing = path[-1]
            if (change := next(changes, None)) is None:
                path.pop()
                if undoing:
                    trial[undoing[0]] = undoing[1]
                continue
            variable, value = change
            before, trial[variable] = trial[variable], value
            other = self._only_broken(number, variable, trial)
            if other in wanted and other not in witnesses:
                witnesses[other] = Witness(values, change, witnesses[number])
                path.append((other, self._changes(other, trial), (variable, before)))
            else:
                trial[variable] = before

    def _changes(self, number: int, values: Values) -> Iterator[Change]:
        return islice(self._every_change(number, values), _ROTATION_TRIES)

    def _every_change(self, number: int, values: Values) -> Iterator[Change]:
        constraint = self.pool.constraints[number]
        for variable in constraint.variables:
            domain, now = self.pool.domains[variable], values[variable]
            low, high = domain[0][0], domain[-1][1]
            near = [now - 1, now + 1, low, high, *_just_enough(constraint, variable, values)]
            for value in range(low, high + 1) if high - low < _FEW_VALUES else dict.fromkeys(near):
                if value != now and within(domain, value):
                    yield variable, value

    def _only_broken(self, mended: int, changed: int, values: Values) -> int:
        """The one constraint that the change has broken, if it has mended the other; or else −1."""
        constraints, found = self.pool.constraints, -1
        if not holds(constraints[mended], values):
            return -1
        for number in self.mentions[changed]:
            if not holds(constraints[number], values):
                if found >= 0:
                    return -1
                found = number
        return found


def _just_enough(constraint: Constraint, variable: int, values: Values) -> Iterator[int]:
    """The values of a variable that bring a linear constraint to the edges of its domain."""
    if constraint.kind == "linear" and constraint.domain:
        quantity = constraint.arguments[0]
        with suppress(StopIteration):  # it may only enforce the constraint
            weight = next(weight for weight, own in quantity.terms if own == variable)
            for edge in (constraint.domain[0][0], constraint.domain[-1][1]):
                yield values[variable] + (edge - quantity.value(values)) // weight
