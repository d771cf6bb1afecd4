"""A tour, or several from one depot, said by degrees and by numbers that rise along the arcs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from typing_extensions import override

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.normal import NormalForm, Point, difference
from cpsolve.derive.structure.refutation import FAR, has_exactly_one, refuted
from cpsolve.derive.structure.rows import Row, Rows, as_sum
from cpsolve.models.builder import Builder
from cpsolve.models.data import Constraint

DEPOT = 0
Arcs = Mapping[tuple[int, int], Literal]  # by tail and head. The stops count from 1


class Rise(NamedTuple):
    """If its literal is true, the number at the head is above that at the tail."""

    tail: Point
    head: Point
    row: Row


@dataclass(frozen=True, eq=False)
class Circuit(Finding):
    """Each stop is entered and left once. A cycle that missed the depot would rise for ever."""

    kind, needs_full_lp = "circuit", True

    arcs: Arcs
    ranks: Sequence[Point]  # the number that rises, for each stop
    rises: Mapping[tuple[int, int], Row]
    leaving: Mapping[int, Row]  # the row of each node's degree
    entering: Mapping[int, Row]

    @property
    def is_one_tour(self) -> bool:
        """Whether the depot, too, is left only once."""
        return DEPOT in self.leaving

    @override
    def rows(self) -> list[Row]:
        return [*self.rises.values(), *self.leaving.values(), *self.entering.values()]

    @override
    def holds(self, model: Rows) -> bool:
        nodes = range(DEPOT if self.is_one_tour else 1, len(self.ranks) + 1)
        for end, rows in enumerate((self.leaving, self.entering)):
            at = defaultdict(list)
            for ends, literal in self.arcs.items():
                at[ends[end]].append(literal)
            if not all(has_exactly_one(model, [rows[node]], at[node]) for node in nodes):
                return False
        for (tail, head), literal in self.arcs.items():
            if tail != head and DEPOT not in (tail, head):
                fall = difference(self.ranks[tail - 1], self.ranks[head - 1]), 0, FAR
                if not refuted(model, [self.rises[tail, head]], [fall], [literal]):
                    return False
        return self.is_one_tour or (DEPOT, DEPOT) not in self.arcs

    @override
    def text(self, model: Rows) -> str:
        stops = len(self.ranks)
        if self.is_one_tour:
            return self._they_say(f"the arcs make one tour of {stops + 1:,} nodes")
        return self._they_say(f"the arcs make tours from one depot through {stops:,} stops")

    @override
    def add_to(self, builder: Builder) -> None:
        taken = list(map(as_sum, self.arcs.values()))
        kind = "circuit" if self.is_one_tour else "routes"
        builder.add([Constraint(kind, taken, tuple(self.arcs))])

    @override
    def code(self, writer: Writer) -> list[str]:
        name, (i, j, arc) = writer.fresh("arcs"), map(writer.inner, ("i", "j", "arc"))
        table = writer.by_pairs(self.arcs, keeps_0=not self.is_one_tour)
        call = "add_circuit" if self.is_one_tour else "add_multiple_circuit"
        arcs = f"[({i}, {j}, {arc}) for ({i}, {j}), {arc} in {name}.items()]"
        return [f"{name} = {table}", f"{writer.model}.{call}({arcs})"]


def find(form: NormalForm) -> Iterator[Circuit]:
    """A circuit for each set of numbers that arcs with degrees make rise."""
    rises = defaultdict[Literal, list[Rise]](list)
    for (tail, head), gaps in form.gaps.items():
        for guard, size, row in gaps:
            if size > 0 and len(guard) == 1 and len(form.exact_groups.get(guard[0], ())) > 1:
                rises[guard[0]].append(Rise(tail, head, row))
    pairs = [(rise.tail, rise.head) for own in rises.values() for rise in own]
    taken: set[Literal] = set()  # times and loads may both rise along the same arcs
    for points in cover.components(pairs):
        own = {arc: rise for arc, each in rises.items() for rise in each if rise.tail in points}
        if taken.isdisjoint(own) and (circuit := _circuit(form, own)):
            taken.update(own)
            yield circuit


def _circuit(form: NormalForm, rises: Mapping[Literal, Rise]) -> Circuit | None:
    out_of, into = _degrees(form, rises)
    stops = sorted(out_of.keys() & into.keys())
    tail_of, head_of = (
        {arc: node for node, at in enumerate(stops, 1) for arc in form.groups[own[at]].literals}
        for own in (out_of, into)
    )
    arcs, rows = {}, {}
    for arc in sorted(tail_of.keys() | head_of.keys()):
        tail, head = tail_of.get(arc, DEPOT), head_of.get(arc, DEPOT)
        if (tail, head) in arcs:
            return None
        arcs[tail, head] = arc
        if tail != head and DEPOT not in (tail, head):
            if arc not in rises:
                return None
            rows[tail, head] = rises[arc].row
    leaving, entering = (
        {node: form.groups[own[at]].row for node, at in enumerate(stops, 1)}
        for own in (out_of, into)
    )
    if len(stops) < 2 or not all(DEPOT in ends for ends in zip(*arcs, strict=True)):
        return None
    if depot := _depots_degrees(form, arcs):
        leaving[DEPOT], entering[DEPOT], loop = depot
        arcs |= loop
    return Circuit(dict(sorted(arcs.items())), stops, rows, leaving, entering)


def _depots_degrees(form: NormalForm, arcs: Arcs) -> tuple[Row, Row, Arcs] | None:
    """The rows by which the depot is left and entered once, with any loop that they allow it."""
    starts, ends = ({arc for nodes, arc in arcs.items() if nodes[end] == DEPOT} for end in (0, 1))
    ways_out, ways_in = (
        [form.groups[place] for place in form.exact_groups[min(own)]] for own in (starts, ends)
    )
    for first, last in product(ways_out, ways_in):
        loops = set(first.literals) - starts
        fits = starts <= set(first.literals) and set(last.literals) == ends | loops
        if fits and len(loops) <= 1:
            return first.row, last.row, {(DEPOT, DEPOT): min(loops)} if loops else {}
    return None


def _degrees(
    form: NormalForm, rises: Mapping[Literal, Rise]
) -> tuple[dict[Point, int], dict[Point, int]]:
    """For each point the group of the arcs that leave it, and that of those that enter it.

    A group leaves a point if all its rising arcs do. One with a single such arc could be either
    that arc's way out or its way in, and is whichever no other group is.
    """
    places = {place for arc in rises for place in form.exact_groups[arc]}
    rising = {at: [rises[arc] for arc in form.groups[at].literals if arc in rises] for at in places}
    out_of: dict[Point, int] = {}
    into: dict[Point, int] = {}
    for place in sorted(places, key=lambda place: (-len(rising[place]), place)):
        tails, heads = {own.tail for own in rising[place]}, {own.head for own in rising[place]}
        if len(tails) == 1 and tails.isdisjoint(out_of):
            out_of[tails.pop()] = place
        elif len(heads) == 1:
            into.setdefault(heads.pop(), place)
    return out_of, into
