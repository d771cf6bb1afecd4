"""What the vertices and edges of a found graph stand for."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from cpsolve.core.legend import (
    MOST_LINKED,
    SINK,
    SOURCE,
    Graph,
    GraphGoal,
    Legend,
    Optimum,
    Part,
    edge,
    graph_legend,
    group,
    terminal,
)
from cpsolve.core.text import shorten
from cpsolve.core.types import is_cell
from cpsolve.derive.graphs.rows import Rows
from cpsolve.derive.graphs.solve import Solved, arcs, own_ends
from cpsolve.derive.graphs.structure import NOWHERE, Cut, Network, Obstacle


class Naming(NamedTuple):
    """How the caller speaks of its variables and rows, and how its answer follows from theirs."""

    variable: Callable[[int], tuple[str, Sequence[Any]]]  # a unique name, and its choices
    row: Callable[[int], str]  # a unique name
    offset: int = 0
    sense: int = 1
    denominator: int = 1
    origin: Callable[[int], str] = lambda row: ""  # the line that made a row

    def goal(self, optimum: Optimum, offset: int, sign: int) -> GraphGoal:
        """The caller's answer, given that the rows' is `offset` plus `sign` times `optimum`."""
        offset = self.sense * (self.offset + offset)
        return GraphGoal(optimum, offset, self.sense * sign, self.denominator)

    def vertex(self, variable: int, chosen: bool = False) -> Part:
        """A variable as a vertex, labelled with its cell if it stands for just one."""
        name, keys = self.variable(int(variable))
        on_board = len(keys) == 1 and is_cell(keys[0])
        label = ",".join(map(str, keys[0])) if on_board else shorten(name, 14)
        return Part(name, name, keys, chosen, label)


def summary(found: Cut | Network) -> str:
    """Which graph problem the model is, and why, in a sentence."""
    if isinstance(found, Cut):
        if found.is_matching:
            return "the conflicts are bipartite, so Kőnig's theorem applies"
        return (
            "once one side is negated each constraint is an implication, so this is a minimum cut"
        )
    model = "a minimum-cost flow"
    if found.turned is None:
        model = "a matching, in a graph that is not bipartite"
    elif found.is_matching:
        model = "a matching" if (found.rows.weights == 1).all() else "a maximum-weight matching"
    return f"each variable is an edge between two constraints at most, so this is {model}"


def reason(found: Obstacle, variable: Callable[[int], str], row: Callable[[int], str]) -> str:
    """Why the model is no cut and no flow, with its variables and rows named as given."""
    if found.cycle:
        cycle = shorten(" – ".join(map(variable, found.cycle)), 400)
        no_cut = f"{cycle} is an odd cycle, so no negating makes each constraint an implication"
    else:
        no_cut = f"{row(found.row)} is on more than two variables, so it is no cut"
    if found.crowded == NOWHERE:
        return f"{no_cut}; and its rows cannot be signed as a flow's are"
    return (
        f"{no_cut}; and {variable(found.crowded)} is in more than two constraints, so it is no edge"
    )


def size(found: Cut | Network) -> dict[str, int]:
    """How many vertices and edges the graph has."""
    if isinstance(found, Cut):
        count = len(found.negated)
        if found.is_matching:
            return {"vertices": count, "edges": len(found.tails)}
        # A cut adds the source and the sink, and joins each variable to one of them.
        return {"vertices": count + 2, "edges": len(found.tails) + count}
    if found.turned is None or found.is_matching:
        ends = np.bincount(np.concatenate(own_ends(found)[1:]))
        return {"vertices": int(np.count_nonzero(ends)), "edges": len(found.tails)}
    return {
        "vertices": int(np.count_nonzero(found.rows.sizes)) + 1,
        "edges": len(arcs(found, found.turned).tails),
    }


def of_graph(found: Cut | Network, naming: Naming, solved: Solved | None) -> Legend:
    """The graph's vertices and edges; if it is `solved`, with those of the solution marked."""
    if isinstance(found, Cut):
        if found.is_matching:
            return _of_bipartite_conflicts(found, naming, solved)
        return _of_cut(found, naming, solved)
    if found.turned is None or found.is_matching:
        return _of_matching(found, naming, solved)
    return _of_flow(found, found.turned, naming, solved)


