"""Booleans for "i is with j", which are transitive since they compare labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, permutations
from typing import NamedTuple, TypeVar

from typing_extensions import override

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.normal import NormalForm, Point, difference
from cpsolve.derive.structure.order import MOST_ITEMS
from cpsolve.derive.structure.refutation import FAR, has_exactly_one, refuted
from cpsolve.derive.structure.rows import Row, Rows, as_sum, variable_of
from cpsolve.models.builder import Builder
from cpsolve.models.data import Constraint

Item = TypeVar("Item", Point, int)


class OneHot(NamedTuple):
    """A label as a boolean for each value, in the same order for every item."""

    literals: Sequence[Literal]
    row: Row  # that makes exactly one true


class Link(NamedTuple):
    """The boolean that is true exactly if two labels are equal, and why."""

    same: Literal
    rows: Sequence[Row]


@dataclass(frozen=True, eq=False)
class Equivalence(Finding):
    """If two items are each with a third, they are with each other."""

    kind, needs_full_lp = "equivalence", True

    links: Mapping[tuple[int, int], Link]  # the lesser item first
    # The items' labels, in one way or the other:
    points: Sequence[Point] = ()
    one_hots: Sequence[OneHot] = ()

    @override
    def rows(self) -> Iterator[Row]:
        return chain.from_iterable(link.rows for link in self.links.values())

    @override
    def holds(self, model: Rows) -> bool:
        one_hots, points, links = self.one_hots, self.points, self.links.items()
        if not one_hots:
            return all(_compares_integers(model, points[i], points[j], by) for (i, j), by in links)
        return all(has_exactly_one(model, [row], literals) for literals, row in one_hots) and all(
            _compares_one_hots(model, one_hots[i], one_hots[j], by) for (i, j), by in links
        )

    @override
    def text(self, model: Rows) -> str:
        booleans, items = len(self.links), len(self.points or self.one_hots)
        return self._they_say(f"{booleans:,} booleans tell which of {items:,} items share a group")

    @override
    def add_to(self, builder: Builder) -> None:
        for triangle in self._triangles():
            for last in triangle:
                clause = [as_sum(own if own == last else ~own) for own in triangle]
                builder.add([Constraint("bool_or", clause)])

    @override
    def code(self, writer: Writer) -> list[str]:
        model, same = writer.model, writer.fresh("together")
        a, b, c, items = map(writer.fresh, ("a", "b", "c", "items"))
        table = writer.by_pairs({pair: link.same for pair, link in self.links.items()})
        return [
            f"{same} = {table}",
            f"{same} |= {{({b}, {a}): {same}[{a}, {b}] for {a}, {b} in {same}}}",
            f"{items} = {{{a} for {a}, {b} in {same}}}",
            f"for {a}, {b} in {same}:",
            f"    for {c} in {items}:",
            f"        if {a} < {b} and ({a}, {c}) in {same} and ({c}, {b}) in {same}:",
            f"            {model}.add_bool_or("
            f"[~{same}[{a}, {c}], ~{same}[{c}, {b}], {same}[{a}, {b}]])",
        ]

    def _triangles(self) -> Iterator[list[Literal]]:
        for items in combinations(range(len(self.points or self.one_hots)), 3):
            sides = [self.links.get(pair) for pair in combinations(items, 2)]
            if all(sides):
                yield [link.same for link in sides if link]


def _compares_integers(model: Rows, one: Point, other: Point, link: Link) -> bool:
    (same, rows), distance = link, difference(one, other)
    cases = ((same, 1, FAR), (same, -FAR, -1), (~same, 0, 0))
    return all(refuted(model, rows, [(distance, low, high)], [true]) for true, low, high in cases)


def _compares_one_hots(model: Rows, one: OneHot, other: OneHot, link: Link) -> bool:
    about = defaultdict(list)
    for row in link.rows:
        for variable in (*map(variable_of, row.when), *(variable for _, variable in row.terms)):
            about[variable].append(row)

    def is_never(*true: Literal) -> bool:
        return refuted(model, about[variable_of(true[0])], true=true)

    same, columns = link.same, list(zip(one.literals, other.literals, strict=True))
    return all(is_never(ours, theirs, ~same) for ours, theirs in columns) and (
        all(is_never(ours, ~theirs, same) for ours, theirs in columns)
        or all(is_never(theirs, ~ours, same) for ours, theirs in columns)
    )


def find(form: NormalForm) -> Iterator[Equivalence]:
    """An equivalence for each set of labels that booleans compare, as integers or one-hot."""
    found = [Equivalence(own, points) for points, own in _parts(dict(_of_integers(form)))]
    links, columns = _of_one_hots(form)
    for places, own in _parts(links):
        groups = [form.groups[place] for place in places]
        rows = [sorted(group.literals, key=columns.__getitem__) for group in groups]
        if len({tuple(map(columns.__getitem__, row)) for row in rows}) == 1:
            labels = [OneHot(row, by.row) for row, by in zip(rows, groups, strict=True)]
            found.append(Equivalence(own, one_hots=labels))
    return (each for each in found if any(each._triangles()))


def _parts(
    links: Mapping[tuple[Item, Item], Link],
) -> Iterator[tuple[list[Item], dict[tuple[int, int], Link]]]:
    """The items of each connected part, and the links between them by their places."""
    for part in cover.components(links):
        if cover.FEWEST <= len(part) <= MOST_ITEMS:
            items = sorted(part)
            pairs = combinations(enumerate(items), 2)
            yield items, {(i, j): links[a, b] for (i, a), (j, b) in pairs if (a, b) in links}


def _of_integers(form: NormalForm) -> Iterator[tuple[tuple[Point, Point], Link]]:
    for (first, second), gaps in form.gaps.items():
        level = [gap for gap in gaps if not gap.size and len(gap.guard) == 1]
        back = form.gaps.get((second, first), ())
        for gap in level if first < second else ():
            equal = [each.row for each in back if each.guard == gap.guard]
            holes = form.holes.get((first, second), ())
            apart = [each for each in (*gaps, *back) if each.size]
            ways = [*apart, *(hole for hole in holes if hole.low <= 0 <= hole.high)]
            clauses = form.one_must_hold([gap.guard, *(way.guard for way in ways)])
            if equal and clauses is not None:
                rows = [gap.row, *equal, *clauses, *(way.row for way in ways)]
                yield (first, second), Link(gap.guard[0], rows)


def _of_one_hots(form: NormalForm) -> tuple[dict[tuple[int, int], Link], dict[Literal, Literal]]:
    """The links between exact groups, and for each of their literals the first of its column."""
    groups, links, matched = form.exact_groups, {}, []
    for variable, clauses in form.clauses.items() if groups else ():
        if variable in groups or ~variable in groups:
            continue
        said = {frozenset(literals): row for literals, row in clauses if len(literals) == 3}
        for same in (variable, ~variable):
            pairs = defaultdict(list)
            for clause in (clause - {same} for clause in said if same in clause):
                for one, other in permutations([~literal for literal in clause], 2):
                    if groups.get(one, [0])[0] < groups.get(other, [0])[0] and one in groups:
                        pairs[groups[one][0], groups[other][0]].append((one, other))
            for places, own in pairs.items():
                is_whole = all(len(form.groups[place].literals) == len(own) for place in places)
                if is_whole and _forces_equal(said, same, own):
                    links[places] = Link(same, list(dict.fromkeys(said.values())))
                    matched += own
    return links, {each: min(part) for part in cover.components(matched) for each in part}


def _forces_equal(
    clauses: Mapping[frozenset[Literal], Row], same: Literal, columns: list[tuple[Literal, Literal]]
) -> bool:
    """Whether, if `same` is true, one item's value is always the other's too."""
    return all(frozenset((~same, ~one, other)) in clauses for one, other in columns) or all(
        frozenset((~same, one, ~other)) in clauses for one, other in columns
    )
