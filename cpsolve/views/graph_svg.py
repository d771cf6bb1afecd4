"""A graph model as SVG for the page, whose style sheet colours it."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from cpsolve.core.legend import SINK, SOURCE, Graph, Group, Legend, Part, edge
from cpsolve.core.text import shorten
from cpsolve.core.types import is_cell
from cpsolve.views import layout
from cpsolve.views.layout import Point
from cpsolve.views.svg import add, canvas, cell_list

MOST_VERTICES, _MOST_EDGES = 170, 600
_PITCH, _HEIGHT, _STUB = 32, 20, 30

End = tuple[Point, float]  # of an edge: its vertex's centre, and half of that vertex's width


def legend_element(legend: Legend, with_model: bool) -> Element | None:
    """The legend's graph as a drawing, or None if it has none that is small enough to read.

    `with_model` draws a constraint model too, for when there is no board to look at.
    """
    graph = legend.graph or (_variables_and_constraints(legend) if with_model else None)
    return _graph_element(graph) if graph else None


def tree_element(nodes: Sequence[tuple[int, Part]]) -> Element:
    """A tree from its root on the left, given each node's depth with parents first."""
    nodes = [(depth, part._replace(label=shorten(part.label, 28))) for depth, part in nodes]
    half, rows = (
        max(_half_width(part) for _, part in nodes),
        layout.of_tree([own for own, _ in nodes]),
    )
    at = [
        (4 + half + depth * (2 * half + 24), 14 + 26 * row)
        for (depth, _), row in zip(nodes, rows, strict=True)
    ]
    root = canvas(
        max(x for x, _ in at) + half + 4, max(y for _, y in at) + 14, **{"class": "graph roving"}
    )
    above: list[End] = []
    for (depth, part), centre in zip(nodes, at, strict=True):
        above[depth:] = [(centre, _half_width(part))]
        if depth:
            add(root, "path", "line", d=_path(above[-2], above[-1], straight=False))
        _draw_vertex(root, part, centre, _HEIGHT / 2)
    return root


def _variables_and_constraints(legend: Legend) -> Graph | None:
    """Each variable joined to its constraints, or None if there are none or too many."""
    own = {
        kind: [group for group in legend.groups if group.kind == kind]
        for kind in ("variable", "constraint")
    }
    size = sum(group.size for groups in own.values() for group in groups)
    if not own["variable"] or size > MOST_VERTICES:
        return None
    variables = {
        part.name: part._replace(label=shorten(part.name, 16))
        for group in own["variable"]
        for part in group.members
    }
    members = (part for group in own["constraint"] for part in group.members)
    # The NUL keeps a constraint's vertex apart from any variable of the same name.
    limits = [
        part._replace(name=f"\0{index}", label=shorten(part.name, 24))
        for index, part in enumerate(members)
    ]
    edges = [
        edge(name, limit.name, variables[name].cells, False)._replace(
            text=f"{name} is in {limit.text}"
        )
        for limit in limits
        for name in limit.uses
    ]
    groups = [
        Group("vertex", "", "", len(layer), layer) for layer in (list(variables.values()), limits)
    ]
    return Graph(groups, [Group("edge", "", "", len(edges), edges)])


def _graph_element(graph: Graph) -> Element | None:
    layers = [group for group in graph.vertices if group.size and group.name not in (SOURCE, SINK)]
    families = graph.edges
    if (
        not 0 < sum(layer.size for layer in layers) <= MOST_VERTICES
        or sum(family.size for family in families) > _MOST_EDGES
    ):
        return None
    vertices = {part.name: part for layer in layers for part in layer.members}
    edges = [part for family in families for part in family.members]
    own_cells = {
        vertex.cells[0]
        for vertex in vertices.values()
        if len(vertex.cells) == 1 and is_cell(vertex.cells[0])
    }
    on_board = len(layers) == 2 and bool(graph.goal) and len(own_cells) == len(vertices)
    directed = graph.goal is not None and graph.goal.optimum.is_directed
    at = _as_on_board(vertices, 92 if directed else 62) if on_board else _in_layers(layers)

    right = max(x + _half_width(vertices[name]) for name, (x, _) in at.items())
    root = canvas(
        right + _STUB + 8, max(y for _, y in at.values()) + 18, **{"class": "graph roving"}
    )
    for part in sorted(edges, key=lambda part: part.chosen):  # the chosen are drawn last, on top
        assert part.ends is not None
        tail, head = (
            (at[name], _half_width(vertices[name])) if name in at else None for name in part.ends
        )
        _draw_edge(root, part, tail, head, directed=directed, straight=on_board)
    for index, layer in enumerate(layers):
        corner = 2 if index % 2 else _HEIGHT / 2  # neighbouring families differ in shape
        for part in layer.members:
            _draw_vertex(root, part, at[part.name], corner)
    return root


