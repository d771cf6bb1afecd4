"""A sweep's folder, which stays whole whenever the sweep is stopped."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from cpsolve.contest.problem import Problem
from cpsolve.core.errors import InputError
from cpsolve.core.saving import save
from cpsolve.core.text import listing, shorten
from cpsolve.jobs.bench.migration import migrated

FORMAT = 1
SETTINGS, RESULTS = "settings.json", "results.jsonl"
PLOTS = [f"{plot}.{form}" for plot in ("scaling", "cactus") for form in ("png", "svg", "pdf")]
OUTPUTS = ("results.csv", "report.html", "summary.md", "summary.tex", *PLOTS, "wrong")
# What a later command may add to, since the runs that are there stay comparable with the new.
_LISTS = ("sizes", "families", "densities", "methods", "formulations")
_DIGESTS = ("inputs", "programs", "models", "digests")

Record = dict[str, Any]
_REQUIRED = {"format", "method", "board", "series", "rows", "columns", "status", "wrong", "seconds"}


class Folder:
    """The open folder of a sweep, with the records of its finished runs. `opened` gives one."""

    def __init__(self, path: Path, descriptor: int) -> None:
        self.path, self._descriptor = path, descriptor
        self.records: list[Record] = []
        self.settings: dict[str, Any] = {}  # of all the commands that have run here

    @staticmethod
    def glimpse(path: Path) -> dict[str, Any]:
        """The settings of the sweep that is there, if any, with no lock."""
        with suppress(OSError, InputError):
            return _saved(path / SETTINGS)
        return {}

    def append(self, record: Record) -> None:
        """Add a finished run's record, which is on the disk by the time that this returns."""
        self._append(json.dumps(record).encode() + b"\n")
        self.records.append(record)

    def write(self, name: str, data: bytes) -> None:
        """Replace a file at a stroke, so that a failed write leaves the old one."""
        path = self.path / name
        with self._writing(path):
            path.parent.mkdir(exist_ok=True)
            save(path, data)

    def excerpt(self, name: str) -> str:
        """The start of a saved board, or nothing if it has been removed."""
        path = self.path / "wrong" / Path(name).name
        with suppress(OSError), path.open(errors="replace") as file:
            return file.read(1 << 16)
        return ""

    def load(self, problem: Problem | None) -> None:
        """Read the finished runs. A last line that was cut short is dropped, to be run again."""
        path = self.path / RESULTS
        data = path.read_bytes()
        *lines, last = data.split(b"\n")
        runs: dict[tuple[str, str], Record] = {}
        for number, line in enumerate(lines, 1):
            if record := _parsed(line):
                runs.setdefault((record["method"], record["board"]), record)
            elif line.strip():
                raise InputError(f"{path}, line {number}: not a result that this version can read")
        if record := _parsed(last):
            self._append(b"\n")
            runs.setdefault((record["method"], record["board"]), record)
        elif last:
            os.ftruncate(self._descriptor, len(data) - len(last))
        self.records = migrated(problem, list(runs.values()))

    def _append(self, data: bytes) -> None:
        size = os.fstat(self._descriptor).st_size
        with self._writing(self.path / RESULTS):
            try:
                while data:
                    data = data[os.write(self._descriptor, data) :]
                os.fsync(self._descriptor)
            except OSError:
                os.ftruncate(self._descriptor, size)
                raise

    @contextmanager
    def _writing(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = "finished runs are safe; make room, and the same command resumes"
            raise InputError(f"cannot write {path}: {error.strerror}; {advice}") from None


@contextmanager
def opened(path: Path, settings: dict[str, Any], problem: Problem | None) -> Iterator[Folder]:
    """The folder, locked for this sweep alone. The lock goes with the process, however it ends."""
    if not (path / SETTINGS).exists():
        taken = [
            name
            for name in (RESULTS, *OUTPUTS)
            if (path / name).exists() and (path / name).stat().st_size
        ]
        if taken:
            raise InputError(
                f"{path} holds {taken[0]} but no sweep's {SETTINGS}; choose another --out"
            )
    path.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path / RESULTS, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"another sweep is running in {path}; wait, or choose another --out"
            ) from None
        folder, settings = Folder(path, descriptor), {"format": FORMAT, **settings}
        saved = _saved(path / SETTINGS) if (path / SETTINGS).exists() else None
        folder.settings = settings if saved is None else _extended(path, saved, settings)
        folder.load(problem)
        if folder.settings != saved:
            folder.write(SETTINGS, json.dumps(folder.settings, indent=2).encode() + b"\n")
        yield folder
    finally:
        os.close(descriptor)


def _saved(path: Path) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(saved := json.loads(path.read_bytes()), dict):
            return saved
    raise InputError(f"{path} is not a sweep's settings; choose another --out")


def _extended(path: Path, saved: dict[str, Any], asked: dict[str, Any]) -> dict[str, Any]:
    """The saved settings with what is now asked added. Raises `InputError` if they conflict."""
    if _kind(saved) != _kind(asked):
        raise InputError(f"{path} holds a sweep of {_kind(saved)}; choose another --out")
    merged, changes = dict[str, Any](), []
    for key in {**saved, **asked}:
        empty: Any = {} if key == "models" else None
        then, now = saved.get(key, empty), asked.get(key, empty)
        alike = type(then) is type(now)
        if key in ("refused", "paths"):  # which are asked for with what is saved already in them
            merged[key] = now
        elif key in _DIGESTS and alike:
            merged[key] = then | now
            if edited := [name for name in then if merged[key][name] != then[name]]:
                what = "models" if key == "digests" else key
                changes.append(f"{what} ({shorten(listing(edited), 300)} changed)")
        elif key in _LISTS and alike:
            merged[key] = [*then, *(item for item in now if item not in then)]
        elif key == "repeats" and alike:
            merged[key] = max(then, now)
        elif then == now:
            merged[key] = then
        else:
            changes.append(_change(key, then, now, asked["problem"]))
    if changes:
        cause = f"{path} holds a sweep with different settings: {listing(changes)}"
        raise InputError(f"{cause}; choose another --out")
    return merged


def _kind(settings: dict[str, Any]) -> str:
    if "formulations" in settings:
        return "formulations"
    if "task" in settings:
        return "whole models"
    return "input files" if "inputs" in settings else "generated boards"


def _change(key: str, then: Any, now: Any, problem: str) -> str:
    if key == "rules":
        return f"{key} (the file of {problem} changed)"
    return f"{key} (then {shorten(json.dumps(then), 60)}, now {shorten(json.dumps(now), 60)})"


def _parsed(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    readable = (
        isinstance(record, dict) and record.keys() >= _REQUIRED and record["format"] == FORMAT
    )
    return record if readable else None
