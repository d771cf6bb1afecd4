"""`cpsolve solve`"""

import click

from cpsolve.cli import options
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.grid import Board
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.text import decimal
from cpsolve.jobs import solve as job
from cpsolve.running.limits import Limits


@click.command()
@options.problem_argument()
@options.board_options
@click.option("--method", metavar="M", help="One of those that `cpsolve methods` lists.")
@options.time_option(None)
@options.memory_option
@click.option("--show", is_flag=True, help="Draw each board with its solution.")
@options.json_option
def solve(
    problem: Problem,
    file: str | None,
    example: bool,
    no_size: bool,
    method: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    show: bool,
    as_json: bool,
) -> Exit:
    """Print each board's answer, as the judge expects it.

    FILE defaults to standard input.
    """
    if show and as_json:
        raise InputError("give --show or --json, not both")
    if method is not None:
        problem.method(method)  # refuse a wrong name before waiting for input
    limits = Limits(time_limit, memory_limit)
    boards = options.load(problem, file, example, no_size)
    return print_answers(problem, boards, method, limits, show=show, as_json=as_json)


def print_answers(
    problem: Problem,
    boards: list[Board],
    method: str | None,
    limits: Limits,
    *,
    show: bool,
    as_json: bool,
) -> Exit:
    codes = []
    for case, board in enumerate(boards, 1):
        result = job.solve(problem, board, method, limits)
        codes.append(result.exit_code)
        if as_json:
            options.print_json(result.to_json(case))
        elif result.value is None or not result.final:
            where = f"board {case}: " if len(boards) > 1 else ""
            options.note(
                f"{where}no answer from {result.method} ({result.status}): {result.reason}"
            )
            break  # a later answer would land on this board's line
        elif show:
            _show(result, first=case == 1)
        else:
            print(decimal(result.value))
    return options.worst(codes)


def _show(result: Result, first: bool) -> None:
    from cpsolve.views import terminal  # late: plain answers need nothing that draws

    out = terminal.console()
    if not first:
        out.print()
    out.print(decimal(result.value or 0), style="bold", soft_wrap=True)
    if picture := result.picture():
        terminal.print_picture(out, picture)
        out.print(f"{picture.caption} ({result.status}, by {result.method})", style="dim")
