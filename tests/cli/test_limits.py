"""A limit is kept, running out of it is no fault, and what was not proved is not called best."""

import json
from dataclasses import replace

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.problems import find
from cpsolve.problems.methods import named
from cpsolve.views.pages import explanation_page
from tests.support import cli

HARD = "steps = [[0, 1], [1, 0], [1, 2], [2, -1], [1, 1]]"


@pytest.mark.parametrize(
    "command", [["check", "-", "output"], ["stress", "--input", "-", "--", "true"]]
)
def test_the_reference_answer_has_a_limit_and_shows_progress(command, tmp_path):
    (tmp_path / "hard.toml").write_text(HARD)
    (tmp_path / "output").write_text("5")
    board = cli("generate", "hard.toml", "--size", 60, cwd=tmp_path).stdout
    done = cli(
        command[0], "hard.toml", "--reference-limit", 3.5, *command[1:], stdin=board, cwd=tmp_path
    )
    assert (done.returncode, done.stdout) == (3, "")
    assert "Still working" in done.stderr
    assert "reference limit of 3.5 s" in done.stderr


@pytest.mark.parametrize("method", ["flow", "networkx"])
def test_reach_is_decided_within_the_time_limit(method):
    rays = [[down, right] for down in range(1, 11) for right in range(-10, 10)]
    board = ["." * 70] * 70
    assert cpsolve.solve({"rays": rays}, board, method, time_limit=1e-3).status == "timeout"


def test_a_valid_model_that_is_called_invalid_has_run_out_of_time(monkeypatch):
    monkeypatch.setattr(cp_model.CpSolver, "solve", lambda *_: cp_model.MODEL_INVALID)
    paper = find("paper")
    built = paper.method("cpsat-strips").load()(paper.inputs.example())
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
    hasty = named(hard, "cpsat:stop_after_first_solution=true,linearization_level=0")
    explanation = cpsolve.explain(replace(hard, preferred=[hasty]), board, "flow")
    assert explanation.reference.status == "feasible"
    for shown in (str(explanation), explanation_page(explanation, "a board")):
        assert "Not proved the best" in shown
        assert "nothing does better" not in shown
