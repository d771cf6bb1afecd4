"""Scripts as people write them, run unchanged."""

import json
import math
import random
import re
import signal
from fractions import Fraction
from functools import partial
from itertools import product
from operator import mul
from pathlib import Path

import cpmpy
import numpy as np
import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import InputError
from cpsolve.solving.value_tables import lines_of
from tests.support import EXAMPLES, cli, seeds, start_cli

IMPORT = "from ortools.sat.python import cp_model\n"
BUILD = """
def build(n=3):
    m = cp_model.CpModel()
    x = [m.new_bool_var(f"x[{i}]") for i in range(n)]
    m.add(sum(x) <= 1)
    return m
"""
JOB_SHOP = f"""{IMPORT}import random
random.seed(3)
m, solver, n = cp_model.CpModel(), cp_model.CpSolver(), 20
span, on = m.new_int_var(0, 10**5, "makespan"), [[] for _ in range(n)]
for job in range(n):
    free = 0
    for machine in random.sample(range(n), n):
        start, length = m.new_int_var(0, 10**5, ""), random.randint(1, 99)
        on[machine].append(m.new_fixed_size_interval_var(start, length, ""))
        m.add(start >= free)
        free = start + length
    m.add(span >= free)
for tasks in on:
    m.add_no_overlap(tasks)
m.minimize(span)
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(text, name="s.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def test_an_old_script_with_absl_a_neighbour_a_data_file_and_assumptions():
    script("def apart(m, a, b):\n    m.AddBoolOr([\n        a.Not(), b.Not()\n    ])\n", "in/h.py")
    Path("size.txt").write_text("4")
    name = script(
        IMPORT
        + """from absl import app, flags
import h
flags.DEFINE_integer("forced", 0, "")

class Printer(cp_model.CpSolverSolutionCallback):
    def on_solution_callback(self):
        print("a solution")

def main(argv):
    print("building")
    m = cp_model.CpModel()
    x = [m.NewBoolVar(f"x{i}") for i in range(int(open("size.txt").read()))]
    for a, b in zip(x, x[1:]):
        h.apart(m, a, b)
    m.AddHint(x[0], 0)
    m.AddAssumption(x[flags.FLAGS.forced])
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = 0
    try:
        solver.SolveWithSolutionCallback(m, Printer())
    except BaseException:
        pass
    finally:
        open("went-on", "w")

if __name__ == "__main__":
    app.run(main)
""",
        "in/s.py",
    )
    m = cpsolve.load(name, "--forced=1")
    assert cpsolve.count(m) == cpsolve.count(m, method="cpsat") == 2
    assert not Path("went-on").exists()
    assert cpsolve.check(m, [1, 1, 0, 0]).reason.endswith(
        "from h.py:2 (`m.AddBoolOr([a.Not(), b.Not()])`)"
    )
    assert " s.py:17 (`m.AddAssumption(" in cpsolve.check(m, [0, 0, 0, 0]).reason


def test_arguments_and_a_later_call():
    name = script(
        IMPORT
        + BUILD
        + """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--json", type=int, required=True)
