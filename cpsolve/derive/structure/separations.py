"""Either-or pairs: two points of which one must be some way before the other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure.normal import Gap, Guard, NormalForm, Point
from cpsolve.derive.structure.rows import Row, as_sum, variable_of
from cpsolve.models.builder import Builder
from cpsolve.models.data import Constraint, Sum, negated

Pair = tuple[Point, Point]  # the lesser first
Sizes = dict[tuple[Point, Point], int]  # of the gap from one point to another, if it may go first


class Spot(NamedTuple):
    """A point, which counts only if its literal is true."""

    point: Point
    present: Literal | None = None


class Separation(NamedTuple):
    """Why two things are apart: one of these gaps holds, as the rows show."""

    sizes: Sizes
    rows: Sequence[Row]


class Task(NamedTuple):
    """A stretch of time, or one side of a box."""

    start: Sum
    length: int
    present: Literal | None = None

    def overlap_with(self, other: "Task") -> tuple[Sum, int, int]:
        """The distance between their starts, with the least and the most at which they overlap."""
        terms, constant = other.start.times(-1, self.start.constant)
        return Sum((*self.start.terms, *terms), constant), 1 - self.length, other.length - 1

    def declared_in(self, builder: Builder) -> list[Sum]:
        """Add its interval, and give the arguments by which a constraint names that."""
        start = self.start
        if len(start.terms) > 1:  # CP-SAT takes only one variable there
            start = builder.variable_for(start)
        end, when = start.times(1, self.length), []
        if self.present is not None:
            when.append(as_sum(self.present))
        builder.add([Constraint("interval", [start, Sum((), self.length), end])], *when)
        return [start, end, negated(when[0]) if when else Sum()]


class Separations:
    """The pairs that are kept apart on a line, and the ways of those that are not."""

    def __init__(self, form: NormalForm) -> None:
        self.form = form
        self.ways = defaultdict[Pair, list[tuple[Pair, Gap]]](list)  # each with its direction
        for (first, second), gaps in form.gaps.items():
            pair = (first, second) if first < second else (second, first)
            self.ways[pair] += [((first, second), gap) for gap in gaps if gap.size > 0]
        self.pairs_of = defaultdict[int, set[Pair]](set)  # that each boolean guards
        for pair, ways in self.ways.items():
            for _, gap in ways:
                for literal in gap.guard:
                    self.pairs_of[variable_of(literal)].add(pair)
        # A boolean that guards several pairs, all with one point, says whether that is present.
        self._owner = {
            variable: point
            for variable, pairs in self.pairs_of.items()
            if len(pairs) > 1
            for point in set.intersection(*map(set, pairs))
        }
        self.on_a_line: dict[tuple[Spot, Spot], Separation] = {}
        self.by_choice: list[tuple[Spot, Spot]] = []  # those of which either may go first
        for spots, separation in (*self._by_gaps(), *self._by_holes()):
            if spots not in self.on_a_line or len(separation.sizes) == 2:
                self.on_a_line[spots] = separation
            if len(separation.sizes) == 2:
                self.by_choice.append(spots)
        if self._owner:
            self._extend_to_optional_spots()

    def between(self, one: Spot, other: Spot) -> Separation | None:
        """What keeps these two apart on a line, if anything does."""
        return self.on_a_line.get((one, other)) or self.on_a_line.get((other, one))

    def of(self, ways: Sequence[tuple[Pair, Gap]]) -> Separation | None:
        """The separation by these ways, if one of them must be taken."""
        if ways and (always := [way for way in ways if not way[1].guard]):
            ways = [max(always, key=lambda way: way[1].size)]
        clauses = self.form.one_must_hold([gap.guard for _, gap in ways])
        if clauses is None:
            return None
        sizes: Sizes = {}
        for direction, gap in ways:
            sizes[direction] = min(gap.size, sizes.get(direction, gap.size))
        return Separation(sizes, [*clauses, *(gap.row for _, gap in ways)])

    def _extend_to_optional_spots(self) -> None:
        """Two points that are always apart are so on whichever machine they meet."""
        at = defaultdict(set)
        for spot in (spot for spots in self.by_choice for spot in spots):
            at[spot.point].add(spot)
        for (one, other), separation in list(self.on_a_line.items()):
            if one.present is None and other.present is None:
                for spots in product(at[one.point], at[other.point]):
                    self.on_a_line.setdefault(spots, separation)

    def _by_gaps(self) -> Iterator[tuple[tuple[Spot, Spot], Separation]]:
        for pair, ways in self.ways.items():
            by_presence = defaultdict(list)
            for direction, gap in ways:
                spots, guard = self._spots(pair, gap.guard)
                by_presence[spots].append((direction, Gap(guard, gap.size, gap.row)))
            for spots, own in by_presence.items():
                if separation := self.of(own):
                    yield spots, separation

    def _spots(self, pair: Pair, guard: Guard) -> tuple[tuple[Spot, Spot], Guard]:
        """The pair's points with the literals of their presence, and the rest of the guard."""
        present: dict[Point, Literal] = {}
        rest = []
        for literal in guard:
            owner = self._owner.get(variable_of(literal))
            if owner is None or present.setdefault(owner, literal) != literal:
                rest.append(literal)
        first, second = pair
        return (Spot(first, present.get(first)), Spot(second, present.get(second))), tuple(rest)

    def _by_holes(self) -> Iterator[tuple[tuple[Spot, Spot], Separation]]:
        for (first, second), holes in self.form.holes.items():
            for guard, low, high, row in holes:
                if not guard and low <= 0 <= high:
                    sizes = {(first, second): 1 - low, (second, first): 1 + high}
                    yield (Spot(first), Spot(second)), Separation(sizes, [row])


def fitted(spots: Sequence[Spot], sizes: Mapping[tuple[Point, Point], int]) -> list[Task]:
    """A task around each point, so long that two which overlap would break the gaps between them.

    A point may be where its task starts or where it ends, so both are tried.
    """
    points = [spot.point for spot in spots]
    backwards = {(second, first): size for (first, second), size in sizes.items()}
    after, before = _reaches(points, sizes)
    other_before, other_after = _reaches(points, backwards)
    if sum([*other_before.values(), *other_after.values()]) > sum(
        [*before.values(), *after.values()]
    ):
        before, after = other_before, other_after
    return [
        Task(Sum(point, -before[point]), before[point] + after[point], present)
        for point, present in spots
    ]


def _reaches(
    points: Sequence[Point], sizes: Mapping[tuple[Point, Point], int]
) -> tuple[dict[Point, int], dict[Point, int]]:
    """How far each point reaches ahead, which is its least gap; and then how far back."""
    ahead: dict[Point, int] = {}
    for (first, _), size in sizes.items():
        ahead[first] = min(size, ahead.get(first, size))
    back: dict[Point, int] = {}
    for (first, second), size in sizes.items():
        back[second] = min(size - ahead[first], back.get(second, size))
    return {at: ahead.get(at, 1) for at in points}, {at: back.get(at, 0) for at in points}
