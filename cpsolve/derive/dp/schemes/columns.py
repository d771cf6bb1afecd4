"""The rest of a model's variables, worked out for many cases at once. Each case is a row.

A variable takes the one value that its constraints leave it. One that nothing else depends on takes
its best value, and so does one that is only pushed from one side, however large its domain. Only
if neither applies is each of its values tried.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Flags, Integers
from cpsolve.models.data import BOOLEAN, Constraint, Domain, Sum
from cpsolve.models.evaluate import MEANINGS

FAR = 1 << 61  # past any sum that a scheme takes
_MOST_BRANCHES = 64  # rows for each case, beside a few thousand in all
_SPARE_ROWS, _MOST_ROWS = 20_000, 5_000_000
_MOST_ONE_BY_ONE = 100_000  # rows, of a constraint that NumPy has no form for
_FUNCTIONS = ("lin_max", "int_prod", "int_div", "int_mod", "element")  # with the target first

Column = Any  # an array with a value for each row, or one value for them all


class Cases:
    """The values of some variables in each of several cases."""

    def __init__(self, size: int, columns: Mapping[int, Column]) -> None:
        self.size, self.columns = size, columns

    def total(self, terms: Sequence[tuple[int, int]]) -> Column:
        """A sum of those variables, in each case."""
        return sum([weight * self.columns[variable] for weight, variable in terms])


class Outcome(NamedTuple):
    """For each case, whether the constraints can be met, and the best that they then allow."""

    allowed: Flags
    gain: Integers
    values: Mapping[int, Integers]  # that give it, by variable
    loose: set[int]  # the variables that could have other values too, in some case


def solved(
    constraints: Sequence[Constraint],
    cases: Cases,
    domains: Sequence[Domain],
    worth: Mapping[int, int],
    unknown: Iterable[int] = (),
    may_push: bool = True,
) -> Outcome:
    """Work out the variables that the cases lack, and any others that are `unknown`.

    Each earns its `worth` times its value. Raises `ReachError` if too many values must be tried.
    """
    rows = _Rows(constraints, cases, domains, worth, unknown)
    while rows.waiting:
        spans = {variable: rows.settle(variable, may_push) for variable in list(rows.waiting)}
        if all(span is not None for span in spans.values()):
            rows.branch(min(spans, key=lambda variable: spans[variable] or 0))
    return rows.outcome()


class _Rows:
    """The cases, with more rows for one wherever a variable had several values to try."""

    def __init__(
        self,
        constraints: Sequence[Constraint],
        cases: Cases,
        domains: Sequence[Domain],
        worth: Mapping[int, int],
        unknown: Iterable[int],
    ) -> None:
        self.constraints, self.cases, self.domains, self.worth = constraints, cases, domains, worth
        self.columns: dict[int, Column] = {}
        self.case_of: Integers | None = None  # None while each case has just its own row
        self.alive, self.loose = np.ones(cases.size, dtype=bool), set[int]()
        self.waiting = defaultdict[int, list[int]](list, {variable: [] for variable in unknown})
        self.lacking = []  # how many variables each constraint waits for
        for place, constraint in enumerate(constraints):
            own = [variable for variable in constraint.variables if variable not in cases.columns]
            self.lacking.append(len(own))
            for variable in own:
                self.waiting[variable].append(place)
            if not own:
                self.alive &= self._holds(constraint)

    def settle(self, variable: int, may_push: bool) -> int | None:
        """Give it its value if that needs no trying. Otherwise, how many values it may have."""
        low, high, unmet = self._range(variable)
        is_open = bool((self.alive & (low < high)).any())
        gain = self.worth.get(variable, 0)
        later = [self.constraints[at] for at in self.waiting[variable] if self.lacking[at] > 1]
        if is_open and (unmet or len(self.domains[variable]) > 1 or (later and not may_push)):
            return int(np.max(high - low))
        for value, way in ((low, -1), (high, 1)):
            if not is_open or (gain * way >= 0 and all(_eases(c, variable, way) for c in later)):
                self.alive &= low <= high
                self.loose |= {variable} if is_open else set()
                self._fix(variable, value, unmet)
                return None
        return int(np.max(high - low))

    def branch(self, variable: int) -> None:
        """Make a row for each value that it may have, and drop those that fail."""
        low, high, unmet = self._range(variable)
        counts = np.where(self.alive, np.maximum(high - low + 1, 0), 0)
        most = min(_MOST_BRANCHES * self.cases.size + _SPARE_ROWS, _MOST_ROWS)
        if counts.sum(dtype=float) > most:
            raise ReachError("its other variables have too many values to try")
        rows = np.arange(len(counts)).repeat(counts)
        values = (low - counts.cumsum() + counts)[rows] + np.arange(len(rows))
        self.case_of = rows if self.case_of is None else self.case_of[rows]
        self.columns = {v: own[rows] if np.ndim(own) else own for v, own in self.columns.items()}
        self.alive = np.ones(len(rows), dtype=bool)
        self._fix(variable, values, unmet)

    def outcome(self) -> Outcome:
        size = len(self.alive)
        columns = {variable: np.broadcast_to(own, size) for variable, own in self.columns.items()}
        gain = np.zeros(size, dtype=np.int64)
        for variable in self.worth.keys() & columns.keys():
            gain += self.worth[variable] * columns[variable]
        if self.case_of is None:
            return Outcome(self.alive, gain, columns, self.loose)
        rows = np.flatnonzero(self.alive)
        rows = rows[np.lexsort([gain[rows], self.case_of[rows]])]
        allowed, best = np.zeros(self.cases.size, dtype=bool), np.zeros(self.cases.size, dtype=int)
        allowed[self.case_of[rows]] = True
        np.maximum.at(best, self.case_of[rows], np.arange(len(rows)))
        if not len(rows):
            return Outcome(allowed, best, dict.fromkeys(columns, best), self.loose)
        values = {variable: own[rows[best]] for variable, own in columns.items()}
        cases = self.case_of[rows]
        varying = {v for v, own in columns.items() if (own[rows] != values[v][cases]).any()}
        return Outcome(allowed, gain[rows[best]], values, self.loose | varying)

    def _fix(self, variable: int, value: Column, unmet: Sequence[Constraint]) -> None:
        domain = self.domains[variable]
        # A row that has failed keeps to the bounds too, so that no sum of it overflows.
        self.columns[variable] = np.minimum(np.maximum(value, domain[0][0]), domain[-1][1])
        if len(domain) > 1:
            self.alive &= _within(domain, value)
        for constraint in unmet:
            self.alive &= self._holds(constraint)
        for place in self.waiting.pop(variable):
            self.lacking[place] -= 1

    def _range(self, variable: int) -> tuple[Column, Column, list[Constraint]]:
        """Its bounds by the constraints that wait only for it; and those that say more."""
        domain, unmet = self.domains[variable], []
        low: Column = domain[0][0]
        high: Column = domain[-1][1]
        for own in (self.constraints[at] for at in self.waiting[variable] if self.lacking[at] == 1):
            if domain == BOOLEAN:
                self.columns[variable] = 0
                low = low | ~self._holds(own)
                self.columns[variable] = 1
                high = high & self._holds(own)
            elif bounds := self._bounds(own, variable):
                binds = self._binds(own)
                low = np.where(binds, np.maximum(low, bounds[0]), low)
                high = np.where(binds, np.minimum(high, bounds[1]), high)
            if domain != BOOLEAN and (not bounds or (own.kind == "linear" and len(own.domain) > 1)):
                unmet.append(own)
        self.columns.pop(variable, None)
        return low, high, unmet

    def _bounds(self, constraint: Constraint, variable: int) -> tuple[Column, Column] | None:
        """The least and the most that it allows a variable which is in it just once."""
        arguments, self.columns[variable] = constraint.arguments, 0
        uses = [(at, a) for at, own in enumerate(arguments) for a, v in own.terms if v == variable]
        if len(uses) != 1:
            return None
        [(place, weight)] = uses
        most: Column
        if constraint.kind == "linear":
            least, most = constraint.domain[0][0], constraint.domain[-1][1]
        else:
            others = [self._value(own) for at, own in enumerate(arguments) if at != place]
            if constraint.kind in _FUNCTIONS and place == 0:
                least, is_defined = _function(constraint.kind, others)
            elif found := _looked_up(constraint, place, others):
                least, is_defined = found
            else:
                return None
            most = np.where(is_defined, least, -FAR)
        rest = self._value(arguments[place])
        ends = (least - rest, most - rest) if weight > 0 else (rest - most, rest - least)
        return -(-ends[0] // abs(weight)), ends[1] // abs(weight)

    def _value(self, quantity: Sum) -> Column:
        value, given = np.int64(quantity.constant), []
        for weight, variable in quantity.terms:
            if variable in self.columns:
                value = value + weight * self.columns[variable]
            else:
                given.append((weight, variable))
        known = self.cases.total(given)
        return value + (
            known if self.case_of is None or not np.ndim(known) else known[self.case_of]
        )

    def _binds(self, constraint: Constraint) -> Column:
        literals = [self._value(literal) == 1 for literal in constraint.when]
        return reduce(np.logical_and, literals, np.True_)

    def _holds(self, constraint: Constraint) -> Column:
        kind, values = constraint.kind, list(map(self._value, constraint.arguments))
        if kind == "linear":
            is_met = _within(constraint.domain, values[0])
        elif kind in _FUNCTIONS:
            target, is_defined = _function(kind, values[1:])
            is_met = is_defined & (values[0] == target)
        else:
            each = _each_row(values, len(self.alive))
            is_met = np.array([MEANINGS[kind](row, constraint.data) for row in each], dtype=bool)
        return is_met | ~self._binds(constraint) if constraint.when else is_met


def _within(domain: Domain, values: Column) -> Column:
    if len(domain) == 1:
        return (domain[0][0] <= values) & (values <= domain[0][1])
    starts, ends = np.array(domain).T
    return (starts[0] <= values) & (values <= ends[starts.searchsorted(values, "right") - 1])


def _eases(constraint: Constraint, variable: int, way: int) -> bool:
    """Whether to move the variable this way, up or down, can never break the constraint."""
    if any(way * a > 0 for literal in constraint.when for a, v in literal.terms if v == variable):
        return False
    weights = [way * a for own in constraint.arguments for a, v in own.terms if v == variable]
    if not weights:
        return True
    if constraint.kind != "linear" or len(constraint.domain) > 1:
        return False
    [(low, high)] = constraint.domain
    return high >= FAR if weights[0] > 0 else low <= -FAR


def _function(kind: str, arguments: Sequence[Column]) -> tuple[Column, Column]:
    """The value of a constraint's target, and whether it has one."""
    if kind == "int_prod":
        return reduce(np.multiply, arguments, np.int64(1)), np.True_
    if kind == "lin_max":
        return reduce(np.maximum, arguments, np.int64(-FAR)), np.bool_(len(arguments))
    if kind == "element":
        index, *entries = arguments
        is_defined, entries = (index >= 0) & (index < len(entries)), [*entries, 0]
        index = np.where(is_defined, index, 0)
        if not any(map(np.ndim, entries)):
            return np.array(entries)[index], is_defined
        return sum([np.where(index == at, own, 0) for at, own in enumerate(entries)]), is_defined
    dividend, divisor = arguments[0], np.where(arguments[1] == 0, 1, arguments[1])
    remainder = np.fmod(dividend, divisor)  # which has the dividend's sign, as in C
    return remainder if kind == "int_mod" else (dividend - remainder) // divisor, arguments[1] != 0


def _looked_up(
    constraint: Constraint, place: int, others: Sequence[Column]
) -> tuple[Column, Column] | None:
    """As `_function`, for one column of a table, if the other columns decide it."""
    if constraint.kind != "table" or constraint.table.is_negated:
        return None
    entries = {(*row[:place], *row[place + 1 :]): row[place] for row in constraint.table.rows}
    if len(entries) < len(constraint.table.rows):
        return None
    size = np.broadcast(0, *others).size
    found = np.array([entries.get(row, FAR) for row in _each_row(others, size)], dtype=np.int64)
    return found, found != FAR


def _each_row(columns: Sequence[Column], size: int) -> Iterable[tuple[int, ...]]:
    if size > _MOST_ONE_BY_ONE:
        raise ReachError("one of its constraints would be checked for too many cases")
    lists = [np.broadcast_to(column, size).tolist() for column in columns]
    return zip(*lists, strict=True) if lists else [()] * size
