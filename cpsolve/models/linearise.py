"""A model's linear form: the same solutions and the same objective, or a refusal that says why."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import inf
from typing import Any

from cpsolve.core.errors import ReachError
from cpsolve.models.data import BOOLEAN, Constraint, Domain, ModelData, Sum, negated, single, total
from cpsolve.models.encodings import KINDS, Encoder, booleans_for, weighed
from cpsolve.models.evaluate import MEANINGS, holds
from cpsolve.models.linear import Linear, Row

_MOST_TABLED = 8  # booleans in a constraint whose every assignment is tried
_MOST_INTERVALS = 1000
# The kinds that only limit how many of their literals are true, each with the domain of that count.
COUNTED: dict[str, Any] = {
    "bool_or": ((1, inf),),
    "at_most_one": ((-inf, 1),),
    "exactly_one": ((1, 1),),
}


def whole_objective(data: ModelData) -> Sum:
    """The objective in whole numbers. Raises `ReachError` if it has fractions."""
    if data.objective is None:
        raise ReachError("its objective has fractions, and cannot be worked out exactly")
    return data.objective


def linear_form(data: ModelData) -> Linear:
    """The model as an integer linear program. Raises `ReachError` if some constraint has none."""
    objective, translator = whole_objective(data), _Translator(data)
    for index, constraint in enumerate(data.constraints):
        translator.translate(index, constraint)
    translator.source, translator.family = -1, "domain"
    for variable, domain in enumerate(data.domains):
        if len(domain) > 1:
            translator.keep_within(single(variable), domain, Sum())
    bounds = [(domain[0][0], domain[-1][1]) for domain in translator.domains]
    return Linear(translator.names, bounds, translator.rows, objective, data.sense)


def size_to_encode(data: ModelData) -> int:
    """About how many new booleans its maxima, elements, tables and the like would take."""
    size = 0
    for constraint in data.constraints:
        if constraint.kind in KINDS and not _is_small(data, constraint):
            size += booleans_for(constraint, data.domains)
    return size


class _Translator:
    """Turns constraints into `rows`, adding booleans where they are not linear as they are.

    Throughout, `unless` counts the false enforcement literals: a row binds only if it is 0.
    """

    def __init__(self, data: ModelData) -> None:
        self.data, self.rows, self.source, self.family = data, list[Row](), 0, ""
        self.names = list(map(data.variable_name, range(len(data.names))))
        self.domains = list(data.domains)
        self.encoder = Encoder(self.names, self.domains)

    def translate(self, index: int, constraint: Constraint) -> None:
        """Add the rows of the model's constraint with this index."""
        kind, arguments = constraint.kind, constraint.arguments
        self.source, self.family = index, constraint.name or kind
        unless = _unless(constraint)
        if kind == "bool_and":
            for literal in arguments:
                self.keep_within(literal, COUNTED["bool_or"], unless)
        elif kind in COUNTED:
            self.keep_within(total(arguments), COUNTED[kind], unless)
        elif kind == "linear" and len(self._attainable(arguments[0], constraint.domain)) <= 1:
            self.keep_within(arguments[0], constraint.domain, unless)
        elif _is_small(self.data, constraint):
            for clause in self._clauses(constraint):
                self._at_most(clause.times(-1), -1, Sum())
        elif kind == "linear":
            self.keep_within(arguments[0], constraint.domain, unless)
        else:
            for part in self._encoded(constraint):
                self.keep_within(part.arguments[0], part.domain, _unless(part))

    def _encoded(self, constraint: Constraint) -> list[Constraint]:
        refusal = f"{self.data.constraint_name(self.source)} has no linear form"
        if constraint.kind not in KINDS:
            raise ReachError(refusal)
        try:
            return self.encoder.linear(constraint)
        except ReachError as cause:
            raise ReachError(f"{refusal}: {cause}") from None

    def keep_within(self, expression: Sum, domain: Domain, unless: Sum) -> None:
        """Add rows that keep the expression in the domain."""
        intervals = self._attainable(expression, domain)
        if not intervals:
            self._at_most(Sum(), -1, unless)
        elif len(intervals) > 1:
            self._choose_among(expression, intervals, unless)
        elif len(domain) == 1 and domain[0][0] == domain[0][1] and unless == Sum():
            self._add(expression, "=", intervals[0][0])
        else:
            self._at_most(expression, intervals[0][1], unless)
            self._at_most(expression.times(-1), -intervals[0][0], unless)

    def _attainable(self, expression: Sum, domain: Domain) -> list[tuple[int, int]]:
        """The parts of the domain that lie between the expression's least and greatest values."""
        least, most = expression.span(self.domains)
        return [(max(a, least), min(b, most)) for a, b in domain if a <= most and b >= least]

    def _choose_among(self, expression: Sum, intervals: list[tuple[int, int]], unless: Sum) -> None:
        """A new boolean for each interval says that the expression lies in it."""
        if len(intervals) > _MOST_INTERVALS:
            where = self.data.constraint_name(self.source) if self.source >= 0 else "a variable"
            raise ReachError(f"the domain of {where} has more than {_MOST_INTERVALS:,} intervals")
        picks = self.encoder.booleans("interval", len(intervals))
        self._add(total(picks), "=", 1)
        low, high = (weighed(picks, ends) for ends in zip(*intervals, strict=True))
        self._at_most(total([expression, high.times(-1)]), 0, unless)
        self._at_most(total([low, expression.times(-1)]), 0, unless)

    def _at_most(self, expression: Sum, bound: int, unless: Sum) -> None:
        """Add `expression ≤ bound`. Its big M is the most by which the bound could be passed."""
        if (excess := expression.span(self.domains)[1] - bound) <= 0:
            return
        if unless != Sum():
            expression = total([unless.times(-excess), expression])
        if expression.terms and all(coefficient < 0 for coefficient, _ in expression.terms):
            self._add(expression.times(-1), ">=", -bound)
        else:
            self._add(expression, "<=", bound)

    def _add(self, expression: Sum, relation: Any, bound: int) -> None:
        bound -= expression.constant
        self.rows.append(Row(self.family, expression.terms, relation, bound, self.source))

    def _clauses(self, constraint: Constraint) -> Iterator[Sum]:
        """A clause against each forbidden assignment, less the literals that it can do without."""
        values: Any = {variable: self.domains[variable][0][0] for variable in constraint.variables}
        free = [variable for variable in values if self.domains[variable] == BOOLEAN]
        outcomes = []
        for bits in product((0, 1), repeat=len(free)):
            values.update(zip(reversed(free), bits, strict=True))
            outcomes.append(holds(constraint, values))
        for signs in _forbidding(len(free), tuple(outcomes)):
            terms = tuple([term for term in zip(signs, free, strict=True) if term[0]])
            yield Sum(terms, signs.count(-1))


