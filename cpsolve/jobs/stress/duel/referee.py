"""One input, given to the reference and to the program, and their outputs compared."""

from typing import cast

from cpsolve.contest.files.texts import Text
from cpsolve.contest.programs.building import Program
from cpsolve.contest.programs.tools import MOST_TEXT, Tools
from cpsolve.contest.subjects import Outcome, Verdict, inspected, run_on_text
from cpsolve.core.answers import words_in
from cpsolve.core.errors import InputError
from cpsolve.core.text import shorten
from cpsolve.jobs.generate import Case
from cpsolve.jobs.stress.program import CHECKED_IN_SEARCH, Asked, limits_for
from cpsolve.jobs.stress.trials import Trial
from cpsolve.running.limits import Limits

JUDGES_SECONDS = 2.0  # the commonest limit, since no judge is named
PATIENCE = 10.0  # seconds for the reference, where a smaller input would do as well


class ReferenceFailedError(InputError):
    """The reference crashed, or printed without end."""


class Referee:
    """Runs both programs. It is safe in any thread."""

    def __init__(self, program: Program, reference: Program, tools: Tools, asked: Asked) -> None:
        self.program, self.tools = program, tools
        self._reference = reference._replace(most_output=MOST_TEXT)
        self.limits, self._with_margin = limits_for(program, asked.limits, JUDGES_SECONDS)
        self.patience = Limits(asked.reference_seconds or PATIENCE)

    def case(self, text: str) -> Case:
        """The input with the reference's output, or with none if that passes a limit."""
        theirs = run_on_text(self._reference, self.patience, text)
        case = Case([Text(text)], None, seconds=theirs.seconds)
        if theirs.hit_a_limit:
            return case
        if theirs.failure:
            complaint = theirs.errors.strip().rpartition("\n")[2]
            raise ReferenceFailedError(
                f"the reference {self._reference.name} failed, so nothing was judged: "
                f"{': '.join(filter(None, [theirs.reason, shorten(complaint, 300)]))}. "
                f"The input was:\n{shorten(text.rstrip(), 2000)}"
            )
        return case._replace(output=theirs.output, words=words_in(theirs.output))

    def trial(self, case: Case, checked_seconds: float = CHECKED_IN_SEARCH) -> Trial:
        """The program's run, with so many seconds of the build that checks bounds."""
        text = text_of(case)
        room = max(self.program.most_output, 4 * len(case.output or ""))
        program = self.program._replace(most_output=MOST_TEXT if case.output is None else room)
        outcome = run_on_text(program, self.limits, text)
        if outcome.failure == "time-limit":  # a busy machine convicts nobody
            again = run_on_text(program, self._with_margin, text)
            outcome = outcome if again.failure == "time-limit" else again
        if not outcome.failure:
            outcome = self._compared(outcome, case)
        if checked_seconds:
            outcome = inspected(outcome, program, text, checked_seconds)
        return Trial(case, outcome._replace(is_by_words=True))

    def _compared(self, outcome: Outcome, case: Case) -> Outcome:
        outcome = outcome._replace(answers=words_in(outcome.output))
        if self.tools.checker is None or case.output is None:
            return outcome
        if refusal := self.tools.refusal(text_of(case), outcome.output, case.output):
            return outcome._replace(failure=cast(Verdict, refusal[0]), reason=refusal[1])
        return outcome._replace(answers=case.words)  # it is as good as the reference's


def text_of(case: Case) -> str:
    """The input of one of these cases."""
    return str(case.boards[0].text)
