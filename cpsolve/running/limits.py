"""How much time and memory a run may take."""

import os
import time
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from cpsolve.core.errors import InputError, NoVerdictError

PATIENCE = 30.0  # seconds for one call of a user's code, where no time limit applies
REFERENCE_SECONDS = 60.0  # for an answer that others are judged by
UNKNOWN_LINE = "its code"  # where a user's code was stopped, if it was deaf to an alarm


def machine_memory() -> int:
    """The physical memory of the machine, in bytes."""
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


@dataclass(frozen=True)
class Limits:
    """The most time and memory for one run. With no `seconds`, it may take any time."""

    seconds: float | None = None
    megabytes: int | None = None  # by default, half of the machine's memory
    stated: float | None = None  # the seconds that were given, if `seconds` is what is left of them

    def __post_init__(self) -> None:
        for name, limit in (("time", self.seconds), ("memory", self.megabytes)):
            if limit is not None and not (isinstance(limit, Real) and 0 < limit <= 1e12):
                raise InputError(f"a {name} limit is a positive number up to 10^12, not {limit!r}")
        for name in ("seconds", "megabytes"):  # NumPy's numbers overflow, and timers refuse them
            if hasattr(limit := getattr(self, name), "item"):
                object.__setattr__(self, name, limit.item())

    @property
    def memory_bytes(self) -> int:
        """The memory limit in bytes: the one given, or half of the machine's memory."""
        if self.megabytes is not None:
            return int(self.megabytes * 2**20)
        return machine_memory() // 2

    def out_of_time(self) -> "StoppedError":
        """The error for a run that passed the time limit. There must be one."""
        given = self.stated or self.seconds
        return StoppedError("time", f"no answer within the time limit of {given:g} s")

    def left(self, start: float) -> "Limits":
        """What remains of them, if they began at this `time.perf_counter`."""
        if self.seconds is None:
            return self
        left = max(self.seconds + start - time.perf_counter(), 1e-3)
        return Limits(left, self.megabytes, self.stated or self.seconds)

    def out_of_memory(self) -> "StoppedError":
        """The error for a run that passed the memory limit."""
        return StoppedError("memory", f"out of memory: the limit is {self.memory_bytes >> 20} MB")


class StoppedError(Exception):
    """A run ended with no answer."""

    def __init__(
        self, cause: Literal["time", "memory", "crash", "flood"], reason: str, where: str = ""
    ) -> None:
        """`where` is the user's code that was running, if any was."""
        super().__init__(cause, reason, where)  # all, so that it can be pickled
        self.cause, self.reason, self.where = cause, reason, where

    def __str__(self) -> str:
        return self.reason


class LimitError(NoVerdictError):
    """Work in a worker passed the limit of time or memory. `stop` says which."""

    def __init__(self, stop: StoppedError) -> None:
        super().__init__(stop)
        self.stop = stop
