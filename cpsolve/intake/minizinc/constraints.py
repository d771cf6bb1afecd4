"""FlatZinc's constraints, and those of our library, as ours."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from cpsolve.core.errors import InputError
from cpsolve.intake.minizinc.bounds import UNBOUNDED
from cpsolve.intake.minizinc.syntax import Ints
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import among, at_least, complement, equal, minus
from cpsolve.models.data import (
    BOOLEAN,
    ENDLESS,
    Automaton,
    Constraint,
    Domain,
    Sum,
    Table,
    negated,
    total,
    within,
)

Sums = Sequence[Sum]

_RELATIONS: dict[str, Domain] = {  # of the left side less the right
    "eq": ((0, 0),),
    "ne": complement(((0, 0),)),
    "le": ((-ENDLESS, 0),),
    "lt": ((-ENDLESS, -1),),
    "ge": ((0, ENDLESS),),
    "gt": ((1, ENDLESS),),
}
# Those whose last argument is the truth of the rest, though their names do not say so.
_ALWAYS_REIFIED = ("bool_and", "bool_or", "array_bool_and", "array_bool_or")
_MOST_POWERS = 100_000


class Translator:
    """Adds each constraint to the builder. An argument is a sum, a list of them, or a set."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._one_hots: dict[int, dict[int, Sum]] = {}  # by variable, where a circuit needed one

    def add(self, name: str, arguments: list[Any]) -> None:
        """Raises `InputError` if it is not one that can be taken exactly."""
        plain, _, ending = name.rpartition("_")
        if ending not in ("reif", "imp"):
            plain, ending = name, ""
        if name in _ALWAYS_REIFIED or (name == "bool_xor" and len(arguments) == 3):
            ending = "reif"
        truth = arguments.pop() if ending else Sum((), 1)
        if sides := self._both_ways(plain, arguments):
            self._add_if(sides[0], truth)
            if ending == "reif":
                self._add_if(sides[1], negated(truth))
        elif not ending and (method := self._method(name)):
            method(*arguments)
        else:
            raise InputError(f"the constraint {name} is not supported")

    def _method(self, name: str) -> Callable[..., None] | None:
        if name.startswith("array_") and name.endswith("_element") and "set" not in name:
            return self._element
        return getattr(self, f"_on_{name}", None)

    def _both_ways(self, name: str, arguments: list[Any]) -> tuple[Constraint, Constraint] | None:
        """A constraint that can be reified, and its negation."""
        match name.split("_"), arguments:
            case ["int" | "bool", "lin", relation], [weights, parts, limit] if (
                relation in _RELATIONS
            ):
                scaled = (
                    part.times(own.constant) for own, part in zip(weights, parts, strict=True)
                )
                return _in_or_out(minus(total(scaled), limit), _RELATIONS[relation])
            case ["bool", "le"], [one, other]:
                return self._clause([negated(one), other])
            case ["int" | "bool", relation], [one, other] if relation in _RELATIONS:
                return _in_or_out(minus(one, other), _RELATIONS[relation])
            case ((["bool2int"] | ["bool", "not" | "xor"]), [one, other]):
                return _in_or_out(
                    minus(one, other if name == "bool2int" else negated(other)), ((0, 0),)
                )
            case ["set", "in"], [element, Ints(domain)]:
                return _in_or_out(element, domain)
            case ["bool", "clause"], [true_ones, false_ones]:
                return self._clause([*true_ones, *map(negated, false_ones)])
            case (["array", "bool", joint], [parts]) | (["bool", joint], parts) if joint in (
                "or",
                "and",
            ):
                if joint == "or":
                    return self._clause(parts)
                fails, holds = self._clause(list(map(negated, parts)))
                return holds, fails
        return None

    def _clause(self, parts: Sums) -> tuple[Constraint, Constraint]:
        if Sum((), 1) in parts:
            return Constraint("bool_and", []), Constraint("bool_or", [])
        literals = [self._literal(part) for part in parts if part.terms]
        return Constraint("bool_or", literals), Constraint("bool_and", list(map(negated, literals)))

    def _add_if(self, constraint: Constraint, truth: Sum) -> None:
        if truth.terms:
            self.builder.add([constraint], self._literal(truth))
        elif truth.constant:
            self.builder.add([constraint])

    def _literal(self, part: Sum) -> Sum:
        """The same, as x or 1 − x of a boolean."""
        match part:
            case Sum([(1, variable)], 0) | Sum([(-1, variable)], 1):
                low, high = self.builder.span(Sum(((1, variable),)))
                if low >= 0 and high <= 1:
                    return part
        return self._variable(part, BOOLEAN)

    def _variable(self, part: Sum, domain: Domain = UNBOUNDED) -> Sum:
        """A new variable that equals it. If no domain is given, that is found later."""
        made = self.builder.variable(domain)
        self.builder.add([equal(minus(part, made))])
        return made

    def _function(self, kind: str, result: Sum, *operands: Sum) -> None:
        self.builder.add([Constraint(kind, [result, *operands])])

    def _on_array_bool_xor(self, parts: Sums) -> None:
        self.builder.add([Constraint("bool_xor", list(map(self._literal, parts)))])

    def _on_int_plus(self, one: Sum, other: Sum, result: Sum) -> None:
        self.builder.add([equal(minus(total([one, other]), result))])

    def _on_int_times(self, one: Sum, other: Sum, result: Sum) -> None:
        self._function("int_prod", result, one, other)

    def _on_int_abs(self, operand: Sum, result: Sum) -> None:
        self._function("lin_max", result, operand, operand.times(-1))

    def _on_array_int_maximum(self, result: Sum, parts: Sums) -> None:
        self._function("lin_max", result, *parts)

    def _on_array_int_minimum(self, result: Sum, parts: Sums) -> None:
        self._function("lin_max", *(own.times(-1) for own in (result, *parts)))

    def _on_int_max(self, one: Sum, other: Sum, result: Sum) -> None:
        self._on_array_int_maximum(result, [one, other])

    def _on_int_min(self, one: Sum, other: Sum, result: Sum) -> None:
        self._on_array_int_minimum(result, [one, other])

    def _on_int_div(self, dividend: Sum, divisor: Sum, result: Sum) -> None:
        low, high = self.builder.span(divisor)
        if low <= 0 <= high:  # CP-SAT wants that ruled out by the domain
            divisor = self._variable(divisor, ((min(low, -1), -1), (1, max(high, 1))))
        self._function("int_div", result, dividend, divisor)

    def _on_int_mod(self, dividend: Sum, divisor: Sum, result: Sum) -> None:
        low, high = self.builder.span(divisor)
        if low <= 0:  # CP-SAT wants a positive one, and its sign changes no remainder
            size = self.builder.variable(((1, max(-low, high, 1)),))
            self._on_int_abs(divisor, size)
            divisor = size
        self._function("int_mod", result, dividend, divisor)

    def _on_int_pow(self, base: Sum, exponent: Sum, result: Sum) -> None:
        (low, high), (least, most) = map(self.builder.span, (base, exponent))
        if least < 0 or most > 62 or (high - low + 1) * (most - least + 1) > _MOST_POWERS:
            raise InputError("a power needs a small base, and a small exponent from 0 up")
        pairs = product(range(low, high + 1), range(least, most + 1))
        rows = frozenset((one, other, one**other) for one, other in pairs)
        self.builder.add([Constraint("table", [base, exponent, result], Table(rows, False))])

    def _element(self, index: Sum, entries: Sums, result: Sum) -> None:
        match index:
            case Sum([(step, variable)], start) if variable in self._one_hots:
                picks = {start + step * own: pick for own, pick in self._one_hots[variable].items()}
                if all(0 < at <= len(entries) and not entries[at - 1].terms for at in picks):
                    # A tour's cost is then a sum over its arcs, which every method prefers.
                    costs = (pick.times(entries[at - 1].constant) for at, pick in picks.items())
                    self.builder.add([equal(minus(total(costs), result))])
                    return
        self._function("element", result, index.times(1, -1), *entries)

    def _on_fzn_all_different_int(self, parts: Sums) -> None:
        self.builder.add([Constraint("all_diff", parts)])

    def _on_cpsolve_table(self, parts: Sums, flat: Sums) -> None:
        rows = zip(*[(own.constant for own in flat)] * len(parts), strict=True)
        self.builder.add([Constraint("table", parts, Table(frozenset(rows), False))])

    def _on_cpsolve_regular(
        self, parts: Sums, labels: Sum, flat: Sums, start: Sum, final: Ints
    ) -> None:
        width = labels.constant
        moves = tuple(
            ((at // width + 1, at % width + 1), head.constant)
            for at, head in enumerate(flat)
            if head.constant  # 0 is the state of failure
        )
        states = frozenset(
            own for own in range(1, len(flat) // width + 1) if within(final.domain, own)
        )
        if not (parts and moves and states):  # CP-SAT takes no such automaton
            accepts = not parts and start.constant in states
            self.builder.add([] if accepts else [Constraint("bool_or", [])])
        else:
            self.builder.add(
                [Constraint("automaton", parts, Automaton(start.constant, states, moves))]
            )

    def _on_cpsolve_inverse(self, direct: Sums, first: Sum, back: Sums, first_back: Sum) -> None:
        places = ((0, len(direct) - 1),)
        parts = [minus(own, first) for own in direct] + [minus(own, first_back) for own in back]
        variables = [
            own if own.variable is not None else self._variable(own, places) for own in parts
        ]
        self.builder.add([Constraint("inverse", variables, len(direct))])

    def _on_cpsolve_circuit(self, onward: Sums, first: Sum, may_skip: Sum) -> None:
        builder, arcs = self.builder, dict[tuple[int, int], Sum]()
        for tail, own in enumerate(onward):
            domain = (builder.span(own),) if own.variable is None else builder.domains[own.variable]
            picks = {
                first.constant + head: builder.variable()
                for head in range(len(onward))
                if within(domain, first.constant + head) and (may_skip.constant or head != tail)
            }
            named = total(pick.times(value) for value, pick in picks.items())
            builder.add([equal(minus(own, named))] if picks else [Constraint("bool_or", [])])
            arcs |= {(tail, value - first.constant): pick for value, pick in picks.items()}
            if own.variable is not None:
                self._one_hots[own.variable] = picks
        if arcs:
            builder.add([Constraint("circuit", list(arcs.values()), tuple(arcs))])

    def _spans(self, starts: Sums, lengths: Sums) -> list[Sum]:
        """The start, the end and the absence of each interval, which is declared too."""
        parts = []
        for start, length in zip(starts, lengths, strict=True):
            if self.builder.span(length)[0] < 0:
                self.builder.add([at_least(length, 0)])
                length = self._variable(length, ((0, max(self.builder.span(length)[1], 0)),))
            end = total([start, length])
            end = end if len(end.terms) < 2 else self._variable(end)
            self.builder.add([Constraint("interval", [start, length, end])])
            parts += [start, end, Sum()]
        return parts

    def _on_fzn_disjunctive_strict(self, starts: Sums, lengths: Sums) -> None:
        self.builder.add([Constraint("no_overlap", self._spans(starts, lengths))])

    def _on_cpsolve_boxes(self, xs: Sums, ys: Sums, widths: Sums, heights: Sums) -> None:
        spans = [*self._spans(xs, widths), *self._spans(ys, heights)]
        self.builder.add([Constraint("no_overlap_2d", spans)])

    def _on_fzn_cumulative(self, starts: Sums, lengths: Sums, needs: Sums, room: Sum) -> None:
        self.builder.add([Constraint("cumulative", [room, *needs, *self._spans(starts, lengths)])])


def _in_or_out(quantity: Sum, domain: Domain) -> tuple[Constraint, Constraint]:
    """That the sum lies in the domain, and that it does not, with its constant moved across."""
    varying, shift = Sum(quantity.terms), quantity.constant
    moved = tuple(
        (low if low == -ENDLESS else low - shift, high if high == ENDLESS else high - shift)
        for low, high in domain
    )
    return among(varying, moved), among(varying, complement(moved))
