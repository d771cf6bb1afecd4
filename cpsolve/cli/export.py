"""`cpsolve export`"""

from functools import partial
from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.core.errors import Exit, InputError, ModelError, NoVerdictError
from cpsolve.core.picture import MOST_DRAWN_CELLS
from cpsolve.core.problem import Problem
from cpsolve.core.types import Instance
from cpsolve.jobs import export as job
from cpsolve.jobs.solve import solve
from cpsolve.running.limits import Limits
from cpsolve.views import svg
from cpsolve.views.exports import WRITERS, header


@click.command()
@options.problem_argument()
@options.board_options
@options.case_option
@click.option("--to", "form", type=click.Choice([*WRITERS, "svg"]), required=True)
@click.option("--method", metavar="M", help="Whose model.  [default: the first that suits FORMAT]")
@options.model_option
@click.option("-o", "--output", type=options.OUT, help="[default: standard output]")
def export(
    problem: Problem,
    file: str | None,
    example: bool,
    no_size: bool,
    case: int | None,
    form: str,
    method: str | None,
    model: str | None,
    output: Path | None,
) -> Exit:
    """Write a board's model for another tool, or draw the solved board."""
    problem = options.through(problem, model)
    board = options.load_one(problem, file, example, no_size, case)
    options.refuse_to_overwrite_input(output, file)
    if form == "svg":
        options.note_question(problem, problem.plain)
        text = _drawing(problem.plain, board, method)
    else:
        kind, write = WRITERS[form]
        served, chosen = job.chosen(
            problem, kind, method or ("conflicts" if form == "dimacs-graph" else None)
        )
        options.note_question(problem, served)
        text, warning = job.export(
            served, board, chosen, partial(write, header(served, board, chosen))
        )
        if warning:
            options.note(f"warning: {warning}")
    options.write_output(output, text)
    return Exit.OK


def _drawing(problem: Problem, board: Instance, method: str | None) -> str:
    if board.size > MOST_DRAWN_CELLS:
        raise InputError(
            f"this board is past the limit of {MOST_DRAWN_CELLS:,} cells for a drawing"
        )
    result = solve(problem, board, method, Limits())
    picture = result.picture()
    if result.at_fault and result.by_user:
        raise ModelError(result.reason)
    if picture is None:
        raise NoVerdictError(
            f"no solution to draw from {result.method}: {result.reason or result.status}"
        )
    return svg.standalone(picture)
