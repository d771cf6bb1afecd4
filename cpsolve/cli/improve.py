"""`cpsolve improve`"""

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.core.errors import Exit
from cpsolve.jobs import improve as job
from cpsolve.jobs.following import shown_if_interrupted
from cpsolve.jobs.improve.report import ImproveReport
from cpsolve.running.limits import Limits
from cpsolve.views import terminal
from cpsolve.views.improve import print_improvement


@click.command(cls=Command)
@with_input()
@options.case_option
@options.model_option
@click.option("--no-race", is_flag=True, help="Time nothing, and give what usually helps.")
@click.option("--time-limit", type=float, metavar="S", help="Seconds for all runs.  [default: 60]")
@options.memory_option
@options.json_option
def improve(
    given: Given,
    case: int | None,
    model: str | None,
    no_race: bool,
    time_limit: float | None,
    memory_limit: int | None,
    as_json: bool,
) -> Exit:
    """Find the structure that a model hides, and print the code that makes it quicker.

    PROBLEM is most often a script or a model file. Ctrl-C prints what was found so far.
    """
    posed = given.with_models(model).case(case).optimising()

    def show(report: ImproveReport) -> None:
        if as_json:
            options.print_json(report.to_json())
        else:
            print_improvement(terminal.console(), report)

    with shown_if_interrupted(show) as keep, terminal.progress(posed.name):
        report = job.improve(posed, not no_race, Limits(time_limit, memory_limit), keep)
    show(report)
    return report.exit_code
