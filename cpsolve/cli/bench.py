"""`cpsolve bench`"""

from pathlib import Path
from typing import Any

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, split_at_dashes
from cpsolve.contest.catalogue import find
from cpsolve.contest.problem import Problem
from cpsolve.contest.user_models import menu_with
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import listing, plural
from cpsolve.jobs import bench as job
from cpsolve.jobs.bench import plan
from cpsolve.jobs.bench.continuing import continuing
from cpsolve.jobs.bench.folder import PLOTS, RESULTS, Folder, opened
from cpsolve.jobs.bench.formulations import are_formulations, sweep_of_formulations
from cpsolve.jobs.bench.models import names_models, sweep_of_models
from cpsolve.jobs.compare import DEFAULT_SECONDS
from cpsolve.running import executors
from cpsolve.running.limits import Limits
from cpsolve.solving.programs import checked
from cpsolve.views import terminal
from cpsolve.views.bench.report import can_plot, write_report
from cpsolve.views.bench.table import print_summary


def _split(values: tuple[str, ...]) -> list[str]:
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


def _density(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise InputError(f"a density is a number from 0 to 1, not {word!r}") from None


@click.command(cls=Command)
@click.argument("subjects", metavar="PROBLEM | MODEL... [-- WORDS]", nargs=-1, required=True)
@click.option(
    "--count", "counts", is_flag=True, help="Count the models' solutions, in place of solving."
)
@click.option("--sizes", metavar="4,8,16x2", multiple=True, help="Sizes of the inputs to generate.")
@click.option(
    "--inputs",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Run this folder's input files instead.",
)
@click.option(
    "--family", "families", metavar="F", multiple=True, help="Repeatable.  [default: random]"
)
@click.option(
    "--density",
    "densities",
    metavar="D",
    multiple=True,
    help="Repeatable.  [default: the family's]",
)
@options.seed_option
@click.option(
    "--repeats",
    type=click.IntRange(1, 10_000),
    default=3,
    metavar="N",
    show_default=True,
    help="Seeds for each size, or runs of each file.",
)
@options.methods_option
@options.models_option
@options.program_option
@options.time_option(DEFAULT_SECONDS)
@click.option("--memory-limit", type=int, default=2048, metavar="MB", show_default=True)
@options.jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--out", type=options.FOLDER, required=True, help="The folder for the results.")
def bench(
    subjects: tuple[str, ...],
    counts: bool,
    sizes: tuple[str, ...],
    inputs: Path | None,
    families: tuple[str, ...],
    densities: tuple[str, ...],
    seed: int,
    repeats: int,
    names: tuple[str, ...],
    models: tuple[str, ...],
    programs: tuple[str, ...],
    time_limit: float,
    memory_limit: int,
    jobs: int,
    scheduler: str | None,
    out: Path,
) -> Exit:
    """Time the methods and your programs as inputs grow, or the methods on whole models.

    MODEL is a script, a model file or a folder of them. With --sizes the scripts are the
    contenders, and {size} and {seed} in WORDS are filled in. A sweep can be resumed or extended.
    """
    limits = Limits(time_limit, memory_limit)
    paths, words = split_at_dashes(subjects)
    if not inputs and (are_formulations(paths, limits, words) if sizes else names_models(subjects)):
        if families or densities or models:
            raise InputError("--family, --density and --model are for a problem")
        names = (*names, *map(checked, programs))
        if sizes and counts:
            raise InputError("--count takes no --sizes")
        if sizes:
            listed, seeds = options.whole_sizes(sizes), range(seed, seed + repeats)
            sweep = sweep_of_formulations(paths, listed, seeds, names, limits, _tell, words)
        else:
            sweep = sweep_of_models(paths, counts, names, repeats, limits, out, _tell, words)
    else:
        if len(subjects) > 1 or counts:
            raise InputError("give one PROBLEM, or else models alone; --count is for models")
        problem = find(subjects[0], limits)
        boards = _boards(
            problem, inputs, sizes, families, densities, range(seed, seed + repeats), out
        )
        sweep = plan.sweep_of(
            problem, menu_with(problem, beside=models), names, programs, boards, limits
        )
    return _run(continuing(sweep, out), jobs, scheduler, out)


def _boards(
    problem: Problem,
    inputs: Path | None,
    sizes: tuple[str, ...],
    families: tuple[str, ...],
    densities: tuple[str, ...],
    seeds: range,
    out: Path,
) -> tuple[list[plan.Entry], dict[str, Any]]:
    if inputs and (sizes or families or densities):
        raise InputError("--inputs takes the place of --sizes, --family and --density")
    if inputs:
        return plan.from_folder(problem, inputs, len(seeds), out)
    if not _split(sizes):
        raise InputError("give --sizes, such as --sizes 4,8,16, or a folder as --inputs")
    shapes, shares = list(map(options.size, _split(sizes))), list(map(_density, _split(densities)))
    return plan.generated(problem, shapes, _split(families), shares, seeds[0], len(seeds), _tell)


def _tell(note: str) -> None:
    options.note(f"note: {note}")


def _run(sweep: plan.Plan, jobs: int, scheduler: str | None, out: Path) -> Exit:
    with (
        executors.cluster(scheduler, options.note) if scheduler else executors.local(jobs) as venue
    ):
        options.warn(job.prepare(sweep, venue))
        with opened(out, sweep.settings(), sweep.problem) as folder:
            if folder.records:
                options.note(f"Resuming: {out} already holds {plural(len(folder.records), 'run')}.")
            try:
                with terminal.progress(sweep.title) as update:
                    job.bench(sweep, folder, venue, update)
                return _report(sweep, folder)
            except KeyboardInterrupt:
                saved = f"{plural(len(folder.records), 'run')} saved in {out}"
                options.note(f"Stopped, with {saved}. The same command resumes the sweep.")
                raise


def _report(sweep: plan.Plan, folder: Folder) -> Exit:
    summary = job.summarised(sweep, folder)
    if not can_plot():
        options.note("For plots and report.html: pip install '.[plot]' in a clone, and rerun this.")
    written = [RESULTS, *(name for name in write_report(summary, folder) if name not in PLOTS)]
    if can_plot():
        written.append("the plots")
    print_summary(terminal.console(), summary, str(folder.path))
    options.note(f"Wrote {listing(written)} in {folder.path}.")
    return summary.exit_code
