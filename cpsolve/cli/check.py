"""`cpsolve check`"""

from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.core.errors import CpsolveError, Exit, InputError
from cpsolve.core.text import printable
from cpsolve.jobs.check import Check, check_output
from cpsolve.problems import find
from cpsolve.views.drawing import draw

_TESTLIB_BADLY_FORMED, _TESTLIB_JUDGE_FAULT = 2, 3
_KATTIS_ACCEPTED, _KATTIS_WRONG = 42, 43
_MOST_REFUSALS, _MOST_DRAWN_CELLS = 10, 2500


@click.command()
@click.argument("problem")
@click.argument("files", metavar="INPUT OUTPUT", nargs=-1)
@click.option(
    "--protocol",
    type=click.Choice(["testlib", "kattis"]),
    help="Act as a testlib or oj checker (INPUT OUTPUT ANSWER), or as a Kattis output validator "
    "(INPUT ANSWER FEEDBACK_DIR < OUTPUT), with their exit codes.",
)
@options.no_size_option
def check(problem: str, files: tuple[str, ...], protocol: str | None, no_size: bool) -> int:
    """Judge a claimed number, a drawn solution, or saved `solve --json` output.

    One of the files may be - for standard input.
    """
    if protocol == "testlib":
        return _testlib(problem, files, no_size)
    if protocol == "kattis":
        return _kattis(problem, files, no_size)
    if len(files) != 2:
        raise InputError("give two files, INPUT and OUTPUT")
    checks = _checks(problem, *files, strict=False, no_size=no_size)
    for each in checks if len(checks) == 1 else [it for it in checks if not it][:_MOST_REFUSALS]:
        print(printable(f"{'Accepted' if each else 'Refused'}: {each.reason}."))
        if (
            each.better
            and each.better.board.size <= _MOST_DRAWN_CELLS
            and (picture := each.better.picture())
        ):
            print(*draw(picture), picture.caption, sep="\n")
    if len(checks) > 1:
        print(f"{sum(map(bool, checks)):,} of {len(checks):,} answers accepted.")
    return Exit.OK if all(checks) else Exit.WRONG


def _checks(
    name: str, given: str, output: str, answer: str = "", *, strict: bool = True, no_size: bool
) -> list[Check]:
    """The verdicts on the output. A jury's ANSWER is not trusted either, but checked first."""
    if given == output == "-":
        raise InputError("only one of the files can be standard input")
    problem = find(name)
    boards = options.load(problem, given, False, no_size)
    if answer and (jury := options.read_source(answer)).strip():
        for each in check_output(problem, boards, jury):
            if not each:
                raise InputError(f"the jury's answer in {answer} is wrong: {each.reason}")
    return check_output(problem, boards, options.read_source(output), strict=strict)


def _summary(checks: list[Check]) -> tuple[Check, str]:
    deciding = next((it for it in checks if not it), checks[0])
    several = deciding.accepted and len(checks) > 1
    return deciding, printable(
        f"all {len(checks)} answers are right" if several else deciding.reason
    )


def _testlib(problem: str, files: tuple[str, ...], no_size: bool) -> int:
    try:
        if len(files) < 2:
            raise InputError("a testlib checker takes INPUT OUTPUT ANSWER")
        deciding, message = _summary(_checks(problem, *files[:3], no_size=no_size))
    except CpsolveError as error:
        options.note(f"FAIL {error}")
        return _TESTLIB_JUDGE_FAULT
    if deciding:
        code, word = 0, "ok"
    elif deciding.well_formed:
        code, word = 1, "wrong answer"
    else:
        code, word = _TESTLIB_BADLY_FORMED, "wrong output format"
    options.note(f"{word} {message}")
    if len(files) > 3:  # testlib's optional report file
        Path(files[3]).write_text(message + "\n", encoding="utf-8")
    return code


def _kattis(problem: str, files: tuple[str, ...], no_size: bool) -> int:
    if len(files) < 3:
        raise InputError("a Kattis validator takes INPUT ANSWER FEEDBACK_DIR, and reads OUTPUT")
    given, answer, feedback = files[:3]
    deciding, message = _summary(_checks(problem, given, "-", answer, no_size=no_size))
    Path(feedback, "judgemessage.txt").write_text(message + "\n", encoding="utf-8")
    return _KATTIS_ACCEPTED if deciding else _KATTIS_WRONG
