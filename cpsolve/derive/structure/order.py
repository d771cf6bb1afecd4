"""Booleans for "i is before j", which are transitive since they compare numbers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from typing_extensions import override

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.normal import NormalForm, Point, difference
from cpsolve.derive.structure.refutation import FAR, refuted
from cpsolve.derive.structure.rows import Row, Rows, as_sum, variable_of
from cpsolve.models.builder import Builder
from cpsolve.models.data import Constraint

MOST_ITEMS = 60  # since there is a clause for each three


@dataclass(frozen=True, eq=False)
class Order(Finding):
    """No three items are each before the next."""

    kind, needs_full_lp = "order", True

    places: Sequence[Point]  # of the items
    # True if the first is before the second, and false if it is after. A pair may be there twice.
    before: Mapping[tuple[int, int], Literal]
    reasons: Mapping[tuple[int, int], Sequence[Row]]
    is_weighed: bool  # its booleans are scored, and are not only the ways of an either-or

    @property
    @override
    def usually_helps(self) -> bool:
        return self.is_weighed

    @override
    def rows(self) -> Iterator[Row]:
        return chain.from_iterable(self.reasons.values())

    @override
    def holds(self, model: Rows) -> bool:
        """Each literal must forbid a fall, and some literal of each cycle must force a rise."""
        strict = set()
        for (i, j), literal in self.before.items():
            rows = self.reasons[i, j]
            for first, second, true in ((i, j, literal), (j, i, ~literal)):
                fall = difference(self.places[first], self.places[second])
                if refuted(model, rows, [(fall, 0, 0)], [true]):
                    strict.add(true)
                if not refuted(model, rows, [(fall, 1, FAR)], [true]):
                    return False
        return all(strict.intersection(cycle) for cycle in self._cycles())

    @override
    def text(self, model: Rows) -> str:
        booleans, items = len(self.before), len(self.places)
        return self._they_say(
            f"{booleans:,} booleans tell which of two comes first, among {items:,} items"
        )

    @override
    def add_to(self, builder: Builder) -> None:
        for cycle in self._cycles():
            builder.add([Constraint("bool_or", [as_sum(~literal) for literal in cycle])])

    @override
    def code(self, writer: Writer) -> list[str]:
        model, first = writer.model, writer.fresh("first")
        a, b, c, items = map(writer.fresh, ("a", "b", "c", "items"))
        lines = [f"{first} = {writer.by_pairs(self.before)}"]
        if any((j, i) in self.before for i, j in self.before):
            lines += [
                f"for {a}, {b} in {first}:",
                f"    if {a} < {b} and ({b}, {a}) in {first}:",
                f"        {model}.add({first}[{a}, {b}] + {first}[{b}, {a}] == 1)",
            ]
        return [
            *lines,
            f"{first} = {{({b}, {a}): ~{first}[{a}, {b}] for {a}, {b} in {first}}} | {first}",
            f"{items} = {{{a} for {a}, {b} in {first}}}",
            f"for {a}, {b} in {first}:",
            f"    for {c} in {items}:",
            f"        if {a} < min({b}, {c}) and ({b}, {c}) in {first} and ({c}, {a}) in {first}:",
            f"            {model}.add_bool_or("
            f"[~{first}[{a}, {b}], ~{first}[{b}, {c}], ~{first}[{c}, {a}]])",
        ]

    def _cycles(self) -> Iterator[tuple[Literal, ...]]:
        """Literals that would make a cycle of two or three items, if they were all true."""
        for (i, j), literal in self.before.items():
            if i < j and (twin := self.before.get((j, i))) is not None:
                yield from ((literal, twin), (~literal, ~twin))
        first = {(j, i): ~literal for (i, j), literal in self.before.items()} | dict(self.before)
        for i, j in first:
            for k in range(i + 1, len(self.places)) if i < j else ():
                if (j, k) in first and (k, i) in first:
                    yield first[i, j], first[j, k], first[k, i]


def find(form: NormalForm) -> Iterator[Order]:
    """An order for each set of points that booleans compare."""
    compared = dict(_comparisons(form))
    for part in cover.components(compared):
        if not cover.FEWEST <= len(part) <= MOST_ITEMS:
            continue
        places = sorted(part)
        own = {
            (i, j): compared[first, second]
            for i, first in enumerate(places)
            for j, second in enumerate(places)
            if (first, second) in compared
        }
        before = {pair: literal for pair, (literal, _) in own.items()}
        is_weighed = not form.weighed.isdisjoint(map(variable_of, before.values()))
        order = Order(places, before, {pair: rows for pair, (_, rows) in own.items()}, is_weighed)
        if any(len(cycle) == 3 for cycle in order._cycles()):
            yield order


def _comparisons(
    form: NormalForm,
) -> Iterator[tuple[tuple[Point, Point], tuple[Literal, list[Row]]]]:
    """Each boolean that is true if one point is before another, and false if it is after."""
    for (first, second), gaps in form.gaps.items():
        back = form.gaps.get((second, first), ())
        for guard, size, row in gaps:
            if len(guard) != 1 or (size > 1 and variable_of(guard[0]) not in form.weighed):
                continue
            # A boolean's own gap names it. Where both ways are its own, that is the true one.
            if guard[0] < 0 and any(gap.guard == (~guard[0],) for gap in back):
                continue
            otherwise = [gap for gap in back if gap.guard != guard]
            clauses = form.one_must_hold([guard, *(gap.guard for gap in otherwise)])
            holes = form.holes.get((min(first, second), max(first, second)), ())
            unequal = [each.row for each in holes if not each.guard and each.low <= 0 <= each.high]
            is_strict = size or unequal or all(gap.size for gap in otherwise)
            # If they may tie, a boolean for each way is no pair of opposites. One of them will do.
            may_tie = not unequal and any(
                gap.guard == (~guard[0],) and not gap.size for gap in back
            )
            has_twin = any(gap.guard and gap.guard[0] >= 0 and gap.size for gap in otherwise)
            if may_tie and has_twin and second < first:
                continue
            if clauses is not None and otherwise and is_strict:
                rows = [row, *clauses, *(gap.row for gap in otherwise), *unequal]
                yield (first, second), (guard[0], rows)
