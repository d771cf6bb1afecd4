"""Scripts that solve more than once, and what they may not do as they run on."""

from pathlib import Path

import pytest

import cpsolve
from tests.support import cli

START = """import os, pathlib, sqlite3, subprocess
from ortools.sat.python import cp_model
m, solver = cp_model.CpModel(), cp_model.CpSolver()
x = m.new_int_var(0, 9, "x")
m.maximize(x)
"""
TWO_STAGES = f"{START}solver.solve(m)\n{{}}\nm.add(x < solver.value(x))\nsolver.solve(m)\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(text):
    Path("s.py").write_text(text)
    return "s.py"


def test_several_models_are_listed_and_one_can_be_picked():
    done = cli("solve", script(TWO_STAGES.format("m.add_hint(x, 9); solver.solve(m)")))
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[1:] == [
        "  call 1: s.py, line 6 (solver.solve(m))",
        "  call 3: s.py, line 9 (solver.solve(m))",
    ]
    assert [cli("solve", "s.py", "--solve", at).stdout[0] for at in (1, "last")] == ["9", "8"]
    assert cpsolve.solve(cpsolve.load("s.py", solve="last")).value == 8


@pytest.mark.parametrize(
    "ending",
    [
        "for most in (5, 4):\n    m.add(x <= most)\n    solver.solve(m)",
        "def f(most):\n    m.add(x <= most)\n    solver.Solve(m)\nf(5), f(4)",
        "def f(most):\n    m.add(x <= most)\n    solver.Solve(m)\nlist(map(f, (5, 4)))",
        "class A:\n def __init__(s, most):\n  m.add(x <= most)\n  solver.solve(m)\nA(5), A(4)",
        "def f(most):\n    m.add(x <= most)\n    return solver.solve(m)\nmax((5, 4), key=f)",
        "go = solver.solve\ngo(m)\nm.add(x < 5)\ngo(m)",
        "solver.solve(m)\nopen('a', 'w')\nm.add(x < 5)\nif os.path.exists('a'): solver.solve(m)",
    ],
)
def test_a_later_call_is_seen_however_it_comes(ending):
    assert "more than one model" in cli("solve", script(START + ending)).stderr


def test_a_script_with_a_file_in_its_memory_does_not_run_on():
    Path("kept").write_text("old")
    mapping = "import mmap\nfile = open('kept', 'r+b')\nkept = mmap.mmap(file.fileno(), 0)\n"
    done = cli("solve", script(mapping + TWO_STAGES.format("kept[:] = b'new'")))
    assert ("mapped for writing" in done.stderr, Path("kept").read_text()) == (True, "old")


def test_calls_on_one_model_are_one():
    done = cli("solve", script(f"{START}for seed in range(3):\n    solver.solve(m)"))
    assert (done.stdout, done.stderr) == ("9\nx = 9\n", "")


def test_why_takes_the_first_call_that_has_no_solution():
    name = script(
        TWO_STAGES.format("") + "m.add(x > 8)\nsolver.solve(m)\nm.add(x > 9)\nsolver.solve(m)"
    )
    with pytest.warns(UserWarning, match="this is call 3"):
        assert [each["line"] for each in cpsolve.why(name).constraints] == [8, 10]


@pytest.mark.parametrize(
    ("change", "is_followed"),
    [
        ("open('kept', 'w').write('new')", True),
        ("pathlib.Path('kept').write_text('5'); assert open('kept').read() == '5'", True),
        ("open('kept', 'a').write('!'); assert open('kept').read() == 'old!'", True),
        ("os.makedirs('out/plans'); open('out/plans/a', 'w')", True),
        ("log.write('new'); log.flush()", True),
        ("m.export_to_file('kept')", True),
        ("import glob; assert 'kept' in glob.glob('*')", True),
        ("open('new', 'w'); os.listdir()", False),
        ("raise SystemExit('no plan')", False),
        ("import fractions, xml.dom.minidom", True),
        ("os.remove('kept')", False),
        ("os.rename('kept', 'moved')", False),
        ("os.open('kept', os.O_WRONLY | os.O_TRUNC)", False),
        ("os.system('echo new > kept')", False),
        ("subprocess.run(['rm', 'kept'])", False),
        ("sqlite3.connect('plans.db').execute('create table t (a)')", False),
        ("import ctypes; assert ctypes.CDLL(None).fopen(b'kept', b'w')", False),
    ],
)
def test_a_script_that_runs_on_changes_no_file(change, is_followed):
    Path("kept").write_text("old")
    done = cli("solve", script("log = open('kept', 'a')\n" + TWO_STAGES.format(change)))
    assert ("more than one model" in done.stderr) == is_followed
    assert ("any later one went unseen" in done.stderr) != is_followed
    assert cli("solve", "s.py", "--solve", "last").stdout[:1] == ("8" if is_followed else "")
    assert {path.name for path in Path().iterdir()} == {"kept", "s.py"}
    assert Path("kept").read_text() == "old"


@pytest.mark.parametrize(
    "ending",
    [
        "try:\n m.add(x <= int(open('cap').read()))\n solver.solve(m)\nexcept OSError:\n pass",
        "def never():\n    solver.solve(m)",
    ],
)
def test_a_script_that_never_reaches_its_call_is_refused(ending):
    done = cli("solve", script(START + ending))
    assert (done.returncode, done.stdout) == (2, "")
    assert "ended before it called CP-SAT" in done.stderr
    assert cli("solve", "s.py:m").stdout == "9\nx = 9\n"
