"""A program against a brute force, on a generator's inputs, with no problem and no model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import isclose

from cpsolve.contest.programs.building import Submission, all_built
from cpsolve.contest.programs.tools import built_tools
from cpsolve.core import activity
from cpsolve.core.errors import InputError
from cpsolve.core.text import plural
from cpsolve.jobs.stress.duel.inputs import Inputs
from cpsolve.jobs.stress.duel.referee import Referee, text_of
from cpsolve.jobs.stress.duel.search import search
from cpsolve.jobs.stress.duel.shrink import MAY_BE_ILLEGAL, shrink
from cpsolve.jobs.stress.program import CHECKED_ONCE, Asked, Listeners, with_remarks
from cpsolve.jobs.stress.report import (
    UNSTEADY,
    Failure,
    StressReport,
    Tried,
    count_of_words,
    remarks_on,
)
from cpsolve.jobs.stress.trials import Trial
from cpsolve.running.limits import Limits

_ENOUGH_TO_DIFFER = 20  # runs, in which any generator makes more than one input


def duel(
    submission: Submission, asked: Asked, listeners: Listeners, given: str | None = None
) -> StressReport:
    """Search for an input on which the program and the reference part, or run the `given` one."""
    assert asked.reference is not None
    Limits(asked.shrink_seconds)  # refuse a bad limit before anything is built
    sources = [submission, Submission.of_text(asked.reference)]
    with built_tools(asked.tools) as tools:
        inputs = Inputs(tools, asked.seed, asked.max_size)
        if given is not None and (objection := tools.objection(given)):
            raise InputError(f"the validator refuses this input: it {objection}")
        sample = inputs.first() if given is None else given
        with all_built([own._replace(sample=sample) for own in sources]) as (program, reference):
            listeners.warn([*program.warnings, *reference.warnings])
            referee = Referee(program.with_checks(), reference, tools, asked)
            if given is None:
                report = _searched(referee, inputs, asked, listeners)
            else:
                report = _report([referee.trial(referee.case(given), CHECKED_ONCE)], referee, asked)
    return with_remarks(report, program, referee.limits)


def _searched(referee: Referee, inputs: Inputs, asked: Asked, listeners: Listeners) -> StressReport:
    with activity.doing("searching for an input that fails"):
        history = search(referee, inputs, asked, listeners.progress)
    report, first = _report(history, referee, asked), history[-1]
    if report.failure is None:
        return report
    listeners.on_failure(report)
    listeners.progress(0, None)
    if first.verdict == "time-limit":
        return report
    if referee.trial(first.case).verdict != first.verdict:
        return replace(report, notes=[UNSTEADY])

    def on_smaller(smaller: Trial) -> None:
        listeners.on_failure(replace(report, failure=_failure(smaller)))

    with activity.doing("looking for a smaller input that fails"):
        smallest, notes = shrink(referee, inputs, first, asked.shrink_seconds, on_smaller)
    failure = _failure(smallest)._replace(may_be_illegal=MAY_BE_ILLEGAL in notes)
    return replace(report, failure=failure, notes=[*_notes_on(smallest), *notes])


def _notes_on(failure: Trial) -> list[str]:
    notes = list(filter(None, [failure.outcome.note]))
    right, got = failure.expected or (), failure.outcome.answers or ()
    with suppress(ValueError, OverflowError):
        pairs = [
            (float(one), float(other))
            for one, other in zip(right, got, strict=True)
            if one != other
        ]
        are_close = all(isclose(*pair, rel_tol=1e-6, abs_tol=1e-6) for pair in pairs)
        if pairs and are_close and "." in f"{failure.case.output}{failure.outcome.output}":
            notes.append("As numbers they differ by under 10^−6. To allow that, give a --checker.")
    return notes


def _failure(trial: Trial) -> Failure:
    text = text_of(trial.case)
    return Failure(trial, text, count_of_words(text), trial.case.output)


def _report(history: Sequence[Trial], referee: Referee, asked: Asked) -> StressReport:
    """Of a search that ended with its first failure, if it had one."""
    texts, runs, last = [text_of(trial.case) for trial in history], len(history), history[-1]
    slowest, largest = max(trial.outcome.seconds for trial in history), max(texts, key=len)
    judged = {text_of(trial.case) for trial in history if trial.case.output is not None}
    coverage = Tried({}, len(judged), None, slowest, runs, count_of_words(largest))
    report = StressReport(None, asked.seed, last.verdict, runs, None, coverage)
    if last.verdict != "passed":
        return replace(report, first=_failure(last), failure=_failure(last), notes=_notes_on(last))
    notes, unchecked = remarks_on(history)
    answered = [trial.case.output for trial in history if trial.case.output is not None]
    if late := runs - len(answered):
        which = plural(late, "input") if answered else "any input"
        seconds = referee.patience.seconds
        unchecked.append(f"the reference did not answer {which} within {seconds:g} s")
    if runs >= _ENOUGH_TO_DIFFER and len(set(texts)) * 10 <= runs:
        made = plural(len(set(texts)), "different input")
        unchecked.append(f"the generator made only {made}; see that it uses its seed")
    elif len(answered) >= _ENOUGH_TO_DIFFER and len(set(answered)) == 1:
        unchecked.append("every expected output was the same")
    verdict = report.verdict if answered else "inconclusive"
    return replace(report, verdict=verdict, notes=notes, unchecked=unchecked)
