"""A sweep's summary in the terminal."""

from rich.console import Console

from cpsolve.jobs.bench.summary import Series, Summary
from cpsolve.views.bench import words
from cpsolve.views.terminal import print_table, shape, table, text


def print_summary(out: Console, summary: Summary, folder: str) -> None:
    for fault, saved in words.wrong_runs(summary):
        out.print(text(f"{fault} (saved as {folder}/{saved})", "bold red"))
    for series in summary.series:
        if summary.wrong or series is not summary.series[0]:
            out.print()
        out.print(text(f"{summary.problem}, {series.name}: median time", "bold"))
        for contenders in _fitting(list(summary.contenders), out.width):
            _print_columns(out, series, contenders)
        out.print(text(words.lead(series)))
    out.print()
    for caveat in words.caveats(summary):
        out.print(text(caveat, "dim"))


def _fitting(contenders: list[str], width: int) -> list[list[str]]:
    """The columns, in as many tables as the terminal's width needs."""
    tables: list[list[str]] = [[]]
    for name in contenders:
        if tables[-1] and 15 + sum(max(len(it), 8) + 2 for it in (*tables[-1], name)) > width:
            tables.append([])
        tables[-1].append(name)
    return tables


def _print_columns(out: Console, series: Series, contenders: list[str]) -> None:
    made = table("size", *(f">{name}" for name in contenders))
    for size in series.sizes:
        cells = (
            text(words.cell(series.points[it][size]), "bold green" * (it == series.leader(size)))
            for it in contenders
        )
        made.add_row(shape(size), *cells)
    made.add_row("largest solved", *(words.largest(series, it) for it in contenders), style="bold")
    print_table(out, made)
