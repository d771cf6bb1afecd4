"""A limit is kept, running out of it is no fault, and what was not proved is not called best."""

import itertools
import json
import os
from dataclasses import replace
from types import SimpleNamespace

import pytest
from ortools.linear_solver import pywraplp
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.derive import duals
from cpsolve.jobs import solutions
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.running.child import Child
from cpsolve.running.limits import Limits
from cpsolve.solving.method import ByHand, Function, Method
from cpsolve.solving.run import run
from cpsolve.views.explanation.page import explanation_page
from tests.support import attempt, cli, gone

HARD = "steps = [[0, 1], [1, 0], [1, 2], [2, -1], [1, 1]]"


@pytest.mark.parametrize(
    "command", [["check", "-", "output"], ["stress", "--input", "-", "--", "true"]]
)
def test_the_reference_answer_has_a_limit_and_shows_progress(command, tmp_path, monkeypatch):
    monkeypatch.setattr("cpsolve.core.activity._FIRST_SECONDS", 0.5)
    (tmp_path / "hard.toml").write_text(HARD)
    (tmp_path / "output").write_text("5")
    board = cli("generate", "hard.toml", "--size", 60, cwd=tmp_path).stdout
    done = cli(
        command[0], "hard.toml", "--reference-limit", 2, *command[1:], stdin=board, cwd=tmp_path
    )
    assert (done.returncode, done.stdout) == (3, "")
    assert "Still working" in done.stderr
    assert "reference limit of 2 s" in done.stderr


@pytest.mark.parametrize("method", ["flow", "networkx"])
def test_reach_is_decided_within_the_time_limit(method):
    rays = [[down, right] for down in range(1, 11) for right in range(-10, 10)]
    board = ["." * 70] * 70
    assert cpsolve.solve({"rays": rays}, board, method, time_limit=1e-3).status == "timeout"


def stall(phase, here, marker):
    """Spin in native code, which no signal handler can interrupt, for far longer than the limit."""
    if phase == here:
        marker.write_text(str(os.getpid()))
        sum(range(10**9))
        marker.write_text("it was not stopped")


def stalling(phase, marker, board):
    def solve(seconds):
        stall(phase, "solve", marker)
        return Answer(None)

    stall(phase, "build", marker)
    return Reformulation({}, solve)


@pytest.mark.parametrize("phase", ["build", "solve"])
def test_the_time_limit_holds(phase, tmp_path):
    stall = ByHand(Function("tests.cli.test_limits:stalling", (phase, tmp_path / "marker")), "")
    paper = find("paper")
    result = run(paper.pose(paper.reader.example()), Method("stall", stall), Limits(1))
    assert result.status == "timeout"
    assert gone(int((tmp_path / "marker").read_text()))


def spiking(board):
    """Take memory and give it back, with the parent looking away."""
    assert b"x" * (300 << 20)
    return Reformulation({}, lambda seconds: Answer(None))


def test_a_peak_of_memory_between_two_looks_is_seen(monkeypatch):
    monkeypatch.setattr(Child, "memory_bytes", lambda self: 0)
    paper, spike = find("paper"), ByHand(Function("tests.cli.test_limits:spiking"), "")
    result = run(paper.pose(paper.reader.example()), Method("spike", spike), Limits(megabytes=200))
    assert result.reason == "out of memory: the limit is 200 MB"


@pytest.mark.parametrize(("seconds", "is_solved"), [(60, True), (0, False), (-0.1, False)])
def test_no_lp_is_solved_once_the_time_is_spent(seconds, is_solved, monkeypatch):
    kings = find("kings")
    built = attempt(kings, "cpsat", kings.reader.example())
    unproved = built.solve(None)
    solves = []
    solve = pywraplp.Solver.Solve
    monkeypatch.setattr(pywraplp.Solver, "Solve", lambda *given: solves.append(1) or solve(*given))
    certificate = built.checked(unproved, seconds).certificate
    relaxation = duals.relaxation(built.model, seconds)
    assert (bool(solves), bool(certificate), relaxation is not None) == (is_solved,) * 3


def test_a_valid_model_that_is_called_invalid_has_run_out_of_time(monkeypatch):
    monkeypatch.setattr(cp_model.CpSolver, "solve", lambda *_: cp_model.MODEL_INVALID)
    paper = find("paper")
    built = attempt(paper, "cpsat-strips", paper.reader.example())
    assert built.solve(0.001).solution is None


def test_no_short_limit_is_a_crash():
    board = cli("generate", "paper", "--size", 16).stdout.split()[2:]
    for limit in range(10, 40, 5):
        result = cpsolve.solve("paper", board, "cpsat-strips", time_limit=limit / 1000)
        assert result.status in ("timeout", "feasible", "optimal"), json.dumps(result.to_json())


def test_an_unproved_answer_is_not_called_the_best(tmp_path):
    (tmp_path / "hard.toml").write_text(HARD)
    board = cli("generate", "hard.toml", "--size", 30, cwd=tmp_path).stdout.split()[2:]
    hard = find(tmp_path / "hard.toml")
    hasty = hard.menu.named(
        hard.question, "cpsat:stop_after_first_solution=true,linearization_level=0"
    )
    menu = replace(hard.menu, solving=hard.menu.solving._replace(defaults=[hasty]))
    explanation = cpsolve.explain(replace(hard, menu=menu), board, "flow")
    assert explanation.reference.status == "feasible"
    for shown in (str(explanation), explanation_page(explanation, "a board")):
        assert "Not proved the best" in shown
        assert "nothing does better" not in shown


@pytest.mark.parametrize("words", [("sample", "-n", 10**6), ("solve", "--all")])
def test_a_long_list_keeps_to_its_time_limit(words, tmp_path, monkeypatch):
    formula = tmp_path / "f.cnf"
    formula.write_text("p cnf 40 1\n1 0\n")
    ticks = itertools.count(step=10)  # as if printing each one took ten seconds
    monkeypatch.setattr(solutions, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    done = cli(words[0], formula, *words[1:], "--time-limit", 25)
    assert (done.returncode, done.stdout.count("satisfiable")) == (3, 2)
