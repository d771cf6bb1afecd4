"""A user's Python, run so that whatever goes wrong is told once, with their own line."""

import hashlib
import importlib
import io
import linecache
import sys
import sysconfig
import traceback
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import bitmask
from cpsolve.core import alarm
from cpsolve.core.errors import ModelError
from cpsolve.core.text import decode, quoted, read_file, shorten

PATIENCE = 30.0  # seconds for one call, where no time limit applies
_MOST_BYTES = 16 << 20
_PACKAGE = str(Path(__file__).parent.parent)
_LIBRARIES = (
    str(Path(bitmask.__file__).parent),
    *(sysconfig.get_path(it) for it in ("stdlib", "purelib", "platlib")),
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
        data = read_file(path, _MOST_BYTES)
        try:
            text = decode_source(data)  # by its coding line, if it has one
        except (SyntaxError, UnicodeDecodeError):
            text = decode(data).replace("\r\n", "\n")
        return cls(str(path), str(Path(path).absolute()), text, uuid.uuid4().hex)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def is_library(path: str) -> bool:
    return path.startswith((_PACKAGE, *_LIBRARIES))


class Guard:
    """Runs the code of one file, and keeps what it printed out of our output."""

    def __init__(self, path: str = "", shown: str = "") -> None:
        self.path, self.shown = path, shown or path
        self.notes: tuple[str, ...] = ()

    @contextmanager
    def running(self, *expected: type[Exception]) -> Iterator[None]:
        """Exceptions that are not `expected` become a `ModelError`."""
        printed = _Printed(self)
        try:
            with (
                alarm.alarm(None if alarm.is_set() else PATIENCE),
                redirect_stdout(printed),
                redirect_stderr(printed),
            ):
                yield
        except alarm.Overtime as late:
            late.where = self.where(traceback.walk_tb(late.__traceback__))
            raise
        except BaseException as error:
            if isinstance(error, (KeyboardInterrupt, *expected)):
                raise
            where, cause = self.where(traceback.walk_tb(error.__traceback__)), str(error)
            if isinstance(error, SyntaxError) and error.filename:
                where, cause = self.line(error.filename, error.lineno or 1), error.msg
            if isinstance(error, EOFError):
                cause = "it reads standard input, but is given its input as an argument"
            cause = shorten(" ".join(cause.split()), 300)
            raise ModelError(
                f"{where}: {type(error).__name__}{': ' * bool(cause)}{cause}"
            ) from None

    def where(self, frames: Iterable[tuple[FrameType, int]]) -> str:
        """The innermost line that is the user's."""
        places = [(frame.f_code.co_filename, number) for frame, number in frames]
        theirs = [it for it in places if it[0] == self.path or not is_library(it[0])]
        return self.line(*theirs[-1]) if theirs else self.shown

    def line(self, path: str, number: int) -> str:
        text = shorten(linecache.getline(path, number).strip(), 80)
        return f"{self.shown if path == self.path else path}, line {number}" + f" ({text})" * bool(
            text
        )

    def end_of(self, function: Any) -> str:
        """A function's last line, which is most often its `return`."""
        if not hasattr(function, "__code__"):
            return self.shown
        code = function.__code__
        return self.line(code.co_filename, max(number or 0 for *_, number in code.co_lines()))


class _Printed(io.TextIOBase):
    def __init__(self, guard: Guard) -> None:
        self.guard = guard

    def write(self, text: str) -> int:
        if text.strip() and not self.guard.notes:
            frames = list(traceback.walk_stack(sys._getframe()))[::-1]
            said = f"printed {quoted(text.strip())}; what it prints is not shown"
            self.guard.notes = (f"{self.guard.where(frames)}: {said}",)
        return len(text)


class _Tenant:
    """Whose code this process has loaded. One folder's `helper.py` is not another's."""

    token: object = None
    modules: set[str]
    path: list[str]


def move_in(token: object, folders: Iterable[str]) -> None:
    """Unless this token's code is here already, forget all that the last one's imported."""
    if _Tenant.token == token:
        return
    if _Tenant.token is None:
        _Tenant.modules, _Tenant.path = set(sys.modules), list(sys.path)
    for name in sys.modules.keys() - _Tenant.modules:
        if not is_library(getattr(sys.modules[name], "__file__", None) or _PACKAGE):
            del sys.modules[name]
    _Tenant.token, sys.path[:] = token, dict.fromkeys([*folders, *_Tenant.path])
    _run.cache_clear()
    importlib.invalidate_caches()


def imported(script: Script) -> tuple[ModuleType, Guard]:
    """The file run once as a module, which can import its neighbours where they exist."""
    move_in(script, [str(Path(script.path).parent)])
    return _run(script)


@cache
def _run(script: Script) -> tuple[ModuleType, Guard]:
    guard, module = Guard(script.path, script.shown), ModuleType(f"cpsolve_user_{script.token}")
    module.__file__, lines = script.path, script.text.splitlines(keepends=True)
    linecache.cache[script.path] = (len(script.text), None, lines, script.path)
    sys.modules[module.__name__] = module
    with guard.running():
        exec(compile(script.text, script.path, "exec", dont_inherit=True), vars(module))
    return module, guard
