"""Helpers that several test files use."""

import io
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from unittest import mock

import psutil
import pytest

from cpsolve.cli import commands
from cpsolve.contest.catalogue import CLASSICS, find
from cpsolve.contest.grid.reading import as_board
from cpsolve.running.limits import Limits
from cpsolve.solving.attempt import Attempt
from cpsolve.solving.run import run

ROOT = Path(__file__).parent.parent
CASES = Path(os.environ.get("CPSOLVE_CASES", ROOT.parent / "shared" / "cases"))
EXAMPLES = ROOT / "docs" / "examples"
BUILT_IN = tuple(map(find, CLASSICS))
PROBLEMS = (*BUILT_IN, *map(find, ("knights", "rooks", "kings", "queens", "weighted-luogu-2774")))
PROBLEMS += (
    find(
        {
            "name": "weighted-rooks",
            "rays": [[0, 1], [1, 0]],
            "format": {"weights": [0, 9], "wall": "#"},
        }
    ),
)
THOROUGH = bool(os.environ.get("CPSOLVE_THOROUGH"))
CPSOLVE = [sys.executable, "-m", "cpsolve"]

needs_cases = pytest.mark.skipif(
    not CASES.is_dir(), reason="the judges' files are not in ../shared/cases or $CPSOLVE_CASES"
)
every_problem = pytest.mark.parametrize("problem", BUILT_IN, ids=lambda problem: problem.name)
every_method = pytest.mark.parametrize(
    ("problem", "method"),
    [
        pytest.param(problem, method, id=f"{problem.name}-{method.name}")
        for problem in BUILT_IN
        for method in problem.menu.solving.listed
    ],
)


def seeds(count):
    """The seeds of a property test: the first quarter of them, or all in a thorough run."""
    return range(count if THOROUGH else max(count // 4, 1))


def some(cases, one_in):
    """Cases spread evenly over a long list, from its first; all of them in a thorough run."""
    return list(cases)[:: 1 if THOROUGH else one_in]


def needs(tool):
    return shutil.which(tool) or pytest.skip(f"{tool} is not on PATH")


def attempt(problem, name, board):
    """The board in the form of the method of this name, in this process."""
    method = problem.menu.named(problem.question, name)
    return Attempt(method, board, problem.question, problem.rules, None)


def solved(problem, method, rows, seconds=60):
    return run(problem.pose(as_board(rows, problem.reader.format)), method, Limits(seconds))


def cli(*arguments, stdin="", cwd=".", merged=False):
    """The command, run in this process so that it finds workers that have their imports.

    If `merged`, its two streams are one, as in a terminal.
    """
    typed = stdin if isinstance(stdin, bytes) else stdin.encode()
    given = io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8")
    output, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "oe")
    errors = output if merged else errors
    with chdir(cwd), mock.patch.multiple(sys, stdin=given, stdout=output, stderr=errors):
        code = commands.run(list(map(str, arguments)))
    printed, told = (stream.buffer.getvalue().decode() for stream in (output, errors))
    return subprocess.CompletedProcess(arguments, int(code), printed, told)


def without_plots():
    """In this block matplotlib seems absent, which spares a sweep its drawing."""
    return mock.patch("cpsolve.views.bench.report.find_spec", return_value=None)


def cpsolve_after(setup):
    """The command, to use in place of `CPSOLVE`, once this Python has been run."""
    return [sys.executable, "-c", f"{setup}; from cpsolve.cli import main; main()"]


def cli_process(*arguments, program=CPSOLVE, stdin="", timeout=300, **options):
    """The real command, in a process of its own."""
    command = [*program, *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, timeout=timeout, **options
    )


def start_cli(*arguments, program=CPSOLVE, **options):
    command = [*program, *map(str, arguments)]
    # A suite that was started in the background would hand on an ignored Ctrl-C.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def wait_for(condition, seconds=60):
    """The condition's first true value. The bound only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def cluster_worker_of(pid, cluster):
    """The cluster's worker that started this process. An orphan's parent is not ours to kill."""
    worker = psutil.Process(pid).parent()
    assert worker.pid in [nanny.pid for nanny in cluster.workers.values()]
    return worker


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
