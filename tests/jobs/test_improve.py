"""`improve`, its code to paste, its race, and what `solve` and `explain` make of the findings."""

import json
import re
import runpy
from itertools import combinations

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.jobs.improve.race import AS_IT_IS, SEEDS, Contender, Race, Trial
from tests import drafts
from tests.derive.test_structure import HIDDEN, every_draft, every_style
from tests.drafts import drafted
from tests.support import EXAMPLES, cli

JOB_SHOP = EXAMPLES / "job_shop.py"
WITH_IT = Contender(frozenset([0]))


def optimum(m):
    solver = cp_model.CpSolver()
    assert solver.solve(m) == cp_model.OPTIMAL
    return round(solver.objective_value)


def kinds_of(m):
    return sorted(re.findall(r"^constraints \{\n(?:  enf.*\n)*  (\w+)", str(m.proto), re.MULTILINE))


@every_draft
@every_style
def test_the_code_to_paste_does_what_the_reported_model_does(problem, style):
    m = drafted(problem, style, 1, *HIDDEN[problem][0])
    best, report = optimum(m), cpsolve.improve(m, race=False)
    assert report.verdict == "untimed"
    assert HIDDEN[problem][1] in [it["kind"] for it in report.findings]
    assert optimum(report.model) == best
    exec(report.code, {"m": m, "solver": cp_model.CpSolver()})
    assert kinds_of(m) == kinds_of(report.model)
    assert optimum(m) == best


def test_a_script_gets_its_lines_and_code_in_its_own_names(tmp_path, monkeypatch, capsys):
    done = cli("improve", JOB_SHOP, "--no-race", "--json", "--", 4, 3)
    report = json.loads(done.stdout)
    machines = [it for it in report["findings"] if it["kind"] == "no_overlap"]
    assert (done.returncode, report["format"], len(machines)) == (0, 1, 3)
    assert [line["line"] for line in machines[0]["lines"]] == [25, 26]
    assert "start[" in machines[0]["code"]
    call = "status = solver.solve(model)"
    (tmp_path / "new.py").write_text(
        JOB_SHOP.read_text().replace(call, f"{report['code']}\n{call}")
    )
    monkeypatch.setattr("sys.argv", ["", "4", "3"])
    pasted = runpy.run_path(tmp_path / "new.py")
    runpy.run_path(JOB_SHOP)
    first, second = capsys.readouterr().out.splitlines()
    assert first == second
    assert kinds_of(pasted["model"]).count("no_overlap") == 3


CPMPY = """
from itertools import combinations
import cpmpy as cp
lasts = [3, 5, 2, 4]
start = cp.intvar(0, 14, shape=4, name="start")
model = cp.Model(minimize=cp.sum(start))
for i, j in combinations(range(4), 2):
    model += (start[i] + lasts[i] <= start[j]) | (start[j] + lasts[j] <= start[i])
model.solve()
"""


def test_a_cpmpy_script_gets_code_that_runs(tmp_path):
    (tmp_path / "one.py").write_text(CPMPY)
    report, names = cpsolve.improve(tmp_path / "one.py", race=False), {}
    exec(CPMPY.replace("model.solve()", f"{report.code}\ncp_sat.solve()"), names)
    assert names["cp_sat"].objective_value() == 16
    assert "no_overlap" in kinds_of(names["cp_sat"].native_model)


def test_an_lp_file_shows_its_machines(tmp_path):
    (tmp_path / "shop.lp").write_text(cli("export", JOB_SHOP, "--to", "lp", "--", 4, 3).stdout)
    printed = cli("improve", tmp_path / "shop.lp", "--no-race").stdout
    assert "say that 4 tasks never overlap" in printed


def test_a_model_with_nothing_to_gain_is_told_so():
    done = cli("improve", EXAMPLES / "roster.py", "--time-limit", 5)
    assert (done.returncode, "Nothing helped" in done.stdout) == (0, True)


def raced(seconds_of, value_of=lambda contender: 5):
    def run(contender, seed, limit):
        return Trial(contender, seed, seconds_of(contender, seed), True, value_of(contender), None)

    race = Race(run, 1000)
    list(race.steps(WITH_IT, [0]))
    return race


def test_a_gain_must_hold_on_every_seed():
    steady = raced(lambda contender, seed: 1 if contender.groups else 9)
    assert (steady.best, steady.has_gain) == (WITH_IT, True)
    lucky = raced(lambda contender, seed: 1 if contender.groups and seed != SEEDS[-1] else 9)
    assert not lucky.has_gain


def test_a_quick_wrong_answer_is_no_gain():
    race = raced(lambda it, seed: 1 if it.groups else 9, lambda it: 4 if it.groups else 5)
    assert not race.has_gain


def test_runs_that_do_not_finish_are_compared_by_value_and_bound():
    def unproved(value, bound):
        return Trial(AS_IT_IS, 1, 10, False, value, bound)

    assert unproved(7, 9).beats(unproved(7, 20))
    assert unproved(8, 20).beats(unproved(7, 20))
    assert not unproved(6, 7).beats(unproved(7, 20))
    assert not unproved(7, 20).beats(unproved(7, 20))


@every_draft
@every_style
def test_the_improved_method_has_the_optimum(problem, style):
    m = drafted(problem, style, 2, *HIDDEN[problem][0])
    result = cpsolve.solve(m, method="improved")
    assert (result.value, len(result.solution)) == (optimum(m), len(m.proto.variables))


