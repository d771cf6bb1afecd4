"""A model's normal form, in which a finding does not hang on the style that it was written in.

A big M and an enforcement literal both become a gap: "if these literals are true, this point is at
least so far before that one". A point is an integer, or a weighted row of one-hot booleans.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure.rows import SAID_BY_ROWS, Row, Rows, variable_of
from cpsolve.models.data import ModelData, Sum, Terms

Point = tuple[tuple[int, int], ...]  # the terms of a sum
Guard = tuple[Literal, ...]  # that are all true

OPEN = 2**62  # a bound past this is CP-SAT's way to write none
_MOST_SWITCHES = 4  # booleans beside the two points of a gap
_LONGEST_CLAUSE = 4


class Gap(NamedTuple):
    """If the guard holds, one point plus `size` is at most the other."""

    guard: Guard
    size: int
    row: Row


class Hole(NamedTuple):
    """If the guard holds, one point less the other is not from `low` to `high`."""

    guard: Guard
    low: int
    high: int
    row: Row


class Group(NamedTuple):
    """Literals of which at most one is true."""

    literals: tuple[Literal, ...]
    is_exact: bool  # one is
    row: Row


class Clause(NamedTuple):
    """Literals of which at least one is true."""

    literals: tuple[Literal, ...]
    row: Row


class NormalForm(Rows):
    """The gaps, holes, groups and short clauses that a model's rows imply."""

    def __init__(self, data: ModelData) -> None:
        super().__init__(data)
        self.gaps = defaultdict[tuple[Point, Point], list[Gap]](list)  # none of negative size
        self.holes = defaultdict[tuple[Point, Point], list[Hole]](list)  # the lesser point first
        self.groups: list[Group] = []
        self.boolean_rows: list[Row] = []
        is_boolean, mixed = self.is_boolean, []
        for row in self.rows:
            numbers = [term for term in row.terms if not is_boolean[term[1]]]
            if not row.domain or len(numbers) > 2:
                continue
            if len(numbers) == 2:
                self._compare_integers(row, *numbers)
            elif not numbers:
                self.boolean_rows.append(row)
                self._add_any_group(row)
            if len(numbers) < 2 and len(row.terms) > 3:
                mixed.append(row)
        for row in mixed:
            self._compare_one_hots(row)

    @cached_property
    def exact_groups(self) -> dict[Literal, list[int]]:
        """The places of the exact groups that each literal is in."""
        places = defaultdict(list)
        for place, group in enumerate(self.groups):
            for literal in group.literals if group.is_exact else ():
                places[literal].append(place)
        return dict(places)

    @cached_property
    def clauses(self) -> dict[int, list[Clause]]:
        """The short clauses that each boolean is in."""
        found = defaultdict(list)
        for row in self.boolean_rows:
            if len(row.terms) + len(row.when) > _LONGEST_CLAUSE:
                continue
            for terms, limit in sides(row):
                weighed, room = on_literals(terms, limit)
                if sum(weight for weight, _ in weighed) > room:
                    true = (*row.when, *(literal for _, literal in weighed))
                    clause = Clause(tuple([~literal for literal in true]), row)
                    for literal in true:
                        found[variable_of(literal)].append(clause)
        return dict(found)

    @cached_property
    def weighed(self) -> set[int]:
        """The variables that count towards the objective, or towards some other long sum."""
        sums = [row.terms for row in self.rows if len(row.terms) > 2 + _MOST_SWITCHES]
        sums.append(self.plain(self.data.objective or Sum()).terms)
        return {variable for terms in sums for _, variable in terms}

    @property
    def is_packing_or_covering(self) -> bool:
        """Whether it weighs booleans, and only counts them in its constraints."""
        return (
            self.data.has_objective
            and all(own.kind in SAID_BY_ROWS for own in self.data.constraints)
            and len(self.boolean_rows) == len(self.rows)
            and all(abs(weight) == 1 for row in self.rows for weight, _ in row.terms)
        )

    def one_must_hold(self, guards: Sequence[Guard]) -> list[Row] | None:
        """The clauses by which one of the guards always holds, or None if they may all fail."""
        denials = [{~literal for literal in guard} for guard in guards]
        if not _is_satisfiable(denials):
            return []
        own = {variable_of(literal) for guard in guards for literal in guard}
        near = {clause for variable in own for clause in self.clauses.get(variable, ())}
        among = [clause for clause in near if own.issuperset(map(variable_of, clause.literals))]
        if _is_satisfiable([*denials, *(set(clause.literals) for clause in among)]):
            return None
        return [clause.row for clause in among]

    def _add_any_group(self, row: Row) -> None:
        if row.when or len(row.domain) > 1 or len(row.terms) < 2:
            return
        for terms, limit in sides(row):
            weighed, room = on_literals(terms, limit)
            if all(weight <= room < 2 * weight for weight, _ in weighed):
                is_exact = row.domain[0][0] == row.domain[0][1]
                literals = tuple([literal for _, literal in weighed])
                self.groups.append(Group(literals, is_exact, row))
                return

    def _compare_integers(self, row: Row, one: tuple[int, int], other: tuple[int, int]) -> None:
        if one[0] + other[0] or len(row.terms) > 2 + _MOST_SWITCHES:
            return
        (scale, plus), (_, less) = (one, other) if one[0] > 0 else (other, one)
        switches = [term for term in row.terms if self.is_boolean[term[1]]]
        self._compare(row, ((1, plus),), ((1, less),), scale, switches)

    def _compare_one_hots(self, row: Row) -> None:
        """Read a row such as Σ p·at[i, p] − Σ p·at[j, p] + M·b ≤ c as one on two points."""
        groups = self.exact_groups
        points: list[Point] = []
        for sign in (1, -1):
            own = [(sign * weight, v) for weight, v in row.terms if sign * weight > 0]
            counts = Counter(place for _, variable in own for place in groups.get(variable, ()))
            if max(counts.values(), default=0) < 2:
                return
            [(place, _)] = counts.most_common(1)
            points.append(tuple(sorted(term for term in own if place in groups.get(term[1], ()))))
        inside = {variable for point in points for _, variable in point}
        switches = [term for term in row.terms if term[1] not in inside]
        if len(switches) <= _MOST_SWITCHES and all(self.is_boolean[v] for _, v in switches):
            self._compare(row, points[0], points[1], 1, switches)

    def _compare(self, row: Row, plus: Point, less: Point, scale: int, switches: Terms) -> None:
        """Add what a row on `scale · (plus − less) + switches` says of those two points."""
        low, high = row.domain[0][0], row.domain[-1][1]
        if high < OPEN:
            self._add_gaps(row, (plus, less), scale, switches, high)
        if low > -OPEN:
            self._add_gaps(row, (less, plus), scale, [(-a, v) for a, v in switches], -low)
        if len(row.domain) > 1 and scale == 1 and not switches:
            for (_, below), (above, _) in pairwise(row.domain):
                if plus < less:
                    self.holes[plus, less].append(Hole(row.when, below + 1, above - 1, row))
                else:
                    self.holes[less, plus].append(Hole(row.when, 1 - above, -1 - below, row))

    def _add_gaps(
        self, row: Row, pair: tuple[Point, Point], scale: int, switches: Terms, limit: int
    ) -> None:
        """Each set of switches that are thrown widens the gap by their weights."""
        weighed, room = on_literals(switches, limit)
        for count in range(len(weighed) + 1):
            for thrown in combinations(weighed, count):
                if (shortfall := sum([weight for weight, _ in thrown]) - room) > -scale:
                    guard = (*row.when, *[literal for _, literal in thrown])
                    self.gaps[pair].append(Gap(guard, -(-shortfall // scale), row))


def sides(row: Row) -> Iterator[tuple[Terms, int]]:
    """The row's outer bounds, each as `terms ≤ limit`."""
    low, high = row.domain[0][0], row.domain[-1][1]
    if high < OPEN:
        yield row.terms, high
    if low > -OPEN:
        yield [(-weight, variable) for weight, variable in row.terms], -low


def on_literals(terms: Terms, limit: int) -> tuple[list[tuple[int, Literal]], int]:
    """`terms ≤ limit` on booleans, as positive weights of literals and the room that they share."""
    weighed = []
    for weight, variable in terms:
        if weight > 0:
            weighed.append((weight, variable))
        else:
            weighed.append((-weight, ~variable))
            limit -= weight
    return weighed, limit


def difference(one: Point, other: Point) -> Sum:
    """The first point less the second, with which it shares no variable."""
    return Sum((*one, *[(-weight, variable) for weight, variable in other]))


def _is_satisfiable(clauses: Sequence[set[Literal]]) -> bool:
    """Whether some values meet each of a handful of clauses."""
    return not clauses or any(
        _is_satisfiable([clause - {~literal} for clause in clauses if literal not in clause])
        for literal in min(clauses, key=len)
    )
