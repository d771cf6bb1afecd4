"""The DP over a tree, against enumeration and the contestant's ten lines."""

import sys
from math import prod

import networkx as nx
import pytest

import cpsolve
from cpsolve.core.errors import ReachError
from cpsolve.derive.dp import Dp
from cpsolve.models.data import single, total
from cpsolve.solvers import proto
from tests import graphs
from tests.derive.enumerated import always_by_tree, assert_agrees, branching_model
from tests.support import seeds


def test_joins_agree_with_enumeration(monkeypatch):
    always_by_tree(monkeypatch)
    joins = 0
    for seed in seeds(240):
        m = branching_model(seed)
        every = list(map(single, range(len(m.proto.variables))))
        dp = assert_agrees(m, every, [*every[::3], total(every[1:3])])
        joins += sum(step.joins for step in dp.plan.steps)
    assert joins > 30


def dp_of(m):
    data = proto.read(m)
    return Dp(data, list(map(single, range(len(data.domains)))), scored=True)


@pytest.mark.parametrize("tree", [nx.balanced_tree(2, 10), nx.random_labeled_tree(1500, seed=1)])
def test_a_large_tree_has_the_counts_of_the_textbook(tree):
    without, within, unseen, seen, guard = {}, {}, {}, {}, {}
    below = nx.bfs_tree(tree, 0)
    for vertex in nx.dfs_postorder_nodes(below, 0):
        children = below[vertex]
        without[vertex] = prod(without[it] + within[it] for it in children)
        within[vertex] = prod(without[it] for it in children)
        guard[vertex] = prod(unseen[it] + seen[it] + guard[it] for it in children)
        unseen[vertex] = prod(seen[it] for it in children)
        seen[vertex] = prod(seen[it] + guard[it] for it in children) - unseen[vertex]
    for kind, ways in (("independent", without[0] + within[0]), ("dominating", seen[0] + guard[0])):
        dp = dp_of(graphs.model(kind, tree))
        assert dp.plan.tree
        assert dp.count(False)[0] == ways
        for modulus in (10**9 + 7, 2**61 - 1):
            assert dp.count(False, modulus)[0] % modulus == ways % modulus


@pytest.mark.parametrize("kind", ["independent", "dominating"])
def test_a_partial_k_tree_has_the_optimum_of_cpsat(kind):
    m = graphs.model(kind, graphs.partial_k_tree(120, 3, seed=2))
    assert dp_of(m).plan.tree
    assert cpsolve.solve(m, method="bitmask").value == cpsolve.solve(m, method="cpsat").value


def test_a_tree_deeper_than_python_s_stack_is_listed():
    comb = nx.path_graph(3 * sys.getrecursionlimit())
    comb.add_edges_from((it, len(comb) + it) for it in list(comb))
    m = graphs.model("independent", nx.convert_node_labels_to_integers(comb))
    assert sum(next(dp_of(m).solutions(True))) == len(comb) // 2


def test_so_many_true_are_counted_on_a_tree():
    tree = nx.balanced_tree(2, 7)
    m = graphs.model("independent", tree)
    by_size = dp_of(m).spectrum()
    m.add(sum(map(m.get_bool_var_from_proto_index, tree)) == 40)
    assert cpsolve.count(m) == by_size[40]
    assert by_size[2] == len(tree) * (len(tree) - 1) // 2 - tree.number_of_edges()


def test_a_grid_is_still_scanned_and_a_wide_graph_is_declined():
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(9, 9))
    assert dp_of(graphs.model("independent", grid)).plan.routes
    with pytest.raises(ReachError, match="bits wide"):
        dp_of(graphs.model("independent", nx.random_regular_graph(4, 600, seed=1))).count(False)
