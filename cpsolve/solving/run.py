"""One method on one instance, under limits, judged by the rules."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from cpsolve.core import activity
from cpsolve.core.errors import ModelError, ReachError
from cpsolve.core.question import Question
from cpsolve.core.reach import require
from cpsolve.core.types import Instance
from cpsolve.derive import duals
from cpsolve.engines.cpsat import Cpsat
from cpsolve.engines.improved import Improved
from cpsolve.models.answer import Answer
from cpsolve.running import serve, workers
from cpsolve.running.asking import FOR_OURS, FOR_USERS, ask
from cpsolve.running.limits import LimitError, Limits, StoppedError
from cpsolve.solving.attempt import Attempt, maker_of
from cpsolve.solving.method import ByHand, Method, ModelLoader
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Cost, Result, Status, unanswered, verify
from cpsolve.solving.rules import Rules

Value = TypeVar("Value")

_IMPORT_SECONDS = 10
_CONFIRMED = "confirmed"  # the kind of the workers that ask for second opinions
_GRACE_SECONDS = 0.25  # past the time limit, for a proof of an answer that came at the last moment


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the `result` that the run had reached."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


class Extras(NamedTuple):
    """What is wanted of a run beside its answer."""

    isolated: bool = False  # a worker even on a small board, so that its memory is measured
    relaxed: bool = False  # the LP's value, if the method has one
    confirmed: bool = False  # a second opinion, unless the answer bears itself out


NO_EXTRAS = Extras()
MEASURED = Extras(isolated=True, relaxed=True)


def run(posed: Posed, method: Method, limits: Limits, extras: Extras = NO_EXTRAS) -> Result:
    """The method's result on this instance. A skip, a timeout or a crash is a result too."""
    start = time.perf_counter()

    def so_far(cause: str) -> Result:
        cost = Cost(solve_seconds=time.perf_counter() - start)
        result = verify(posed, method, running.found, cost)
        return replace(result, reason=cause) if result.status == "feasible" else result

    with activity.doing(f"running {method.name}") as running:
        try:
            result = _solved_and_verified(posed, method, limits, extras)
        except (StoppedError, LimitError) as error:
            stop = error if isinstance(error, StoppedError) else error.stop
            found, is_crash = running.found, stop.cause == "crash"
            # A crash in a second opinion takes nothing from the first.
            if isinstance(found, Answer) and (found.finished or not is_crash):
                return so_far("time ran out before a proof" if stop.cause == "time" else str(stop))
            result = _stopped(posed, method, stop, limits)
        except KeyboardInterrupt:
            if isinstance(running.found, Answer):
                raise Interrupted(so_far("it was interrupted")) from None
            raise
    if result.final or result.at_fault or not isinstance(running.found, int):
        return result
    reason = f"{result.reason}; {activity.at_least(running.found)}"
    return replace(result, at_least=running.found, reason=reason)


def _solved_and_verified(posed: Posed, method: Method, limits: Limits, extras: Extras) -> Result:
    try:
        admit(posed, method)
        job = _Job(method, posed.instance, posed.question, posed.rules, limits.seconds, extras)
        is_quick = (
            isinstance(method.engine, ByHand) and posed.instance.size <= method.engine.quick_cells
        )
        if is_quick and not extras.isolated and limits.megabytes is None:
            # In this process, where nothing stops it.
            answer, cost = job._replace(seconds=None).run()
        else:
            answer, cost = _in_worker(job, limits)
        if answer.finished and cost.seconds > (limits.seconds or math.inf):
            raise limits.out_of_time()
        return verify(posed, method, answer, cost)
    except ReachError as error:
        return unanswered(posed, method, "skipped", str(error))
    except ModelError as error:
        failed = unanswered(posed, method, "error", str(error))
        return replace(failed, at_fault=True, by_user=True)


def _stopped(posed: Posed, method: Method, stop: StoppedError, limits: Limits) -> Result:
    status: Status = "timeout" if stop.cause == "time" else "error"
    # A worker knows only the time that was left for it, and not the limit that was given.
    is_shared = stop.cause == "time" and limits.stated and not stop.where
    failed = unanswered(posed, method, status, str(limits.out_of_time() if is_shared else stop))
    return replace(failed, at_fault=True, by_user=False) if stop.cause == "crash" else failed


