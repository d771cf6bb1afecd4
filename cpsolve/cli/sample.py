"""`cpsolve sample`"""

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.cli.solve import print_solution
from cpsolve.core.errors import Exit
from cpsolve.jobs import solutions as job
from cpsolve.models.answer import Draws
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
    draws, limits = Draws.of(size, seed), Limits(time_limit, memory_limit)
    cases = given.with_models(model).cases()
    for case, posed in enumerate(cases, 1):
        result = None
        for result in job.sample(posed, draws, optimal, pieces, limits):
            print_solution(result, case, as_json)
        if result is None and size:
            where = f"{posed.noun} {case}: " if len(cases) > 1 else ""
            options.note(f"{where}there is no solution to draw.")
    return Exit.OK
