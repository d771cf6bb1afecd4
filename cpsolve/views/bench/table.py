"""A sweep's summary as tables: in the terminal and in Markdown."""

import re

from rich.console import Console

from cpsolve.core.text import printable
from cpsolve.jobs.bench.summary import Summary
from cpsolve.views.bench import words
from cpsolve.views.bench.grid import Grid, grid_of
from cpsolve.views.terminal import print_table, table, text


def print_summary(out: Console, summary: Summary, folder: str) -> None:
    """Any wrong runs, a table for each series, and the caveats. `folder` is "" if none is kept."""
    for fault, saved in words.wrong_runs(summary):
        out.print(text(fault + _where(folder, saved), "bold red"))
    for series in summary.series:
        if summary.wrong or series is not summary.series[0]:
            out.print()
        out.print(text(words.title(summary, series), "bold"))
        for part in grid_of(summary, series).split(out.width):
            _print_grid(out, part)
        for stop, saved in words.stops(summary, series):
            out.print(text(stop + _where(folder, saved), "dim"))
        out.print(text(words.lead(summary, series)))
    out.print()
    for refusal in words.refusals(summary):
        out.print(text(refusal, "yellow"))
    for caveat in words.caveats(summary):
        out.print(text(caveat, "dim"))


def markdown(summary: Summary) -> bytes:
    """The contents of `summary.md`: any wrong runs, a table for each series, and the caveats."""

    def inert(raw: str) -> str:
        return re.sub(r"[\\`*_|<>\[\]#&$~@!]|^[-+]", r"\\\g<0>", printable(raw))

    lines = [f"{inert(fault)}\n" for fault, _ in words.wrong_runs(summary)]
    for series in summary.series:
        grid = grid_of(summary, series)
        head, *body = (
            f"| {' | '.join(map(inert, row))} |" for row in (grid.head, *grid.body, *grid.foot)
        )
        rule = "|---|" + "---:|" * len(grid.head[1:])
        lines += [f"**{inert(words.title(summary, series))}**", "", head, rule, *body, ""]
        lines += [*(f"- {inert(stop)}" for stop, _ in words.stops(summary, series)), ""]
    notes = (*words.refusals(summary), *words.caveats(summary))
    return "\n".join([*lines, *(f"- {inert(note)}" for note in notes), ""]).encode()


def _where(folder: str, saved: str) -> str:
    return f" (saved as {folder}/{saved})" if folder and saved else ""


def _print_grid(out: Console, grid: Grid) -> None:
    corner, *names = grid.head
    made = table(corner, *(f">{name}" for name in names))
    for row, leader in zip(grid.body, grid.leaders, strict=True):
        made.add_row(
            *(text(cell, "bold green" if at == leader else "") for at, cell in enumerate(row))
        )
    for row in grid.foot:
        made.add_row(*map(text, row), style="bold")
    print_table(out, made)
