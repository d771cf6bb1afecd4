"""A script, an LP file and a proto in real workers, since forked ones hide a missing import."""

import json

import pytest

from tests.support import cli_process

SCRIPT = """
from ortools.sat.python import cp_model
m = cp_model.CpModel()
m.maximize(m.new_int_var(0, 7, "x"))
"""
LP = "Maximize\n obj: x\nSubject To\n c: x <= 7\nBounds\n x <= 9\nGeneral\n x\nEnd\n"
PROTO = """
variables { name: "x" domain: [0, 7] }
objective { vars: 0 coeffs: -1 scaling_factor: -1 }
"""
FILES = {"m.py": SCRIPT, "m.lp": LP, "m.pbtxt": PROTO}


@pytest.mark.parametrize("name", FILES)
def test_the_real_command_solves_it(name, tmp_path):
    (tmp_path / name).write_text(FILES[name])
    done = cli_process("solve", name, "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["value"] == "7"
