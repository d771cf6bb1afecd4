"""A user's program or function as a black box: boards in, answers or a failure out."""

import operator
import time
import traceback
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from cpsolve.core.alarm import Overtime, alarm
from cpsolve.core.answers import OutputError, as_printed, read_answers
from cpsolve.core.problem import Problem
from cpsolve.core.result import Cost, Result, Status
from cpsolve.core.text import shorten
from cpsolve.core.types import Instance
from cpsolve.running.limits import Limits
from cpsolve.running.programs import Program

Verdict = Literal["passed", "wrong-answer", "bad-output", "runtime-error", "time-limit"]

_VERDICTS: dict[str, Verdict] = {"time": "time-limit", "flood": "bad-output"}


class Outcome(NamedTuple):
    answers: Sequence[int | str] | None
    failure: Verdict | None = None  # why there are no answers
    reason: str = ""
    output: str = ""
    errors: str = ""
    seconds: float = 0.0
    peak_bytes: int | None = None
    hit_a_limit: bool = False  # of time or memory
    note: str = ""  # what is amiss, though it fails nothing

    def verdict(self, expected: Sequence[int | str]) -> Verdict:
        return self.failure or ("passed" if self.answers == list(expected) else "wrong-answer")


Subject = Callable[[Sequence[Instance]], Outcome]


def run_program(
    problem: Problem, program: Program, limits: Limits, boards: Sequence[Instance]
) -> Outcome:
    ran = program.run(problem.inputs.write(boards), limits)
    output, errors = (it.decode("utf-8-sig", errors="replace") for it in (ran.output, ran.errors))
    outcome = Outcome(None, None, "", output, errors, ran.seconds, ran.peak_bytes)
    if ran.stop:
        failure = _VERDICTS.get(ran.stop.cause, "runtime-error")
        limited = ran.stop.cause in ("time", "memory")
        return outcome._replace(failure=failure, reason=str(ran.stop), hit_a_limit=limited)
    try:
        return outcome._replace(answers=read_answers(output, len(boards), problem.rules.impossible))
    except OutputError as error:
        return outcome._replace(failure="bad-output", reason=str(error))


def run_and_inspect(
    problem: Problem, program: Program, limits: Limits, seconds: float, boards: Sequence[Instance]
) -> Outcome:
    """The timed run, and then `seconds` of the checked build, which may find a fault."""
    outcome = run_program(problem, program, limits, boards)
    if outcome.hit_a_limit:
        return outcome
    found = program.inspect(problem.inputs.write(boards), Limits(seconds))
    if found and (found.out_of_bounds or outcome.failure == "runtime-error"):
        reason = found.text if found.out_of_bounds else f"{outcome.reason}; {found.text}"
        return outcome._replace(answers=None, failure="runtime-error", reason=reason)
    return outcome._replace(note=found.text) if found else outcome


def program_name(problem: Problem, name: str) -> str:
    """A program must not be mistaken for a method that happens to have its name."""
    return f"{name} (program)" if any(it.name == name for it in problem.methods) else name


def program_result(problem: Problem, program: Program, board: Instance, limits: Limits) -> Result:
    """The program's run on one board, in the form of a method's. It shows no solution."""
    outcome = run_program(problem, program, limits, [board])
    cost = Cost(solve_seconds=outcome.seconds, peak_bytes=outcome.peak_bytes)
    name = program_name(problem, program.name)
    for answer in outcome.answers or ():
        if isinstance(answer, str) or (
            problem.referee
            and str(answer) == problem.rules.impossible
            and not problem.question.counts
        ):
            return Result(problem, board, name, "impossible", cost=cost, by_user=True)
        return Result(problem, board, name, "claimed", answer, cost=cost, by_user=True)
    status: Status = "timeout" if outcome.failure == "time-limit" else "error"
    last_error = shorten(outcome.errors.strip().rpartition("\n")[2], 200)
    reason = outcome.reason + (f": {last_error}" if last_error else "")
    return Result(
        problem, board, name, status, reason=reason, at_fault=not outcome.hit_a_limit, by_user=True
    )


def run_function(
    problem: Problem,
    function: Callable[[Any], Any],
    limits: Limits,
    boards: Sequence[Instance],
) -> Outcome:
    start = time.perf_counter()
    try:
        with alarm(limits.seconds):
            returned = [function(problem.inputs.to_python(board)) for board in boards]
    except Overtime:
        return Outcome(None, "time-limit", str(limits.out_of_time()))
    except (Exception, SystemExit) as error:
        reason = f"raised {type(error).__name__}: {error}"
        return Outcome(None, "runtime-error", reason, errors=traceback.format_exc())
    seconds = time.perf_counter() - start
    if limits.seconds and seconds > limits.seconds:
        return Outcome(None, "time-limit", str(limits.out_of_time()))
    if problem.referee and returned[0] in (None, problem.rules.impossible):
        return Outcome([as_printed(problem.rules.impossible)], seconds=seconds)
    try:
        return Outcome([int(operator.index(it)) for it in returned], seconds=seconds)
    except TypeError:
        shown = shorten(repr(returned[0]), 200)
        return Outcome(None, "bad-output", f"returned {shown}, not an integer", shown)
