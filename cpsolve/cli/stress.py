"""`cpsolve stress`"""

import os
import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

import click

from cpsolve.cli import options
from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Submission
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.types import Extent
from cpsolve.jobs.following import shown_if_interrupted
from cpsolve.jobs.pack import save_case
from cpsolve.jobs.stress import INTERRUPTED, search
from cpsolve.jobs.stress.program import Asked, stress_program
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.stress.shrink import SHRINK_SECONDS
from cpsolve.running.limits import Limits
from cpsolve.views import terminal
from cpsolve.views.stress import headline, print_report

_MOST_INLINE = 400  # characters of input in a replay command


@click.command()
@options.problem_argument(limited=False)  # the limits are the program's
@click.argument("words", metavar="(SOURCE | -- COMMAND...)", nargs=-1, required=True)
@click.option(
    "--runs",
    type=click.IntRange(1),
    metavar="N",
    help=f"[default: {search.LEAST_RUNS}, and up to {search.MOST_RUNS} in {search.SECONDS:g} s]",
)
@options.seed_option
@options.time_option(None, "the judge's, with extra for Python and the JVM")
@options.memory_option
@click.option(
    "--reference", metavar="OTHER", help="A second program, to answer what is too large for us."
)
@options.reference_option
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
    problem: Problem,
    words: tuple[str, ...],
    runs: int | None,
    seed: int,
    time_limit: float | None,
    memory_limit: int | None,
    reference: str | None,
    reference_limit: float,
    shrink_limit: float,
    max_size: Extent | None,
    jobs: int,
    save: Path | None,
    given: str | None,
    as_json: bool,
) -> Exit:
    """Find the smallest input on which your solution fails.

    SOURCE is C, C++, Python, Java, Kotlin, Rust, Go or JavaScript. It runs with your rights: this
    is no sandbox.
    """
    limits = Limits(time_limit, memory_limit)
    if reference and given:
        raise InputError("--reference is for a search; with --input, run each program in turn")
    boards = None if given is None else options.load(problem, given, False, False)
    asked = Asked(
        limits, runs, seed, jobs, max_size, reference_limit, shrink_limit, reference, boards
    )
    submission = Submission.of_words(words).for_problem(problem)
    show, is_told = partial(_show, submission, words, save, as_json, given is None), False

    def on_failure(report: StressReport) -> None:
        nonlocal is_told
        keep(replace(report, notes=[*report.notes, INTERRUPTED]))  # Ctrl-C may follow at once
        if not is_told and report.verdict != "time-limit":
            options.note(f"{headline(report)}. Shrinking it; Ctrl-C shows the smallest so far.")
        is_told = True

    with shown_if_interrupted(show) as keep, terminal.progress(submission.name) as update:
        report = stress_program(problem, submission, asked, options.warn, update, on_failure)
    show(report)
    return report.exit_code


def _show(
    submission: Submission,
    words: tuple[str, ...],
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
    saved = _saved(report, folder)
    if report.failure and not report.failure.case.by_rival and was_searched and not as_json:
        replay = _replay(report, submission, words, saved)
        terminal.console().print(terminal.text(f"Replay: {replay}"), soft_wrap=True)


def _saved(report: StressReport, folder: Path | None) -> Path | None:
    if not (report.failure and folder):
        return None
    saved = save_case(report.problem, report.failure.case, folder)
    beside = "" if not saved.with_suffix(".out").exists() else ", with its answers beside it"
    options.note(f"Saved the input as {saved}{beside}.")
    return saved


def _replay(
    report: StressReport, submission: Submission, words: tuple[str, ...], saved: Path | None
) -> str:
    """The shell command that runs the failure again."""
    context = click.get_current_context()
    command = ["cpsolve", "stress", context.meta[options.TYPED_PROBLEM]]
    feed, text = "", report.input or ""
    for name in ("time_limit", "memory_limit"):
        if context.params[name]:
            command += ["--" + name.replace("_", "-"), f"{context.params[name]:.12g}"]
    if saved:
        command += ["--input", str(saved)]
    elif len(text) <= _MOST_INLINE:
        feed = _joined(["printf", r"%s\n", *text.splitlines()]) + " | "
        command += ["--input", "-"]
    else:
        assert report.coverage is not None
        command += ["--seed", str(report.seed), "--runs", str(report.coverage.planned_runs)]
        if size := context.params["max_size"]:
            command += ["--max-size", "x".join(map(str, size))]
        if other := context.params["reference"]:
            command += ["--reference", other]
    if submission.source is None or words[0].startswith("-"):
        command.append("--")
    return feed + _joined([*command, *words])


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
