"""Numbers that all differ, said pair by pair or by a one-hot matrix."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

from typing_extensions import override

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.normal import Group, NormalForm, Point
from cpsolve.derive.structure.refutation import has_at_most_one, has_exactly_one, refuted
from cpsolve.derive.structure.rows import Row, Rows, as_sum
from cpsolve.derive.structure.separations import Separations
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import minus
from cpsolve.models.data import Constraint, Sum, total

# For a point and another, each offset of the second at which they differ, and why.
Unequal = dict[Point, dict[Point, dict[int, Sequence[Row]]]]
_MOST_CLIQUES = 200


@dataclass(frozen=True, eq=False)
class AllDifferent(Finding):
    """No two of the numbers are equal, as a row or two say of each pair."""

    kind = "all_different"

    numbers: Sequence[Sum]
    reasons: Mapping[tuple[int, int], Sequence[Row]]  # for each two, by their places

    @property
    @override
    def usually_helps(self) -> bool:
        return False  # CP-SAT's presolve finds it too

    @override
    def rows(self) -> Iterator[Row]:
        return chain.from_iterable(self.reasons.values())

    @override
    def holds(self, model: Rows) -> bool:
        return all(
            refuted(model, self.reasons[i, j], [(minus(one, other), 0, 0)])
            for (i, one), (j, other) in combinations(enumerate(self.numbers), 2)
        )

    @override
    def text(self, model: Rows) -> str:
        return self._they_say(f"{len(self.numbers):,} numbers all differ")

    @override
    def add_to(self, builder: Builder) -> None:
        affine = [n if len(n.terms) == 1 else builder.variable_for(n) for n in self.numbers]
        builder.add([Constraint("all_diff", affine)])

    @override
    def code(self, writer: Writer) -> list[str]:
        lines, numbers = writer.as_variables(writer.fresh("numbers"), self.numbers)
        return [*lines, f"{writer.model}.add_all_different({numbers})"]


@dataclass(frozen=True, eq=False)
class OneHotMatrix(AllDifferent):
    """Each item takes one value, and each value is taken at most once. It has no `reasons`."""

    items: Sequence[Group]
    values: Sequence[Group]

    @classmethod
    def of(cls, items: Sequence[Group], values: Sequence[Group]) -> "OneHotMatrix":
        """The matrix, in which an item's number is the place of its value."""
        return cls(_numbers(items, values), {}, items, values)

    @override
    def rows(self) -> Iterator[Row]:
        return (group.row for group in (*self.items, *self.values))

    @override
    def holds(self, model: Rows) -> bool:
        by_item, by_value = (
            sorted(literal for group in groups for literal in group.literals)
            for groups in (self.items, self.values)
        )
        return (
            by_item == by_value == sorted(set(by_item))
            and all(has_exactly_one(model, [own.row], own.literals) for own in self.items)
            and all(has_at_most_one(model, [own.row], own.literals) for own in self.values)
        )

    @override
    def text(self, model: Rows) -> str:
        items, values = len(self.items), len(self.values)
        return self._they_say(f"{items:,} items each take a different one of {values:,} values")


def find(separations: Separations) -> Iterator[AllDifferent]:
    """The cliques of `!=`, where each number may have an offset, and then the one-hot matrices."""
    form = separations.form
    unequal, covered = _unequal(separations), set[tuple[Point, Point, int]]()
    kinds = [constraint.kind for constraint in form.data.constraints]
    seeds = [
        (abs(offset), one, other, offset)
        for one, near in unequal.items()
        for other, offsets in near.items()
        for offset, rows in offsets.items()
        if one < other and kinds[rows[0].source] != "all_diff"
    ]
    found = 0
    for _, one, other, offset in sorted(seeds):
        if (one, other, offset) in covered or found == _MOST_CLIQUES:
            continue
        members = sorted(_grown({one: 0, other: offset}, unequal, covered).items())
        reasons = {}
        for (i, (first, own)), (j, (second, theirs)) in combinations(enumerate(members), 2):
            covered |= {(first, second, theirs - own), (second, first, own - theirs)}
            reasons[i, j] = unequal[first][second][theirs - own]
        if len(members) >= cover.FEWEST:
            found += 1
            yield AllDifferent([Sum(*member) for member in members], reasons)
    yield from _matrices(form)


def _unequal(separations: Separations) -> Unequal:
    found: Unequal = defaultdict(lambda: defaultdict(dict))
    for (one, other), (sizes, rows) in separations.on_a_line.items():
        if list(sizes.values()) == [1, 1] and one.present is None and other.present is None:
            found[one.point][other.point][0] = found[other.point][one.point][0] = rows
    for (first, second), holes in separations.form.holes.items():
        for guard, low, high, row in holes:
            if not guard and low == high:
                found[first][second][low] = found[second][first][-low] = [row]
    return found


def _grown(
    offsets: dict[Point, int], unequal: Unequal, covered: set[tuple[Point, Point, int]]
) -> dict[Point, int]:
    """The clique with each point that fits it, at whichever offset covers the most that is new."""
    first = next(iter(offsets))

    def fits(point: Point, offset: int) -> bool:
        return all(offset - own in unequal[at].get(point, ()) for at, own in offsets.items())

    def is_old(point: Point, offset: int) -> int:
        return len([at for at, own in offsets.items() if (at, point, offset - own) in covered])

    for point in sorted(unequal[first].keys() - offsets.keys()):
        options = [offset for offset in unequal[first][point] if fits(point, offset)]
        if options:
            offsets[point] = min((is_old(point, offset), offset) for offset in options)[1]
    return offsets


def _matrices(form: NormalForm) -> Iterator[OneHotMatrix]:
    """Items are exact groups that share nothing. Columns across the same items make a matrix."""
    item_of: dict[Literal, int] = {}
    columns = defaultdict[frozenset[int], list[Group]](list)
    others = []
    for place, group in enumerate(form.groups):
        if group.is_exact and item_of.keys().isdisjoint(group.literals):
            item_of |= dict.fromkeys(group.literals, place)
        elif len(group.literals) >= cover.FEWEST:
            others.append(group)
    for group in others:
        items = frozenset(item_of[literal] for literal in group.literals if literal in item_of)
        if len(items) == len(group.literals):
            columns[items].append(group)
    for places, values in columns.items():
        rows = [form.groups[place] for place in sorted(places)]
        if all(len(row.literals) == len(values) for row in rows):
            yield OneHotMatrix.of(rows, values)


def _numbers(items: Sequence[Group], values: Sequence[Group]) -> list[Sum]:
    place = {literal: at for at, value in enumerate(values) for literal in value.literals}
    return [total(as_sum(own).times(place.get(own, 0)) for own in item.literals) for item in items]
