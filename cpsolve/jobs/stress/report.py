"""What a stress test found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from cpsolve.contest.subjects import Verdict
from cpsolve.core import display
from cpsolve.core.errors import Exit
from cpsolve.core.text import decimal, plural, shorten
from cpsolve.core.types import Extent
from cpsolve.core.version import JSON_FORMAT
from cpsolve.jobs.stress.trials import Trial
from cpsolve.solving.result import Result

INTERRUPTED = "This was interrupted, so a smaller input may fail too."
UNSTEADY = (
    "A second run on this input ended differently, so it was not shrunk. "
    "Look for randomness or uninitialised memory."
)
OUT_OF_TIME = "Shrinking stopped at its limit of {:g} s, so a smaller input may fail."


class Tried(NamedTuple):
    """How many inputs of each kind a stress test sent, and the largest and slowest of them."""

    runs_by_family: Mapping[str, int]
    boards: int  # in the planned runs
    largest: Extent | None  # if its inputs are a problem's
    slowest_seconds: float
    planned_runs: int
    largest_planned_in_words: str
    largest_runs: int = 0  # that were added, since the planned ones hardly reached the largest size
    largest_in_words: str = ""
    had_rival: bool = False  # so that the added runs were of many sizes


class Failure(NamedTuple):
    """A run that failed, with its input as the judge would send it."""

    trial: Trial
    input: str
    size: str  # in words
    right_output: str | None
    may_be_illegal: bool = False  # it was shrunk by a guess at what the statement promises


@dataclass(frozen=True, eq=False)
class StressReport:
    """The verdict on a solution, with its smallest failure. It is true if the solution passed."""

    problem: str | None  # its name, unless a reference program stood in for it
    seed: int
    verdict: Verdict | Literal["inconclusive"]
    runs: int  # up to the first failure; if none fails, those that were planned
    diagnosis: str | None = None
    coverage: Tried | None = field(default=None, repr=False)
    first: Failure | None = field(default=None, repr=False)  # the failure as it was found
    failure: Failure | None = field(default=None, repr=False)  # and as it was shrunk
    references: Sequence[Result] = field(default=(), repr=False)  # one per board of `failure`
    notes: Sequence[str] = field(default=(), repr=False)
    unchecked: Sequence[str] = field(default=(), repr=False)  # what a pass does not speak for
    noun: str = field(default="input", repr=False)  # for one of the instances that were sent

    format = JSON_FORMAT

    def __str__(self) -> str:
        return display.as_text(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    @property
    def passed(self) -> bool:
        """Whether no run failed, in a test that was not inconclusive."""
        return self.verdict == "passed"

    def __bool__(self) -> bool:
        return self.passed

    @property
    def exit_code(self) -> Exit:
        """0 if the solution passed, 1 if it failed, and 3 if the test is inconclusive."""
        if self.verdict == "inconclusive":
            return Exit.NO_VERDICT
        return Exit.OK if self.passed else Exit.WRONG

    @property
    def input(self) -> str | None:
        """The smallest failing input, as the judge would send it, or None if nothing failed."""
        return self.failure.input if self.failure else None

    @property
    def first_input(self) -> str | None:
        """The failing input as it was generated, before it was shrunk."""
        return self.first.input if self.first else None

    @property
    def expected(self) -> list[int | str] | None:
        """The right answer to each board of that input, or the right output's words, if known."""
        return self.failure.trial.expected if self.failure and not self.disputed else None

    @property
    def expected_output(self) -> str | None:
        """The start of a right output for it, as the judge would have it, if one is known."""
        known = self.failure.right_output if self.failure else None
        return known and shorten(known, 2000)

    @property
    def disputed(self) -> list[int | str] | None:
        """The reference program's answers to it, if nothing shows which of the two is right."""
        case = self.failure.trial.case if self.failure else None
        return case.expected if case and case.is_disputed else None

    @property
    def got(self) -> Sequence[int | str] | None:
        """The solution's answers to that input, if it gave any that could be read."""
        return self.failure.trial.outcome.answers if self.failure else None

    @property
    def reason(self) -> str | None:
        """Why the failing run has no answers, such as a crash or an invalid solution."""
        return (self.failure.trial.outcome.reason or None) if self.failure else None

    @property
    def stdout(self) -> str | None:
        """The start of what the failing run printed."""
        return shorten(self.failure.trial.outcome.output, 2000) if self.failure else None

    @property
    def stderr(self) -> str | None:
        """The end of what the failing run wrote to standard error."""
        return self.failure.trial.outcome.errors[-2000:] if self.failure else None

    def to_json(self) -> dict[str, Any]:
        """The report as `stress --json` prints it."""
        return {
            "format": JSON_FORMAT,
            "problem": self.problem,
            "seed": self.seed,
            "verdict": self.verdict,
            "runs": self.runs,
            "input": self.input,
            "first_input": self.first_input,
            "expected": self.expected and list(map(decimal, self.expected)),
            "expected_output": self.expected_output,
            "disputed": self.disputed and list(map(decimal, self.disputed)),
            "got": self.got and list(map(decimal, self.got)),
            **{key: getattr(self, key) for key in ("diagnosis", "reason", "stdout", "stderr")},
            "notes": list(self.notes),
            "unchecked": list(self.unchecked),
        }


def count_of_words(text: str) -> str:
    """The size of an input of which nothing more is known.

    >>> count_of_words("2\\n5 -1"), count_of_words("2\\nab")
    ('3 numbers', '3 characters')
    """
    words = text.split()
    if all(word.removeprefix("-").isdigit() for word in words):
        return plural(len(words), "number")
    return plural(sum(map(len, words)), "character")


def remarks_on(history: Sequence[Trial]) -> tuple[list[str], list[str]]:
    """The notes that some passed runs left, and what went unchecked in them."""
    notes = list(dict.fromkeys(trial.outcome.note for trial in history if trial.outcome.note))[:3]
    runs = sum(trial.outcome.bounds_unchecked for trial in history)
    cut_short = f"array bounds were not checked to the end in {plural(runs, 'run')}"
    return notes, [cut_short] if runs else []
