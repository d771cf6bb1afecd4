"""The command line: options in, exit code out."""

import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from cpsolve.core.startup import ONE_THREAD, collect_rarely, set_aside


def main() -> NoReturn:
    """Run the command that the arguments name, and exit with its code."""
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by the caller; `print` would pick the other
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:  # unwind, so that clean-up runs
            signal.signal(ending, lambda number, frame: sys.exit(128 + number))
    try:
        code = _loaded()(sys.argv[1:])  # in here, so that Ctrl-C is quiet while it loads
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    except BrokenPipeError:
        code = 128 + signal.SIGPIPE
    try:
        sys.stdout.flush()
    except OSError:  # or Python would complain of the unwritten output on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    set_aside()  # Python need not search every module for garbage just to leave
    sys.exit(code)


def _loaded() -> Callable[[list[str]], int]:
    """The commands. NumPy starts with one thread, but programs under test are not told so."""
    added = ONE_THREAD.keys() - os.environ.keys()
    os.environ.update({name: ONE_THREAD[name] for name in added})
    collect_rarely()
    import numpy  # noqa: F401

    for name in added:
        del os.environ[name]
    from cpsolve.cli.commands import run

    return run