def _of_cut(cut: Cut, naming: Naming, solved: Solved | None) -> Legend:
    """A minimum cut, in which the source and the sink carry the weights."""
    gains = cut.gains

    def vertex(variable: int) -> Part:
        on_source_side = solved is not None and solved.values[variable] != cut.negated[variable]
        return naming.vertex(variable, bool(on_source_side))

    def implication(arc: int) -> Part:
        one, other = vertex(cut.tails[arc]), vertex(cut.heads[arc])
        return edge(one.name, other.name, [*one.cells, *other.cells], False, arc=True)

    def payment(variable: int) -> Part:
        own, paid = vertex(variable), bool(gains[variable] > 0)
        ends = (SOURCE, own.name) if paid else (own.name, SINK)
        in_cut = solved is not None and own.chosen != paid
        return edge(*ends, own.cells, in_cut, abs(int(gains[variable])), arc=True)

    kept, negated = np.flatnonzero(~cut.negated), np.flatnonzero(cut.negated)
    marked = "on the source side"
    given_up = "cut where the weight is given up"
    unbounded = "unbounded, so the head is on the source side if the tail is"
    vertices = [
        terminal(SOURCE, "pays each vertex that gains on its side"),
        group("vertex", "as they are", f"variables that are true {marked}", kept, vertex, marked),
        group("vertex", "negated", f"variables that are false {marked}", negated, vertex, marked),
        terminal(SINK, "is paid by each vertex that loses there"),
    ]
    edges = [
        group("edge", "weights", given_up, range(len(gains)), payment, "in the cut"),
        group("edge", "implications", unbounded, range(len(cut.tails)), implication),
    ]
    goal = naming.goal(Optimum.CUT, sum(cut.rows.weights.clip(min=0).tolist()), -1)
    objective = "find a minimum cut, which is the least weight that must be given up"
    way_back = "a variable is true on the source side, unless it is negated"
    return graph_legend(Graph(vertices, edges, goal), objective, way_back)


def _of_bipartite_conflicts(cut: Cut, naming: Naming, solved: Solved | None) -> Legend:
    """A cut that Kőnig's theorem turns into a matching among the conflicts."""

    def vertex(variable: int) -> Part:
        return naming.vertex(variable, solved is not None and not solved.values[variable])

    def conflict(arc: int) -> Part:
        one, other = vertex(cut.tails[arc]), vertex(cut.heads[arc])
        matched = _is_priced(solved, cut.row[arc])
        return edge(one.name, other.name, [*one.cells, *other.cells], matched)

    kept, negated = np.flatnonzero(~cut.negated), np.flatnonzero(cut.negated)
    first_side = "variables of which no two conflict"
    second_side = "the others, of which no two conflict either"
    apart = "the two are not both true"
    vertices = [
        group("vertex", "as they are", first_side, kept, vertex, "left false"),
        group("vertex", "negated", second_side, negated, vertex, "left false"),
    ]
    edges = group("edge", "conflicts", apart, range(len(cut.tails)), conflict, "in the matching")
    objective = "find a maximum matching; by Kőnig's theorem, that many variables must be false"
    graph = Graph(vertices, [edges], naming.goal(Optimum.MATCHING, len(cut.negated), -1))
    return graph_legend(graph, objective, "the variables that are not left false are true")


def _is_priced(solved: Solved | None, row: int) -> bool:
    return solved is not None and solved.prices is not None and bool(solved.prices[row])


def _row_vertex(rows: Rows, naming: Naming, solved: Solved | None, row: int) -> Part:
    """A row as a vertex, which is marked if the certificate prices it."""
    members, name = rows.members(row)[:MOST_LINKED].tolist(), naming.row(row)
    keys = [key for variable in members for key in naming.variable(variable)[1]]
    return Part(
        name, name, keys, _is_priced(solved, row), shorten(name, 24), origin=naming.origin(row)
    )


