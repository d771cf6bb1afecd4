"""The answer to one board."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cpsolve.core import activity
from cpsolve.core.answers import OutputError, read_answers
from cpsolve.core.errors import CpsolveError, NoVerdictError, ProblemFileError
from cpsolve.core.exact import Number
from cpsolve.core.generating import REFERENCE_SECONDS
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.task import Task
from cpsolve.core.text import shorten
from cpsolve.core.types import Instance
from cpsolve.problems import bare
from cpsolve.problems.methods import defaults_of, named, references_of
from cpsolve.running.limits import Limits
from cpsolve.running.methods import Extras, run, run_first

_ORACLE_SECONDS, _FAVOURITES_TURN = 3.0, 0.3
_ASK_WHY = "the model has no solution; `cpsolve why`, or in Python `cpsolve.why`, says why not"


def solve(
    task: Task,
    board: Instance,
    method: str | None,
    limits: Limits,
    relaxed: bool = False,
    tell: Callable[[str], None] = lambda news: None,
) -> Result:
    """The answer by the named method, or by the first default that gives one, and its confirmation.

    `tell` hears at once if CP-SAT fails, or if a count must go by listing, which is far slower.
    """
    declines: dict[str, str] = {}  # by method

    def on_decline(declined: Result, following: Method) -> None:
        if declined.at_fault:
            declines[declined.method] = f"{declined.method} {declined.reason}"
            tell(f"{declines[declined.method]}, so now {following.name} has its turn.")
        elif task.question.counts or task.problem.is_of_models:
            declines[declined.method] = f"{declined.method} declines: {declined.reason}"
            if task.question.counts:
                lists = f"Now {following.name} lists the solutions one by one"
                tell(f"{declines[declined.method]}. {lists}.")

    methods = defaults_of(task) if method is None else [named(task, method)]
    extras = Extras(relaxed=relaxed, confirmed=True)
    limits = _with_scripts_own(limits, task, board)
    if task.question.counts:
        _before_counting(board, tell)
    result = run_first(task, methods, board, limits, extras, on_decline)
    if result.final and methods[0].model is None and not result.confirmed_by:
        return _held_to_a_proof(result, limits)
    is_users_model = task.model is not None or task.problem.is_of_models
    if result.status == "impossible" and result.answer and is_users_model:
        return replace(result, answer=result.answer._replace(notes=[*result.notes, _ASK_WHY]))
    declines.pop(result.method, None)
    if result.final or result.at_fault or not declines:
        return result
    reason = str(result.reason)
    if result.status == "timeout" and methods[-1].turn:
        reason += (
            f'; with --method {result.method}, or in Python method="{result.method}", it lists for '
            "as long as the time limit allows"
        )
    return replace(result, reason=f"{reason}. Before that, {'; '.join(declines.values())}")


def _before_counting(board: Instance, tell: Callable[[str], None]) -> None:
    bare.require_unweighted(board)
    if note := bare.loose_variables(board):
        tell(note)


def _with_scripts_own(limits: Limits, task: Task, board: Instance) -> Limits:
    """A script's own time limit holds for its own question, unless the user gives another."""
    if limits.seconds or task.question.counts or not task.problem.is_of_models:
        return limits
    return replace(limits, seconds=board.remarks.time_limit)


def _held_to_a_proof(result: Result, limits: Limits) -> Result:
    """A hand-written method has no model to ask again, but its problem has a certified one."""
    prover = defaults_of(result.task)[0]
    proof = run(result.task, prover, result.board, limits) if prover.certifies else result
    if not (proof.proved and result.answer):
        return result
    if proof.value != result.value:
        raise CpsolveError(f"{result.method} is wrong: {prover.name} proves {proof.text}")
    return replace(result, answer=result.answer._replace(confirmed_by=prover.name))


def reference(
    problem: Problem,
    board: Instance,
    seconds: float | None = REFERENCE_SECONDS,
    favourite: str = "",
    with_oracle: bool = True,
) -> Result:
    """The answer that others are judged by. Having none is never the fault of what is judged.

    The `favourite` method gets a turn before the others, which saves waiting for them to decline.
    """
    limit = "" if seconds is None else f" for up to {seconds:.3g} s"
    with activity.doing(f"finding the right answer{limit}"):
        task = Task.of(problem)
        if problem.oracle is None or not with_oracle:
            return _own_answer(task, board, seconds, favourite, confirmed=True)
        by_rules = run(task, problem.oracle(task.question), board, Limits(_ORACLE_SECONDS))
        result = _own_answer(task, board, seconds, favourite, confirmed=not by_rules.final)
        if not (by_rules.final and by_rules.answer):
            return result
        if by_rules.text != result.text:  # suspect the solver before the file
            result = _own_answer(task, board, seconds, favourite, confirmed=True)
    if by_rules.text != result.text:
        cause = f"its model gives {result.text}, but by `score` the candidates give {by_rules.text}"
        raise file_at_fault(result, "; ".join([cause, *result.notes]))
    return replace(by_rules, answer=by_rules.answer._replace(confirmed_by=result.method))


def _own_answer(
    task: Task, board: Instance, seconds: float | None, favourite: str, confirmed: bool
) -> Result:
    methods = list(references_of(task))
    if first := next((method for method in methods if method.name == favourite), None):
        if first.turn:  # nobody can foretell its time, so it also keeps its usual place
            methods.insert(0, replace(first, turn=_FAVOURITES_TURN))
        else:
            methods.sort(key=lambda method: method is not first)
    result = run_first(task, methods, board, Limits(seconds), Extras(confirmed=confirmed))
    if result.at_fault and result.by_user:
        raise file_at_fault(result, str(result.reason))
    if not result.final:
        error = CpsolveError if result.at_fault else NoVerdictError
        cause = f"{result.method}: {result.reason}"
        if seconds and result.status in ("timeout", "feasible"):
            cause = f"none was proved within the reference limit of {seconds:g} s"
        raise error(f"no reference answer for this input ({task.problem.size(board)}): {cause}")
    return result


def require_unbeaten(right: Result, value: Number | None) -> None:
    """Raise if a solution that the rules score so beats the reference, which is then at fault."""
    if value is not None and right.task.question.better(value, right.value):
        cause = f"a solution that was shown is valid, and beats the answer of {right.text}"
        if right.problem.oracle is None:
            raise CpsolveError(f"{right.method} is wrong: {cause}")
        raise file_at_fault(right, f"{cause}, so its model or its `candidates` leave that one out")


def require_readable(right: Result) -> None:
    """Raise if a problem file's own output is more than a number, and it cannot read one."""
    problem = right.problem
    if problem.write_answer and not problem.read_answers:
        try:
            read_answers(right.output, 1, problem.rules.impossible, problem.rules.read_value)
        except OutputError:
            raise ProblemFileError(
                f"the problem file {problem.name} writes more than a number, so to judge an "
                "output it needs `def read_answer(instance, numbers)`"
            ) from None


def file_at_fault(result: Result, cause: str) -> ProblemFileError:
    """The error for a problem file whose model and rules part on this result's input."""
    return ProblemFileError(
        f"the problem file {result.problem.name} is at fault, so nothing was judged: {cause}. "
        f"`cpsolve audit` shows why. {the_input_was(result.problem, [result.board])}"
    )


def the_input_was(problem: Problem, boards: Sequence[Instance]) -> str:
    """The end of an error that shows the input at which something was found to be at fault."""
    return f"The input was:\n{shorten(problem.reader.write(boards).rstrip(), 2000)}"
