"""The record of everything that a solution has been run on."""

from collections.abc import Sequence
from typing import NamedTuple

from cpsolve.core.grid import Board
from cpsolve.core.problem import Problem
from cpsolve.jobs.generate import Case, solved_case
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
    def __init__(self, problem: Problem, subject: Subject) -> None:
        self.problem, self.subject = problem, subject
        self.history: list[Trial] = []
        self._by_input: dict[str, Trial] = {}

    def run(self, case: Case) -> Trial:
        """Run the case without recording it; safe in any thread."""
        return Trial(case, self.subject(case.boards))

    def of_boards(self, boards: Sequence[Board]) -> Trial:
        """The recorded trial of this input, which is run only the first time."""
        text = self.problem.format.write(boards)
        if text not in self._by_input:
            self._by_input[text] = self.run(solved_case(self.problem, boards))
            self.history.append(self._by_input[text])
        return self._by_input[text]
