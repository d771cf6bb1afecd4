"""The statements that the terminal and the report both make about a sweep."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from cpsolve.core.text import listing, plural, printable, shared_start, shorten
from cpsolve.jobs.bench.folder import Record
from cpsolve.jobs.bench.summary import Point, Series, Summary, solved
from cpsolve.solvers.parameters import Parameters, described, is_tuned
from cpsolve.views import comparison
from cpsolve.views.bench.grid import BEST, cell, grid_of

_MOST_LINES = 400


def title(summary: Summary, series: Series) -> str:
    """What a table shows."""
    if summary.of_models:
        models, limit = plural(len(series.sizes), "model"), summary.settings["time limit"]
        return f"Median time to {summary.settings['task']}: {models}, at most {limit:g} s a run"
    if summary.of_formulations:
        return f"Formulations, given {series.name}: median time"
    return f"{summary.problem}, {series.name}: median time"


def refusals(summary: Summary) -> list[str]:
    """Each file that gave no model to run, with the reason."""
    return [
        f"{name} was not run: {why}" for name, why in summary.settings.get("refused", {}).items()
    ]


def settings(summary: Summary) -> list[tuple[str, str]]:
    """What was asked for, as names and values. Digests and the like mean nothing to a reader."""
    units = {"time limit": " s", "memory limit": " MB"}
    shown = []
    for name, value in summary.settings.items():
        if name in ("format", "rules", "refused", "paths", "digests") or value in ([], {}, None):
            continue
        if name == "problem" and (summary.of_models or summary.of_formulations):
            continue
        if name == "densities" and not any(
            record["density"] is not None for record in summary.records
        ):
            continue
        if name == "models":  # a problem file's own is listed too, for its digest
            value = [model for model in value if model != summary.problem]
        if name == "sizes":
            value = [summary.label(tuple(map(int, size.split("x")))) for size in value]
        words = ", ".join(map(str, value)) if isinstance(value, list | dict) else value
        words = f"{words:g}" if isinstance(words, float) else str(words)
        shown += [(name, words + units.get(name, ""))] if words else []
    return shown


def lead(summary: Summary, series: Series) -> str:
    """Who is fastest at which sizes or on how many files, and who is left out of the ranking."""
    heading = summary.heading
    if series.of_files:
        wins = Counter(filter(None, map(series.leader, series.sizes))).most_common()
        noun = "model" if summary.of_models else "file"
        leaders = ", ".join(f"{heading(name)} on {plural(count, noun)}" for name, count in wins)
    else:
        changes = (
            f"{heading(name)} from {summary.label(size)}" for size, name in series.lead_changes()
        )
        leaders = ", then ".join(changes)
    barred = sorted(map(heading, series.disqualified))
    unranked = f" Not ranked, being wrong: {listing(barred)}." if barred else ""
    points = [point for own in series.points.values() for point in own.values()]
    if series.left_out:
        unranked += f" Not ranked, as not run on all: {listing(map(heading, series.left_out))}."
    elif not all(point.is_run for point in points):
        unranked += " A row is ranked only once all have run it."
    if not all(point.is_checked for point in points):
        unranked += " An answer that nothing else bears out wins no row."
    if leaders:
        return f"Fastest: {leaders}.{unranked}"
    some = any(point.times for point in points)
    return ("Nobody is ranked." if some else "Nothing was solved.") + unranked


def stops(summary: Summary, series: Series) -> list[tuple[str, str]]:
    """Where each contender failed or was skipped, and why; and where any such input is saved."""
    said = []
    for name, points in series.points.items():
        by_kind: dict[str, tuple[Record, dict[str, str]]] = {}
        for row, point in points.items():
            for run in (run for run in point.runs if not solved(run)):
                cause = _cause(run)
                # A larger size is out of reach in the same way, whatever its numbers.
                kind = re.sub(r"\d[\d,]*|about 10\^", "", cause)
                by_kind.setdefault(kind, (run, {}))[1].setdefault(summary.label(row), cause)
        for run, by_row in by_kind.values():
            first, *more = by_row
            alike = "likewise" if len(set(by_row.values())) == 1 else "with other numbers, also"
            others = f"; {alike} on {listing(more)}" if more else ""
            saved = (
                run.get("saved", "") if run.get("past_judge") else ""
            )  # or else it is told first
            said.append((f"{summary.heading(name)} on {first}: {_cause(run)}{others}", saved))
    return said


def _cause(run: Record) -> str:
    if run.get("past_judge"):
        return f"{_fault(run)}; that does not count against it"
    return "wrong" if run["wrong"] else shorten(str(run["reason"]), 300)


def wrong_runs(summary: Summary) -> list[tuple[str, str]]:
    """Each contender's smallest wrong answer and smallest crash, and where any is saved."""
    kinds = defaultdict(list)
    for record in summary.wrong:
        kinds[record["method"], record["value"] is None].append(record)
    faults = []
    for first, *more in kinds.values():
        others = f", and {plural(len(more), 'more run')} like it" if more else ""
        who = summary.heading(first["method"])
        where = first.get("file") or first["board"]
        if first.get("wrong_case"):
            others += "; it was sent the whole file, so the fault may need the boards before that"
        faults.append(
            (f"{who} is wrong on {where}: {_fault(first)}{others}", first.get("saved", ""))
        )
    return faults


