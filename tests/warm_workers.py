"""Workers that are forked from a process which has already imported CP-SAT.

The tests start hundreds of workers, and importing takes most of their time. A forked worker is
still a new process that runs the real worker's command, and is limited and killed in the same way.

It differs in what it has imported, and so in its memory; its parent is the fork server; and its
hash seed, session and streams are set here. A test that needs a real worker starts the command
with `cli_process`. With CPSOLVE_THOROUGH=1 no worker is forked.
"""

import multiprocessing
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from multiprocessing import forkserver
from multiprocessing.connection import Connection, wait
from types import SimpleNamespace
from unittest import mock

from cpsolve.running import workers

IMPORTED = [
    __name__,
    "ortools.sat.python.cp_model",
    "cpsolve.contest.catalogue",
    "cpsolve.solving.run",
    "cpsolve.running.user_code",
]

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(IMPORTED)
# Starting one process reads the exit codes of the others, and each can be read only once.
_exit_codes = threading.Lock()


@contextmanager
def forked_workers():
    """In this block, new workers are forked. Other children start as they always do."""
    # A fork cannot choose its hash seed, nor which copy of cpsolve the server has imported.
    inherited = workers._SAME_HASHES | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with mock.patch.dict(os.environ, inherited):
        forkserver.ensure_running()
    with mock.patch("cpsolve.running.child.subprocess", SimpleNamespace(Popen=_start)):
        yield
    workers.close_idle()


def _start(command, **options):
    if workers._MAIN in command:
        return _Forked(options["pass_fds"], options["env"])
    return subprocess.Popen(command, **options)


class _Forked:
    """As much of a `Popen` as a worker needs."""

    def __init__(self, descriptors, environment):
        # `Child` passes first the pipe whose closing kills the worker, and then the worker's own.
        lifeline, to_parent = (Connection(os.dup(descriptor)) for descriptor in descriptors)
        started, tell_started = _context.Pipe(duplex=False)
        arguments = (lifeline, to_parent, tell_started, environment)
        # Only a daemon is ended at exit. Pytest would wait for one that a failed test still holds.
        self._process = _context.Process(target=_be_a_worker, args=arguments, daemon=True)
        with _exit_codes:
            self._process.start()
        for connection in (lifeline, to_parent, tell_started):
            connection.close()
        with started:
            self.pid = started.recv()

    def poll(self):
        with _exit_codes:
            return self._process.exitcode

    def wait(self):
        wait([self._process.sentinel])
        return self.poll()


def _be_a_worker(lifeline, to_parent, tell_started, environment):
    """Become what `Worker` asks of `Popen`. The lifeline only has to stay open."""
    os.setsid()
    # A script may have a pool of its own.
    multiprocessing.current_process().daemon = False
    multiprocessing.set_start_method(None, force=True)
    os.environ.clear()
    os.environ.update(environment)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    with tell_started:
        tell_started.send(os.getpid())  # only now is there a group to kill
    sys.argv = ["-c", str(to_parent.fileno())]
    exec(workers._MAIN, {})
