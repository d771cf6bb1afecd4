"""Graphs in the formats of DIMACS, PACE and contests: read, written, made and shrunk."""

import re
from collections.abc import Iterable
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING

from cpsolve.contest.grid.reading.lines import numbered, words
from cpsolve.core.text import quoted
from cpsolve.kit.numbers import Numbers, Row, refuse_tsplib, whole

if TYPE_CHECKING:
    import networkx as nx

_MOST_VERTICES = 1_000_000
# Files that begin like a graph, by the word after their `p`.
_NO_GRAPHS = {
    "hs": "a hitting-set instance",
    "hg": "a hypergraph",
    "sat": "a formula",
    "cnf": "a formula",
    "wcnf": "a weighted formula",
    "sp": "a network of shortest paths",
    "max": "a flow network",
    "min": "a flow network",
    "asn": "an assignment network",
    "ocr": "a crossing-minimisation instance",
}


def read_graph(text: str) -> "nx.Graph[int]":
    """DIMACS or PACE: `p KIND vertices edges`, then `e a b` or `a b`, and any `n vertex weight`.

    DIMACS's `d`, `v` and `x` lines, which tell how the graph was made, are passed over. A contest's
    `n m` and m edges will do too, whose vertices count from 1 unless one of them is 0.
    """
    refuse_tsplib(text, "a DIMACS graph: `p edge VERTICES EDGES`, then `e A B` for each edge")
    is_plain = text.lstrip(' \t\n"')[:1].isdigit()
    return _plain_graph(text) if is_plain else _titled_graph(text)


def _titled_graph(text: str) -> "nx.Graph[int]":
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    promised, edges, number = None, 0, 1
    geometry: list[Row] = []
    for number, line in numbered(text):
        if line[0] in "c%#" or re.match(r"x\s", line):
            continue
        first, *rest = parts = list(words((number, line))) or [""]
        ends = rest if first == "e" else parts
        if first in ("d", "v"):
            geometry.append((number, parts))
        elif promised is None:
            vertices, promised = _graph_size(number, line, parts)
            graph.add_nodes_from(range(1, vertices + 1), weight=1)
        elif first == "n" and len(rest) == 2:
            vertex = whole(number, rest[0], "a vertex", 1, len(graph))
            graph.nodes[vertex]["weight"] = whole(number, rest[1], "a weight", -(10**12), 10**12)
        elif len(ends) == 2:
            graph.add_edge(*(whole(number, end, "a vertex", 1, len(graph)) for end in ends))
            edges += 1
        else:
            raise ValueError(f"line {number}: expected an edge or a weight, found {quoted(line)}")
    if promised is None:
        raise ValueError(f"line {number}: the input ends here, before its `p` line")
    # Some files list each edge both ways. Some of DIMACS's count it both ways, but list it once.
    counts = [edges, graph.number_of_edges()]
    if re.search(r"^[ \t]*e\b", text, re.MULTILINE):
        counts.append(2 * graph.number_of_edges())
    if promised not in counts:
        raise ValueError(
            f"line {number}: the `p` line promises {promised:,} edges, but there are {edges:,}"
        )
    _refuse_weights_as_points(geometry, len(graph))
    return graph


def _plain_graph(text: str) -> "nx.Graph[int]":
    import networkx as nx

    numbers = Numbers(text)
    size = numbers.take("the number of vertices", 1, _MOST_VERTICES)
    ends, lines = [], {}
    for _ in range(2 * numbers.take("the number of edges", 0, 10**9)):
        ends.append(numbers.take("a vertex", 0, size))
        lines[ends[-1]] = numbers.line
    numbers.end()
    if 0 in lines and size in lines:
        raise ValueError(
            f"line {lines[size]}: vertex {size} is one too many, since line {lines[0]} shows that "
            "vertices count from 0"
        )
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(size) if 0 in lines else range(1, size + 1), weight=1)
    graph.add_edges_from(zip(ends[::2], ends[1::2], strict=True))
    return graph


def possible_firsts(text: str) -> set[int]:
    """What the vertices may count from, if this is `n m` and some edges.

    >>> possible_firsts("3 1\\n1 2"), possible_firsts("3 1\\n1 3"), possible_firsts("3 1\\n5")
    ({0, 1}, {1}, set())
    """
    words = text.split()
    if len(words) < 4 or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        return set()
    size, count, *ends = map(int, words)
    fits = (first for first in (0, 1) if first <= min(ends) and max(ends) < first + size)
    return set(fits) if len(ends) == 2 * count else set()


def _graph_size(number: int, line: str, parts: list[str]) -> tuple[int, int]:
    """The vertices and the edges that a `p` line promises."""
    if parts[0] == "p" and len(parts) > 1 and (other := _NO_GRAPHS.get(parts[1].lower())):
        raise ValueError(
            f"line {number}: `p {parts[1]}` begins {other}, and not a plain graph; "
            "give `p edge VERTICES EDGES` or `p ds VERTICES EDGES`, and then the edges"
        )
    if parts[0] != "p" or len(parts) != 4:
        raise ValueError(f"line {number}: expected `p edge VERTICES EDGES`, found {quoted(line)}")
    vertices = whole(number, parts[2], "the number of vertices", 0, _MOST_VERTICES)
    return vertices, whole(number, parts[3], "the number of edges", 0, 10**9)


def _refuse_weights_as_points(geometry: list[Row], vertices: int) -> None:
    """Some collections write `v vertex weight`. Those must not pass for points."""
    named = [parts[1] for _, parts in geometry if parts[0] == "v" and len(parts) == 3]
    are_vertices = all(re.fullmatch("[0-9]{1,9}", word) and int(word) <= vertices for word in named)
    if are_vertices and 1 < len(set(named)) == len(geometry):  # so there is no `d` line either
        raise ValueError(
            f"line {geometry[0][0]}: these `v` lines may be weights or points; write weights "
            "as `n VERTEX WEIGHT`, or put a `d` line above points"
        )


def write_graph(graph: "nx.Graph[int]", kind: str) -> str:
    """DIMACS for the kind "edge", and otherwise PACE. Vertices are numbered afresh."""
    name = {vertex: number for number, vertex in enumerate(graph, 1)}
    lines = [f"p {kind} {len(graph)} {graph.number_of_edges()}"]
    lines += [
        f"n {name[vertex]} {weight}"
        for vertex, weight in graph.nodes(data="weight", default=1)
        if weight != 1
    ]
    prefix = "e " if kind == "edge" else ""
    lines += [f"{prefix}{name[one]} {name[other]}" for one, other in graph.edges]
    return "\n".join(lines) + "\n"


def random_graph(rng: Random, size: int) -> "nx.Graph[int]":
    """A graph on `size` vertices: from a few edges, with vertices left alone, to nearly all."""
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(size)
    chance = rng.choice([1 / size, 2.5 / size, 0.25, 0.5, 0.9])
    graph.add_edges_from(pair for pair in combinations(graph, 2) if rng.random() < chance)
    return graph


def simpler_graphs(graph: "nx.Graph[int]") -> Iterable["nx.Graph[int]"]:
    """The graph less a vertex or an edge, or with one weight lowered."""
    import networkx as nx

    yield from (nx.restricted_view(graph, [vertex], []) for vertex in graph if len(graph) > 1)
    yield from (nx.restricted_view(graph, [], [edge]) for edge in graph.edges)
    for vertex, weight in graph.nodes(data="weight", default=1):
        for lower in (1, weight // 2):
            if 1 <= lower < weight:
                lighter = graph.copy()
                lighter.nodes[vertex]["weight"] = lower
                yield lighter
