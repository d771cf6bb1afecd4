"""`cpsolve why`"""

import re

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, GivenModel, with_input
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import quoted
from cpsolve.derive.logic.findings import Asked
from cpsolve.jobs import why as job
from cpsolve.jobs.following import shown_if_interrupted
from cpsolve.running.limits import Limits
from cpsolve.views import terminal
from cpsolve.views.why import print_why

_TRUTHS = {"true": 1, "false": 0}


@click.command(cls=Command)
@with_input()
@options.case_option
@options.model_option
@click.option(
    "--given", "values", metavar="NAME=VALUE", multiple=True, help="Why not this value? Repeatable."
)
@click.option(
    "--keep",
    "kept",
    metavar="FILE:LINE|NAME",
    multiple=True,
    help="A repair may not touch this. Repeatable.",
)
@click.option("--better", is_flag=True, help="Why does nothing beat the optimum?")
@click.option("--redundant", is_flag=True, help="Which constraints can go?")
@click.option("--time-limit", type=float, metavar="S", help="Seconds for it all.  [default: none]")
@options.memory_option
@options.json_option
def why(
    given: Given,
    case: int | None,
    model: str | None,
    values: tuple[str, ...],
    kept: tuple[str, ...],
    better: bool,
    redundant: bool,
    time_limit: float | None,
    memory_limit: int | None,
    as_json: bool,
) -> Exit:
    """Say why a model has no solution: which of its lines conflict, and what to change.

    PROBLEM is most often a script or a model file. Ctrl-C prints the best conflict so far.
    """
    asked = Asked(list(map(_assignment, values)), better, redundant, kept)
    given = given.with_models(model)
    if isinstance(given, GivenModel) and not better:  # then its objective need not be exact
        given = given.asking(given.question.counting(None, False, None))
    posed = given.case(case)

    def show(report: job.WhyReport) -> None:
        if as_json:
            options.print_json(report.to_json())
        else:
            print_why(terminal.console(), report)

    with shown_if_interrupted(show) as keep, terminal.progress(posed.name):
        report = job.why(posed, asked, Limits(time_limit, memory_limit), keep)
    show(report)
    return report.exit_code


def _assignment(text: str) -> tuple[str, int]:
    name, _, value = map(str.strip, text.rpartition("="))
    if not name or not (value.lower() in _TRUTHS or re.fullmatch("[-+]?[0-9]{1,18}", value)):
        raise InputError(f"--given takes NAME=VALUE with a whole number, not {quoted(text)}")
    return name, _TRUTHS[value.lower()] if value.lower() in _TRUTHS else int(value)
