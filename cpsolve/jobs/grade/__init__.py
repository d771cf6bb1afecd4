"""How strong a folder of tests is: its answers checked, and what it kills and what it misses."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import count
from typing import NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Program, Submission, all_built
from cpsolve.contest.subjects import Outcome, judged, run_program
from cpsolve.core.errors import InputError, NoVerdictError
from cpsolve.core.text import decimal, shorten
from cpsolve.core.types import Instance
from cpsolve.jobs.descent import descend
from cpsolve.jobs.generate import Case, Scope, hasty, output_of, solved_case
from cpsolve.jobs.grade.folder import Test
from cpsolve.jobs.grade.report import Graded, GradeReport, Kills
from cpsolve.jobs.mutants import Mutant, Verdicts, killers, verdicts_on
from cpsolve.jobs.stress import is_guessed
from cpsolve.jobs.stress.program import limits_for
from cpsolve.jobs.stress.search import Progress
from cpsolve.jobs.stress.trials import Trial, Trials
from cpsolve.running.limits import Limits
from cpsolve.running.threads import map_ahead

_STEPS = 80  # that are tried, to make an input simpler
_AT_ONCE = 2  # tests, each in a worker of its own


class _Solved(NamedTuple):
    """A test with its right answers."""

    case: Case
    fault: str  # of the answer in its file
    verdicts: Verdicts


def grade(
    problem: Problem,
    tests: Sequence[Test],
    submissions: Sequence[Submission],
    judge: Scope,
    limits: Limits,
    seed: int,
    warn: Callable[[Sequence[str]], None],
    progress: Progress,
) -> GradeReport:
    """Check each test's answer, and run each program and each mutant on each test."""
    with all_built([own.for_problem(problem) for own in submissions]) as programs:
        solved = []
        with closing(map_ahead(partial(_solved, problem, judge), tests, _AT_ONCE)) as each:
            for done, own in enumerate(each, 1):
                solved.append(own)
                progress(done, len(tests))
        cases = {test.name: own.case for test, own in zip(tests, solved, strict=True)}
        for program in programs:
            warn(program.warnings)
        killed = [_of_program(problem, judge, limits, program, cases) for program in programs]
    progress(0, None)
    graded = [
        Graded(test.name, own.fault, own.case.expected is not None, test.answer is not None)
        for test, own in zip(tests, solved, strict=True)
    ]
    by_test = {test.name: own.verdicts for test, own in zip(tests, solved, strict=True)}
    mutants, notes = _of_mutants(problem, judge, seed, by_test)
    return GradeReport(problem.name, graded, killed, mutants, notes)


def _solved(problem: Problem, judge: Scope, test: Test) -> _Solved:
    case, fault = Case(test.boards, None), ""
    with suppress(NoVerdictError):  # an answer in the file is the second opinion, if it agrees
        case = solved_case(
            problem, judge if test.answer is None else hasty(problem, judge), test.boards
        )
    if test.answer is not None:
        stated = judged(problem, Outcome(None, output=test.answer), test.boards)
        trial = Trials(problem, lambda boards: stated, judge).run(case)  # as if a program said it
        case, fault = trial.case, "" if trial.verdict == "passed" else _fault(trial)
    return _Solved(case, fault, verdicts_on(problem, case) if case.expected else {})


def _fault(trial: Trial) -> str:
    if trial.outcome.reason:
        return trial.outcome.reason
    got = " ".join(map(decimal, trial.outcome.answers or ()))
    if trial.case.results:
        got = " ".join(trial.outcome.output.split())
    right = " ".join((output_of(trial.case) or "").split())
    return f"it says {shorten(got, 80) or 'nothing'}, and the answer is {shorten(right, 80)}"


def _of_program(
    problem: Problem, judge: Scope, given: Limits, program: Program, cases: dict[str, Case]
) -> Kills:
    """As a judge would run it: with no build that checks bounds."""
    timed, with_margin = (
        partial(run_program, problem, program, own)
        for own in limits_for(program, given, judge.seconds)
    )
    trials = Trials(problem, timed, judge, with_margin)
    verdicts = {name: trials.record(case).verdict for name, case in cases.items()}
    return Kills(program.name, {name: own for name, own in verdicts.items() if own != "passed"})


def _of_mutants(
    problem: Problem, judge: Scope, seed: int, by_test: dict[str, Verdicts]
) -> tuple[list[Kills], list[str]]:
    """Those that some test kills, and those that only some other input does."""
    killed_by: dict[Mutant, dict[str, str]] = {}
    for name, verdicts in by_test.items():
        for mutant in filter(verdicts.get, verdicts):
            killed_by.setdefault(mutant, {})[name] = "wrong-answer"
    # A mistake may have several forms. It is as strong as the one that the fewest tests kill.
    by_text = sorted(killed_by, key=lambda mutant: -len(killed_by[mutant]))
    listed = {own.text: Kills(own.text, killed_by[own]) for own in by_text}
    try:
        problem.generator.families()
    except InputError:
        return list(listed.values()), [
            "the problem file has no `generate`, so nothing was sought that the tests miss"
        ]
    for case, killed in killers(problem, judge, seed, killed_by):
        given = problem.reader.write(_shrunk(problem, judge, case, killed, killed_by))
        for mutant in killed:
            unknown = [
                name for name, own in by_test.items() if not own or own.get(mutant, False) is None
            ]
            listed[mutant.text] = Kills(mutant.text, {}, given, unknown)
    return list(listed.values()), []


def _shrunk(
    problem: Problem, judge: Scope, case: Case, killed: Sequence[Mutant], spared: Collection[Mutant]
) -> Sequence[Instance]:
    """A simpler input that kills them all, and is as surely legal."""
    tries = count()

    def kills(boards: Sequence[Instance]) -> bool:
        if is_guessed(Case(boards, None)):
            return False
        simpler = solved_case(problem, hasty(problem, judge), boards)
        verdicts = verdicts_on(problem, simpler, spared)
        return simpler.has_solution == case.has_solution and all(map(verdicts.get, killed))

    with suppress(NoVerdictError):
        return descend(
            problem.generator,
            judge,
            case.boards,
            kills,
            lambda: not case.slow and next(tries) < _STEPS,
        )
    return case.boards
