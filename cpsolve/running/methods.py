"""One method on one instance, under limits, judged by the rules."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from cpsolve.core import activity
from cpsolve.core.errors import ModelError, ReachError
from cpsolve.core.method import Answer, Build, Method
from cpsolve.core.model import ModelLoader
from cpsolve.core.result import Cost, Result, Status, unanswered, verify
from cpsolve.core.task import Task
from cpsolve.core.types import Instance
from cpsolve.running import user_calls
from cpsolve.running.asking import FOR_USERS, ask
from cpsolve.running.limits import LimitError, Limits, StoppedError

_IMPORT_SECONDS = 10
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


AS_IT_COMES, MEASURED = Extras(), Extras(isolated=True, relaxed=True)


def run(
    task: Task, method: Method, board: Instance, limits: Limits, extras: Extras = AS_IT_COMES
) -> Result:
    """The method's result on this board. A skip, a timeout or a crash is a result too."""
    if reason := method.skip_reason(board):
        return unanswered(task, board, method, "skipped", reason)
    start = time.perf_counter()

    def so_far(cause: str) -> Result:
        cost = Cost(solve_seconds=time.perf_counter() - start)
        result = verify(task, board, method, running.found, cost)
        return replace(result, reason=cause) if result.status == "feasible" else result

    with activity.doing(f"running {method.name}") as running, user_calls.limited(limits):
        try:
            result = _solved_and_verified(task, method, board, limits, extras)
        except (StoppedError, LimitError) as error:
            stop = error if isinstance(error, StoppedError) else error.stop
            found, is_crash = running.found, stop.cause == "crash"
            # A crash in a second opinion takes nothing from the first.
            if isinstance(found, Answer) and (found.finished or not is_crash):
                return so_far("time ran out before a proof" if stop.cause == "time" else str(stop))
            result = _stopped(task, board, method, stop)
        except KeyboardInterrupt:
            if isinstance(running.found, Answer):
                raise Interrupted(so_far("it was interrupted")) from None
            raise
    if result.final or result.at_fault or not isinstance(running.found, int):
        return result
    return _with_reason(replace(result, at_least=running.found), str(result.reason))


def _with_reason(result: Result, reason: str) -> Result:
    """The result with this reason for having no answer, and with what it did count, if anything."""
    if result.at_least is not None:
        reason += f"; {activity.at_least(result.at_least)}"
    return replace(result, reason=reason)


def _solved_and_verified(
    task: Task, method: Method, board: Instance, limits: Limits, extras: Extras
) -> Result:
    try:
        if board.size <= method.quick_cells and not extras.isolated and limits.megabytes is None:
            answer, cost = _attempt_here(method.load(), board)
        else:
            has_lp = method.kind == "constraints" and not task.question.counts
            extras = extras._replace(relaxed=extras.relaxed and has_lp)
            answer, cost = _attempt_in_worker(method, board, limits, extras)
        if answer.finished and cost.seconds > (limits.seconds or 1e9):
            raise limits.out_of_time()
        return verify(task, board, method, answer, cost)
    except ReachError as error:
        return unanswered(task, board, method, "skipped", str(error))
    except ModelError as error:
        failed = unanswered(task, board, method, "error", str(error))
        return replace(failed, at_fault=True, by_user=True)


def _stopped(task: Task, board: Instance, method: Method, stop: StoppedError) -> Result:
    status: Status = "timeout" if stop.cause == "time" else "error"
    failed = unanswered(task, board, method, status, str(stop))
    return replace(failed, at_fault=True, by_user=False) if stop.cause == "crash" else failed


