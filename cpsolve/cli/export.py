"""`cpsolve export`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.core.errors import Exit, InputError, NoVerdictError
from cpsolve.core.grid import Board
from cpsolve.core.picture import MOST_DRAWN_CELLS
from cpsolve.core.problem import Problem
from cpsolve.jobs.export import model
from cpsolve.jobs.solve import solve
from cpsolve.running.limits import Limits
from cpsolve.views import svg
from cpsolve.views.exports import WRITERS


@click.command()
@options.problem_argument()
@options.board_options
@options.case_option
@click.option("--to", "form", type=click.Choice([*WRITERS, "svg"]), required=True)
@click.option("--method", metavar="M", help="Whose model.  [default: the first that suits FORMAT]")
@click.option("-o", "--output", type=options.OUT, help="[default: standard output]")
def export(
    problem: Problem,
    file: str | None,
    example: bool,
    no_size: bool,
    case: int | None,
    form: str,
    method: str | None,
    output: Path | None,
) -> Exit:
    """Write a board's model for another tool, or draw the solved board."""
    problem = options.modelled(problem)
    board = options.load_one(problem, file, example, no_size, case)
    options.refuse_to_overwrite_input(output, file)
    if form == "svg":
        text = _drawing(problem, board, method)
    else:
        kind, write = WRITERS[form]
        name, legend = model(problem, board, kind, method)
        title = f"cpsolve: {problem.name}, {len(board)}x{board.shape[1]}, the {name} model"
        text, warning = write(legend, title)
        if warning:
            options.note(f"warning: {warning}")
    options.write_output(output, text)
    return Exit.OK


def _drawing(problem: Problem, board: Board, method: str | None) -> str:
    if board.size > MOST_DRAWN_CELLS:
        raise InputError(
            f"this board is past the limit of {MOST_DRAWN_CELLS:,} cells for a drawing"
        )
    result = solve(problem, board, method, Limits())
    picture = result.picture()
    if picture is None:
        raise NoVerdictError(f"no solution to draw from {result.method}: {result.reason}")
    return svg.standalone(picture)
