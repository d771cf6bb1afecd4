"""A sweep's folder, which stays whole whenever the sweep is stopped."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, shorten

FORMAT = 1
SETTINGS, RESULTS = "settings.json", "results.jsonl"
OUTPUTS = ("results.csv", "report.html", "scaling.png", "cactus.png", "wrong")

Record = dict[str, Any]
_REQUIRED = {"format", "method", "board", "series", "rows", "columns", "status", "wrong", "seconds"}


class Folder:
    def __init__(self, path: Path, descriptor: int) -> None:
        self.path, self._descriptor = path, descriptor
        self.records: list[Record] = []

    def append(self, record: Record) -> None:
        self._append(json.dumps(record).encode() + b"\n")
        self.records.append(record)

    def write(self, name: str, data: bytes) -> None:
        """Replace a file at a stroke, so that a failed write leaves the old one."""
        path = self.path / name
        partial = path.with_name(f".{path.name}.partial")
        with self._writing(path):
            try:
                path.parent.mkdir(exist_ok=True)
                with partial.open("wb") as file:
                    file.write(data)
                    os.fsync(file.fileno())
                partial.replace(path)
            finally:
                with suppress(OSError):
                    partial.unlink()

    def load(self) -> None:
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
        self.records = list(runs.values())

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
def opened(path: Path, settings: dict[str, Any]) -> Iterator[Folder]:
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
        if (path / SETTINGS).exists():
            _require_same(path / SETTINGS, settings)
        else:
            folder.write(SETTINGS, json.dumps(settings, indent=2).encode() + b"\n")
        folder.load()
        yield folder
    finally:
        os.close(descriptor)


def _require_same(path: Path, settings: dict[str, Any]) -> None:
    try:
        saved = json.loads(path.read_bytes())
        keys = {**saved, **settings}
    except (ValueError, TypeError):
        raise InputError(f"{path} is not a sweep's settings; choose another --out") from None
    changes = []
    for key in keys:
        if saved.get(key) != settings.get(key):
            then, now = (shorten(json.dumps(it.get(key)), 60) for it in (saved, settings))
            changes.append(f"{key} (then {then}, now {now})")
    if changes:
        cause = f"{path.parent} holds a sweep with different settings: {listing(changes)}"
        raise InputError(f"{cause}; choose another --out")


def _parsed(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    readable = (
        isinstance(record, dict) and record.keys() >= _REQUIRED and record["format"] == FORMAT
    )
    return record if readable else None
