"""The derived DP, against enumeration, published counts and the hand-written methods."""

import random
from itertools import pairwise, permutations

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import NoVerdictError
from cpsolve.core.system import single, total
from cpsolve.derive.dp import Dp
from cpsolve.engines import proto
from tests import grids, models


def dp_of(m):
    return Dp(proto.read(m), None, scored=True)


@pytest.mark.parametrize("kind", [*dict.fromkeys(models.EVERY), "mixed"])
def test_optimum_counts_and_solutions_agree_with_enumeration(kind):
    for seed in range(200 if kind == "mixed" else 12):
        m = models.random_model(seed, models.EVERY if kind == "mixed" else [kind])
        system, right, best = proto.read(m), models.solutions(m), models.optimum(m)
        found = dp_of(m).best()
        assert (found and right[tuple(found)]) == best, seed
        every = list(map(single, range(len(system.domains))))
        for outputs in (every, [every[0], total([every[1], every[-1]])]):
            for optimal in (False, True):
                kept = [it for it in right if not optimal or right[it] == best]
                wanted = sorted({tuple(o.value(it) for o in outputs) for it in kept})
                dp = Dp(system, outputs, optimal)
                listed = list(map(tuple, dp.solutions(optimal)))
                assert dp.count(optimal) == len(wanted), seed
                assert sorted(tuple(o.value(it) for o in outputs) for it in listed) == wanted, seed
                assert set(listed) <= set(kept)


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
    assert sum(dp.best()) == 18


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
    assert len(dp_of(m).circuits) == 1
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
    assert (dp.best()[-1], dp.plan.width, max(dp.plan.states.values())) == (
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
    with pytest.raises(
        NoVerdictError, match=r"5\d bits wide.* likes of constraint \d+ '(diag|beside)"
    ):
        cpsolve.count("seating", room, "cpsat/bitmask")
    m = cp_model.CpModel()
    m.add_multiplication_equality(m.new_int_var(0, 10**6, "area"), [m.new_bool_var(""), 2])
    assert "area has 1,000,001 values" in cpsolve.solve(m, method="bitmask").reason


def test_explain_says_what_was_found():
    text = str(cpsolve.explain("bishops", ["1" * 6] * 6, "cpsat/bitmask"))
    for said in (
        "components (2)",
        "order (36)",
        "states",
        "one is taken in",
        "The way to the optimum",
    ):
        assert said in text
