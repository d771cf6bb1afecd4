"""A finished sweep, as Python's users get it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import escape

from cpsolve.core.text import printable
from cpsolve.jobs.bench.summary import Summary
from cpsolve.views.bench import words
from cpsolve.views.bench.grid import grid_of
from cpsolve.views.bench.report import can_plot
from cpsolve.views.bench.spreadsheet import flat
from cpsolve.views.bench.table import print_summary
from cpsolve.views.notebook import printed
from cpsolve.views.pages import render


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """A finished sweep. It prints as the command's tables, and a notebook adds the plot."""

    summary: Summary
    time_limit: float
    out: Path | None

    @property
    def records(self) -> list[dict[str, Any]]:
        """The rows of `results.csv`, ready for a data frame."""
        return flat(self.summary)

    def __repr__(self) -> str:
        return printed(lambda out: print_summary(out, self.summary, str(self.out or "")))

    def _repr_svg_(self) -> str | None:
        if not can_plot():
            return None
        from cpsolve.views.bench.plots import leading_svg

        drawn = leading_svg(self.summary, self.time_limit)
        return drawn[drawn.index("<svg") :]

    def _repr_html_(self) -> str:
        summary = self.summary
        parts = [*(_said(fault) for fault, _ in words.wrong_runs(summary)), self._repr_svg_() or ""]
        for series in summary.series:
            parts.append(_said(f"{words.title(summary, series)}. {words.lead(summary, series)}"))
            parts.append(
                render("sweep.html", summary=summary, series=series, words=words, grid_of=grid_of)
            )
        notes = (*words.refusals(summary), *words.caveats(summary))
        return "".join([*parts, *map(_said, notes)])


def _said(text: str) -> str:
    return f'<p class="tex2jax_ignore mathjax_ignore">{escape(printable(text))}</p>'
