"""A sweep's table as plain cells, which the terminal, the page, Markdown and LaTeX each set."""

import math
from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from cpsolve.core.text import shorten
from cpsolve.jobs.bench.crosscheck import answer_of
from cpsolve.jobs.bench.summary import Point, Row, Series, Summary, solved
from cpsolve.views.explanation.words import bound
from cpsolve.views.terminal import duration

BEST = "best of all"


class Grid(NamedTuple):
    """Rows of text. The first column holds their labels."""

    head: list[str]
    body: list[list[str]]
    foot: list[list[str]]
    leaders: Sequence[int | None]  # for each row of the body, the column of the fastest

    def split(self, width: float, folded_at: float = math.inf) -> list["Grid"]:
        """Its columns in as many tables as it takes for each to fit this many characters."""
        columns = zip(self.head, *self.body, *self.foot, strict=True)
        widths = [min(max(map(len, column)), folded_at) + 2 for column in columns]
        tables: list[list[int]] = [[0]]
        for column in range(1, len(widths)):
            if len(tables[-1]) > 1 and sum(widths[kept] for kept in (*tables[-1], column)) > width:
                tables.append([0])
            tables[-1].append(column)
        return list(map(self.only, tables))

    def only(self, columns: list[int]) -> "Grid":
        """The table with just these columns."""

        def kept(row: list[str]) -> list[str]:
            return [row[column] for column in columns]

        leaders = [columns.index(at) if at in columns else None for at in self.leaders]
        return Grid(
            kept(self.head), list(map(kept, self.body)), list(map(kept, self.foot)), leaders
        )


def cell(point: Point) -> str:
    """A table's entry: the median time, starred if some runs were unsolved, or else the trouble."""
    if not point.runs:
        return "not run"
    if point.median is None or point.trouble in ("wrong", "failed"):
        return "–" if point.trouble == "skipped" else str(point.trouble)
    return duration(point.median) + ("" if point.complete else "*")


def grid_of(summary: Summary, series: Series) -> Grid:
    """A row for each size or file, a column for each contender, and below what each solved."""
    names = summary.contenders
    head = ["file" if series.of_files else "size", *map(summary.heading, names)]
    body = [
        [summary.label(row), *(cell(series.points[name][row]) for name in names)]
        for row in series.sizes
    ]
    fastest = map(series.leader, series.sizes)
    leaders = [None if name is None else 1 + names.index(name) for name in fastest]
    if summary.of_models:
        return _of_models(summary, series, Grid(head, body, [], leaders))
    if series.of_files:
        ran = ([point for point in series.points[name].values() if point.runs] for name in names)
        counts = (f"{sum(point.complete for point in own)} of {len(own)}" for own in ran)
        return Grid(head, body, [["solved", *counts]], leaders)
    largest = (_largest(summary, series, name) for name in names)
    grid = Grid(head, body, [["largest solved", *largest]], leaders)
    return _of_formulations(series, grid) if summary.of_formulations else grid


def _of_formulations(series: Series, plain: Grid) -> Grid:
    """The same with each model's size and LP bound beside its time, and the answer."""

    def widened(row: list[str], besides: Iterable[Sequence[str]], last: str) -> list[str]:
        pairs = zip(row[1:], besides, strict=False)
        return [row[0], *(cell for time, beside in pairs for cell in (time, *beside)), last]

    body = [
        widened(
            row,
            (_size_and_bound(own[size]) for own in series.points.values()),
            _answer(series, size),
        )
        for row, size in zip(plain.body, series.sizes, strict=True)
    ]
    head = widened(plain.head, repeat(("model", "LP bound")), "answer")
    foot = [widened(row, repeat(("", "")), "") for row in plain.foot]
    return Grid(head, body, foot, [at and 3 * at - 2 for at in plain.leaders])


def _size_and_bound(point: Point) -> tuple[str, str]:
    run = min(point.runs, key=itemgetter("seed"), default={})
    counts = (run.get("size") or {}).values()
    return " / ".join(f"{count:,}" for count in counts), bound(run.get("relaxation"))


def _answer(series: Series, size: Row) -> str:
    firsts = (
        min(own[size].runs, key=itemgetter("seed"))
        for own in series.points.values()
        if own[size].runs
    )
    return next((shorten(answer_of(run), 24) for run in firsts if solved(run)), "unknown")


def _largest(summary: Summary, series: Series, name: str) -> str:
    """With a mark if it was not run on the next size, and so has not given out there."""
    if (size := series.largest_solved(name)) is None:
        return "none"
    beyond = series.sizes[series.sizes.index(size) + 1 :]
    is_untried = bool(beyond) and not series.points[name][beyond[0]].runs
    return f"≥ {summary.label(size)}" if is_untried else summary.label(size)


def _of_models(summary: Summary, series: Series, plain: Grid) -> Grid:
    """The same with each model's answer, the best of all methods, and the penalised mean times."""
    best = series.best_medians()
    columns = [series.medians(name) for name in summary.contenders] + [best]
    solved = (f"{sum(time is not None for time in own.values())} of {len(own)}" for own in columns)
    means = (
        duration(summary.par2(own.values())) if len(own) == len(series.sizes) else "not on all"
        for own in columns
    )
    body = [
        [*row, duration(best.get(model)) or "none", shorten(series.answer(model), 24)]
        for row, model in zip(plain.body, series.sizes, strict=True)
    ]
    foot = [["solved", *solved, ""], ["PAR-2", *means, ""]]
    return Grid(["model", *plain.head[1:], BEST, "answer"], body, foot, plain.leaders)
