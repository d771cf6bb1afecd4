"""`cpsolve methods`"""

import click

from cpsolve.cli.given import Command, GivenProblem, solve_option, take_in
from cpsolve.contest.catalogue import CLASSICS, gallery_files, shipped
from cpsolve.core.errors import Exit
from cpsolve.core.text import listing
from cpsolve.intake import WhichCall
from cpsolve.solving import whole
from cpsolve.views import terminal
from cpsolve.views.comparison import print_methods


@click.command(cls=Command)
@click.argument("name", metavar="[PROBLEM]", required=False)
@click.argument("words", metavar="[-- WORDS]", nargs=-1)
@solve_option
def methods(name: str | None, words: tuple[str, ...], nth_solve: WhichCall | None) -> Exit:
    """List the methods of a problem or a model, or of all problems."""
    given = None if name is None else take_in(name, words, nth_solve)
    if given and given.files:
        raise click.UsageError(f"Got unexpected extra argument ({given.files[0]})")
    out = terminal.console()
    for index, each in enumerate([given] if given else map(GivenProblem.of, CLASSICS)):
        if index:
            out.print()
        if isinstance(each, GivenProblem):
            statement = each.problem.setting.statement_for(each.question)
        else:
            statement = whole.STATEMENT
        print_methods(out, each.name, statement, each.menu, each.question)
    if not given:
        out.print(f"\nShipped placement problems: {listing(shipped())}.")
        out.print(f"Shipped problem files: {listing(gallery_files())}.")
    return Exit.OK
