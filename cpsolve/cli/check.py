"""`cpsolve check`"""

from collections.abc import Sequence
from functools import partial

import click

from cpsolve.cli import options, protocols
from cpsolve.core import activity
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import printable
from cpsolve.jobs.check import Check, check_output
from cpsolve.problems import find
from cpsolve.problems.methods import task_of
from cpsolve.running.limits import Limits
from cpsolve.views.drawing import draw

_MOST_REFUSALS, _MOST_DRAWN_CELLS = 10, 2500


@click.command(context_settings={"ignore_unknown_options": True})  # for testlib's -appes
@click.argument("problem")
@click.argument("files", metavar="INPUT OUTPUT", nargs=-1)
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
@options.no_size_option
@options.reference_option
def check(
    problem: str,
    files: tuple[str, ...],
    protocol: str | None,
    valid: bool,
    model: str | None,
    no_size: bool,
    reference_limit: float,
) -> int:
    """Judge a claimed number, a drawn solution, or saved `solve --json` output.

    One of the files may be - for standard input.
    """
    judge = partial(_checks, problem, no_size, reference_limit, protocol is not None, valid, model)
    if protocol:
        with activity.unannounced():  # a checker's standard error is its verdict
            return (protocols.testlib if protocol == "testlib" else protocols.kattis)(judge, files)
    if len(files) != 2:
        flags = [word for word in files if protocols.is_flag(word)]
        unknown = f"; there is no option {flags[0]}" if flags else ""
        raise InputError(f"give two files, INPUT and OUTPUT{unknown}")
    checks = judge(*files, "")
    refused = [verdict for verdict in checks if not verdict]
    for verdict in checks if len(checks) == 1 else refused[:_MOST_REFUSALS]:
        _print_verdict(verdict)
    if len(checks) > 1:
        print(f"{sum(map(bool, checks)):,} of {len(checks):,} answers accepted.")
    return Exit.OK if all(checks) else Exit.WRONG


def _print_verdict(verdict: Check) -> None:
    print(printable(f"{'Accepted' if verdict else 'Refused'}: {verdict.reason}."))
    better = verdict.better
    if better and better.board.size <= _MOST_DRAWN_CELLS and (picture := better.picture()):
        print(*map(printable, [*draw(picture), picture.caption]), sep="\n")


def _checks(
    name: str,
    no_size: bool,
    seconds: float,
    strict: bool,
    valid: bool,
    model: str | None,
    given: str,
    output: str,
    answer: str,
) -> Sequence[Check]:
    """The verdicts on the output. A jury's ANSWER is not trusted either, but checked first."""
    if given == output == "-":
        raise InputError("only one of the files can be standard input")
    Limits(seconds)
    task = task_of(find(name), model)
    boards = options.load(task.problem, given, False, no_size)
    if answer and (jury := options.read_source(answer)).strip():
        for each in check_output(task, boards, jury, seconds):
            if not each:
                raise InputError(f"the jury's answer in {answer} is wrong: {each.reason}")
    try:
        printed = options.read_source(output)
    except InputError as error:
        if not strict:
            raise
        return [Check(False, f"no usable output: {error}", well_formed=False)]
    return check_output(task, boards, printed, seconds, strict=strict, valid=valid)
