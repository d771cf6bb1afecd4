"""What a sweep's records add up to."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from cpsolve.core.errors import Exit
from cpsolve.core.types import Shape
from cpsolve.jobs.bench.folder import Record


def solved(record: Record) -> bool:
    return record["seconds"] is not None and not record["wrong"]


def by_user(record: Record) -> bool:
    return bool(record["program"] or record.get("by_user"))


def hit_a_limit(record: Record) -> bool:
    return record["status"] in ("timeout", "feasible", "error") and not record["wrong"]


class Point(NamedTuple):
    """One contender's runs at one size."""

    runs: Sequence[Record]

    @property
    def times(self) -> list[float]:
        return sorted(run["seconds"] for run in self.runs if solved(run))

    @property
    def complete(self) -> bool:
        return len(self.times) == len(self.runs)

    @property
    def median(self) -> float | None:
        """Unsolved runs count as the slowest, so that failing never makes a method look quick."""
        middle = median(self.times + [math.inf] * (len(self.runs) - len(self.times)))
        return None if middle == math.inf else middle

    @property
    def trouble(self) -> str | None:
        """The worst thing that happened to a run."""
        if any(run["wrong"] for run in self.runs):
            return "wrong"
        statuses = {run["status"] for run in self.runs}
        words = {
            "timeout": "timeout",
            "feasible": "timeout",
            "error": "memory",
            "skipped": "skipped",
        }
        return next((word for status, word in words.items() if status in statuses), None)


class Series(NamedTuple):
    name: str
    points: dict[str, dict[Shape, Point]]  # by contender, then by size from the smallest

    @property
    def sizes(self) -> list[Shape]:
        return list(dict.fromkeys(size for own in self.points.values() for size in own))

    def largest_solved(self, contender: str) -> Shape | None:
        """The largest size at which every run was solved."""
        return next(
            (size for size, it in reversed(self.points[contender].items()) if it.complete), None
        )

    def leader(self, size: Shape) -> str | None:
        medians = {
            name: own[size].median
            for name, own in self.points.items()
            if own[size].median is not None and own[size].trouble != "wrong"
        }
        return min(medians, key=lambda name: medians[name] or 0, default=None)

    def lead_changes(self) -> list[tuple[Shape, str]]:
        """Each size at which a new contender has the lowest median."""
        changes: list[tuple[Shape, str]] = []
        for size in self.sizes:
            leader = self.leader(size)
            if leader and (not changes or changes[-1][1] != leader):
                changes.append((size, leader))
        return changes


class Summary(NamedTuple):
    problem: str
    contenders: Sequence[str]
    records: Sequence[Record]
    series: Sequence[Series]

    @property
    def wrong(self) -> list[Record]:
        return [record for record in self.records if record["wrong"]]

    @property
    def exit_code(self) -> Exit:
        if self.wrong:
            return Exit.WRONG if all(map(by_user, self.wrong)) else Exit.FAULT
        return Exit.OK if any(map(solved, self.records)) else Exit.NO_VERDICT


def summarise(problem: str, contenders: Sequence[str], records: Sequence[Record]) -> Summary:
    runs: defaultdict[str, defaultdict[tuple[str, Shape], list[Record]]] = defaultdict(
        lambda: defaultdict(list)
    )
    records = sorted(records, key=lambda it: (it["rows"] * it["columns"], it["rows"], it["board"]))
    for record in records:
        runs[record["series"]][record["method"], (record["rows"], record["columns"])].append(record)
    series = [
        Series(
            name,
            {
                it: {size: Point(found) for (who, size), found in own.items() if who == it}
                for it in contenders
            },
        )
        for name, own in runs.items()
    ]
    return Summary(problem, contenders, records, series)
