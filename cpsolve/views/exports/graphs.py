"""Graph models as text. Vertices are numbered, with their names and cells beside them."""

from typing import TYPE_CHECKING, Any

from cpsolve.core.legend import SINK, SOURCE, GraphGoal, Legend, Part
from cpsolve.core.method import Reformulation
from cpsolve.views.exports.written import Header, Written, commented

if TYPE_CHECKING:
    import networkx as nx

_WEIGHTS = {"capacity", "weight"}

Arc = tuple[str, str, int | None, int]  # tail, head, capacity, cost


def graphml(header: Header, built: Reformulation) -> Written:
    import networkx as nx  # late: the other formats do without it

    graph, warning = as_networkx(header, built), None
    weights = [(it, key) for *_, it in graph.edges(data=True) for key in it.keys() & _WEIGHTS]
    if any(edge[key] >= 2**63 for edge, key in weights):
        warning = "capacities pass 64 bits, GraphML's widest integer, so they are decimal strings"
        graph.graph["warning"] = warning
        for edge, key in weights:
            edge[key] = str(edge[key])
    for attributes in (*graph.nodes.values(), *graph.edges.values()):
        del attributes["cells"]  # GraphML holds no lists
    graph.graph.update({key: str(graph.graph[key]) for key in (SOURCE, SINK) if key in graph.graph})
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        *nx.generate_graphml(graph, named_key_ids=False),
    ]
    return Written("\n".join(lines) + "\n", warning)


def as_networkx(header: Header, built: Reformulation) -> "nx.Graph[int]":
    import networkx as nx

    legend = built.legend(None)
    goal, vertices, edges = _read(legend)
    number = {part.name: index for index, (_, part) in enumerate(vertices)}
    is_cut = goal.optimum == "minimum cut"
    graph: nx.Graph[int] = nx.DiGraph() if is_cut else nx.Graph()
    graph.graph.update(name=header.title, answer=str(goal))
    if is_cut:
        graph.graph.update(source=number[SOURCE], sink=number[SINK])
        graph.graph["note"] = "An arc with no capacity is unbounded."
    for family, part in vertices:
        side = {} if is_cut else {"bipartite": int(family != _left_family(legend))}
        graph.add_node(number[part.name], name=part.name, family=family, **side, **_place(part))

    # Of parallel edges only the heaviest can matter, and it is added last.
    for family, part in sorted(edges, key=lambda it: it[1].weight or 0):
        assert part.ends is not None
        attributes = {"family": family, **_place(part)}
        if part.weight is not None:
            attributes["capacity" if is_cut else "weight"] = part.weight
        graph.add_edge(number[part.ends[0]], number[part.ends[1]], **attributes)
    return graph


def dimacs(header: Header, built: Reformulation) -> Written:
    """A maximum-flow problem; for a weighted matching, a minimum-cost flow problem."""
    legend = built.legend(None)
    goal, vertices, edges = _read(legend)
    names = [SOURCE, SINK, *(it.name for _, it in vertices if it.name not in (SOURCE, SINK))]
    number = {name: index for index, name in enumerate(names, 1)}
    arcs: list[Arc] = [(*it.ends, it.weight, 0) for _, it in edges if it.ends]
    if goal.optimum != "minimum cut":
        arcs = [(tail, head, 1, -(weight or 0)) for tail, head, weight, _ in arcs]
        for family, part in vertices:
            left = family == _left_family(legend)
            arcs.append((SOURCE, part.name, 1, 0) if left else (part.name, SINK, 1, 0))

    unbounded = sum(capacity or 0 for _, _, capacity, _ in arcs) + 1
    if goal.optimum == "maximum-weight matching":
        arcs.append((SOURCE, SINK, len(vertices), 0))  # for the units that are better unmatched
        conversion, largest = "answer = -(minimum cost)", -sum(cost for *_, cost in arcs)
        body = [f"p min {len(names)} {len(arcs)}", f"n 1 {len(vertices)}", f"n 2 {-len(vertices)}"]
        body += [f"a {number[u]} {number[v]} 0 {capacity} {cost}" for u, v, capacity, cost in arcs]
    else:
        arcs = arcs or [(SOURCE, SINK, 0, 0)]  # readers refuse a network with no arcs
        conversion, largest = str(goal).replace(goal.optimum, "maximum flow"), unbounded
        body = [f"p max {len(names)} {len(arcs)}", "n 1 s", "n 2 t"]
        body += [
            f"a {number[u]} {number[v]} {unbounded if it is None else it}" for u, v, it, _ in arcs
        ]
    warning = None
    if largest >= 2**31:
        bits = 64 if largest >= 2**63 else 32
        warning = f"the numbers pass {bits} bits, and many DIMACS readers wrap or round them"
    comments = [
        header.title,
        conversion,
        *(f"node {index} is {name}" for name, index in number.items()),
    ]
    return commented("c", comments, body, warning)


def _read(legend: Legend) -> tuple[GraphGoal, list[tuple[str, Part]], list[tuple[str, Part]]]:
    """The goal, then the vertices and the edges, each with its family."""
    assert legend.goal is not None
    vertices, edges = (
        [(it.name, part) for it in legend.groups if it.kind == kind for part in it.members]
        for kind in ("vertex", "edge")
    )
    return legend.goal, vertices, edges


def _left_family(legend: Legend) -> str:
    """A matching's edges run from the first family of vertices to the second."""
    return legend.groups[0].name


def _place(part: Part) -> dict[str, Any]:
    first = part.cells[0] if part.cells else None
    on_board = isinstance(first, tuple) and list(map(type, first)) == [int, int]
    place = dict(zip(("row", "column"), part.cells[0], strict=True)) if on_board else {}
    return {**place, "cells": list(part.cells)}
