"""The inputs that a user's generator makes, run after run."""

import math
from contextlib import suppress
from random import Random

from cpsolve.contest.programs.tools import Tools
from cpsolve.core.errors import InputError
from cpsolve.core.types import Extent

LARGEST = 10  # size, unless another is asked for: a brute force must keep up

_RUNS_A_SEED = 1_000_000  # so that --seed 1 counts 1, 2, 3 as a shell loop does
_GROWTH_RUNS = 60  # sizes grow this slowly, so that a wrong answer shows before a time-out can


class Inputs:
    """Makes them, and keeps each as an example of the format."""

    def __init__(self, tools: Tools, seed: int, max_size: Extent | None) -> None:
        if max_size and not tools.takes_size:
            raise InputError("--max-size needs {size} among the generator's words")
        self._tools, self._seed = tools, seed
        self.smallest, self.largest = 1, max(max_size or [LARGEST])
        self.made: list[str] = []

    def first(self) -> str:
        """The first input. A generator need not cope with the very least sizes."""
        while self._tools.takes_size and self.smallest < min(self.largest, LARGEST):
            with suppress(InputError):
                return self.of_run(0)
            self.smallest += 1
        return self.of_run(0)

    def of_run(self, run: int, size: int | None = None) -> str:
        """The input of this run, counted from 0. Raises `InputError` if the generator fails."""
        seed = ((self._seed - 1) * _RUNS_A_SEED + run + 1) % 2**31
        text = self._tools.generate(seed, size or self.size_of(run))
        self.made.append(text)
        return text

    def size_of(self, run: int) -> int:
        """Growing at first, and then of any size, but mostly large."""
        growth = math.pow(self.largest / self.smallest, min(run / _GROWTH_RUNS, 1))
        room = round(self.smallest * growth)
        rng = Random(run)
        if run <= _GROWTH_RUNS or run % 2:
            return room
        return max(rng.randint(self.smallest, room) for _ in range(2))

    def keep_below(self, size: int) -> None:
        """Make no more inputs of this size, if smaller ones can be had."""
        self.largest = max(min(self.largest, size - max(size // 4, 1)), self.smallest)
