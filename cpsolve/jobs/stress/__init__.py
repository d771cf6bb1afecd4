"""A solution run on board after board until it fails; the failure then shrunk and diagnosed."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod

import numpy as np

from cpsolve.contest.files.texts import Text
from cpsolve.contest.problem import Problem
from cpsolve.contest.subjects import Subject
from cpsolve.core import activity
from cpsolve.core.errors import InputError, NoVerdictError
from cpsolve.core.text import plural
from cpsolve.core.types import Instance
from cpsolve.jobs.generate import Case, Scope, case_of, output_of, seeded, solved_case
from cpsolve.jobs.reference import reference
from cpsolve.jobs.stress.diagnose import diagnose
from cpsolve.jobs.stress.largest import failure_at_largest
from cpsolve.jobs.stress.report import (
    OUT_OF_TIME,
    UNSTEADY,
    Failure,
    StressReport,
    Tried,
    count_of_words,
    remarks_on,
)
from cpsolve.jobs.stress.rival import failure_beside_rival
from cpsolve.jobs.stress.search import Progress, first_failure, model_has_solutions
from cpsolve.jobs.stress.shrink import SHRINK_SECONDS, Shrinker
from cpsolve.jobs.stress.trials import Trial, Trials
from cpsolve.running.limits import Limits
from cpsolve.solving.brute import BORROWED_KEYS
from cpsolve.solving.result import Result

_LAST_ANSWER_SECONDS = 20.0  # to find the right answer of a failure that is known without it
_CARRIES_OVER = "Each of these {}s passes alone, so something carries over between them."
_BY_RIVAL = "The expected answer is that of a valid solution, which the reference program shows."
_BY_MODEL_ALONE = (
    "The expected answer comes from the model alone: this is too large for brute force."
)
_GUESSED = (
    "The generator did not make this input, so it may break a promise of the statement that the "
    "problem file's reader does not check."
)


def stress(
    problem: Problem,
    subject: Subject,
    judge: Scope,
    *,
    runs: int | None = None,
    seed: int = 1,
    jobs: int = 1,
    shrink_seconds: float = SHRINK_SECONDS,
    thorough: Subject | None = None,
    rival: Subject | None = None,
    unchecked: Subject | None = None,
    progress: Progress = lambda done, total: None,
    on_failure: Callable[[StressReport], None] = lambda so_far: None,
) -> StressReport:
    """Search for an input on which the subject fails, and shrink it.

    `on_failure` gets a report as soon as there is a failure, and again for each smaller one, so
    that an interruption loses nothing. A `rival` answers the inputs that are too large for us.
    """
    seeded(seed)  # refuse a bad seed or limit before anything runs
    Limits(shrink_seconds)
    if runs is not None and not (isinstance(runs, int | np.integer) and runs >= 1):
        raise InputError("the number of runs is a whole number, at least 1")
    judge = replace(judge, gives_way=True) if rival else judge
    trials = Trials(problem, subject, judge, thorough, rival, unchecked)
    with activity.doing("searching for an input that fails"):
        first = first_failure(trials, runs, seed, jobs, progress)
    planned = len(trials.history)
    if first is None:
        with activity.doing("trying the largest size"):
            first = (failure_beside_rival if rival else failure_at_largest)(trials, seed)

    report = _report(trials, seed, first, planned)
    if first is None:
        return replace(report, verdict="inconclusive") if _shows_nothing(trials) else report
    if first.case.by_rival:  # so it has been shrunk, and we have no answer of our own
        if first.case.is_disputed:
            return replace(report, verdict="inconclusive")
        return replace(report, notes=[_BY_RIVAL])
    if (
        first.verdict == "wrong-answer"
        and not first.outcome.failure
        and first.case.by_model_alone
        and _shows_nothing(trials)
        and not model_has_solutions(problem, judge, seed)
    ):
        return replace(report, verdict="inconclusive")

    on_failure(report)
    progress(0, None)
    if first.verdict == "time-limit":
        return _explained(trials, report)
    if Trial(first.case, trials.thorough(first.case.boards)).verdict != first.verdict:
        return replace(_explained(trials, report), notes=[UNSTEADY])
    return _shrunk(trials, report, first, shrink_seconds, on_failure)


def replay(
    problem: Problem,
    subject: Subject,
    judge: Scope,
    boards: Sequence[Instance],
    seed: int,
    thorough: Subject,
) -> StressReport:
    """One run on one given input."""
    trials = Trials(problem, subject, judge, thorough)
    trial = trials.record(solved_case(problem, judge, boards))
    if trial.verdict == "passed":
        return replace(_report(trials, seed, None, 1), unchecked=remarks_on([trial])[1])
    return _explained(trials, _report(trials, seed, trial, 1))


def _shows_nothing(trials: Trials) -> bool:
    """Whether no input had a solution, by the word of a model that may simply allow nothing."""
    cases = [trial.case for trial in trials.history]
    return any(case.by_model_alone for case in cases) and not any(
        case.has_solution for case in cases
    )


def _shrunk(
    trials: Trials,
    report: StressReport,
    first: Trial,
    seconds: float,
    on_failure: Callable[[StressReport], None],
) -> StressReport:
    """The report of the smallest failure that is found in this time, with its likely mistake."""

    def on_smaller(smaller: Trial) -> None:
        on_failure(replace(report, failure=_failure(trials.problem, smaller)))

    shrinker = Shrinker(trials, first, seconds, on_smaller)
    with activity.doing("looking for a smaller input that fails"):
        failure = shrinker.shrink(report.seed)
    report = _explained(trials, replace(report, failure=_failure(trials.problem, failure)))
    notes = list(report.notes)
    if shrinker.ran_out_of_time:
        notes.append(OUT_OF_TIME.format(seconds))
    if is_guessed(failure.case):
        notes.append(_GUESSED)
    if len(failure.case.boards) > 1 and shrinker.each_passes_alone():
        notes.append(_CARRIES_OVER.format(trials.problem.noun))
    on_failure(report := replace(report, notes=notes))

    with activity.doing("looking for the likely mistake"):
        is_wrong = failure.verdict == "wrong-answer"
        mistake = diagnose(trials, trials.judge, report.seed) if is_wrong else None
    return replace(report, diagnosis=mistake.description if mistake else None)


def _explained(trials: Trials, report: StressReport) -> StressReport:
    """The report with the failure's right answers, their solutions, and any doubts about them."""
    assert report.failure is not None
    failure, problem = report.failure.trial, trials.problem
    seconds, references = min(trials.judge.reference_seconds, _LAST_ANSWER_SECONDS), []
    with suppress(NoVerdictError):
        references = [reference(problem.pose(board), seconds) for board in failure.case.boards]
    if references and failure.case.expected is None:
        failure = failure._replace(case=case_of(references, failure.case.family))
    doubts = [_BY_MODEL_ALONE] if failure.case.by_model_alone else []
    remarks = (note for result in references for note in result.notes)
    # A choice that the model leaves out would explain only an answer that beats it.
    is_moot = problem.question.counts or failure.outcome.is_by_words
    doubts += (
        f"{note[0].upper()}{note[1:]}." for note in remarks if note != BORROWED_KEYS or not is_moot
    )
    notes = [] if _is_certain(failure, references) else list(dict.fromkeys(doubts))
    notes += filter(None, [failure.outcome.note])  # such as an overflow, which is often the cause
    return replace(report, failure=_failure(problem, failure), references=references, notes=notes)


