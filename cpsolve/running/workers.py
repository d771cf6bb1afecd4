"""Work in worker processes. A native solve holds the GIL, so only a process can be stopped."""

import atexit
import os
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing import Pipe
from typing import Any, NamedTuple

from cpsolve.core import activity
from cpsolve.core.alarm import HUNG
from cpsolve.core.errors import ModelError, ReachError
from cpsolve.core.startup import ONE_THREAD
from cpsolve.running import serve
from cpsolve.running.child import TICK, Child, describe_exit
from cpsolve.running.limits import UNKNOWN_LINE, Limits, StoppedError
from cpsolve.running.threads import raise_if_cancelled

_MAIN = (
    "from cpsolve.core.startup import collect_rarely; collect_rarely();"
    "from cpsolve.running import serve, user_code; user_code.isolate(); serve.main()"
)
# A model that loops over a set of texts is then built the same way in every run.
_SAME_HASHES = {"PYTHONHASHSEED": "0"}
_UNTIMED_SECONDS = 120  # for imports and checks, in a run that has a time limit
# A worker that holds more than this from earlier work is replaced, or the next would pay for it.
_LEFT_OVER, _LEFT_OVER_IF_TIGHT = 40 << 20, 10 << 20
# From this memory limit up, 40 MB left over is at most 1% of it. An audit's limit is above it.
_AMPLE_MEGABYTES = 4000
_GRACE_SECONDS = 0.25  # for a solver that stops itself on time to hand back what it has
_ALARM_SECONDS = 2.0  # for an alarm in the worker to ring first, and name the line that was running


Work = Callable[[], Any]  # it must pickle; its time limit starts when it enters "build"


class Reply(NamedTuple):
    """The value of a piece of work, with the time of its imports and its peak of memory."""

    value: Any
    import_seconds: float
    peak_bytes: int


class _Deadline(NamedTuple):
    at: float  # by `time.monotonic`
    error: StoppedError  # to raise when it passes


