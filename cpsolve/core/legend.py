"""What each bit, variable, constraint, vertex and edge of a model stands for on the board."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum
from itertools import islice
from typing import Any, Literal, NamedTuple

from cpsolve.core.types import Cell

Kind = Literal["bit", "state", "variable", "constraint", "vertex", "edge", "price"]
MOST_TABLE_ENTRIES = 8
MOST_LINKED = 400  # variables or choices that one part points to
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


class Group(NamedTuple):
    """A family of parts that are there for one reason."""

    kind: Kind
    name: str
    reason: str
    size: int
    members: Iterable[Part]  # made as they are read, since there may be millions
    chosen: str = ""  # what it means for a member to be chosen


class Step(NamedTuple):
    """One point on a bitmask method's way to the optimum."""

    title: str
    mask: int
    bits: Sequence[Sequence[Cell]]  # the cells that each bit of the mask stands for
    value: int
    marks: Mapping[Cell, str]  # the solution so far, as a glyph on each cell
    table: Sequence[tuple[int, int]] = ()  # the leading (mask, value) entries at this point
    choices: Mapping[int, str] = {}  # what those masks mean, where their bits are too many to read
    meanings: Sequence[str] = ()  # what each bit says when it is set
    numbers: Sequence[int] = ()  # of the bits, if they are a few of a longer mask's
    standing: str = "taken"  # what becomes of this mask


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

    @property
    def all_groups(self) -> list[Group]:
        """Its graph's vertices and edges, and then its other parts."""
        of_graph = [*self.graph.vertices, *self.graph.edges] if self.graph else []
        return [*of_graph, *self.groups]

    @property
    def goal(self) -> GraphGoal | None:
        """How its graph's optimum gives the answer, if it has such a graph."""
        return self.graph.goal if self.graph else None

    def excerpt(self, most: int) -> "Legend":
        """Plain data, with at most this many members a group and one more than that of steps."""

        def cut(groups: Sequence[Group]) -> list[Group]:
            return [each._replace(members=list(islice(each.members, most))) for each in groups]

        graph = self.graph and Graph(cut(self.graph.vertices), cut(self.graph.edges), self.goal)
        steps = list(islice(self.steps, most + 1))
        return self._replace(groups=cut(self.groups), steps=steps, graph=graph)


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


def leading(table: Iterable[tuple[int, int]], mask: int) -> list[tuple[int, int]]:
    """A table's best entries, with the one for `mask` among them."""
    ranked = sorted(table, key=lambda entry: (entry[0] != mask, -entry[1], entry[0]))
    return sorted(ranked[:MOST_TABLE_ENTRIES], key=lambda entry: (-entry[1], entry[0]))