def _is_small(data: ModelData, constraint: Constraint) -> bool:
    """Whether its free variables are so few booleans that every assignment can be tried."""
    free = [data.domains[variable] for variable in constraint.variables]
    free = [domain for domain in free if domain[0][0] != domain[-1][1]]
    return constraint.kind in MEANINGS and len(free) <= _MOST_TABLED and set(free) <= {BOOLEAN}


def _unless(constraint: Constraint) -> Sum:
    return total(map(negated, constraint.when))


@lru_cache(maxsize=1024)
def _forbidding(count: int, outcomes: tuple[bool, ...]) -> list[list[int]]:
    """The clauses of a truth table. Each has −1, 0 or 1 for a boolean: negated, absent or plain."""
    allowed = [mask for mask, is_allowed in enumerate(outcomes) if is_allowed]
    forbidden, clauses = [mask for mask, is_allowed in enumerate(outcomes) if not is_allowed], []
    while forbidden:
        mask, kept = forbidden[0], (1 << count) - 1
        for bit in range(count):
            if all((mask ^ other) & kept & ~(1 << bit) for other in allowed):
                kept &= ~(1 << bit)
        forbidden = [other for other in forbidden if (mask ^ other) & kept]
        signs = [-1 if mask >> bit & 1 else 1 for bit in range(count)]
        clauses.append([sign if kept >> bit & 1 else 0 for bit, sign in enumerate(signs)])
    return clauses
