"""The statements that the terminal and the report both make about a sweep."""

import re
from collections import Counter, defaultdict

from cpsolve.core.text import listing, plural, printable, shared_start, shorten
from cpsolve.jobs.bench.folder import Record
from cpsolve.jobs.bench.summary import Point, Series, Summary, solved
from cpsolve.views import comparison
from cpsolve.views.terminal import duration

_MOST_LINES = 400


def cell(point: Point) -> str:
    if not point.runs:
        return "not run"
    if point.median is None or point.trouble == "wrong":
        return "–" if point.trouble == "skipped" else str(point.trouble)
    return duration(point.median) + ("" if point.complete else "*")


def rows(summary: Summary, series: Series) -> list[list[str]]:
    """The table: its header, a row for each size or file, and what each contender solved."""
    names, points = summary.contenders, series.points
    body = [[summary.label(row), *(cell(points[it][row]) for it in names)] for row in series.sizes]
    if series.of_files:
        ran = ([point for point in points[it].values() if point.runs] for it in names)
        counts = (f"{sum(point.complete for point in it)} of {len(it)}" for it in ran)
        return [["file", *names], *body, ["solved", *counts]]
    largest = (summary.label(series.largest_solved(it) or "none") for it in names)
    return [["size", *names], *body, ["largest solved", *largest]]


def lead(summary: Summary, series: Series) -> str:
    if series.of_files:
        wins = Counter(filter(None, map(series.leader, series.sizes))).most_common()
        leaders = ", ".join(f"{name} on {plural(count, 'file')}" for name, count in wins)
    else:
        changes = (f"{name} from {summary.label(size)}" for size, name in series.lead_changes())
        leaders = ", then ".join(changes)
    barred = sorted(series.disqualified)
    unranked = f" Not ranked, being wrong: {listing(barred)}." if barred else ""
    if not all(point.runs for own in series.points.values() for point in own.values()):
        unranked += " Rows that not all have run are not ranked."
    if leaders:
        return f"Fastest: {leaders}.{unranked}"
    some = any(point.times for own in series.points.values() for point in own.values())
    return ("Nobody is ranked." if some else "Nothing was solved.") + unranked


def stops(summary: Summary, series: Series) -> list[str]:
    """Where each contender failed or was skipped, and why. Every such file is named."""
    said = []
    for name, points in series.points.items():
        by_kind: dict[str, tuple[str, dict[str, None]]] = {}
        for row, point in points.items():
            for run in (it for it in point.runs if not solved(it)):
                cause = "wrong" if run["wrong"] else shorten(str(run["reason"]), 300)
                kind = re.sub(r"[\d,]+", "", cause)  # a larger size is out of reach in the same way
                by_kind.setdefault(kind, (cause, {}))[1][summary.label(row)] = None
        for cause, (first, *more) in by_kind.values():
            said.append(
                f"{name} on {first}: {cause}" + (f"; likewise on {listing(more)}" if more else "")
            )
    return said


def wrong_runs(summary: Summary) -> list[tuple[str, str]]:
    """Each contender's smallest wrong answer and smallest crash, and where they are saved."""
    kinds = defaultdict(list)
    for record in summary.wrong:
        kinds[record["method"], record["value"] is None].append(record)
    return [
        (
            _wrong_run(first) + f", and {plural(len(more), 'more run')} like it" * bool(more),
            first["saved"],
        )
        for first, *more in kinds.values()
    ]


def _wrong_run(record: Record) -> str:
    fault = record["reason"]
    if record["value"] is not None or record["status"] == "impossible":
        said, right = _apart(record["value"] or "impossible", record["expected"])
        fault = f"it answers {said}, not {right}" + f" ({fault})" * bool(
            fault and record["program"]
        )
    return f"{record['method']} is wrong on {record['board']}: {fault}"


def _apart(*answers: str) -> list[str]:
    """Long answers, cut to where they first differ.

    >>> _apart("1" * 70, "1" * 69 + "2")[1]
    '…1111111111111111112 (70 digits)'
    """
    start = max(shared_start(answers) - 18, 0)

    def cut(it: str) -> str:
        kept = "…" * bool(start) + it[start : start + 30] + "…" * (start + 30 < len(it))
        return f"{kept} ({len(it):,} digits)"

    return [it if len(it) <= 48 else cut(it) for it in answers]


def board(text: str) -> str:
    """A saved board, as far as a page should show it."""
    lines = [printable(shorten(it, 200)) for it in text.splitlines()]
    return "\n".join(lines[:_MOST_LINES] + ["…"] * (len(lines) > _MOST_LINES))


def parameters(summary: Summary) -> list[str]:
    given = (it for it in summary.records if it.get("parameters") is not None)
    return comparison.parameters({it["method"]: it["parameters"] for it in given})


def caveats(summary: Summary) -> list[str]:
    """What a reader must know before trusting the figures."""
    records = summary.records
    answers = [it for it in records if it["value"] is not None]
    certified = sum(it["checked_by"] == "certificate" for it in answers)
    unchecked = sum(it["checked_by"] is None for it in answers)
    notes = [f"Answers checked against a certificate: {certified:,} of {len(answers):,}."]
    if weaker := len(answers) - certified - unchecked:
        notes.append(f"Checked against another run, where there is no certificate: {weaker:,}.")
    if unchecked:
        notes.append(f"Not checked, since no reference answer was found in time: {unchecked:,}.")
    points = [
        it for series in summary.series for own in series.points.values() for it in own.values()
    ]
    if any(cell(point).endswith("*") for point in points):
        notes.append("* Some runs were not solved; they count as the slowest.")
    if any(cell(point) == "–" for point in points):
        notes.append("– Skipped, for the reason under the table.")
    for series in summary.series:
        counts = ({len(own[row].runs) for own in series.points.values()} for row in series.sizes)
        if any(len(it - {0}) > 1 for it in counts):
            notes.append("Some contenders have had more runs than others, so medians may mislead.")
            break
    if any(it.of_files for it in summary.series):
        notes.append("A method's time on a file is the sum over its boards.")
    if (at_once := max(it["at_once"] for it in records)) > 1:
        cores = plural(min(it["machine"]["cores"] for it in records), "core")
        notes.append(f"Up to {at_once} runs at a time shared {cores}, so times may be inflated.")
    if any(it["program"] for it in records):
        notes.append("A program's time is its whole process; a method's is building and solving.")
    if len(surroundings(summary)) > 1:
        notes.append("The runs were not all on the same machine and library versions.")
    return notes + parameters(summary)


def surroundings(summary: Summary) -> list[str]:
    """Each distinct machine, with its library versions."""

    def described(record: Record) -> str:
        machine = record["machine"]
        hardware = (
            f"{machine['processor']}, {plural(machine['cores'], 'core')}, {machine['system']}"
        )
        return f"{hardware}; " + ", ".join(map(" ".join, record["versions"].items()))

    return list(dict.fromkeys(described(it) for it in summary.records if it["status"] != "skipped"))
