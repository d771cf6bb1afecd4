"""What a caller hands over, as the jobs take it."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import wraps
from operator import index
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np

from cpsolve import intake
from cpsolve.core import activity
from cpsolve.core.errors import InputError
from cpsolve.core.generating import Judge
from cpsolve.core.late import LateModule
from cpsolve.core.problem import Problem
from cpsolve.core.task import Task
from cpsolve.core.text import printable
from cpsolve.core.types import Extent, Instance
from cpsolve.core.values import plain
from cpsolve.jobs.generate import resized
from cpsolve.problems import find
from cpsolve.problems import methods as tables
from cpsolve.problems.user_models import ModelLike
from cpsolve.running import user_calls
from cpsolve.running.limits import Limits

if TYPE_CHECKING:
    from cpsolve.intake import objects as late_objects
    from cpsolve.intake.bare import Bare
    from cpsolve.problems import bare as late_bare
else:
    late_objects = LateModule("cpsolve.intake.objects")
    late_bare = LateModule("cpsolve.problems.bare")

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


def verb(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """A function of the API, which tells a person what any long wait is for."""

    @wraps(function)
    def announcing(*positional: Arguments.args, **named: Arguments.kwargs) -> Value:
        with activity.announced(tell_a_person) if _is_watched() else nullcontext():
            return function(*positional, **named)

    return announcing


def posed(
    problem: Any,
    board: Any,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    limits: Limits | None = None,
    asking: Callable[[Task], Task] = lambda task: task,
    call: intake.Call | None = None,
) -> tuple[Task, Instance]:
    """The task and the instance that a caller means. `limits` hold a user's code.

    `asking` turns the problem's own question into the caller's.
    """
    limits = limits or Limits()
    if (bare := intake.take(problem, call or intake.Call(), limits)) is not None:
        if board is not None or model is not None:
            raise InputError(
                "a bare model takes no board and no `model`; name the rest, as method= or over="
            )
        return posed_bare(bare, problem, over, asking)
    if isinstance(problem, tuple):
        raise InputError("give the CpModel alone, or a problem, a board and model=(m, x)")
    if over is not None:
        raise InputError("`over` is for a bare model; a problem's solutions are its choices")
    with user_calls.limited(limits):
        found = find(problem)
        return asking(tables.task_of(found, model)), found.reader.of_python(board)


def posed_bare(
    bare: "Bare", given: Any, over: Iterable[Any] | None, asking: Callable[[Task], Task]
) -> tuple[Task, Instance]:
    """As `posed`, for the model that was taken from the object or path that was `given`."""
    if not intake.is_object(given):
        warn_of(given, bare.remarks.notes)
    if over is not None:
        bare = bare.deciding(late_objects.decisions(bare, given, over))
    task = asking(Task.of(late_bare.problem_of(bare)))
    return task, late_bare.fit_for(bare, task.question)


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


def judge_of(problem: Problem, max_size: Size | None) -> Judge:
    """The problem's judge, with this largest size if one is given."""
    return resized(problem, None if max_size is None else extent_of(max_size, "max_size"))
