"""The derived DP, against enumeration, published counts and the hand-written methods."""

import random
from itertools import combinations, pairwise, permutations, product
from math import comb

import numpy as np
import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.contest.gallery import lights_out
from cpsolve.core.errors import NoVerdictError
from cpsolve.derive.dp import Dp, parities, plan
from cpsolve.models import evaluate
from cpsolve.models.data import BOOLEAN, Constraint, ModelData, Sum, single, total
from cpsolve.solvers import proto
from tests import grids, models
from tests.derive.enumerated import always_by_tree, assert_agrees
from tests.support import seeds


def dp_of(m):
    return Dp(proto.read(m), None, scored=True)


@pytest.fixture(params=["every step", "every fourth step", "tree"])
def merging(request, monkeypatch):
    """Small models are made to scan as long ones do, or to take a tree."""
    if request.param == "every fourth step":
        monkeypatch.setattr(plan, "_LONG", 0)
    if request.param == "tree":
        always_by_tree(monkeypatch)


@pytest.mark.parametrize("kind", [*dict.fromkeys(models.EVERY), "mixed"])
def test_every_answer_agrees_with_enumeration(kind, merging):
    for seed in seeds(200 if kind == "mixed" else 12):
        m = models.random_model(seed, models.EVERY if kind == "mixed" else [kind])
        every = list(map(single, range(len(m.proto.variables))))
        assert_agrees(m, every, [every[0], total([every[1], every[-1]])])


@pytest.mark.parametrize("scale", [1, 10**17, 10**30])
def test_conflicts_in_bulk_agree_with_enumeration(scale, merging):
    for seed in range(40):
        rng = random.Random(seed)
        flags = list(map(single, range(rng.randint(2, 10))))
        domains = rng.choices([BOOLEAN, ((0, 0),), ((1, 1),)], [12, 1, 1], k=len(flags))
        pairs = [it for it in combinations(range(len(flags)), 2) if rng.random() < 0.3] or [(0, 1)]
        goal = Sum(tuple((rng.choice([-1, 1, 2]) * scale + 1, it) for it in range(len(flags))))
        apart = Constraint("conflicts", flags, np.array(pairs))
        system = ModelData([""] * len(flags), domains, [apart], goal)
        every = list(product(*(range(low, high + 1) for ((low, high),) in domains)))
        valid = [it for it in every if not any(it[a] and it[b] for a, b in pairs)]
        assert [it for it in every if evaluate.holds(apart, it)] == valid
        worth = list(map(goal.value, valid))

        found, _ = Dp(system, None, scored=True).best()
        assert (found and worth[valid.index(tuple(found))]) == max(worth, default=None), seed
        assert Dp(system, flags, True).count(True)[0] == worth.count(max(worth, default=None)), seed
        assert Dp(system, flags, False).count(False)[0] == len(valid), seed
        exactly = Constraint("linear", [total(flags)], ((seed % 4,) * 2,))
        system = ModelData([""] * len(flags), domains, [apart, exactly], goal)
        assert Dp(system, flags, False).count(False)[0] == list(map(sum, valid)).count(seed % 4), (
            seed
        )


@pytest.mark.parametrize(("kind", "side"), grids.COUNTS)
def test_known_counts(kind, side):
    m, _ = grids.model(kind, side)
    assert cpsolve.count(m) == grids.COUNTS[kind, side]
    if side <= 12:
        for modulus in (10**9 + 7, 2**61 - 1):
            assert cpsolve.count(m, mod=modulus) == grids.COUNTS[kind, side] % modulus


@pytest.mark.parametrize("shape", [(60, 4), (4, 60), (12, 12), (20, 20)])
def test_it_finds_the_profile_of_a_shuffled_seating(shape):
    room = ["." * shape[1]] * shape[0]
    pair = grids.shuffled(cpsolve.model("seating", room))
    assert dp_of(pair[0]).plan.width <= min(shape) + 3
    result = cpsolve.solve("seating", room, "bitmask", model=pair)
    assert result.value == cpsolve.solve("seating", room).value


def test_it_finds_the_colours_of_shuffled_bishops():
    m, x = grids.shuffled(cpsolve.model("bishops", ["1" * 10] * 10))
    square = {proto.as_sum(it).variable: cell for cell, it in x.items()}
    dp = dp_of(m)
    assert sorted(
        {sum(square[it]) % 2 for it in route.variables}.pop() for route in dp.plan.routes
    ) == [0, 1]
    assert dp.plan.width <= 14
    assert sum(dp.best()[0]) == 18


@pytest.mark.parametrize("seed", range(6))
def test_tours_agree_with_every_permutation(seed):
    rng, count, m = random.Random(seed), 3 + seed, cp_model.CpModel()
    roads = {it: rng.randint(-3, 9) for it in permutations(range(count), 2) if rng.random() < 0.8}
    roads |= {(it, it): rng.randint(0, 5) for it in range(1, count, 3)}
    x = {it: m.new_bool_var("") for it in roads}
    m.add_circuit([(*it, flag) for it, flag in x.items()])
    m.minimize(sum(roads[it] * flag for it, flag in x.items()))
    costs = []
    for visited in (it for size in range(1, count) for it in permutations(range(1, count), size)):
        used = [
            *pairwise((0, *visited, 0)),
            *((it, it) for it in range(1, count) if it not in visited),
        ]
        if roads.keys() >= set(used):
            costs.append(sum(roads[it] for it in used))
    assert len(dp_of(m).normal.tours) == 1
    assert cpsolve.solve(m, method="bitmask").value == min(costs, default=None)
    assert cpsolve.count(m) == len(costs)
    assert cpsolve.count(m, maximum=True) == costs.count(min(costs, default=None))


