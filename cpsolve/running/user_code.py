"""A user's Python, run so that whatever goes wrong is told once, with their own line."""

import importlib
import io
import linecache
import os
import pickle
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from importlib.util import decode_source
from inspect import isfunction
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import bitmask
from cpsolve.core import alarm
from cpsolve.core.errors import InputError, ModelError
from cpsolve.core.text import decode, quoted, read_file, shorten
from cpsolve.running import serve
from cpsolve.running.limits import PATIENCE

_MODULE = "cpsolve_user_"
_MOST_BYTES = 16 << 20
_PACKAGE = str(Path(__file__).parent.parent)
_LIBRARIES = (
    str(Path(bitmask.__file__).parent),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<frozen",
)


class Script(NamedTuple):
    """A file's text, which can be run where the file is not."""

    shown: str  # its path as the user gave it
    path: str
    text: str
    token: str  # new at each reading, since the files that it imports may have changed

    @classmethod
    def read(cls, path: Path | str) -> "Script":
        """The file as it is now, decoded as Python would decode it."""
        data = read_file(path, _MOST_BYTES)
        try:
            text = decode_source(data)  # by its coding line, if it has one
        except (SyntaxError, UnicodeDecodeError):
            text = decode(data).replace("\r\n", "\n")
        return cls(str(path), str(Path(path).absolute()), text, os.urandom(16).hex())

    def load(self) -> tuple[Any, "Guard"]:
        """The file as a module, and its guard. It is run only the first time."""
        return _imported(self)

    def run_in(self, module: ModuleType) -> None:
        """Run the text as this module, which can import the file's neighbours."""
        self.find_neighbours()
        module.__file__, lines = self.path, io.StringIO(self.text).readlines()
        linecache.cache[self.path] = (len(self.text), None, lines, self.path)
        sys.modules[module.__name__] = module
        exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))

    def find_neighbours(self) -> None:
        """Let this process import the files beside this one."""
        _make_way([] if is_library(self.path) else [str(Path(self.path).parent)])


class Pickled(NamedTuple):
    """A function or a module's names, from a notebook or anywhere else, by value."""

    shown: str
    path: str
    data: bytes
    folders: tuple[str, ...]
    token: str

    @classmethod
    def of(cls, value: Any, module: ModuleType | None, path: str, name: str) -> "Pickled":
        """The value pickled for a worker, with the code of `module` if that is the user's own."""
        import cloudpickle  # late: a file needs none

        # A worker would import the module afresh, or hold on to one that has since been reloaded.
        by_value = (
            module
            and module.__name__ in sys.modules
            and not is_library(getattr(module, "__file__", None) or _PACKAGE)
        )
        try:
            if by_value:
                cloudpickle.register_pickle_by_value(module)
            data = cloudpickle.dumps(value)
        except Exception as error:
            advice = "build any model inside the function, or pass the pair (model, choices) itself"
            raise InputError(f"{name} cannot be sent to a worker ({error}); {advice}") from None
        finally:
            if by_value:
                cloudpickle.unregister_pickle_by_value(module)
        return cls(path or name, path, data, tuple(sys.path), os.urandom(16).hex())

    def load(self) -> tuple[Any, "Guard"]:
        """The value, and its guard. It is unpickled only the first time."""
        return _unpickled(self)


def is_library(path: str) -> bool:
    """Whether a file belongs to us, to Python or to an installed package, and not to the user."""
    return path.startswith((_PACKAGE, *_LIBRARIES))


def has_own_classes(namespace: object) -> bool:
    """Whether a file's names lead to classes that only the user's own code defines."""

    def is_users(value: object) -> bool:
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        return not is_library(getattr(sys.modules.get(name), "__file__", None) or _PACKAGE)

    # Through a function or a module of another of the user's files, any class may be reached.
    here = getattr(namespace, "__name__", None)
    return any(
        is_users(value) and not (isfunction(value) and value.__module__ == here)
        for value in vars(namespace).values()
    )


