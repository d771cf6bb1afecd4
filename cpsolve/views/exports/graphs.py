"""Graph models as text. Vertices are numbered, with their names and cells beside them."""

from typing import TYPE_CHECKING, Any

from cpsolve.core.errors import InputError, ReachError
from cpsolve.core.legend import SINK, SOURCE, Graph, GraphGoal, Optimum, Part
from cpsolve.core.text import printable
from cpsolve.core.types import is_cell
from cpsolve.models.answer import Reformulation
from cpsolve.views.exports.written import Header, Written, commented

if TYPE_CHECKING:
    import networkx as nx

_WEIGHTS = {"capacity", "weight"}

Arc = tuple[str, str, int | None, int]  # tail, head, capacity, cost
Members = list[tuple[str, Part]]  # vertices or edges, each with its family


def graphml(header: Header, built: Reformulation) -> Written:
    """The graph in GraphML. If any weight or capacity passes 64 bits, all are written as text."""
    import networkx as nx  # late: the other formats do without it

    graph, warning = as_networkx(header, built), None
    weights = [(edge, key) for *_, edge in graph.edges(data=True) for key in edge.keys() & _WEIGHTS]
    if any(abs(edge[key]) >= 2**63 for edge, key in weights):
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
    """The graph with numbered vertices, and attributes named as NetworkX's algorithms expect."""
    import networkx as nx

    model = built.graph()
    goal, vertices, edges = _listed(model)
    number = {part.name: index for index, (_, part) in enumerate(vertices)}
    is_cut, is_flow = goal.optimum is Optimum.CUT, goal.optimum is Optimum.CHEAPEST_FLOW
    graph: nx.Graph[int]
    if is_flow:
        graph = nx.MultiDiGraph()
    elif is_cut:
        graph = nx.DiGraph()
    else:
        graph = nx.Graph()
    graph.graph.update(name=_title(header, goal), answer=str(goal))
    if is_cut:
        graph.graph.update(source=number[SOURCE], sink=number[SINK])
        graph.graph["note"] = "An arc with no capacity is unbounded."
    for family, part in vertices:
        own = (
            {"bipartite": int(family != model.vertices[0].name)}
            if model.is_bipartite_matching
            else {}
        )
        if part.weight is not None:
            own |= {"demand": -part.weight} if is_flow else {"weight": part.weight}
        graph.add_node(
            number[part.name], name=printable(part.name), family=family, **own, **_place(part)
        )
    # Of parallel edges only the heaviest can matter, and it is added last.
    for family, part in sorted(edges, key=lambda family_and_edge: family_and_edge[1].weight or 0):
        assert part.ends is not None
        attributes = {"family": family, **_place(part)}
        if part.weight is not None:
            attributes["capacity" if goal.optimum.is_directed else "weight"] = part.weight
        if is_flow:
            attributes["weight"] = part.cost
        graph.add_edge(number[part.ends[0]], number[part.ends[1]], **attributes)
    return graph


def dimacs_graph(header: Header, built: Reformulation) -> Written:
    """A plain graph, with an `n` line for each vertex that has a weight."""
    goal, vertices, edges = _listed(built.graph())
    if not goal.optimum.is_independent_set:
        raise InputError("this format holds a conflict graph; leave --method out")
    number = {part.name: index for index, (_, part) in enumerate(vertices, 1)}
    body = [f"p edge {len(vertices)} {len(edges)}"]
    body += [
        f"n {number[vertex.name]} {vertex.weight}"
        for _, vertex in vertices
        if vertex.weight is not None
    ]
    body += [f"e {number[edge.ends[0]]} {number[edge.ends[1]]}" for _, edge in edges if edge.ends]
    return commented("c", [_title(header, goal), str(goal), *_node_names(number)], body)


def _dimacs_costs(header: Header, goal: GraphGoal, vertices: Members, edges: Members) -> Written:
    number = {part.name: index for index, (_, part) in enumerate(vertices, 1)}
    arcs = [
        f"a {number[edge.ends[0]]} {number[edge.ends[1]]} 0 {edge.weight} {edge.cost}"
        for _, edge in edges
        if edge.ends
    ]
    arcs = arcs or ["a 1 2 0 0 0"]  # readers refuse a network with no arcs
    body = [f"p min {max(len(vertices), 2)} {len(arcs)}"]
    body += [f"n {number[part.name]} {part.weight}" for _, part in vertices if part.weight]
    body += arcs
    warning = _width_warning(sum(abs(edge.cost or 0) for _, edge in edges))
    return commented("c", [header.title, str(goal), *_node_names(number)], body, warning)


