"""The record of everything that a solution has been run on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.contest.subjects import Outcome, Subject, Verdict
from cpsolve.core.errors import InputError
from cpsolve.core.text import decimal
from cpsolve.core.types import Instance
from cpsolve.jobs.generate import Case, Scope, hasty, solved_case
from cpsolve.jobs.reference import require_one_output, require_unbeaten, the_input_was


class Trial(NamedTuple):
    """One run of a solution on one input."""

    case: Case
    outcome: Outcome

    @property
    def expected(self) -> list[int | str] | None:
        """What its answers should be, if that is known."""
        return self.case.words if self.outcome.is_by_words else self.case.expected

    @property
    def verdict(self) -> Verdict:
        """How the run did against the case's right answers, where those are known."""
        return self.outcome.verdict(self.expected)

    @property
    def cells(self) -> int:
        """The size of the input: that of all its boards together."""
        return sum(board.size for board in self.case.boards)


class Trials:
    """Runs a solution, and keeps each trial."""

    def __init__(
        self,
        problem: Problem,
        subject: Subject,
        judge: Scope,
        thorough: Subject | None = None,
        rival: Subject | None = None,
        unchecked: Subject | None = None,
    ) -> None:
        """`thorough` is the solution with a margin of time and longer checks; `unchecked` has none.

        `rival` is a second solution, which is held to every right answer that this one is.
        """
        self.rival, self.unchecked = rival, unchecked or subject
        self.problem, self.subject, self.judge = problem, subject, judge
        self.generator, self.thorough = problem.generator, thorough or subject
        self.history: list[Trial] = []
        self._by_input: dict[str, Trial] = {}

    def run(self, case: Case, checks_bounds: bool = True) -> Trial:
        """Run the case without recording it; safe in any thread."""
        subject = self.subject if checks_bounds else self.unchecked
        return self._confirmed(Trial(case, subject(case.boards)), self.judge)

    def _confirmed(self, trial: Trial, judge: Scope) -> Trial:
        case = trial.case
        if trial.verdict == "wrong-answer" and case.is_hasty:  # nobody is convicted on one word
            trial = trial._replace(case=solved_case(self.problem, judge, case.boards, case.family))
        return self._fair(trial)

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

    def of_boards(self, boards: Sequence[Instance], checks_bounds: bool = True) -> Trial:
        """The recorded trial of this input, with no right answer. It is run only the first time."""
        text = self.problem.reader.write(boards)
        if text not in self._by_input:
            self._by_input[text] = self.run(Case(boards, None), checks_bounds)
            self.history.append(self._by_input[text])
        return self._by_input[text]

    def answered(self, trial: Trial, seconds: float) -> Trial:
        """The trial with its right answers. Raises `NoVerdictError` if one takes this long."""
        if trial.case.expected is not None:
            return trial
        methods = (each.case.method for each in reversed(self.history) if each.case.method)
        judge = replace(
            self.judge,
            reference_seconds=min(seconds, self.judge.reference_seconds),
            favourite=next(methods, "") if self.judge.gives_way else "",
        )
        case = solved_case(
            self.problem, hasty(self.problem, judge), trial.case.boards, trial.case.family
        )
        return self._confirmed(trial._replace(case=case), judge)

    def rivals_outcome(self, boards: Sequence[Instance]) -> Outcome:
        """The rival's run. Raises `InputError` if it fails, other than by passing a limit."""
        assert self.rival is not None
        outcome = self.rival(boards)
        if outcome.failure and not outcome.hit_a_limit:
            raise self.wrong_rival(boards, outcome.reason)
        return outcome

    def rivals_answers(self, boards: Sequence[Instance]) -> list[int | str] | None:
        """The rival's answers, or None if it passes a limit."""
        answers = self.rivals_outcome(boards).answers
        return None if answers is None else list(answers)

    def wrong_rival(self, boards: Sequence[Instance], cause: str) -> InputError:
        """The error for a rival that fails on this input."""
        return InputError(
            f"the reference program is wrong, so nothing was judged by it: {cause}. "
            f"{the_input_was(list(map(self.problem.pose, boards)))}"
        )

    def _fair(self, trial: Trial) -> Trial:
        """The trial. Raises if the problem file or the rival is at fault, and not the solution."""
        case, outcome = trial
        if outcome.is_by_words and trial.verdict != "passed":
            require_one_output(case.results)
        for right, value, shown in zip(
            case.results, outcome.values, outcome.solutions, strict=False
        ):
            require_unbeaten(right, None if shown is None else value)
        self._hold_rival_to(case)
        return trial

    def _hold_rival_to(self, case: Case) -> None:
        if self.rival is None or case.expected is None or case.by_rival:
            return
        theirs = Trial(case, self.rivals_outcome(case.boards))
        if theirs.verdict == "wrong-answer":
            both = theirs.outcome.answers, theirs.expected
            got, right = (" ".join(map(decimal, each or ())) for each in both)
            whose = "the problem file's model gives" if case.by_model_alone else "the answer is"
            raise self.wrong_rival(case.boards, f"it answers {got}, but {whose} {right}")