def _draw_edge(
    root: Element, part: Part, tail: End | None, head: End | None, directed: bool, straight: bool
) -> None:
    """An end that is None is the source or the sink, which are not drawn."""
    kinds = ["edge"]
    if directed and part.weight is None:
        kinds.append("unbounded")
    if part.weight == 0:
        kinds.append("nil")
    element = _part(root, part, kinds)
    label_at = None
    if tail and head:
        path = _path(tail, head, straight)
        if part.chosen and not directed:
            label_at = ((tail[0][0] + head[0][0]) / 2, (tail[0][1] + head[0][1]) / 2)
    else:  # arcs of the source and the sink are stubs, or they would cross everything
        (x, y), half = tail or head or ((0, 0), 0)
        start = x + half if tail else x - half - _STUB
        # One label is above its stub and the other below, or neighbours would run together.
        label_at = (start + _STUB / 2, y + (9 if tail else -9))
        path = f"M{start:g} {y:g}h{_STUB}"
    add(element, "path", "reach", d=path)
    add(element, "path", "line", d=path, **({"marker_end": "url(#arrow)"} if directed else {}))
    if part.weight and label_at:
        add(element, "text", "weight", part.weight, x=label_at[0], y=label_at[1] + 4, font_size=13)


def _draw_vertex(root: Element, part: Part, centre: Point, corner: float) -> None:
    (x, y), half = centre, _half_width(part)
    element = _part(root, part, ["vertex"])
    add(element, "rect", x=x - half, y=y - _HEIGHT / 2, width=2 * half, height=_HEIGHT, rx=corner)
    add(element, "text", text=part.label, x=x, y=y + 4, font_size=13)


def _part(root: Element, part: Part, kinds: list[str]) -> Element:
    kind = " ".join([*kinds, "chosen"] if part.chosen else kinds)
    made = add(root, "g", kind, data_cells=cell_list(part.cells), role="img", aria_label=part.text)
    if part.origin:
        made.set("data-origin", part.origin)
    return made


def _half_width(part: Part) -> float:
    return 7 + 3.8 * len(part.label)


def _as_on_board(vertices: dict[str, Part], pitch: int) -> dict[str, Point]:
    top, left = (min(part.cells[0][axis] for part in vertices.values()) for axis in (0, 1))
    return {
        name: (_STUB + 22 + pitch * (part.cells[0][1] - left), 18 + 52 * (part.cells[0][0] - top))
        for name, part in vertices.items()
    }


def _in_layers(layers: Sequence[Group]) -> dict[str, Point]:
    """A column for each family of vertices."""
    height = _PITCH * max(layer.size for layer in layers)
    gap = 150 if len(layers) <= 2 else 84
    at, x = {}, _STUB + 4.0
    for layer in layers:
        half = max(map(_half_width, layer.members))
        for index, part in enumerate(layer.members):
            at[part.name] = (x + half, 4 + height * (index + 0.5) / layer.size)
        x += 2 * half + gap
    return at


def _path(tail: End, head: End, straight: bool) -> str:
    ((x1, y1), half1), ((x2, y2), half2) = tail, head
    if straight:
        return f"M{x1:g} {y1:g}L{x2:g} {y2:g}"
    if x1 == x2:  # within a column, an arc beside it
        bulge = x1 + max(half1, half2) + 12 + min(abs(y2 - y1) / 6, 24)
        return f"M{x1 + half1:g} {y1:g}C{bulge:g} {y1:g} {bulge:g} {y2:g} {x2 + half2:g} {y2:g}"
    towards = 1 if x1 < x2 else -1
    x1, x2 = x1 + towards * half1, x2 - towards * half2
    middle = (x1 + x2) / 2
    return f"M{x1:g} {y1:g}C{middle:g} {y1:g} {middle:g} {y2:g} {x2:g} {y2:g}"
