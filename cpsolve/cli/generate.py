"""`cpsolve generate`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.contest.problem import Problem
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import listing
from cpsolve.core.types import Extent
from cpsolve.jobs import generate as job
from cpsolve.jobs.pack import LAYOUTS, make_pack, write_pack


@click.command()
@options.problem_argument()
@click.option("--size", type=options.size, metavar="RxC", help="[default: the judge's largest]")
@click.option("--family", metavar="F", help="The kind of input.  [default: random]")
@click.option("--density", type=float, metavar="D", help="The share of cells kept, from 0 to 1.")
@options.seed_option
@click.option(
    "--list", "list_only", is_flag=True, help="List the families and catalogued mistakes."
)
@click.option("--pack", type=options.FOLDER, help="Write a test set with its answers here.")
@click.option("--layout", type=click.Choice(list(LAYOUTS)), help="Of the pack.  [default: oj]")
@click.option("--force", is_flag=True, help="Let the pack overwrite files.")
@options.reference_option
def generate(
    problem: Problem,
    size: Extent | None,
    family: str | None,
    density: float | None,
    seed: int,
    list_only: bool,
    pack: Path | None,
    layout: str | None,
    force: bool,
    reference_limit: float,
) -> Exit:
    """Print a seeded input, or write a test set that defeats the known mistakes."""
    if density is not None and not problem.reader.are_boards:
        raise InputError("a problem file's `generate` takes a size, and no density")
    if pack is None and not list_only:
        if layout or force:
            raise InputError("--layout and --force go with --pack")
        board = job.generate(problem, family or "random", size, seed, density)
        print(problem.reader.write([board]), end="")
        return Exit.OK

    from cpsolve.views import stress as view  # late: a plain board needs nothing that draws
    from cpsolve.views import terminal

    if pack is None:
        view.print_catalogue(terminal.console(), problem)
        return Exit.OK
    if family or density is not None:
        raise InputError("a pack holds every family, so it takes no --family or --density")
    made = make_pack(problem, job.resized(problem, size, reference_limit), seed)
    if others := write_pack(problem, made, pack, layout or "oj", force):
        options.note(f"note: left alone, and no part of this pack: {listing(map(str, others))}")
    view.print_pack(terminal.console(), problem, made)
    if by_model_alone := [name for name, case in made.cases.items() if case.by_model_alone]:
        options.note(
            f"note: {len(by_model_alone)} answers come from the model alone; `audit` tests it"
        )
    if made.undefeated:
        options.note(f"No board of this size was found to defeat {listing(made.undefeated)}.")
    return Exit.OK
