"""`spectrum`, `marginals` and `sample`, as users call them."""

import json
from collections import Counter
from fractions import Fraction
from itertools import islice
from xml.etree import ElementTree

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import InputError, NoVerdictError
from cpsolve.models import evaluate
from cpsolve.solvers import proto
from tests import graphs, grids, models
from tests.support import EXAMPLES, cli, seeds

SQUARES = {"name": "squares", "steps": [[0, 1], [1, 0]]}


def texts(drawn):
    return list(ElementTree.fromstring(drawn._repr_svg_()).itertext())


def test_the_independent_sets_of_a_grid_by_size():
    spectrum = cpsolve.spectrum(SQUARES, ["..."] * 3)
    assert list(spectrum.items()) == list(enumerate([1, 9, 24, 22, 6, 1]))
    assert "2: 24" in texts(spectrum)
    done = cli("count", "kings", "--spectrum", "--json", stdin="..\n..")
    head = {"format": 1, "problem": "kings", "case": 1}
    assert json.loads(done.stdout) == head | {"spectrum": {"0": "1", "1": "4"}}


def test_the_first_row_of_eight_queens():
    known = [4, 8, 16, 18, 18, 16, 8, 4]
    by_cell = cpsolve.marginals("queens", ["." * 8] * 8, pieces=8)
    assert [by_cell[0, column] for column in range(8)] == [{0: 92 - it, 1: it} for it in known]
    assert "20%" in texts(by_cell)
    m, x = grids.model("queens", 8)
    assert [it[1] for it in cpsolve.marginals(m)[:8]] == known
    assert cpsolve.marginals(m, over=[x[0, 0], x[0, 0] + x[0, 1]]) == [{0: 2, 1: 1}, {0: 1, 1: 2}]


def test_a_spectrum_has_the_objectives_own_values():
    m = cp_model.CpModel()
    a, b = m.new_int_var(-1, 1, "a"), m.new_bool_var("b")
    m.minimize(0.5 * a + 10**12 * b)
    assert list(cpsolve.spectrum(m))[:4] == [
        Fraction(-1, 2),
        0,
        Fraction(1, 2),
        10**12 - Fraction(1, 2),
    ]
    assert cpsolve.spectrum(m, over=[b]) == {Fraction(-1, 2): 1, 10**12 - Fraction(1, 2): 1}


def test_an_objective_that_is_not_the_score_is_pointed_out():
    def doubled(board):
        m, x = cpsolve.model("kings", board)
        m.maximize(2 * sum(x.values()))
        return m, x

    pair = doubled([".."])
    with pytest.warns(UserWarning, match="its best solution has 2, but scores 1"):
        assert cpsolve.spectrum("kings", [".."], model=pair) == {0: 1, 2: 2}


@pytest.mark.parametrize(
    "m",
    [
        grids.model("dominoes", 4)[0],
        graphs.tour_model(4),
        graphs.model("independent", graphs.partial_k_tree(7, 1, 3, 1)),
    ],
)
def test_samples_are_uniform_over_what_is_enumerated(m):
    every = set(map(tuple, cpsolve.solutions(m)))
    drawn = Counter(map(tuple, cpsolve.sample(m, 50 * len(every), 5)))
    assert drawn.keys() == every
    # Pearson's statistic has a mean of the solutions less 1, and twice that as its variance.
    statistic, freedom = sum((it - 50) ** 2 / 50 for it in drawn.values()), len(every) - 1
    assert abs(statistic - freedom) < 3 * (2 * freedom) ** 0.5


def test_auxiliaries_do_not_make_a_sample_likelier():
    m = cp_model.CpModel()
    flag, spare = m.new_bool_var("flag"), m.new_int_var(0, 99, "spare")
    m.add(spare == 0).only_enforce_if(flag)
    assert 160 < sum(it[flag] for it in cpsolve.sample(m, k=400, over=[flag])) < 240


