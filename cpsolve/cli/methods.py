"""`cpsolve methods`"""

import click

from cpsolve.cli.given import Command, solve_option, take_in
from cpsolve.core.errors import Exit
from cpsolve.core.task import Task
from cpsolve.core.text import listing
from cpsolve.problems import BUILT_IN, gallery_files, shipped
from cpsolve.views import terminal
from cpsolve.views.comparison import print_methods


@click.command(cls=Command)
@click.argument("name", metavar="[PROBLEM]", required=False)
@click.argument("words", metavar="[-- WORDS]", nargs=-1)
@solve_option
def methods(name: str | None, words: tuple[str, ...], nth_solve: int | None) -> Exit:
    """List the methods of a problem or a model, or of all problems."""
    given = None if name is None else take_in(name, words, nth_solve)
    if given and given.files:
        raise click.UsageError(f"Got unexpected extra argument ({given.files[0]})")
    out, problem = terminal.console(), given.problem if given else None
    for index, each in enumerate([problem] if problem else BUILT_IN):
        if index:
            out.print()
        print_methods(out, Task.of(each))
    if not problem:
        out.print(f"\nShipped placement problems: {listing(shipped())}.")
        out.print(f"Shipped problem files: {listing(gallery_files())}.")
    return Exit.OK