def run_first(
    posed: Posed,
    methods: Sequence[Method],
    limits: Limits,
    extras: Extras = NO_EXTRAS,
    on_decline: Callable[[Result, Method], None] = lambda declined, following: None,
) -> Result:
    """The result of the first method that neither declines nor fails. They share the time.

    `on_decline` is told of each that does, unless its turn was brief, and of the next.
    """
    start, results, has_failed = time.perf_counter(), list[Result](), False
    declined: Result | None = None
    for method in methods:
        if method.is_last_resort and not has_failed:
            continue
        if declined:
            on_decline(declined, method)
        left = limits.left(start) if results else limits
        has_short_turn = method.turn is not None and method.turn < (left.seconds or math.inf)
        own_limits = Limits(method.turn, left.megabytes) if has_short_turn else left
        result = run(posed, method, own_limits, extras)
        results.append(result)
        is_news = result.at_fault or (result.status == "skipped" and not method.is_brief)
        declined = result if is_news else None
        if _is_cpsats_failure(method, result):
            has_failed = True
        elif result.final or result.at_fault:
            return result
        elif not (result.status == "skipped" or has_short_turn or method.is_brief):
            break
    return max(reversed(results), key=lambda result: (result.shown, result.status != "skipped"))


def _is_cpsats_failure(method: Method, result: Result) -> bool:
    """Whether CP-SAT crashed or hung, or was shown wrong by a route that did not then finish."""
    is_refuted = result.method != method.name and not result.final
    return isinstance(method.engine, Cpsat) and (
        is_refuted or (result.at_fault and not result.by_user)
    )


class _Job(NamedTuple):
    """What a worker is sent."""

    method: Method
    instance: Instance
    question: Question
    rules: Rules
    seconds: float | None
    extras: Extras

    def run(self) -> tuple[Answer, Cost]:
        """Build, solve and check, and time the first two."""
        method, instance, question, rules, seconds, extras = self
        attempt = Attempt(method, instance, question, rules, seconds)
        built = time.perf_counter()

        def left(grace: float = 0.0) -> float | None:
            return seconds and seconds + grace - (time.perf_counter() - attempt.start)

        serve.enter("solve")
        answer = attempt.solve(left())
        size = answer.search.size or attempt.form.size
        cost = Cost(built - attempt.start, time.perf_counter() - built, size=size)
        serve.enter("check")
        answer = attempt.checked(answer, left(_GRACE_SECONDS))
        told = attempt.way_back(answer)
        if (
            extras.confirmed
            and _is_unconfirmed_claim(answer)
            and cost.seconds <= (seconds or math.inf)
        ):
            opinions = chain([told], map(attempt.way_back, attempt.second_opinions(answer)))
            for told in opinions:  # each is sent at once, since the next may end this worker
                activity.report("asking for a second opinion", told)
        if (
            extras.relaxed
            and attempt.model
            and method.kind == "constraints"
            and not question.counts
        ):
            with suppress(ReachError):
                relaxation = duals.relaxation(attempt.model, left())
                told = told._replace(search=told.search._replace(relaxation=relaxation))
        return told, cost


def _is_unconfirmed_claim(answer: Answer) -> bool:
    """Whether it makes a claim that nothing has borne out."""
    claims = answer.is_decided or answer.claimed is not None
    return claims and answer.certificate is None and not answer.confirmed_by


def _in_worker(job: _Job, limits: Limits) -> tuple[Answer, Cost]:
    method, isolated = job.method, job.extras.isolated
    # Workers are kept by what they import. Those that ask for second opinions import it all.
    kind = _CONFIRMED if job.extras.confirmed else method.name
    if method.by_user:  # unless its memory is measured it has one worker, to import CP-SAT once
        kind = f"user {type(method.engine).__name__}" if isolated else FOR_USERS
    reply = workers.call(kind, job.run, limits, method.by_user, isolated)
    answer, cost = reply.value
    peak_bytes = None if method.runs_program else reply.peak_bytes
    return answer, cost._replace(import_seconds=reply.import_seconds, peak_bytes=peak_bytes)


def get_ready() -> None:
    """Start the worker of a confirmed run, so that it imports CP-SAT while its model is read."""
    workers.start_early(_CONFIRMED, [__name__, *Improved.libraries, *Cpsat.libraries])


def admit(posed: Posed, method: Method) -> None:
    """Get ready for the method's answers. Raises `ReachError` if it skips this instance."""
    require(method.skip_reason(posed.instance))
    if method.model and method.model.import_key_classes:
        method.model.import_key_classes()


def ask_about(
    posed: Posed, method: Method, what: str, work: Callable[[], Value], limits: Limits
) -> Value:
    """The value of other work on the method's form, from a worker. `what` says what it does."""
    admit(posed, method)
    return ask(what, work, limits, FOR_USERS if method.by_user else FOR_OURS, method.by_user)


def require_loadable(model: ModelLoader) -> None:
    """Raise `ModelError` if a user's file cannot be imported."""
    try:
        ask(f"importing {model.name}", partial(_import, model), Limits(), by_user=model.by_user)
    except LimitError as error:
        raise ModelError(str(error)) from None


def _import(model: ModelLoader) -> None:
    with serve.importing(_IMPORT_SECONDS):
        maker_of(model)
