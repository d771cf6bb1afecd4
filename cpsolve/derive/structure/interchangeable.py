"""Colours, bins, machines or people that can be swapped, and one way to break that symmetry.

A swap and a rotation of the labels generate every permutation of them. So if both map the model
onto itself, any solution can be relabelled in the order that some items first use the labels.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

from typing_extensions import override

from cpsolve.derive.structure import cover
from cpsolve.derive.structure.code import Writer
from cpsolve.derive.structure.finding import Finding
from cpsolve.derive.structure.labels import could_be_of_labels
from cpsolve.derive.structure.normal import NormalForm, on_literals, sides
from cpsolve.derive.structure.refinement import Refinement
from cpsolve.derive.structure.refutation import has_at_most_one, has_exactly_one, refuted
from cpsolve.derive.structure.rows import Row, Rows
from cpsolve.derive.structure.shapes import Shapes
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import at_least, at_most, equal, minus, unequal
from cpsolve.models.data import Constraint, Sum, single
from cpsolve.models.evaluate import MEANINGS

_MOST_LABELS, _MOST_KEY_BITS = 200, 12
_MOST_TRIES, _WORK = 12, 1_000_000  # in terms of the model, over all tries
_MOST_ITEMS = 500  # among which a clique is looked for


class Item(NamedTuple):
    """Something that takes at most one of the labels."""

    nodes: Sequence[int]  # for each label, the boolean or the value that stands for it
    variable: int | None = None  # that takes those values
    row: Row | None = None  # that lets only one of those booleans be true


@dataclass(frozen=True, eq=False)
class Interchangeable(Finding):
    """Labels that can be permuted at will. An orbit is a node for each label, in their order."""

    kind, keeps = "interchangeable", "optimum"

    shapes: Shapes
    swap: Sequence[int]  # the image of each node, when the first two labels change places
    rotation: Sequence[int]  # and when each label becomes the next
    items: Sequence[Item]  # in the order that they get their labels
    clashes: Mapping[tuple[int, int], Row]  # why the first few items all take different labels
    keys: Sequence[Sequence[int]]  # if there are no items, the orbits by which labels are sorted

    @property
    def orbits(self) -> list[Sequence[int]]:
        """Those that its constraints are on."""
        return [*(item.nodes for item in self.items), *self.keys]

    @property
    def clique(self) -> int:
        """How many items at the start are known to take one label each, all different."""
        return max((j + 1 for _, j in self.clashes), default=0)

    @property
    @override
    def usually_helps(self) -> bool:
        """CP-SAT finds the symmetries of booleans itself, but no clique, and none of values."""
        has_values = any(item.variable is not None for item in self.items)
        return self.shapes.data.has_objective and (has_values or self.clique >= cover.FEWEST)

    @property
    @override
    def moves(self) -> set[int]:
        data, nodes = self.shapes.data, self.shapes.value_nodes
        moved = {node for node, image in enumerate(self.rotation) if node != image}
        moved |= {node for node, image in enumerate(self.swap) if node != image}
        for own in self.shapes.labels:
            if not moved.isdisjoint(nodes[own.variables[0]].values()):
                moved |= {*own.variables, *(ceiling.top for ceiling in own.ceilings)}
        return {node for node in moved if node < len(data.domains)}

    @property
    @override
    def sources(self) -> list[int]:
        moves, constraints = self.moves, enumerate(self.shapes.data.constraints)
        return [place for place, own in constraints if not moves.isdisjoint(own.variables)]

    @override
    def holds(self, model: Rows) -> bool:
        return (
            all(map(self.shapes.is_symmetry, (self.swap, self.rotation)))
            and len(set(map(len, self.orbits))) == 1
            and all(_is_orbit(orbit, self.swap, self.rotation) for orbit in self.orbits)
            and all(self._is_item(model, place) for place in range(len(self.items)))
            and all(self._clash(model, *pair) for pair in combinations(range(self.clique), 2))
            and self._lowers_every_ceiling()
        )

    @override
    def text(self, model: Rows) -> str:
        name, orbit = model.data.variable_name, self.orbits[0]
        if self.items and (variable := self.items[0].variable) is not None:
            first, second, *_ = self._values(self.items[0])
            example = f"the values {first} and {second} of {name(variable)}"
        else:
            example = f"{name(orbit[0])} and {name(orbit[1])}"
        text = f"{len(orbit):,} labels can be swapped at will, such as {example}"
        return (
            f"{text}; {self.clique} items must all have different ones" if self.clique > 1 else text
        )

    @override
    def add_to(self, builder: Builder) -> None:
        builder.add(self._breaking())

    @override
    def code(self, writer: Writer) -> list[str]:
        return [writer.constraint(each) for each in self._breaking()]

    def _breaking(self) -> Iterator[Constraint]:
        """Item t takes one of the first t labels, and in the clique just the last of those."""
        for place, item in enumerate(self.items):
            if item.variable is None and place < self.clique:
                yield equal(single(item.nodes[place]), 1)
            elif item.variable is None and item.nodes[place + 1 :]:
                yield equal(Sum(tuple((1, node) for node in item.nodes[place + 1 :])))
            elif item.variable is not None:
                yield from self._on_value(item, item.variable, place)
        weights = [1 << bit for bit in reversed(range(len(self.keys)))]
        keys = [
            Sum(tuple(zip(weights, column, strict=True))) for column in zip(*self.keys, strict=True)
        ]
        yield from (at_least(minus(one, other), 0) for one, other in pairwise(keys))

    def _on_value(self, item: Item, variable: int, place: int) -> Iterator[Constraint]:
        values, every = self._values(item), list(self.shapes.value_nodes[variable])
        if place < self.clique:
            yield equal(single(variable), values[place])
        elif values != every:
            yield from (unequal(single(variable), value) for value in values[place + 1 :])
        elif values[place + 1 :]:
            yield at_most(single(variable), values[place])

    def _values(self, item: Item) -> list[int]:
        assert item.variable is not None
        value_of = {node: value for value, node in self.shapes.value_nodes[item.variable].items()}
        return [value_of[node] for node in item.nodes]

    def _is_item(self, model: Rows, place: int) -> bool:
        nodes, variable, row = self.items[place]
        if variable is None:
            has = has_exactly_one if place < self.clique else has_at_most_one
            return row is not None and has(model, [row], nodes)
        own = set(self.shapes.value_nodes[variable].values())
        stays = self.swap[variable] == self.rotation[variable] == variable
        return stays and (own == set(nodes) if place < self.clique else own >= set(nodes))

    def _clash(self, model: Rows, i: int, j: int) -> bool:
        """What holds of the first label holds of them all, by the symmetry."""
        one, other, rows = self.items[i], self.items[j], [self.clashes[i, j]]
        if one.variable is None or other.variable is None:
            are_booleans = one.variable is other.variable is None
            return are_booleans and refuted(model, rows, true=[one.nodes[0], other.nodes[0]])
        distance = minus(single(one.variable), single(other.variable))
        return one.nodes == other.nodes and refuted(model, rows, [(distance, 0, 0)])

    def _lowers_every_ceiling(self) -> bool:
        """Values under a ceiling may move only if just their variables are relabelled, in order."""
        for own in self.shapes.labels:
            nodes = list(self.shapes.value_nodes[own.variables[0]].values())
            stay = all(self.swap[node] == self.rotation[node] == node for node in nodes)
            relabelled = [Item(nodes, variable) for variable in own.variables]
            if own.ceilings and not stay and (self.keys or sorted(self.items) != relabelled):
                return False
        return True


def may_help(form: NormalForm) -> bool:
    """Whether any symmetry could usually help, which is far quicker to tell than to find one."""
    has_items = form.exact_groups or any(map(could_be_of_labels, set(form.data.domains)))
    return form.data.has_objective and bool(has_items)


def find(form: NormalForm) -> Iterator[Interchangeable]:
    """Sets of labels, from the classes of like nodes or constraints that stand for the most."""
    kinds = {constraint.kind for constraint in form.data.constraints}
    if form.data.objective is None or "conflicts" in kinds or not kinds <= MEANINGS.keys():
        return
    shapes = Shapes(form)
    refinement = Refinement(shapes)
    classes = [own for own in refinement.classes() if len(own) <= _MOST_LABELS]
    like, tried = Counter(map(len, classes)), Counter[int]()
    ranked = []
    for own in classes:  # by turns from each size, and values first
        is_of_values = len(form.data.domains) <= own[0] < refinement.nodes
        tried[len(own)] += 1
        turn = 0 if is_of_values else tried[len(own)]
        ranked.append((turn, -like[len(own)] * len(own), own))
    moved: set[int] = set()
    tries = min(_MOST_TRIES, 1 + _WORK // refinement.size)
    for *_, anchors in sorted(ranked)[:tries]:
        first, second, *rest = anchors
        rotation = first not in moved and refinement.guess(anchors, [second, *rest, first])
        swap = rotation and refinement.guess(anchors, [second, first, *rest])
        found = rotation and swap and _broken(form, shapes, swap, rotation, len(anchors))
        if found and not moved.issuperset(node for orbit in found.orbits for node in orbit):
            moved.update(node for node, image in enumerate(found.rotation) if node != image)
            yield found


def _is_orbit(nodes: Sequence[int], swap: Sequence[int], rotation: Sequence[int]) -> bool:
    first, second, *rest = nodes
    return (
        len(set(nodes)) == len(nodes)
        and [swap[node] for node in nodes] == [second, first, *rest]
        and [rotation[node] for node in nodes] == [second, *rest, first]
    )


def _orbits(swap: Sequence[int], rotation: Sequence[int], labels: int) -> Iterator[list[int]]:
    for first, second in enumerate(swap):
        if first != second == rotation[first] and (labels > 2 or first < second):
            nodes = [first]
            while len(nodes) < labels:
                nodes.append(rotation[nodes[-1]])
            if _is_orbit(nodes, swap, rotation):
                yield nodes


def _broken(
    form: NormalForm, shapes: Shapes, swap: Sequence[int], rotation: Sequence[int], labels: int
) -> Interchangeable | None:
    """The symmetry with the strongest way to break it, if any of its orbits is of use."""
    orbits = list(_orbits(swap, rotation, labels))
    items, clashes = _by_value(form, shapes, orbits)
    one_hots, conflicts = _by_boolean(form, orbits)
    if len(one_hots) >= len(items) and not any(own.ceilings for own in shapes.labels):
        items, clashes = one_hots, conflicts
    if len(items) > 1:
        order, size = _clique_first(len(items), clashes)
        size = min(size, labels)
        rows = {(i, j): clashes[order[i], order[j]] for i, j in combinations(range(size), 2)}
        return Interchangeable(shapes, swap, rotation, [items[at] for at in order], rows, ())
    plain = [own for own in orbits if own[0] < len(form.bounds) and own[0] not in form.replaced]
    booleans = [orbit for orbit in plain if form.is_boolean[orbit[0]]]
    keys = booleans[:_MOST_KEY_BITS] or plain[:1]
    is_worth_it = keys and (labels > 2 or len(plain) > 1)
    return Interchangeable(shapes, swap, rotation, (), {}, keys) if is_worth_it else None


Clashes = dict[tuple[int, int], Row]  # between items by their places, both ways round


def _by_value(
    form: NormalForm, shapes: Shapes, orbits: Sequence[Sequence[int]]
) -> tuple[list[Item], Clashes]:
    starting = {orbit[0]: orbit for orbit in orbits}
    items = [
        Item(starting[node], variable)
        for variable, nodes in shapes.value_nodes.items()
        for node in starting.keys() & nodes.values()
    ]
    place = {
        ((1, variable),): at
        for at, (nodes, variable, _) in enumerate(items[:_MOST_ITEMS])
        if variable is not None and len(nodes) == len(shapes.value_nodes[variable])
    }
    clashes: Clashes = {}
    for (first, second), holes in form.holes.items():
        for guard, low, high, row in holes:
            if first in place and second in place and not guard and low <= 0 <= high:
                clashes[place[first], place[second]] = clashes[place[second], place[first]] = row
    return items, clashes


def _by_boolean(form: NormalForm, orbits: Sequence[Sequence[int]]) -> tuple[list[Item], Clashes]:
    groups = defaultdict(list)
    for group in form.groups:
        for literal in group.literals:
            groups[literal].append(group)
    items, place = list[Item](), dict[int, int]()  # by its first boolean, if it takes just one
    for orbit in orbits:
        around = [group for group in groups[orbit[0]] if set(orbit) <= set(group.literals)]
        exact = [own for own in around if own.is_exact and len(own.literals) == len(orbit)]
        if exact and len(place) < _MOST_ITEMS:
            place[orbit[0]] = len(items)
        items += (Item(orbit, row=group.row) for group in (exact or around)[:1])
    clashes: Clashes = {}
    for row in (row for row in form.boolean_rows if not row.when) if place else ():
        for terms, limit in sides(row):
            weighed, room = on_literals(terms, limit)
            own = [(weight, place[literal]) for weight, literal in weighed if literal in place]
            for (weight, one), (other_weight, other) in combinations(own, 2):
                if weight + other_weight > room:
                    clashes[one, other] = clashes[other, one] = row
    return items, clashes


def _clique_first(count: int, clashes: Clashes) -> tuple[list[int], int]:
    """The items' places, with a large clique first and then by their clashes; and its size."""
    near = cover.neighbours(clashes)
    order = sorted(range(count), key=lambda at: -len(near.get(at, ())))
    rank = {at: place for place, at in enumerate(order)}
    grown = (
        cover.grown([first], near, rank) for first in order[: _MOST_TRIES * 4] if first in near
    )
    clique = max(grown, key=len, default=[])
    return [*clique, *(at for at in order if at not in clique)], len(clique)
