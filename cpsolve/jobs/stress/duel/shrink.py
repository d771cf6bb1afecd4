"""A failing input made small, in the format that the generator's inputs show."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import count

from cpsolve.contest.layouts.shrinking import MOST_LEARNT, Shrinkable
from cpsolve.core.errors import InputError
from cpsolve.jobs.descent import descend_by
from cpsolve.jobs.stress.duel.inputs import Inputs
from cpsolve.jobs.stress.duel.referee import Referee, ReferenceFailedError, text_of
from cpsolve.jobs.stress.report import OUT_OF_TIME
from cpsolve.jobs.stress.trials import Trial

_EXAMPLES, _LEAST_EXAMPLES, _EXAMPLE_SECONDS = 300, 60, 2.0
_FRESH_RUN = 500_000  # from which further examples are made, apart from those of the search
MAY_BE_ILLEGAL = (
    "The generator did not make this input. It stays within the generator's ranges, but may break "
    "a promise of the statement. With --validator it cannot, and may get smaller."
)
_NOT_UNDERSTOOD = (
    "The format could not be told from the generator's inputs, so this is only the shortest of "
    "those that failed. With --validator, lines and words are taken out too."
)


def shrink(
    referee: Referee,
    inputs: Inputs,
    first: Trial,
    seconds: float,
    on_smaller: Callable[[Trial], None],
) -> tuple[Trial, list[str]]:
    """The smallest failure that is found in this time, and what should be said of it."""
    deadline, smallest = time.monotonic() + seconds, first
    is_validated = referee.tools.validator is not None

    def has_time() -> bool:
        return time.monotonic() < deadline

    trial_of = cache(partial(_trial, referee, first.verdict == "wrong-answer"))

    def fails(text: str) -> bool:
        nonlocal smallest
        if (trial := trial_of(text)) is None or trial.verdict != first.verdict:
            return False
        on_smaller(smallest := trial)
        return True

    searched = len(inputs.made)
    _make_examples(inputs, min(deadline, time.monotonic() + _EXAMPLE_SECONDS), has_time)
    learnt = Shrinkable.of([text_of(first.case), *inputs.made])

    def steps(text: str) -> Iterator[str]:
        return learnt.smaller(text, is_validated)

    # Steps end at a local minimum, so an example that is shorter still is a fresh start.
    untried = sorted(set(inputs.made[searched:]), key=lambda text: (-len(text), text))
    start: str | None = text_of(first.case)
    while start is not None:
        reached = descend_by(steps, start, fails, has_time, len)
        until = min(deadline, time.monotonic() + _EXAMPLE_SECONDS)
        shorter = (text for text in untried if len(text.split()) < len(reached.split()))
        start = next((text for text in shorter if time.monotonic() < until and fails(text)), None)

    notes = [] if has_time() else [OUT_OF_TIME.format(seconds)]
    if not is_validated and text_of(smallest.case) not in inputs.made:
        notes.append(MAY_BE_ILLEGAL)
    if not (is_validated or learnt.is_understood):
        notes.append(_NOT_UNDERSTOOD)
    return smallest, notes


def _trial(referee: Referee, is_by_answer: bool, text: str) -> Trial | None:
    """The program's run on this input, unless the validator or the reference refuses that."""
    with suppress(ReferenceFailedError):
        if not referee.tools.objection(text) and (case := referee.case(text)).output is not None:
            # Most steps lose the fault, and to see that needs no check of bounds.
            quick = referee.trial(case, 0) if is_by_answer else None
            return quick if quick and quick.verdict == "passed" else referee.trial(case)
    return None


def _make_examples(inputs: Inputs, deadline: float, has_time: Callable[[], bool]) -> None:
    """More inputs, of every size, until there are enough to learn the format from."""
    sizes, room = range(inputs.smallest, inputs.largest + 1)[:20], 20 * MOST_LEARNT
    for run in count(_FRESH_RUN):
        is_due = len(inputs.made) < _LEAST_EXAMPLES or time.monotonic() < deadline
        if run == _FRESH_RUN + _EXAMPLES or room < 0 or not (is_due and has_time()):
            return
        with suppress(InputError):  # a failure that has been found is worth more than this error
            room -= len(inputs.of_run(run, sizes[run % len(sizes)]))
