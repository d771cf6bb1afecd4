"""Other solvers by name and by their commands, in each command that takes a method."""

import json
from pathlib import Path

import pytest

import cpsolve
from cpsolve.engines import others
from tests.support import EXAMPLES, cli, every_problem, needs

FILES = {
    "f.cnf": "p cnf 3 2\n1 2 0\n-1 -2 0\n",
    "none.cnf": "p cnf 1 2\n1 0\n-1 0\n",
    "f.wcnf": "p wcnf 3 4 99\n99 1 2 0\n4 -1 0\n3 -2 3 0\n2 -3 0\n",
    "f.opb": "* #variable= 3 #constraint= 1\nmin: 3 x1 +2 x2 +4 x3;\n+2 x1 +1 x2 +3 x3 >= 3;\n",
}


@pytest.fixture(autouse=True)
def _among_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def results(*arguments):
    done = cli("compare", *arguments, "--json")
    return done.returncode, {own["method"]: own for own in json.loads(done.stdout)["results"]}


@every_problem
def test_all_agree_on_the_classics(problem):
    code, found = results(problem.name, "--example", "--method", "all")
    assert code == 0
    assert {found[name]["value"] for name in ("exact", "pumpkin", "rc2")} == {
        found["flow"]["value"]
    }
    assert found["exact"]["parameters"]["version"]
    counts = {
        cli("count", problem.name, "--example", "--method", name).stdout
        for name in ("ganak", "bitmask")
    }
    assert len(counts) == 1


@pytest.mark.parametrize("name", ["ganak", "pumpkin", "rc2", "pysat:cadical153"])
def test_each_counts(name):
    result = json.loads(
        cli("count", EXAMPLES / "queens.py", "--method", name, "--json", "--", 6).stdout
    )
    assert (result["value"], result["confirmed_by"]) == ("4", "bitmask")


def test_what_one_cannot_take_is_declined_by_name():
    Path("big.opb").write_text(f"+{2**40} x1 +{2**40 + 1} x2 >= 5;\n")
    result = cpsolve.solve("big.opb", method="pumpkin")
    assert (result.status, "in constraint 0 (linear) a number" in result.reason) == (
        "skipped",
        True,
    )
    assert "cannot take an objective" in cpsolve.solve("f.opb", method="pysat").reason


def test_one_that_is_missing_says_how_to_get_it(monkeypatch):
    assert "pip install 'cpmpy[gcs]'" in cpsolve.solve("f.cnf", method="gcs").reason
    monkeypatch.setattr(others, "_version", lambda package: "")
    assert "pip install '.[solvers]'" in cpsolve.solve("f.cnf", method="exact").reason


@pytest.mark.parametrize(
    ("program", "file", "status", "value"),
    [
        ("clasp {}", "f.wcnf", "optimal", "2"),
        ("clasp {}", "f.opb", "optimal", "4"),
        ("clasp {}", "f.cnf", "optimal", "0"),
        ("cadical -q {}", "f.cnf", "optimal", "0"),
        ("cadical -q {}", "none.cnf", "impossible", None),
    ],
)
def test_a_solvers_command(program, file, status, value):
    needs(program.split()[0])
    code, found = results(file, "--method", "cpsat", "--program", program)
    assert (code, found[program]["status"], found[program]["value"]) == (0, status, value)


@pytest.mark.parametrize(
    ("printed", "code", "said"),
    [
        ("s OPTIMUM FOUND\no 2\nv 011", 0, "2 answers agree"),
        ("s OPTIMUM FOUND\nv -1 -2 3 0", 1, "invalid solution"),
        ("s OPTIMUM FOUND\no 1\nv -1 2 3 0", 1, "1 is claimed, but the solution scores 2"),
        ("s OPTIMUM FOUND\nv 1 -2 -3 0", 1, "it answers 4"),
        ("s OPTIMUM FOUND", 1, "prints no `v` line"),
        ("s SATISFIABLE\nv 9 0", 1, "'9', which is no literal"),
        ("s UNSATISFIABLE", 1, 'it answers "impossible"'),
        ("hello", 1, "printed no `s` line"),
    ],
)
def test_a_command_is_held_to_what_it_prints(printed, code, said):
    Path("said").write_text(printed + "\n")
    done = cli(
        "compare",
        "f.wcnf",
        "--method",
        "cpsat",
        "--program",
        "sh -c 'cat said' {}".replace("said", str(Path("said").absolute())),
    )
    assert (done.returncode, said in " ".join(done.stdout.split())) == (code, True), done.stdout


def test_a_command_counts_and_keeps_to_the_time():
    assert cli("count", "f.cnf", "--program", "sh -c 'echo s mc 4'").stdout == "4\n"
    done = cli("solve", "f.cnf", "--program", "sh -c 'exec sleep 600'", "--time-limit", 0.5)
    assert (done.returncode, "timeout" in done.stderr) == (3, True)


@pytest.mark.usefixtures("no_plots")
def test_a_sweep_runs_them_and_resumes():
    needs("clasp")
    command = [
        "bench",
        "f.opb",
        "f.wcnf",
        "--method",
        "exact",
        "--program",
        "clasp {}",
        "--repeats",
        1,
        "--out",
        "out",
    ]
    assert cli(*command).returncode == 0
    again = cli(*command)
    assert (again.returncode, "already holds 4 runs" in again.stderr) == (0, True)
    assert "exact ran with version=" in again.stdout


def test_a_command_alone_gets_a_second_opinion():
    def says(line):
        return "--program", f"sh -c 'echo {line}'"

    right = cli("count", "f.cnf").stdout
    done = cli("count", "f.cnf", *says("s mc 77"))
    assert (done.stdout, "was wrong" in done.stderr) == (right, True)
    assert cli("solve", "f.wcnf", *says("s UNSATISFIABLE")).stdout.startswith("2\n")
    assert (
        "cannot be told of --over" in cli("count", "f.cnf", "--over", "x1", *says("s mc 4")).stderr
    )