n = parser.parse_args().json
solver = cp_model.CpSolver()
first = build(n)
first.maximize(first.get_bool_var_from_proto_index(0))
solver.solve(first)
solver.SearchForAllSolutions(build(n + int(solver.objective_value)), None)
"""
    )
    assert cli("count", name, "--solve", 2, "--", "--json", 5).stdout == "7\n"
    assert (
        "only 2 times, so there is no call 3"
        in cli("count", name, "--solve=3", "--", "--json=1").stderr
    )
    assert re.search("arguments are required: --json; .* go after --", cli("count", name).stderr)


@pytest.mark.parametrize(
    ("ending", "name", "count"),
    [
        ("model = same = build()", "s.py", 4),
        ("a, b = build(1), build(2)\ncp_model.CpSolver().solve(a)", "s.py:b", 3),
        ("if __name__ == '__main__':\n    1 / 0", "s.py:build", 4),
        ("def run():\n    cp_model.CpSolver().Solve(build(5).clone())", "s.py:run", 6),
    ],
)
def test_a_model_that_is_global_or_named(ending, name, count):
    script(IMPORT + BUILD + ending)
    assert cli("count", name).stdout == f"{count}\n"


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("x = 1\nx / 0", 2, r"s.py, line 2 \(x / 0\): ZeroDivisionError"),
        ("import sys\nsys.stdin.read()", 2, "s.py, line 2 .*reads standard input.*after --"),
        ("open('data.csv')", 2, "s.py, line 1 .*data.csv.*where you would run the script"),
        ("import os\nos._exit(0)", 2, "s.py: .*ended the process"),
        (IMPORT + BUILD, 2, "s.py: .*no global model.*as in s.py:build"),
        (IMPORT + BUILD + "a, b = build(), build()", 2, "s.py: .*models a and b; .*s.py:a"),
        ("from ortools.linear_solver import pywraplp", 2, "s.py builds its model for pywraplp"),
        ("import gurobipy", 2, "s.py builds its model for Gurobi"),
        ("n = 0\nwhile True: n += 1", 3, "s.py, line 2 .*still running after 3 s.*--time-limit"),
        ("held = b'x' * 2**29\nwhile True: pass", 3, "s.py: out of memory: the limit is 300 MB"),
    ],
)
def test_a_script_that_gives_no_model_gets_one_message(text, code, message):
    done = cli("solve", script(text), "--time-limit", 3, "--memory-limit", 300)
    [said] = [line for line in done.stderr.splitlines() if not line.startswith("Still working")]
    assert (done.returncode, done.stdout) == (code, "")
    assert re.match(f"error: {message}", said)


def test_a_script_that_gives_up_is_not_taken_in_silence():
    ending = "m = build()\ntry:\n    open('cap.txt')\nexcept OSError:\n    print('no cap')\n"
    assert (
        "`m` is taken as it was; it last printed 'no cap'"
        in cli("count", script(IMPORT + BUILD + ending)).stderr
    )


def test_a_script_with_a_pool_and_its_own_streams():
    ending = """
import faulthandler, sys
from concurrent.futures import ProcessPoolExecutor
faulthandler.enable()
sys.stderr.reconfigure(encoding="utf-8")
def solve(_):
    cp_model.CpSolver().solve(build())
list(ProcessPoolExecutor(3).map(solve, range(6)))
"""
    assert cli("count", script(IMPORT + BUILD + ending)).stdout == "4\n"


def test_a_problem_file_is_known_however_it_gets_its_names():
    cli("new", "bag.py")
    assert (
        cli("solve", script("from bag import *\n__doc__ = 'A bag.'"), "--example").returncode == 0
    )
    assert "are for a model" in cli("count", "bag.py", "--example", "--over", "x").stderr
    assert "many inputs" in cli("generate", EXAMPLES / "queens.py").stderr


def test_every_command_takes_a_script():
    roster = EXAMPLES / "roster.py"
    saved = cli("solve", roster, "--json").stdout
    result = json.loads(saved)
    assert (result["value"], result["status"], result["values"]["shift[0,0]"]) == (
        *("10.75", "certified", 1),
    )
    assert {row["line"] for row in result["certificate"]["rows"]} <= {8, 10}
    assert cli("check", roster, "-", stdin=saved).stdout.startswith("Accepted: 10.75 is optimal")
    result["values"]["shift[0,0]"] = 0
    assert "are not those of" in cli("check", roster, "-", stdin=json.dumps(result)).stdout
    assert cli("check", roster, "-", stdin="10.5").returncode == 1
    assert "highs (on request)" in cli("methods", roster).stdout
    assert " 1.25 shift_1_1" in cli("export", roster, "--to", "lp").stdout
    rosters = (np.reshape(bits, (3, 4)) for bits in product((0, 1), repeat=12))
    valid = (each for each in rosters if min(each.sum(0)) >= 2 and max(each.sum(1)) <= 3)
    right = len({tuple(each.flat[:5]) for each in valid})
    assert cli("count", roster, "--over=shift[0,*]", "--over=shift[1,0]").stdout == f"{right}\n"
    assert "the family is shift" in cli("count", roster, "--over", "shifts").stderr
    assert "takes no other input" in cli("solve", roster, "--example").stderr


def test_a_cpmpy_script_keeps_its_own_variables_and_lines():
    name = script(
        """import cpmpy as cp
