"""Wrong solvers that come free from a model, and whether one instance tells each from the right."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from ortools.sat.python import cp_model

from cpsolve.core.errors import ReachError, RuleError
from cpsolve.core.exact import NARROW, Number, narrowed
from cpsolve.core.question import Question
from cpsolve.core.text import listing
from cpsolve.derive import second_opinion
from cpsolve.derive.dp import Dp
from cpsolve.derive.logic import oracle
from cpsolve.models import evaluate, families
from cpsolve.models.constraints import at_least
from cpsolve.models.data import BOOLEAN, Constraint, ModelData, Sum, Values
from cpsolve.models.linearise import whole_objective
from cpsolve.models.model import Model
from cpsolve.solvers import cpsat
from cpsolve.solvers.parameters import NO_PRESOLVE
from cpsolve.solvers.proto import expression
from cpsolve.solvers.rewriting import for_cpsat

_BRIEF_WORK, _DP_WORK, _STATES = 0.01, 5.0, 2_000_000
_MOST_PARTS = 100_000  # of a model; a larger one takes seconds to give to a solver
_FAR = 2**62  # a row's limit past this is no real one
_IN_ORDER = {**NO_PRESOLVE, "search_branching": "FIXED_SEARCH", "linearization_level": 0}


class Judged(NamedTuple):
    """How a judge sees a solver's answer."""

    question: Question
    score: Callable[[Values], Number]  # by the rules; it raises `RuleError` if they are broken
    sees_solution: bool


def kills(model: Model, judged: Judged, spared: Collection[str] = ()) -> dict[str, bool | None]:
    """For each mutant, by what it does: whether it is wrong here, or None if that is not known."""
    trial = _Trial(model, judged)
    tests: dict[str, Callable[[], bool]] = {
        text: partial(trial.differs, mutated) for text, mutated in _mutated(model.data)
    }
    if not judged.question.counts and all(len(own.terms) < 2 for own in model.decisions.values()):
        tests["takes the first fit"] = partial(trial.first_fit_fails, False)
        tests["takes the first fit, largest first"] = partial(trial.first_fit_fails, True)
    verdicts: dict[str, bool | None] = {text: None for text in tests if text not in spared}
    for text in verdicts if model.data.parts <= _MOST_PARTS else ():
        with suppress(ReachError):
            verdicts[text] = tests[text]()
    return verdicts


def _mutated(data: ModelData) -> Iterator[tuple[str, list[Constraint]]]:
    """The constraints as each mutant has them, if that is otherwise than the model does."""
    rows, by_family = list(data.constraints), defaultdict(set)
    for place, row in enumerate(rows):
        if row.variables and row.kind != "interval":  # which other constraints need
            by_family[_family(data, row)].add(place)
    for family, places in by_family.items():
        yield f"drops {family}", [row for at, row in enumerate(rows) if at not in places]
        for verb, step in (("loosens", 1), ("tightens", -1)):
            moved = [
                _moved(data, row, step) if at in places else row for at, row in enumerate(rows)
            ]
            if moved != rows:
                yield f"{verb} by one the limit in {family}", moved
    if (short := list(map(_in_32_bits, rows))) != rows:
        yield NARROW, short


def _family(data: ModelData, row: Constraint) -> str:
    if name := families.family(row.name):
        return f"the constraints `{name}`"
    on = sorted({families.family(data.names[variable]) for variable in row.variables} - {""})
    kind = row.kind
    if kind == "linear" and len(row.domain) == 1:
        kind = "equality" if row.domain[0][0] == row.domain[0][1] else "inequality"
    return f"the {kind} constraints" + (f" on {listing(on)}" if on else "")


def _moved(data: ModelData, row: Constraint, step: int) -> Constraint:
    """An inequality with more room by `step`. One that only says "not both" stays as it is."""
    if row.kind != "linear" or len(row.domain) != 1:
        return row
    [(low, high)], [quantity] = row.domain, row.arguments
    is_logic = all(abs(a) == 1 and data.domains[own] == BOOLEAN for a, own in quantity.terms)
    if (low > -_FAR) == (high < _FAR) or (is_logic and min(abs(low), abs(high)) <= 1):
        return row
    side = 1 if high < _FAR else -1
    switches = [(a, own) for a, own in quantity.terms if a * side < 0]
    if len(switches) == 1 and data.domains[switches[0][1]] == BOOLEAN and 0 in (low, high):
        # In `load <= limit * used`, the limit is a coefficient.
        terms = ((a - side * step if (a, own) in switches else a, own) for a, own in quantity.terms)
        return row._replace(
            arguments=[Sum(tuple(filter(lambda term: term[0], terms)), quantity.constant)]
        )
    return row._replace(data=((low, high + step),) if side > 0 else ((low - step, high),))


