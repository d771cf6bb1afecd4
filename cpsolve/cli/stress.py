"""`cpsolve stress`"""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import mkdtemp

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, split_at_dashes
from cpsolve.contest.catalogue import find
from cpsolve.contest.programs.building import Submission, is_source
from cpsolve.contest.programs.tools import Typed
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import decode, normalise
from cpsolve.core.types import Extent
from cpsolve.jobs.following import shown_if_interrupted
from cpsolve.jobs.pack import save_failure
from cpsolve.jobs.stress import search
from cpsolve.jobs.stress.duel import duel
from cpsolve.jobs.stress.duel.referee import PATIENCE
from cpsolve.jobs.stress.program import Asked, Listeners, stress_program
from cpsolve.jobs.stress.report import INTERRUPTED, Failure, StressReport
from cpsolve.jobs.stress.shrink import SHRINK_SECONDS
from cpsolve.running.limits import REFERENCE_SECONDS, Limits
from cpsolve.views import terminal
from cpsolve.views.stress import headline, print_report

Job = Callable[[Listeners], StressReport]

_MOST_INLINE = 400  # characters of input in a replay command


@click.command(cls=Command)
@click.argument("words", metavar="[PROBLEM] (SOURCE | -- COMMAND...)", nargs=-1, required=True)
@click.option(
    "--runs",
    type=click.IntRange(1),
    metavar="N",
    help=f"[default: {search.LEAST_RUNS}, and up to {search.MOST_RUNS} in {search.SECONDS:g} s]",
)
@options.seed_option
@options.time_option(None, "the judge's, or else 2; with extra for Python and the JVM")
@options.memory_option
@click.option(
    "--reference",
    metavar="BRUTE",
    help="A program that you trust. With a PROBLEM, it answers what is too large for us.",
)
@click.option(
    "--generator",
    metavar="'SOURCE [WORDS]'",
    help="A program that prints an input. WORDS may hold {seed} and {size}.  [WORDS: {seed}]",
)
@click.option(
    "--validator", metavar="SOURCE", help="Reads an input, and exits with 0 if it is legal."
)
@click.option(
    "--checker", metavar="SOURCE", help="Judges an output, and is called as testlib's is."
)
@click.option(
    "--reference-limit",
    type=float,
    metavar="S",
    help="Seconds for each right answer.  "
    f"[default: {REFERENCE_SECONDS:g}, or {PATIENCE:g} with no PROBLEM]",
)
@click.option(
    "--shrink-limit",
    type=float,
    default=SHRINK_SECONDS,
    metavar="S",
    help=f"Seconds for making a failing input smaller.  [default: {SHRINK_SECONDS:g}]",
)
@options.max_size_option
@options.jobs_option
@click.option("--save", type=options.FOLDER, help="Save the failing input and its answers here.")
@click.option("--input", "given", metavar="FILE", help="Run this one input, and no others.")
@options.json_option
def stress(
    words: tuple[str, ...],
    runs: int | None,
    seed: int,
    time_limit: float | None,
    memory_limit: int | None,
    reference: str | None,
    generator: str | None,
    validator: str | None,
    checker: str | None,
    reference_limit: float | None,
    shrink_limit: float,
    max_size: Extent | None,
    jobs: int,
    save: Path | None,
    given: str | None,
    as_json: bool,
) -> Exit:
    """Find the smallest input on which your solution fails.

    Give a PROBLEM, or else a brute force as --reference and a --generator. Each program is C, C++,
    Python, Java, Kotlin, Rust, Go or JavaScript. It runs with your rights: this is no sandbox.
    """
    limits, tools = Limits(time_limit, memory_limit), Typed(generator, validator, checker)
    Limits(reference_limit)  # refuse a bad one before anything is built
    asked = Asked(
        limits, runs, seed, jobs, max_size, reference_limit, shrink_limit, reference, tools
    )
    own, command = split_at_dashes(words)
    has_problem = len(own) > 1 or bool(own and command)
    named, program = (words[:1], words[1:]) if has_problem else ((), words)
    job = _of_problem(named[0], program, asked, given) if named else _duel(program, asked, given)
    show, is_told = partial(_show, named, program, save, as_json, given is None), False

    def on_failure(report: StressReport) -> None:
        nonlocal is_told
        keep(replace(report, notes=[*report.notes, INTERRUPTED]))  # Ctrl-C may follow at once
        if not is_told and report.verdict != "time-limit":
            options.note(f"{headline(report)}. Shrinking it; Ctrl-C shows the smallest so far.")
        is_told = True

    with shown_if_interrupted(show) as keep, terminal.progress(shlex.join(program)) as update:
        report = job(Listeners(options.warn, update, on_failure))
    show(report)
    return report.exit_code


