"""What an audit found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.core import display
from cpsolve.core.errors import Exit
from cpsolve.core.picture import Picture
from cpsolve.core.types import Chosen, Shape
from cpsolve.core.version import JSON_FORMAT
from cpsolve.solving.posed import Posed

Verdict = Literal[
    "passed", "narrowed", "unsound", "misvalued", "incomplete", "model-error", "inconclusive"
]


class Finding(NamedTuple):
    """A way in which a model differs from the rules, or the reason why that is not known."""

    verdict: Verdict
    reason: str
    chosen: Chosen | None = None  # the offending solution
    constraints: Sequence[tuple[str | int, str]] = ()  # each name or index, with its formula

    @property
    def is_fault(self) -> bool:
        """Whether the model is wrong. A narrowed one loses solutions, but keeps an optimum."""
        return self.verdict not in ("passed", "narrowed", "inconclusive")


class Examined(NamedTuple):
    """What one board showed of a model, and how much work that took."""

    finding: Finding | None
    exhaustive: bool = False
    undecided: bool = False
    notes: tuple[str, ...] = ()
    met_valid: bool = False  # a solution that the rules accept was seen
    hung: bool = False  # the model was never built
    work: float = 0.0


@dataclass
class Coverage:
    """How many boards an audit tried, and how thoroughly."""

    every_board_to: int = 0  # all boards of this many cells or fewer were tried
    exhaustive: int = 0  # boards whose whole sets of solutions were compared
    sampled: int = 0  # boards that were only probed
    undecided: int = 0  # boards on which a search was too much work
    largest: Shape = ()
    cut_short: bool = False  # a time limit came before the planned work was done


@dataclass(frozen=True, eq=False)
class AuditReport:
    """The verdict on a model, with the board that shows it. It is true if the model passes."""

    problem: Problem | Posed  # or the whole model that plays its part
    model: str
    verdict: Verdict
    reason: str | None = None
    finding: Finding | None = field(default=None, repr=False)
    shown_on: Posed | None = field(default=None, repr=False)
    coverage: Coverage = field(default_factory=Coverage, repr=False)
    notes: Sequence[str] = field(default=(), repr=False)

    format = JSON_FORMAT

    def __bool__(self) -> bool:
        return self.verdict in ("passed", "narrowed")

    def __str__(self) -> str:
        return display.as_text(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    @property
    def exit_code(self) -> Exit:
        """0 if the model passes, 1 if it is wrong, and 3 if the audit is inconclusive."""
        if self.verdict == "inconclusive":
            return Exit.NO_VERDICT
        return Exit.OK if self else Exit.WRONG

    @property
    def complete(self) -> bool:
        """False if a time limit cut its planned work short."""
        return not self.coverage.cut_short

    @property
    def boards(self) -> int:
        """How many were tried before any shrinking."""
        return self.coverage.exhaustive + self.coverage.sampled + self.coverage.undecided

    @property
    def input(self) -> str | None:
        """The board that shows the finding, as an input file, if there is one."""
        write = self.shown_on and self.shown_on.setting.write_input
        return write([self.shown_on.instance]) if self.shown_on and write else None

    @property
    def solution(self) -> list[Any] | None:
        """The solution that the model gets wrong, as the rules draw it, if there is one."""
        if self.shown_on is None or (offending := self._offending(self.shown_on)) is None:
            return None
        return self.shown_on.rules.draw(self.shown_on.instance, offending)

    @property
    def constraints(self) -> list[str | int]:
        """The name or index of each constraint that forbids that solution."""
        if not self.finding:
            return []
        return list(dict.fromkeys(name for name, _ in self.finding.constraints))

    def picture(self) -> Picture | None:
        """The offending solution on its board, if there is one."""
        if self.shown_on is None or (offending := self._offending(self.shown_on)) is None:
            return None
        return self.shown_on.rules.picture(self.shown_on.instance, offending, None)

    def to_json(self) -> dict[str, Any]:
        """The report as `audit --json` prints it."""
        keys = ("model", "verdict", "boards", "input", "solution", "constraints", "reason")
        return {
            "format": JSON_FORMAT,
            "problem": self.problem.name,
            **{key: getattr(self, key) for key in keys},
            "complete": self.complete,
            "coverage": vars(self.coverage) | {"largest": list(self.coverage.largest)},
            "notes": list(self.notes),
        }

    def _offending(self, posed: Posed) -> Any:
        rules = posed.setting.choices
        if rules is None or self.finding is None or self.finding.chosen is None:
            return None
        return rules.solution(posed.instance, self.finding.chosen)
