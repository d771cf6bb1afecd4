"""`cpsolve count`"""

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.cli.solve import print_answers
from cpsolve.core.errors import Exit, InputError
from cpsolve.running.limits import Limits


@click.command(cls=Command)
@with_input()
@click.option("--pieces", type=int, metavar="K", help="Only those with exactly K pieces.")
@click.option("--maximum", is_flag=True, help="Only the best ones.")
@click.option("--mod", type=int, metavar="M", help="Give the count modulo M.")
@click.option("--spectrum", is_flag=True, help="Count them by their objective.")
@click.option("--marginals", is_flag=True, help="Count them by the value of each decision.")
@click.option(
    "--method", metavar="M", help="bitmask, ganak, or cpsat to cross-check a small input."
)
@options.solver_option
@options.model_option
@options.time_option(None)
@options.memory_option
@options.json_option
def count(
    given: Given,
    pieces: int | None,
    maximum: bool,
    mod: int | None,
    spectrum: bool,
    marginals: bool,
    method: str | None,
    program: str | None,
    model: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    as_json: bool,
) -> Exit:
    """Count each input's valid solutions, the empty one included.

    What the options leave unsaid comes from the rules file's [task], if it has one.
    """
    given, question = given.with_models(model), given.question.counting(pieces, maximum, mod)
    limits, method = Limits(time_limit, memory_limit), options.method_or_program(method, program)
    if not (spectrum or marginals):
        return print_answers(
            given.asking(question).cases(), method, limits, show=False, as_json=as_json
        )
    if spectrum and (marginals or maximum):
        raise InputError("--spectrum goes with neither --marginals nor --maximum")
    if mod is not None or method not in (None, "bitmask"):
        raise InputError(
            "a spectrum and marginals are exact, and by the DP: drop --mod and --method"
        )
    from cpsolve.cli.surveys import print_surveys  # late: a plain count needs no charts

    # A spectrum is a count that needs the objective.
    cases = given.asking(question.optimising() if spectrum else question).cases()
    return print_surveys(
        [case.asking(question) for case in cases], limits, of_objective=spectrum, as_json=as_json
    )
