"""What is asked and found out about a model, as plain data in its author's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from cpsolve.core.exact import Number
from cpsolve.models import wording
from cpsolve.models.data import Constraint, ModelData, Origin, Sum


@dataclass(frozen=True)
class Cited:
    """A constraint, with where it came from."""

    index: int | None  # in the model's proto; an assumption has none
    name: str | None
    file: str | None
    line: int | None
    text: str  # as a formula
    source: str | None  # the text of that line
    caller: str | None = None  # the line that called the function which it is in

    @classmethod
    def of(cls, data: ModelData, constraint: Constraint, index: int | None) -> "Cited":
        """The constraint in the names of this model's variables."""
        file, line, source, caller = constraint.origin or (None, None, None, None)
        text = wording.constraint(data, constraint)
        return cls(index, constraint.name or None, file, line, text, source, caller or None)

    def to_json(self) -> dict[str, Any]:
        """Its fields by name."""
        return asdict(self)


class Bound(NamedTuple):
    """A variable whose domain is part of a conflict."""

    name: str
    text: str  # the side of it that matters, such as "hours ≤ 8"


class Adjustment(NamedTuple):
    """A change to one number of a model."""

    text: str
    origin: Origin | None
    before: int
    after: int

    def to_json(self) -> dict[str, Any]:
        """As `why --json` prints it."""
        file, line, *_ = self.origin or (None, None)
        return {
            "text": self.text,
            "file": file,
            "line": line,
            "from": str(self.before),
            "to": str(self.after),
        }


class Findings(NamedTuple):
    """All that is known so far of why a model has no solution."""

    doing: str = "looking for a solution"  # next; nothing once all is done
    verdict: Literal["conflict", "feasible", "unfinished"] = "unfinished"
    minimal: bool = False  # each constraint has a witness, which the evaluator has checked
    constraints: Sequence[Cited] = ()
    intervals: Sequence[Cited] = ()  # that those are about
    given: Sequence[str] = ()  # the given values that take part
    optimum: Number | None = None  # that nothing beats, if that is what was asked
    bounds: Sequence[Bound] = ()
    confirmed_by: str | None = None  # what bears out the verdict, as for any result
    proof: Sequence[str] = ()  # the sum that cannot hold, a line for each part
    repair: Sequence[Cited] | None = None
    repair_is_proved: bool = False  # to be smallest; or if there is none, that there is none
    adjustments: Sequence[Adjustment] = ()
    are_least: bool = False  # no smaller ones will do
    redundant: Sequence[Cited] = ()
    values: Mapping[str, int] | None = None  # of a solution


class Asked(NamedTuple):
    """What is wanted beyond a solution."""

    given: Sequence[tuple[str | Sum, int]] = ()  # values, of variables by name or of sums
    better: bool = False
    redundant: bool = False
    keep: Sequence[str] = ()  # lines or names, that a repair may not touch


class Budget(NamedTuple):
    """How far to go before a question is left open. None is as far as the clock allows."""

    work: float | None  # for each search
    listed: int | None  # solutions


class Shared(NamedTuple):
    """A decision, as each model expresses it."""

    name: str
    old: Sum
    new: Sum


class Pair(NamedTuple):
    """A family of decisions with its partner, and what told that they are the same."""

    old: str
    new: str
    by: Literal["name", "read", "shape", "user"]
    shared: Sequence[Shared]
    how: str = ""  # they correspond, unless that is one to one as they are
    is_guess: bool = False  # no name or key told of it, so its order may be any


class Difference(NamedTuple):
    """What is known so far of two models."""

    doing: str  # next; nothing once all is done
    verdict: Literal["passed", "narrowed", "unsound", "misvalued", "incomplete", "inconclusive"] = (
        "inconclusive"
    )
    reason: str = ""
    values: dict[str, int] | None = None  # the decisions at which they part
    forbidder: Literal["old", "new"] = "old"  # whose constraints and bounds tell them apart
    constraints: Sequence[Cited] = ()
    bounds: Sequence[Bound] = ()
    notes: tuple[str, ...] = ()
    confirmed_by: str | None = None  # the routes that bore out every claim of CP-SAT's
    is_valued: bool = False  # whether objectives were compared too
    # What kind of difference it is, if that is known. "lines" means that its constraints forbid
    # nothing, but are all that the new model has and the old has not.
    # "guess" means that it shows only in a pairing which may not be the one that is meant.
    cause: Literal["bounds", "symmetry", "lines", "guess"] | None = None
    pairs: Sequence[Pair] = ()

    @property
    def convicts(self) -> bool:
        """Whether its verdict is against the new model."""
        return self.verdict in ("unsound", "misvalued", "incomplete")

    def as_a_guess(self) -> "Difference":
        """The same evidence with no verdict, since another pairing may clear the new model."""
        reason = (
            f"the pairing below is a guess, which --pair confirms; if it is right, {self.reason}"
        )
        return self._replace(verdict="inconclusive", reason=reason, cause="guess")
