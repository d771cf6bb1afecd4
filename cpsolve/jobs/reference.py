"""The answer that others are judged by, and what follows if it is itself at fault."""

from collections.abc import Sequence
from dataclasses import replace

from cpsolve.core import activity
from cpsolve.core.answers import OutputError, read_answers
from cpsolve.core.errors import CpsolveError, NoVerdictError, ProblemFileError
from cpsolve.core.exact import Number
from cpsolve.core.text import shorten
from cpsolve.running.limits import REFERENCE_SECONDS, Limits
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Result
from cpsolve.solving.run import Extras, run, run_first

_ORACLE_SECONDS, _FAVOURITES_TURN = 3.0, 0.3


def reference(
    posed: Posed,
    seconds: float | None = REFERENCE_SECONDS,
    favourite: str = "",
    with_oracle: bool = True,
    with_opinion: bool = True,
) -> Result:
    """The answer that others are judged by. Having none is never the fault of what is judged.

    The `favourite` method gets a turn before the others, which saves waiting for them to decline.
    """
    limit = "" if seconds is None else f" for up to {seconds:.3g} s"
    with activity.doing(f"finding the right answer{limit}"):
        if posed.menu.oracle is None or not with_oracle:
            return _own_answer(posed, seconds, favourite, with_opinion)
        by_rules = run(posed, posed.menu.oracle, Limits(_ORACLE_SECONDS))
        result = _own_answer(posed, seconds, favourite, with_opinion and not by_rules.final)
        if not (by_rules.final and by_rules.answer):
            return result
        if by_rules.text != result.text:  # suspect the solver before the file
            result = _own_answer(posed, seconds, favourite, confirmed=True)
    if by_rules.text != result.text:
        cause = f"its model gives {result.text}, but by `score` the candidates give {by_rules.text}"
        raise file_at_fault(result, "; ".join([cause, *result.notes]))
    return replace(by_rules, answer=by_rules.answer._replace(confirmed_by=result.method))


def _own_answer(posed: Posed, seconds: float | None, favourite: str, confirmed: bool) -> Result:
    methods = list(posed.methods.references or posed.methods.defaults)
    if first := next((method for method in methods if method.name == favourite), None):
        if first.turn:  # nobody can foretell its time, so it also keeps its usual place
            methods.insert(0, replace(first, turn=_FAVOURITES_TURN))
        else:
            methods.sort(key=lambda method: method is not first)
    result = run_first(posed, methods, Limits(seconds), Extras(confirmed=confirmed))
    if result.at_fault and result.by_user:
        raise file_at_fault(result, str(result.reason))
    if not result.final:
        error = CpsolveError if result.at_fault else NoVerdictError
        cause = f"{result.method}: {result.reason}"
        if seconds and result.status in ("timeout", "feasible"):
            cause = f"none was proved within the reference limit of {seconds:g} s"
        raise error(f"no reference answer for this input ({posed.size}): {cause}")
    return result


def require_unbeaten(right: Result, value: Number | None) -> None:
    """Raise if a solution that the rules score so beats the reference, which is then at fault."""
    if value is not None and right.posed.question.better(value, right.value):
        cause = f"a solution that was shown is valid, and beats the answer of {right.text}"
        if right.posed.menu.oracle is None:
            raise CpsolveError(f"{right.method} is wrong: {cause}")
        raise file_at_fault(right, f"{cause}, so its model or its `candidates` leave that one out")


def right_output(results: Sequence[Result]) -> str:
    """What the judge expects for an input whose cases have these answers."""
    return "".join(f"{result.output_as(case)}\n" for case, result in enumerate(results, 1))


def writes_its_value(right: Result) -> bool:
    """Whether the judge's output is the plain answer, and no more."""
    try:
        written = read_answers(right.output, 1, right.posed.rules.impossible)
    except OutputError:
        return False
    return written == [right.printed]


def writes_its_solution(right: Result) -> bool:
    """Whether the judge's output shows a solution, so that other outputs may be right too."""
    write = right.posed.setting.write_answer
    if write is None or not right.shown or writes_its_value(right):
        return False
    try:
        return write(right.posed.instance, right.value, frozenset(), 1) != right.output
    except ProblemFileError:  # it looked into the solution, which was not whole
        return True


def require_one_output(results: Sequence[Result]) -> None:
    """Raise if an output that differs from the judge's may yet be right, and cannot be read."""
    if any(map(writes_its_solution, results)):
        raise ProblemFileError(
            f"the problem file {results[0].posed.name} writes a solution, and another may be right "
            "too, so to judge an output it needs `def read_answer(instance, numbers)`"
        )


def file_at_fault(result: Result, cause: str) -> ProblemFileError:
    """The error for a problem file whose model and rules part on this result's input."""
    return ProblemFileError(
        f"the problem file {result.posed.name} is at fault, so nothing was judged: {cause}. "
        f"`cpsolve audit` shows why. {the_input_was([result.posed])}"
    )


def the_input_was(cases: Sequence[Posed]) -> str:
    """The end of an error that shows the input at which something was found to be at fault."""
    write = cases[0].setting.write_input
    assert write is not None  # a whole model has no file of rules to be at fault
    text = write([case.instance for case in cases])
    return f"The input was:\n{shorten(text.rstrip(), 2000)}"
