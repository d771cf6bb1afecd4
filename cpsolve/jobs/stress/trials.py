"""The record of everything that a solution has been run on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cpsolve.core.generating import Judge
from cpsolve.core.problem import Problem
from cpsolve.core.types import Instance
from cpsolve.jobs.generate import Case, solved_case
from cpsolve.jobs.subjects import Outcome, Subject, Verdict


class Trial(NamedTuple):
    """One run of a solution on one input."""

    case: Case
    outcome: Outcome

    @property
    def verdict(self) -> Verdict:
        """How the run did against the case's right answers, where those are known."""
        return self.outcome.verdict(self.case.expected)

    @property
    def cells(self) -> int:
        """The size of the input: that of all its boards together."""
        return sum(board.size for board in self.case.boards)


class Trials:
    """Runs a solution, and keeps each trial."""

    def __init__(
        self, problem: Problem, subject: Subject, judge: Judge, thorough: Subject | None = None
    ) -> None:
        """`thorough` is the same solution with a margin of time and longer checks, if any."""
        self.problem, self.subject, self.judge = problem, subject, judge
        self.generator, self.thorough = problem.require_generator(), thorough or subject
        self.history: list[Trial] = []
        self._by_input: dict[str, Trial] = {}

    def run(self, case: Case) -> Trial:
        """Run the case without recording it; safe in any thread."""
        return Trial(case, self.subject(case.boards))

    def record(self, case: Case, thorough: bool = False) -> Trial:
        """Run the case, and keep the trial."""
        if thorough and (trial := Trial(case, self.thorough(case.boards))).verdict != "time-limit":
            return self.keep(trial)
        return self.keep(self.run(case))

    def keep(self, trial: Trial) -> Trial:
        """Add a trial to the history. A time-out is run again: a busy machine convicts nobody."""
        if trial.verdict == "time-limit":
            again = Trial(trial.case, self.thorough(trial.case.boards))
            trial = trial if again.verdict == "time-limit" else again
        self.history.append(trial)
        return trial

    def of_boards(self, boards: Sequence[Instance]) -> Trial:
        """The recorded trial of this input, with no right answer. It is run only the first time."""
        text = self.problem.reader.write(boards)
        if text not in self._by_input:
            self._by_input[text] = self.run(Case(boards, None))
            self.history.append(self._by_input[text])
        return self._by_input[text]

    def answered(self, trial: Trial, seconds: float) -> Trial:
        """The trial with its right answers. Raises `NoVerdictError` if one takes this long."""
        if trial.case.expected is not None:
            return trial
        judge = replace(self.judge, reference_seconds=min(seconds, self.judge.reference_seconds))
        case = solved_case(self.problem, judge, trial.case.boards, trial.case.family)
        return trial._replace(case=case)
