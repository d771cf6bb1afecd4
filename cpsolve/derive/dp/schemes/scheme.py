"""What every scheme is: tables of states, and a step that gives the moves out of one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.core.types import Flags, Integers
from cpsolve.models.data import Values

Path = Sequence[int]  # the choice of each step


class MisfitError(Exception):
    """The model is not of this scheme."""


class States(NamedTuple):
    """A table. A state is a key, with a resource if the scheme has one."""

    keys: Integers
    values: Integers  # the best gain so far, or the number of ways
    resources: Integers | None = None

    def at(self, places: Integers | Flags) -> "States":
        """Those in these places."""
        resources = None if self.resources is None else self.resources[places]
        return States(self.keys[places], self.values[places], resources)


class Moves(NamedTuple):
    """Some of the moves out of a table."""

    sources: Integers  # the places of the states that they leave
    choices: Integers | int
    reached: States  # with the value that each move brings

    @property
    def each_choice(self) -> Integers:
        """The choice of each."""
        return np.broadcast_to(self.choices, len(self.sources))

    def at(self, places: Integers | Flags) -> "Moves":
        """Those in these places."""
        choices = self.choices if isinstance(self.choices, int) else self.choices[places]
        return Moves(self.sources[places], choices, self.reached.at(places))


class Stage(NamedTuple):
    """One step's moves, a batch at a time. Every key that they reach is below `size`."""

    size: int
    batches: Iterable[Moves]


class Scheme:
    """A DP whose steps come from a model's structure. Its last step leads to one state.

    A move adds a gain to its state's value. For an optimum it may do anything else that keeps
    values in their order, such as taking a minimum.
    """

    steps: int
    bits: int  # of a key
    start = 0  # the value before the first step
    base = 0  # the objective is this plus the last value
    first_resource: int | None = None  # None if states have none
    dominates = False  # less of the resource is never worse, so an optimum may drop states
    least_moves = 0  # that it is sure to make, in all steps
    names: Sequence[str] = ()  # of the items that the lowest bits stand for
    about: Sequence[Iterable[int]] = ()  # the variables of each
    too_large = ""  # what it would have to remember, for a refusal

    def stage(self, step: int, table: States) -> Stage:
        """The moves of this step, from any of the states before it."""
        raise NotImplementedError

    def stage_into(self, step: int, table: States, key: int) -> Stage:
        """Those that may lead to this key, if they are quicker to make than all."""
        return self.stage(step, table)

    def kept(self, step: int) -> int:
        """The bits of a key that this step never clears."""
        return 0

    def solutions(self, paths: Sequence[Path], value: int | None) -> Iterator[Values]:
        """The model's assignment for each path, which is to be worth `value` if that is given.

        Raises `ReachError` if the scheme left out a constraint that then turns out to matter.
        """
        raise NotImplementedError

    def partial(self, path: Path) -> dict[int, int]:
        """The values that the first few choices give to variables, for a picture."""
        raise NotImplementedError

    @property
    def first(self) -> States:
        """The table before any step."""
        resources = None if self.first_resource is None else np.array([self.first_resource])
        return States(np.zeros(1, dtype=np.int64), np.array([self.start]), resources)


def subset_sums(weights: Iterable[int]) -> Integers:
    """For each mask, the sum of the weights of its bits.

    >>> subset_sums([1, 10]).tolist()
    [0, 1, 10, 11]
    """
    sums = np.zeros(1, dtype=np.int64)
    for weight in weights:
        sums = np.concatenate([sums, sums + weight])
    return sums


class MaskSums:
    """The same for long masks, from a short table for each run of bits."""

    _RUN = 11

    def __init__(self, weights: Sequence[int]) -> None:
        runs = {at: weights[at : at + self._RUN] for at in range(0, len(weights), self._RUN)}
        self._tables = {at: subset_sums(run) for at, run in runs.items() if any(run)}

    def of(self, masks: Integers) -> Integers | int:
        """The sum for each mask. Bits past the weights count for nothing."""
        sums: Integers | int = 0
        for shift, table in self._tables.items():
            sums = sums + table[masks >> shift & len(table) - 1]
        return sums


def bits_of(mask: int) -> list[int]:
    """The places of its set bits."""
    return [place for place in range(mask.bit_length()) if mask >> place & 1]
