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
from cpsolve.engines.bitmask import Bitmask
from cpsolve.models.answer import Answer, Draws
from cpsolve.running.asking import CrashError, ask_for_each
from cpsolve.running.limits import LimitError, Limits
from cpsolve.solving.attempt import Attempt
from cpsolve.solving.menu import Fallbacks
from cpsolve.solving.method import Method
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Cost, Result, verify
from cpsolve.solving.run import admit

_LARGEST_BATCH = 256

Source = Callable[[Attempt], Iterator[Answer]]


def solutions(posed: Posed, name: str | None, optimal: bool, limits: Limits) -> Iterator[Result]:
    """Nothing is solved until the first is asked for. Raises `NoVerdictError` at a limit."""
    if optimal:
        posed.require_exact()
    listing = methodcaller("solutions", optimal)
    if name is None:
        search, _, unpresolved, dp = Fallbacks.of(posed.model)
        admit(posed, search)
        return _by_first(posed, [search, dp, unpresolved], listing, optimal, limits)
    method = posed.method(name)
    # A hand-written DP finds one solution, and the DP that is derived from the model lists them.
    if method.model is None and method.kind == "bitmask":
        method = Method.of(Bitmask(), posed.model)
    admit(posed, method)
    return _results(posed, method, listing, optimal, limits)


def _by_first(
    posed: Posed, methods: list[Method], source: Source, optimal: bool, limits: Limits
) -> Iterator[Result]:
    """The solutions by the first method that neither declines nor crashes before it has one."""
    failures: list[CpsolveError] = []
    for method in methods:
        results = _results(posed, method, source, optimal, limits)
        try:
            first = list(islice(results, 1))
        except (CrashError, ReachError) as failure:
            failures.append(failure)
        else:
            yield from chain(first, results)
            return
    raise failures[0]


def sample(
    posed: Posed, draws: Draws, optimal: bool, pieces: int | None, limits: Limits
) -> Iterator[Result]:
    """Solutions, or `optimal` ones, each drawn uniformly from all; none if there are none."""
    posed, method = posed.counting(pieces, optimal), Method.of(Bitmask(), posed.model)
    posed.require_unweighted()
    if optimal := posed.question.optimal_only:
        posed.require_exact()
    admit(posed, method)
    drawing = methodcaller("sample", optimal, draws)
    return on_time(_results(posed, method, drawing, optimal, limits), limits)


def on_time(results: Iterator[Result], limits: Limits) -> Iterator[Result]:
    """The results, under a time limit that also covers what is done with each."""
    deadline = None  # a worker's start and its imports are off the clock
    for result in results:
        deadline = deadline or time.monotonic() + (limits.seconds or inf)
        if time.monotonic() > deadline:
            raise NoVerdictError(f"the list is not complete: {limits.out_of_time()}")
        yield result


def _results(
    posed: Posed, method: Method, source: Source, optimal: bool, limits: Limits
) -> Iterator[Result]:
    work = partial(_batches, posed, method, source, limits.seconds)
    score, what = None, f"listing the solutions by {method.name}"
    try:
        for batch in ask_for_each(what, work, limits, method.by_user):
            verified = partial(_verified, posed.optimising(), method, batch, optimal)
            for result in posed.rules.scoring_many(verified):
                if result.at_fault:
                    raise (ModelError if result.by_user else CpsolveError)(result.reason)
                if optimal and score not in (None, result.value):
                    scores = f"its optima score both {score} and {result.value}"
                    raise ModelError(f"the model's objective is not the score: {scores}")
                score = result.value
                yield result
    except LimitError as error:
        raise NoVerdictError(f"the list is not complete: {error}") from None


def _verified(posed: Posed, method: Method, batch: list[Answer], optimal: bool) -> list[Result]:
    results = [verify(posed, method, own._replace(finished=optimal), Cost()) for own in batch]
    # No proof was sought, so there is no reason to give for the lack of one.
    return [replace(own, reason=None) if own.status == "feasible" else own for own in results]


def _batches(posed: Posed, method: Method, source: Source, seconds: float | None) -> Iterator[Any]:
    """Run in a worker. Batches grow, so that the first solution does not wait for others."""
    attempt = Attempt(method, posed.instance, posed.question, posed.rules, seconds)
    found, size = map(attempt.way_back, source(attempt)), 1
    while batch := list(islice(found, size)):
        yield batch
        size = min(size * 8, _LARGEST_BATCH)
