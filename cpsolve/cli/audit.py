"""`cpsolve audit`"""

from collections.abc import Callable, Sequence
from functools import partial

import click

from cpsolve import intake
from cpsolve.cli import options
from cpsolve.cli.given import (
    Command,
    Given,
    GivenModel,
    GivenProblem,
    over_option,
    solve_option,
    take_in,
)
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import quoted
from cpsolve.core.types import Extent
from cpsolve.intake import WhichCall
from cpsolve.jobs import audit as job
from cpsolve.jobs.audit.models import ModelAudit, audit_models, over_sizes
from cpsolve.jobs.audit.pairing import paired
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
@click.option(
    "--pair",
    "pairs",
    metavar="OLD=NEW",
    multiple=True,
    help="Two families that are the same. Repeatable.",
)
@click.option(
    "--sizes",
    metavar="4,5,6",
    multiple=True,
    help="Audit two scripts with each as {size} in WORDS.",
)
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
    pairs: tuple[str, ...],
    sizes: tuple[str, ...],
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

    def of_models(
        given: Given, filled: Callable[[Sequence[str]], Sequence[str]] = tuple
    ) -> ModelAudit:
        old, new = _two_models(
            given,
            partial(take_in, words=words[1:], nth_solve=nth_solve, filled=filled, beside=[problem]),
        )
        if max_size:
            raise InputError(f"{problem} is a whole model, and takes no --max-size")
        pairings = paired(old.bare, new.bare, over, dict(map(_pair, pairs)))
        with shown_if_interrupted(show) as keep, terminal.progress(new.name):
            return audit_models(old.bare, new.bare, pairings, Limits(time_limit), keep)

    def at(size: int) -> ModelAudit:
        filled = partial(intake.at_size, size=size, seed=seed)
        return of_models(take_in(problem, words, nth_solve, files=1, filled=filled), filled)

    report: AuditReport
    if sizes:
        report = over_sizes(options.whole_sizes(sizes), at)
    elif isinstance(given := take_in(problem, words, nth_solve, files=1), GivenProblem) and not (
        over or pairs or given.files[1:]
    ):
        source = given.with_models(given.file).menu.models[0]
        judge = resized(given.problem, max_size)
        with terminal.progress(source.name) as update:
            report = job.audit(given.problem, source, judge, seed, time_limit, update)
    else:
        report = of_models(given)
    show(report)
    return report.exit_code


def _two_models(old: Given, take: Callable[[str], Given]) -> tuple[GivenModel, GivenModel]:
    """This one, and the one that is named after it."""
    if len(old.files) > 1:
        raise click.UsageError(f"Got unexpected extra argument ({old.files[1]})")
    if not isinstance(old, GivenModel):
        raise InputError("--over, --pair and --sizes are for two whole models")
    if not old.files:
        raise InputError(f"{old.typed} is a whole model; give another to compare")
    if not isinstance(new := take(old.files[0]), GivenModel):
        raise InputError(f"{old.typed} is a whole model, and {old.files[0]} is not")
    return old, new


def _pair(text: str) -> tuple[str, str]:
    old, _, new = map(str.strip, text.partition("="))
    if not (old and new):
        raise InputError(f"--pair takes OLD_FAMILY=NEW_FAMILY, not {quoted(text)}")
    return old, new
