"""Times a model with and without each finding, and under a few sets of parameters.

A search for the best contender uses one seed. Its gain is then believed only if it holds on
several others, since CP-SAT's times vary by as much as most gains.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cpsolve.solvers.parameters import FULL_LP, Parameters

SEEDS = (1, 2, 3)  # on which a gain must hold
PARAMETER_SETS: Sequence[Parameters] = ({}, FULL_LP, {"num_workers": 1}, {"num_workers": 8})
_SEARCH_SEED = 0
_SHARE = 0.8  # of the time or the gap, from which down a contender is better
_LEAST_GAIN = 0.02  # seconds
_RUNS_IN_SEARCH = 6  # that would use up its half of the time


class Contender(NamedTuple):
    """One way to solve the model."""

    groups: frozenset[int] = frozenset()  # of findings, which are added
    parameters: Parameters = {}  # noqa: RUF012 (never changed); on top of the script's

    def is_plainer_than(self, other: "Contender") -> bool:
        """Whether it asks less of its user."""
        return self.groups < other.groups or len(self.parameters) < len(other.parameters)


class Trial(NamedTuple):
    """One timed run. Its value and bound are of the objective as it is maximised."""

    contender: Contender
    seed: int
    seconds: float
    is_decided: bool
    value: int | None  # of a solution that the evaluator has accepted
    bound: int | None

    def beats(self, other: "Trial") -> bool:
        """Whether it is clearly quicker, or if neither finished, clearly got further."""
        if self.is_decided:
            is_quicker = self.seconds <= min(_SHARE * other.seconds, other.seconds - _LEAST_GAIN)
            return is_quicker or (not other.is_decided and self.seconds < other.seconds)
        if other.is_decided or self.value is None or other.value is None:
            return not other.is_decided and self.value is not None
        if self.bound is None or other.bound is None or self.value < other.value:
            return False
        is_better = self.value > other.value and self.bound <= other.bound
        return is_better or self.bound - self.value <= _SHARE * (other.bound - other.value)

    def is_refuted_by(self, other: "Trial") -> bool:
        """Whether the other's solution shows that this one's claim is false."""
        if not self.is_decided or other.value is None:
            return False
        return self.value is None or other.value > self.value


AS_IT_IS = Contender()


class Race:
    """The trials of one model, within a limit on their time in all."""

    def __init__(self, run: Callable[[Contender, int, float], Trial], seconds: float) -> None:
        """`run` takes a contender, a seed and the most seconds."""
        self._run, self._seconds, self._start = run, seconds, time.monotonic()
        self.trials: list[Trial] = []
        self.best, self.has_gain = AS_IT_IS, False

    def steps(self, likeliest: Contender, groups: Sequence[int]) -> Iterator[Contender]:
        """Run them all, naming each contender before its run."""
        yield from self._search(likeliest, groups)
        if self.best != AS_IT_IS:
            yield from self._confirm()

    def _search(self, likeliest: Contender, groups: Sequence[int]) -> Iterator[Contender]:
        """From the likeliest, change the parameters and then each group, and keep what gains."""
        longest = self._seconds / 2 / _RUNS_IN_SEARCH
        yield AS_IT_IS
        plain = leader = self._trial(AS_IT_IS, _SEARCH_SEED, longest)
        for contender in self._neighbours(likeliest, groups):
            is_new = all(contender != trial.contender for trial in self.trials)
            if not is_new or self._left < self._seconds / 2:
                continue
            yield contender
            allowed = min(longest, 2 * leader.seconds + 0.1) if leader.is_decided else longest
            trial = self._trial(contender, _SEARCH_SEED, allowed)
            is_as_good = contender.is_plainer_than(self.best) and not leader.beats(trial)
            if trial.beats(leader) or (is_as_good and trial.beats(plain)):
                leader, self.best = trial, contender

    def _neighbours(self, likeliest: Contender, groups: Sequence[int]) -> Iterator[Contender]:
        """Each is a step from the best at the time that it is asked for."""
        yield likeliest
        for parameters in PARAMETER_SETS:
            yield Contender(likeliest.groups, parameters)
        for group in groups:
            yield self.best._replace(groups=self.best.groups ^ {group})
        for parameters in PARAMETER_SETS:
            yield self.best._replace(parameters=parameters)

    def _confirm(self) -> Iterator[Contender]:
        for place, seed in enumerate(SEEDS):
            for_both = self._left / (len(SEEDS) - place)
            yield self.best
            after = self._trial(self.best, seed, for_both / 2)
            yield AS_IT_IS
            allowed = for_both - after.seconds if after.is_decided else for_both / 2
            if not after.beats(self._trial(AS_IT_IS, seed, allowed)):
                return
        own = [trial for trial in self.trials if trial.contender == self.best]
        self.has_gain = not any(one.is_refuted_by(other) for one in own for other in self.trials)

    @property
    def _left(self) -> float:
        return max(self._seconds - (time.monotonic() - self._start), 0.0)

    def _trial(self, contender: Contender, seed: int, seconds: float) -> Trial:
        self.trials.append(trial := self._run(contender, seed, seconds))
        return trial
