"""`cpsolve grade`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.contest.catalogue import find
from cpsolve.contest.programs.building import Submission
from cpsolve.core.errors import Exit
from cpsolve.jobs import grade as job
from cpsolve.jobs.generate import resized
from cpsolve.jobs.grade.folder import tests_in
from cpsolve.running.limits import Limits
from cpsolve.views import terminal
from cpsolve.views.grade import print_grade


@click.command()
@click.argument("problem")
@click.argument("tests", type=click.Path(path_type=Path))
@click.argument("programs", metavar="[PROGRAM]...", nargs=-1)
@options.seed_option
@options.time_option(None, "the judge's, with extra for Python and the JVM")
@options.memory_option
@options.reference_option
@options.json_option
def grade(
    problem: str,
    tests: Path,
    programs: tuple[str, ...],
    seed: int,
    time_limit: float | None,
    memory_limit: int | None,
    reference_limit: float,
    as_json: bool,
) -> Exit:
    """Check a folder of tests, and find the wrong solutions that it lets through.

    TESTS holds NAME.in beside NAME.out or NAME.ans, at any depth. Each PROGRAM is run on them all,
    with your rights: this is no sandbox.
    """
    limits, found = Limits(time_limit, memory_limit), find(problem)
    judge, submissions = (
        resized(found, None, reference_limit),
        list(map(Submission.of_text, programs)),
    )
    every = tests_in(tests, found)
    with terminal.progress(str(tests)) as update:
        report = job.grade(found, every, submissions, judge, limits, seed, options.warn, update)
    if as_json:
        options.print_json(report.to_json())
    else:
        print_grade(terminal.console(), report)
    return report.exit_code
