"""Tasks in worker processes. A native solve holds the GIL, so only a process can be stopped."""

import atexit
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from multiprocessing import Pipe
from typing import Any, NamedTuple

from cpsolve.core.errors import ReachError
from cpsolve.core.lazy import Lazy
from cpsolve.running.child import TICK, Child, describe_exit
from cpsolve.running.limits import Limits, StoppedError
from cpsolve.running.threads import raise_if_cancelled

_IMPORT_SECONDS = 120
_GRACE_SECONDS = 0.25  # for a solver that stops itself on time to hand back what it has


class Reply(NamedTuple):
    value: Any
    import_seconds: float
    peak_bytes: int


class Worker:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self.child = Child(
                [sys.executable, "-P", "-m", "cpsolve.running.serve", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            )

    def call(self, task: Lazy, limits: Limits) -> Reply:
        try:
            self._connection.send(task)
            import_seconds = self._receive(Limits(_IMPORT_SECONDS))
            value, peak_bytes = self._receive(limits)
        except (EOFError, OSError):
            code = self.child.process.wait()
            if code == -signal.SIGKILL:
                raise StoppedError(
                    "memory", "killed from outside, as when memory runs out"
                ) from None
            raise StoppedError("crash", f"crashed with {describe_exit(code)}") from None
        if peak_bytes > limits.memory_bytes:
            raise limits.out_of_memory()
        return Reply(value, import_seconds, peak_bytes)

    def _receive(self, limits: Limits) -> Any:
        deadline = time.monotonic() + (limits.seconds or math.inf) + _GRACE_SECONDS
        while not self._connection.poll(TICK):
            raise_if_cancelled()
            if time.monotonic() > deadline:
                raise limits.out_of_time()
            if self.child.memory_bytes() > limits.memory_bytes:
                raise limits.out_of_memory()
        outcome, value = self._connection.recv()
        if outcome == "memory":
            raise limits.out_of_memory()
        if outcome == "reach":
            raise ReachError(value)
        if outcome == "crash":
            raise StoppedError("crash", f"crashed: {value}")
        return value

    def close(self) -> None:
        self.child.kill()
        self._connection.close()


# Workers are kept by kind, so that one's memory holds only the libraries of its own method.
_idle: defaultdict[str, list[Worker]] = defaultdict(list)
_lock = threading.Lock()


def call(kind: str, task: Lazy, limits: Limits) -> Reply:
    """Run the task on an idle worker or a new one. Raises `StoppedError` if it gives no answer."""
    with _lock:
        worker = _idle[kind].pop() if _idle[kind] else None
    if worker and worker.child.process.poll() is not None:
        worker.close()
        worker = None
    worker = worker or Worker()
    try:
        reply = worker.call(task, limits)
    except ReachError:
        _keep(kind, worker)
        raise
    except BaseException:
        worker.close()
        raise
    _keep(kind, worker)
    return reply


def _keep(kind: str, worker: Worker) -> None:
    with _lock:
        _idle[kind].append(worker)


@atexit.register
def close_idle() -> None:
    with _lock:
        for workers in _idle.values():
            while workers:
                workers.pop().close()


os.register_at_fork(after_in_child=_idle.clear)  # a forked copy must not share them
