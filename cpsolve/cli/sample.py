"""`cpsolve sample`"""

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.cli.solve import print_solution
from cpsolve.core.errors import Exit
from cpsolve.core.method import Draws
from cpsolve.jobs import solutions as job
from cpsolve.running.limits import Limits


@click.command(cls=Command)
@with_input()
@click.option("-n", "size", type=int, default=1, metavar="K", help="How many.  [default: 1]")
@options.seed_option
@click.option("--optimal", is_flag=True, help="Draw from the best ones only.")
@click.option("--pieces", type=int, metavar="K", help="Draw from those with exactly K pieces.")
@options.model_option
@options.time_option(None)
@options.memory_option
@options.json_option
def sample(
    given: Given,
    size: int,
    seed: int,
    optimal: bool,
    pieces: int | None,
    model: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    as_json: bool,
) -> Exit:
    """Draw solutions at random, each with the same chance.

    The draws are independent, so one may come twice. The same seed gives the same ones.
    """
    task, draws = given.task(model), Draws.of(size, seed)
    limits, boards = Limits(time_limit, memory_limit), given.instances(task.optimising())
    for case, board in enumerate(boards, 1):
        result = None
        for result in job.sample(task, board, draws, optimal, pieces, limits):
            print_solution(result, case, as_json)
        if result is None and size:
            where = f"{task.problem.noun} {case}: " if len(boards) > 1 else ""
            options.note(f"{where}there is no solution to draw.")
    return Exit.OK
