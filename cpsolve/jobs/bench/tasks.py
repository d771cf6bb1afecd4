"""The work that a sweep hands to a local thread or a cluster's worker: plain data in and out."""

import os
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Submission, kept
from cpsolve.contest.subjects import program_results
from cpsolve.core.errors import NoVerdictError
from cpsolve.core.exact import Number
from cpsolve.core.text import decimal
from cpsolve.core.types import Instance
from cpsolve.jobs.bench.folder import Record
from cpsolve.jobs.bench.plan import Contender
from cpsolve.jobs.recheck import recheck_solver
from cpsolve.jobs.reference import reference
from cpsolve.running.limits import Limits, machine_memory
from cpsolve.solving.method import Method, ModelLoader
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Result
from cpsolve.solving.run import MEASURED, require_loadable, run

_LEAST_SECONDS = 5.0  # for a reference answer


def build(theirs: Submission | ModelLoader) -> Sequence[str]:
    """Any warnings. Raises what a user's program or model does as it is compiled or imported."""
    if isinstance(theirs, Submission):
        return kept(theirs).warnings
    require_loadable(theirs)
    return ()


class Expected(NamedTuple):
    """The reference answer to one board, against which the contenders are checked."""

    text: str
    value: Number | None
    certified: bool
    solution: Any


def expected_answers(cases: Sequence[Posed], limits: Limits) -> list[Expected | None]:
    """The reference answer to each board, or None where none was found in time."""
    return [_expected(case, limits) for case in cases]


def _expected(posed: Posed, limits: Limits) -> Expected | None:
    """The reference gets more room than the contenders."""
    try:
        result = reference(posed, max(_LEAST_SECONDS, 6 * (limits.seconds or 0)))
    except NoVerdictError:
        return None
    return Expected(
        result.text, result.value, result.proved, result.answer and result.answer.solution
    )


def timed_run(
    problem: Problem | None,
    contender: Contender,
    cases: Sequence[Posed],
    limits: Limits,
    expected: Sequence[Expected | None],
) -> Record:
    """Run one contender once, and give the record of how it did against the expected answers."""
    if isinstance(contender, Method):
        result = run(cases[0], contender, limits, MEASURED)
        if expected[0] and expected[0].solution is not None:
            result = recheck_solver(contender, result, expected[0].solution, limits)
        return outcome(result, expected[0])
    assert problem is not None  # only a problem has programs
    boards = [case.instance for case in cases]
    records = list(map(outcome, program_results(problem, kept(contender), cases, limits), expected))

    def concern(numbered: tuple[int, Record]) -> tuple[bool, bool]:
        _, record = numbered
        return record["wrong"], not record["checked_by"]

    # It was one run, so one record is kept: the first wrong board's, or the least well checked.
    case, record = max(enumerate(records, 1), key=concern)
    at_issue = boards if len(records) == 1 else [boards[case - 1]]  # a crash has just one record
    record["past_judge"] = record["wrong"] and _is_past_judge(problem, contender, at_issue)
    if record["wrong"]:
        said = [record["reason"]]
        if len(records) > 1:
            said.append(f"on its {problem.noun} {case}")
            record["wrong_case"] = case
        if record["past_judge"]:
            said.append("this is larger than its judge sends")
        record["reason"] = "; ".join(filter(None, said)) or None
    return record


def _is_past_judge(problem: Problem, program: Submission, boards: Sequence[Instance]) -> bool:
    site, generator = kept(program).site, problem.generator
    largest = site.largest if site else problem.judge.largest
    shapes = filter(None, map(generator.shape_of, boards))  # a text from a file has none
    return any(side > most for shape in shapes for side, most in zip(shape, largest, strict=True))


def outcome(result: Result, expected: Expected | None) -> Record:
    """The part of a record that tells how a run ended, and where."""
    value, wrong = result.value, result.at_fault
    is_program = result.by_user and result.model is None
    if (
        expected
        and is_program
        and result.shown
        and result.posed.question.better(value, expected.value)
    ):
        expected = None  # its solution is valid, so it is the reference that is wrong
    if expected and result.final:
        wrong = result.text != expected.text
    elif expected and value is not None:
        wrong = result.posed.question.better(value, expected.value)
    checked_by = None
    if expected:
        checked_by = "certificate" if expected.certified else "reference run"
    return {
        "status": result.status,
        "value": None if value is None else decimal(value),
        "expected": expected.text if expected else None,
        "checked_by": checked_by,
        "wrong": wrong,
        "by_user": result.by_user,
        "reason": result.reason,
        **_for_cross_check(result),
        "seconds": round(result.seconds, 6) if result.final else None,
        **result.cost.to_json(),
        **result.search(),
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        **_surroundings(),
    }


def _for_cross_check(result: Result) -> Record:
    goal = "any" if result.posed.any_will_do else result.posed.question.goal
    return {"goal": goal, "proved": result.proved, "by_enumeration": result.by_enumeration}


@cache
def _surroundings() -> dict[str, Any]:
    versions, processor = {"python": platform.python_version()}, platform.machine()
    for library in ("cpsolve", "numpy", "ortools", "networkx", "cpmpy"):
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
