"""CP-SAT as an engine."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from cpsolve.core.question import Question
from cpsolve.engines.engine import Engine, Work
from cpsolve.models.answer import Reformulation
from cpsolve.models.model import Model
from cpsolve.solvers.parameters import TUNED, Parameters, for_listing, parsed


@dataclass(frozen=True)
class Cpsat(Engine):
    """Finds the best solution by search, and counts by listing."""

    name, summary, kind, solver, counts = "cpsat", "{}", "constraints", "CP-SAT", True
    libraries: ClassVar[tuple[str, ...]] = ("cpsolve.engines.cpsat.counting",)

    parameters: Parameters = field(default_factory=lambda: TUNED)
    is_watched: bool = False  # a hang ends the worker, so that another method can have its turn
    most_unsized: int | None = None  # choices, in a count whose size the DP cannot foretell

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The model as CP-SAT gets it right, ready to solve, count or list."""
        from cpsolve.engines.cpsat import counting, searching

        prepare = counting.prepare if question.counts else searching.prepare
        return prepare(self, model, question)

    def parameters_for(self, question: Question) -> Parameters:
        """Its own, and for a count those that make CP-SAT list."""
        return for_listing(self.parameters) if question.counts else self.parameters

    def with_parameters(self, text: str) -> Self:
        """The engine with these of CP-SAT's, on top of our tuning or of OR-Tools' own."""
        return replace(self, parameters=parsed(text))

    def within(self, work: Work) -> Self:
        """The engine with a limit on CP-SAT's deterministic time."""
        bounded = {**self.parameters, "max_deterministic_time": work.solver_time}
        return replace(self, parameters=bounded)
