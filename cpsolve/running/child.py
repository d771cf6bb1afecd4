"""A child process that takes its own children with it, and does not outlive this one."""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

TICK = 0.02  # seconds between looks at a child's memory
# Finding its descendants reads every process of the machine, which is too slow for each look.
_CENSUS_SECONDS = 0.2


class Child:
    """A running command, as the leader of a process group that is killed as one."""

    def __init__(
        self, command: Sequence[str], pass_fds: Sequence[int] = (), **options: Any
    ) -> None:
        self._family: list[Any] = []  # the child and its descendants, as psutil knows them
        self._next_census = 0.0
        watched, held = os.pipe()
        self._lifeline = os.fdopen(held, "wb", buffering=0)
        try:
            # A session of its own makes it a group to kill, and leaves Ctrl-C to this process.
            self.process = subprocess.Popen(
                command, start_new_session=True, pass_fds=[watched, *pass_fds], **options
            )
            if hasattr(fcntl, "F_SETSIG"):
                # Linux kills the group when the pipe closes, even if this process was killed.
                fcntl.fcntl(watched, fcntl.F_SETOWN, -self.process.pid)
                fcntl.fcntl(watched, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)
        except BaseException:
            self._lifeline.close()
            raise
        finally:
            os.close(watched)

    def memory_bytes(self) -> int:
        """The resident memory of the child and its descendants, right now."""
        total = 0
        with suppress(psutil.Error):
            if time.monotonic() >= self._next_census:
                parent = psutil.Process(self.process.pid)
                self._family = [parent, *parent.children(recursive=True)]
                self._next_census = time.monotonic() + _CENSUS_SECONDS
        for process in self._family:
            with suppress(psutil.Error):  # it has ended since
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        """End the whole group, and wait for the child."""
        if not self._lifeline.closed:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self._lifeline.close()
        self.process.wait()


def describe_exit(code: int) -> str:
    """A `Popen.returncode` in words: an exit code, or the signal that ended the process."""
    if code >= 0:
        return f"exit code {code}"
    return f"signal {-code} ({signal.strsignal(-code)})"
