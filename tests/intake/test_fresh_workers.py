"""Each reader in a worker that has imported nothing yet. Forked workers hide a missing import."""

import json

import pytest
from ortools.sat.python import cp_model

from tests.support import cli_process

SCRIPT = """
from ortools.sat.python import cp_model
m = cp_model.CpModel()
m.maximize(m.new_int_var(0, 7, "x"))
"""
LP = "Maximize\n obj: x\nSubject To\n c: x <= 7\nBounds\n x <= 9\nGeneral\n x\nEnd\n"


def saved_proto():
    m = cp_model.CpModel()
    m.maximize(m.new_int_var(0, 7, "x"))
    return str(m.proto)


@pytest.mark.parametrize("name", ["m.py", "m.lp", "m.pbtxt"])
def test_the_real_command_solves_it(name, tmp_path):
    (tmp_path / name).write_text({"m.py": SCRIPT, "m.lp": LP, "m.pbtxt": saved_proto()}[name])
    done = cli_process("solve", name, "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["value"] == "7", done.stderr
