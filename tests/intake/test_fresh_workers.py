"""Real workers, since forked ones hide a missing import and are given their settings."""

import json
import os

import pytest

from tests.support import cli_process, cpsolve_after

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


def test_a_worker_has_its_parents_path_one_thread_and_fixed_hashes(tmp_path):
    library, scripts = tmp_path / "library", tmp_path / "scripts"
    library.mkdir()
    scripts.mkdir()
    (library / "only_on_the_parents_path.py").touch()
    (tmp_path / "random.py").write_text("raise SystemExit('the current folder was searched')")
    checks = """
import os, sys
import only_on_the_parents_path
assert os.environ["OPENBLAS_NUM_THREADS"] == "1"
assert not sys.flags.hash_randomization
"""
    (scripts / "m.py").write_text(checks + SCRIPT)
    python, *arguments = cpsolve_after(f"import sys; sys.path.append({str(library)!r})")
    ours = ("OPENBLAS_NUM_THREADS", "PYTHONHASHSEED")
    environment = {name: value for name, value in os.environ.items() if name not in ours}
    program = [python, "-P", *arguments]
    done = cli_process("solve", "scripts/m.py", program=program, cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[0] == "7"