class Guard:
    """Runs the code of one file, and keeps what it printed out of our output."""

    _lock = threading.RLock()  # the streams are the whole process's

    def __init__(self, path: str, shown: str) -> None:
        self.path, self.shown = path, shown
        self.notes: tuple[str, ...] = ()

    @contextmanager
    def running(
        self, *expected: type[Exception], fault: type[Exception] = ModelError
    ) -> Iterator[None]:
        """Exceptions that are not `expected` become a `fault`."""
        try:
            with (
                self._lock,
                alarm.alarm(None if alarm.is_set() else PATIENCE),
                redirect_stdout(_Printed(self, sys.stdout)),
                redirect_stderr(_Printed(self, sys.stderr)),
            ):
                yield
        except alarm.Overtime as late:
            late.where = self.where(traceback.walk_tb(late.__traceback__))
            if fault is not ModelError and late.args == (PATIENCE,):
                raise fault(f"{late.where}: it is still running after {PATIENCE:g} s") from None
            raise
        except BaseException as error:
            if isinstance(error, (KeyboardInterrupt, *expected)) or _is_our_exit(error):
                raise
            raise fault(self.told(error)) from None

    def told(self, error: BaseException) -> str:
        """An error of the user's code in one line, after the line of theirs that raised it."""
        where, cause = self.where(traceback.walk_tb(error.__traceback__)), str(error)
        if isinstance(error, SyntaxError) and error.filename:
            where, cause = self.line(error.filename, error.lineno or 1), error.msg
        if isinstance(error, EOFError):
            cause = "it reads standard input, but is given its input as an argument"
        cause = shorten(" ".join(cause.split()), 300)
        detail = f": {cause}" if cause else ""
        return f"{where}: {type(error).__name__}{detail}"

    @contextmanager
    def watched(self) -> Iterator[None]:
        """`running`, for a call that is rare enough to have a worker's parent watch it too."""
        with serve.watched(None if alarm.is_set() else PATIENCE), self.running():
            yield

    def where(self, frames: Iterable[tuple[FrameType, int]]) -> str:
        """The innermost line that is the user's."""
        places = [(frame.f_code.co_filename, number) for frame, number in frames]
        theirs = [place for place in places if place[0] == self.path or not is_library(place[0])]
        return self.line(*theirs[-1]) if theirs else self.shown

    def line(self, path: str, number: int) -> str:
        """A line for a message: its file, its number and, if it can be read, its text."""
        text = shorten(linecache.getline(path, number).strip(), 80)
        place = f"{self.shown if path == self.path else path}, line {number}"
        return f"{place} ({text})" if text else place

    def end_of(self, function: Any) -> str:
        """A function's last line, which is most often its `return`."""
        if not hasattr(function, "__code__"):
            return self.shown
        code = function.__code__
        return self.line(code.co_filename, max(number or 0 for *_, number in code.co_lines()))


def _is_our_exit(error: BaseException) -> bool:
    """The command line unwinds from a signal by `sys.exit`, in whatever code is running."""
    frames = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    return isinstance(error, SystemExit) and frames[-1].startswith(str(Path(_PACKAGE, "cli")))


class _Printed:
    """A stream that swallows what this thread writes. A progress bar's thread is let through."""

    def __init__(self, guard: Guard, stream: Any) -> None:
        self.guard, self.stream, self.thread = guard, stream, threading.get_ident()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    @property
    def buffer(self) -> "_Printed":
        return _Printed(self.guard, self.stream.buffer)

    def writelines(self, lines: Iterable[str | bytes]) -> None:
        for line in lines:
            self.write(line)

    def write(self, data: str | bytes) -> int:
        text = data if isinstance(data, str) else bytes(data).decode(errors="replace")
        if threading.get_ident() != self.thread:
            self.stream.write(data)
        elif text.strip() and not self.guard.notes:
            frames = list(traceback.walk_stack(sys._getframe()))[::-1]
            said = f"printed {quoted(text.strip())}; what it prints is not shown"
            self.guard.notes = (f"{self.guard.where(frames)}: {said}",)
        return len(data)

    def flush(self) -> None:
        self.stream.flush()


_before: list[tuple[set[str], list[str]]] = []  # a worker's modules and path, before any user's


def isolate() -> None:
    """From now on this process forgets one user's imports before it loads another's code."""
    _before.append((set(sys.modules), list(sys.path)))


def _make_way(folders: Iterable[str]) -> None:
    """One folder's `helper.py` must not stand in for another's, nor for its own later version."""
    for modules, path in _before:
        for name in sys.modules.keys() - modules:
            stale = not is_library(getattr(sys.modules[name], "__file__", None) or _PACKAGE)
            if stale and not name.startswith(_MODULE):
                del sys.modules[name]
        sys.path[:] = dict.fromkeys([*folders, *path])
    sys.path += [folder for folder in folders if folder not in sys.path]
    importlib.invalidate_caches()


@lru_cache(maxsize=32)
def _imported(script: Script) -> tuple[ModuleType, Guard]:
    """The file run once as a module, which can import its neighbours where they exist."""
    guard, module = Guard(script.path, script.shown), ModuleType(_MODULE + script.token)
    with guard.watched():
        script.run_in(module)
    return module, guard


@lru_cache(maxsize=32)
def _unpickled(code: Pickled) -> tuple[Any, Guard]:
    _make_way(code.folders)
    guard = Guard(code.path, code.shown)
    with guard.watched():
        return pickle.loads(code.data), guard
