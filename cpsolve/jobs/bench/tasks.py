"""The work that a sweep hands to a local thread or a cluster's worker: plain data in and out."""

import os
import platform
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from cpsolve.core.errors import NoVerdictError
from cpsolve.core.grid import Board
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.text import decimal
from cpsolve.jobs.bench.folder import Record
from cpsolve.jobs.bench.plan import Contender
from cpsolve.jobs.solve import reference
from cpsolve.jobs.subjects import program_result
from cpsolve.running.limits import Limits, machine_memory
from cpsolve.running.methods import run
from cpsolve.running.programs import Submission, kept


def build(program: Submission) -> None:
    kept(program)


def expected_answer(problem: Problem, board: Board, limits: Limits) -> tuple[int, bool] | None:
    """The board's answer and whether it is certified. It gets more room than the contenders."""
    try:
        result = reference(problem, board, max(60, 3 * (limits.seconds or 0)))
    except NoVerdictError:
        return None
    return result.value or 0, result.status == "certified"


def timed_run(
    problem: Problem,
    contender: Contender,
    board: Board,
    limits: Limits,
    expected: tuple[int, bool] | None,
) -> Record:
    if isinstance(contender, Method):
        result = run(problem, contender, board, limits, isolated=True)
    else:
        result = program_result(problem, kept(contender), board, limits)
    return outcome(result, expected)


def outcome(result: Result, expected: tuple[int, bool] | None) -> Record:
    """The part of a record that tells how a run ended, and where."""
    value, wrong = result.value, result.at_fault
    if expected and value is not None:
        wrong = value != expected[0] if result.final else value > expected[0]
    checked_by = None if not expected else "certificate" if expected[1] else "reference run"
    return {
        "status": result.status,
        "value": None if value is None else decimal(value),
        "expected": decimal(expected[0]) if expected else None,
        "checked_by": checked_by,
        "wrong": wrong,
        "reason": result.reason,
        "seconds": round(result.seconds, 6) if result.final else None,
        **result.cost.to_json(),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **_surroundings(),
    }


@cache
def _surroundings() -> dict[str, Any]:
    versions, processor = {"python": platform.python_version()}, platform.machine()
    for library in ("cpsolve", "numpy", "ortools", "networkx"):
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            processor = model[1]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    machine = {
        "system": platform.system(),
        "processor": processor,
        "cores": cores,
        "memory_bytes": machine_memory(),
    }
    return {"versions": versions, "machine": machine}
