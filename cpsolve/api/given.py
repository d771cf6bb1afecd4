"""What a caller hands over, as the jobs take it."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import wraps
from operator import index
from typing import Any, ParamSpec, TypeVar

import numpy as np

from cpsolve import intake
from cpsolve.contest.catalogue import find
from cpsolve.contest.problem import Problem
from cpsolve.contest.user_models import ModelLike, menu_with
from cpsolve.core import activity
from cpsolve.core.errors import InputError
from cpsolve.core.question import Question
from cpsolve.core.text import printable
from cpsolve.core.types import Extent
from cpsolve.core.values import as_whole, plain
from cpsolve.jobs.generate import Scope, resized
from cpsolve.models.bare import Bare
from cpsolve.running.limits import Limits
from cpsolve.solving import whole
from cpsolve.solving.posed import Posed

Size = int | tuple[int, int]
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def _is_watched() -> bool:
    """Whether a person is at a terminal or in a notebook. A program's streams are left alone."""
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


def tell_a_person(news: str) -> None:
    """Say how the work is going, if anyone is watching."""
    if _is_watched():
        print(printable(news), file=sys.stderr)


def carry(so_far: object) -> None:
    """Have the interruption that is under way carry this report to the caller."""
    if (interruption := sys.exception()) is not None:
        interruption.add_note(str(so_far))


def verb(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """A function of the API, which tells a person what any long wait is for."""

    @wraps(function)
    def announcing(*positional: Arguments.args, **named: Arguments.kwargs) -> Value:
        with activity.announced(tell_a_person) if _is_watched() else nullcontext():
            return function(*positional, **named)

    return announcing


def pose(
    problem: Any,
    board: Any,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    limits: Limits = Limits(),
    asking: Callable[[Question], Question] = lambda question: question,
    call: intake.Call = intake.Call(),
    beside: Sequence[ModelLike] = (),
    needs_objective: bool = True,
) -> Posed:
    """The instance that a caller means. `limits` hold a user's code.

    `asking` turns the problem's own question into the caller's.
    """
    if (bare := taken(problem, limits, call)) is not None:
        if board is not None or model is not None or beside:
            raise InputError(
                "a bare model takes no board and no `model`; name the rest, as method= or over="
            )
        if over is not None:
            from cpsolve.intake import objects  # late: it imports CP-SAT

            bare = bare.deciding(objects.decisions(bare, problem, over))
        return whole.pose(bare, asking(whole.question_of(bare, counts=not needs_objective)))
    if isinstance(problem, tuple):
        raise InputError("give the CpModel alone, or a problem, a board and model=(m, x)")
    if over is not None:
        raise InputError("`over` is for a bare model; a problem's solutions are its choices")
    found = find(problem, limits)
    question, menu = asking(found.question), menu_with(found, model, beside)
    return found.pose(found.reader.of_python(board), question, menu)


def taken(given: Any, limits: Limits, call: intake.Call = intake.Call()) -> Bare | None:
    """The whole model that was given, if it is one, with a warning for each note on its file."""
    bare = intake.take(given, call, limits)
    if bare is not None and not intake.is_object(given):
        warn_of(given, bare.remarks.notes)
    return bare


def warn_of(path: Any, notes: Iterable[str]) -> None:
    """Tell a caller how a file was read, where that may not be as its author meant."""
    for note in notes:
        warnings.warn(f"{os.fspath(path)}: {note}", stacklevel=2)


def several_models(given: Any) -> list[ModelLike]:
    """A list of models, from none, one or several. A pair of a model and its choices is one."""
    if given is None:
        return []
    is_one = (
        isinstance(given, str | os.PathLike)
        or callable(given)
        or (given and intake.is_object(given[0]))
    )
    return [given] if is_one else list(given)


def extent_of(size: Any, name: str) -> Extent:
    """A size as rows and columns. `name` is what an error calls it."""
    try:
        rows, columns = map(index, np.broadcast_to(plain(size), 2))
    except (TypeError, ValueError):
        raise InputError(f"{name} is a whole number, or a pair of them") from None
    return rows, columns


def judge_of(problem: Problem, max_size: Size | None) -> Scope:
    """The problem's judge, with this largest size if one is given."""
    return resized(problem, None if max_size is None else extent_of(max_size, "max_size"))


def whole_sizes(sizes: Any) -> list[int]:
    """The sizes of a model's input."""
    listed = list(map(as_whole, sizes if isinstance(sizes, Iterable) else [sizes]))
    if not listed or not all(type(size) is int and size >= 0 for size in listed):
        raise InputError("a model's sizes are one or more whole numbers")
    return listed
