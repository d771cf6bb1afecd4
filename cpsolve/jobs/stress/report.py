"""What a stress test found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.contest.subjects import Verdict
from cpsolve.core import display
from cpsolve.core.errors import Exit
from cpsolve.core.text import decimal, shorten
from cpsolve.core.types import Extent
from cpsolve.core.version import JSON_FORMAT
from cpsolve.jobs.stress.trials import Trial
from cpsolve.solving.result import Result


class Tried(NamedTuple):
    """How many inputs of each kind a stress test sent, and the largest and slowest of them."""

    runs_by_family: Mapping[str, int]
    boards: int  # in the planned runs
    largest: Extent
    slowest_seconds: float
    planned_runs: int
    largest_runs: int  # that were added, since the planned ones hardly reached the largest size
    largest_in_words: str
    largest_planned_in_words: str
    had_rival: bool  # so that the added runs were of many sizes


@dataclass(frozen=True, eq=False)
class StressReport:
    """The verdict on a solution, with its smallest failure. It is true if the solution passed."""

    problem: Problem
    seed: int
    verdict: Verdict | Literal["inconclusive"]
    runs: int  # up to the first failure; if none fails, those that were planned
    diagnosis: str | None = None
    coverage: Tried | None = field(default=None, repr=False)
    first: Trial | None = field(default=None, repr=False)  # the failure as it was found
    failure: Trial | None = field(default=None, repr=False)  # and as it was shrunk
    references: Sequence[Result] = field(default=(), repr=False)  # one per board of `failure`
    notes: Sequence[str] = field(default=(), repr=False)
    unchecked: Sequence[str] = field(default=(), repr=False)  # what a pass does not speak for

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
        return self.problem.reader.write(self.failure.case.boards) if self.failure else None

    @property
    def expected(self) -> list[int | str] | None:
        """The right answer to each board of that input, if they are known."""
        return self.failure.case.expected if self.failure and not self.disputed else None

    @property
    def disputed(self) -> list[int | str] | None:
        """The reference program's answers to it, if nothing shows which of the two is right."""
        return (
            self.failure.case.expected if self.failure and self.failure.case.is_disputed else None
        )

    @property
    def got(self) -> Sequence[int | str] | None:
        """The solution's answers to that input, if it gave any that could be read."""
        return self.failure.outcome.answers if self.failure else None

    @property
    def reason(self) -> str | None:
        """Why the failing run has no answers, such as a crash or an invalid solution."""
        return (self.failure.outcome.reason or None) if self.failure else None

    @property
    def stdout(self) -> str | None:
        """The start of what the failing run printed."""
        return shorten(self.failure.outcome.output, 2000) if self.failure else None

    @property
    def stderr(self) -> str | None:
        """The end of what the failing run wrote to standard error."""
        return self.failure.outcome.errors[-2000:] if self.failure else None

    def to_json(self) -> dict[str, Any]:
        """The report as `stress --json` prints it."""
        return {
            "format": JSON_FORMAT,
            "problem": self.problem.name,
            "seed": self.seed,
            "verdict": self.verdict,
            "runs": self.runs,
            "input": self.input,
            "expected": self.expected and list(map(decimal, self.expected)),
            "disputed": self.disputed and list(map(decimal, self.disputed)),
            "got": self.got and list(map(decimal, self.got)),
            **{key: getattr(self, key) for key in ("diagnosis", "reason", "stdout", "stderr")},
            "notes": list(self.notes),
            "unchecked": list(self.unchecked),
        }
