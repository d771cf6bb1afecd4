"""Single calls of a user's functions, such as `parse` and `score`, made in a worker.

Only another process can be stopped in the midst of native code, held to a memory limit, or survive
`os._exit`.
"""

import pickle
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from cpsolve.core.errors import CpsolveError, ModelError, ProblemFileError
from cpsolve.running import serve
from cpsolve.running.asking import ask
from cpsolve.running.limits import PATIENCE, LimitError, Limits, StoppedError

Value = TypeVar("Value")

# A limit is meant for a method. Under a tiny one, an input must still be read and an answer scored.
_LEAST_SECONDS, _LEAST_MEGABYTES = 3.0, 256


def with_room(asked: Limits) -> Limits:
    """The limits for one call of a user's code: those asked for, unless they are tiny or absent."""
    return Limits(
        max(asked.seconds, _LEAST_SECONDS) if asked.seconds else PATIENCE,
        max(asked.megabytes, _LEAST_MEGABYTES) if asked.megabytes else None,
    )


def call(load: Callable[[], object], work: Callable[[], Value], title: str, asked: Limits) -> Value:
    """The value of `work`, in a worker that has first run `load`. Messages call it `title`.

    Our own errors come back as they were raised. Raises `LimitError` at a limit that was asked for.
    """
    if serve.is_worker():
        return work()
    limits = with_room(asked)
    # The work may hold objects of the user's classes, so it is unpickled after `load`.
    guarded = partial(_in_worker, load, pickle.dumps(work), limits.seconds)
    try:
        outcome = ask(f"running {title}", guarded, limits, by_user=True)
    except ModelError as ended:
        raise ProblemFileError(f"{title}: {ended}") from None
    except LimitError as error:
        stop = error.stop
        if stop.cause == "time" and not asked.seconds:
            raise ProblemFileError(f"{title} is still running after {PATIENCE:g} s") from None
        raise LimitError(StoppedError(stop.cause, f"{title}: {stop}", stop.where)) from None
    if isinstance(outcome, CpsolveError):
        raise outcome
    value: Value = outcome
    return value


def _in_worker(load: Callable[[], object], pickled: bytes, seconds: float | None) -> Any:
    """The work's value, or the error that it raised: an invalid solution is no worker's crash."""
    try:
        with serve.importing(seconds):
            load()
        with serve.building(seconds):
            return pickle.loads(pickled)()
    except CpsolveError as error:
        return error
