"""Stress reports and test packs, in the terminal."""

from itertools import zip_longest

from rich.console import Console

from cpsolve.core.text import decimal, listing, plural
from cpsolve.jobs.reference import writes_its_solution
from cpsolve.jobs.stress.report import Failure, StressReport
from cpsolve.views.terminal import (
    duration,
    print_block,
    print_field,
    print_picture,
    text,
)

_TITLES = {
    "wrong-answer": "Wrong answer",
    "bad-output": "Bad output",
    "runtime-error": "Runtime error",
    "time-limit": "Time limit exceeded",
}
_MOST_DRAWN_CELLS, _MOST_AT_A_GLANCE = 900, 3
_NO_SOLUTIONS = "every expected answer was 0 or impossible"
_ENOUGH_FOR_ODDS = 10
_HASTEN_THE_REFERENCE = "Make the generator's inputs smaller, or raise --reference-limit."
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
    found, shown = report.first.size, report.failure.size
    shrunk = f", shrunk from {found} to {shown}" if found != shown else f", on {shown}"
    if report.verdict == "inconclusive":
        differ = f"the program and the model differ in run {report.runs}"
        out.print(text(f"Inconclusive: {differ}, but {_NO_SOLUTIONS}.", "bold yellow"))
    else:
        out.print(text(f"{headline(report)}{shrunk}.", "bold red"))
    print_block(out, "Input", report.input or "")
    _print_answers(out, report, report.failure)
    _print_optimal_solutions(out, report)
    if report.diagnosis:
        print_field(out, "Likely mistake", f"{report.diagnosis}.")
    for note in report.notes:
        out.print(text(note))
    if report.verdict == "inconclusive":
        out.print(_DOUBT_THE_MODEL)


def _print_answers(out: Console, report: StressReport, failure: Failure) -> None:
    """What the judge and the program print; or for plain answers, all of them on one line."""
    outcome, right = failure.trial.outcome, failure.right_output
    is_plain = not (outcome.is_by_words or failure.trial.case.results)
    if right is not None:
        _print_output(out, "Expected", " ".join(right.split()) if is_plain else right)
    if outcome.failure in ("runtime-error", "time-limit") or (is_plain and report.got is None):
        print_field(out, "Got", outcome.reason)
        print_block(out, "Output", outcome.output)
    elif is_plain or (not outcome.output and report.got and not outcome.is_by_words):
        print_field(out, "Got", " ".join(map(decimal, report.got or ())))
        print_block(out, "Output", outcome.output if outcome.shows_solutions else "")
    else:
        _print_output(out, "Got", outcome.output)
        if reason := outcome.reason or _first_difference(report):
            print_field(out, "Why", reason)
    print_block(out, "Standard error", outcome.errors, keep_end=True)


def _print_output(out: Console, label: str, output: str) -> None:
    if "\n" in output.strip():
        print_block(out, label, output)
    else:
        print_field(out, label, output.strip() or "(nothing)")


def _first_difference(report: StressReport) -> str:
    """Where two outputs part, unless a glance tells."""
    assert report.failure is not None
    is_by_words = report.failure.trial.outcome.is_by_words
    if len((report.expected_output or "").split()) <= _MOST_AT_A_GLANCE:
        return ""
    for place, pair in enumerate(zip_longest(report.expected or (), report.got or ()), 1):
        if pair[0] != pair[1]:
            right, found = ("nothing" if own is None else decimal(own) for own in pair)
            return f"{'word' if is_by_words else 'answer'} {place} is {found}, and not {right}"
    return ""


def _print_dispute(out: Console, report: StressReport) -> None:
    differ = f"the two programs differ in run {report.runs}"
    out.print(text(f"Inconclusive: {differ}, and we cannot tell which is right.", "bold yellow"))
    print_block(out, "Input", report.input or "")
    print_field(out, "The program", " ".join(map(decimal, report.got or ())))
    print_field(out, "The reference", " ".join(map(decimal, report.disputed or ())))
    out.print("Our own methods do not reach this input, and no smaller one was found to part them.")


def _print_optimal_solutions(out: Console, report: StressReport) -> None:
    """Draw one for each board that was answered wrongly, or for the only board, if it is small."""
    got = report.got or report.expected or []
    for case, (reference, answer) in enumerate(zip(report.references, got, strict=False), 1):
        small = reference.posed.instance.size <= _MOST_DRAWN_CELLS
        at_issue = answer != reference.printed or len(got) == 1
        is_wanted = small and at_issue and not writes_its_solution(reference)
        if is_wanted and (picture := reference.picture()):
            which = f" of {report.noun} {case}" if len(got) > 1 else ""
            kind = "A solution" if reference.posed.question.any_will_do else "An optimal solution"
            print_field(out, f"{kind}{which}", picture.caption)
            print_picture(out, picture, indent="  ")


def _print_passed(out: Console, report: StressReport) -> None:
    assert report.coverage is not None
    tried = report.coverage
    runs = plural(report.runs, "run")
    if report.verdict == "inconclusive":
        cause = _NO_SOLUTIONS if report.problem else report.unchecked[-1]
        out.print(text(f"Inconclusive: nothing failed in {runs}, but {cause}.", "bold yellow"))
    elif report.unchecked:
        out.print(text(f"Passed {runs}, but {'; '.join(report.unchecked)}.", "bold yellow"))
    else:
        out.print(text(f"Passed {runs}.", "bold green"))
    sizes = f"{plural(tried.boards, report.noun)} up to {tried.largest_planned_in_words}"
    if tried.largest_runs:
        reach = "up to" if tried.had_rival else "at"
        sizes += f", and then {tried.largest_runs:,} more {reach} {tried.largest_in_words}"
    print_field(out, "Covered", f"{sizes}; the slowest run took {duration(tried.slowest_seconds)}.")
    if len(tried.runs_by_family) > 2:
        print_field(out, "Families", f"{listing(tried.runs_by_family)}.")
    for note in report.notes:
        print_field(out, "Note", note)
    if report.verdict == "inconclusive":
        out.print(_DOUBT_THE_MODEL if report.problem else _HASTEN_THE_REFERENCE)
    elif min(report.runs, tried.boards) < _ENOUGH_FOR_ODDS:
        out.print("This is evidence, not proof.")
    else:
        # By the rule of three: no failure in n draws rules out a chance of 3/n, 19 times in 20.
        rarity = min(report.runs, tried.boards) // 3
        odds = f"a fault that shows on under 1 such input in {rarity:,} may remain"
        out.print(f"This is evidence, not proof: {odds}. Try another --seed, or more --runs.")