def _of_matching(network: Network, naming: Naming, solved: Solved | None) -> Legend:
    """A matching whose vertices are the rows and whose edges are the variables."""
    rows, (_, left, right) = network.rows, own_ends(network)
    count, weighted = len(rows.limits), bool((rows.weights != 1).any())

    def vertex(number: int) -> Part:
        if number < count:
            return _row_vertex(rows, naming, solved, number)
        own = naming.vertex((number - count) // 2)
        return own._replace(
            name=f"{own.name}_end{(number - count) % 2}", text=f"a loose end of {own.name}"
        )

    def name(number: int) -> str:
        return naming.row(number) if number < count else vertex(number).name

    def variable(index: int) -> Part:
        named, keys = naming.variable(index)
        taken, weight = solved is not None and bool(solved.values[index]), int(rows.weights[index])
        made = edge(
            name(int(left[index])),
            name(int(right[index])),
            keys,
            taken,
            weight if weighted else None,
        )
        return made._replace(text=f"{named}: {made.text}")

    if network.turned is None:  # the graph is not bipartite
        sides = {"constraints": np.concatenate([left, right])}
    else:
        sides = {"first side": left, "second side": right}
    why = "each allows one of its variables; a variable in only one has a loose end"
    vertices = [
        group("vertex", title, why, np.unique(ends).tolist(), vertex, "priced in the certificate")
        for title, ends in sides.items()
    ]
    joins = "each joins its two constraints"
    edges = [group("edge", "variables", joins, range(len(left)), variable, "in the matching")]
    optimum = Optimum.WEIGHTED_MATCHING if weighted else Optimum.MATCHING
    way_back = "the matched variables are true"
    if rows.equal.any():
        objective = f"it is a {optimum} that must meet every equality"
        return graph_legend(Graph(vertices, edges), objective, way_back)
    graph = Graph(vertices, edges, naming.goal(optimum, 0, 1))
    return graph_legend(graph, f"find a {optimum}", way_back)


def _of_flow(network: Network, turned: Any, naming: Naming, solved: Solved | None) -> Legend:
    """A minimum-cost flow whose nodes are the rows and whose arcs are the variables."""
    rows, (tails, heads, capacities, gains, supplies) = network.rows, arcs(network, turned)

    def name(node: int) -> str:
        return naming.row(int(node)) if node < len(turned) else "the_rest"

    def vertex(node: int) -> Part:
        if node < len(turned):
            own = _row_vertex(rows, naming, solved, node)
        else:
            own = Part("", "", (), label="rest")
        return own._replace(
            name=name(node),
            text=f"{name(node)}: supply {supplies[node]}",
            weight=int(supplies[node]),
        )

    def arc(index: int) -> Part:
        named, keys = naming.variable(index) if index < len(rows.weights) else ("slack", ())
        taken = solved is not None and index < len(rows.weights) and bool(solved.values[index])
        made = edge(name(tails[index]), name(heads[index]), keys, taken, arc=True)
        text = f"{named}: {made.text}, cost {-gains[index]}"
        return made._replace(text=text, weight=int(capacities[index]), cost=-int(gains[index]))

    count, nodes = len(rows.weights), set(np.flatnonzero(rows.sizes).tolist())
    left, entered = set(tails[:count].tolist()), set(heads[:count].tolist())
    sides = [
        ("first side", "constraints that variables only leave", nodes - entered),
        ("between", "constraints that variables enter and leave", nodes & left & entered),
        ("second side", "constraints that variables only enter", nodes - left),
        ("the rest", "one vertex, which makes the supplies balance", {len(turned)}),
    ]
    vertices = [
        group("vertex", title, reason, sorted(own), vertex, "priced in the certificate")
        for title, reason, own in sides
    ]
    edges = [
        group("edge", "variables", "each carries one unit or none", range(count), arc, "in use"),
        group("edge", "slacks", "what an inequality has to spare", range(count, len(tails)), arc),
    ]
    return graph_legend(
        Graph(vertices, edges, naming.goal(Optimum.CHEAPEST_FLOW, 0, -1)),
        "find the cheapest flow that meets the supplies",
        "the arcs in use are the true variables",
    )


def of_conflicts(rows: Rows, naming: Naming) -> Legend:
    """The conflict graph of a packing, which needs no structure."""
    weighted = bool((rows.weights != 1).any())
    cliques = np.split(rows.variable, np.flatnonzero(np.diff(rows.row)) + 1)
    pairs = sorted(
        {pair for clique in cliques for pair in combinations(sorted(clique.tolist()), 2)}
    )

    def vertex(variable: int) -> Part:
        return naming.vertex(variable)._replace(
            weight=int(rows.weights[variable]) if weighted else None
        )

    def conflict(pair: tuple[int, int]) -> Part:
        (one, ones), (other, others) = map(naming.variable, pair)
        return edge(one, other, [*ones, *others], False)

    free = "one for each boolean that is not fixed"
    optimum = Optimum.WEIGHTED_INDEPENDENT_SET if weighted else Optimum.INDEPENDENT_SET
    graph = Graph(
        [group("vertex", "variables", free, range(len(rows.weights)), vertex)],
        [group("edge", "conflicts", "the two are not both true", pairs, conflict)],
        naming.goal(optimum, 0, 1),
    )
    return graph_legend(graph, f"find a {optimum}", "its vertices are the true variables")
