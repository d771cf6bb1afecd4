"""A user's program or function as a black box: boards in, answers or a failure out."""

import operator
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal, NamedTuple

from cpsolve.contest.claims import as_stated
from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Program
from cpsolve.core.alarm import Overtime, alarm
from cpsolve.core.answers import (
    SATISFIABLE,
    OutputError,
    as_printed,
    read_answers,
    without_labels,
    words_in,
)
from cpsolve.core.errors import InputError, RuleError
from cpsolve.core.exact import Number
from cpsolve.core.text import shorten
from cpsolve.core.types import Instance
from cpsolve.core.values import as_whole, is_drawing
from cpsolve.models.answer import Answer
from cpsolve.running.limits import Limits
from cpsolve.solving.claims import Claim
from cpsolve.solving.menu import Methods
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Cost, Result, Status, checked_value

Verdict = Literal["passed", "wrong-answer", "bad-output", "runtime-error", "time-limit"]

_VERDICTS: dict[str, Verdict] = {"time": "time-limit", "flood": "bad-output"}


class Outcome(NamedTuple):
    """What came of one run of a solution: its answers, or why it gave none."""

    answers: Sequence[int | str] | None
    failure: Verdict | None = None  # why there are no answers
    reason: str = ""
    output: str = ""
    errors: str = ""
    seconds: float = 0.0
    peak_bytes: int | None = None
    hit_a_limit: bool = False  # of time or memory
    note: str = ""  # what is amiss, though it fails nothing
    bounds_unchecked: bool = False  # it could have had its bounds checked, but not all the way
    values: Sequence[int | None] = ()  # each answer as a number, or None for "impossible"
    solutions: Sequence[Any] = ()  # that came with each and that the rules accept, or None
    is_by_words: bool = False  # the answers are the output's words, to be held to the judge's

    @property
    def shows_solutions(self) -> bool:
        """Whether some answer came with a solution."""
        return any(solution is not None for solution in self.solutions)

    def verdict(self, expected: Sequence[int | str] | None) -> Verdict:
        """If the right answers are not known, any well-formed ones pass."""
        if self.failure:
            return self.failure
        return "passed" if expected is None or self.answers == list(expected) else "wrong-answer"


Subject = Callable[[Sequence[Instance]], Outcome]


def run_program(
    problem: Problem, program: Program, limits: Limits, boards: Sequence[Instance]
) -> Outcome:
    """Run the program once on a file of these boards, and read its answers."""
    outcome = run_on_text(program, limits, problem.reader.write(boards))
    return outcome if outcome.failure else judged(problem, outcome, boards)


def run_on_text(program: Program, limits: Limits, given: str) -> Outcome:
    """Run the program once. Its output is not yet read."""
    ran = program.run(given, limits)
    output, errors = (
        stream.decode("utf-8-sig", errors="replace") for stream in (ran.output, ran.errors)
    )
    outcome = Outcome(None, None, "", output, errors, ran.seconds, ran.peak_bytes)
    if ran.stop:
        failure = _VERDICTS.get(ran.stop.cause, "runtime-error")
        limited = ran.stop.cause in ("time", "memory")
        return outcome._replace(failure=failure, reason=str(ran.stop), hit_a_limit=limited)
    return outcome


def judged(problem: Problem, outcome: Outcome, boards: Sequence[Instance]) -> Outcome:
    """The outcome with the answers in its output, or its words if nothing can read them."""
    if not problem.setting.compares_words:
        return _read(problem, outcome, boards)
    try:
        words = words_in(without_labels(outcome.output, len(boards)))
    except OutputError as error:
        return outcome._replace(failure="bad-output", reason=str(error))
    return outcome._replace(answers=words, is_by_words=True)


def _read(problem: Problem, outcome: Outcome, boards: Sequence[Instance]) -> Outcome:
    """The outcome with the answers in its output. A solution there is scored by the rules."""
    try:
        claims = _claims(problem, outcome.output, boards)
    except OutputError as error:
        return outcome._replace(failure="bad-output", reason=str(error))
    values, solutions = [], []
    for case, (board, claim) in enumerate(zip(boards, claims, strict=True), 1):
        try:
            solutions.append(claim.solution_on(problem.rules, board))
            values.append(_value(problem, board, claim.value, solutions[-1]))
        except RuleError as error:
            where = f"{problem.noun} {case}: " if len(boards) > 1 else ""
            failure: Verdict = "bad-output" if isinstance(error, OutputError) else "wrong-answer"
            return outcome._replace(failure=failure, reason=f"{where}{error}")
    answers = [_as_answer(problem, value) for value in values]
    return outcome._replace(answers=answers, values=values, solutions=solutions)


def _claims(problem: Problem, output: str, boards: Sequence[Instance]) -> list[Claim]:
    if problem.read_answers:
        return as_stated(problem.read_answers(output, boards))
    rules = problem.rules
    try:
        answers = read_answers(output, len(boards), rules.impossible, rules.read_value)
    except OutputError:
        if problem.judge.origin is not None and not problem.question.counts:
            with suppress(OutputError, InputError):  # some judges want the pieces listed
                claims = problem.read_claims(output, boards, strict=True)
                if len(claims) == len(boards) and all(claim.shows_solution for claim in claims):
                    return claims
        raise
    may_be_none = not (rules.always_solvable or problem.question.counts)
    return [
        Claim(impossible=True)
        if isinstance(answer, str) or (may_be_none and str(answer) == rules.impossible)
        else Claim(answer)
        for answer in answers
    ]


