"""One method on one board, under limits, judged by the rules."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from cpsolve.core.errors import ReachError
from cpsolve.core.grid import Board
from cpsolve.core.lazy import Lazy
from cpsolve.core.method import Answer, Method, Reformulation
from cpsolve.core.problem import Problem
from cpsolve.core.result import Cost, Result, Status, verify
from cpsolve.running.limits import Limits, StoppedError


def run(
    problem: Problem, method: Method, board: Board, limits: Limits, *, isolated: bool = False
) -> Result:
    """`isolated` asks for a worker even on a small board, so that its memory is measured."""
    if reason := method.beyond(board):
        return Result(problem, board, method.name, "skipped", reason=reason)
    try:
        if board.size <= method.quick_cells and not isolated and limits.megabytes is None:
            answer, cost = attempt(method.build.load(), board, limits.seconds)
        else:
            answer, cost = _attempt_in_worker(method, board, limits)
        if answer.finished and cost.seconds > (limits.seconds or 1e9):
            raise limits.out_of_time()
    except ReachError as error:
        return Result(problem, board, method.name, "skipped", reason=str(error))
    except StoppedError as stop:
        status: Status = "timeout" if stop.cause == "time" else "error"
        crashed = stop.cause == "crash"
        return Result(problem, board, method.name, status, reason=str(stop), at_fault=crashed)
    return verify(problem, board, method.name, answer, cost)


def run_first(problem: Problem, methods: Sequence[Method], board: Board, limits: Limits) -> Result:
    """The result of the first method that does not decline the board. They share the time."""
    start, left = time.perf_counter(), limits
    for method in methods:
        result = run(problem, method, board, left)
        if result.status != "skipped":
            break
        if limits.seconds:
            left = replace(limits, seconds=max(limits.seconds + start - time.perf_counter(), 1e-3))
    if result.status == "timeout":
        return replace(result, reason=str(limits.out_of_time()))
    return result


def attempt(
    build: Callable[[Board], Reformulation], board: Board, seconds: float | None
) -> tuple[Answer, Cost]:
    """Build the model and solve it, timing each. The limit covers both."""
    start = time.perf_counter()
    reformulation = build(board)
    built = time.perf_counter()
    answer = reformulation.solve(None if seconds is None else seconds - (built - start))
    cost = Cost(built - start, time.perf_counter() - built, size=reformulation.size)
    return answer._replace(witness=None), cost


def _attempt_in_worker(method: Method, board: Board, limits: Limits) -> tuple[Answer, Cost]:
    from cpsolve.running import workers  # late: a quick solve starts no process

    task = Lazy(f"{__name__}:attempt", method.build, board, limits.seconds)
    (answer, cost), import_seconds, peak_bytes = workers.call(method.name, task, limits)
    return answer, cost._replace(import_seconds=import_seconds, peak_bytes=peak_bytes)
