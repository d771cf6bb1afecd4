"""Keeps a script that runs on from changing anything outside its process.

It guards against a script's ordinary output, and is no sandbox for hostile code. There is no way
back, so it runs only in a process that is used once.
"""

import builtins
import fcntl
import importlib
import io
import os
import re
import resource
import shutil
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from ortools.sat.python.cp_model import CpModel

_CHANGES = (  # Python's audit events, by how their names start
    *("os.chflags", "os.chmod", "os.chown", "os.link", "os.remove", "os.rename", "os.rmdir"),
    *("os.setxattr", "os.symlink", "os.truncate", "os.utime", "os.mkdir", "sqlite3.connect"),
    *("os.exec", "os.fork", "os.kill", "os.posix_spawn", "os.spawn", "os.system", "subprocess."),
    *("socket.", "webbrowser."),
)
_READS = ("open", "os.listdir", "os.scandir")


class HandsOff:
    """What the script writes by `open` goes to a scratch folder. At any other change it stops."""

    def __init__(self, scratch: str, stop: Callable[[str], NoReturn]) -> None:
        self.scratch, self.stop = Path(scratch), stop
        self.stand_ins: dict[str, Path] = {}  # by the path of each file or folder it has made
        self.limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.openings = 0  # how many calls are under way that may open files
        self.real_open = io.open

    def start(self, kept: int) -> None:
        """From now on. `kept` is the one descriptor that may still be written to."""
        _silence_open_files(kept)
        sys.dont_write_bytecode = True
        builtins.open = io.open = self.may_open(self._open)
        builtins.__import__ = self.may_open(builtins.__import__)
        importlib.import_module = self.may_open(importlib.import_module)
        os.listdir, os.scandir = self.may_open(os.listdir), self.may_open(os.scandir)
        os.stat, os.lstat = self._redirected(os.stat), self._redirected(os.lstat)
        os.mkdir = self._redirected_mkdir
        for name in ("export_to_file", "ExportToFile"):
            setattr(CpModel, name, lambda *arguments, **options: True)
        sys.addaudithook(self._audit)
        self._limit_descriptors()

    def _limit_descriptors(self) -> None:
        """Native code raises no audit event, but with no descriptor to be had it opens nothing."""
        usual, most = self.limits
        resource.setrlimit(resource.RLIMIT_NOFILE, (usual if self.openings else 0, most))

    def may_open(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function, which may now open files to read them."""

        def allowed(*arguments: Any, **options: Any) -> Any:
            self.openings += 1
            self._limit_descriptors()
            try:
                return function(*arguments, **options)
            finally:
                self.openings -= 1
                self._limit_descriptors()

        return allowed

    def _redirected(self, stat: Callable[..., Any]) -> Callable[..., Any]:
        def of_stand_in(path: Any, **options: Any) -> Any:
            stand_in = None if isinstance(path, int) else self.stand_ins.get(_absolute(path))
            return stat(stand_in or path, **options)

        return of_stand_in

    def _redirected_mkdir(self, path: Any, *arguments: Any, **options: Any) -> None:
        if not Path(path).exists():
            self.stand_ins[_absolute(path)] = self.scratch

    def _open(self, file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if not isinstance(file, int):
            path = _absolute(file)
            if set(mode) & set("wax+") and path not in self.stand_ins:
                stand_in = self.scratch / str(len(self.stand_ins))
                if "w" not in mode and Path(path).is_file():
                    with self.real_open(path, "rb") as old, self.real_open(stand_in, "wb") as new:
                        shutil.copyfileobj(old, new)
                self.stand_ins[path] = stand_in
            file = self.stand_ins.get(path, file)
        return self.real_open(file, mode, *arguments, **options)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_change = event.startswith(_CHANGES) or (event == "open" and self._writes(*arguments))
        # A read that failed for want of a descriptor might pass for that of a missing file.
        is_misled = event in _READS and (
            not self.openings or self._lists_stand_ins(event, arguments[0])
        )
        if is_change or is_misled:
            self.may_open(self.stop)(event)

    def _lists_stand_ins(self, event: str, folder: Any) -> bool:
        """Whether it lists a folder in which it would miss what it has written. Imports do not."""
        if event == "open" or isinstance(folder, int) or self._is_importing():
            return False
        return any(str(Path(path).parent) == _absolute(folder or ".") for path in self.stand_ins)

    @staticmethod
    def _is_importing() -> bool:
        stack = traceback.walk_stack(sys._getframe())
        return any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in stack)

    def _writes(self, file: Any, mode: str | None, flags: int) -> bool:
        is_ours = isinstance(file, int) or Path(os.fsdecode(file)).parent == self.scratch
        return bool(flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)) and not is_ours


def maps_a_file() -> bool:
    """Whether this process could change a file through its memory, past any guard."""
    with suppress(OSError):
        return bool(re.search(r"(?m)^\S+ rw.s .* /(?!dev/)", Path("/proc/self/maps").read_text()))
    return False


def _absolute(path: Any) -> str:
    return os.path.abspath(os.fsdecode(path))  # noqa: PTH100 (`resolve` would call our own `stat`)


def _silence_open_files(kept: int) -> None:
    """What was opened for writing before now leads nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in {int(entry.name) for entry in Path("/dev/fd").iterdir()} - {kept, nowhere}:
        with suppress(OSError):  # the listing's own is closed by now
            if fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR):
                os.dup2(nowhere, descriptor)
