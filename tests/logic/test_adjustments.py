"""Repairs that can be acted on, and results that can be read."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import InputError
from tests.support import cli

DEMAND = """\
from ortools.sat.python import cp_model
m = cp_model.CpModel()
w = [[m.new_bool_var(f"w[{p},{s}]") for s in range(2)] for p in range(3)]
def rule(literals):
    m.add(sum(literals) <= 1)
for row in w:
    rule(row)
for shift in zip(*w):
    present = m.new_int_var(2, 3, "")
    m.add(present == sum(shift))
"""


def changes(report):
    return [(own["from"], own["to"]) for own in report.adjustments]


def test_a_horizon_is_one_number():
    m = cp_model.CpModel()
    starts = [m.new_int_var(0, 50, f"start[{job}]") for job in range(4)]
    m.add_no_overlap(m.new_fixed_size_interval_var(start, 20, "") for start in starts)
    assert changes(cpsolve.why(m)) == [("50", "60")]
    assert changes(cpsolve.why(m, keep=["start"])) == []


def test_both_sides_of_a_domain_may_take_part():
    m = cp_model.CpModel()
    m.add_all_different(m.new_int_var(1, 3, f"x{at}") for at in range(4))
    assert "x0 in 1..3" in str(cpsolve.why(m))


def test_what_is_kept_is_not_touched():
    m = cp_model.CpModel()
    x = [m.new_bool_var(f"x[{at}]") for at in range(6)]
    m.add(sum(x) >= 5).with_name("demand")
    m.add(-sum(x) >= -3).with_name("room")
    for kept, other, change in (("demand", "room", ("3", "5")), ("room", "demand", ("5", "3"))):
        report = cpsolve.why(m, keep=[kept])
        assert ([own["name"] for own in report.repair], changes(report)) == ([other], [change])
    report = cpsolve.why(m, keep=["demand", "room"])
    assert (report.repair, report.adjustments) == ([], [])
    with pytest.raises(InputError, match="nothing to keep at 'rooms'"):
        cpsolve.why(m, keep=["rooms"])


def test_an_unnamed_variable_and_a_helper_go_by_their_lines(tmp_path):
    script = tmp_path / "demand.py"
    script.write_text(DEMAND + "cp_model.CpSolver().solve(m)\n")
    report = json.loads(cli("why", script, "--json").stdout)
    assert [(own["line"], own["from"], own["to"]) for own in report["adjustments"]] == [
        (9, "2", "1")
    ]
    assert report["domains"] == ["<demand.py:9>[0]", "<demand.py:9>[1]"]
    assert report["constraints"][0]["caller"] == "demand.py:7  rule(row)"
    kept = json.loads(cli("why", script, "--json", "--keep", "demand.py:9").stdout)
    assert [(own["line"], own["from"], own["to"]) for own in kept["adjustments"]] == [(5, "1", "2")]


def test_one_line_turns_lines_on(tmp_path):
    script = tmp_path / "cell.py"
    asking = "print(sorted({own['line'] for own in cpsolve.why(m).constraints}))"
    script.write_text(f"import cpsolve; cpsolve.record_lines()\n{DEMAND}{asking}\n")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout == "[6, 11]\n"


def test_a_result_reads_many_variables_at_once():
    m = cp_model.CpModel()
    x = m.new_int_var_series("x", pd.Index(["a", "b"]), 0, 3)
    m.maximize(x["a"] - x["b"])
    result = cpsolve.solve(m)
    assert result[x].to_dict() == result[dict(x)] == {"a": 3, "b": 0}
    assert result[[[x["a"], x["b"] + 1], (0, 7)]] == [[3, 1], [0, 7]]
    with pytest.raises(InputError, match="None is no variable"):
        result[[None]]
    assert result[np.array([list(x)])].tolist() == [[3, 0]]
    assert str(result) == result.output
