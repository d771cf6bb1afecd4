"""The derived DP's speed: python -m tests.benchmarks.deriving [SECTION...]

`ganak` and `trees` need `pip install pyganak`, and `circuits` needs `pip install graphillion`.
Times are CPU time, and include building the model and reading it.
"""

import resource
import sys
from functools import partial
from itertools import combinations
from statistics import geometric_mean

import networkx as nx
import numpy as np
import pytest

from cpsolve.contest.catalogue import find
from cpsolve.core.errors import ReachError
from cpsolve.core.question import Question
from cpsolve.core.startup import collect_rarely
from cpsolve.engines.bitmask import Bitmask
from cpsolve.intake.objects import bare_of
from tests import graphs, grids
from tests.benchmarks.measure import cpu_seconds, main, median_seconds, report
from tests.support import attempt


def count_of(m, modulus=None):
    """Nothing that an earlier run worked out is kept."""
    for name, module in sys.modules.items():
        for function in vars(module).values() if name.startswith("cpsolve.derive.dp") else ():
            if hasattr(function, "cache_clear"):
                function.cache_clear()
    return (
        Bitmask().prepare(bare_of(m).model, Question("count", modulus=modulus)).solve(None).claimed
    )


def counted(kind, rows, columns=None, modulus=None):
    return count_of(grids.model(kind, rows, columns)[0], modulus)


def by_ganak(kind, side):
    keys, limits = grids.groups(kind, side)
    number, clauses = {key: index for index, key in enumerate(keys, 1)}, []
    for name, own in limits:
        literals = [number[it] for it in own]
        if name != "at_most_one":
            clauses.append(literals)
        if name != "bool_or":
            clauses += ([-one, -other] for one, other in combinations(literals, 2))
    return ganak_count(clauses, len(keys))


def ganak_count(clauses, variables):
    import pyganak

    counter = pyganak.Counter()
    counter.new_vars(variables)
    counter.add_clauses(clauses)
    return counter.count()


def seconds_for(count, kind, side, repeats):
    def run():
        assert count(kind, side) == grids.COUNTS[kind, side]

    return cpu_seconds(run, repeats)


def beside(work, ours, theirs, least):
    """Report how many times as quick we are, once both have given the same answer."""
    answers = set()
    mine, peer = (
        cpu_seconds(lambda it=it: answers.add(it()), repeats)
        for it, repeats in ((ours, 3), (theirs, 1))
    )
    assert len(answers) == 1, work
    measured = f"{peer / mine:.1f}× ({mine * 1000:.0f} ms, {peer:.2f} s)"
    report(work, measured, f"{least}×", peer >= least * mine)
    return peer / mine


def report_mean(ratios, least):
    mean = geometric_mean(ratios)
    report("geometric mean", f"{mean:.1f}×", f"{least}×", mean >= least)


def ganak():
    ratios = [
        beside(
            "{} {}×{}, over Ganak".format(*it, it[1]),
            partial(counted, *it),
            partial(by_ganak, *it),
            1,
        )
        for it in list(grids.COUNTS)[:7]
    ]
    report_mean(ratios, 57)


def sets_of(kind, graph):
    return count_of(graphs.model(kind, graph))


def sets_by_ganak(kind, graph):
    if kind == "independent":
        return ganak_count([[-a - 1, -b - 1] for a, b in graph.edges], len(graph))
    return ganak_count(
        [[it + 1 for it in (vertex, *graph[vertex])] for vertex in graph], len(graph)
    )


def trees():
    shapes = {"binary tree of 2,047": nx.balanced_tree(2, 10)}
    for size in (500, 3000):
        shapes[f"random tree of {size:,}"] = nx.random_labeled_tree(size, seed=1)
        shapes[f"partial 4-tree of {size:,}"] = graphs.partial_k_tree(size, 4, seed=1)
    ratios = [
        beside(
            f"{kind} sets of a {name}, over Ganak",
            partial(sets_of, kind, graph),
            partial(sets_by_ganak, kind, graph),
            1,
        )
        for name, graph in shapes.items()
        for kind in ("independent", "dominating")
    ]
    report_mean(ratios, 5)


def large_trees():
    for kind in ("independent", "dominating"):
        small, large = (
            cpu_seconds(partial(sets_of, kind, nx.random_labeled_tree(size, seed=1)), repeats)
            for size, repeats in ((10_000, 3), (100_000, 1))
        )
        measured = f"{large / small:.1f}× ({large:.1f} s, {small:.2f} s)"
        report(
            f"{kind} sets, 100,000 vertices against 10,000", measured, "15×", large <= 15 * small
        )
    wide = graphs.model("independent", nx.random_regular_graph(4, 3000, seed=1))
    took = cpu_seconds(partial(pytest.raises, ReachError, count_of, wide), 1)
    report("declining a random graph of 3,000 vertices", f"{took:.1f} s", "2 s", took <= 2)


def tours_by_graphillion(side, traversal):
    from graphillion import GraphSet

    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))
    GraphSet.set_universe(sorted(grid.edges), traversal=traversal)
    return 2 * GraphSet.cycles(is_hamilton=True).len()


def circuits():
    orders = ("as-is", "bfs")  # row by row, or by diagonals; its others pass 4 GB on 10×10
    best = min(orders, key=lambda it: cpu_seconds(partial(tours_by_graphillion, 8, it), 1))
    for side in (12, 14):
        beside(
            f"tours of {side}×{side}, over Graphillion ({best})",
            lambda side=side: count_of(graphs.tour_model(side)),
            partial(tours_by_graphillion, side, best),
            3,
        )


def others():
    for kind, side in list(grids.COUNTS)[7:]:
        report(f"{kind} {side}×{side}", f"{seconds_for(counted, kind, side, 3):.2f} s")


def seating():
    for broken in (0, 0.1):
        board = np.random.default_rng(1).random((20, 20)) >= broken
        ours, hand = (
            median_seconds(lambda it=it, at=board: attempt(find("seating"), it, at).solve(None), 5)
            for it in ("cpsat/bitmask", "bitmask-fast")
        )
        measured = f"{ours / hand:.1f}× ({ours * 1000:.0f} ms, {hand * 1000:.0f} ms)"
        report(
            f"seating 20×20, {broken:.0%} broken, against `bitmask-fast`",
            measured,
            "3×",
            ours <= 3 * hand,
        )


def scale():
    short, long = (
        median_seconds(lambda it=it: counted("squares", 10, it), 3) for it in (100, 1000)
    )
    measured = f"{long / short:.1f}× ({long:.2f} s, {short:.2f} s)"
    report("squares 10×1000 against 10×100", measured, "13×", long <= 13 * short)
    took = median_seconds(lambda: counted("squares", 24), 1)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    report("squares 24×24", f"{took:.1f} s, {megabytes} MB", "15 s, 1,000 MB", took <= 15)


if __name__ == "__main__":
    collect_rarely()  # as in a worker
    main([scale, seating, others, ganak, trees, large_trees, circuits])
