"""The figure of an instance: its board, its problem's own drawing, or what its model suggests."""

from cpsolve.core.errors import ProblemFileError
from cpsolve.core.figure import Figure
from cpsolve.core.model import Model
from cpsolve.core.problem import Problem
from cpsolve.core.types import Instance
from cpsolve.derive.figures import suggested


def figure_of(problem: Problem, board: Instance, model: Model) -> tuple[Figure | None, list[str]]:
    """The figure with the places of the model's decisions, and any notes. Run it in a worker."""
    if problem.reader.are_boards:
        picture = problem.rules.picture(board, None, None)
        return Figure.of_board(picture).covering(model.decisions) if picture.drawable else None, []
    if problem.illustrate:
        try:
            return problem.illustrate(board, list(model.decisions)), []
        except ProblemFileError as error:  # a picture is not worth the answer
            return suggested(model), [f"{error}; the picture is drawn from the model"]
    return suggested(model), []
