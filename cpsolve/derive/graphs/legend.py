"""What the vertices and edges of a found graph stand for."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from cpsolve.core.legend import SINK, SOURCE, GraphGoal, Group, Legend, Part, edge, group, terminal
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

    def goal(self, optimum: Any, offset: int, sign: int) -> GraphGoal:
        return GraphGoal(optimum, self.sense * (self.offset + offset), self.sense * sign)

    def vertex(self, variable: int, chosen: bool = False) -> Part:
        name, keys = self.variable(int(variable))
        on_board = len(keys) == 1 and is_cell(keys[0])
        return Part(
            name, name, keys, chosen, ",".join(map(str, keys[0])) if on_board else shorten(name, 14)
        )


def summary(found: Cut | Network) -> str:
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
    """Why it is no cut, and why it is no flow."""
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
    if isinstance(found, Cut):
        count, terminals = len(found.negated), not found.is_matching
        return {"vertices": count + 2 * terminals, "edges": len(found.tails) + count * terminals}
    if found.turned is None or found.is_matching:
        ends = np.bincount(np.concatenate(own_ends(found)[1:]))
        return {"vertices": int(np.count_nonzero(ends)), "edges": len(found.tails)}
    return {
        "vertices": int(np.count_nonzero(found.rows.sizes)) + 1,
        "edges": len(arcs(found, found.turned).tails),
    }


def of_graph(found: Cut | Network, naming: Naming, solved: Solved | None) -> Legend:
    if isinstance(found, Cut):
        return _of_cut(found, naming, solved)
    if found.turned is None or found.is_matching:
        return _of_matching(found, naming, solved)
    return _of_flow(found, found.turned, naming, solved)


def _of_cut(cut: Cut, naming: Naming, solved: Solved | None) -> Legend:
    konig, gains = cut.is_matching, cut.gains

    def vertex(variable: int) -> Part:
        if solved is None:
            return naming.vertex(variable)
        return naming.vertex(
            variable, bool(solved.values[variable] != (konig or cut.negated[variable]))
        )

    def implication(arc: int) -> Part:
        one, other = vertex(cut.tails[arc]), vertex(cut.heads[arc])
        matched = (
            konig
            and solved is not None
            and solved.prices is not None
            and bool(solved.prices[cut.row[arc]])
        )
        return edge(one.name, other.name, [*one.cells, *other.cells], matched, arc=not konig)

    def payment(variable: int) -> Part:
        own, paid = vertex(variable), bool(gains[variable] > 0)
        ends = (SOURCE, own.name) if paid else (own.name, SINK)
        return edge(
            *ends,
            own.cells,
            solved is not None and own.chosen != paid,
            abs(int(gains[variable])),
            arc=True,
        )

    marked, joins = "left false" if konig else "on the source side", range(len(cut.tails))
    sides = [
        group(
            "vertex",
            "as they are",
            "variables that are true on the source side"
            if not konig
            else "variables of which no two conflict",
            np.flatnonzero(~cut.negated),
            vertex,
            marked,
        ),
        group(
            "vertex",
            "negated",
            "variables that are false on the source side"
            if not konig
            else "the others, of which no two conflict either",
            np.flatnonzero(cut.negated),
            vertex,
            marked,
        ),
    ]
    if konig:
        edges = group(
            "edge", "conflicts", "the two are not both true", joins, implication, "in the matching"
        )
        objective = "find a maximum matching; by Kőnig's theorem, that many variables must be false"
        goal = naming.goal("maximum matching", len(gains), -1)
        return Legend(
            [*sides, edges], objective, "the variables that are not left false are true", goal=goal
        )
    groups = [
        terminal(SOURCE, "pays each vertex that gains on its side"),
        *sides,
        terminal(SINK, "is paid by each vertex that loses there"),
        group(
            "edge",
            "weights",
            "cut where the weight is given up",
            range(len(gains)),
            payment,
            "in the cut",
        ),
        group(
            "edge",
            "implications",
            "unbounded, so the head is on the source side if the tail is",
            joins,
            implication,
        ),
    ]
    goal = naming.goal("minimum cut", sum(cut.rows.weights.clip(min=0).tolist()), -1)
    objective = "find a minimum cut, which is the least weight that must be given up"
    return Legend(
        groups, objective, "a variable is true on the source side, unless it is negated", goal=goal
    )


def _row_vertex(rows: Rows, naming: Naming, solved: Solved | None, row: int) -> Part:
    keys = [key for it in rows.members(row)[:400].tolist() for key in naming.variable(it)[1]]
    priced = solved is not None and solved.prices is not None and bool(solved.prices[row])
    return Part(naming.row(row), naming.row(row), keys, priced, shorten(naming.row(row), 16))


def _of_matching(network: Network, naming: Naming, solved: Solved | None) -> Legend:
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

    sides = {"first side": left, "second side": right}
    sides = sides if network.turned is not None else {"constraints": np.concatenate([left, right])}
    why = "each allows one of its variables; a variable in only one has a loose end"
    groups = [
        group("vertex", title, why, np.unique(it).tolist(), vertex, "priced in the certificate")
        for title, it in sides.items()
    ]
    groups.append(
        group(
            "edge",
            "variables",
            "each joins its two constraints",
            range(len(left)),
            variable,
            "in the matching",
        )
    )
    goal = naming.goal("maximum-weight matching" if weighted else "maximum matching", 0, 1)
    way_back = "the matched variables are true"
    if rows.equal.any():
        return Legend(groups, f"it is a {goal.optimum} that must meet every equality", way_back)
    return Legend(groups, f"find a {goal.optimum}", way_back, goal=goal)


def _of_flow(network: Network, turned: Any, naming: Naming, solved: Solved | None) -> Legend:
    rows, (tails, heads, capacities, gains, supplies) = network.rows, arcs(network, turned)

    def name(node: int) -> str:
        return naming.row(int(node)) if node < len(turned) else "the_rest"

    def vertex(node: int) -> Part:
        own = (
            _row_vertex(rows, naming, solved, node)
            if node < len(turned)
            else Part("", "", (), label="rest")
        )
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

    nodes, count = [*np.flatnonzero(rows.sizes).tolist(), len(turned)], len(rows.weights)
    leaving = [it for it in nodes[:-1] if not turned[it]]
    groups: list[Group] = [
        group(
            "vertex",
            "as they are",
            "constraints on what leaves, less what enters",
            leaving,
            vertex,
            "priced in the certificate",
        ),
        group(
            "vertex",
            "negated",
            "constraints on what enters, and one vertex for the rest",
            sorted({*nodes} - {*leaving}),
            vertex,
            "priced in the certificate",
        ),
        group("edge", "variables", "each carries one unit or none", range(count), arc, "in use"),
        group("edge", "slacks", "what an inequality has to spare", range(count, len(tails)), arc),
    ]
    goal = naming.goal("minimum cost", 0, -1)
    return Legend(
        groups,
        "find the cheapest flow that meets the supplies",
        "the arcs in use are the true variables",
        goal=goal,
    )


def of_conflicts(rows: Rows, naming: Naming) -> Legend:
    """The conflict graph of a packing, which needs no structure."""
    weighted = bool((rows.weights != 1).any())
    cliques = np.split(rows.variable, np.flatnonzero(np.diff(rows.row)) + 1)
    pairs = sorted({pair for it in cliques for pair in combinations(sorted(it.tolist()), 2)})

    def vertex(variable: int) -> Part:
        return naming.vertex(variable)._replace(
            weight=int(rows.weights[variable]) if weighted else None
        )

    def conflict(pair: tuple[int, int]) -> Part:
        (one, ones), (other, others) = map(naming.variable, pair)
        return edge(one, other, [*ones, *others], False)

    groups = [
        group(
            "vertex",
            "variables",
            "one for each boolean that is not fixed",
            range(len(rows.weights)),
            vertex,
        ),
        group("edge", "conflicts", "the two are not both true", pairs, conflict),
    ]
    goal = naming.goal(
        "maximum-weight independent set" if weighted else "maximum independent set", 0, 1
    )
    return Legend(
        groups, f"find a {goal.optimum}", "its vertices are the true variables", goal=goal
    )
