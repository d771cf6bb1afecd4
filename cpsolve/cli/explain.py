"""`cpsolve explain`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.core.errors import Exit
from cpsolve.jobs import explain as job
from cpsolve.problems.methods import serving
from cpsolve.running.limits import Limits
from cpsolve.views import explanation as view
from cpsolve.views import terminal


@click.command(cls=Command)
@with_input()
@options.case_option
@click.option(
    "--method", metavar="M", help="Explain this one in full.  [default: all, side by side]"
)
@options.model_option
@click.option("--html", type=options.OUT, help="Write an interactive page instead.")
@options.time_option(job.DEFAULT_SECONDS)
@options.memory_option
def explain(
    given: Given,
    case: int | None,
    method: str | None,
    model: str | None,
    html: Path | None,
    time_limit: float,
    memory_limit: int | None,
) -> Exit:
    """Show how an input becomes each model, and why its answer is the best."""
    asked, limits = given.task(model), Limits(time_limit, memory_limit)
    task = serving(asked, method)
    options.note_question(asked, task)
    board = given.instance(task, case)
    options.refuse_to_overwrite_input(html, given.file)
    if html is None:
        with terminal.progress(task.problem.name):
            explanation = job.explain_named(task, board, method, limits, view.MOST_MEMBERS)
        view.print_explanation(terminal.console(), explanation)
    else:
        from cpsolve.views import pages  # late: the terminal needs no templates

        with terminal.progress(task.problem.name):
            explanation = job.explain_all(task, board, method, limits, pages.MOST_MEMBERS)
        options.write_output(html, pages.explanation_page(explanation, given.source, method))
    for note in explanation.reference.notes:
        options.note(f"note: {note}")
    unexplained = [each.method.name for each in explanation.formulations if each.legend is None]
    return Exit.NO_VERDICT if method in unexplained else explanation.reference.exit_code
