"""A MIP solver as an engine. It works in floating point, so it gets only small numbers."""

from functools import partial

from cpsolve.core import evaluate
from cpsolve.core.errors import ReachError
from cpsolve.core.method import Answer, Reformulation
from cpsolve.core.model import Model
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most, require
from cpsolve.derive import legend
from cpsolve.engines import mip

# Each takes a value within 10^−6 of a whole number for that number.
MOST_MIP_NUMBER = 10**6


def by_mip(
    solver: str, model: Model, question: Question, most: int = MOST_MIP_NUMBER
) -> Reformulation:
    """The model's linear form on SCIP or HiGHS. It declines a count, or any number past `most`."""
    if question.counts:
        raise ReachError("it finds one best solution, and does not count")
    require(at_most(most, model.linear.largest, "as the largest number in its linear form"))
    solved = mip.integer_solver(model.linear, solver)

    def solve(seconds: float | None) -> Answer:
        answer = solved(seconds)
        return answer._replace(
            solution=answer.solution and answer.solution[: model.size["variables"]]
        )

    def confirm(answer: Answer, seconds: float | None) -> Answer:
        if answer.solution and (broken := evaluate.violation(model.data, answer.solution)):
            raise ReachError(f"{solver}'s floating point is too coarse for it: {broken}")
        return answer

    return Reformulation(
        model.size, solve, partial(legend.of_answer, model, question), confirm=confirm
    )
