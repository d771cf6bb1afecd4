"""What each bit, variable, constraint, vertex and edge of a model stands for on the board."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpsolve.core.types import Cell

Kind = Literal["bit", "state", "variable", "constraint", "vertex", "edge", "price"]
MOST_TABLE_ENTRIES = 8  # that a step keeps, unless it is asked for more
MOST_LINKED = 400  # variables or choices that one part points to
MOST_ARRIVALS = 12  # into one state, unless all are asked for
_MOST_STATES = 3000  # of all the steps of an excerpt, unless each has only a few
SOURCE, SINK = "source", "sink"


class Part(NamedTuple):
    """One bit, variable, constraint, vertex, edge or price, in words and as cells of the board."""

    name: str  # fit for a file format; a variable's or a vertex's is unique
    text: str
    cells: Sequence[Any]  # the choices that it stands for
    chosen: bool = False  # in the sense that its group gives
    label: str = ""  # a few characters, to draw on a vertex
    ends: tuple[str, str] | None = None  # of an edge
    weight: int | None = None  # in a network a capacity, where None is unbounded, or a supply
    uses: Sequence[str] = ()  # the variables of a constraint
    cost: int | None = None  # of an arc in a minimum-cost flow
    origin: str = ""  # the file and line that made a constraint, such as roster.py:17
    in_full: str = ""  # its text with nothing left out, if that has lost the middle of a list


class Group(NamedTuple):
    """A family of parts that are there for one reason."""

    kind: Kind
    name: str
    reason: str
    size: int
    members: Iterable[Part]  # made as they are read, since there may be millions
    chosen: str = ""  # what it means for a member to be chosen


class Arrival(NamedTuple):
    """One move into a state."""

    source: str  # the state that it leaves, as a mask or in words
    move: str
    value: int  # that it brings
    counts: bool = True  # whether that is the state's value, or a part of its count


class Field(NamedTuple):
    """One bit of a state, or several that are read as one thing, such as a sum."""

    label: str  # a bit's number, or a short name
    value: str
    meaning: str
    cells: Sequence[Any]  # the choices that it is about
    drawn: Literal["", "held", "current"] = ""  # how a picture marks those, if it does
    tag: str = ""  # a few characters to write on them
    is_bit: bool = False
    node: int | None = None  # of a circuit, for where its arcs alone do not tell which place it is

    @classmethod
    def of_bit(cls, number: int, digit: int, meaning: str, cells: Sequence[Any]) -> "Field":
        """A bit, with what it says when it is set. Only then is it drawn."""
        said = f"bit {number} is {digit}; set, it means: {meaning}"
        return cls(str(number), str(digit), said, cells, "held" if digit else "", is_bit=True)


class State(NamedTuple):
    """What there is to say of one mask of a step's table."""

    fields: Sequence[Field]  # from its lowest bits up
    way: int  # the place in the legend's `ways` of a partial solution that gets here
    arrivals: Iterable[Arrival] = ()  # those that count come first
    meaning: str = ""  # in words, where its bits would be hard to read
    title: str = ""  # that of its step, with the move by which that way gets here


class Way(NamedTuple):
    """A partial solution, as what it adds to earlier ones."""

    after: tuple[int, ...]  # their places in the legend's `ways`; two if branches were joined
    marks: Mapping[Any, str]  # by key: a glyph, or an integer's value


class Ways(list[Way]):
    """Partial solutions, which are added as the states that they reach are read."""

    def add(self, marks: Mapping[Any, str], *after: int) -> int:
        """The place of a new one, which goes on from these."""
        self.append(Way(after, marks))
        return len(self) - 1


def _no_state(mask: int) -> State:
    raise KeyError(mask)


class Step(NamedTuple):
    """One point on a bitmask method's way to its answer. With a title alone, no state is left."""

    title: str
    cells: Sequence[Any] = ()  # the choices that it decides
    mask: int = 0  # that the solution goes through
    value: int = 0
    table: Iterable[tuple[int, int]] = ()  # each (mask, value) at this point, the best first
    size: int = 0  # of the whole table
    state: Callable[[int], State] = _no_state  # of any mask of the table
    standing: str = "taken"  # what becomes of the solution's mask
    place: int = 0  # among all the steps, from 1; only an excerpt knows it

    def excerpt(self, place: int, most: int | None) -> "Step":
        """Plain data, with this many entries of its table at most, and its own mask among them."""
        table = list(islice(self.table, most))
        if table and self.mask not in dict(table):
            table[-1] = self.mask, self.value
        states = {mask: self.state(mask) for mask, _ in table}
        for mask, state in states.items():  # one more than is shown says that there are more
            states[mask] = state._replace(
                arrivals=list(islice(state.arrivals, most and MOST_ARRIVALS + 1))
            )
        return self._replace(table=table, state=states.__getitem__, place=place)


class Passage(NamedTuple):
    """One paragraph of an editorial, and any lines of code under it."""

    title: str
    words: str
    code: Sequence[str] = ()
    in_full: "Passage | None" = None  # with nothing left out, if something is


class Editorial(NamedTuple):
    """A DP as a contestant would describe it."""

    pattern: str  # the classic that it is, if any
    passages: Sequence[Passage]
    tree: Iterable[tuple[int, Part]] = ()  # of a DP on a tree: each node's depth, parents first
    nodes: int = 0  # of that tree


class Detail(NamedTuple):
    """How much of a legend to keep. None is all."""

    members: int | None  # of each group
    steps: int | None
    states: int | None = MOST_TABLE_ENTRIES  # of each step
    first_step: int = 1


