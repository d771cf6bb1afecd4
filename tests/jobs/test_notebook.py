"""The API as a notebook uses it."""

import numpy as np
import pytest

import cpsolve
from cpsolve.core.errors import InputError
from tests import styles


def test_a_sweep_has_flat_records_and_draws_itself():
    sweep = cpsolve.bench(
        "seating", np.array([2, 3]), ["flow"], models=[styles.inequalities], repeats=np.int64(1)
    )
    assert [(it["method"], it["rows"]) for it in sweep.records if it["method"] == "flow"] == [
        ("flow", 2),
        ("flow", 3),
    ]
    assert len({tuple(it) for it in sweep.records}) == 1
    assert not any(isinstance(it, dict | list) for row in sweep.records for it in row.values())
    assert "largest solved" in repr(sweep)
    assert all(it in sweep._repr_html_() for it in ("<svg", "<table", "inequalities"))


def test_a_generated_board_is_one_that_the_verbs_take():
    rows = cpsolve.generate("paper", (2, 3), seed=np.int64(5))
    assert (len(rows), len(rows[0]), rows) == (2, 3, cpsolve.generate("paper", (2, 3), seed=5))
    assert cpsolve.export("paper", rows, "svg").startswith("<svg")
    assert cpsolve.solve("tsp", cpsolve.generate("tsp", 4)).final


def test_values_are_taken_as_users_have_them():
    board = ["...."] * 4
    assert cpsolve.count("queens", board, pieces=np.int64(4), mod=np.int32(1000)) == 2
    assert cpsolve.solve({"steps": np.array([[0, 1], [1, 0]])}, board).value == 8
    assert cpsolve.check("seating", ["..."], 2.0)
    assert cpsolve.solve(
        "seating", board, memory_limit=np.int32(4096), time_limit=np.float32(60)
    ).final
    for drawing in ([[1, 0, 1]], np.array([[True, False, True]]), [["O", ".", "O"]]):
        assert cpsolve.check("seating", ["..."], drawing)
    assert not cpsolve.check("seating", ["..."], np.array([[1, 1, 0]]))
    for inexact in (2.5, 2.0**53):
        with pytest.raises(InputError, match="whole float"):
            cpsolve.check("seating", ["..."], inexact)


def test_a_function_may_return_a_drawing_and_a_report_has_each_key_of_its_json():
    assert cpsolve.stress("seating", lambda it: cpsolve.solve("seating", it).solution, runs=10)
    stressed = cpsolve.stress("seating", lambda it: np.array([list(row) for row in it]) == ".")
    assert (stressed.verdict, stressed.input) == ("wrong-answer", "1\n1 2\n..\n")
    assert "an invalid solution" in stressed.reason
    assert "1 2\n  .." in str(stressed)
    for report in (stressed, cpsolve.audit("seating", max_size=1)):
        assert all(hasattr(report, key) for key in report.to_json())
