"""Circuits by Held and Karp and by their frontier, against enumeration and published counts."""

import random
from collections import Counter
from itertools import permutations

import pytest
from ortools.sat.python import cp_model

import cpsolve
from bitmask import tours
from cpsolve.derive.dp import Dp, circuits
from cpsolve.models.data import single
from cpsolve.solvers import proto
from tests import graphs
from tests.derive.enumerated import assert_agrees, circuit_model
from tests.support import seeds


@pytest.mark.parametrize("most_visited", [0, circuits.MOST_VISITED])
def test_every_answer_agrees_with_enumeration(most_visited, monkeypatch):
    monkeypatch.setattr(circuits, "MOST_VISITED", most_visited)
    ways = Counter()
    for seed in seeds(240):
        m, edges = circuit_model(seed)
        if m.validate():
            continue
        every = list(map(single, range(len(m.proto.variables))))
        normal = assert_agrees(m, every, edges, every[:3]).normal
        ways.update("mask" if normal.tours else it.directed for it in normal.circuits)
    assert ways.keys() == {True, False, *(["mask"] if most_visited else [])}


@pytest.mark.parametrize("side", [4, 5, 6, 8, 10, 12])
def test_a_plain_circuit_counts_the_tours_of_a_grid_each_way(side):
    assert cpsolve.count(graphs.tour_model(side)) == 2 * graphs.TOURS.get(side, 0)


def test_one_fixed_arc_leaves_each_tour_one_way():
    m = graphs.tour_model(8)
    m.add(m.get_bool_var_from_proto_index(0) == 1)
    assert cpsolve.count(m) == graphs.TOURS[8]


def test_a_frontier_may_be_wider_than_a_machine_word():
    m, rungs = cp_model.CpModel(), 8
    # A prism, with its two rings declared one after the other.
    edges = [(r + it, r + (it + 1) % rungs) for r in (0, rungs) for it in range(rungs)]
    edges += [(it, rungs + it) for it in range(rungs)]
    m.add_circuit([(*it, m.new_bool_var("")) for edge in edges for it in permutations(edge)])
    arcs = list(map(single, range(2 * len(edges))))
    dp = Dp(proto.read(m), arcs, scored=False, ordered=True)
    assert dp.plan.width > 64
    assert dp.count(False)[0] == 2 * (rungs + 2)


@pytest.mark.parametrize("chance", [0.25, 0.9])
def test_thirteen_cities_agree_with_the_hand_written_dp(chance):
    rng, m, size = random.Random(3), cp_model.CpModel(), 13
    roads = {it: rng.randint(1, 3) for it in permutations(range(size), 2) if rng.random() < chance}
    roads |= {(it, (it + 1) % size): 3 for it in range(size)} | {(4, 4): 1}
    x = {it: m.new_bool_var("") for it in roads}
    m.add_circuit([(*it, flag) for it, flag in x.items()])
    m.minimize(sum(roads[it] * flag for it, flag in x.items()))
    hand = tours.Tours([[roads.get((a, b)) for b in range(size)] for a in range(size)], True)
    assert cpsolve.solve(m, method="bitmask").value == hand.cost
    assert cpsolve.count(m, maximum=True) == hand.ways


@pytest.mark.parametrize(("size", "said"), [(40, "40 nodes in constraint 0"), (30, "open at once")])
def test_a_large_circuit_that_is_not_sparse_is_declined(size, said):
    rng, m = random.Random(1), cp_model.CpModel()
    if size == 30:
        size, pairs = 90, {tuple(rng.sample(range(90), 2)) for _ in range(700)}
    else:
        pairs = permutations(range(size), 2)
    m.add_circuit([(*it, m.new_bool_var("")) for it in pairs])
    assert said in cpsolve.solve(m, method="bitmask").reason
