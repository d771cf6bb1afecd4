"""The worker process: it takes tasks from its parent, one after another."""

import gc
import pickle
import re
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal

from cpsolve.core.errors import CpsolveError, InputError, ModelError, ReachError
from cpsolve.running.limits import StoppedError

# The time limit runs from "build" to "check".
Phase = Literal["load", "build", "solve", "check"]

_parent: list[Connection] = []
_stream: list[Iterator[Any]] = []


def enter(phase: Phase) -> None:
    """A task tells its parent how far it has come."""
    if phase == "build":
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # the peak of memory starts afresh
    _parent[0].send((phase, (time.perf_counter(), _peak_memory() if phase == "check" else 0)))


def open_stream(items: Any) -> None:
    _stream[:] = [items()]


def next_of_stream() -> Any:
    enter("build")
    return next(_stream[0], None)


def serve(descriptor: int) -> None:
    _parent.append(connection := Connection(descriptor))
    while True:
        try:
            task = connection.recv_bytes()
        except EOFError:
            return
        try:
            enter("load")
            value = pickle.loads(task)()
            connection.send(("done", (value, _peak_memory())))
        except MemoryError:
            connection.send(("memory", None))
        except (InputError, ReachError, ModelError, StoppedError) as error:
            connection.send(("raise", error))
        except Exception as error:
            named = "" if isinstance(error, CpsolveError) else f"{type(error).__name__}: "
            connection.send(("raise", StoppedError("crash", f"crashed: {named}{error}")))


def _peak_memory() -> int:
    """Linux's figure can be reset between tasks; elsewhere it covers the worker's whole life."""
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text()):
            return int(peak[1]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    gc.set_threshold(100_000)  # a model is millions of small objects, and hardly any garbage
    serve(int(sys.argv[1]))
