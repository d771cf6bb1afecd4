"""The record of everything that a solution has been run on."""

from collections.abc import Sequence
from typing import NamedTuple

from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.testing import Judge
from cpsolve.core.types import Instance
from cpsolve.jobs.generate import Case, solved_case
from cpsolve.jobs.solve import reference
from cpsolve.jobs.subjects import Outcome, Subject, Verdict


class Trial(NamedTuple):
    case: Case
    outcome: Outcome

    @property
    def verdict(self) -> Verdict:
        return self.outcome.verdict(self.case.expected)

    @property
    def cells(self) -> int:
        return sum(board.size for board in self.case.boards)


class Trials:
    def __init__(self, problem: Problem, subject: Subject, judge: Judge) -> None:
        self.problem, self.subject, self.judge = problem, subject, judge
        self.history: list[Trial] = []
        self._by_input: dict[str, Trial] = {}

    def run(self, case: Case) -> Trial:
        """Run the case without recording it; safe in any thread."""
        return Trial(case, self.subject(case.boards))

    def of_boards(self, boards: Sequence[Instance]) -> Trial:
        """The recorded trial of this input, which is run only the first time."""
        text = self.problem.inputs.write(boards)
        if text not in self._by_input:
            self._by_input[text] = self.run(solved_case(self.problem, self.judge, boards))
            self.history.append(self._by_input[text])
        return self._by_input[text]

    def references(self, trial: Trial) -> list[Result]:
        seconds = self.judge.reference_seconds
        return [reference(self.problem, board, seconds) for board in trial.case.boards]