def _value(problem: Problem, board: Instance, value: Number | None, solution: Any) -> int | None:
    if solution is not None:
        value = checked_value(problem.rules, board, Answer(solution, claimed=value))
    return None if value is None else int(value)


def _as_answer(problem: Problem, value: int | None) -> int | str:
    """As `Result.printed` gives the right one."""
    if value is None:
        return as_printed(problem.rules.impossible)
    return SATISFIABLE if problem.question.any_will_do and value == 0 else value


def run_and_inspect(
    problem: Problem, program: Program, limits: Limits, seconds: float, boards: Sequence[Instance]
) -> Outcome:
    """The timed run, and then `seconds` of the checked build, which may find a fault."""
    outcome = run_program(problem, program, limits, boards)
    return inspected(outcome, program, problem.reader.write(boards), seconds)


def inspected(outcome: Outcome, program: Program, given: str, seconds: float) -> Outcome:
    """The outcome, with what the checked build finds on its input within these seconds."""
    if outcome.hit_a_limit:
        return outcome
    found = program.inspect(given, Limits(seconds))
    if found and (found.out_of_bounds or outcome.failure == "runtime-error"):
        reason = found.text if found.out_of_bounds else f"{outcome.reason}; {found.text}"
        return outcome._replace(answers=None, failure="runtime-error", reason=reason)
    if found:
        return outcome._replace(note=found.text, bounds_unchecked=found.incomplete)
    return outcome


def program_name(methods: Methods, name: str) -> str:
    """A program must not be mistaken for a method that happens to have its name."""
    return f"{name} (program)" if any(method.name == name for method in methods.listed) else name


def program_results(
    problem: Problem, program: Program, cases: Sequence[Posed], limits: Limits
) -> list[Result]:
    """The program's one run in the form of a method's: a result for each board, or the failure."""
    boards = [case.instance for case in cases]
    outcome = run_on_text(program, limits, problem.reader.write(boards))
    outcome = outcome if outcome.failure else _read(problem, outcome, boards)
    cost = Cost(solve_seconds=outcome.seconds, peak_bytes=outcome.peak_bytes)
    name = program_name(cases[0].methods, program.name)

    def claimed(case: Posed, value: int | None, solution: Any) -> Result:
        status: Status = "impossible" if value is None else "claimed"
        answer = None if solution is None else Answer(solution)
        return Result(case, name, status, value, None, answer, cost, by_user=True)

    if outcome.answers is not None:
        return list(map(claimed, cases, outcome.values, outcome.solutions))
    if outcome.failure == "bad-output" and problem.setting.compares_words:
        unread = "its output is no number, and the problem file has no `read_answer` to give one"
        return [Result(cases[0], name, "skipped", None, unread, None, cost, by_user=True)]
    status: Status = "timeout" if outcome.failure == "time-limit" else "error"
    last_error = shorten(outcome.errors.strip().rpartition("\n")[2], 200)
    reason = outcome.reason + (f": {last_error}" if last_error else "")
    at_fault = not outcome.hit_a_limit
    return [Result(cases[0], name, status, None, reason, None, cost, at_fault, by_user=True)]


def run_function(
    problem: Problem, function: Callable[[Any], Any], limits: Limits, boards: Sequence[Instance]
) -> Outcome:
    """Call the function on each board, in this process, within one time limit for them all."""
    start = time.perf_counter()
    try:
        with alarm(limits.seconds):
            returned = [function(problem.reader.to_python(board)) for board in boards]
    except Overtime:
        return Outcome(None, "time-limit", str(limits.out_of_time()))
    except (Exception, SystemExit) as error:
        reason = f"raised {type(error).__name__}: {error}"
        return Outcome(None, "runtime-error", reason, errors=traceback.format_exc())
    seconds = time.perf_counter() - start
    if limits.seconds and seconds > limits.seconds:
        return Outcome(None, "time-limit", str(limits.out_of_time()))
    if (problem.read_answers or problem.write_answer) and isinstance(returned[0], str):
        return judged(problem, Outcome(None, output="\n".join(returned), seconds=seconds), boards)
    try:
        return Outcome(list(map(partial(_answer, problem), boards, returned)), seconds=seconds)
    except RuleError as error:
        shown = shorten(repr(returned[0]), 200)
        if isinstance(error, OutputError):
            return Outcome(None, "bad-output", f"returned {shown}, {error}", shown)
        return Outcome(None, "wrong-answer", f"an invalid solution: {error}", shown)


def _answer(problem: Problem, board: Instance, returned: Any) -> int | str:
    """What a function gave: a number, a drawn solution, or that nothing is valid."""
    rules, returned = problem.rules, as_whole(returned)
    if rules.integers and isinstance(returned, dict):
        returned = list(returned.items())
    if is_drawing(returned) and not problem.question.counts:
        try:
            return _as_answer(problem, rules.score(board, rules.read(board, list(returned))))
        except OutputError as error:
            raise OutputError(f"not an integer or a solution: {error}") from None
    if (
        not rules.always_solvable
        and isinstance(returned, str | None)
        and returned in (None, rules.impossible)
    ):
        return as_printed(rules.impossible)
    try:
        return int(operator.index(returned))
    except TypeError:
        raise OutputError("not an integer") from None
