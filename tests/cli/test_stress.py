"""Real programs, compiled and run."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import (
    CPSOLVE,
    EXAMPLES,
    cli,
    cli_process,
    cpsolve_after,
    gone,
    needs,
    start_cli,
    wait_for,
)

ZERO = {
    "zero.c": ("gcc", '#include <stdio.h>\nint main(void) { puts("0"); }'),
    "zero.rs": ("rustc", 'fn main() { println!("0"); }'),
    "zero.kt": ("kotlinc", "fun main(args: Array<String>) { println(0) }"),
    "zero.java": (
        "javac",
        "package a.b; // class Decoy\nclass Helper {}\npublic class Solution { static class In {}\n"
        "public static void main(String[] a) { System.out.println(0); } }",
    ),
}
HANGS = """
import os, subprocess, sys, time
sleep = [sys.executable, "-c", "import time; time.sleep(600)"]
children = [subprocess.Popen(sleep, start_new_session=away).pid for away in (False, True)]
with open(sys.argv[1], "a") as file:
    print(os.getpid(), *children, file=file)
time.sleep(600)
"""


def stress_json(*arguments, **options):
    done = cli("stress", "--json", *arguments, **options)
    return done.returncode, json.loads(done.stdout)


def python(code):
    return "--", sys.executable, "-S", "-c", code


@pytest.mark.parametrize("name", ["seating.cpp", "bishops.cpp", "paper.cpp", "bishops.py"])
def test_right_examples_pass(name):
    needs("g++")
    code, report = stress_json(name.split(".")[0], "--runs", 40, "--jobs", 2, EXAMPLES / name)
    assert (code, report["verdict"], report["runs"]) == (0, "passed", 40)


def test_a_failure_is_saved_and_its_replay_fails_again(tmp_path):
    shutil.copy(EXAMPLES / "seating_wrong.py", tmp_path / "my 'best'.py")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/failing-1.in").write_text("mine")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for saving in ([], ["--save", "out"]):
        done = cli("stress", "seating", "my 'best'.py", *saving, cwd=tmp_path)
        assert done.returncode == 1
        assert "tables are not cleared between boards" in done.stdout
        replay = done.stdout.split("Replay: ")[1]
        again = subprocess.run(
            replay, shell=True, cwd=tmp_path, env=os.environ | path, capture_output=True, text=True
        )
        assert again.stdout.startswith("Wrong answer in run 1, on 1×1 + 1×1.")
    assert sorted(it.name for it in tmp_path.iterdir()) == ["my 'best'.py", "out"]
    assert (tmp_path / "out/failing-1.in").read_text() == "mine"
    assert cli("check", "seating", *sorted(tmp_path.glob("out/failing-2.*"))).returncode == 0


@pytest.mark.parametrize("name", ZERO)
def test_each_language_builds_and_runs(name, tmp_path):
    needs(ZERO[name][0])
    (tmp_path / name).write_text(ZERO[name][1], encoding="utf-8-sig")
    code, report = stress_json("paper", "--input", "-", name, stdin="1 1 7", cwd=tmp_path)
    assert (code, report["expected"], report["got"]) == (1, ["7"], ["0"])
    assert [it.name for it in tmp_path.iterdir()] == [name]


def test_a_program_is_held_to_the_memory_limit(tmp_path):
    (tmp_path / "a.py").write_text(
        "import time\nhoard = b'x' * (200 << 20)\ntime.sleep(20)\nprint(7)"
    )
    options = ("--memory-limit", 100, "--time-limit", 60, "--input", "-")
    _, report = stress_json("paper", *options, "a.py", stdin="1 1 7", cwd=tmp_path)
    assert report["reason"] == "out of memory: the limit is 100 MB"


def test_a_compile_error_and_a_missing_toolchain(tmp_path):
    needs("g++")
    (tmp_path / "a.cpp").write_text("int main() { return oops; }")
    done = cli("stress", "paper", "a.cpp", cwd=tmp_path)
    assert done.returncode == 2
    assert "a.cpp does not compile" in done.stderr
    assert "a.cpp:1:" in done.stderr
    (tmp_path / "a.py").write_text("print(1")
    assert "a.py does not compile" in cli("stress", "paper", "a.py", cwd=tmp_path).stderr
    done = cli_process("stress", "paper", "a.cpp", cwd=tmp_path, env=os.environ | {"PATH": ""})
    assert (done.returncode, "no C++ toolchain" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("code", "verdict", "shown"),
    [
        ("print('five')", "bad-output", "'five' is not a plainly written integer"),
        ("pass", "bad-output", "holds nothing"),
        ("print(1, 2)", "bad-output", "holds 2 words"),
        ("print('Case #2: 1')", "bad-output", "labelled 'Case #2:'"),
        ("while True: print('1' * 999)", "bad-output", "more than 1 MB"),
        ("raise KeyError('lost')", "runtime-error", "KeyError: 'lost'"),
        ("import os; os.abort()", "runtime-error", "signal 6"),
        ("print('\\x1b[2J[bold]')", "bad-output", r"  \x1b[2J[bold]"),
    ],
)
def test_kinds_of_failure(code, verdict, shown):
    assert stress_json("paper", *python(code))[1]["verdict"] == verdict
    done = cli("stress", "paper", *python(code))
    assert (done.returncode, shown in done.stdout, "\x1b" in done.stdout) == (1, True, False)


def test_code_jam_labels_unread_input_and_a_lingering_child_are_fine():
    code = "import os, time; print('Case #1: 0', flush=True); os.fork() or time.sleep(600)"
    room = "500 500\n" + ("x" * 500 + "\n") * 500
    assert stress_json("seating", "--input", "-", *python(code), stdin=room)[0] == 0


def test_the_stack_is_large_from_the_start():
    done = cli("stress", "paper", "--input", "-", "--", "sh", "-c", "ulimit -s", stdin="1 6 524288")
    assert done.returncode == 0


def test_a_time_out_leaves_no_process(tmp_path):
    code, report = stress_json("paper", "--time-limit", 1, *python(HANGS), tmp_path / "pids")
    assert (code, report["verdict"], report["runs"]) == (1, "time-limit", 1)
    pids = (tmp_path / "pids").read_text().split()
    assert pids
    assert wait_for(lambda: all(gone(int(pid)) for pid in pids), 10)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_no_process(jobs, tmp_path):
    record = tmp_path / "pids"
    command = start_cli(
        "stress", "paper", "--time-limit", 600, "--jobs", jobs, *python(HANGS), record
    )
    wait_for(lambda: record.exists() and len(record.read_text().split()) == 3 * jobs)
    command.send_signal(signal.SIGINT)
    assert command.communicate(timeout=30) == (b"", b"")
    assert command.returncode == 130
    assert wait_for(lambda: all(gone(int(pid)) for pid in record.read_text().split()), 10)


@pytest.mark.parametrize(
    ("program", "code", "shown"),
    [
        ("echo 121", 0, "2 answers agree"),
        (
            "echo 112",
            1,
            "echo 112 is wrong: it answers 112, but the certificate from flow proves 121",
        ),
        ("echo 999", 1, "echo 999 is wrong"),
        ("false", 1, "false is wrong: ended with exit code 1"),
        ("sleep 600", 3, "timeout"),
    ],
)
def test_compare_with_a_program(program, code, shown):
    options = ("--example", "--method", "flow", "--time-limit", 1, "--program", program)
    done = cli("compare", "paper", *options)
    assert (done.returncode, shown in done.stdout) == (code, True)


ECHO = (
    '#include <cstdio>\n#include <vector>\nint main() { int n, d; scanf("%d %d %d", &n, &n, &d);\n'
)


@pytest.mark.parametrize(
    ("line", "verdict", "said"),
    [
        ("static int a[2][7]; a[0][d] = 1;", "runtime-error", "a.cpp, line 4: index 7 out of"),
        ("int *a = new int[7]; a[d] = 1;", "runtime-error", "a.cpp, line 4: heap-buffer-overflow"),
        (
            "std::vector<int> a(7); a.reserve(9); a[d] = 1;",
            "runtime-error",
            "a.cpp, line 4: contai",
        ),
        ("static int a[7][2]; int *end = &a[d][0];", "passed", "undefined behaviour at a.cpp"),
        ("std::vector<int> a(7); int *end = &a[d]; n <<= 9 * d;", "passed", "shift exponent"),
        ("n = d * 2000000000;", "passed", "undefined behaviour at a.cpp, line 4: signed integer"),
    ],
)
def test_an_access_out_of_bounds_fails_though_the_answer_is_right(line, verdict, said, tmp_path):
    needs("g++")
    (tmp_path / "a.cpp").write_text(f'{ECHO}{line}\nprintf("%d", d); }}')
    _, report = stress_json("paper", "--input", "-", "a.cpp", stdin="1 1 7", cwd=tmp_path)
    assert report["verdict"] == verdict
    assert said in (report["reason"] or report["notes"][0])


@pytest.mark.parametrize("armed", [True, False])
def test_nothing_outlives_a_killed_parent(armed, tmp_path):
    """Unarmed, the parent is killed just after it has started the program, and before all else."""
    stalling = cpsolve_after("import fcntl, time; fcntl.fcntl = lambda *_: time.sleep(600)")
    record, program = tmp_path / "pids", CPSOLVE if armed else stalling
    arguments = ["stress", "paper", "--time-limit", "600", *python(HANGS), record]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*program, *arguments], env=environment) as parent:
        wait_for(lambda: record.exists() and len(record.read_text().split()) == 3)
        parent.kill()
    assert wait_for(lambda: all(gone(int(pid)) for pid in record.read_text().split()), 20)
    assert wait_for(lambda: list(tmp_path.iterdir()) == [record], 20)


def test_a_wrong_answer_comes_with_the_overflow_behind_it(tmp_path):
    needs("g++")
    source = tmp_path / "a.cpp"
    source.write_text(
        '#include <cstdio>\nint main() { int n; scanf("%d", &n);\nprintf("%d", 2147483647 + n); }'
    )
    done = cli("stress", "assignment", source)
    assert (done.returncode, "line 3: signed integer overflow" in done.stdout) == (1, True)
