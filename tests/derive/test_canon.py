"""The textbook bitmask problems: the derived DP, the hand-written ones and CP-SAT agree."""

import re
from itertools import combinations, permutations
from math import perm
from random import Random

import pytest

import cpsolve
from bitmask import groups, halves, rides
from cpsolve.core.errors import ReachError
from cpsolve.derive.dp.schemes.tables import SchemeTrace
from tests import canon, numpy_canon
from tests.support import cli, seeds

STYLED = [
    pytest.param(problem, style, id=f"{problem.__name__}-{'-'.join(style)}")
    for problem, (_, _, others) in canon.CANON.items()
    for style in [(), *zip(others, strict=True)]
]


def given(problem, size, seed=1):
    return canon.CANON[problem][0](Random(seed), size)


def by_cpsat(m):
    return cpsolve.solve(m, method="cpsat").value


@pytest.mark.parametrize(("problem", "style"), STYLED)
def test_each_style_gets_a_scheme_and_the_textbooks_answer(problem, style):
    for seed in seeds(4):
        own = given(problem, 8, seed)
        value, trace = canon.derived(problem(*own, *style))
        assert value == getattr(numpy_canon, problem.__name__)(*own)
        assert isinstance(trace, SchemeTrace)


@pytest.mark.parametrize("seed", seeds(8))
def test_the_classics_agree_with_the_derived_dp_and_cpsat(seed):
    weights, limit = given(canon.lift, 7, seed)
    plan, m = rides.solve(weights, limit), canon.lift(weights, limit)
    assert sorted(sum(plan, [])) == list(range(7))  # noqa: RUF017
    assert max(sum(weights[it] for it in ride) for ride in plan) <= limit
    assert len(plan) == canon.derived(m)[0] == by_cpsat(m)

    scores, n = given(canon.grouping, 6, seed)
    matrix = [[scores.get((min(i, j), max(i, j)), 0) for j in range(n)] for i in range(n)]
    (best, masks), m = groups.solve(matrix), canon.grouping(scores, n)
    assert (sum(masks), sum(map(groups.worths(matrix).__getitem__, masks))) == (2**n - 1, best)
    assert best == canon.derived(m)[0] == by_cpsat(m)

    numbers = [Random(seed + it).randint(1, 3) * 10**6 + it % 2 for it in range(12)]
    m = canon.sums(numbers, target := sum(numbers[:6]))
    assert halves.count(numbers, target) == canon.derived(m)[0] == cpsolve.count(m, method="cpsat")


def test_side_constraints_combine_with_the_schemes():
    rng, tasks = Random(1), given(canon.tardiness, 7)
    setups = {pair: rng.randint(3, 5) for pair in permutations(range(7), 2)}
    for m in (
        canon.lift(*given(canon.lift, 8), conflicts=[(0, 1), (2, 5)], most=5),
        canon.grouping(*given(canon.grouping, 7), "subsets", groups=2),
        canon.tardiness(*tasks, releases=[rng.randint(0, 150) for _ in range(7)], before=[(3, 1)]),
        canon.tardiness(*tasks, "big M", setups=setups),
        canon.knapsack(*given(canon.knapsack, 20), conflicts=[(0, 1), (4, 9)]),
    ):
        value, trace = canon.derived(m)
        assert (value, type(trace)) == (by_cpsat(m), SchemeTrace)


def test_a_count_past_64_bits_is_exact():
    edges = list(combinations(range(12), 2))[1:]
    assert canon.derived(canon.colourings(edges, 12, 50))[0] == perm(50, 11) * 40


def test_what_is_too_large_is_declined_with_its_line(tmp_path):
    with pytest.raises(ReachError, match="which of 28 items are placed"):
        canon.derived(canon.order(*given(canon.order, 28)))
    script = "from random import Random\nfrom tests import canon\n"
    script += "m = canon.machines(*canon.machines_input(Random(1), 25))"
    (tmp_path / "a.py").write_text(script)
    done = cli("solve", tmp_path / "a.py", "--method", "bitmask")
    assert re.search(r"which of 25 items are in a group, from \S*canon.py:\d+", done.stderr)


@pytest.mark.parametrize(
    ("problem", "pattern", "work"),
    [
        (canon.lift, "subset mask, with (groups, load)", "n·2^n"),
        (canon.grouping, "submask DP", "3^n"),
        (canon.machines, "submask DP", "3^n"),
        (canon.tardiness, "subset mask, by who is next", "n·2^n"),
        (
            canon.windows,
            "subset mask, by who is next, with the last item and time as a resource",
            "n²·2^n",
        ),
        (canon.order, "subset mask, by who is next", "n·2^n"),
        (canon.extensions, "subset mask, by who is next", "n·2^n"),
        (canon.knapsack, "knapsack, by dominance", "nothing dominates"),
        (canon.sums, "meet in the middle", "2^(n/2)"),
        (canon.path, "subset mask, by who is next, with values carried along", "n·2^n"),
        (canon.cover, "subset mask, by the lowest item left", "2^n states"),
        (canon.colourings, "submask DP", "3^n"),
    ],
)
def test_explain_names_the_dp_and_steps_through_it(problem, pattern, work):
    explanation = cpsolve.explain(problem(*given(problem, 8)), method="bitmask", whole=True)
    [legend] = [own.legend for own in explanation.formulations]
    assert legend.editorial.pattern == pattern
    assert work in legend.editorial.passages[-1].words
    assert legend.steps[-1].value == explanation.reference.value
    for step in legend.steps:
        for mask, value in step.table:
            brought = [own.value for own in step.state(mask).arrivals if own.counts]
            assert value == (sum(brought) if "ways" in legend.step_value else brought[0])
    assert pattern in " ".join(str(explanation).split())


def test_ten_people_in_a_lift_take_the_editorials_states():
    assert cpsolve.solve(canon.lift(*given(canon.lift, 10)), method="bitmask").statistics == {
        "states": 1024
    }
