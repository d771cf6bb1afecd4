"""What a script asks of CP-SAT after its first call, as seen from a copy of it that runs on."""

import ast
import linecache
import os
import re
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import Pipe
from typing import Any, NamedTuple, NoReturn

from ortools.sat.python import cp_model

from cpsolve.core.text import digest
from cpsolve.intake.hands_off import HandsOff
from cpsolve.running.user_code import Guard, is_library

_SOLVING = re.compile(r"(?i)solve(_?all|_?with_?solution_?callback)?|search_?for_?all_?solutions")
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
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
    is_solved: bool | None = None  # whether the latest call found a solution, once it is over
    unfinished: str = ""  # why it was not seen to its end, if it was not


def solves(script: str) -> bool:
    """Whether the user's code has a call of a solver anywhere in it."""
    nodes = (node for tree in _trees(script).values() for node in ast.walk(tree))
    return any(isinstance(node, ast.Attribute) and _SOLVING.fullmatch(node.attr) for node in nodes)


def may_solve_again(script: str) -> bool:
    """False if the text shows that the call under way is the only one.

    It is so if no loop leads to it, and neither a solver nor a function that leads to it is named
    anywhere else.
    """
    trees = _trees(script)
    stack = [
        pair
        for pair in traceback.walk_stack(sys._getframe())
        if pair[0].f_code.co_filename in trees
    ]
    if any(_is_in_loop(trees[frame.f_code.co_filename], line) for frame, line in stack):
        return True
    leading = {frame.f_code.co_name for frame, _ in stack}
    used = [name for tree in trees.values() for name in _names_used(tree)]
    mentions = [name for name in used if name in leading or _SOLVING.fullmatch(name)]
    return len(mentions) != len(stack)


class Onlooker:
    """Splits this process in two. The copy runs on with its hands off, and tells what it solves."""

    def __init__(self, guard: Guard, keep: Callable[[cp_model.CpModel], Any], first: int) -> None:
        """`first` is the process that the script started in, whose main thread alone is copied."""
        self.guard, self.keep = guard, keep
        self.is_alone = (
            threading.current_thread() is threading.main_thread() and os.getpid() == first
        )
        self.scratch = tempfile.TemporaryDirectory()
        self.hearing, self.telling = Pipe(duplex=False)
        self.digests: dict[str, int] = {}  # the first call on each model
        self.copy = os.fork() if self.is_alone else -1
        if self.is_copy:
            HandsOff(self.scratch.name, self._stop).start(kept=self.telling.fileno())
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
        self.telling.send(("call", Seen(first, self._line(), self.keep(model))))
        status = really()
        self.telling.send(("solved", status in (cp_model.OPTIMAL, cp_model.FEASIBLE)))
        return status

    def end(self, unfinished: str = "") -> NoReturn:
        """In the copy: tell that the script has ended, or why it cannot go on."""
        with suppress(OSError):
            self.telling.send(("end", unfinished))
        os._exit(0)

    def watch(self, seconds: float, is_enough: Callable[[Sequel], bool]) -> Sequel:
        """In the original: what the copy does in this time, or until that is enough."""
        sequel, deadline = Sequel(), time.monotonic() + seconds
        if not self.is_alone:
            sequel.unfinished = "it solves in a thread or a process of its own"
        try:
            while self.is_alone and not is_enough(sequel):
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
        if self.is_alone:
            os.kill(self.copy, signal.SIGKILL)
            os.waitpid(self.copy, 0)
        self.scratch.cleanup()
        return sequel

    def _stop(self, event: str) -> NoReturn:
        self.end(f"{self._line()} reaches outside its process ({event})")

    def _line(self) -> str:
        return self.guard.where(reversed(list(traceback.walk_stack(sys._getframe()))))


def _take(sequel: Sequel, kind: str, value: Any) -> bool:
    """Add one message of the copy's. False if that was its last."""
    if kind == "call":
        if not sequel.calls or value.number > sequel.calls[-1].number:
            sequel.calls.append(value._replace(model=None))
        sequel.last, sequel.is_solved = value, None
    elif kind == "solved":
        sequel.is_solved = value
    else:
        sequel.unfinished = value
    return kind != "end"


def _trees(script: str) -> dict[str, ast.AST]:
    """The syntax of the script, and of each file of the user's that it has imported."""
    files = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
    paths = {script, *(path for path in files if path.endswith(".py") and not is_library(path))}
    return {path: ast.parse("".join(linecache.getlines(path))) for path in paths}


def _is_in_loop(tree: ast.AST, line: int) -> bool:
    for node in ast.walk(tree):
        is_map = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("map")
        if (is_map or isinstance(node, _LOOPS)) and _spans(node, line):
            return True
    return False


def _spans(node: Any, line: int) -> bool:
    return bool(node.lineno <= line <= node.end_lineno)


def _names_used(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr
