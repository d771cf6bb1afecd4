"""`cpsolve audit`"""

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, GivenModel, GivenProblem, over_option, solve_option, take_in
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.types import Extent
from cpsolve.intake import WhichCall
from cpsolve.jobs import audit as job
from cpsolve.jobs.audit.models import audit_models, by_name
from cpsolve.jobs.audit.report import AuditReport
from cpsolve.jobs.following import shown_if_interrupted
from cpsolve.jobs.generate import resized
from cpsolve.running.limits import Limits
from cpsolve.views import terminal
from cpsolve.views.audit import print_audit


@click.command(cls=Command)
@click.argument("problem")
@click.argument("words", metavar="[MODEL] [-- WORDS]", nargs=-1)
@over_option
@solve_option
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
    problem: str,
    words: tuple[str, ...],
    over: tuple[str, ...],
    nth_solve: WhichCall | None,
    seed: int,
    max_size: Extent | None,
    time_limit: float | None,
    as_json: bool,
) -> Exit:
    """Find the smallest input on which a model is not the problem, or compare two whole models.

    After a problem, MODEL is FILE.py or FILE.py:FUNCTION, by default the problem's own. As
    `audit OLD NEW`, both are scripts or model files. Code runs with your rights.
    """

    def show(report: AuditReport) -> None:
        if as_json:
            options.print_json(report.to_json())
        else:
            print_audit(terminal.console(), report)

    given = take_in(problem, words, nth_solve, files=1)
    if len(given.files) > 1:
        raise click.UsageError(f"Got unexpected extra argument ({given.files[1]})")
    report: AuditReport
    if isinstance(given, GivenModel):
        if not given.files or max_size:
            raise InputError(f"{problem} is a whole model; give another to compare, and no size")
        new = take_in(given.files[0], words[1:], nth_solve)
        if not isinstance(new, GivenModel):
            raise InputError(f"{problem} is a whole model, and {given.files[0]} is not")
        shared = by_name(given.bare, new.bare, over)
        with shown_if_interrupted(show) as keep, terminal.progress(new.name):
            report = audit_models(
                given.bare, new.bare, shared, Limits(time_limit), keep, bool(over)
            )
    else:
        assert isinstance(given, GivenProblem)
        if over:
            raise InputError(
                "--over is for two whole models; a problem's solutions are its choices"
            )
        source = given.with_models(given.file).menu.models[0]
        judge = resized(given.problem, max_size)
        with terminal.progress(source.name) as update:
            report = job.audit(given.problem, source, judge, seed, time_limit, update)
    show(report)
    return report.exit_code