def run_first(
    task: Task,
    methods: Sequence[Method],
    board: Instance,
    limits: Limits,
    extras: Extras = AS_IT_COMES,
    on_decline: Callable[[Result, Method], None] = lambda declined, following: None,
) -> Result:
    """The result of the first method that neither declines nor fails. They share the time.

    `on_decline` is told of each that does, and of the method that is tried next.
    """
    start, results, has_failed = time.perf_counter(), list[Result](), False
    for method in methods:
        if method.is_last_resort and not has_failed:
            continue
        if results and (results[-1].status == "skipped" or results[-1].at_fault):
            on_decline(results[-1], method)
        left = limits.left(start) if results else limits
        has_short_turn = method.turn is not None and method.turn < (left.seconds or math.inf)
        own_limits = replace(left, seconds=method.turn) if has_short_turn else left
        result = run(task, method, board, own_limits, extras)
        if result.status == "timeout" and results and own_limits.seconds:
            # Its own reason would name the time that was left, and not the limit.
            passed = own_limits if has_short_turn else limits
            result = _with_reason(result, str(passed.out_of_time()))
        results.append(result)
        if _is_cpsats_failure(method, result):
            has_failed = True
        elif result.final or result.at_fault:
            return result
        elif not (result.status == "skipped" or has_short_turn):
            break
    return max(reversed(results), key=lambda result: (result.shown, result.status != "skipped"))


def _is_cpsats_failure(method: Method, result: Result) -> bool:
    """Whether CP-SAT crashed or hung, or was shown wrong by a route that did not then finish."""
    is_refuted = result.method != method.name and not result.final
    return method.engine == "cpsat" and (is_refuted or (result.at_fault and not result.by_user))


def attempt(
    load: Callable[[], Build], engine: str, board: Instance, seconds: float | None, extras: Extras
) -> tuple[Answer, Cost]:
    """Run in a worker. The limit covers building and solving, and each is timed."""
    from cpsolve.running.serve import built_in_worker, enter

    def left(grace: float = 0.0) -> float | None:
        return None if seconds is None else seconds + grace - (time.perf_counter() - start)

    reformulation, start = built_in_worker(load, board, seconds)
    build_seconds = time.perf_counter() - start
    enter("solve")
    solving = time.perf_counter()
    answer = reformulation.solve(left())
    cost = Cost(
        build_seconds, time.perf_counter() - solving, size=answer.search.size or reformulation.size
    )
    enter("check")
    answer = reformulation.confirm(answer, left(_GRACE_SECONDS))
    if extras.confirmed and _is_one_word(answer) and cost.seconds <= (seconds or math.inf):
        opinions = chain([answer], reformulation.reconsider(answer, engine))
        for answer in opinions:  # each is sent at once, since the next may end this worker
            activity.report("asking for a second opinion", answer)
    if extras.relaxed and reformulation.model:
        from cpsolve.derive.duals import relaxation

        with suppress(ReachError):
            search = answer.search._replace(relaxation=relaxation(reformulation.model, left()))
            answer = answer._replace(search=search)
    return answer, cost


def _is_one_word(answer: Answer) -> bool:
    """Whether it makes a claim that nothing has borne out."""
    claims = answer.is_decided or answer.claimed is not None
    return claims and answer.certificate is None and not answer.confirmed_by


def _attempt_here(build: Build, board: Instance) -> tuple[Answer, Cost]:
    """Solve a small board in this process, where nothing can stop it."""
    start = time.perf_counter()
    reformulation = build(board)
    built = time.perf_counter()
    answer = reformulation.solve(None)
    cost = Cost(built - start, time.perf_counter() - built, size=reformulation.size)
    return reformulation.confirm(answer, None), cost


def _attempt_in_worker(
    method: Method, board: Instance, limits: Limits, extras: Extras
) -> tuple[Answer, Cost]:
    from cpsolve.running import workers  # late: a quick solve starts no process

    # Unless its memory is measured, a user's model has one worker: each would import CP-SAT anew.
    kind, isolated = method.name, extras.isolated
    if extras.confirmed:  # a second opinion imports another solver
        kind += " confirmed"
    if method.by_user:
        kind = f"user {method.engine}" if isolated else FOR_USERS
    work = partial(attempt, method.load, method.engine, board, limits.seconds, extras)
    reply = workers.call(kind, work, limits, method.by_user, isolated)
    answer, cost = reply.value
    return answer, cost._replace(import_seconds=reply.import_seconds, peak_bytes=reply.peak_bytes)


def require_loadable(model: ModelLoader) -> None:
    """Raise `ModelError` if a user's file cannot be imported."""
    try:
        ask(f"importing {model.name}", partial(_load, model), Limits(), by_user=model.by_user)
    except LimitError as error:
        raise ModelError(str(error)) from None


def _load(model: ModelLoader) -> None:
    from cpsolve.running.serve import loaded_in_worker

    loaded_in_worker(model.load, _IMPORT_SECONDS)
