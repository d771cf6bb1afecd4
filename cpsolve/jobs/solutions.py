"""Solutions one after another, each scored by the rules."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from math import inf
from operator import methodcaller
from typing import Any

from cpsolve.core.errors import CpsolveError, ModelError, NoVerdictError, ReachError
from cpsolve.core.method import Answer, Draws, Method, Reformulation
from cpsolve.core.reach import require
from cpsolve.core.result import Cost, Result, verify
from cpsolve.core.task import Task
from cpsolve.core.types import Instance
from cpsolve.problems import bare
from cpsolve.problems.derived import derived, past_cpsats_faults
from cpsolve.problems.methods import named
from cpsolve.running.asking import CrashError, ask_for_each
from cpsolve.running.limits import LimitError, Limits
from cpsolve.running.serve import built_in_worker

_LARGEST_BATCH = 256

Source = Callable[[Reformulation], Iterator[Answer]]


def solutions(
    task: Task, board: Instance, name: str | None, optimal: bool, limits: Limits
) -> Iterator[Result]:
    """Nothing is solved until the first is asked for. Raises `NoVerdictError` at a limit."""
    if optimal:
        bare.require_exact(board)
    listing = methodcaller("solutions", optimal)
    on_engine = partial(
        derived, model=task.models[0], rules=task.problem.rules, question=task.question
    )
    if name is None:
        search, _, unpresolved, dp = past_cpsats_faults(on_engine)
        require(search.skip_reason(board))
        return _by_first(task, board, [search, dp, unpresolved], listing, optimal, limits)
    method = named(task, name)
    # A hand-written DP finds one solution, and the DP that is derived from the model lists them.
    if method.model is None and method.kind == "bitmask":
        method = on_engine("bitmask")
    require(method.skip_reason(board))
    return _results(task, board, method, listing, optimal, limits)


def _by_first(
    task: Task,
    board: Instance,
    methods: list[Method],
    source: Source,
    optimal: bool,
    limits: Limits,
) -> Iterator[Result]:
    """The solutions by the first method that neither declines nor crashes before it has one."""
    failures: list[CpsolveError] = []
    for method in methods:
        results = _results(task, board, method, source, optimal, limits)
        try:
            first = list(islice(results, 1))
        except (CrashError, ReachError) as failure:
            failures.append(failure)
        else:
            yield from chain(first, results)
            return
    raise failures[0]


def sample(
    task: Task, board: Instance, draws: Draws, optimal: bool, pieces: int | None, limits: Limits
) -> Iterator[Result]:
    """Solutions, or `optimal` ones, each drawn uniformly from all; none if there are none."""
    question = task.counting(pieces, optimal, None).question
    bare.require_unweighted(board)
    if optimal:
        bare.require_exact(board)
    method = derived("bitmask", task.models[0], task.problem.rules, question)
    require(method.skip_reason(board))
    drawing = methodcaller("sample", question.optimal_only, draws)
    return on_time(_results(task, board, method, drawing, question.optimal_only, limits), limits)


def on_time(results: Iterator[Result], limits: Limits) -> Iterator[Result]:
    """The results, under a time limit that also covers what is done with each."""
    deadline = None  # a worker's start and its imports are off the clock
    for result in results:
        deadline = deadline or time.monotonic() + (limits.seconds or inf)
        if time.monotonic() > deadline:
            raise NoVerdictError(f"the list is not complete: {limits.out_of_time()}")
        yield result


def _results(
    task: Task, board: Instance, method: Method, source: Source, optimal: bool, limits: Limits
) -> Iterator[Result]:
    work = partial(_batches, method, board, source, limits.seconds)
    score, what = None, f"listing the solutions by {method.name}"
    try:
        for batch in ask_for_each(what, work, limits, method.by_user):
            verified = partial(_verified, task.optimising(), board, method, batch, optimal)
            for result in task.problem.rules.scoring_many(verified):
                if result.at_fault:
                    raise (ModelError if result.by_user else CpsolveError)(result.reason)
                if optimal and score not in (None, result.value):
                    scores = f"its optima score both {score} and {result.value}"
                    raise ModelError(f"the model's objective is not the score: {scores}")
                score = result.value
                yield result
    except LimitError as error:
        raise NoVerdictError(f"the list is not complete: {error}") from None


def _verified(
    task: Task, board: Instance, method: Method, batch: list[Answer], optimal: bool
) -> list[Result]:
    results = [verify(task, board, method, own._replace(finished=optimal), Cost()) for own in batch]
    # No proof was sought, so there is no reason to give for the lack of one.
    return [replace(own, reason=None) if own.status == "feasible" else own for own in results]


def _batches(
    method: Method, board: Instance, source: Source, seconds: float | None
) -> Iterator[Any]:
    """Run in a worker. Batches grow, so that the first solution does not wait for others."""
    reformulation, _ = built_in_worker(method.load, board, seconds)
    found, size = source(reformulation), 1
    while batch := list(islice(found, size)):
        yield batch
        size = min(size * 8, _LARGEST_BATCH)
