"""A user's model goes into every command, and ours come out."""

import gc
import json
from dataclasses import replace
from itertools import islice

import networkx as nx
import numpy as np
import psutil
import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.contest import user_models
from cpsolve.contest.catalogue import find
from cpsolve.core.errors import Exit
from cpsolve.jobs.recheck import recheck_solver
from cpsolve.models.answer import Answer, InModel
from cpsolve.running.limits import Limits
from cpsolve.solving.run import run
from tests import oracles, styles
from tests.support import EXAMPLES, cli

ROOM = ["...", ".x.", "..."]
RIGHT, WRONG = EXAMPLES / "seating_model.py", EXAMPLES / "seating_model_wrong.py"
HEAD = "from ortools.sat.python import cp_model\ndef model(board):\n    m = cp_model.CpModel()\n"


@pytest.mark.parametrize(
    ("code", "exit_code", "said"),
    [
        ("import nothing_such", 1, "mine.py, line 1 (import nothing_such): ModuleNotFoundError"),
        ("def model(:", 1, "mine.py, line 1 (def model(:): SyntaxError"),
        ("def build(board): pass", 1, "no function `model`; it has build"),
        ("n = input()", 1, "line 1 (n = input()): EOFError: it reads standard input"),
        (HEAD + "    m.add(None)", 1, "line 4 (m.add(None)): TypeError"),
        (HEAD + "    raise SystemExit", 1, "line 4 (raise SystemExit): SystemExit"),
        (HEAD + "    import os; os.abort()", 1, "its code ended the process"),
        (HEAD + "    return m", 1, "line 4 (return m): expected a CpModel and its choices"),
        (HEAD + "    return m, {'a': 1}", 1, "the key 'a' is not a (row, column)"),
        (HEAD + "    return m, {(0, -1): 1}", 1, "the key (0, -1) is outside"),
        (HEAD + "    return m, [[m.new_bool_var('') == 1]]", 1, "(0, 0) is a comparison"),
        (HEAD + "    return m, [[m.new_int_var(2, 3, '')]]", 1, "a choice is worth 0 or 1"),
        (HEAD + "    return m, [[m.new_int_var(3, 2, '')]]", 1, "CP-SAT calls the model invalid"),
        (HEAD + "    return m, [[1, 1]]", 1, "the model allows an invalid solution"),
        (HEAD + "    while m:\n        len('')", 3, "still at mine.py, line"),
        (HEAD + "    print('hello')\n    return m, {}", 0, "line 4 (print('hello')): printed"),
    ],
    ids=range(16),
)
def test_a_faulty_file_gets_one_message_with_its_own_line(code, exit_code, said, tmp_path):
    (tmp_path / "mine.py").write_text(code)
    done = cli(
        "solve", "seating", "--model", "mine.py", "--time-limit", 1, stdin="..", cwd=tmp_path
    )
    assert (done.returncode, done.stdout) == (exit_code, "" if exit_code else "0\n")
    assert said in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    "command",
    [
        ["compare", "--method", "flow"],
        ["count"],
        ["explain"],
        ["export", "--to", "lp"],
        ["solve", "--all"],
    ],
    ids=" ".join,
)
def test_every_command_lays_a_broken_model_on_the_user_once(command, tmp_path):
    (tmp_path / "mine.py").write_text(HEAD + "    1 / 0")
    done = cli(command[0], "seating", "--example", "--model", "mine.py", *command[1:], cwd=tmp_path)
    assert (done.returncode, (done.stdout + done.stderr).count("ZeroDivisionError")) == (1, 1)
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "style", [it for it, (name, _) in styles.STYLES.items() if name == "seating"][:-1]
)
def test_a_model_in_any_style_is_solved_counted_and_explained(style):
    seatings = oracles.seatings(ROOM)
    comparison = cpsolve.compare("seating", ROOM, models=[style])
    assert (comparison.agree, comparison.best.value) == (True, 6)
    assert f"{style.__name__}/mip" in [it.method for it in comparison.answers]
    assert cpsolve.count("seating", ROOM, model=style) == len(seatings)
    assert cpsolve.count("seating", ROOM, "cpsat", model=style, pieces=2) == [
        *map(len, seatings)
    ].count(2)
    [shown] = cpsolve.explain("seating", ROOM, "cpsat", model=style).formulations
    parts = [part for group in shown.legend.groups for part in group.members]
    assert {cell for it in parts for cell in it.cells} >= set(oracles.holding(ROOM, "."))
    assert shown.lp_bound is not None


def test_a_wrong_model_is_the_users_fault_and_never_ours(tmp_path):
    done = cli("compare", "seating", "--example", "--method", "flow", "--model", WRONG)
    assert (done.returncode, "seating_model_wrong is wrong: it answers 4" in done.stdout) == (
        1,
        True,
    )
    counts = cpsolve.compare("count-cornfields", ["111"] * 3, models=[styles.clauses])
    assert (counts.wrong, counts.exit_code, len(counts.differ)) == ({}, Exit.WRONG, 2)


def test_a_solver_that_misses_the_optimum_is_not_the_models_fault():
    problem = find("seating")
    board = problem.reader.of_python(ROOM)
    posed = problem.pose(board, menu=user_models.menu_with(problem, RIGHT))
    method = posed.method("cpsat")
    right = run(posed, method, Limits())
    poor = replace(right, value=0, answer=Answer(np.zeros_like(board), in_model=InModel([], 0)))
    assert recheck_solver(method, poor, right.answer.solution, Limits()).exit_code == Exit.FAULT


