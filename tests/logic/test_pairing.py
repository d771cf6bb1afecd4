"""Two models as people write them: other names, other helpers, one line changed."""

import json

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import InputError
from tests.support import EXAMPLES, cli

JOBS = [4, 7, 3, 8, 5, 6, 2]


def machines(n=5, name="x", as_rows=False, first_on=None, big=None, horizon=50):
    m = cp_model.CpModel()
    x = [[m.new_bool_var(f"{name}[{job},{k}]") for k in range(2)] for job in range(n)]
    for row in x:
        m.add_exactly_one(row)
    loads = [sum(JOBS[job] * x[job][k] for job in range(n)) for k in range(2)]
    span = m.new_int_var(0, horizon, "makespan")
    if as_rows:
        for load in loads:
            m.add(span >= load)
    else:
        m.add_max_equality(span, loads)
    for job, machine in enumerate(first_on or ()):
        m.add(x[job][machine] == 1)
    if big:
        m.add(sum(x[job][0] + x[job][1] for job in range(n)) + x[0][0] + x[1][0] <= big)
    m.minimize(span)
    return m


def roster(short_of=2, most=4):
    m = cp_model.CpModel()
    works = [[m.new_bool_var(f"w[{p},{d}]") for d in range(7)] for p in range(12)]
    costs = []
    for row in works:
        days, short = m.new_int_var(0, most, ""), m.new_int_var(0, 7, "")
        m.add(days == sum(row))
        m.add_max_equality(short, [short_of - days, 0])
        costs += [3 * short, days]
    m.minimize(sum(costs))
    return m


def test_a_maximum_as_rows_passes_under_any_name():
    report = cpsolve.audit(machines(), machines(name="on", as_rows=True))
    assert (report.verdict, [own["new"] for own in report.pairs]) == ("passed", ["on"])


def test_values_may_start_at_one():
    def ranks(least):
        m = cp_model.CpModel()
        rank = [m.new_int_var(least, least + 3, f"r_{at + least}") for at in range(4)]
        m.add_all_different(rank)
        m.add(rank[0] == rank[1] + 2)
        return m

    assert cpsolve.audit(ranks(0), ranks(1)).verdict == "passed"


def test_a_sign_may_be_a_boolean():
    old, new = cp_model.CpModel(), cp_model.CpModel()
    either = cp_model.Domain.from_values([-1, 1])
    old.add(sum(old.new_int_var_from_domain(either, f"s[{at}]") for at in range(5)) == 1)
    new.add(sum(new.new_bool_var(f"s[{at}]") for at in range(5)) == 3)
    assert [cpsolve.audit(*pair).verdict for pair in ((old, new), (new, old))] == ["passed"] * 2


def test_a_guess_that_another_pairing_clears_does_not_convict():
    def two(names, order):
        m = cp_model.CpModel()
        low, high = [m.new_int_var(0, 5, name) for name in names][::order]
        m.add(low + 2 <= high)
        return m

    assert cpsolve.audit(two("ab", 1), two("cd", -1)).verdict == "passed"
    assert cpsolve.audit(two("ab", 1), two("cd", -1), pair={"a": "c"}).verdict == "unsound"
    with pytest.raises(InputError, match="the new model has no family 'e'"):
        cpsolve.audit(two("ab", 1), two("cd", 1), pair={"a": "e"})


def test_items_in_another_order_are_not_convicted():
    def knapsack(name, items, room=10):
        m = cp_model.CpModel()
        take = [m.new_bool_var(f"{name}[{at}]") for at in range(len(items))]
        m.add(sum(weight * own for weight, own in zip(items, take, strict=True)) <= room)
        return m

    old, new = knapsack("x", [5, 6, 3, 4]), knapsack("take", [3, 4, 5, 6])
    report = cpsolve.audit(old, new)
    assert (report.verdict, "is a guess" in report.reason) == ("inconclusive", True)
    assert cpsolve.audit(old, new, pair={"x": "take"}).verdict == "unsound"
    assert cpsolve.audit(old, knapsack("take", [3, 4, 5, 6], room=11)).verdict == "unsound"


def test_the_start_of_a_fixed_interval_is_a_decision():
    def tasks(name, apart):
        m = cp_model.CpModel()
        starts = [m.new_int_var(0, 4, f"{name}[{at}]") for at in range(2)]
        intervals = [m.new_fixed_size_interval_var(start, 2, "") for start in starts]
        m.add_no_overlap(intervals[: 2 if apart else 1])
        return m

    assert cpsolve.audit(tasks("start", True), tasks("begin", False)).verdict == "unsound"
    assert cpsolve.audit(tasks("start", True), cp_model.CpModel()).verdict == "inconclusive"


def test_a_variable_of_the_objective_in_an_equation_is_a_decision():
    old, new = cp_model.CpModel(), cp_model.CpModel()
    for m in (old, new):
        make, buy = (m.new_int_var(0, 6, name) for name in ("make", "buy"))
        m.add(make + buy == 6 if m is old else make + buy >= 6)
        m.minimize(buy)
    assert cpsolve.audit(old, new).verdict == "unsound"