def _fault(record: Record) -> str:
    fault = record["reason"]
    if record["value"] is not None or record["status"] == "impossible":
        said, right = _apart(record["value"] or "impossible", record["expected"])
        detail = f" ({fault})" if fault and record["program"] else ""
        if record.get("shown_by"):
            return f"it answers {said}, but {record['shown_by']} shows {right}"
        fault = f"it answers {said}, not {right}{detail}"
    return str(fault)


def _apart(*answers: str) -> list[str]:
    """Long answers, cut to where they first differ.

    >>> _apart("1" * 70, "1" * 69 + "2")[1]
    '…1111111111111111112 (70 digits)'
    """
    start = max(shared_start(answers) - 18, 0)

    def cut(answer: str) -> str:
        before = "…" if start else ""
        after = "…" if start + 30 < len(answer) else ""
        return f"{before}{answer[start : start + 30]}{after} ({len(answer):,} digits)"

    return [answer if len(answer) <= 48 else cut(answer) for answer in answers]


def board(text: str) -> str:
    """A saved board, as far as a page should show it."""
    lines = [printable(shorten(line, 200)) for line in text.splitlines()]
    if len(lines) > _MOST_LINES:
        lines = [*lines[:_MOST_LINES], "…"]
    return "\n".join(lines)


def conditions(summary: Summary) -> str:
    """How many runs a time is the median of, and their limits."""
    given = summary.settings
    counts = {len(point.runs) for point in _points(summary)} - {0}
    runs = plural(max(counts), "run")
    runs = runs if len(counts) == 1 else f"{min(counts)} to {runs}"
    is_seeded = "seed" in given and not summary.series[0].of_files
    seeds = f", with seeds from {given['seed']}" if is_seeded else ""
    limits = [] if summary.of_models else [f"{given['time limit']:g} s"]  # which their title has
    limits += [f"{given['memory limit']:,} MB"] if given.get("memory limit") else []
    limited = f" A run may take {listing(limits)}." if limits else ""
    return f"Each cell stands for {runs}{seeds}.{limited}"


def tuned(summary: Summary) -> list[str]:
    """The contenders that ran with parameters which we chose for speed."""
    return [name for name, sets in _used(summary).items() if any(map(is_tuned, sets.values()))]


def tuning(summary: Summary) -> list[str]:
    """Who ran tuned and who did not, since a gain may be the parameters' and not the model's."""
    ours = tuned(summary)
    # One that picks its parameters by the model is not known to be untuned until it has built one.
    known = {
        run["method"] for run in summary.records if run.get("size") or not run.get("parameters")
    }
    others = [name for name in _used(summary) if name in known and name not in ours]
    if not ours:
        return []
    without = f". Not tuned: {listing(others)}" if others else ""
    return [f"Tuned by cpsolve: {listing(ours)}{without}."]


def _used(summary: Summary) -> dict[str, dict[str, Parameters]]:
    """Each method's sets of parameters. A run that built no model knows only what was asked for."""
    runs = [
        run
        for run in summary.records
        if run.get("parameters") is not None and run["status"] != "skipped"
    ]
    has_built = {run["method"] for run in runs if run.get("size")}
    used: defaultdict[str, dict[str, Parameters]] = defaultdict(dict)
    for run in runs:
        if run.get("size") or run["method"] not in has_built:
            used[run["method"]][described(run["parameters"])] = run["parameters"]
    return {name: used[name] for name in summary.contenders if name in used}


def _points(summary: Summary) -> list[Point]:
    tables = (own for series in summary.series for own in series.points.values())
    return [point for own in tables for point in own.values()]


