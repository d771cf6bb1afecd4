"""Boxes that never overlap, and what follows for each slice through them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import NamedTuple

from typing_extensions import override

from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.no_overlap import intervals
from cpsolve.derive.structure.normal import NormalForm, Point
from cpsolve.derive.structure.refutation import FAR, refuted
from cpsolve.derive.structure.rows import Row, Rows, variable_of
from cpsolve.derive.structure.separations import (
    Pair,
    Separation,
    Separations,
    Sizes,
    Spot,
    Task,
    fitted,
)
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import at_least, minus
from cpsolve.models.data import Constraint, Sum

Box = tuple[Point, Point]


class Axis(NamedTuple):
    """One side of each box, and the room that they all lie in."""

    sides: Sequence[Task]
    low: int
    high: Sum  # a number, or a variable such as the height of a strip
    reasons: Sequence[Sequence[Row]]  # for which each side ends by then

    @property
    def room(self) -> Sum:
        """From its low end to its high one."""
        return self.high.times(1, -self.low)

    @property
    def lengths(self) -> list[int]:
        """Of the sides."""
        return [side.length for side in self.sides]

    def holds(self, model: Rows) -> bool:
        """Whether no side can stick out of the room."""
        return all(
            refuted(model, (), [(side.start, -FAR, self.low - 1)])
            and refuted(model, rows, [(minus(side.start, self.high), 1 - side.length, FAR)])
            for side, rows in zip(self.sides, self.reasons, strict=True)
        )


@dataclass(frozen=True, eq=False)
class Packing(Finding):
    """Any two boxes are apart on one axis. So those that a line cuts must fit across the room."""

    kind = "no_overlap_2d"

    x: Axis
    y: Axis
    reasons: Mapping[tuple[int, int], Sequence[Row]]  # for each two boxes, by their places

    @override
    def rows(self) -> Iterator[Row]:
        return chain.from_iterable(self.reasons.values())

    @override
    def holds(self, model: Rows) -> bool:
        axes = self.x, self.y
        for i, j in combinations(range(len(self.x.sides)), 2):
            overlap = [axis.sides[i].overlap_with(axis.sides[j]) for axis in axes]
            if not refuted(model, self.reasons[i, j], overlap):
                return False
        return all(axis.holds(model) for axis in axes)

    @override
    def text(self, model: Rows) -> str:
        return self._they_say(f"{len(self.x.sides):,} rectangles never overlap")

    @override
    def add_to(self, builder: Builder) -> None:
        xs, ys = (
            [part for side in axis.sides for part in side.declared_in(builder)]
            for axis in (self.x, self.y)
        )
        builder.add([Constraint("no_overlap_2d", [*xs, *ys])])
        for spans, across in ((xs, self.y), (ys, self.x)):
            demands = [Sum((), length) for length in across.lengths]
            builder.add([Constraint("cumulative", [across.room, *demands, *spans])])
        builder.add(at_least(room, least) for room, least in self._by_area())

    @override
    def code(self, writer: Writer) -> list[str]:
        model, xs, ys = writer.model, writer.fresh("xs"), writer.fresh("ys")
        lines = [*intervals(writer, xs, self.x.sides), *intervals(writer, ys, self.y.sides)]
        lines.append(f"{model}.add_no_overlap_2d({xs}, {ys})")
        for spans, across in ((xs, self.y), (ys, self.x)):
            demands, room = writer.numbers(across.lengths), writer.sum(across.room)
            lines.append(f"{model}.add_cumulative({spans}, {demands}, {room})")
        for varying, least in self._by_area():
            lines.append(f"{model}.add({writer.sum(varying)} >= {least})  # by their area")
        return lines

    def _by_area(self) -> Iterator[tuple[Sum, int]]:
        """The room that varies, if the other is fixed, with the least that holds all the area."""
        area = sum(wide * high for wide, high in zip(self.x.lengths, self.y.lengths, strict=True))
        for varying, fixed in ((self.x.room, self.y.room), (self.y.room, self.x.room)):
            if varying.terms and not fixed.terms:
                yield varying, -(-area // fixed.constant)


def find(separations: Separations) -> Iterator[Packing]:
    """Each clique of boxes that have four ways to be apart, or some of those."""
    in_the_plane = dict(_in_the_plane(separations))
    boxes = _boxes(list(in_the_plane))
    apart: dict[tuple[Box, Box], Separation] = {}
    for one, other in combinations(boxes, 2):
        pairs = [(min(ends), max(ends)) for ends in zip(one, other, strict=True)]
        on_lines = (separations.between(*map(Spot, pair)) for pair in pairs)
        if found := in_the_plane.get((min(pairs), max(pairs))) or next(
            filter(None, on_lines), None
        ):
            apart[one, other] = found
    for clique in cover.cliques(apart, cover.neighbours(apart)):
        clique.sort()
        sizes: Sizes = {}
        reasons = {}
        for (i, one), (j, other) in combinations(enumerate(clique), 2):
            sizes |= apart[one, other].sizes
            reasons[i, j] = apart[one, other].rows
        x, y = (_axis(separations.form, points, sizes) for points in zip(*clique, strict=True))
        yield Packing(x, y, reasons)


def _in_the_plane(separations: Separations) -> Iterator[tuple[tuple[Pair, Pair], Separation]]:
    """Two pairs of points, of which one or the other is apart."""
    clauses = separations.form.clauses
    for pair, ways in separations.ways.items():
        if not ways or separations.between(*map(Spot, pair)):
            continue
        own = {variable_of(literal) for _, gap in ways for literal in gap.guard}
        if any(len(separations.pairs_of[variable]) > 2 for variable in own):
            continue
        near = (clause for variable in own for clause in clauses.get(variable, ()))
        linked = own | {variable_of(literal) for clause in near for literal in clause.literals}
        partners = {
            other for variable in linked for other in separations.pairs_of.get(variable, ())
        }
        for other in sorted(partners):
            is_other_axis = pair < other and set(pair).isdisjoint(other)
            if is_other_axis and (found := separations.of([*ways, *separations.ways[other]])):
                yield (pair, other), found


def _boxes(couples: Sequence[tuple[Pair, Pair]]) -> list[Box]:
    """Each x with its y: the one point that is in the other pair wherever that x is in one."""
    candidates = defaultdict[Point, list[set[Point]]](list)
    for couple in couples:
        for own, other in (couple, couple[::-1]):
            for point in own:
                candidates[point].append(set(other))
    mates = {point: set.intersection(*options) for point, options in candidates.items()}
    axes = cover.components(pair for couple in couples for pair in couple)
    first_of_axis = {point: first for axis in axes for first in [min(axis)] for point in axis}
    return sorted(
        (x, y)
        for x, own in mates.items()
        for y in own
        if len(own) == 1 and first_of_axis[x] < first_of_axis[y]
    )


def _axis(form: NormalForm, points: Sequence[Point], sizes: Sizes) -> Axis:
    inside = set(points)
    own = {pair: size for pair, size in sizes.items() if pair[0] in inside}
    sides = fitted(list(map(Spot, points)), own)
    low = min(form.span(side.start)[0] for side in sides)
    for top in [second for first, second in form.gaps if first == points[0] and len(second) == 1]:
        gaps = [[gap for gap in form.gaps.get((at, top), ()) if not gap.guard] for at in points]
        if all(gaps):
            widest = [max(own, key=lambda gap: gap.size) for own in gaps]
            ends = (side.start.constant + side.length for side in sides)
            excess = max(end - gap.size for end, gap in zip(ends, widest, strict=True))
            return Axis(sides, low, Sum(top, excess), [[gap.row] for gap in widest])
    high = max(form.span(side.start)[1] + side.length for side in sides)
    return Axis(sides, low, Sum((), high), [()] * len(sides))