class Worker:
    """A Python process that does one piece of work at a time, under limits that we enforce."""

    def __init__(self, imports: Sequence[str] = ()) -> None:
        """It imports these modules while it waits for its first work."""
        self.left_over = 0  # bytes that earlier work did not give back
        self._connection, theirs = Pipe()
        path = {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        with theirs:
            self.child = Child(
                [sys.executable, "-P", "-c", _MAIN, str(theirs.fileno()), *imports],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=ONE_THREAD | _SAME_HASHES | os.environ | path,
            )

    def call(self, work: Work, limits: Limits, by_user: bool = False) -> Reply:
        """Do the work, or raise `StoppedError` if it passes a limit or crashes.

        With `by_user`, it is their code that runs until the model is built.
        """
        reached: dict[str, tuple[float, int]] = {}  # each phase's start, and the peak before it
        of_phase: list[_Deadline] = []
        of_watched_blocks: list[_Deadline] = []
        try:
            self._connection.send(work)
            while True:
                kind, value = self._receive(limits, [*of_phase, *of_watched_blocks])
                if kind == "done":
                    break
                if kind == "report":
                    activity.report(*value)
                elif kind == "watch" and value is None:
                    of_watched_blocks.pop()
                elif kind == "watch":
                    error = StoppedError("time", str(Limits(value).out_of_time()), UNKNOWN_LINE)
                    at = time.monotonic() + value + _ALARM_SECONDS
                    of_watched_blocks.append(_Deadline(at, error))
                else:
                    reached[kind] = value
                    if limits.seconds and kind != "solve":
                        seconds = limits.seconds if kind == "build" else _UNTIMED_SECONDS
                        at = time.monotonic() + seconds + _GRACE_SECONDS
                        of_phase = [_Deadline(at, limits.out_of_time())]
        except (EOFError, OSError):
            raise self._why_it_ended(by_user and bool(reached), "solve" in reached) from None
        peak_bytes = reached.get("check", value)[1]
        if peak_bytes > limits.memory_bytes:
            raise limits.out_of_memory()
        loaded = reached.get("build", reached["load"])[0]
        return Reply(value[0], loaded - reached["load"][0], peak_bytes)

    def _why_it_ended(self, by_user: bool, was_solving: bool) -> Exception:
        code = self.child.process.wait()
        if code == -signal.SIGKILL:
            return StoppedError("memory", "killed from outside, as when memory runs out")
        if code == -HUNG:
            return StoppedError("crash", "hung, and was stopped")
        # A solver that crashes dies by a signal. An exit code comes from a user's `os._exit`.
        if by_user and (code >= 0 or not was_solving):
            return ModelError(f"its code ended the process, with {describe_exit(code)}")
        return StoppedError("crash", f"crashed with {describe_exit(code)}")

    def _receive(self, limits: Limits, deadlines: list[_Deadline]) -> tuple[str, Any]:
        """The worker's next message. While waiting, raise at a deadline or the memory limit."""
        while not self._connection.poll(TICK):
            raise_if_cancelled()
            for deadline in deadlines:
                if time.monotonic() > deadline.at:
                    raise deadline.error
            if self.child.memory_bytes() > limits.memory_bytes:
                raise limits.out_of_memory()
        kind, value = self._connection.recv()
        if kind == "memory":
            raise limits.out_of_memory()
        if kind in ("done", "raise"):
            self.left_over += value[-1]
        if kind == "raise":
            raise value[0]
        return kind, value

    def close(self) -> None:
        """End the process, with any that it started."""
        self.child.kill()
        self._connection.close()


# Workers are kept by kind, so that one's memory holds only the libraries of its own method.
_idle: defaultdict[str, list[Worker]] = defaultdict(list)
_lock = threading.Lock()
# Workers in use. If only a half-read stream held one, the collector could close its pipe before the
# stream does, and the second closing would hit whatever file has that descriptor by then.
_lent: set[Worker] = set()


def call(
    kind: str, work: Work, limits: Limits, by_user: bool = False, measured: bool = False
) -> Reply:
    """Do the work on an idle worker or a new one. Raises `StoppedError` if it gives no answer."""
    with _borrowed(kind, limits, measured) as worker:
        return worker.call(work, limits, by_user)


def start_early(kind: str, imports: Sequence[str]) -> None:
    """Have a worker of this kind do these imports on another core, unless one is idle."""
    with _lock:
        if not _idle[kind]:
            _idle[kind].append(Worker(imports))


def call_once(work: Work, limits: Limits, by_user: bool) -> Reply:
    """Do the work on a new worker, which then ends: for work that leaves a process unfit."""
    with closing(Worker()) as worker:
        return worker.call(work, limits, by_user)


def stream(
    kind: str, items: Callable[[], Iterator[Any]], limits: Limits, what: str, by_user: bool
) -> Iterator[Any]:
    """Each item is made in the worker when it is asked for. Only that work counts as time.

    A long wait for an item is announced as `what`.
    """
    with _borrowed(kind, limits, measured=False) as worker:
        worker.call(partial(serve.open_stream, items), limits)
        while True:
            start = time.perf_counter()
            with activity.doing(what):
                item = worker.call(serve.next_of_stream, limits, by_user).value
            if item is None:
                return
            limits = limits.left(start)
            yield item


@contextmanager
def _borrowed(kind: str, limits: Limits, measured: bool) -> Iterator[Worker]:
    """A worker of this kind for the block. It is kept afterwards, unless it may be unsound."""
    with _lock:
        worker = _idle[kind].pop() if _idle[kind] else None
    is_tight = limits.megabytes is not None and limits.megabytes < _AMPLE_MEGABYTES
    allowed = _LEFT_OVER_IF_TIGHT if measured or is_tight else _LEFT_OVER
    if worker and (worker.left_over > allowed or worker.child.process.poll() is not None):
        worker.close()
        worker = None
    worker, sound = worker or Worker(), False
    _lent.add(worker)
    try:
        yield worker
        sound = True
    except (ReachError, ModelError):
        sound = True
        raise
    finally:
        _lent.remove(worker)
        if sound:
            with _lock:
                _idle[kind].append(worker)
        else:
            worker.close()


@atexit.register
def close_idle() -> None:
    """End every worker that is waiting for work."""
    with _lock:
        for workers in _idle.values():
            while workers:
                workers.pop().close()


os.register_at_fork(after_in_child=_idle.clear)  # a forked copy must not share them