def test_a_read_in_a_helper_function_counts(tmp_path):
    script = """
from ortools.sat.python import cp_model
m, solver = cp_model.CpModel(), cp_model.CpSolver()
x, {0} = m.new_int_var(0, 3, "x"), m.new_int_var(0, {1}, "{0}")
def show():
    print(solver.value({0}))
solver.solve(m)
print(solver.value(x))
show()
"""
    (tmp_path / "old.py").write_text(script.format("night", 2))
    (tmp_path / "new.py").write_text(script.format("late", 3))
    assert cpsolve.audit(tmp_path / "old.py", tmp_path / "new.py").verdict == "unsound"


def test_a_part_of_the_decisions_never_passes():
    old, new = machines(), machines()
    old.add(sum(old.new_bool_var(f"spare[{at}]") for at in range(3)) <= 1)
    report = cpsolve.audit(old, new)
    assert (report.verdict, "spare found no partner" in report.reason) == ("inconclusive", True)
    assert cpsolve.audit(old, new, over="x").verdict == "passed"


def test_only_what_differs_is_searched(monkeypatch):
    monkeypatch.setattr("cpsolve.derive.logic.inclusion._MOST_STATES", 0)
    assert cpsolve.audit(roster(), roster()).verdict == "passed"
    assert cpsolve.audit(roster(), roster(short_of=1)).verdict == "misvalued"
    report = cpsolve.audit(roster(), roster(most=5))
    assert (report.verdict, report.cause) == ("unsound", "bounds")


def test_only_a_lost_relabelling_is_called_symmetry_breaking():
    broken, cut = (
        cpsolve.audit(machines(), new) for new in (machines(first_on=[0]), machines(horizon=20))
    )
    assert (broken.verdict, broken.cause) == ("narrowed", "symmetry")
    assert (cut.verdict, cut.cause) == ("narrowed", "bounds")
    too_small = cpsolve.audit(machines(), machines(big=5))
    assert (too_small.cause, "symmetry" in str(too_small)) == (None, False)


def test_the_smallest_size_that_parts_them_is_reported():
    report = cpsolve.audit(machines, lambda n: machines(n, first_on=[0, 1]), sizes=[5, 3, 2, 4])
    assert (report.verdict, report.size) == ("incomplete", 4)


def test_scripts_with_no_name_in_common_are_paired_by_what_they_read():
    scripts = EXAMPLES / "queens.py", EXAMPLES / "queens_by_another.py"
    report = json.loads(cli("audit", *scripts, "--json", "--", 6).stdout)
    [pair] = report["pairs"]
    assert (report["verdict"], pair["new"], pair["by"]) == ("passed", "board", "read")


def test_formulations_are_held_against_each_other():
    same = cpsolve.compare([machines(), machines(as_rows=True)])
    assert (same.agree, same.exit_code, [own.value for own in same.results]) == (True, 0, [14, 14])
    assert same.results[1].relaxation == pytest.approx(13.5)
    other = cpsolve.compare([machines(), machines(first_on=[0, 0, 0, 0])])
    assert (other.differ, other.wrong) == ({"14": ["model 1"], "22": ["model 2"]}, {})
    assert other.exit_code == 1
    turned = machines()
    turned.maximize(-turned.get_int_var_from_proto_index(10))
    assert "One maximises" in str(cpsolve.compare([machines(), turned]))


def test_a_sweep_of_formulations_resumes_and_tells_of_a_difference(tmp_path):
    def cramped(n):
        return machines(n, first_on=[0, 1])

    for sizes in ([3], [3, 4]):
        sweep = cpsolve.bench([machines, cramped], sizes, repeats=1, out=tmp_path)
    answers = {(run["method"], run["rows"]): int(run["value"]) for run in sweep.records}
    assert answers == {
        ("machines", 3): 7,
        ("cramped", 3): 7,
        ("machines", 4): 11,
        ("cramped", 4): 12,
    }
    assert "cramped on 4: it answers 12, but another differs" in str(sweep)
    assert len((tmp_path / "results.jsonl").read_text().splitlines()) == 4


def test_other_words_are_other_inputs(tmp_path):
    command = [
        "bench",
        EXAMPLES / "queens.py",
        "--method",
        "cpsat",
        "--repeats",
        1,
        "--out",
        tmp_path,
    ]
    done = [cli(*command, "--", size) for size in (4, 5, 4)]
    assert [own.returncode for own in done] == [0, 0, 0]
    runs = map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines())
    assert [run["file"] for run in runs] == ["queens.py 4", "queens.py 5"]


def test_variables_that_are_read_one_by_one_may_be_paired_as_a_family(tmp_path):
    script = """
from ortools.sat.python import cp_model
m, solver = cp_model.CpModel(), cp_model.CpSolver()
one, other = {0} = [m.new_int_var(0, 3, f"{0}[{{at}}]") for at in range(2)]
m.add(one < other)
solver.solve(m)
print({1})
"""
    (tmp_path / "old.py").write_text(script.format("x", "solver.value(one), solver.value(other)"))
    (tmp_path / "new.py").write_text(script.format("y", "list(map(solver.value, y))"))
    assert cpsolve.audit(tmp_path / "old.py", tmp_path / "new.py").verdict == "passed"
