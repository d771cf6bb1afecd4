"""What a script asks of CP-SAT after its first call, as seen from a copy of it that runs on."""

import os
import re
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe
from typing import Any, NamedTuple, NoReturn

from ortools.sat.python import cp_model

from cpsolve.core.text import digest
from cpsolve.intake.hands_off import HandsOff, maps_a_file
from cpsolve.running.user_code import Guard

_HINTS = re.compile(r"(?ms)^solution_hint \{.*?^\}\n?")


class Seen(NamedTuple):
    """A call of CP-SAT on a model that no earlier call had."""

    number: int  # among all the calls, from 1
    line: str
    model: Any  # as `Onlooker` was told to keep it


@dataclass
class Sequel:
    """What the copy did."""

    calls: list[Seen] = field(default_factory=list)
    last: Seen | None = None  # whose model the latest call had
    may_have_solution: bool | None = None  # false once the latest call has shown that there is none
    unfinished: str = ""  # why it was not seen to its end, if it was not


class Onlooker:
    """Splits this process in two. The copy runs on with its hands off, and tells what it solves."""

    def __init__(self, guard: Guard, keep: Callable[[cp_model.CpModel], Any], first: int) -> None:
        """`first` is the process that the script started in, whose main thread alone is copied."""
        self.guard, self.keep = guard, keep
        self.obstacle = ""  # to making a copy
        if threading.current_thread() is not threading.main_thread() or os.getpid() != first:
            self.obstacle = "it solves in a thread or a process of its own"
        elif maps_a_file():
            self.obstacle = "it has a file mapped for writing"
        self.scratch = tempfile.TemporaryDirectory()
        self.hearing, self.telling = Pipe(duplex=False)
        self.digests: dict[str, int] = {}  # the first call on each model
        self.hands_off = HandsOff(self.scratch.name, self._stop)
        self.copy = -1 if self.obstacle else os.fork()
        if self.is_copy:
            self.hands_off.start(kept=self.telling.fileno())
        else:
            self.telling.close()

    @property
    def is_copy(self) -> bool:
        """Whether this process is the one that runs on."""
        return self.copy == 0

    def solve(self, number: int, model: cp_model.CpModel, really: Callable[[], Any]) -> Any:
        """In the copy: tell of this call, make it, and tell how it went."""
        first = self.digests.setdefault(
            digest(_HINTS.sub("", str(model.proto)).strip().encode()), number
        )
        seen = self.hands_off.may_open(lambda: Seen(first, self._line(), self.keep(model)))()
        self.telling.send(("call", seen))
        status = really()
        self.telling.send(("solved", status not in (cp_model.INFEASIBLE, cp_model.MODEL_INVALID)))
        return status

    def end(self, unfinished: str = "") -> NoReturn:
        """In the copy: tell that the script has ended, or why it cannot go on."""
        with suppress(OSError):
            self.telling.send(("end", unfinished))
        os._exit(0)

    def watch(self, seconds: float, is_enough: Callable[[Sequel], bool]) -> Sequel:
        """In the original: what the copy does in this time, or until that is enough."""
        sequel, deadline = Sequel(unfinished=self.obstacle), time.monotonic() + seconds
        try:
            while not (self.obstacle or is_enough(sequel)):
                if not self.hearing.poll(max(deadline - time.monotonic(), 0)):
                    raise TimeoutError
                if not _take(sequel, *self.hearing.recv()):
                    break
                if time.monotonic() > deadline:
                    raise TimeoutError
        except TimeoutError:
            sequel.unfinished = f"it is still running after {seconds:g} s"
        except (EOFError, OSError):
            sequel.unfinished = "its process ended"
        if not self.obstacle:
            os.kill(self.copy, signal.SIGKILL)
            os.waitpid(self.copy, 0)
        self.scratch.cleanup()
        return sequel

    def _stop(self, event: str) -> NoReturn:
        self.end(f"{self._line()} might change something outside its process ({event})")

    def _line(self) -> str:
        """The innermost line of the user's, and the outermost if that is another."""
        outward = list(traceback.walk_stack(sys._getframe()))
        inner, outer = (
            self.guard.where(reversed(outward)),
            self.guard.where(
                pair for pair in outward if pair[0].f_code.co_filename == self.guard.path
            ),
        )
        return inner if inner == outer else f"{inner}, from {outer}"


def _take(sequel: Sequel, kind: str, value: Any) -> bool:
    """Add one message of the copy's. False if that was its last."""
    if kind == "call":
        if not sequel.calls or value.number > sequel.calls[-1].number:
            sequel.calls.append(value._replace(model=None))
        sequel.last, sequel.may_have_solution = value, None
    elif kind == "solved":
        sequel.may_have_solution = value
    else:
        sequel.unfinished = value
    return kind != "end"
