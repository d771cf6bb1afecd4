"""The worker process: it takes tasks from its parent, one after another."""

import re
import resource
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from cpsolve.core.errors import CpsolveError, ReachError


def serve(connection: Connection) -> None:
    """Reply twice to each task: when its imports are done, and when it is."""
    while True:
        try:
            task = connection.recv()
        except EOFError:
            return
        try:
            start = time.perf_counter()
            function = task.load()
            _reset_peak_memory()
            connection.send(("ok", time.perf_counter() - start))
            connection.send(("ok", (function(), _peak_memory())))
        except MemoryError:
            connection.send(("memory", None))
        except ReachError as error:
            connection.send(("reach", str(error)))
        except CpsolveError as error:
            connection.send(("crash", str(error)))
        except Exception as error:
            connection.send(("crash", f"{type(error).__name__}: {error}"))


def _reset_peak_memory() -> None:
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def _peak_memory() -> int:
    """Linux's figure can be reset between tasks; elsewhere it covers the worker's whole life."""
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text()):
            return int(peak[1]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
