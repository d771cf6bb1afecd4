"""`cpsolve check`"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import click

from cpsolve.cli import options, protocols
from cpsolve.cli.given import Command, Given, GivenProblem, solve_option, take_in
from cpsolve.core import activity
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import printable
from cpsolve.intake import WhichCall
from cpsolve.jobs.check import Check, check_output
from cpsolve.running.limits import Limits
from cpsolve.views.drawing import draw

_MOST_REFUSALS, _MOST_DRAWN_CELLS = 10, 2500


@click.command(
    cls=Command, context_settings={"ignore_unknown_options": True}
)  # for testlib's -appes
@click.argument("problem")
@click.argument("files", metavar="[INPUT] OUTPUT [-- WORDS]", nargs=-1)
@click.option(
    "--protocol",
    type=click.Choice(["testlib", "kattis"]),
    help="Act as a testlib or oj checker (INPUT OUTPUT ANSWER [REPORT [-appes]]), or as a Kattis "
    "output validator (INPUT ANSWER FEEDBACK_DIR < OUTPUT), with their exit codes.",
)
@click.option("--valid", is_flag=True, help="Accept any legal solution, whether or not it is best.")
@click.option(
    "--model", metavar="FILE.py[:FUNCTION]", help="The model that a saved certificate is about."
)
@solve_option
@options.no_size_option
@options.reference_option
def check(
    problem: str,
    files: tuple[str, ...],
    protocol: str | None,
    valid: bool,
    model: str | None,
    nth_solve: WhichCall | None,
    no_size: bool,
    reference_limit: float,
) -> int:
    """Judge a claimed number, a drawn solution, or saved `solve --json` output.

    One of the files may be - for standard input. A whole model takes no INPUT.
    """
    judge = partial(_checks, no_size, reference_limit, protocol is not None, valid, model)
    if protocol:

        def of_problem(*names: str) -> Sequence[Check]:
            return judge(GivenProblem.of(problem), *names)

        with activity.unannounced():  # a checker's standard error is its verdict
            return (protocols.testlib if protocol == "testlib" else protocols.kattis)(
                of_problem, files
            )
    given = take_in(problem, files, nth_solve, files=1)
    has_input = isinstance(given, GivenProblem)
    if len(given.files) != (2 if has_input else 1):
        flags = [word for word in given.files if protocols.is_flag(word)]
        unknown = f"; there is no option {flags[0]}" if flags else ""
        wanted = "two files, INPUT and OUTPUT" if has_input else "one file after a model, OUTPUT"
        raise InputError(f"give {wanted}{unknown}")
    checks = judge(given, given.file, given.files[-1], "")
    refused = [verdict for verdict in checks if not verdict]
    for verdict in checks if len(checks) == 1 else refused[:_MOST_REFUSALS]:
        _print_verdict(verdict)
    if len(checks) > 1:
        print(f"{sum(map(bool, checks)):,} of {len(checks):,} answers accepted.")
    return Exit.OK if all(checks) else Exit.WRONG


def _print_verdict(verdict: Check) -> None:
    print(printable(f"{'Accepted' if verdict else 'Refused'}: {verdict.reason}."))
    better = verdict.better
    if better and better.posed.instance.size <= _MOST_DRAWN_CELLS and (picture := better.picture()):
        print(*map(printable, [*draw(picture), picture.caption]), sep="\n")


def _checks(
    no_size: bool,
    seconds: float,
    strict: bool,
    valid: bool,
    model: str | None,
    given: Given,
    file: str | None,
    output: str,
    answer: str,
) -> Sequence[Check]:
    """The verdicts on the output. A jury's ANSWER is not trusted either, but checked first."""
    if file == output == "-":
        raise InputError("only one of the files can be standard input")
    Limits(seconds)
    if isinstance(given, GivenProblem):
        given = replace(given, files=[file or "-"], no_size=no_size)
    cases = given.with_models(model).cases()
    if answer and (jury := options.read_source(answer)).strip():
        for each in check_output(cases, jury, seconds):
            if not each:
                raise InputError(f"the jury's answer in {answer} is wrong: {each.reason}")
    try:
        printed = options.read_source(output)
    except InputError as error:
        if not strict:
            raise
        return [Check(False, f"no usable output: {error}", well_formed=False)]
    return check_output(cases, printed, seconds, strict=strict, valid=valid)
