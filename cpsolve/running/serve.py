"""The worker process: it takes work from its parent, one piece after another."""

import gc
import os
import pickle
import re
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal, NoReturn

from cpsolve.core import activity
from cpsolve.core import alarm as alarms
from cpsolve.core.alarm import Overtime, alarm
from cpsolve.core.errors import CpsolveError, InputError, ModelError, ReachError
from cpsolve.core.startup import set_aside
from cpsolve.running.limits import Limits, StoppedError

# The time limit runs from "build" to "check".
Phase = Literal["load", "build", "solve", "check"]

_LEAST_LOAD_SECONDS = 10
_WORTH_COLLECTING = 1 << 20  # bytes that one piece of work has left behind
_LIBRARY_MODULES = 100  # so many new ones mean that a large library has been imported

_parent: list[Connection] = []
_sending = threading.Lock()
_stream: list[Iterator[Any]] = []
_watches: list[float] = []  # the seconds of each `watched` block that is open
_held: list[int] = []  # the memory in use when the current work had its imports
_frozen_modules = [0]  # how many there were when objects were last set aside


def enter(phase: Phase) -> None:
    """Tell the parent which phase the work has reached, so that it can time and limit it."""
    if not _parent:
        return
    if phase == "build":
        _set_libraries_aside()
        _held[:] = _held or [_status("RssAnon") or 0]
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # the peak of memory starts afresh
    _parent[0].send((phase, (time.perf_counter(), _peak_memory() if phase == "check" else 0)))


def _send(kind: str, value: Any) -> None:
    with _sending:  # a solver's callbacks come from its own threads
        _parent[0].send((kind, value))


def _set_libraries_aside() -> None:
    """Keep collections away from libraries, which are most of the objects and never garbage."""
    if len(sys.modules) >= _frozen_modules[0] + _LIBRARY_MODULES:
        _frozen_modules[0] = len(sys.modules)
        set_aside()


def is_worker() -> bool:
    """Whether this process is a worker."""
    return bool(_parent)


@contextmanager
def watched(seconds: float | None) -> Iterator[None]:
    """Have the parent end this worker if the block overruns: native code is deaf to an alarm."""
    if seconds is None or not _parent:
        yield
        return
    _parent[0].send(("watch", seconds))
    _watches.append(seconds)
    try:
        yield
    finally:
        _watches.pop()
        _parent[0].send(("watch", None))


@contextmanager
def interrupted(seconds: float | None) -> Iterator[None]:
    """Stop the block on time. Unlike the parent's kill, this can tell which line was running."""
    try:
        with alarm(seconds):
            yield
    except Overtime as late:
        reason = str(Limits(late.args[0]).out_of_time())
        if late.where:
            reason += f"; it was still at {late.where}"
        raise StoppedError("time", reason, late.where) from None


@contextmanager
def importing(seconds: float | None) -> Iterator[None]:
    """The work's imports. They are off its clock, but get their own limit if it has one."""
    seconds = seconds and max(seconds, _LEAST_LOAD_SECONDS)
    with interrupted(seconds), watched(seconds):
        yield


@contextmanager
def building(seconds: float | None) -> Iterator[None]:
    """Start the work's clock, and stop the block on time."""
    enter("build")
    with interrupted(seconds):
        yield


def open_stream(items: Any) -> None:
    """Call `items`, and keep the iterator that it gives for `next_of_stream`."""
    _stream[:] = [items()]


def next_of_stream() -> Any:
    """The next item of the open stream, or None at its end. Making it is on the clock."""
    enter("build")
    return next(_stream[0], None)


def serve(descriptor: int) -> None:
    """Do each piece of work that arrives on this pipe, and send back its value or its error."""
    _parent.append(connection := Connection(descriptor))
    activity.report = lambda news, found: _send("report", (news, found))
    alarms.is_expendable = True
    while True:
        try:
            work = connection.recv_bytes()
        except EOFError:
            return
        enter("load")
        _reply(partial(_unpickled_and_done, work))


def end_with(work: Callable[[], Any]) -> NoReturn:
    """Answer for the current work from deep inside it, off the clock, and end this worker."""
    signal.setitimer(signal.ITIMER_REAL, 0)
    for _ in _watches:
        _parent[0].send(("watch", None))
    _reply(work)
    os._exit(0)


def _unpickled_and_done(work: bytes) -> Any:
    return pickle.loads(work)()


def _reply(work: Callable[[], Any]) -> None:
    """Send the parent the work's value, or its error."""
    connection = _parent[0]
    try:
        connection.send(("done", (work(), _peak_memory(), _left_over())))
    except MemoryError:
        connection.send(("memory", None))
    except (InputError, ReachError, ModelError, StoppedError) as error:
        connection.send(("raise", (error, _left_over())))
    except Exception as error:
        named = "" if isinstance(error, CpsolveError) else f"{type(error).__name__}: "
        connection.send(("raise", (StoppedError("crash", f"crashed: {named}{error}"), 0)))


def _peak_memory() -> int:
    """Linux's figure can be reset for each piece of work; elsewhere it covers the worker's life."""
    return _status("VmHWM") or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _left_over() -> int:
    """The memory that the current work took and has not given back."""
    if not _held:
        return 0
    before = _held.pop()
    if (_status("RssAnon") or 0) - before > _WORTH_COLLECTING:
        gc.collect()  # collections are rare here, and garbage is no reason to replace a worker
    return (_status("RssAnon") or 0) - before


def _status(field: str) -> int | None:
    """A figure of this process's memory from /proc, in bytes, or None where there is none."""
    with suppress(OSError):
        if found := re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text()):
            return int(found[1]) * 1024
    return None


def main() -> None:
    """Serve the parent on the pipe whose descriptor is the first argument.

    Any others are modules to import meanwhile.
    """
    for module in sys.argv[2:]:
        import_module(module)
    serve(int(sys.argv[1]))
