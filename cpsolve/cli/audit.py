"""`cpsolve audit`"""

import click

from cpsolve.cli import options
from cpsolve.core.errors import Exit
from cpsolve.core.problem import Problem
from cpsolve.core.types import Extent
from cpsolve.jobs import audit as job
from cpsolve.jobs.generate import resized
from cpsolve.problems.methods import task_of
from cpsolve.views import terminal
from cpsolve.views.audit import print_audit


@click.command()
@options.problem_argument()
@click.argument("model", required=False)
@options.seed_option
@options.max_size_option
@click.option(
    "--time-limit",
    type=float,
    metavar="S",
    is_eager=True,
    help="Stop after this many seconds; more than 60 also buy a longer search.  [default: none]",
)
@options.json_option
def audit(
    problem: Problem,
    model: str | None,
    seed: int,
    max_size: Extent | None,
    time_limit: float | None,
    as_json: bool,
) -> Exit:
    """Find the smallest input on which a model is not the problem.

    MODEL is FILE.py or FILE.py:FUNCTION, by default the problem's own. It runs with your rights.
    """
    source, judge = task_of(problem, model).models[0], resized(problem, max_size)
    with terminal.progress(source.name) as update:
        report = job.audit(problem, source, judge, seed, time_limit, update)
    if as_json:
        options.print_json(report.to_json())
    else:
        print_audit(terminal.console(), report)
    return report.exit_code
