"""A model in CPMpy's terms, by which every solver that CPMpy knows can be given it.

A global constraint is kept whole only in the plain form in which CPMpy means what we do. In any
other it is spelt out, as `evaluate` has it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import prod, trunc
from typing import Any

import cpmpy as cp

from cpsolve.core.errors import ReachError
from cpsolve.models import evaluate, scheduling
from cpsolve.models.constraints import minus
from cpsolve.models.data import BOOLEAN, Constraint, Domain, ModelData, Sum, total
from cpsolve.models.scheduling import Span

Expression = Any
Parts = Iterator[Expression]  # which all hold

_MOST_CASES = 2000
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "int_prod": lambda a, b: a * b,
    "int_div": lambda a, b: trunc(Fraction(a, b)),
    "int_mod": lambda a, b: a - b * trunc(Fraction(a, b)),
}


class Translation:
    """The model's variables in CPMpy, and each of its constraints on request."""

    def __init__(self, data: ModelData, largest: int) -> None:
        """Raises `ReachError` if a variable can pass the `largest` number that the solver holds."""
        self.data, self.largest = data, largest
        self.fixed = {
            at: own[0][0] for at, own in enumerate(data.domains) if own[0][0] == own[-1][1]
        }
        self.variables: dict[int, Expression] = {}
        self.definitions: list[
            Expression
        ] = []  # of domains, and of new variables; they always hold
        self._equal_to: dict[Sum, Expression] = {}
        for index, domain in enumerate(data.domains):
            if index not in self.fixed:
                low, high = domain[0][0], domain[-1][1]
                self._require_small(max(-low, high), data.variable_name(index))
                made = self.variables[index] = (
                    cp.boolvar() if domain == BOOLEAN else cp.intvar(low, high)
                )
                self.definitions += [
                    (made < start) | (made > stop) for start, stop in _gaps(domain)
                ]

    def constraint(self, index: int) -> list[Expression]:
        """What says the same as this constraint. Raises `ReachError` if nothing does."""
        own, name = self.data.constraints[index].given(self.fixed), self.data.constraint_name(index)
        if own.kind not in evaluate.MEANINGS:
            raise ReachError(f"{name} is of an unknown kind")
        if Sum() in own.when:
            return []
        self._require_small(max(map(self._reach, own.arguments), default=0), name)
        if any(part.terms for part in own.arguments):
            say: Callable[[Constraint], Parts] = getattr(self, f"_{own.kind}")
            say = self._case_by_case if self._has_few_cases(own) else say
            parts = [cp.BoolVal(part) if isinstance(part, bool) else part for part in say(own)]
        else:
            parts = [] if evaluate.holds(own._replace(when=()), []) else [cp.BoolVal(False)]
        condition = cp.all(list(map(self._literal, own.when)))
        return [condition.implies(part) for part in parts] if own.when else parts

    def objective(self, goal: Sum) -> Expression | None:
        """The part of a sum that varies, or None if none does."""
        varying = Sum(tuple(term for term in goal.terms if term[1] not in self.fixed))
        self._require_small(self._reach(varying), "the objective")
        return self.sum(varying) if varying.terms else None

    def values(self) -> list[int]:
        """Each variable's value in the solution that was just found. A free one is at its least."""
        found = {index: variable.value() for index, variable in self.variables.items()}
        return [
            own[0][0] if found.get(at) is None else int(found[at])
            for at, own in enumerate(self.data.domains)
        ]

    def sum(self, quantity: Sum) -> Expression:
        """A linear expression, or a plain integer."""
        quantity = total([quantity])
        if not quantity.terms:
            return quantity.constant
        terms = [
            self.variables[own] if weight == 1 else weight * self.variables[own]
            for weight, own in quantity.terms
        ]
        varying = cp.sum(terms) if len(terms) > 1 else terms[0]
        return varying + quantity.constant if quantity.constant else varying

    def within(self, quantity: Sum, domain: Domain) -> Expression:
        """Whether the sum lies in the domain."""
        quantity, ways = total([quantity]), []
        least, most = quantity.span(self.data.domains)
        varying, shift = self.sum(Sum(quantity.terms)), quantity.constant
        domain = tuple(
            (max(low, least), min(high, most))
            for low, high in domain
            if low <= most and high >= least
        )
        if domain in ((), ((least, most),)):
            return cp.BoolVal(bool(domain))
        gaps = _gaps(((least - 1, least - 1), *domain, (most + 1, most + 1)))
        if len(gaps) == 1 and gaps[0][0] == gaps[0][1]:
            return varying != gaps[0][0] - shift
        for low, high in domain:
            sides = [varying >= low - shift] if low > least else []
            sides += [varying <= high - shift] if high < most else []
            ways.append(varying == low - shift if low == high else cp.all(sides))
        return cp.any(ways)

    def _reach(self, quantity: Sum) -> int:
        """No part of the sum passes this, in whatever order it is added up."""
        ends = (Sum((term,)).span(self.data.domains) for term in quantity.terms)
        return abs(quantity.constant) + sum(max(-low, high) for low, high in ends)

    def _require_small(self, number: int, where: str) -> None:
        if number > self.largest:
            raise ReachError(
                f"in {where} a number can reach {number:,}; its reach is {self.largest:,}"
            )

    def _variable(self, quantity: Sum) -> Expression:
        """An integer variable that equals the sum."""
        if quantity.variable is not None and not self.variables[quantity.variable].is_bool():
            return self.variables[quantity.variable]
        if quantity not in self._equal_to:
            made = self._equal_to[quantity] = cp.intvar(*quantity.span(self.data.domains))
            self.definitions.append(made == self.sum(quantity))
        return self._equal_to[quantity]

    def _literal(self, literal: Sum) -> Expression:
        if not literal.terms:
            return cp.BoolVal(bool(literal.constant))
        variable = self.variables[literal.terms[0][1]]
        return ~variable if literal.constant else variable

    def _is(self, quantity: Sum, value: int = 0) -> Expression:
        return self.within(quantity, ((value, value),))

    def _not_above(self, one: Sum, other: Sum) -> Expression:
        return self.within(minus(one, other), ((-self.largest * 4, 0),))

    def _linear(self, own: Constraint) -> Parts:
        yield self.within(own.arguments[0], own.domain)

    def _bool_or(self, own: Constraint) -> Parts:
        yield cp.any(list(map(self._literal, own.arguments)))

    def _bool_and(self, own: Constraint) -> Parts:
        return map(self._literal, own.arguments)

    def _at_most_one(self, own: Constraint) -> Parts:
        yield self.within(total(own.arguments), ((0, 1),))

    def _exactly_one(self, own: Constraint) -> Parts:
        yield self._is(total(own.arguments), 1)

    def _conflicts(self, own: Constraint) -> Parts:
        literals = list(map(self._literal, own.arguments))
        return (~literals[one] | ~literals[other] for one, other in own.pairs.tolist())

    def _bool_xor(self, own: Constraint) -> Parts:
        is_odd = self._literal(own.arguments[0])
        for literal in map(self._literal, own.arguments[1:]):
            so_far, is_odd = is_odd, cp.boolvar()
            self.definitions.append(is_odd == ((so_far & ~literal) | (~so_far & literal)))
        yield is_odd

    def _lin_max(self, own: Constraint) -> Parts:
        target, *operands = own.arguments
        yield from (self._not_above(operand, target) for operand in operands)
        yield cp.any([self._not_above(target, operand) for operand in operands])

    def _has_few_cases(self, own: Constraint) -> bool:
        """Whether it is arithmetic that takes far fewer clauses as a table."""
        if own.kind not in _ARITHMETIC or len(own.arguments) != 3:
            return False
        spans = (part.span(self.data.domains) for part in own.arguments[1:])
        return prod(high - low + 1 for low, high in spans) <= _MOST_CASES

    def _case_by_case(self, own: Constraint) -> Parts:
        target, one, other = own.arguments
        spans = (part.span(self.data.domains) for part in (one, other))
        for a, b in product(*(range(low, high + 1) for low, high in spans)):
            is_case = self._is(one, a) & self._is(other, b)
            if own.kind != "int_prod" and not b:
                yield ~is_case
            else:
                yield is_case.implies(self._is(target, _ARITHMETIC[own.kind](a, b)))

    def _int_prod(self, own: Constraint) -> Parts:
        target, *factors = own.arguments
        so_far = self._variable(factors[0] if factors else Sum((), 1))
        for factor in factors[1:]:
            so_far = self._product(so_far, self._variable(factor))
        yield so_far == self._variable(target)

    def _product(self, one: Expression, other: Expression) -> Expression:
        corners = [own * theirs for own in one.get_bounds() for theirs in other.get_bounds()]
        self._require_small(max(map(abs, corners)), "a product")
        made = cp.intvar(min(corners), max(corners))
        self.definitions.append(made == one * other)
        return made

    def _division(self, own: Constraint) -> tuple[list[Expression], Expression, Expression]:
        """What makes a new quotient and remainder those of its operands, with the two."""
        dividend, divisor = map(self._variable, own.arguments[1:])
        size, step = (max(map(abs, each.get_bounds())) for each in (dividend, divisor))
        quotient, rest = cp.intvar(-size, size), cp.intvar(-max(step, 1), max(step, 1))
        parts = [
            dividend == self._product(quotient, divisor) + rest,
            (divisor > 0).implies((rest < divisor) & (rest + divisor > 0)),
            (divisor < 0).implies((rest > divisor) & (rest + divisor < 0)),
            divisor != 0,
            (dividend >= 0).implies(rest >= 0),
            (dividend <= 0).implies(rest <= 0),
        ]
        return parts, quotient, rest

    def _int_div(self, own: Constraint) -> Parts:
        parts, quotient, _ = self._division(own)
        yield from (*parts, quotient == self._variable(own.arguments[0]))

    def _int_mod(self, own: Constraint) -> Parts:
        parts, _, rest = self._division(own)
        yield from (*parts, rest == self._variable(own.arguments[0]))

    def _all_diff(self, own: Constraint) -> Parts:
        if own.when or len(set(own.arguments)) < max(len(own.arguments), 2):
            yield from (~self._is(minus(*pair)) for pair in combinations(own.arguments, 2))
        else:
            yield cp.AllDifferent(list(map(self._variable, own.arguments)))

    def _element(self, own: Constraint) -> Parts:
        target, index, *entries = own.arguments
        yield self.within(index, ((0, len(entries) - 1),) if entries else ())
        for place, entry in enumerate(entries):
            yield self._is(index, place).implies(self._is(minus(target, entry)))

    def _table(self, own: Constraint) -> Parts:
        rows, is_negated = own.table
        matches = (cp.all(list(map(self._is, own.arguments, row))) for row in sorted(rows))
        if is_negated:
            yield from (~match for match in matches)
        else:
            yield cp.any(list(matches))

    def _automaton(self, own: Constraint) -> Parts:
        """A boolean for each state after each label, of which each needs a move on from it."""
        start, accepting, moves = own.automaton
        states = {start: cp.BoolVal(True)}
        for label in own.arguments:
            after = defaultdict[int, Expression](cp.boolvar)
            for state, is_here in states.items():
                heads = {read: head for (tail, read), head in moves if tail == state}
                yield is_here.implies(cp.any([self._is(label, read) for read in heads]))
                yield from (
                    (is_here & self._is(label, read)).implies(after[head])
                    for read, head in heads.items()
                )
            states = dict(after)
        yield from (~is_here for state, is_here in states.items() if state not in accepting)

    def _inverse(self, own: Constraint) -> Parts:
        direct, back = own.arguments[: own.direct_size], own.arguments[own.direct_size :]
        for place, image in enumerate(direct):
            yield self.within(image, ((0, len(back) - 1),) if back else ())
            for value, returned in enumerate(back):
                yield self._is(image, value).implies(self._is(returned, place))

    def _circuit(self, own: Constraint) -> Parts:
        """Each node is entered and left once, and numbers rise along the arcs but into one root."""
        arcs, depot = (
            list(zip(own.arcs, own.arguments, strict=True)),
            0 if own.kind == "routes" else None,
        )
        nodes = sorted({node for ends in own.arcs for node in ends} - {depot})
        for end in (0, 1):
            at = defaultdict(list)
            for ends, taken in arcs:
                at[ends[end]].append(taken)
            yield from (self._is(total(at[node]), 1) for node in nodes)
        loops = {tail for tail, head in own.arcs if tail == head}
        roots = {} if depot is not None else {node: cp.boolvar() for node in nodes}
        if roots and (visited := [node for node in nodes if node not in loops]):
            roots = {visited[0]: cp.BoolVal(True)}
        elif len(roots) > 1:
            yield cp.sum(list(roots.values())) <= 1
        order = {node: cp.intvar(0, len(nodes)) for node in nodes}
        for (tail, head), taken in arcs:
            if tail != head and depot not in (tail, head):
                yield self._literal(taken).implies(
                    roots.get(head, cp.BoolVal(False)) | (order[tail] < order[head])
                )

    _routes = _circuit

    def _interval(self, own: Constraint) -> Parts:
        start, size, end = own.arguments
        yield from (self._not_above(Sum(), size), self._is(minus(total([start, size]), end)))

    def _apart(self, one: Span, other: Span) -> Expression:
        is_absent = ~self._is(total([one.absent, other.absent]))
        return cp.any(
            [
                is_absent,
                self._not_above(one.end, other.start),
                self._not_above(other.end, one.start),
            ]
        )

    def _plain(
        self, own: Constraint
    ) -> tuple[list[Expression], list[int], list[Expression]] | None:
        """The starts, lengths and ends of its intervals, if all are present and of fixed length."""
        spans = scheduling.spans(own)
        if (
            own.when
            or len(spans) < 2
            or any(
                each.absent != Sum() or each.length.terms or each.length.constant <= 0
                for each in spans
            )
        ):
            return None
        starts, ends = ([self._variable(span[side]) for span in spans] for side in (0, 1))
        return starts, [span.length.constant for span in spans], ends

    def _no_overlap(self, own: Constraint) -> Parts:
        if plain := self._plain(own):
            yield cp.NoOverlap(*plain)
        else:
            yield from (self._apart(*pair) for pair in combinations(scheduling.spans(own), 2))

    def _no_overlap_2d(self, own: Constraint) -> Parts:
        for one, other in combinations(scheduling.boxes(own), 2):
            yield cp.any(list(map(self._apart, one, other)))

    def _cumulative(self, own: Constraint) -> Parts:
        tasks, room = scheduling.tasks(own), own.arguments[0]
        is_fixed = not room.terms and all(
            not need.terms and 0 < need.constant <= room.constant for _, need in tasks
        )
        if is_fixed and (plain := self._plain(own)):
            yield cp.Cumulative(*plain, [need.constant for _, need in tasks], room.constant)
            return
        yield self._not_above(Sum(), room)
        for (now, _, absent), _ in tasks:
            load = self._total(
                [
                    (
                        self._is(span.absent)
                        & self._not_above(span.start, now)
                        & ~self._not_above(span.end, now),
                        need,
                    )
                    for span, need in tasks
                ]
            )
            yield self._is(absent).implies(load <= self._variable(room))

    def _reservoir(self, own: Constraint) -> Parts:
        events, (lowest, highest) = scheduling.events(own), own.levels
        for now, _, _ in events:
            level = self._total(
                [
                    (self._literal(active) & self._not_above(time, now), change)
                    for time, change, active in events
                ]
            )
            yield from (level >= max(lowest, -self.largest), level <= min(highest, self.largest))

    def _total(self, amounts: Sequence[tuple[Expression, Sum]]) -> Expression:
        """The sum of each amount whose condition is true."""
        shares = []
        for condition, amount in amounts:
            low, high = amount.span(self.data.domains)
            shares.append(share := cp.intvar(min(low, 0), max(high, 0)))
            self.definitions += [
                condition.implies(share == self.sum(amount)),
                (~condition).implies(share == 0),
            ]
        return cp.sum(shares)


def _gaps(domain: Domain) -> list[tuple[int, int]]:
    """The runs of integers between its intervals."""
    between = ((below + 1, above - 1) for (_, below), (above, _) in pairwise(domain))
    return [(low, high) for low, high in between if low <= high]