def test_all_different_is_the_subset_mask_and_a_defined_total_is_no_state():
    m, size = cp_model.CpModel(), 12
    jobs, total = (
        [m.new_int_var(0, size - 1, "") for _ in range(size)],
        m.new_int_var(0, 10**9, "z"),
    )
    m.add_all_different(jobs)
    m.add(total == sum(weight * it for weight, it in enumerate(jobs)))
    m.maximize(total)
    dp = dp_of(m)
    values, trace = dp.best()
    assert (values[-1], dp.plan.width, max(trace.states.values())) == (
        sum(it**2 for it in range(size)),
        size,
        924,
    )


def test_a_state_may_be_wider_than_a_machine_word():
    side = 40
    pairs = side**2 * (side**2 - 1) // 2 - 4 * (side - 1) * (side - 2)
    assert cpsolve.count("knights", ["." * side] * side, pieces=2) == pairs


def test_past_its_reach_it_declines_with_the_width_and_the_cause():
    room = ["." * 50] * 50
    with pytest.raises(NoVerdictError, match=r"5\d bits wide.* likes of '(diag|beside)"):
        cpsolve.count("seating", room, "cpsat/bitmask")
    with pytest.raises(NoVerdictError, match=r"5\d bits wide.* likes of 'a step apart'"):
        cpsolve.count("seating", room)
    unnamed = grids.shuffled(cpsolve.model("seating", room))
    with pytest.raises(NoVerdictError, match=r"bits wide.* likes of constraint \d+ \("):
        cpsolve.count("seating", room, "bitmask", model=unnamed)
    m = cp_model.CpModel()
    m.add_multiplication_equality(m.new_int_var(0, 10**6, "area"), [m.new_bool_var(""), 2])
    assert "area has 1,000,001 values" in cpsolve.solve(m, method="bitmask").reason


def test_explain_says_what_was_found():
    text = str(cpsolve.explain("bishops", ["1" * 6] * 6, "cpsat/bitmask"))
    for said in (
        "components (2)",
        "steps (36)",
        "states",
        "is taken",
        "The way to the optimum",
    ):
        assert said in text


def test_explain_gives_the_states_of_each_step_of_a_long_scan():
    short, long = (str(cpsolve.explain("kings", ["." * 8] * it, "bitmask")) for it in (8, 80))
    for line in ("1. piece_r0c0: 2 states", "2. piece_r0c1: 3 states", "3. piece_r0c2: 5 states"):
        assert line in short
        assert line in long


def test_a_search_has_a_bit_for_each_variable():
    assert cpsolve.solve("queens", ["." * 8] * 8, "bitmask").to_json()["size"] == {"bits": 64}


@pytest.mark.parametrize("heaviest", [20, 10**6])
def test_a_knapsack_is_solved_whatever_its_weights(heaviest):
    rng, m = random.Random(1), cp_model.CpModel()
    items = [(rng.randint(1, heaviest), rng.randint(1, 99), m.new_bool_var("")) for _ in range(200)]
    m.add(sum(weight * it for weight, _, it in items) <= 20 * heaviest).with_name("bag")
    m.maximize(sum(worth * it for _, worth, it in items))
    result = cpsolve.solve(m, method="bitmask")
    assert result.value == cpsolve.solve(m, method="cpsat").value


def test_one_wide_integer_among_many_booleans_is_not_too_many_sums():
    m = cp_model.CpModel()
    terms = [m.new_int_var(0, 1000 if it == 100 else 1, "") for it in range(301)]
    m.add(sum(terms) <= 700)
    assert cpsolve.count(m) == sum(comb(300, it) * (701 - it) for it in range(301))


@pytest.mark.parametrize("false", [0, 5, 400, 1000, 1001])
def test_exactly_so_many_true_is_counted_wherever_that_is_said(false):
    m = cp_model.CpModel()
    flags = [m.new_bool_var("") for _ in range(2000)]
    m.add(sum(flags) == len(flags) - false)
    for pair in zip(flags[::2], flags[1::2], strict=True):
        m.add_bool_or(pair)
    dp = Dp(proto.read(m), list(map(single, range(len(flags)))), scored=False)
    ways, trace = dp.count(False)
    assert ways == comb(1000, false) * 2**false
    assert trace.plan.width <= 1  # so no state holds the tally


def test_a_count_with_too_many_pieces_is_declined_for_that():
    with pytest.raises(NoVerdictError, match=r"'pieces' .* alone has too many states"):
        cpsolve.count("kings", ["." * 20_000], pieces=5000)


@pytest.mark.parametrize("side", [2, 3, 4, 5])
def test_implied_xors_change_no_answer(side, monkeypatch):
    monkeypatch.setattr(parities, "_FEWEST", 1)
    for seed in range(4):
        m = lights_out.model(lights_out.parse(lights_out.generate(random.Random(seed), side)))[0]
        assert_agrees(m, list(map(single, range(side * side))))
        assert side in (4, 5) or not dp_of(m).plan.steps  # those two sides leave a choice
