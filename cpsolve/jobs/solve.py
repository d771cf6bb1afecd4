"""The answer to one instance."""

from collections.abc import Callable
from dataclasses import replace

from cpsolve.core.errors import CpsolveError
from cpsolve.running.limits import Limits
from cpsolve.solving.method import Evidence, Method
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Result
from cpsolve.solving.run import Extras, run, run_first
from cpsolve.solving.whole import loose_variables

_ASK_WHY = "the model has no solution; `cpsolve why`, or in Python `cpsolve.why`, says why not"


def solve(
    posed: Posed,
    method: str | None,
    limits: Limits,
    relaxed: bool = False,
    tell: Callable[[str], None] = lambda news: None,
) -> Result:
    """The answer by the named method, or by the first default that gives one, and its confirmation.

    `tell` hears at once if CP-SAT fails, or if a count must go by listing, which is far slower.
    """
    counts, declines = posed.question.counts, dict[str, str]()  # by method

    def on_decline(declined: Result, following: Method) -> None:
        if declined.at_fault:
            declines[declined.method] = f"{declined.method} {declined.reason}"
            tell(f"{declines[declined.method]}, so now {following.name} has its turn.")
        elif counts or posed.is_whole_model:
            declines[declined.method] = f"{declined.method} declines: {declined.reason}"
            if counts:
                lists = f"Now {following.name} lists the solutions one by one"
                tell(f"{declines[declined.method]}. {lists}.")

    methods = posed.methods.defaults if method is None else [posed.method(method)]
    if counts:
        _before_counting(posed, tell)
    elif (own := posed.remarks.time_limit) and not limits.seconds:  # it is for its own question
        limits = replace(limits, seconds=own)
        declines["its script"] = (
            f"its script had set a limit of {own:g} s, which --time-limit replaces"
        )
    result = run_first(posed, methods, limits, Extras(relaxed=relaxed, confirmed=True), on_decline)
    if result.final:
        return _finished(result, is_by_hand=methods[0].model is None, limits=limits)
    declines.pop(result.method, None)
    if result.at_fault or not declines:
        return result
    reason = str(result.reason)
    if result.status == "timeout" and methods[-1].turn:
        reason += (
            f'; with --method {result.method}, or in Python method="{result.method}", it lists for '
            "as long as the time limit allows"
        )
    return replace(result, reason=f"{reason}. Before that, {'; '.join(declines.values())}")


def _finished(result: Result, is_by_hand: bool, limits: Limits) -> Result:
    if is_by_hand and not result.confirmed_by:
        return _held_to_a_proof(result, limits)
    is_users = result.posed.menu.replaced or result.posed.is_whole_model
    if result.status == "impossible" and result.answer and is_users:
        return replace(result, answer=result.answer._replace(notes=[*result.notes, _ASK_WHY]))
    return result


def _before_counting(posed: Posed, tell: Callable[[str], None]) -> None:
    posed.require_unweighted()
    if note := loose_variables(posed):
        tell(note)


def _held_to_a_proof(result: Result, limits: Limits) -> Result:
    """A hand-written method has no model to ask again, but its problem has a certified one."""
    posed, prover = result.posed, result.posed.methods.defaults[0]
    if prover.evidence_for(posed.question) is not Evidence.CERTIFICATE:
        return result
    proof = run(posed, prover, limits)
    if not (proof.proved and result.answer):
        return result
    if proof.value != result.value:
        raise CpsolveError(f"{result.method} is wrong: {prover.name} proves {proof.text}")
    return replace(result, answer=result.answer._replace(confirmed_by=prover.name))
