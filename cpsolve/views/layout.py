"""Where to put a graph's vertices."""

from collections.abc import Collection, Hashable, Sequence
from math import ceil, cos, pi, sin, sqrt
from typing import Any

Point = tuple[float, float]
_ALWAYS_ROUND = 8  # vertices
_DENSE = 3  # edges for each vertex, from which no layout is clearer than a circle


def of_graph(vertices: Sequence[Hashable], edges: Collection[Any], gap: float) -> dict[Any, Point]:
    """A tree from its root down, a small or dense graph in a circle, and any other by springs.

    Vertices with no edges at all stand in columns. Neighbours are about `gap` apart, and no
    coordinate is below 0.
    """
    import networkx as nx  # late: grids do without

    graph: Any = nx.empty_graph(vertices)
    graph.add_edges_from((one, other) for one, other in edges if one != other)
    count = len(graph)
    if not graph.number_of_edges():
        rows = ceil(2 * sqrt(count))
        at = {v: (0.9 * gap * (i // rows), 0.55 * gap * (i % rows)) for i, v in enumerate(vertices)}
    elif nx.is_tree(graph) and count > 2:
        depths = nx.shortest_path_length(graph, vertices[0])
        walk = list(nx.dfs_preorder_nodes(graph, vertices[0]))
        across = of_tree([int(depths[vertex]) for vertex in walk])
        at = {v: (0.6 * gap * x, 0.8 * gap * depths[v]) for v, x in zip(walk, across, strict=True)}
    elif count <= _ALWAYS_ROUND or graph.number_of_edges() >= _DENSE * count:
        radius, turn = max(1.2 * gap, 0.8 * gap * count / (2 * pi)), 2 * pi / count
        at = {v: (radius * sin(turn * i), -radius * cos(turn * i)) for i, v in enumerate(vertices)}
    else:
        springs = nx.spring_layout(graph, iterations=150, scale=0.7 * gap * sqrt(count), seed=1)
        at = {vertex: (float(x), float(y)) for vertex, (x, y) in springs.items()}
    left, top = (min(point[axis] for point in at.values()) for axis in (0, 1))
    return {vertex: (round(x - left), round(y - top)) for vertex, (x, y) in at.items()}


def of_tree(depths: Sequence[int]) -> list[float]:
    """How far across each node lies, given the depths of a tree's nodes with parents first.

    Leaves are 1 apart, and a parent is midway between its first leaf and its last.

    >>> of_tree([0, 1, 2, 2, 1])
    [1.0, 0.5, 0.0, 1.0, 2.0]
    """
    across, leaves, above = [0.0] * len(depths), 0, list[tuple[int, int]]()
    for node, (depth, following) in enumerate(zip(depths, [*depths[1:], 0], strict=True)):
        above.append((node, leaves))
        if following <= depth:
            leaves += 1
            while len(above) > following:
                done, first_leaf = above.pop()
                across[done] = (first_leaf + leaves - 1) / 2
    return across
