"""Maxima, products, elements, tables and all-different, as linear constraints on new booleans."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod

from cpsolve.core.errors import ReachError
from cpsolve.models.constraints import at_least, at_most, enforced, equal, minus, unequal
from cpsolve.models.data import BOOLEAN, Constraint, Domain, Sum, negated, single, total

KINDS = ("lin_max", "int_prod", "element", "all_diff", "table")
_MOST_VALUES = 1000  # of a sum that gets a boolean for each
_MOST_BOOLEANS = 200_000  # that are added in all


class Encoder:
    """Adds booleans to these lists of names and domains, and says what they mean."""

    def __init__(self, names: list[str], domains: list[Domain]) -> None:
        self.names, self.domains, self._first = names, domains, len(names)
        self._one_hots: dict[Sum, dict[int, Sum]] = {}
        self._definitions: list[Constraint] = []

    def linear(self, constraint: Constraint) -> list[Constraint]:
        """Linear constraints that allow just what one of the `KINDS` does, or a `ReachError`."""
        arguments = constraint.arguments
        match constraint.kind:
            case "lin_max":
                parts = self._maximum(*arguments)
            case "int_prod":
                parts = self._product(*arguments)
            case "element":
                parts = self._element(*arguments)
            case "all_diff":
                parts = self._all_different(arguments)
            case "table" if constraint.table.is_negated:
                parts = self._forbidden(arguments, sorted(constraint.table.rows))
            case _:
                parts = self._allowed(arguments, sorted(constraint.table.rows))
        said = [enforced(part, *constraint.when) for part in parts]
        # What the new booleans mean holds even if the constraint is off.
        definitions, self._definitions = self._definitions, []
        return [*definitions, *said]

    def booleans(self, family: str, count: int) -> list[Sum]:
        """So many new booleans."""
        places = range(len(self.names), len(self.names) + count)
        if places.stop - self._first > _MOST_BOOLEANS:
            raise ReachError(f"it would take more than {_MOST_BOOLEANS:,} new booleans")
        self.names += [f"{family}_{place}" for place in places]
        self.domains += [BOOLEAN] * count
        return list(map(single, places))

    def _one_of(self, family: str, count: int) -> list[Sum]:
        picks = self.booleans(family, count)
        if picks:
            self._definitions.append(equal(total(picks), 1))
        return picks

    def _values(self, quantity: Sum) -> Sequence[int]:
        """Every value that the sum can take, and perhaps others."""
        least, most = quantity.span(self.domains)
        if len(quantity.terms) == 1:
            [(weight, variable)] = quantity.terms
            domain = self.domains[variable]
            if sum(high - low + 1 for low, high in domain) <= _MOST_VALUES:
                own = (value for low, high in domain for value in range(low, high + 1))
                return sorted({weight * value + quantity.constant for value in own})
        return range(least, min(most, least + _MOST_VALUES) + 1)

    def _one_hot(self, quantity: Sum) -> dict[int, Sum]:
        """For each value of the sum, what is 1 if it has that value and otherwise 0."""
        varying = Sum(quantity.terms)
        if varying not in self._one_hots:
            values = self._values(varying)
            if len(values) > _MOST_VALUES:
                raise ReachError(f"one of its arguments has more than {_MOST_VALUES:,} values")
            if len(values) == 1:
                flags = [Sum((), 1)]
            elif list(values) == [0, 1]:
                flags = [negated(varying), varying]
            else:
                flags = self._one_of("value", len(values))
                self._definitions.append(equal(minus(varying, weighed(flags, values))))
            self._one_hots[varying] = dict(zip(values, flags, strict=True))
        return {value + quantity.constant: own for value, own in self._one_hots[varying].items()}

    def _maximum(self, target: Sum, *parts: Sum) -> Iterator[Constraint]:
        """A minimum and an absolute value come as maxima too."""
        yield from (at_least(minus(target, part), 0) for part in parts)
        for pick, part in zip(self._one_of("largest", len(parts)), parts, strict=True):
            yield enforced(at_most(minus(target, part), 0), pick)
        if not parts:
            yield equal(Sum(), 1)

    def _product(self, target: Sum, *factors: Sum) -> Iterator[Constraint]:
        spans = [factor.span(self.domains) for factor in factors]
        scale = prod(low for low, high in spans if low == high)
        varying = [
            (own, span) for own, span in zip(factors, spans, strict=True) if span[0] < span[1]
        ]
        switches = [own for own, span in varying if span == (0, 1)]
        numbers = [own for own, span in varying if span != (0, 1)] or [Sum((), 1)]
        if len(numbers) > 1:
            raise ReachError("two of its factors are not booleans")
        yield enforced(equal(minus(target, numbers[0].times(scale))), *switches)
        yield from (enforced(equal(target), negated(switch)) for switch in switches)

    def _element(self, target: Sum, index: Sum, *entries: Sum) -> Iterator[Constraint]:
        least, most = index.span(self.domains)
        if least < 0 or most >= len(entries):
            yield from (at_least(index, 0), at_most(index, len(entries) - 1))
        if len(self._values(index)) <= _MOST_VALUES:
            picks = {at: own for at, own in self._one_hot(index).items() if 0 <= at < len(entries)}
        else:
            picks = dict(enumerate(self._one_of("entry", len(entries))))
            yield equal(minus(index, weighed(list(picks.values()), list(picks))))
        spans = [entries[at].span(self.domains) for at in picks]
        if all(low == high for low, high in spans):
            yield equal(minus(target, weighed(list(picks.values()), [low for low, _ in spans])))
        else:
            yield from (enforced(equal(minus(target, entries[at])), picks[at]) for at in picks)

    def _all_different(self, numbers: Sequence[Sum]) -> Iterator[Constraint]:
        if any(len(self._values(number)) > _MOST_VALUES for number in numbers):
            if len(numbers) ** 2 > _MOST_BOOLEANS:
                raise ReachError("it has too many arguments, with too many values")
            yield from (unequal(minus(one, other)) for one, other in combinations(numbers, 2))
            return
        takers = defaultdict(list)
        for number in numbers:
            for value, flag in self._one_hot(number).items():
                takers[value].append(flag)
        yield from (at_most(total(takers[value]), 1) for value in sorted(takers))

    def _allowed(self, columns: Sequence[Sum], rows: list[tuple[int, ...]]) -> Iterator[Constraint]:
        picks = self._one_of("row", len(rows))
        for place, column in enumerate(columns):
            yield equal(minus(column, weighed(picks, [row[place] for row in rows])))
        if columns and not rows:
            yield equal(Sum(), 1)

    def _forbidden(
        self, columns: Sequence[Sum], rows: list[tuple[int, ...]]
    ) -> Iterator[Constraint]:
        flags = list(map(self._one_hot, columns))
        for row in rows if columns else ():
            matches = (own.get(value, Sum()) for own, value in zip(flags, row, strict=True))
            yield at_most(total(matches), len(columns) - 1)


def weighed(flags: Sequence[Sum], weights: Sequence[int]) -> Sum:
    """Each flag times its weight, added up."""
    return total(flag.times(weight) for flag, weight in zip(flags, weights, strict=True))


def booleans_for(constraint: Constraint, domains: Sequence[Domain]) -> int:
    """About how many its encoding takes, were it the only one."""
    if constraint.kind == "table":
        return len(constraint.table.rows)
    if constraint.kind == "all_diff":
        spans = (argument.span(domains) for argument in constraint.arguments)
        return sum(most - least + 1 for least, most in spans)
    return len(constraint.arguments)
