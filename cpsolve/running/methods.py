"""One method on one instance, under limits, judged by the rules."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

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


def run(
    task: Task,
    method: Method,
    board: Instance,
    limits: Limits,
    *,
    isolated: bool = False,
    relaxed: bool = False,
) -> Result:
    """The method's result on this board. A skip, a timeout or a crash is a result too.

    `isolated` asks for a worker even on a small board, so that its memory is measured. `relaxed`
    asks for the LP's value as well, if the method has one.
    """
    if reason := method.skip_reason(board):
        return unanswered(task, board, method, "skipped", reason)
    with activity.doing(f"running {method.name}") as running, user_calls.limited(limits):
        result = _solved_and_verified(task, method, board, limits, isolated, relaxed)
    if result.final or result.at_fault or running.listed is None:
        return result
    return _with_reason(replace(result, at_least=running.listed), str(result.reason))


def _with_reason(result: Result, reason: str) -> Result:
    """The result with this reason for having no answer, and with what it did count, if anything."""
    if result.at_least is not None:
        reason += f"; {activity.at_least(result.at_least)}"
    return replace(result, reason=reason)


def _solved_and_verified(
    task: Task, method: Method, board: Instance, limits: Limits, isolated: bool, relaxed: bool
) -> Result:
    try:
        if board.size <= method.quick_cells and not isolated and limits.megabytes is None:
            answer, cost = _attempt_here(method.load(), board)
        else:
            relaxed &= method.kind == "constraints" and not task.question.counts
            answer, cost = _attempt_in_worker(method, board, limits, isolated, relaxed)
        if answer.finished and cost.seconds > (limits.seconds or 1e9):
            raise limits.out_of_time()
        return verify(task, board, method, answer, cost)
    except ReachError as error:
        return unanswered(task, board, method, "skipped", str(error))
    except ModelError as error:
        failed = unanswered(task, board, method, "error", str(error))
        return replace(failed, at_fault=True, by_user=True)
    except StoppedError as stop:
        return _stopped(task, board, method, stop)
    except LimitError as error:
        return _stopped(task, board, method, error.stop)


def _stopped(task: Task, board: Instance, method: Method, stop: StoppedError) -> Result:
    status: Status = "timeout" if stop.cause == "time" else "error"
    failed = unanswered(task, board, method, status, str(stop))
    return replace(failed, at_fault=True, by_user=False) if stop.cause == "crash" else failed


def run_first(
    task: Task,
    methods: Sequence[Method],
    board: Instance,
    limits: Limits,
    relaxed: bool = False,
    on_decline: Callable[[Result, Method], None] = lambda declined, following: None,
) -> Result:
    """The result of the first method that does not decline the board. They share the time.

    `on_decline` is told of each method that declines, and of the one that is tried next.
    """
    start, left = time.perf_counter(), limits
    for method, following in pairwise([*methods, None]):
        assert method is not None
        has_short_turn = method.turn is not None and method.turn < (left.seconds or math.inf)
        own_limits = replace(left, seconds=method.turn) if has_short_turn else left
        result = run(task, method, board, own_limits, relaxed=relaxed)
        declined = result.status == "skipped"
        used_up_its_turn = has_short_turn and not (result.final or result.at_fault)
        if not (declined or used_up_its_turn):
            break
        if declined and following:
            on_decline(result, following)
        left = limits.left(start)
    passed = own_limits if has_short_turn else limits
    if result.status == "timeout" and method is not methods[0] and passed.seconds:
        # Its own reason would name the time that was left, and not the limit.
        return _with_reason(result, str(passed.out_of_time()))
    return result


def attempt(
    load: Callable[[], Build], board: Instance, seconds: float | None, relaxed: bool = False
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
    if relaxed and reformulation.model:
        from cpsolve.derive.duals import relaxation

        with suppress(ReachError):
            search = answer.search._replace(relaxation=relaxation(reformulation.model, left()))
            answer = answer._replace(search=search)
    return answer, cost


def _attempt_here(build: Build, board: Instance) -> tuple[Answer, Cost]:
    """Solve a small board in this process, where nothing can stop it."""
    start = time.perf_counter()
    reformulation = build(board)
    built = time.perf_counter()
    answer = reformulation.solve(None)
    cost = Cost(built - start, time.perf_counter() - built, size=reformulation.size)
    return reformulation.confirm(answer, None), cost


def _attempt_in_worker(
    method: Method, board: Instance, limits: Limits, isolated: bool, relaxed: bool
) -> tuple[Answer, Cost]:
    from cpsolve.running import workers  # late: a quick solve starts no process

    # Unless its memory is measured, a user's model has one worker: each would import CP-SAT anew.
    kind = method.name
    if method.by_user:
        kind = f"user {method.engine}" if isolated else FOR_USERS
    work = partial(attempt, method.load, board, limits.seconds, relaxed)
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