class Optimum(Enum):
    """What is to be found in a graph."""

    MATCHING = "maximum matching"
    WEIGHTED_MATCHING = "maximum-weight matching"
    CUT = "minimum cut"
    CHEAPEST_FLOW = "minimum cost"
    INDEPENDENT_SET = "maximum independent set"
    WEIGHTED_INDEPENDENT_SET = "maximum-weight independent set"

    def __str__(self) -> str:
        return self.value

    @property
    def is_directed(self) -> bool:
        """Whether the graph's edges are arcs, as those of a cut or a flow are."""
        return self in (Optimum.CUT, Optimum.CHEAPEST_FLOW)

    @property
    def is_matching(self) -> bool:
        """Whether it is a matching, with weights or without."""
        return self in (Optimum.MATCHING, Optimum.WEIGHTED_MATCHING)

    @property
    def is_independent_set(self) -> bool:
        """Whether it is an independent set, with weights or without."""
        return self in (Optimum.INDEPENDENT_SET, Optimum.WEIGHTED_INDEPENDENT_SET)


class GraphGoal(NamedTuple):
    """The answer is `offset` plus `sign` times the optimum of the graph."""

    optimum: Optimum
    offset: int = 0
    sign: int = 1
    denominator: int = 1  # by which all of that is divided

    def __str__(self) -> str:
        return self.formula(str(self.optimum))

    def formula(self, optimum: str) -> str:
        """How the answer follows, with these words for the optimum."""
        if self.sign < 0 or self.offset:
            optimum = f"{self.offset} {'-' if self.sign < 0 else '+'} {optimum}"
        if self.denominator > 1:
            return f"answer = ({optimum}) / {self.denominator}"
        return f"answer = {optimum}"


class Graph(NamedTuple):
    """A graph model, by family. A legend words it, a page draws it and an export writes it."""

    vertices: Sequence[Group]
    edges: Sequence[Group]  # a matching's run from the first family of vertices to the second
    goal: GraphGoal | None = None  # None if no plain optimum of the graph gives the answer

    @property
    def is_bipartite_matching(self) -> bool:
        """Whether a matching is sought between two families of vertices."""
        return len(self.vertices) == 2 and self.goal is not None and self.goal.optimum.is_matching


class Legend(NamedTuple):
    """What a method made of a problem: its parts by family, its goal, and its steps if any."""

    groups: Sequence[Group]
    objective: str
    way_back: str  # how the model's solution becomes the board's
    steps: Iterable[Step] = ()
    step_value: str = ""  # what a step's value is
    graph: Graph | None = None
    editorial: Editorial | None = None
    ways: Sequence[Way] = ()  # it grows as the steps' states are read
    step_count: int = 0
    objective_in_full: str = ""  # if `objective` may have lost the middle of a sum
    example: Any = None  # of a count: the `Answer` with the one solution that its steps follow

    @property
    def all_groups(self) -> list[Group]:
        """Its graph's vertices and edges, and then its other parts."""
        of_graph = [*self.graph.vertices, *self.graph.edges] if self.graph else []
        return [*of_graph, *self.groups]

    @property
    def goal(self) -> GraphGoal | None:
        """How its graph's optimum gives the answer, if it has such a graph."""
        return self.graph.goal if self.graph else None

    def excerpt(self, detail: Detail) -> "Legend":
        """As much of it as is wanted, as plain data."""

        def cut(groups: Sequence[Group]) -> list[Group]:
            return [
                own._replace(members=list(islice(own.members, detail.members))) for own in groups
            ]

        graph = self.graph and Graph(cut(self.graph.vertices), cut(self.graph.edges), self.goal)
        wanted = islice(islice(enumerate(self.steps, 1), detail.first_step - 1, None), detail.steps)
        # A page has room for many states of a few steps, or for a few states of many.
        shown = min(self.step_count, detail.steps or self.step_count) or 1
        states = detail.states and min(
            detail.states, max(_MOST_STATES // shown, MOST_TABLE_ENTRIES)
        )
        steps = [step.excerpt(place, states) for place, step in wanted]
        editorial = self.editorial
        if editorial:
            editorial = editorial._replace(tree=list(islice(editorial.tree, detail.members)))
        return self._replace(groups=cut(self.groups), steps=steps, graph=graph, editorial=editorial)


def graph_legend(graph: Graph, objective: str, way_back: str) -> Legend:
    """The legend of a method whose model is this graph."""
    return Legend([], objective, way_back, graph=graph)


def group(
    kind: Kind,
    name: str,
    reason: str,
    items: Collection[Any],
    part: Callable[..., Part],
    chosen: str = "",
) -> Group:
    """A group with one member for each item, which `part` makes only when it is read."""
    return Group(kind, name, reason, len(items), map(part, items), chosen)


def edge(
    tail: str,
    head: str,
    cells: Sequence[Cell],
    chosen: bool,
    weight: int | None = None,
    *,
    arc: bool = False,
) -> Part:
    """An edge, or with `arc` a directed one."""
    text = f"{tail} {'→' if arc else '–'} {head}" + ("" if weight is None else f": {weight}")
    return Part(f"{tail}_{head}", text, cells, chosen, ends=(tail, head), weight=weight)


def terminal(name: str, reason: str) -> Group:
    """The group whose one vertex is the source or the sink."""
    return Group("vertex", name, reason, 1, [Part(name, name, (), name == SOURCE)])


def bit_fields(mask: int, bits: Iterable[tuple[str, Sequence[Any]]]) -> list[Field]:
    """A plain mask's fields, from what each of its bits says and is about."""
    return [Field.of_bit(number, mask >> number & 1, *own) for number, own in enumerate(bits)]


def ranked(masks: NDArray[Any], values: NDArray[Any], sign: int = 1) -> Iterator[tuple[int, int]]:
    """A table's entries, from the highest value down, or with a `sign` of −1 from the lowest up."""
    for row in np.argsort(-sign * values, kind="stable"):
        yield int(masks[row]), int(values[row])
