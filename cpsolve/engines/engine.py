"""What every engine has."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Self

from cpsolve.core.question import Question
from cpsolve.models.answer import Reformulation
from cpsolve.models.model import Model
from cpsolve.solvers.parameters import Parameters

Kind = Literal["bitmask", "constraints", "graph"]  # what a method makes of an instance


class Work(NamedTuple):
    """A bound that ends a search alike on every machine, in each engine's own measure."""

    states: int
    solver_time: float  # CP-SAT's deterministic time


@dataclass(frozen=True)
class Engine:
    """A way to solve any model. A subclass's fields are its options, and go to the worker."""

    name: ClassVar[str]
    summary: ClassVar[str]  # with {} for the model's own
    kind: ClassVar[Kind]
    solver: ClassVar[str] = ""  # that it gives the model to
    # Slow modules that `prepare` imports. A worker does so first, while the clock is stopped.
    libraries: ClassVar[tuple[str, ...]] = ()
    use: ClassVar[Literal["always", "on request", "export"]] = "always"  # in a comparison
    counts: ClassVar[bool] = False  # as well as finding the best
    proves: ClassVar[bool] = False  # each answer comes with a certificate about the model

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The model in this engine's form. Raises `ReachError` if it cannot take it.

        The solution of each answer is the value of each variable.
        """
        raise NotImplementedError

    def summary_of(self, model: str) -> str:
        """What it does with the model that has this summary."""
        return self.summary.format(model)

    def missing(self) -> str | None:
        """How to get its solver, if that is not installed."""
        return None

    def parameters_for(self, question: Question) -> Parameters | None:
        """What its solver is given, as far as can be told before the model is built."""
        return None

    def with_parameters(self, text: str) -> Self | None:
        """The engine as a user asks for it by `NAME:TEXT`, or None if it takes nothing so."""
        return None

    def within(self, work: Work) -> Self:
        """The engine with its search bounded by this work, if that could be long."""
        return self
