"""One run of a program that may hang, fork, flood its output or ignore its input."""

import math
import os
import resource
import selectors
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from cpsolve.contest.programs.reaper import TAG, kill_tagged
from cpsolve.running.child import TICK, Child, describe_exit
from cpsolve.running.limits import Limits, StoppedError
from cpsolve.running.threads import raise_if_cancelled

MOST_OUTPUT = 1 << 20
STACK_BYTES = 512 << 20  # judges let the stack use the memory limit; a shell allows 8 MB
_serial = count()


class Execution(NamedTuple):
    """What one run of a program printed, what it took, and how it ended."""

    output: bytes
    errors: bytes  # the end of its standard error
    seconds: float
    peak_bytes: int | None  # sampled, so unknown for a run of a few milliseconds
    stop: StoppedError | None  # why it did not end well
    code: int | None = None  # with which it exited, unless it was stopped
    read_input: bool = True  # from the standard input that it was given


def execute(
    command: Sequence[str],
    given: bytes,
    limits: Limits,
    folder: Path | None,
    tag: str,
    variables: Mapping[str, str] | None = None,
    kept_errors: int = 1 << 16,
    most_output: int = MOST_OUTPUT,
) -> Execution:
    """Run the command with `given` as its standard input. Its descendants end with it."""
    tag = f"{tag}:{next(_serial)}:"
    with ExitStack() as stack:
        # A file, as at a judge: unlike a pipe, it does not wait for the program to read.
        stdin = stack.enter_context(tempfile.TemporaryFile(buffering=0))
        os.pwrite(stdin.fileno(), given, 0)
        pipe = subprocess.PIPE
        environment = {**os.environ, **(variables or {}), TAG: tag}
        start = time.perf_counter()
        child = Child(
            command, stdin=stdin, stdout=pipe, stderr=pipe, bufsize=0, cwd=folder, env=environment
        )
        stack.enter_context(child.process)
        stack.callback(child.kill)
        execution, streams_closed = _watch(child, limits, start, kept_errors, most_output)
        execution = execution._replace(read_input=stdin.tell() > 0)
    if not streams_closed:
        kill_tagged(tag)
    return execution


def raise_stack_limit() -> bool:
    """Raised in this process for children to inherit: setting it after the start is a race.

    Says whether they get all that a judge would give. On macOS they do not.
    """
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = STACK_BYTES if hard == resource.RLIM_INFINITY else min(STACK_BYTES, hard)
    if 0 <= soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))
    return not 0 <= resource.getrlimit(resource.RLIMIT_STACK)[0] < STACK_BYTES


class _Streams:
    """What a running child has written so far to its standard output and standard error."""

    def __init__(self, child: Child, selector: selectors.BaseSelector, kept_errors: int) -> None:
        assert child.process.stdout is not None
        assert child.process.stderr is not None
        self.output, self.errors = bytearray(), bytearray()
        self.still_open = 2
        self._selector, self._kept_errors = selector, kept_errors
        selector.register(child.process.stdout, selectors.EVENT_READ, self.output)
        selector.register(child.process.stderr, selectors.EVENT_READ, self.errors)

    def read(self, has_exited: bool) -> bool:
        """Take in what is ready, waiting briefly if the child runs. Says whether anything was."""
        # A child that has closed both streams is most likely about to exit.
        wait = TICK if self.still_open else 0.001
        ready = self._selector.select(0 if has_exited else wait)
        for key, _ in ready:
            if key.data is None:  # no stream, but the notice that the child has exited
                self._selector.unregister(key.fd)
            elif chunk := os.read(key.fd, 1 << 16):
                key.data.extend(chunk)
            else:
                self._selector.unregister(key.fd)
                self.still_open -= 1
        del self.errors[: -self._kept_errors]
        return bool(ready)


def _watch(
    child: Child, limits: Limits, start: float, kept_errors: int, most_output: int
) -> tuple[Execution, bool]:
    """Collect the output until the child exits or passes a limit. Also: did both streams close?"""
    process = child.process
    peak, next_sample = 0, start + TICK
    stop, ended = None, None
    with selectors.PollSelector() as selector, ExitStack() as stack:
        streams = _Streams(child, selector, kept_errors)
        with suppress(AttributeError, OSError):  # on Linux, wake up the moment that it exits
            exit_signal = os.pidfd_open(process.pid)
            stack.callback(os.close, exit_signal)
            selector.register(exit_signal, selectors.EVENT_READ)
        while stop is None:
            was_ready = streams.read(has_exited=bool(ended))
            now = time.perf_counter()
            raise_if_cancelled()
            if len(streams.output) > most_output:
                stop = StoppedError(
                    "flood", f"stopped after more than {most_output >> 20} MB of output"
                )
            elif ended:
                if not was_ready or now > ended + TICK:  # a child of its own may write on for ever
                    break
            elif process.poll() is not None:
                ended = now
            elif now - start > (limits.seconds or math.inf):
                stop = limits.out_of_time()
            elif now > next_sample:
                peak, next_sample = max(peak, child.memory_bytes()), time.perf_counter() + TICK
                stop = limits.out_of_memory() if peak > limits.memory_bytes else None
    seconds = (ended or now) - start
    if stop is None and seconds > (limits.seconds or math.inf):  # as after a pause of the machine
        stop = limits.out_of_time()
    code = None if stop else process.returncode
    if code:
        stop = StoppedError("crash", f"ended with {describe_exit(code)}")
    output, errors = bytes(streams.output), bytes(streams.errors)
    return Execution(output, errors, seconds, peak or None, stop, code), not streams.still_open
