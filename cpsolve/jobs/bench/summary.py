"""What a sweep's records add up to."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from cpsolve.core.errors import Exit
from cpsolve.core.types import Shape
from cpsolve.jobs.bench.crosscheck import answer_of
from cpsolve.jobs.bench.folder import Record
from cpsolve.jobs.bench.plan import in_natural_order

Row = Shape | str  # of a table: a size, or an input file


def solved(record: Record) -> bool:
    """Whether the run gave a final answer that was not found wrong."""
    return record["seconds"] is not None and not (record["wrong"] or record.get("disputed"))


def at_fault(record: Record) -> bool:
    """Whether the run was wrong or crashed, on an input that its contender had to get right."""
    return bool(record["wrong"] and not record.get("past_judge"))


def by_user(record: Record) -> bool:
    """Whether the run was of a user's program or model, and not of a method of ours."""
    return bool(record["program"] or record.get("by_user"))


def hit_a_limit(record: Record) -> bool:
    """Whether the run was stopped by time or memory, through no fault in its answer."""
    return record["status"] in ("timeout", "feasible", "error") and not record["wrong"]


class Point(NamedTuple):
    """One contender's runs at one size or on one file. There may be none."""

    runs: Sequence[Record]

    @property
    def times(self) -> list[float]:
        """The seconds that the solved runs took, the quickest first."""
        return sorted(run["seconds"] for run in self.runs if solved(run))

    @property
    def is_run(self) -> bool:
        """Whether it has been run, and on all of a file's boards."""
        return bool(self.runs) and self.trouble != "partial"

    @property
    def complete(self) -> bool:
        """Whether there are runs, and every one was solved."""
        return 0 < len(self.times) == len(self.runs)

    @property
    def is_checked(self) -> bool:
        """Whether something else bears out the answer of each solved run."""
        return all(run["checked_by"] for run in self.runs if solved(run))

    @property
    def median(self) -> float | None:
        """Unsolved runs count as the slowest, so that failing never makes a method look quick."""
        if not self.runs:
            return None
        unsolved = len(self.runs) - len(self.times)
        middle = median(self.times + [math.inf] * unsolved)
        return None if middle == math.inf else middle

    @property
    def trouble(self) -> str | None:
        """The worst thing that happened to a run."""
        if any(run["wrong"] for run in self.runs):
            return "wrong" if any(map(at_fault, self.runs)) else "failed"
        if any(run.get("disputed") for run in self.runs):
            return "disputed"
        statuses = {run["status"] for run in self.runs}
        words = {
            "timeout": "timeout",
            "feasible": "unproved",
            "error": "memory",
            "skipped": "skipped",
            "partial": "partial",
        }
        return next((word for status, word in words.items() if status in statuses), None)


class Series(NamedTuple):
    """Every contender's runs on one kind of board, across its sizes or files."""

    name: str
    points: dict[str, dict[Row, Point]]  # by contender, then by row from the smallest
    disqualified: frozenset[str]  # the contenders that are wrong anywhere in the sweep

    @property
    def sizes(self) -> list[Row]:
        """The rows of its table: shapes from the smallest, or the names of files."""
        return list(next(iter(self.points.values())))

    @property
    def of_files(self) -> bool:
        """Whether its rows are input files, and not sizes of generated boards."""
        return isinstance(self.sizes[0], str)

    def largest_solved(self, contender: str) -> Row | None:
        """The largest size at which every run was solved."""
        return next(
            (size for size, point in reversed(self.points[contender].items()) if point.complete),
            None,
        )

    def medians(self, contender: str) -> dict[Row, float | None]:
        """Its median on each row that it has run, which is None where it did not solve it."""
        return {row: point.median for row, point in self.points[contender].items() if point.runs}

    def best_medians(self) -> dict[Row, float | None]:
        """The same for all the contenders together, less any that is wrong somewhere."""
        ranked = [self.medians(name) for name in self.points if name not in self.disqualified]
        return {
            row: min((time for own in ranked if (time := own.get(row)) is not None), default=None)
            for row in self.sizes
        }

    def answer(self, row: Row) -> str:
        """The answer that the solved runs of this row give, or "unknown"."""
        runs = (run for own in self.points.values() for run in own[row].runs)
        return next((answer_of(run) for run in runs if solved(run)), "unknown")

    @property
    def left_out(self) -> list[str]:
        """Those that were not run on every file, where two or more others can be ranked on all."""
        partly = [
            name
            for name, own in self.points.items()
            if not all(point.is_run for point in own.values())
        ]
        return partly if self.of_files and len(self.points) - len(partly) >= 2 else []

    def leader(self, size: Row) -> str | None:
        """The contender with the lowest median at this size, of those that are never wrong.

        If that one's answer went unchecked, there is none.
        """
        rivals = {name: own[size] for name, own in self.points.items() if name not in self.left_out}
        if not all(point.is_run for point in rivals.values()):
            return None  # one that has not run might be quicker
        medians = {
            name: point.median
            for name, point in rivals.items()
            if point.median is not None and name not in self.disqualified
        }
        quickest = min(medians, key=lambda name: medians[name] or 0, default=None)
        return quickest if quickest and rivals[quickest].is_checked else None

    def lead_changes(self) -> list[tuple[Row, str]]:
        """Each size at which a new contender has the lowest median."""
        changes: list[tuple[Row, str]] = []
        for size in self.sizes:
            leader = self.leader(size)
            if leader and (not changes or changes[-1][1] != leader):
                changes.append((size, leader))
        return changes