def parameters(summary: Summary) -> list[str]:
    """Sentences that say which solver parameters each method ran with."""
    used = _used(summary)
    alike = {method: next(iter(sets.values())) for method, sets in used.items() if len(sets) == 1}
    varying = [  # a small model may be given others than a large one
        f"{method} ran with {'; or in other runs with '.join(sets)}."
        for method, sets in used.items()
        if len(sets) > 1
    ]
    return [*comparison.parameters(alike), *varying]


def caveats(summary: Summary) -> list[str]:
    """What a reader must know before trusting the figures, and then the solvers' parameters."""
    return [*key(summary), *tuning(summary), *parameters(summary)]


def key(summary: Summary) -> list[str]:
    """What the tables cannot be read without."""
    if summary.of_formulations:
        checked = [
            "Each optimum is held against the other models' on the same input.",
            'Under "model" are its variables / constraints. Those, the LP bound and the answer are '
            "of the first seed. A model that has no linear form has no LP bound.",
            "Running a script is not timed.",
        ]
    else:
        checked = (
            _how_cross_checked(summary) if summary.of_models else _how_checked(summary.records)
        )
    return [
        *checked,
        *_how_to_read_the_tables(summary),
        *_how_timed(summary),
    ]


def _how_checked(records: Sequence[Record]) -> list[str]:
    answers = [record for record in records if record["value"] is not None]
    certified = sum(record["checked_by"] == "certificate" for record in answers)
    unchecked = sum(record["checked_by"] is None for record in answers)
    notes = []
    if certified:
        notes.append(f"Answers checked against a certificate: {certified:,} of {len(answers):,}.")
    if weaker := len(answers) - certified - unchecked:
        notes.append(f"Answers checked against another run, with no certificate: {weaker:,}.")
    if unchecked:
        notes.append(f"Not checked, since no reference answer was found in time: {unchecked:,}.")
    return notes


def _how_cross_checked(summary: Summary) -> list[str]:
    grounds = {run["file"]: run["checked_by"] for run in summary.records if solved(run)}
    counts = Counter(grounds.values())
    said = {
        "certificate": "proved by a checked certificate",
        "other methods": "agreed by two or more methods, with no certificate",
        None: "from one method alone",
    }
    parts = [f"{counts[kind]:,} {words}" for kind, words in said.items() if counts[kind]]
    limit = summary.settings["time limit"]
    return [
        f"Answers: {'; '.join(parts) or 'none'}.",
        f"A model is solved if more than half of its runs end within {limit:g} s. PAR-2 is the "
        f"mean time, where one that is unsolved or skipped counts as {2 * limit:g} s.",
        f'"{BEST.capitalize()}" takes the quickest method on each model. Reading is not timed.',
    ]


def _how_to_read_the_tables(summary: Summary) -> list[str]:
    notes, points = [], _points(summary)
    if any(cell(point).endswith("*") for point in points):
        notes.append("A star means that some runs were not solved; they count as the slowest.")
    if any(cell(point) == "–" for point in points):
        notes.append("A dash means skipped.")
    for series in summary.series:
        counts = ({len(own[row].runs) for own in series.points.values()} for row in series.sizes)
        if any(len(in_row - {0}) > 1 for in_row in counts):
            notes.append("Some contenders have had more runs than others, so medians may mislead.")
            break
    if any(
        text.startswith("≥")
        for series in summary.series
        for text in grid_of(summary, series).foot[0]
    ):
        notes.append("≥ means that it was not run on the next size.")
    programs = [record for record in summary.records if record["program"]]
    if summary.sends_several and any(not record["file"] for record in programs):
        notes.append(
            "Each run sent a program one board, so a fault that carries over from one board to the "
            "next cannot show here; the stress command sends several."
        )
    if any(series.of_files for series in summary.series) and not summary.of_models:
        notes.append("A method's time on a file is the sum over its boards.")
    return notes


def _how_timed(summary: Summary) -> list[str]:
    records, notes = summary.records, []
    if (at_once := max(record["at_once"] for record in records)) > 1:
        cores = plural(min(record["machine"]["cores"] for record in records), "core")
        notes.append(f"Up to {at_once} runs at a time shared {cores}, so times may be inflated.")
    if any(record["program"] for record in records):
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

    return list(
        dict.fromkeys(
            described(record) for record in summary.records if record["status"] != "skipped"
        )
    )
