"""Work done in a worker for a job, with one wording for every way in which that can fail."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from cpsolve.core import activity
from cpsolve.core.errors import CpsolveError
from cpsolve.running import workers
from cpsolve.running.limits import LimitError, Limits, StoppedError

Value = TypeVar("Value")

FOR_USERS = "user cpsat"  # the kind of worker that users' code shares, with CP-SAT imported once
FOR_OURS = "ours"


class CrashError(CpsolveError):
    """A worker crashed or hung, or its solver was caught in a falsehood."""


def ask(
    what: str,
    work: Callable[[], Value],
    limits: Limits,
    kind: str = FOR_USERS,
    by_user: bool = False,
) -> Value:
    """The value of `work`, from a worker of this kind. `what` says what it is doing.

    Raises `LimitError` if it runs out of time or memory. A crash is a fault of ours, unless it is
    `by_user` and their code ended the process, which is a `ModelError`.
    """
    with activity.doing(what), _explained(what):
        value: Value = workers.call(kind, work, limits, by_user).value
    return value


def ask_once(what: str, work: Callable[[], Value], limits: Limits, by_user: bool = False) -> Value:
    """As `ask`, in a worker that does nothing else, before or after."""
    with activity.doing(what), _explained(what):
        value: Value = workers.call_once(work, limits, by_user).value
    return value


def ask_for_each(
    what: str, items: Callable[[], Iterator[Value]], limits: Limits, by_user: bool
) -> Iterator[Value]:
    """As `ask`, for items that the worker makes one at a time, when they are asked for."""
    with _explained(what):
        yield from workers.stream(FOR_USERS, items, limits, what, by_user)


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except StoppedError as stop:
        if stop.cause == "crash":
            raise CrashError(f"{f'while {what}, ' if what else ''}a worker {stop}") from None
        raise LimitError(stop) from None
