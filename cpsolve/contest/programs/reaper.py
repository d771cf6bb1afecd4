"""Ends what a program leaves running, even if this process is killed.

Every run carries a tag in its environment, and its descendants inherit it. A watcher is started
before the first run, so there is no moment at which a program has nobody to end it.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TAG = "CPSOLVE_RUN"


def kill_tagged(tag: str) -> bool:
    """End each process whose tag starts so, with its group. True if there was one."""
    import psutil  # late: the watcher needs it only at its end

    found = False
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(TAG, "").startswith(tag):
                found = True
                os.killpg(os.getpgid(process.pid), signal.SIGKILL)
    return found


@contextmanager
def watching(tag: str, folder: str) -> Iterator[None]:
    """However the block ends, no process with this tag outlives it."""
    command, null = [sys.executable, "-P", __file__, tag, folder], subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=null, stderr=null, start_new_session=True
    ) as watcher:
        try:
            yield
        finally:
            kill_tagged(tag)
            watcher.kill()


def _watch(tag: str, folder: str) -> None:
    sys.stdin.buffer.read()  # the pipe closes when the parent is gone
    quiet = 0
    while quiet < 10:  # a process shows no environment in the midst of `exec`, so look again
        quiet = 0 if kill_tagged(tag) else quiet + 1
        time.sleep(0.1)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch(*sys.argv[1:])
