"""Models on which CP-SAT 9.15 is wrong, hangs or aborts. Every default must get them right."""

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.derive import second_opinion
from tests.aimed_models import held_to_enumeration
from tests.support import cli, seeds


def with_values(m, name, *values):
    return m.new_int_var_from_domain(cp_model.Domain.from_values(values), name)


def called_impossible():
    m = cp_model.CpModel()
    x, b = m.new_int_var(-2, 1, "x"), m.new_bool_var("b")
    m.add_min_equality(2 * x - 1, [-x - 1, b])
    return m


def cover(least_cost=None):
    m = cp_model.CpModel()
    x = [m.new_bool_var(f"x[{i}]") for i in range(5)]
    sizes = [110372818193, 1572282605986, 4346546560606, 3669185688349, 3096132104620]
    m.add(cp_model.LinearExpr.weighted_sum(x, sizes) >= 6029201984785)
    m.add_exactly_one(x[:3])
    cost = cp_model.LinearExpr.weighted_sum(x, [3, 4, 8, 2, 3])
    if least_cost:
        m.add(cost >= least_cost)
    m.minimize(cost)
    return m


def small_schedule():
    m = cp_model.CpModel()
    b, start = m.new_bool_var("b"), with_values(m, "start", -2, 3, 5)
    cost = with_values(m, "cost", -5, -2, 6)
    rows = [(-5, 0, -2), (-5, 0, 5), (-2, 0, 5), (-2, 1, -2), (6, 0, -2), (6, 1, 5)]
    m.add_forbidden_assignments([cost, b, start], rows)
    short = m.new_optional_fixed_size_interval_var(b, 1, ~b, "short")
    m.add_cumulative([short, m.new_fixed_size_interval_var(start, 3, "long")], [1, 2], 2)
    m.add_max_equality(b, [b, 2 * b])
    m.minimize(cost)
    return m


def enforced_square():
    m = cp_model.CpModel()
    b, c, n = m.new_bool_var("b"), m.new_bool_var("c"), m.new_int_var(1, 3, "n")
    m.add_multiplication_equality(-1 - c, [n - 1, n - 1]).only_enforce_if(b)
    m.maximize(b)
    return m


def element():
    m = cp_model.CpModel()
    a, b, d, c = map(m.new_bool_var, "abdc")
    i = m.new_int_var(-3, 0, "i")
    m.add_element(-i, [d + 1, 2 * a, 0], a - 1)
    rows = [(0, -1, 0), (0, 0, 1), (1, -3, 1), (1, -1, 0), (1, 0, 1)]
    m.add_forbidden_assignments([c, i, b], rows)
    return m


@pytest.mark.parametrize(
    ("build", "best"),
    [(called_impossible, 0), (cover, 8), (small_schedule, -5), (enforced_square, 0), (element, 0)],
)
def test_the_default_answer_is_right_and_says_what_confirmed_it(build, best):
    result = cpsolve.solve(build())
    assert (result.final, result.value) == (True, best)
    assert result.to_json()["confirmed_by"] not in (None, result.method)


def test_compare_shows_cpsat_as_it_is():
    comparison = cpsolve.compare(cover(), methods=["cpsat", "bitmask"])
    assert [result.value for result in comparison.results] == [10, 8]


def test_every_other_verb_gets_the_second_opinion():
    assert cpsolve.check(cover(), 8)
    assert not cpsolve.check(cover(), 10)
    assert cpsolve.audit(cover(), cover(least_cost=9)).verdict == "incomplete"
    assert cpsolve.why(cover(), better=True).findings.optimum == 8
    assert cpsolve.why(called_impossible()).verdict == "feasible"
    assert cpsolve.count(called_impossible(), method="cpsat") == 2
    assert len(list(cpsolve.solutions(element()))) == cpsolve.count(element()) == 8


def test_why_gets_past_a_hang_and_an_abort():
    m = cp_model.CpModel()
    b, n = m.new_bool_var("b"), m.new_int_var(1, 3, "n")
    m.add_multiplication_equality(-1 - b, [n - 1, n - 1])
    m.add_abs_equality(-1 - b, b + 1)
    report = cpsolve.why(m)
    assert (len(report.constraints), len(report.repair)) == (1, 2)

    m = cp_model.CpModel()
    x = with_values(m, "x", -3, -1, 2, 5)
    m.add_division_equality(x, x, 3)
    assert [each["index"] for each in cpsolve.why(m).repair] == [0]


def test_an_answer_that_nothing_confirms_says_so(tmp_path):
    formula = tmp_path / "f.wcnf"  # its weights are past CP-SAT, which leaves only the DP
    formula.write_text(f"h 1 2 0\n{2**63 - 1} -1 0\n{2**63 - 2} -2 0\n")
    done = cli("solve", formula, "--method", "bitmask")
    assert done.stdout.startswith(f"{2**63 - 2}\n")
    assert "the word of bitmask alone" in done.stderr
    assert cpsolve.solve(formula, method="bitmask").confirmed_by is None


def test_a_second_opinion_takes_half_the_work_or_its_least():
    spent = (second_opinion.Search(solver_time=time) for time in (0.0, 10.0))
    assert list(map(second_opinion.work_after, spent)) == [second_opinion.LEAST_WORK, 5.0]


def test_aimed_random_models_against_enumeration():
    assert [seed for seed in seeds(400) if held_to_enumeration(seed)[1]] == []