def _title(header: Header, goal: GraphGoal) -> str:
    is_conflict_graph = goal.optimum.is_independent_set
    return f"{header.instance}, the conflict graph" if is_conflict_graph else header.title


def _node_names(number: dict[str, int]) -> list[str]:
    return [
        f"node {index} is {' '.join(printable(name).split())}" for name, index in number.items()
    ]


def _width_warning(largest: int) -> str | None:
    if largest < 2**31:
        return None
    bits = 64 if largest >= 2**63 else 32
    return f"the numbers pass {bits} bits, and many DIMACS readers wrap or round them"


def dimacs(header: Header, built: Reformulation) -> Written:
    """A maximum-flow problem; for a weighted matching, a minimum-cost flow problem."""
    model = built.graph()
    goal, vertices, edges = _listed(model)
    if goal.optimum.is_independent_set:
        return dimacs_graph(header, built)
    if goal.optimum is Optimum.CHEAPEST_FLOW:
        return _dimacs_costs(header, goal, vertices, edges)
    if not (goal.optimum.is_directed or model.is_bipartite_matching):
        raise ReachError("DIMACS has no form for a matching that is not bipartite; use graphml")
    names = [
        SOURCE,
        SINK,
        *(vertex.name for _, vertex in vertices if vertex.name not in (SOURCE, SINK)),
    ]
    number = {name: index for index, name in enumerate(names, 1)}
    arcs: list[Arc] = [(*edge.ends, edge.weight, 0) for _, edge in edges if edge.ends]
    if goal.optimum is not Optimum.CUT:
        arcs = [(tail, head, 1, -(weight or 0)) for tail, head, weight, _ in arcs]
        for family, part in vertices:
            left = family == model.vertices[0].name
            arcs.append((SOURCE, part.name, 1, 0) if left else (part.name, SINK, 1, 0))

    unbounded = sum(capacity or 0 for _, _, capacity, _ in arcs) + 1
    if goal.optimum is Optimum.WEIGHTED_MATCHING:
        arcs.append((SOURCE, SINK, len(vertices), 0))  # for the units that are better unmatched
        is_the_answer = goal == GraphGoal(goal.optimum)
        conversion = (
            "answer = -(minimum cost)"
            if is_the_answer
            else str(goal._replace(optimum=Optimum.CHEAPEST_FLOW, sign=-goal.sign))
        )
        largest = -sum(cost for *_, cost in arcs)
        body = [f"p min {len(names)} {len(arcs)}", f"n 1 {len(vertices)}", f"n 2 {-len(vertices)}"]
        body += [f"a {number[u]} {number[v]} 0 {capacity} {cost}" for u, v, capacity, cost in arcs]
    else:
        arcs = arcs or [(SOURCE, SINK, 0, 0)]  # readers refuse a network with no arcs
        conversion, largest = goal.formula("maximum flow"), unbounded
        body = [f"p max {len(names)} {len(arcs)}", "n 1 s", "n 2 t"]
        body += [
            f"a {number[u]} {number[v]} {unbounded if capacity is None else capacity}"
            for u, v, capacity, _ in arcs
        ]
    comments = [header.title, conversion, *_node_names(number)]
    return commented("c", comments, body, _width_warning(largest))


def _listed(graph: Graph) -> tuple[GraphGoal, Members, Members]:
    """The goal, the vertices and the edges. A family's members can be read only once."""
    assert graph.goal is not None
    vertices, edges = (
        [(group.name, part) for group in groups for part in group.members]
        for groups in (graph.vertices, graph.edges)
    )
    return graph.goal, vertices, edges


def _place(part: Part) -> dict[str, Any]:
    on_board = part.cells and is_cell(part.cells[0])
    place = dict(zip(("row", "column"), part.cells[0], strict=True)) if on_board else {}
    return {**place, "cells": list(part.cells)}
