"""`cpsolve explain`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.core.errors import Exit
from cpsolve.core.problem import Problem
from cpsolve.jobs import explain as job
from cpsolve.problems.methods import serving, task_of
from cpsolve.running.limits import Limits
from cpsolve.views import explanation as view
from cpsolve.views import terminal


@click.command()
@options.problem_argument()
@options.board_options
@options.case_option
@click.option(
    "--method", metavar="M", help="Explain this one in full.  [default: all, side by side]"
)
@options.model_option
@click.option("--html", type=options.OUT, help="Write an interactive page instead.")
@options.time_option(job.DEFAULT_SECONDS)
@options.memory_option
def explain(
    problem: Problem,
    file: str | None,
    example: bool,
    no_size: bool,
    case: int | None,
    method: str | None,
    model: str | None,
    html: Path | None,
    time_limit: float,
    memory_limit: int | None,
) -> Exit:
    """Show how an input becomes each model, and why its answer is the best."""
    asked, limits = task_of(problem, model), Limits(time_limit, memory_limit)
    task = serving(asked, method)
    options.note_question(asked, task)
    board = options.load_one(problem, file, example, no_size, case)
    options.refuse_to_overwrite_input(html, file)
    if html is None:
        with terminal.progress(problem.name):
            explanation = job.explain_named(task, board, method, limits, view.MOST_MEMBERS)
        view.print_explanation(terminal.console(), explanation)
    else:
        from cpsolve.views import pages  # late: the terminal needs no templates

        with terminal.progress(problem.name):
            explanation = job.explain_all(task, board, method, limits, pages.MOST_MEMBERS)
        unnamed = "the built-in example" if example else "standard input"
        source = Path(file).name if file and file != "-" else unnamed
        options.write_output(html, pages.explanation_page(explanation, source, method))
    for note in explanation.reference.notes:
        options.note(f"note: {note}")
    unexplained = [each.method.name for each in explanation.formulations if each.legend is None]
    return Exit.NO_VERDICT if method in unexplained else explanation.reference.exit_code