x = cp.intvar(0, 2, shape=3, name="x")
m = cp.Model(cp.AllDifferent(x))
m += (x[0] * x[1] == 2) | (x[2] == 2)
m.solveAll()
"""
    )
    m = cpsolve.load(name)
    assert len(m.proto.variables) > 3
    assert (cpsolve.count(m), set(cpsolve.solve(m).values)) == (4, {"x[0]", "x[1]", "x[2]"})
    explained = str(cpsolve.explain(m, method="cpsat"))
    assert re.search(r"s.py:3 \(1\): m = cp.Model.*s.py:4 \(\d+\): m \+=", explained, re.DOTALL)


def test_a_cpmpy_model():
    x = cpmpy.intvar(0, 3, shape=2, name="x")
    m = cpmpy.Model([(x[0] > 1) | (abs(x[0] - x[1]) == 2)], maximize=x[1] - x[0])
    result = cpsolve.solve(m)
    assert (result.value, result[x[1]] - result[x[0]]) == (2, 2)
    assert (cpsolve.count(m), cpsolve.count(m, over=x[1:])) == (10, 4)


def test_an_objective_with_decimals_is_exact():
    m = cp_model.CpModel()
    a, b = m.new_bool_var("a"), m.new_bool_var("b")
    m.maximize(0.1 * a + 0.2 * b)
    assert cpsolve.solve(m).value == Fraction(3, 10)
    assert [each.value for each in cpsolve.solutions(m, optimal=True)] == [Fraction(3, 10)]
    m.minimize(a * (1 / 3) - b * (1 / 7) + 1)
    assert cpsolve.solve(m).text == "6/7"
    assert "divided by 21" in cpsolve.export(m, to="mps")
    m.maximize(1.1 * 3 * a + (0.1 + 0.2) * b)
    assert (cpsolve.solve(m).text, cpsolve.solve(m).status) == ("3.6", "certified")


def test_other_floats_are_best_to_within_a_tolerance_and_never_certified():
    for seed in seeds(20):
        rng, m = random.Random(seed), cp_model.CpModel()
        x = [m.new_int_var(-1, 1, f"x[{i}]") for i in range(4)]
        costs = [math.sqrt(rng.randint(2, 99) + 0.5) * 10.0 ** rng.randint(-3, 4) for _ in x]
        m.add(sum(x) == 1)
        m.minimize(cp_model.LinearExpr.weighted_sum(x, costs) + math.pi)
        points = (point for point in product((-1, 0, 1), repeat=4) if sum(point) == 1)
        best = min(sum(map(mul, map(Fraction, costs), point)) for point in points) + Fraction(
            math.pi
        )
        result = cpsolve.solve(m)
        assert (result.status, result.certificate) == ("optimal", None)
        assert result.confirmed_by == "bitmask"
        assert abs(result.value - best) <= result.tolerance < 1e-5
        assert f"to within {result.to_json()['tolerance']}" in result.notes[0]
    assert cpsolve.check(m, repr(float(best)))
    assert not cpsolve.check(m, repr(float(best) + 1e-4))
    assert cpsolve.count(m) == 16
    ties = (cpsolve.spectrum, partial(cpsolve.count, maximum=True), partial(cpsolve.audit, m))
    for verb in (*ties, partial(cpsolve.why, better=True), partial(cpsolve.sample, optimal=True)):
        with pytest.raises(InputError, match="cannot be told which solutions tie"):
            verb(m)


def test_wide_bounds_do_not_blur_rounded_costs():
    m = cp_model.CpModel()
    x, y = (m.new_int_var(0, 2**31, name) for name in "xy")
    m.add(x + y >= 10)
    m.minimize(math.sqrt(1.2) * x + math.sqrt(2.2) * y)
    result = cpsolve.solve(m)
    assert abs(result.value - 10 * math.sqrt(1.2)) <= result.tolerance < 1e-6
    for objective, cause in ((math.e * x + 1e9 * y, "too little"), (math.inf * x, "no finite")):
        m.minimize(objective)
        with pytest.raises(InputError, match=cause):
            cpsolve.solve(m)


def test_an_empty_domain_is_told_with_its_line():
    name = script(IMPORT + BUILD + "m = build()\nm.new_int_var(9, 7, 'start[1]')")
    assert re.search(r"s.py, line 9 .*start\[1\] has no value to take", cli("solve", name).stderr)


def test_a_count_tells_of_variables_in_no_constraint():
    name = script(IMPORT + BUILD + "m = build()\nm.new_bool_var('a'), m.new_constant(2)")
    done = cli("count", name)
    assert (done.stdout, "1 variable is in no constraint (a)" in done.stderr) == ("8\n", True)
    assert cli("count", name, "--over", "x").stderr == ""


def test_a_scripts_own_time_limit_leaves_its_best_solution_and_its_bound():
    done = cli(
        "solve", script(f"{JOB_SHOP}solver.parameters.max_time_in_seconds = 2\nsolver.solve(m)")
    )
    best, bound = map(int, re.match(r"feasible (\d+), bound (\d+)\n", done.stdout).groups())
    assert (done.returncode, bound < best) == (3, True)
    assert f"\nmakespan = {best}\n" in done.stdout


def test_ctrl_c_leaves_the_best_solution():
    solving = start_cli("solve", script(f"{JOB_SHOP}solver.solve(m)"))
    assert any(b"its best is" in line for line in solving.stderr)
    solving.send_signal(signal.SIGINT)
    assert re.match(rb"feasible \d+, bound \d+\n", solving.communicate()[0])
    assert solving.returncode == 3


def test_cpmpys_auxiliaries_are_no_decisions():
    text = "import cpmpy as cp\nx, y = (cp.intvar(0, 5, name=name) for name in 'xy')\n"
    rules = ["(x < 2) | (x > 3)", "(y < 1) | (y > 4)"]
    script(f"{text}cp.Model({', '.join(rules)}, minimize=abs(x - y)).solve()", "old.py")
    script(f"{text}cp.Model({', '.join(rules[::-1])}, minimize=abs(x - y)).solve()", "new.py")
    report = cpsolve.audit("old.py", "new.py")
    assert (report.verdict, sorted(report.over)) == ("passed", ["x", "y"])


@pytest.mark.parametrize(
    ("values", "lines"),
    [
        ({"x10": 1, "x9": 0}, ["x[9..10] = 0 1"]),
        ({"q[a]": 1, "q[b]": 2}, ["q[a] = 1", "q[b] = 2"]),
        ({"s_n0_d0": 1, "s_n0_d1": 0}, ["s   d0 d1", "n0   1  0"]),
        (
            {f"y[{i},0,0]": int(i == 1) for i in range(5)},
            ["y[1,0,0] = 1", "the other 4 of y are 0"],
        ),
        ({"12.3": 4, "x#1": 5, "x_1": 6}, ["12.3 = 4", "x#1 = 5", "x_1 = 6"]),
    ],
)
def test_values_are_shown_by_family(values, lines):
    assert list(lines_of(values)) == lines