def _of_problem(name: str, program: Sequence[str], asked: Asked, given: str | None) -> Job:
    if asked.reference and given:
        raise InputError("--reference is for a search; with --input, run each program in turn")
    if asked.tools.checker:
        raise InputError("a PROBLEM judges outputs by its own rules, so it takes no --checker")
    if asked.tools.validator and not asked.tools.generator:
        raise InputError("with a PROBLEM, --validator goes with --generator")
    problem = find(name)
    boards = None if given is None else options.load(problem, given, False, False)
    submission = Submission.of_words(program).for_problem(problem)
    return partial(stress_program, problem, submission, asked, boards=boards)


def _duel(program: Sequence[str], asked: Asked, given: str | None) -> Job:
    if asked.reference is None or (asked.tools.generator is None and given is None):
        raise InputError(
            "give a PROBLEM and then your program; or else your program, a brute force as "
            "--reference, and a --generator"
        )
    text = None if given is None else normalise(decode(options.read_source(given)))
    return partial(duel, Submission.of_words(program), asked, given=text)


def _show(
    problem: Sequence[str],
    program: Sequence[str],
    folder: Path | None,
    as_json: bool,
    was_searched: bool,
    report: StressReport,
) -> None:
    """Print the report, save any failure, and say how to replay one that a search has found."""
    if as_json:
        options.print_json(report.to_json())
    else:
        print_report(terminal.console(), report)
    if report.failure is None or report.first is None:
        return
    wants_replay = was_searched and not (as_json or report.failure.trial.case.by_rival)
    saved = _saved(report.failure, folder) if folder else None
    if wants_replay:
        _print_replay("Replay", _replay(report.failure, problem, program, saved))
    if report.failure.may_be_illegal and folder:
        saved = _saved(report.first, folder, "the input as it was generated")
    if report.failure.may_be_illegal and wants_replay:
        _print_replay("As it was generated", _replay(report.first, problem, program, saved))


def _print_replay(label: str, command: str) -> None:
    terminal.console().print(terminal.text(f"{label}: {command}"), soft_wrap=True)


def _saved(failure: Failure, folder: Path, what: str = "the input") -> Path:
    saved = save_failure(failure.input, failure.right_output, folder)
    beside = "" if failure.right_output is None else ", with its answers beside it"
    options.note(f"Saved {what} as {saved}{beside}.")
    return saved


def _replay(
    failure: Failure, problem: Sequence[str], program: Sequence[str], saved: Path | None
) -> str:
    """The shell command that runs the failure again. A long input goes into a temporary folder."""
    given, command, feed = click.get_current_context().params, ["cpsolve", "stress", *problem], ""
    if saved is None and len(failure.input) > _MOST_INLINE:
        saved = save_failure(failure.input, failure.right_output, Path(mkdtemp(prefix="failing-")))
    if saved is None:
        feed = _joined(["printf", r"%s\n", *failure.input.splitlines()]) + " | "
    command += ["--input", str(saved or "-")]
    for name in (
        "time_limit",
        "memory_limit",
        "reference_limit",
        *([] if problem else ["reference", "checker"]),
    ):
        if value := given[name]:
            shown = value if isinstance(value, str) else f"{value:.12g}"
            command += ["--" + name.replace("_", "-"), shown]
    if not is_source(program) or program[0].startswith("-"):
        command.append("--")
    return feed + _joined([*command, *program])


def _joined(words: list[str]) -> str:
    """For any shell. What a terminal would not show as it is, `printf` spells out in bytes."""

    def quoted(word: str) -> Iterator[str]:
        for is_safe, letters in groupby(
            word, lambda letter: letter.isprintable() or letter == "\n"
        ):
            part = "".join(letters)
            octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(part))
            yield shlex.quote(part) if is_safe else f"\"$(printf '{octal}')\""

    return " ".join("".join(quoted(word)) or "''" for word in words)
