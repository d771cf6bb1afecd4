"""`cpsolve export`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.core.errors import Exit
from cpsolve.views.exports import WRITERS, exported


@click.command(cls=Command)
@with_input()
@options.case_option
@click.option("--to", "form", type=click.Choice([*WRITERS, "svg"]), required=True)
@click.option("--method", metavar="M", help="Whose model.  [default: the first that suits FORMAT]")
@options.model_option
@click.option("-o", "--output", type=options.OUT, help="[default: standard output]")
def export(
    given: Given,
    case: int | None,
    form: str,
    method: str | None,
    model: str | None,
    output: Path | None,
) -> Exit:
    """Write an input's model for another tool, or draw its solution."""
    posed = given.with_models(model).case(case)
    options.refuse_to_overwrite_input(output, given.file)
    (text, warning), served = exported(posed, form, method)
    options.note_question(posed.question, served)
    if warning:
        options.note(f"warning: {warning}")
    options.write_output(output, text)
    return Exit.OK
