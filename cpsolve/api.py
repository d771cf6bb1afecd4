"""The Python API. A board is rows of text, nested lists or a NumPy array, with no size line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from numbers import Integral
from operator import index
from typing import Any

import numpy as np

from cpsolve.core import result
from cpsolve.core.answers import OutputError
from cpsolve.core.claims import Claim, claim_from_json, is_drawing
from cpsolve.core.errors import CpsolveError, InputError, NoVerdictError
from cpsolve.core.reading import BoardLike, as_board
from cpsolve.core.testing import REFERENCE_SECONDS
from cpsolve.jobs import check as checking
from cpsolve.jobs import compare as comparing
from cpsolve.jobs import explain as explaining
from cpsolve.jobs import solve as solving
from cpsolve.jobs import stress as stressing
from cpsolve.jobs.check import Check
from cpsolve.jobs.compare import Comparison
from cpsolve.jobs.generate import resized
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.subjects import run_function
from cpsolve.problems import ProblemLike, find
from cpsolve.running.limits import Limits
from cpsolve.running.toolchains import PYTHON_TIME
from cpsolve.views.notebook import Explanation, Result


def solve(
    problem: ProblemLike,
    board: BoardLike,
    method: str | None = None,
    *,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Result:
    """Solve a board. Running out of reach, seconds or megabytes shows in the result's status."""
    found = find(problem)
    limits = Limits(time_limit, memory_limit)
    return _drawable(solving.solve(found, as_board(board, found.format), method, limits))


def compare(
    problem: ProblemLike,
    board: BoardLike,
    methods: Sequence[str] | None = None,
    *,
    time_limit: float | None = comparing.DEFAULT_SECONDS,
    memory_limit: int | None = None,
) -> Comparison:
    """Run the methods (by default, all) on a board, and hold their answers against each other."""
    found = find(problem)
    chosen = comparing.choose_methods(
        found, [methods] if isinstance(methods, str) else methods or ()
    )
    limits = Limits(time_limit, memory_limit)
    results = comparing.compare(found, as_board(board, found.format), chosen, limits).results
    return Comparison(list(map(_drawable, results)))


def check(
    problem: ProblemLike,
    board: BoardLike,
    claim: int | str | Sequence[str] | Mapping[str, Any] | Result,
    *,
    reference_limit: float | None = REFERENCE_SECONDS,
) -> Check:
    """Judge a number, a drawn solution, or a result or its JSON. The check is true if accepted."""
    found = find(problem)
    grid = as_board(board, found.format)
    if isinstance(claim, str):
        return checking.check_output(found, [grid], claim.encode(), reference_limit)[0]
    if isinstance(claim, result.Result):
        claim = claim.to_json()
    if isinstance(claim, Integral):
        return checking.check(found, grid, Claim(int(claim)), reference_limit)
    if isinstance(claim, Mapping):
        try:
            return checking.check(found, grid, claim_from_json(claim, found.name), reference_limit)
        except OutputError as error:
            return Check(False, str(error), well_formed=False)
    if isinstance(claim, Sequence) and is_drawing(claim):
        return checking.check(found, grid, Claim(drawing=claim), reference_limit)
    raise InputError("a claim is an integer, the rows of a drawn solution, or a result")


def stress(
    problem: ProblemLike,
    function: Callable[[list[str]], int],
    *,
    runs: int | None = None,
    seed: int = 1,
    time_limit: float | None = None,
    max_size: int | tuple[int, int] | None = None,
) -> StressReport:
    """Find the smallest board on which `function(rows)` fails. The report is true if none is."""
    if not callable(function):
        raise InputError("stress takes a function from a board's rows to its answer")
    found = find(problem)
    try:
        largest = None if max_size is None else tuple(map(index, np.broadcast_to(max_size, 2)))
    except (TypeError, ValueError):
        raise InputError("max_size is a whole number, or a pair of them") from None
    judge = replace(resized(found, largest), boards=1)
    limits = Limits(PYTHON_TIME.of(judge.seconds) if time_limit is None else time_limit)
    subject = partial(run_function, found, function, limits)
    return stressing.stress(found, subject, judge, runs=runs, seed=seed)


def explain(
    problem: ProblemLike,
    board: BoardLike,
    method: str | None = None,
    *,
    time_limit: float | None = explaining.DEFAULT_SECONDS,
) -> Explanation:
    """How the board becomes one method's model, or else all of them side by side."""
    from cpsolve.views.explanation import MOST_MEMBERS  # late: `solve` needs no tables

    found, limits = find(problem).modelled, Limits(time_limit)
    methods = found.methods if method is None else [found.method(method)]
    grid = as_board(board, found.format)
    made = explaining.explain(found, grid, methods, limits, MOST_MEMBERS if method else 0)
    return Explanation(made.reference, made.formulations, made.finding, limits)


def count(
    problem: ProblemLike,
    board: BoardLike,
    method: str | None = None,
    *,
    pieces: int | None = None,
    maximum: bool = False,
    mod: int | None = None,
    time_limit: float | None = None,
) -> int:
    """The number of valid placements. Raises `CpsolveError` if that is beyond reach or time."""
    found = solving.counting(find(problem), pieces, maximum, mod)
    counted = solving.solve(found, as_board(board, found.format), method, Limits(time_limit))
    if counted.value is None:
        error = CpsolveError if counted.at_fault else NoVerdictError
        raise error(f"no count from {counted.method}: {counted.reason}")
    return counted.value


def _drawable(plain: result.Result) -> Result:
    return Result(**{field.name: getattr(plain, field.name) for field in fields(plain)})
