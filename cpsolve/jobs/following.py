"""A long search in a worker, followed step by step, so that a stop keeps what it has found."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar

from cpsolve.core import activity
from cpsolve.running.asking import CrashError, ask_for_each
from cpsolve.running.limits import LimitError, Limits


class Progress(Protocol):
    """What a search knows so far."""

    @property
    def doing(self) -> str:
        """What it does next, or nothing if it has ended."""


Step = TypeVar("Step", bound=Progress)
Report = TypeVar("Report")


def follow(
    steps: Callable[[bool], Iterator[Step]],
    first: Step,
    limits: Limits,
    by_user: bool,
    on_step: Callable[[Step], None],
) -> tuple[Step, str | None]:
    """The last step that was reached, and the limit that stopped it short, if one did.

    `steps` is told whether to be wary of CP-SAT, as it is in a second try if the first crashes.
    """
    latest, start = first, time.perf_counter()

    def take_steps(is_wary: bool) -> None:
        nonlocal latest
        for latest in ask_for_each("", partial(steps, is_wary), limits.left(start), by_user):
            current.what = latest.doing
            on_step(latest)

    with activity.doing(first.doing) as current:
        try:
            try:
                take_steps(is_wary=False)
            except CrashError:
                on_step(latest := first)
                take_steps(is_wary=True)
        except LimitError as error:
            return latest, str(error) if latest.doing else None
    return latest, None


@contextmanager
def shown_if_interrupted(show: Callable[[Report], None]) -> Iterator[Callable[[Report], None]]:
    """Gives a function that keeps the latest report. If the block is interrupted, that is shown."""
    latest: deque[Report] = deque(maxlen=1)
    try:
        yield latest.append
    except (KeyboardInterrupt, SystemExit):
        if latest:
            show(latest[0])
        raise