class Summary(NamedTuple):
    """A sweep's records, and the same arranged in series for tables and plots."""

    problem: str
    contenders: Sequence[str]
    records: Sequence[Record]
    series: Sequence[Series]
    describe: Callable[[Shape], str]
    settings: Mapping[str, Any] = {}  # of its folder
    of_models: bool = False  # whether its rows are whole models
    sends_several: bool = False  # whether the judge may send several boards in one input

    def heading(self, contender: str) -> str:
        """What a contender is called: a program by its file's name, if that tells it apart."""
        short = [
            _without_folders(name) if name in self._programs else name for name in self.contenders
        ]
        own = short[list(self.contenders).index(contender)]
        return own if short.count(own) == 1 else contender

    @property
    def of_formulations(self) -> bool:
        """Whether its contenders are models of one thing."""
        return "formulations" in self.settings

    @property
    def _programs(self) -> Collection[str]:
        programs: Collection[str] = self.settings.get("programs", ())
        return programs

    def par2(self, medians: Iterable[float | None]) -> float:
        """The mean of these times, where one that is unsolved counts as twice the time limit."""
        penalty = 2 * self.settings["time limit"]
        return fmean(penalty if time is None else time for time in medians)

    def label(self, row: Row) -> str:
        """The heading of a row: a file's name, or a size in the problem's words."""
        return row if isinstance(row, str) else self.describe(row).removeprefix("size ")

    @property
    def wrong(self) -> list[Record]:
        """The records of the runs that were wrong or crashed."""
        return list(filter(at_fault, self.records))

    @property
    def exit_code(self) -> Exit:
        """Whose fault any wrong runs are, or else whether anything was solved."""
        if disputed := [record for record in self.records if record.get("disputed")]:
            if self.of_formulations:
                return Exit.WRONG
            return Exit.NO_VERDICT if any(map(by_user, disputed)) else Exit.FAULT
        if self.wrong:
            return Exit.WRONG if all(map(by_user, self.wrong)) else Exit.FAULT
        return Exit.OK if any(map(solved, self.records)) else Exit.NO_VERDICT


def summarise(
    problem: str,
    contenders: Sequence[str],
    records: Sequence[Record],
    describe: Callable[[Shape], str] = str,
) -> Summary:
    """The records grouped by series, contender and row. `describe` puts a shape in words."""
    runs: defaultdict[str, defaultdict[Row, defaultdict[str, list[Record]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    records = sorted(
        records,
        key=lambda record: (record["rows"] * record["columns"], record["rows"], record["board"]),
    )
    for record in _whole_runs(records):
        row = record.get("file") or (record["rows"], record["columns"])
        runs[record["series"]][row][record["method"]].append(record)
    wrong = frozenset(record["method"] for record in records if at_fault(record))
    series = [
        Series(
            name,
            {
                contender: {row: Point(own[row][contender]) for row in own}
                for contender in contenders
            },
            wrong,
        )
        for name, own in runs.items()
    ]
    return Summary(problem, contenders, records, series, describe)


def _without_folders(command: str) -> str:
    return re.sub(r"(?<!\S)[^\s'\"]*/(?=[^\s/])", "", command)


def _whole_runs(records: Sequence[Record]) -> Iterator[Record]:
    """The runs on a file's boards count as one. An unfinished one counts only if it is alone."""
    by_file: defaultdict[str, defaultdict[tuple[str, int], list[Record]]]
    by_file = defaultdict(lambda: defaultdict(list))
    for record in records:
        if record.get("file"):
            by_file[record["file"]][record["method"], record["repeat"]].append(record)
        else:
            yield record
    for file in sorted(by_file, key=in_natural_order):
        groups = by_file[file].values()
        merged = [_as_one(runs, runs[0]["cases"]) for runs in groups]
        finished = {run["method"] for run in merged if run["status"] != "partial"}
        yield from (
            run for run in merged if run["status"] != "partial" or run["method"] not in finished
        )


def _as_one(runs: list[Record], boards: int) -> Record:
    """One contender's runs on a file, as one that takes their sum and ends as the worst did."""
    runs = [run for run in runs if run["case"] is None] or runs
    worst = max(runs, key=lambda run: (run["wrong"], hit_a_limit(run), not solved(run)))
    if not solved(worst):
        return worst
    if worst["case"] is not None and len(runs) < boards:
        reason = f"it has been run on only {len(runs):,} of the file's {boards:,} boards"
        return worst | {"status": "partial", "seconds": None, "reason": reason}
    return worst | {"seconds": sum(run["seconds"] for run in runs)}