def _in_32_bits(row: Constraint) -> Constraint:
    if row.kind != "linear" or len(row.domain) != 1:
        return row
    [quantity] = row.arguments
    low, high = (narrowed(end) if abs(end) < _FAR else end for end in row.domain[0])
    terms = tuple((narrowed(a), own) for a, own in quantity.terms if narrowed(a))
    if terms == quantity.terms and (low, high) == row.domain[0]:
        return row
    return row._replace(arguments=[Sum(terms, quantity.constant)], data=((low, max(low, high)),))


class _Trial:
    """One instance's model. Each method raises `ReachError` if it is too much work."""

    def __init__(self, model: Model, judged: Judged) -> None:
        self.model, self.data, self.judged = model, model.data, judged

    @cached_property
    def gain(self) -> Sum:
        return whole_objective(self.data).times(self.data.sense)

    @cached_property
    def best(self) -> Values | None:
        return self._best_of(self.data.constraints)

    @cached_property
    def count(self) -> int:
        return self._count_of(self.data.constraints)

    def differs(self, rows: Sequence[Constraint]) -> bool:
        """Whether the model gives another answer with these constraints in place of its own."""
        if self.judged.question.counts:
            return self._count_of(rows) != self.count
        if self.judged.sees_solution:
            return self._is_wrong(self._best_of(rows))
        if self.best is None:
            return self._best_of(rows) is not None
        value = self.gain.value(self.best)
        with suppress(oracle.UndecidedError):  # most often this is far quicker than an optimum
            if self.gain.terms and self._reaches(rows, value + 1):
                return True
            return not (
                all(evaluate.holds(row, self.best) for row in rows) or self._reaches(rows, value)
            )
        theirs = self._best_by_dp(rows)
        return theirs is None or self.gain.value(theirs) != value

    def first_fit_fails(self, largest_first: bool) -> bool:
        """Whether it is wrong to take the decisions in turn, each as greedily as the rest allow."""
        decisions, question = list(self.model.decisions.values()), self.judged.question
        if largest_first:
            decisions.sort(key=lambda own: -max((self._sizes[v] for _, v in own.terms), default=0))
        cp = for_cpsat(self.model).cp.clone()
        cp.clear_objective()
        cp.clear_hints()
        cp.proto.search_strategy.clear()
        takes_most = question.sign > 0 and not self.model.integers
        cp.add_decision_strategy(
            [expression(cp, own) for own in decisions if own.terms],
            cp_model.CHOOSE_FIRST,
            cp_model.SELECT_MAX_VALUE if takes_most else cp_model.SELECT_MIN_VALUE,
        )
        # Where any solution will do, it would be right if it went back on a choice.
        limit = {"max_number_of_conflicts": 1} if question.any_will_do else {}
        parameters = {**_IN_ORDER, **limit, "max_deterministic_time": 10 * _BRIEF_WORK}
        found = cpsat.solve(cp, None, parameters, self.data.parts).answer
        if not (found.is_decided or question.any_will_do):
            raise ReachError("no fit was found")
        return self._is_wrong(found.solution)

    @cached_property
    def _sizes(self) -> dict[int, int]:
        """How much each variable weighs: in the objective, or else in a constraint."""
        sizes = defaultdict[int, int](int)
        for row in self.data.constraints:
            for weight, variable in row.arguments[0].terms if row.kind == "linear" else ():
                sizes[variable] = max(sizes[variable], abs(weight))
        sizes.update((variable, abs(weight)) for weight, variable in self.gain.terms)
        return sizes

    def _is_wrong(self, values: Values | None) -> bool:
        if values is None or self.best is None:
            return (values is None) != (self.best is None)
        try:
            return self.judged.score(values) != self.judged.score(self.best)
        except RuleError:
            return True

    def _reaches(self, rows: Sequence[Constraint], value: int) -> bool:
        asked = [*rows, at_least(self.gain, value)] if self.gain.terms else rows
        return oracle.solution(self.data.domains, asked, None, _BRIEF_WORK, False) is not None

    def _best_of(self, rows: Sequence[Constraint]) -> Values | None:
        with suppress(oracle.UndecidedError):
            return oracle.solution(self.data.domains, rows, self.gain, _BRIEF_WORK, False)
        return self._best_by_dp(rows)

    def _best_by_dp(self, rows: Sequence[Constraint]) -> Values | None:
        """Or by a longer search, where there is no DP."""
        with suppress(ReachError):
            model = Model(self.data._replace(constraints=rows, implicit=0), {})
            found: Values | None = second_opinion.best_by(
                second_opinion.BY_DP, model, _DP_WORK
            ).solution
            return found
        return oracle.solution(self.data.domains, rows, self.gain, 50 * _BRIEF_WORK, False)

    def _count_of(self, rows: Sequence[Constraint]) -> int:
        question, outputs = self.judged.question, list(self.model.decisions.values())
        dp = Dp(self.data._replace(constraints=rows), outputs, question.optimal_only, _STATES)
        return question.reduced(dp.count(question.optimal_only, question.modulus)[0])
