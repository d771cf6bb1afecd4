"""The command line: options in, exit code out."""

import os
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by the caller; `print` would pick the other
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:  # unwind, so that clean-up runs
            signal.signal(ending, lambda number, frame: sys.exit(128 + number))
    try:
        from cpsolve.cli.commands import run  # in here, so that Ctrl-C is quiet while it loads

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 128 + signal.SIGINT
    except BrokenPipeError:
        code = 128 + signal.SIGPIPE
    try:
        sys.stdout.flush()
    except OSError:  # or Python would complain of the unwritten output on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)
