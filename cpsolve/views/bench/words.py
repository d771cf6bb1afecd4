"""The statements that the terminal and the report both make about a sweep."""

from collections import defaultdict

from cpsolve.core.text import plural, shorten
from cpsolve.jobs.bench.folder import Record
from cpsolve.jobs.bench.summary import Point, Series, Summary
from cpsolve.views.terminal import duration, shape


def cell(point: Point) -> str:
    if point.median is None or point.trouble == "wrong":
        return "–" if point.trouble == "skipped" else str(point.trouble)
    return duration(point.median) + ("" if point.complete else "*")


def largest(series: Series, contender: str) -> str:
    size = series.largest_solved(contender)
    return shape(size) if size else "none"


def lead(series: Series) -> str:
    changes = [f"{name} from {shape(size)}" for size, name in series.lead_changes()]
    return f"Fastest: {', then '.join(changes)}." if changes else "Nothing was solved."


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
        said = shorten(record["value"] or "impossible")
        fault = f"it answers {said}, not {shorten(record['expected'])}"
    return f"{record['method']} is wrong on {record['board']}: {fault}"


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
        notes.append(
            "– Beyond the method's reach, or not tried after it hit a limit on a smaller size."
        )
    if (at_once := max(it["at_once"] for it in records)) > 1:
        cores = plural(min(it["machine"]["cores"] for it in records), "core")
        notes.append(f"Up to {at_once} runs at a time shared {cores}, so times may be inflated.")
    if any(it["program"] for it in records):
        notes.append("A program's time is its whole process; a method's is building and solving.")
    if len(surroundings(summary)) > 1:
        notes.append("The runs were not all on the same machine and library versions.")
    return notes


def surroundings(summary: Summary) -> list[str]:
    """Each distinct machine, with its library versions."""

    def described(record: Record) -> str:
        machine = record["machine"]
        hardware = (
            f"{machine['processor']}, {plural(machine['cores'], 'core')}, {machine['system']}"
        )
        return f"{hardware}; " + ", ".join(map(" ".join, record["versions"].items()))

    return list(dict.fromkeys(described(it) for it in summary.records if it["status"] != "skipped"))
