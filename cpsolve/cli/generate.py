"""`cpsolve generate`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cpsolve.cli import options
from cpsolve.contest.problem import Problem
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import listing
from cpsolve.core.types import Extent
from cpsolve.jobs import generate as job

if TYPE_CHECKING:
    from cpsolve.jobs.pack import Pack


@click.command()
@options.problem_argument
@click.argument("others", metavar="", nargs=-1)  # so that --against takes several
@click.option("--size", type=options.size, metavar="RxC", help="[default: the judge's largest]")
@click.option("--family", metavar="F", help="The kind of input.  [default: random]")
@click.option("--density", type=float, metavar="D", help="The share of cells kept, from 0 to 1.")
@options.seed_option
@click.option(
    "--list", "list_only", is_flag=True, help="List the families and catalogued mistakes."
)
@click.option("--pack", type=options.FOLDER, help="Write a test set with its answers here.")
@click.option(
    "--against", metavar="PROGRAM", multiple=True, help="Wrong programs that the pack must kill."
)
@click.option("--layout", type=click.Choice(["oj", "kattis"]), help="Of the pack.  [default: oj]")
@click.option("--force", is_flag=True, help="Let the pack overwrite files.")
@options.reference_option
def generate(
    problem: Problem,
    others: tuple[str, ...],
    size: Extent | None,
    family: str | None,
    density: float | None,
    seed: int,
    list_only: bool,
    pack: Path | None,
    against: tuple[str, ...],
    layout: str | None,
    force: bool,
    reference_limit: float,
) -> Exit:
    """Print a seeded input, or write a test set that kills the wrong solvers."""
    if others and not against:
        raise click.UsageError(f"Got unexpected extra argument ({others[0]})")
    if pack is None and (against or layout or force):
        raise InputError("--against, --layout and --force go with --pack")
    if density is not None and not problem.reader.are_boards:
        raise InputError("a problem file's `generate` takes a size, and no density")
    if pack is None and not list_only:
        board = job.generate(problem, family or "random", size, seed, density)
        print(problem.reader.write([board]), end="")
        return Exit.OK

    # Late: a plain board needs nothing that builds programs or that draws.
    from cpsolve.contest.programs.building import Submission
    from cpsolve.jobs.pack import make_pack, require_no_pack, write_pack
    from cpsolve.views import packs, terminal

    if pack is None:
        packs.print_catalogue(terminal.console(), problem)
        return Exit.OK
    if family or density is not None:
        raise InputError("a pack holds every family, so it takes no --family or --density")
    if not force:
        require_no_pack(pack, layout or "oj")
    programs = list(map(Submission.of_text, (*against, *others)))
    made = make_pack(problem, job.resized(problem, size, reference_limit), seed, programs)
    if strangers := write_pack(problem, made, pack, layout or "oj", force):
        options.note(f"note: left alone, and no part of this pack: {listing(map(str, strangers))}")
    packs.print_pack(terminal.console(), problem, made)
    _note_doubts(problem, made)
    return Exit.NO_VERDICT if made.passing else Exit.OK


def _note_doubts(problem: Problem, made: "Pack") -> None:
    if by_model_alone := [name for name, case in made.cases.items() if case.by_model_alone]:
        options.note(
            f"note: {len(by_model_alone)} answers come from the model alone; `audit` tests it"
        )
    if standing := [*made.undefeated, *made.passing]:
        options.note(f"No {problem.noun} of this size was found to defeat {listing(standing)}.")