def test_a_count_keeps_every_labelling():
    m = cp_model.CpModel()
    for one, other in combinations([m.new_int_var(0, 4, f"c[{it}]") for it in range(3)], 2):
        m.add(one != other)
    assert cpsolve.count(m) == cpsolve.count(m, method="cpsat") == 60


def test_explain_names_a_job_shop_and_draws_each_task_where_it_is():
    words = ("--method", "cpsat", "--", 3, 2)
    printed = cli("explain", JOB_SHOP, *words).stdout
    assert re.search("This is a (job|flow) shop: 2 machines, 3 jobs", printed)
    lanes = re.findall(r"machine \d (\S+)", printed)
    assert [set(lane) - {"·"} for lane in lanes] == [set("ABC")] * 2


def test_explain_draws_a_packing_to_scale():
    m = drafted(drafts.strip_packing, "enforced", 1, 4, width=6, longest=4)
    rows = re.findall(r"^  ([A-D·]+)$", str(cpsolve.explain(m, method="cpsat")), re.MULTILINE)
    assert len(rows) == optimum(m)
    for letter in "ABCD":
        assert len({(row.index(letter), row.count(letter)) for row in rows if letter in row}) == 1


SOFT = """
from ortools.sat.python import cp_model
m = cp_model.CpModel()
late = [m.new_int_var(2, 9, f"x{it}") for it in range(3)]
extra = m.new_int_var(1, 9, "x9")
start = [m.new_int_var(0, 9, f"<start{it}>") for it in range(2)]
m.add_no_overlap(m.new_fixed_size_interval_var(it, 4, "") for it in start)
m.minimize(2 * sum(late) + 5 * extra + 7)
cp_model.CpSolver().solve(m)
"""


def test_explain_breaks_the_objective_down_by_lines(tmp_path):
    (tmp_path / "soft.py").write_text(SOFT)
    printed = cli("explain", tmp_path / "soft.py").stdout
    shares = re.findall(r"^ +(\d+)  (soft.py:\d|a constant)", printed, re.MULTILINE)
    assert shares == [("12", "soft.py:4"), ("5", "soft.py:5"), ("7", "a constant")]
    cli("explain", tmp_path / "soft.py", "--html", tmp_path / "soft.html")
    page = (tmp_path / "soft.html").read_text()
    assert "<title>&lt;start0&gt;: " in page
    assert "a schedule: 1 machine, 2 tasks" in page


@pytest.mark.parametrize("option", [["--time-limit", "0"], ["--time-limit", "-1"]])
def test_a_time_limit_must_be_positive(option):
    assert cli("improve", JOB_SHOP, *option).returncode == 2


TOUR = """
from itertools import permutations
from ortools.sat.python import cp_model
m = cp_model.CpModel()
goes = {(i, j): m.new_bool_var("") for i, j in permutations(range(5), 2)}
rank = [m.new_int_var(1, 4, "") for _ in range(5)]
for node in range(5):
    for side in (0, 1):
        m.add_exactly_one(arc for ends, arc in goes.items() if ends[side] == node)
for i, j in permutations(range(1, 5), 2):
    m.add(rank[i] < rank[j]).only_enforce_if(goes[i, j])
m.minimize(sum((i * j % 7) * arc for (i, j), arc in goes.items()))
"""
OWN_CPMPY_SOLVER = CPMPY.replace(
    "model.solve()",
    "own = cp.SolverLookup.get('ortools', model)\nown += start[2] >= 9\n"
    "own.solve()\nend = own.objective_value()",
)


@pytest.mark.parametrize(
    "script",
    [
        TOUR + "s = cp_model.CpSolver()\ns.parameters.num_search_workers = 2\nend = s.solve(m)",
        TOUR + "end = [\n    cp_model.CpSolver().solve(m),\n]",
        OWN_CPMPY_SOLVER,
    ],
    ids=["old workers", "unnamed and wrapped", "cpmpy's solver"],
)
def test_a_script_ends_the_same_once_the_code_is_pasted_where_it_says(script, tmp_path):
    (tmp_path / "a.py").write_text(script)
    printed = cli("improve", tmp_path / "a.py", "--no-race").stdout
    line, code = re.search(r"just before a.py:(\d+).*?\n(.*)", printed, re.DOTALL).groups()
    lines, before, after = script.splitlines(), {}, {}
    lines.insert(int(line) - 1, code)
    exec(script, before)
    exec("\n".join(lines), after)
    assert before["end"] == after["end"]


@pytest.mark.parametrize(
    "setting", ["enumerate_all_solutions", "fix_variables_to_their_hinted_value"]
)
def test_a_script_that_needs_every_solution_gets_nothing_that_drops_some(setting, tmp_path):
    script = (
        "from ortools.sat.python import cp_model\nfrom tests import drafts\n"
        "m, s = drafts.drafted(drafts.colouring, 'enforced', 1, 12, 5), cp_model.CpSolver()\n"
        "s.parameters.{} = {}\ns.solve(m)"
    )
    for is_set in (False, True):
        (tmp_path / "a.py").write_text(script.format(setting, is_set))
        findings = cpsolve.improve(tmp_path / "a.py", race=False).findings
        assert [it["used"] for it in findings if it["keeps"] == "optimum"] == [not is_set]
