"""A MIP solver as an engine. It works in floating point, so it gets only small numbers."""

from dataclasses import dataclass
from functools import partial

from cpsolve.core.errors import ReachError
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most, require
from cpsolve.derive import legend
from cpsolve.engines.engine import Engine
from cpsolve.models import evaluate
from cpsolve.models.answer import Answer, Reformulation
from cpsolve.models.model import Model
from cpsolve.solvers.parameters import OF_MIP, Parameters


@dataclass(frozen=True)
class Mip(Engine):
    """Gives the model's linear form to the solver that a subclass names."""

    kind = "constraints"
    libraries = ("cpsolve.solvers.mip",)

    # It takes a value within 10^−6 of a whole number for that number.
    largest_number: int = 10**6

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The linear form. Raises `ReachError` if there is none, or a number is too large."""
        from cpsolve.solvers import mip

        what = "as the largest number in its linear form"
        require(at_most(self.largest_number, model.linear.largest, what))
        solved = mip.integer_solver(model.linear, self.solver)

        def solve(seconds: float | None) -> Answer:
            answer = solved(seconds)
            own = answer.solution and answer.solution[: model.size["variables"]]
            return answer._replace(solution=own)

        def vet(answer: Answer) -> None:
            if answer.solution and (broken := evaluate.violation(model.data, answer.solution)):
                raise ReachError(f"{self.solver}'s floating point is too coarse for it: {broken}")

        return Reformulation(model.size, solve, partial(legend.of_answer, model, question), vet=vet)

    def parameters_for(self, question: Question) -> Parameters:
        """Those that we always give it."""
        return OF_MIP[self.solver]


class Scip(Mip):
    """SCIP, as OR-Tools bundles it."""

    name, summary, solver = "mip", "{} on SCIP", "SCIP"


class Highs(Mip):
    """HiGHS, as OR-Tools bundles it."""

    name, summary, solver, use = "highs", "{} on HiGHS", "HiGHS", "on request"
