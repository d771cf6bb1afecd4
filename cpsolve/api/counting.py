"""The verbs that are about all the solutions. They take what those in `asking` take."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, cast

from cpsolve.api.given import pose, tell_a_person, verb
from cpsolve.contest.user_models import ModelLike
from cpsolve.core.errors import CpsolveError, InputError, ModelError, NoVerdictError
from cpsolve.core.question import Question
from cpsolve.jobs import solutions as enumerating
from cpsolve.jobs import solve as solving
from cpsolve.jobs import surveys
from cpsolve.models.answer import Draws
from cpsolve.running.limits import Limits
from cpsolve.solving.assignment import Assignment
from cpsolve.solving.result import Result
from cpsolve.views import notebook  # noqa: F401 (it teaches what is returned here to draw itself)

if TYPE_CHECKING:
    from cpsolve.api.asking import Subject


@verb
def count(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    pieces: int | None = None,
    maximum: bool = False,
    mod: int | None = None,
    time_limit: float | None = None,
) -> int:
    """The number of solutions. Raises `CpsolveError` if that is beyond reach or time."""
    limits = Limits(time_limit)
    counting = partial(Question.counting, pieces=pieces, optimal_only=maximum, modulus=mod)
    posed = pose(problem, board, model, over, limits, counting)
    counted = solving.solve(posed, method, limits, tell=tell_a_person)
    if counted.value is None:
        error = ModelError if counted.by_user else CpsolveError
        cause = f"no count from {counted.method}: {counted.reason}"
        raise (error if counted.at_fault else NoVerdictError)(cause)
    return int(counted.value)


def solutions(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    optimal: bool = False,
    time_limit: float | None = None,
) -> Iterator[Assignment]:
    """Every solution, or every optimal one, as `Result.solution` has it. Each has a `value`."""
    limits = Limits(time_limit)
    posed = pose(problem, board, model, over, limits=limits)
    return _assignments(enumerating.solutions(posed, method, optimal, limits))


@verb
def sample(
    problem: "Subject",
    board: Any = None,
    seed: int = 1,
    optimal: bool = False,
    over: Iterable[Any] | None = None,
    *,
    k: int | None = None,
    pieces: int | None = None,
    model: ModelLike | None = None,
    time_limit: float | None = None,
) -> list[Assignment]:
    """`k` solutions, or optimal ones, each drawn uniformly from all; none if there are none.

    `k` is 1 by default. A bare model has no board, so `k` may stand in its place.
    """
    if isinstance(board, Real):
        if k is not None:
            raise InputError(f"`k` is given twice, as {board} and as {k}")
        board, k = None, cast(int, board)
    limits, draws = Limits(time_limit), Draws.of(1 if k is None else k, seed)
    posed = pose(problem, board, model, over, limits)
    return list(_assignments(enumerating.sample(posed, draws, optimal, pieces, limits)))


@verb
def spectrum(
    problem: "Subject",
    board: Any = None,
    *,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    pieces: int | None = None,
    time_limit: float | None = None,
) -> surveys.Spectrum:
    """How many solutions have each value of the objective. It is a dict, in rising order."""
    limits = Limits(time_limit)
    posed = pose(problem, board, model, over, limits)
    found = surveys.spectrum(posed.counting(pieces), limits)
    for note in found.notes:
        warnings.warn(note, stacklevel=3)
    return found


@verb
def marginals(
    problem: "Subject",
    board: Any = None,
    *,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    pieces: int | None = None,
    maximum: bool = False,
    time_limit: float | None = None,
) -> Any:
    """For each decision, how many solutions give it each value, as a dict by value.

    A bare model gives a list of those, in the order of `over` or of its variables. A problem gives
    a dict of them, by the keys of its choices.
    """
    limits = Limits(time_limit)
    counting = partial(Question.counting, pieces=pieces, optimal_only=maximum, modulus=None)
    posed = pose(problem, board, model, over, limits, counting)
    found = surveys.marginals(posed, limits)
    return surveys.MarginalsInOrder(found) if posed.is_whole_model else found


def _assignments(results: Iterable[Result]) -> Iterator[Assignment]:
    return (
        Assignment(result.solution or (), result.answer.in_model.values, result.value)
        for result in results
        if result.answer and result.answer.in_model
    )
