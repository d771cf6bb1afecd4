"""What `improve` found, what it timed, and the code that helped, in the terminal."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from rich.console import Console

from cpsolve.core.text import decimal, listing, more_such, plural
from cpsolve.jobs.improve.race import SEEDS
from cpsolve.jobs.improve.report import Found, ImproveReport, Timing
from cpsolve.solvers.parameters import FULL_LP, described
from cpsolve.views.terminal import duration, print_heading, print_table, sentence, table, text

_MOST_LINES = 6
_KEEPS = {"solutions": "", "optimum": ". This drops solutions, but keeps a best one"}


def print_improvement(out: Console, report: ImproveReport) -> None:
    """The findings by their lines, the runs, the verdict, and what to paste."""
    if report.found:
        out.print(text(f"{report.name} hides this structure:", "bold"))
    elif report.timings or not report.doing:
        out.print(text(f"No hidden structure was found in {report.name}.", "bold"))
    alike = defaultdict(list)
    for found in report.found:
        places = frozenset((cited.file, cited.line) for cited, _ in found.lines)
        alike[found.kind, found.keeps, places].append(found)
    for own in alike.values():
        _print_found(out, own)
    if report.timings:
        out.print()
        _print_timings(out, report)
    out.print()
    if report.stopped:
        out.print(text(f"It stopped while {report.doing}: {report.stopped}.", "yellow"))
    elif report.verdict != "untimed" or report.found:
        out.print(text(_verdict(report), "bold green" if report.verdict == "quicker" else "bold"))
    if report.code and not report.doing:
        _print_code(out, report)


def _print_code(out: Console, report: ImproveReport) -> None:
    where = f"just before {report.script.place}" if report.script.place else "before it solves"
    print_heading(out, f"Paste this {where}. Its numbers are for this input.")
    if report.script.solves_again:
        out.print(text("# Run this for the chosen call alone: it is wrong for any other model."))
    for line in report.code.splitlines():
        out.print(text(line), soft_wrap=True)


def _print_found(out: Console, alike: Sequence[Found]) -> None:
    """Findings of one kind from the same lines."""
    first = alike[0]
    more = more_such(len(alike) - 1)
    out.print(text(f"  {first.kind}: ", "bold") + text(first.text + more + _KEEPS[first.keeps]))
    for cited, count in islice(first.lines, _MOST_LINES):
        if cited.file:
            out.print(text(f"    {cited.file}:{cited.line}  {cited.source}", "cyan"))
        else:
            others = f", and {count - 1:,} more" if count > 1 else ""
            name = cited.name or f"constraint {cited.index}"
            out.print(text(f"    {name}: {cited.text}{others}", "cyan"))
    if len(first.lines) > _MOST_LINES:
        out.print(text("    … and other lines", "dim"))


def _print_timings(out: Console, report: ImproveReport) -> None:
    made = table("with", "parameters", ">seed", ">time", "ended")
    for timing in report.timings:
        parameters = described(timing.parameters) if timing.parameters else ""
        cells = (
            ", ".join(timing.kinds) or "as it is",
            "one worker, full LP" if timing.parameters == FULL_LP else parameters,
            str(timing.seed),
            duration(timing.seconds),
            _ending(timing, report.has_objective),
        )
        made.add_row(*map(text, cells))
    print_table(out, made)


def _ending(timing: Timing, has_objective: bool) -> str:
    if timing.status == "wrong":
        return "wrong: another run has a better solution"
    if timing.value is None:
        return "impossible" if timing.status == "impossible" else "no solution yet"
    if not has_objective:
        return "solved"
    if timing.status == "optimal":
        return f"optimal {decimal(timing.value)}"
    return f"feasible {decimal(timing.value)}, bound {decimal(timing.bound)}"


def _verdict(report: ImproveReport) -> str:
    before, after = report.medians
    if before is None or after is None:
        kinds = dict.fromkeys(found.kind for found in report.found if found.used)
        if not kinds:
            return "Untimed: none of this both usually helps and suits this script."
        with_lp = ", and to give the LP every row" if report.parameters else ""
        return f"Untimed: it usually helps to state {listing(kinds)}{with_lp}."
    was, now = (_in_words(timing, report.has_objective) for timing in (before, after))
    if report.verdict == "no-gain":
        if len(report.timings) == 1:
            return sentence(f"there was no time to try any change; as it is, {was}")
        return sentence(
            f"nothing helped by enough to hold on several seeds, so keep it as it is: {was}"
        )
    return f"Quicker on each of {plural(len(SEEDS), 'seed')}. Before: {was}. After: {now}."


def _in_words(timing: Timing, has_objective: bool) -> str:
    joint = "in" if timing.status in ("optimal", "impossible") else "after"
    return f"{_ending(timing, has_objective)} {joint} {duration(timing.seconds)}"