@pytest.mark.usefixtures("no_plots")
def test_a_sweep_takes_a_model_and_does_not_resume_a_changed_one(tmp_path):
    (tmp_path / "mine.py").write_text(WRONG.read_text())
    sweep = (
        "bench",
        "seating",
        "--sizes",
        3,
        "--method",
        "mine",
        "--model",
        "mine.py",
        "--out",
        "out",
    )
    done = cli(*sweep, cwd=tmp_path)
    assert (done.returncode, done.stdout.startswith("mine is wrong")) == (1, True)
    (tmp_path / "mine.py").write_text(RIGHT.read_text())
    assert "different settings: models" in cli(*sweep, cwd=tmp_path).stderr


def test_our_model_comes_out_and_goes_back_with_side_constraints():
    m, x = cpsolve.model("seating", ROOM)
    m.add(sum(x[0, c] for c in range(3)) <= 1)
    result = cpsolve.solve("seating", ROOM, model=(m, x))
    assert (result.status, result.value, result[x[0, 0] + x[0, 2]]) == ("optimal", 5, 1)
    m.add(x[1, 0] + x[0, 1] == 2)
    result = cpsolve.solve("seating", ROOM, model=(m, x))
    assert (result.status, result.value, result.exit_code) == ("impossible", None, Exit.OK)
    assert not cpsolve.check("seating", ROOM, result)
    assert cpsolve.solve("seating", ROOM, model=cpsolve.model("seating", ROOM)).value == 6


@pytest.mark.parametrize("twin", ["cpsat", "cpsat-strips"])
def test_auxiliaries_do_not_inflate_a_count(twin):
    paper = ["12", "34"]
    pair = cpsolve.model("paper", paper, twin)
    cuttings = {tuple(it) for it in cpsolve.solutions("paper", paper, model=pair)}
    assert cpsolve.count("paper", paper, model=pair) == len(cuttings)
    assert len(cuttings) == 16 if twin == "cpsat" else len(cuttings) < 16  # a lone cell is across


def test_solutions_are_all_there_and_come_lazily():
    found = sorted(oracles.holding(it, "O") for it in cpsolve.solutions("seating", ROOM))
    assert found == sorted(map(list, oracles.seatings(ROOM)))
    endless = cpsolve.solutions("seating", ["." * 12] * 12)
    assert len({tuple(it) for it in islice(endless, 20)}) == 20


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_half_read_solutions_end_their_worker_once_when_they_are_collected():
    list(cpsolve.solutions("seating", [".."]))  # so that the worker is older than the iterator
    cycle = [cpsolve.solutions("seating", ["." * 12] * 12)]
    next(cycle[0])
    cycle.append(cycle)
    before = set(psutil.Process().children(recursive=True))
    del cycle
    gc.collect()
    assert before - set(psutil.Process().children(recursive=True))


def test_solve_all_prints_claims_that_check():
    done = cli("solve", "seating", "--all", stdin="..\n..")
    assert sorted(done.stdout.split("\n\n")) == ["", "2\n.O\n.O", "2\nO.\nO."]
    done = cli("solve", "seating", "--all", "--limit", 1, "--json", stdin="..\n..")
    assert cpsolve.check("seating", ["..", ".."], json.loads(done.stdout))
    assert "more than" in done.stderr


@pytest.mark.parametrize(
    ("output", "code"), [("O..", 0), ("1\nO..", 0), ("OO.", 1), ("2", 1), ("2\nO..", 1)]
)
def test_check_valid(output, code, tmp_path):
    (tmp_path / "room").write_text("...")
    assert (
        cli("check", "seating", tmp_path / "room", "-", "--valid", stdin=output).returncode == code
    )


def test_the_graph_is_plain_networkx_with_its_cells():
    graph = cpsolve.graph("seating", ROOM)
    assert type(graph) is nx.Graph
    assert [(it["row"], it["column"]) for it in graph.nodes.values()] == [
        it["cells"][0] for it in graph.nodes.values()
    ]
    assert len(graph) - len(nx.max_weight_matching(graph)) == 6


def test_a_bare_model():
    m = cp_model.CpModel()
    x = [m.new_bool_var("") for _ in range(3)]
    m.add_exactly_one(x)
    assert (cpsolve.count(m), cpsolve.count(m, over=x[:1]), cpsolve.solve(m).value) == (3, 2, 0)
    m.minimize(5 * x[0] + 2 * ~x[1] + 7)
    result = cpsolve.solve(m)
    assert (result.value, result[x[1]], result[~x[1]], result.solution) == (7, 1, 0, [0, 1, 0])
    assert isinstance(cpsolve.check(m, [1, 0, 0]).better, cpsolve.Result)
    assert "minimise 9 + 5·v0 − 2·v1" in str(cpsolve.explain(m))
    assert "v1 = 1" in cpsolve.explain(m).to_html()
    m.minimize(2**0.5 * x[0])
    assert cpsolve.solve(m).tolerance > 0


def test_a_constant_objective_and_over_by_brute_force():
    m = cp_model.CpModel()
    x, y = m.new_bool_var("x"), m.new_bool_var("y")
    m.add_bool_or(x, y)
    m.maximize(7)
    assert {it.value for it in cpsolve.compare(m).answers} == {7}
    assert cpsolve.count(m, method="brute", over=[x]) == 2
