"""A board's model, whole, ready to be written for another tool."""

from cpsolve.core.errors import InputError, ReachError
from cpsolve.core.grid import Board
from cpsolve.core.legend import Legend
from cpsolve.core.method import MethodKind
from cpsolve.core.problem import Problem
from cpsolve.core.text import listing
from cpsolve.problems.reach import require


def model(problem: Problem, board: Board, kind: MethodKind, name: str | None) -> tuple[str, Legend]:
    """The method's name and its legend. By default it is the first method of the kind."""
    suitable = [method for method in problem.methods if method.kind == kind]
    method = problem.method(name) if name else next(iter(suitable), None)
    if method is None or method not in suitable:
        choices = listing([it.name for it in suitable] or ["no method"], "or")
        raise InputError(f"this format can hold the model of {choices}")
    try:
        require(method.beyond(board))
        legend: Legend = method.build(board).legend(None)
    except ReachError as error:
        others = (
            [it.name for it in suitable if not it.beyond(board)] if method.beyond(board) else []
        )
        advice = f"; try --method {others[0]}" if others else ""
        raise ReachError(
            f"the {method.name} model cannot hold this board: {error}{advice}"
        ) from None
    return method.name, legend
