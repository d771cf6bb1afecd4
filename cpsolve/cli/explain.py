"""`cpsolve explain`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.core.errors import Exit, InputError
from cpsolve.jobs import explain as job
from cpsolve.running.limits import Limits
from cpsolve.views import terminal
from cpsolve.views.explanation import page, text, words


@click.command(cls=Command)
@with_input()
@options.case_option
@click.option(
    "--method", metavar="M", help="Explain this one in full.  [default: all, side by side]"
)
@options.model_option
@click.option("--all", "whole", is_flag=True, help="Cut no list short.")
@click.option("--step", type=int, metavar="N", help="Only the states of this step of the DP.")
@click.option("--html", type=options.OUT, help="Write an interactive page instead.")
@options.time_option(job.DEFAULT_SECONDS)
@options.memory_option
def explain(
    given: Given,
    case: int | None,
    method: str | None,
    model: str | None,
    whole: bool,
    step: int | None,
    html: Path | None,
    time_limit: float,
    memory_limit: int | None,
) -> Exit:
    """Show how an input becomes each model, and why its answer is the best."""
    if html and (whole or step is not None):
        raise InputError("--all and --step are for the terminal; the page has its own ways to them")
    given, limits = given.with_models(model), Limits(time_limit, memory_limit)
    served = given.menu.served(given.question, method)
    options.note_question(given.question, served)
    posed = given.asking(served).case(case)
    options.refuse_to_overwrite_input(html, given.file)
    if html:
        with terminal.progress(posed.name):
            explanation = job.explain_all(posed, method, limits, page.DETAIL)
        options.write_output(html, page.explanation_page(explanation, given.source, method))
        options.warn(filter(None, [words.verdict(explanation)]))
    elif step is None:
        with terminal.progress(posed.name):
            detail = text.WHOLE if whole else text.BRIEF
            explanation = job.explain_named(posed, method, limits, detail)
        text.print_explanation(terminal.console(), explanation, whole)
    else:
        with terminal.progress(posed.name):
            explanation = job.explain_step(posed, method, limits, text.one_step(step, whole))
        text.print_one_step(terminal.console(), explanation, whole)
        method = explanation.formulations[0].method.name
    for note in explanation.notes:
        options.note(f"note: {note}")
    unexplained = [each.method.name for each in explanation.formulations if each.legend is None]
    return Exit.NO_VERDICT if method in unexplained else explanation.exit_code
