"""What a command asks: a question about a problem, and the models to ask it of."""

from dataclasses import dataclass, replace
from typing import Self

from cpsolve.core.model import ModelLoader
from cpsolve.core.problem import Problem
from cpsolve.core.question import Question


@dataclass(frozen=True, eq=False)
class Task:
    """A problem stays the same whatever is asked of it. All that varies is here.

    `problems.methods` says which methods a task has.
    """

    problem: Problem
    question: Question
    model: ModelLoader | None = None  # a user's, whose methods take the place of the problem's
    other_models: tuple[ModelLoader, ...] = ()  # users' too, whose methods run beside those

    @classmethod
    def of(cls, problem: Problem, model: ModelLoader | None = None) -> Self:
        """The question that the problem's own judge asks."""
        return cls(problem, problem.question, model)

    @property
    def models(self) -> list[ModelLoader]:
        """Every model that a method may name. The first is the one to start from."""
        in_place = [self.model] if self.model else []
        return [*in_place, *self.problem.models, *self.other_models]

    @property
    def is_the_judges(self) -> bool:
        """Whether it asks what the problem's judge does."""
        return self.question == self.problem.question

    @property
    def statement(self) -> str:
        """What is to be found, in words."""
        if self.question.counts and not self.problem.statement_asks_count:
            return f"Find {self.question}, under the rules of: {self.problem.statement}"
        return self.problem.statement

    def counting(self, pieces: int | None, optimal_only: bool, modulus: int | None) -> Self:
        """A count of the same solutions. What is left unsaid stays as it is."""
        return replace(self, question=self.question.counting(pieces, optimal_only, modulus))

    def optimising(self) -> Self:
        """The search for the best of the solutions that this counts, or itself if it is one."""
        if not self.question.counts:
            return self
        return replace(self, question=Question(self.question.scored))
