"""Stress reports and test packs, in the terminal."""

from rich.console import Console

from cpsolve.contest.problem import Problem
from cpsolve.contest.subjects import Outcome
from cpsolve.core.text import decimal, listing, plural
from cpsolve.jobs.pack import Pack
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.stress.trials import Trial
from cpsolve.views.terminal import (
    duration,
    print_block,
    print_field,
    print_picture,
    print_table,
    table,
    text,
)

_TITLES = {
    "wrong-answer": "Wrong answer",
    "bad-output": "Bad output",
    "runtime-error": "Runtime error",
    "time-limit": "Time limit exceeded",
}
_MOST_DRAWN_CELLS = 900
_NO_SOLUTIONS = "every expected answer was 0 or impossible"
_DOUBT_THE_MODEL = (
    "No input had a valid solution, so the model may allow nothing at all. Write `candidates`, so "
    "that the rules can find solutions without the model, and run `cpsolve audit`."
)


def headline(report: StressReport) -> str:
    """How a failed test failed, and in which run."""
    return f"{_TITLES[report.verdict]} in run {report.runs}"


def print_report(out: Console, report: StressReport) -> None:
    """The failing input with both answers and the likely mistake, or else what was covered."""
    if report.failure is None or report.first is None:
        _print_passed(out, report)
        return
    if report.disputed:
        _print_dispute(out, report)
        return
    found, shown = _sizes(report, report.first), _sizes(report, report.failure)
    if found != shown and not report.problem.reader.are_boards:  # a shrunk text has only lines
        found = plural(report.problem.reader.write(report.first.case.boards).count("\n"), "line")
        shown = plural((report.input or "").count("\n"), "line")
    shrunk = f", shrunk from {found} to {shown}" if found != shown else f", on {shown}"
    if report.verdict == "inconclusive":
        differ = f"the program and the model differ in run {report.runs}"
        out.print(text(f"Inconclusive: {differ}, but {_NO_SOLUTIONS}.", "bold yellow"))
    else:
        out.print(text(f"{headline(report)}{shrunk}.", "bold red"))
    print_block(out, "Input", report.input or "")
    _print_answers(out, report, report.failure.outcome)
    _print_optimal_solutions(out, report)
    if report.diagnosis:
        print_field(out, "Likely mistake", f"{report.diagnosis}.")
    for note in report.notes:
        out.print(text(note))
    if report.verdict == "inconclusive":
        out.print(_DOUBT_THE_MODEL)


def _print_answers(out: Console, report: StressReport, outcome: Outcome) -> None:
    if report.expected is not None:
        print_field(out, "Expected", " ".join(map(decimal, report.expected)))
    got = outcome.reason if report.got is None else " ".join(map(decimal, report.got))
    print_field(out, "Got", got)
    if report.got is None or outcome.shows_solutions:
        print_block(out, "Output", outcome.output)
    print_block(out, "Standard error", outcome.errors, keep_end=True)


def _print_dispute(out: Console, report: StressReport) -> None:
    differ = f"the two programs differ in run {report.runs}"
    out.print(text(f"Inconclusive: {differ}, and we cannot tell which is right.", "bold yellow"))
    print_block(out, "Input", report.input or "")
    print_field(out, "The program", " ".join(map(decimal, report.got or ())))
    print_field(out, "The reference", " ".join(map(decimal, report.disputed or ())))
    out.print("Our own methods do not reach this input, and no smaller one was found to part them.")


def print_pack(out: Console, problem: Problem, pack: Pack) -> None:
    """A table of the pack's cases, each with its size and the mistakes that it defeats."""
    made = table("case", "size", "defeats")
    for name, case in pack.cases.items():
        count = len(case.boards)
        size = problem.size(case.boards[0]) if count == 1 else f"{count} {problem.noun}s"
        made.add_row(name, size, ", ".join(pack.defeats[name]))
    print_table(out, made)


def print_catalogue(out: Console, problem: Problem) -> None:
    """Tables of the problem's families of input, and of its known mistakes."""
    families, mistakes = table("family", "probes"), table("mistake", "what goes wrong")
    for family in problem.generator.families():
        families.add_row(family.name, family.probes)
    for mistake in problem.known_mistakes():
        mistakes.add_row(mistake.name, mistake.description)
    print_table(out, families)
    out.print()
    print_table(out, mistakes)


def _print_optimal_solutions(out: Console, report: StressReport) -> None:
    """Draw one for each board that was answered wrongly, or for the only board, if it is small.

    If the judge's output has a form of its own, give that.
    """
    if report.problem.write_answer:
        outputs = (each.output_as(case) for case, each in enumerate(report.references, 1))
        print_block(out, "A right output", "\n".join(outputs))
        return
    got = report.got or report.expected or []
    for case, (reference, answer) in enumerate(zip(report.references, got, strict=False), 1):
        small = reference.posed.instance.size <= _MOST_DRAWN_CELLS
        at_issue = answer != reference.printed or len(got) == 1
        if small and at_issue and (picture := reference.picture()):
            which = f" of {report.problem.noun} {case}" if len(got) > 1 else ""
            kind = "A solution" if report.problem.question.any_will_do else "An optimal solution"
            print_field(out, f"{kind}{which}", picture.caption)
            print_picture(out, picture, indent="  ")


def _print_passed(out: Console, report: StressReport) -> None:
    assert report.coverage is not None
    tried = report.coverage
    runs = plural(report.runs, "run")
    if report.verdict == "inconclusive":
        out.print(
            text(f"Inconclusive: nothing failed in {runs}, but {_NO_SOLUTIONS}.", "bold yellow")
        )
    elif report.unchecked:
        out.print(text(f"Passed {runs}, but {'; '.join(report.unchecked)}.", "bold yellow"))
    else:
        out.print(text(f"Passed {runs}.", "bold green"))
    sizes = f"{plural(tried.boards, report.problem.noun)} up to {tried.largest_planned_in_words}"
    if tried.largest_runs:
        reach = "up to" if tried.had_rival else "at"
        sizes += f", and then {tried.largest_runs:,} more {reach} {tried.largest_in_words}"
    print_field(out, "Covered", f"{sizes}; the slowest run took {duration(tried.slowest_seconds)}.")
    if len(tried.runs_by_family) > 2:
        print_field(out, "Families", f"{listing(tried.runs_by_family)}.")
    for note in report.notes:
        print_field(out, "Note", note)
    if report.verdict == "inconclusive":
        out.print(_DOUBT_THE_MODEL)
        return
    others = f"other {report.problem.noun}s"
    out.print(f"This is evidence, not proof. Another --seed or more --runs tries {others}.")


def _sizes(report: StressReport, trial: Trial) -> str:
    boards = trial.case.boards
    if len(boards) > 3:
        return f"{len(boards)} {report.problem.noun}s"
    return " + ".join(report.problem.size(board) for board in boards)
