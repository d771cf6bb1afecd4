"""What is asked of an instance. Nothing else knows what "better" means."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from cpsolve.core.errors import InputError
from cpsolve.core.exact import Number
from cpsolve.core.text import plural
from cpsolve.core.values import as_whole

Direction = Literal["max", "min"]


@dataclass(frozen=True)
class Question:
    """The greatest score, the least, or the number of solutions (the empty one included)."""

    goal: Literal["max", "min", "count"] = "max"
    pieces: int | None = None  # count only the solutions with this many true choices
    optimal_only: bool = False  # count only the best
    modulus: int | None = None
    scored: Direction = "max"  # which solutions a count calls the best
    pieces_in_input: bool = False  # each instance says how many
    any_will_do: bool = False  # every valid solution scores 0, so each is a best one

    def __post_init__(self) -> None:
        if self.pieces is not None and self.optimal_only:
            raise InputError("count either the maximum placements or those of K pieces, not both")
        for name, value, least in (("pieces", self.pieces, 0), ("mod", self.modulus, 1)):
            if value is not None and (type(value) is not int or value < least):
                raise InputError(f"{name} is a whole number, at least {least}")

    def __str__(self) -> str:
        if self.any_will_do:
            return "any solution"
        if not self.counts:
            return "the greatest score" if self.sign > 0 else "the least score"
        which = "optimal solutions" if self.optimal_only else "solutions"
        if self.pieces is not None:
            which += f" with exactly {plural(self.pieces, 'piece')}"
        if self.pieces_in_input:
            which += " with as many pieces as the input says"
        if self.modulus:
            which += f", modulo {self.modulus}"
        return f"the number of {which}"

    @property
    def counts(self) -> bool:
        """Whether it asks for a number of solutions, and not for the best score."""
        return self.goal == "count"

    @property
    def sign(self) -> int:
        """Times this, a better solution's score is higher."""
        direction = self.scored if self.counts else self.goal
        return -1 if direction == "min" else 1

    @property
    def uses_scores(self) -> bool:
        """Whether the answer depends on scores, as all do but a count of every valid solution."""
        return self.optimal_only or not self.counts

    @property
    def unshown(self) -> Literal["counted", "claimed"]:
        """The status of an answer that comes with no solution to score."""
        return "counted" if self.counts else "claimed"

    def better(self, one: Number | None, other: Number | None) -> bool:
        """Whether one answer beats the other. None is "impossible". No count beats another."""
        if self.counts or one is None:
            return False
        return other is None or self.sign * one > self.sign * other

    def answer_from(self, score: Number) -> Number | None:
        """The answer that one solution with this score stands for, if a solution can."""
        return None if self.counts else score

    def counting(self, pieces: int | None, optimal_only: bool, modulus: int | None) -> "Question":
        """A count of the same solutions. What is left unsaid stays as it is."""
        if unsaid := pieces is None and not optimal_only:
            pieces, optimal_only = self.pieces, self.optimal_only
        modulus = self.modulus if modulus is None else as_whole(modulus)
        scored: Direction = "max" if self.sign > 0 else "min"
        in_input = unsaid and self.pieces_in_input
        return Question("count", as_whole(pieces), optimal_only, modulus, scored, in_input)

    def optimising(self) -> "Question":
        """The search for the best of the solutions that this counts, or itself if it is one."""
        return Question(self.scored) if self.counts else self

    def of(self, instance: Any) -> "Question":
        """The question with the number of pieces filled in, if each instance gives its own."""
        return (
            replace(self, pieces=instance.pieces, pieces_in_input=False)
            if self.pieces_in_input
            else self
        )

    def reduced(self, ways: int) -> int:
        """A count as it is to be given: modulo the modulus, if there is one."""
        return ways % self.modulus if self.modulus else ways
