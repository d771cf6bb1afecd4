"""Random models for trees and circuits, and the derived DP held against CP-SAT's enumeration."""

from collections import Counter
from itertools import combinations
from random import Random

import networkx as nx
from ortools.sat.python import cp_model

from cpsolve.derive.dp import Dp, planner, tree
from cpsolve.models.data import total
from cpsolve.solvers import proto
from tests import models


def branching_model(seed):
    """Every kind of constraint around the vertices of a small tree, and perhaps one on all."""
    rng, m = Random(seed), cp_model.CpModel()
    tree = nx.random_labeled_tree(rng.randint(5, 9), seed=seed)
    x = [m.new_int_var(0, rng.choice([1, 1, 1, 2]), "") for _ in tree]
    for vertex in rng.sample(list(tree), len(tree) - 2):
        near = [x[it] for it in (vertex, *tree[vertex])]
        flags = [rng.choice([it, ~it]) for it in near if it.is_boolean] or [True]
        weighed = sum(rng.choice([-2, 1, 1, 2]) * it for it in near)
        match rng.randrange(10):
            case 0 | 1:
                m.add_bool_or(flags[:4]).only_enforce_if(flags[4:])
            case 2:
                rng.choice([m.add_at_most_one, m.add_exactly_one, m.add_bool_xor])(flags)
            case 3 | 4:
                m.add(rng.choice([weighed <= 2, weighed >= 1, weighed != 1, weighed == 2]))
            case 5:
                m.add_all_different(it + place // 2 for place, it in enumerate(near))
            case 6:
                m.add_max_equality(near[0], near[1:])
            case 7:
                m.add(weighed <= 1).only_enforce_if(flags[0])
            case _:
                for other in near[1:]:
                    m.add(near[0] + other <= 2 - rng.randrange(2))
    if seed % 3 == 0:
        m.add_linear_constraint(sum(x), 3, rng.choice([3, 5]))
    scale = rng.choice([1, 1, 10**9])
    m.maximize(sum((rng.randint(-2, 3) * scale + rng.randrange(2)) * it for it in x))
    return m


def circuit_model(seed):
    """Loops, parallel, negated and fixed arcs, and other constraints; half of them symmetric."""
    rng, m, symmetric = Random(seed), cp_model.CpModel(), seed % 2
    nodes = rng.sample(range(9), rng.randint(2, 6))
    pairs = [it for it in combinations(nodes, 2) if rng.random() < 0.8] or [nodes[:2]]
    arcs, edges, costs = [], [], []
    for a, b in rng.sample(pairs, len(pairs)) + rng.choices(pairs, k=rng.choice([0, 0, 2])):
        there, back = m.new_bool_var(""), m.new_bool_var("")
        edges.append((there, back))
        costs.append(rng.randint(-1, 3) * (there + back))
        if not symmetric:
            costs.append(rng.randint(0, 2) * back)
            back = rng.choice([back] * 20 + [~back, ~back, there, False, True])
        arcs += [(a, b, there), (b, a, back)]
    for node in rng.choices(nodes, k=rng.choice([0, 0, 1, 2, 9])):
        arcs.append((node, node, m.new_bool_var("")))
        costs.append(rng.randint(0, 3) * arcs[-1][2])
    m.add_circuit(arcs)
    some = [it for pair in rng.sample(edges, min(3, len(edges))) for it in pair]
    match rng.randrange(8):
        case 0:
            m.add(sum(some) <= 2)
        case 1:
            m.add_exactly_one(some)
        case 2:
            m.add(some[0] + some[1] == rng.randrange(2))
        case 3:
            m.add_implication(some[0], some[-1])
        case 4:
            m.add_exactly_one(it for a, _, it in arcs if a == arcs[0][0])
    m.minimize(sum(costs))
    return m, [total(map(proto.as_sum, pair)) for pair in edges]


def always_by_tree(monkeypatch):
    def by_tree(self):
        return tree.decomposed(self.memory, self.variables, 99) or self.declared

    monkeypatch.setattr(planner.Planner, "best", by_tree)


def assert_agrees(m, *each_outputs):
    """Returns the DP that counts over the first outputs."""
    data, right = proto.read(m), models.solutions(m)
    better = max if data.sense > 0 else min
    best = better(right.values(), default=None)
    found, _ = Dp(data, None, scored=True).best()
    assert (found and right[tuple(found)]) == best
    for outputs in each_outputs:

        def decisions(values, outputs=outputs):
            return tuple(it.value(values) for it in outputs)

        worth = {}
        for values, value in right.items():
            worth[decisions(values)] = better(value, worth.get(decisions(values), value))
        assert Dp(data, outputs, scored=True).spectrum() == Counter(worth.values())
        for optimal in (False, True):
            kept = {it for it in right if not optimal or right[it] == best}
            wanted, dp = sorted(set(map(decisions, kept))), Dp(data, outputs, optimal)
            assert dp.count(optimal)[0] == len(wanted)
            assert dp.count(optimal, 7)[0] % 7 == len(wanted) % 7
            listed = list(map(tuple, dp.solutions(optimal)))
            assert sorted(map(decisions, listed)) == wanted
            drawn = list(map(tuple, dp.sample(optimal, 3, Random(1))))
            assert len(drawn) == (3 if wanted else 0)
            assert kept >= {*listed, *drawn}
            shares = [Counter(it[place] for it in wanted) for place in range(len(outputs))]
            assert Dp(data, outputs, optimal, exposed=True).marginals(optimal) == shares
    return Dp(data, each_outputs[0], scored=True)