def is_guessed(case: Case) -> bool:
    """Whether it was shrunk by a guess at its format, and so may break a promise."""
    return any(isinstance(board, Text) and board.is_guessed for board in case.boards)


def _is_certain(failure: Trial, references: Sequence[Result]) -> bool:
    """Whether the failure stands whatever the model says: the rules have scored a better answer."""
    if failure.outcome.failure:
        return True
    pairs = zip(references, failure.outcome.values, strict=False)
    return any(own.shown and own.posed.question.better(own.value, value) for own, value in pairs)


def _failure(problem: Problem, trial: Trial) -> Failure:
    boards = trial.case.boards
    size = " + ".join(size_of(problem, board) for board in boards[:3])
    most_told = 3 if problem.reader.are_boards else 1
    size = size if len(boards) <= most_told else plural(len(boards), problem.noun)
    return Failure(
        trial, problem.reader.write(boards), size, output_of(trial.case), is_guessed(trial.case)
    )


def size_of(problem: Problem, board: Instance) -> str:
    """How large an instance is, in the problem's own terms if those can be told."""
    if not isinstance(board, Text):
        return problem.size(board)
    shape = problem.generator.shape_of(board)
    return (problem.generator.describe(shape) if shape else "") or count_of_words(board.text)


def _report(trials: Trials, seed: int, failure: Trial | None, planned: int) -> StressReport:
    problem, history = trials.problem, trials.history
    largest = _largest(problem, history)
    coverage = Tried(
        Counter(trial.case.family for trial in history if trial.case.family),
        sum(len(trial.case.boards) for trial in history[:planned]),
        problem.reader.extent(largest),
        max(trial.outcome.seconds for trial in history),
        planned,
        size_of(problem, _largest(problem, history[:planned])),
        len(history) - planned,
        size_of(problem, largest),
        trials.rival is not None,
    )
    report = StressReport(problem.name, seed, "passed", planned, None, coverage, noun=problem.noun)
    if failure is not None:
        run = 1 + next(place for place, trial in enumerate(history) if trial.verdict != "passed")
        shown = _failure(problem, failure)
        return replace(report, verdict=failure.verdict, runs=run, first=shown, failure=shown)
    notes, unchecked = remarks_on(history)
    if by_model_alone := sum(trial.case.by_model_alone for trial in history):
        answers = plural(by_model_alone, "answer")
        notes.append(f"{answers} came from the model alone, with no brute force beside it")
    if by_rival := sum(trial.case.by_rival and bool(trial.case.expected) for trial in history):
        notes.append(f"{plural(by_rival, 'answer')} came from the reference program")
    return replace(report, notes=notes, unchecked=_unchecked_answers(trials, planned) + unchecked)


def _largest(problem: Problem, history: Sequence[Trial]) -> Instance:
    boards = (board for trial in history for board in trial.case.boards)
    return max(boards, key=lambda board: (prod(problem.generator.shape_of(board)), board.size))


def _unchecked_answers(trials: Trials, planned: int) -> list[str]:
    """What a pass does not speak for, since answers were trivial, unknown or never asked for."""
    generator, gaps = trials.generator, []
    searched, largest = trials.history[:planned], trials.history[planned:]
    if not any(trial.case.is_telling for trial in trials.history):
        gaps.append("every expected answer was 0 or impossible")
    if unanswered := sum(trial.case.expected is None for trial in largest):
        which = "none" if unanswered == len(largest) else f"only {len(largest) - unanswered}"
        inputs = f"{which} of the {len(largest)} largest inputs"
        gaps.append(f"its answer was checked on {inputs}")
    if largest and not trials.rival and any(trial.case.slow for trial in searched):
        reached = generator.shape_of(_largest(trials.problem, searched))
        below = trials.judge.nearest(tuple(side - 1 for side in trials.judge.largest))
        if prod(reached) < prod(below):
            gaps.append("some sizes below the largest were not sent")
    return gaps
