"""A failing input made small and plain, through inputs that the judge could send."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import prod

from cpsolve.contest.generating import Generator
from cpsolve.core.errors import NoVerdictError
from cpsolve.core.types import Instance
from cpsolve.jobs.descent import descend
from cpsolve.jobs.generate import Scope, seeded
from cpsolve.jobs.stress.trials import Trial, Trials

SHRINK_SECONDS = 30.0
_SMALLER_TRIES, _SMALLER_SECONDS = 400, 3.0


class Shrinker:
    """Holds the smallest failure so far, and tells `on_smaller` of each that takes its place."""

    def __init__(
        self, trials: Trials, failure: Trial, seconds: float, on_smaller: Callable[[Trial], None]
    ) -> None:
        self.trials, self.failure, self.on_smaller = trials, failure, on_smaller
        self.deadline, self.ran_out_of_time = time.monotonic() + seconds, False
        self._answered: dict[str, Trial] = {}
        # If every text so far had a solution, the statement may well promise one.
        self._promises_solution = not trials.problem.reader.are_boards and all(
            trial.case.has_solution for trial in trials.history if trial.case.expected
        )

    def shrink(self, seed: int) -> Trial:
        """Steps end at a local minimum, so fresh boards that are smaller still are tried too."""
        generator, judge, fresh_until = self.trials.generator, self.trials.judge, None
        while True:
            descend(generator, judge, self.failure.case.boards, self._fails, self._has_time)
            fresh_until = fresh_until or min(time.monotonic() + _SMALLER_SECONDS, self.deadline)
            for boards in _smaller_inputs(generator, judge, self.failure, seed):
                if time.monotonic() > fresh_until:
                    return self.failure
                if self._fails(boards):
                    break
            else:
                return self.failure

    def each_passes_alone(self) -> bool:
        """Whether every board of the failure is known to pass in a file of its own."""
        singles = (self._tried([board]) for board in self.failure.case.boards)
        return all(trial.verdict == "passed" and trial.case.expected for trial in singles)

    def _has_time(self) -> bool:
        self.ran_out_of_time = time.monotonic() > self.deadline
        return not self.ran_out_of_time

    def _fails(self, boards: Sequence[Instance]) -> bool:
        # A crash shows without the right answer, which may take far longer than the run.
        needs_answer = self.failure.verdict == "wrong-answer"
        trial = self._tried(boards) if needs_answer else self.trials.of_boards(boards)
        if trial.verdict != self.failure.verdict:
            return False
        if self._promises_solution and needs_answer and not trial.case.has_solution:
            return False
        if needs_answer and self.trials.unchecked is not self.trials.subject:
            trial = self.trials.run(trial.case)  # an access out of bounds is another fault
        if trial.verdict != self.failure.verdict:
            return False
        self.failure = trial
        self.on_smaller(trial)
        return True

    def _tried(self, boards: Sequence[Instance]) -> Trial:
        """Their trial, with the right answers if those are found in the time that is left."""
        text = self.trials.problem.reader.write(boards)
        if text not in self._answered:
            trial = self.trials.of_boards(boards, checks_bounds=False)
            with suppress(NoVerdictError):
                trial = self.trials.answered(trial, max(self.deadline - time.monotonic(), 1))
            self._answered[text] = trial
        return self._answered[text]


def _smaller_inputs(
    generator: Generator, judge: Scope, failure: Trial, seed: int
) -> Iterator[list[Instance]]:
    """Fresh random boards that are smaller than the failure's, if that has just one board."""
    if len(failure.case.boards) > 1:
        return
    [board] = failure.case.boards
    shapes = judge.shapes(10)
    if own := generator.shape_of(board):  # a shrunk text may have only its length to go by
        shapes = [shape for shape in shapes if prod(shape) < prod(own)]
    # Thin boards are many and seldom fail, so a shape's share grows with its shorter side.
    shapes = [shape for shape in shapes for _ in range(min(shape) ** 2)]
    rng, families = seeded(seed, failure.cells), generator.families()
    for attempt in range(_SMALLER_TRIES if shapes else 0):
        shape = shapes[rng.randint(len(shapes))]
        made = generator.make(families[attempt % len(families)], rng, shape)
        if made.size < board.size:
            yield [made]