def test_a_seed_gives_the_same_samples_and_each_is_scored():
    first, again, other = (cpsolve.sample("dominoes", "12 12", k=3, seed=it) for it in (7, 7, 8))
    assert (first == again, first == other, len(first[0])) == (True, False, 72)
    best = cpsolve.sample("seating", ["...", "..."], k=4, optimal=True)
    assert [(it.value, it) for it in best] == [(4, ["O.O", "O.O"])] * 4
    assert cpsolve.sample("dominoes", "3 3", k=2) == []


def test_the_commands():
    done = cli("sample", EXAMPLES / "roster.py", "-n", "2", "--optimal", "--json")
    assert [json.loads(it)["status"] for it in done.stdout.splitlines()] == ["optimal"] * 2
    assert "no solution to draw" in cli("sample", "dominoes", stdin="1 1").stderr
    done = cli("count", "dominoes", "--marginals", "--json", stdin="2 3")
    assert json.loads(done.stdout)["marginals"]["((0, 1), (1, 1))"] == {"0": "2", "1": "1"}
    assert "67%" in cli("count", "dominoes", "--marginals", stdin="2 3").stdout
    for wrong in (["--marginals"], ["--maximum"], ["--mod", "7"], ["--method", "cpsat"]):
        assert cli("count", "kings", "--example", "--spectrum", *wrong).returncode == 2


def test_what_cannot_be_had_is_refused_with_its_reason():
    for size in (-1, 1.5, 10**7):
        with pytest.raises(InputError, match="the number of samples"):
            cpsolve.sample("kings", [".."], k=size)
    with pytest.raises(NoVerdictError, match=r"no marginals from the derived DP: .* bits wide"):
        cpsolve.marginals(SQUARES, ["." * 40] * 40)


def test_a_batch_is_checked_as_each_of_its_assignments_is():
    for seed in seeds(60):
        data = proto.read(models.random_model(seed))
        valid, invalid = [], [[99] * len(data.domains), []]
        for values in islice(models.assignments(data), 200):
            (invalid if evaluate.violation(data, values) else valid).append(values)
        assert evaluate.all_valid(data, valid)
        assert not any(evaluate.all_valid(data, [*valid[:3], it]) for it in invalid[:20])


def test_a_loosely_bounded_total_has_marginals_and_a_picture():
    m = cp_model.CpModel()
    a, total = m.new_int_var(0, 3, "a"), m.new_int_var(1, 2000, "total")
    m.add(total == 2 * a)
    found = cpsolve.marginals(m)
    assert found == [{1: 1, 2: 1, 3: 1}, {2: 1, 4: 1, 6: 1}]
    assert ">total<" in found._repr_svg_()
    m.add(total == a - 5)
    assert cpsolve.marginals(m) == [{}, {}]


def test_a_sample_has_the_pieces_asked_for_and_blames_no_clock():
    drawn = cli("sample", "kings", "--pieces", "3", "-n", "9", "--json", stdin="...\n...\n...\n")
    rows = list(map(json.loads, drawn.stdout.splitlines()))
    assert [(row["value"], row["reason"]) for row in rows] == [("3", None)] * 9


def test_the_number_of_samples_is_given_once():
    m = cp_model.CpModel()
    m.new_bool_var("x")
    assert len(cpsolve.sample(m, 3.0)) == 3
    with pytest.raises(cpsolve.InputError, match="`k` is given twice, as 2 and as 5"):
        cpsolve.sample(m, 2, k=5)


@pytest.mark.parametrize(("values", "is_merged"), [([0, 1, 2], False), ([0, 1, 2, 1000], True)])
def test_a_chart_says_when_a_bar_holds_several_values(values, is_merged):
    m = cp_model.CpModel()
    m.maximize(m.new_int_var_from_domain(cp_model.Domain.from_values(values), "x"))
    chart = cpsolve.spectrum(m)._repr_svg_()
    assert ("a bar holds a range" in chart, f">{values[-1]}</text>" in chart) == (is_merged, True)
