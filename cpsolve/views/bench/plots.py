"""A sweep's plots. Each contender has its own colour and marker, the same in every plot."""

import io
import math
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from colorsys import hls_to_rgb
from contextlib import contextmanager
from itertools import chain, count, cycle
from textwrap import fill
from typing import Any

from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, NullLocator

from cpsolve.core.text import printable, shared_start
from cpsolve.jobs.bench.summary import Point, Row, Series, Summary, hit_a_limit
from cpsolve.views.bench.grid import BEST, grid_of
from cpsolve.views.bench.words import title, tuned

# Okabe and Ito's palette, which people with colour blindness can tell apart, less its yellow.
_LOOKS = {
    "bitmask": ("#E69F00", "o"),
    "bitmask-fast": ("#D55E00", "s"),
    "cpsat": ("#0072B2", "^"),
    "cpsat-pairs": ("#56B4E9", "v"),
    "cpsat-strips": ("#56B4E9", "v"),
    "mip": ("#CC79A7", "D"),
    "networkx": ("#8A7B66", "P"),
    "flow": ("#009E73", "*"),
}
_SPARE_COLOURS = ("#9B5FC0", "#8B5A2B", "#7A9400", "#708090", "#00A8B5")  # seen on dark as well
_SPARE_MARKERS = "p<>d8H"  # none like the cross for a wrong run
# Stand-ins for the page's own colours, which follow the reader's light or dark mode.
_INK, _GRID, _PAPER = "#1c2430", "#e6e6e7", "#fffffe"
_OF_BEST: dict[str, Any] = {"color": _INK, "linewidth": 4, "alpha": 0.3, "marker": "_"}
_MOST_LABELS = 16
# In inches. A file is as wide as the line of a plain article, so its text keeps its size there.
_LINE_WIDTH, _NARROW_WIDTH, _PLOT_HEIGHT = 4.8, 3.8, 2.7
_STYLE: Any = {
    "text.parse_math": False,  # a program's name is not TeX
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "grid.color": _GRID,
    **dict.fromkeys(
        ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), _INK
    ),
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # publishers refuse the default Type 3
    "font.size": 9,
    "axes.titlesize": 9,
    "legend.fontsize": 8,
}


def files(summary: Summary, limit: float) -> dict[str, bytes]:
    """The scaling and cactus plots as PNG, SVG and PDF, by file name. `limit` is the time limit."""
    with _drawing():
        figures = {"scaling": _scaling(summary, limit), "cactus": _cactus(summary, limit)}
        return {
            f"{name}.{form}": _saved(figure, form)
            for name, figure in figures.items()
            for form in ("png", "svg", "pdf")
        }


def leading_svg(summary: Summary, limit: float) -> str:
    """The plot that says most, as the text of an SVG file: for whole models, the cactus plot."""
    with _drawing():
        plot = _cactus if summary.of_models else _scaling
        return _saved(plot(summary, limit), "svg").decode()


def inline(summary: Summary, limit: float, series: Series | None, narrow: bool = True) -> Markup:
    """One series, or else the cactus plot, narrow enough for a phone and in the page's colours."""
    with _drawing():
        if series:
            figure = _scaling(summary._replace(series=[series]), limit, narrow=True)
        else:
            figure = _cactus(summary, limit, narrow)
        drawn = _saved(figure, "svg", transparent=True).decode()
    drawn = re.sub(r"(?s)<metadata>.*?</metadata>", "", drawn[drawn.index("<svg") :])
    for colour, name in ((_INK, "ink"), (_GRID, "hole"), (_PAPER, "card")):
        drawn = drawn.replace(f": {colour}", f": var(--{name})")
    return Markup(drawn)  # matplotlib has escaped its text


@contextmanager
def _drawing() -> Iterator[None]:
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page and the CSV have the name
        yield


def _saved(figure: Figure, form: str, transparent: bool = False) -> bytes:
    figure.savefig(file := io.BytesIO(), format=form, dpi=220, transparent=transparent)
    return file.getvalue()


def _scaling(summary: Summary, limit: float, narrow: bool = False) -> Figure:
    """Median time against size, with a band from the quickest run to the slowest."""
    key: dict[str, Any] = {"linestyle": "none"}
    extra = {
        "out of time or memory": {**key, "color": _INK, "marker": "o", "markerfacecolor": _PAPER}
    }
    points = [
        point
        for series in summary.series
        for own in series.points.values()
        for point in own.values()
    ]
    runs = [run for point in points for run in point.runs]
    if not any(map(hit_a_limit, runs)):
        extra.clear()
    if any(run["wrong"] for run in runs):
        extra["failed, at its own time"] = {**key, "color": "red", "marker": "x"}
    columns = 1 if len(summary.series) <= 2 else 2
    rows = math.ceil(len(summary.series) / columns)
    drawn = {run["method"] for run in runs if run["status"] not in ("skipped", "partial")}
    for_file_names = 1.2 if summary.series[0].of_files else 0.0
    height = rows * (_PLOT_HEIGHT - 0.6 * (columns - 1) + for_file_names)
    figure = _figure(summary, drawn, extra, height, narrow)
    for index, series in enumerate(summary.series, 1):
        axes = figure.add_subplot(rows, columns, index)
        heading = title(summary, series) if columns == 1 else f"{summary.problem}, {series.name}"
        axes.set_title("" if narrow else fill(printable(heading), 56 if columns == 1 else 24))
        _draw_series(axes, summary, series, limit)
        if columns > 1:
            axes.set_ylabel("median time" if index % 2 else "")
    ranges = [axes.get_ylim() for axes in figure.axes]
    for axes in figure.axes:
        axes.set_ylim(min(low for low, _ in ranges), max(high for _, high in ranges))
    return figure


def _cactus(summary: Summary, limit: float, narrow: bool = False) -> Figure:
    """How many runs, or how many whole models, each contender solves within a given time."""
    times, total = {}, 0
    for name in summary.contenders:
        points = [point for series in summary.series for point in series.points[name].values()]
        if summary.of_models:
            times[name], total = _solved([point.median for point in points]), len(points)
        else:
            times[name] = _solved([time for point in points for time in point.times])
            total = max(total, sum(len(point.runs) for point in points))
    best = _solved(summary.series[0].best_medians().values()) if summary.of_models else []
    extra = {BEST: _OF_BEST} if best else {}
    drawn = [name for name in times if times[name]]
    figure = _figure(summary, drawn, extra, _PLOT_HEIGHT, narrow)
    axes, noun = figure.add_subplot(), "models" if summary.of_models else "runs"
    lines = [(best, _OF_BEST), *((times[name], style) for name, style in _styles(summary).items())]
    for own, style in lines:
        axes.plot(range(1, len(own) + 1), own, markevery=max(len(own) // 25, 1), **style)
    axes.set(xlabel=f"{noun} solved, of {total:,}", xlim=(0, total + 0.5))
    heading = f"{noun} solved within a time each"
    heading = heading.capitalize() if summary.of_models else f"{summary.problem}: {heading}"
    axes.set_title("" if narrow else printable(heading))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=6))
    _time_axis(axes, limit, "time")
    return figure


def _solved(times: Iterable[float | None]) -> list[float]:
    return sorted(time for time in times if time is not None)


def _figure(
    summary: Summary,
    drawn: Collection[str],
    extra: dict[str, dict[str, Any]],
    height: float,
    narrow: bool,
) -> Figure:
    """With this height for its plots, and under them a legend of those `drawn`."""
    styles = _styles(summary)
    named = {_in_legend(summary, name): style for name, style in styles.items() if name in drawn}
    named |= extra
    # Names are folded, not cut, so that no two read the same. A leading underscore would hide one.
    labels = [" " + fill(printable(name), 30, subsequent_indent=" ") for name in named]
    longest = max((len(line) for label in labels for line in label.split("\n")), default=0)
    columns = max((62 if narrow else 80) // (longest + 8), 1)  # by the letters that a line holds
    lines = math.ceil(sum(1 + label.count("\n") for label in labels) / columns)
    size = _NARROW_WIDTH if narrow else _LINE_WIDTH, height + 0.19 * lines
    figure = Figure(figsize=size, layout="constrained")
    handles = [Line2D([], [], **style) for style in named.values()]
    place: Any = "outside lower center"
    figure.legend(handles, labels, loc=place, ncols=columns, frameon=False, handletextpad=0.3)
    return figure


def _in_legend(summary: Summary, name: str) -> str:
    """A line that ends early must not seem to give out, if it was only run on less."""
    remarks = ["tuned"] if name in tuned(summary) else []
    points = (point for series in summary.series for point in series.points[name].values())
    if name in summary.series[0].disqualified:
        remarks.append("wrong")
    elif not all(point.runs for point in points):
        remarks.append("not run on all")
    return summary.heading(name) + (f" ({', '.join(remarks)})" if remarks else "")


def _styles(summary: Summary) -> dict[str, dict[str, Any]]:
    programs = {record["method"] for record in summary.records if record["program"]}
    # Steps of the golden angle never come back to a hue.
    more = (
        to_hex(hls_to_rgb((0.87 + step * 0.382) % 1, 0.42 + 0.08 * (step % 3), 0.55))
        for step in count()
    )
    styles, spare = {}, zip(chain(_SPARE_COLOURS, more), cycle(_SPARE_MARKERS), strict=False)
    for name in summary.contenders:
        colour, marker = _LOOKS.get(name) or next(spare)
        line = {"linewidth": 1.2, "linestyle": "--" if name in programs else "-"}
        styles[name] = {"color": colour, "marker": marker, "markersize": 4, **line}
    return styles


def _draw_series(axes: Axes, summary: Summary, series: Series, limit: float) -> None:
    at = _size_axis(axes, summary, series)
    stacked = dict.fromkeys(at, 0)  # marks above the limit, so that none hides another
    for name, style in _styles(summary).items():
        points, colour = series.points[name], style["color"]
        medians = [point.median or math.nan for point in points.values()]  # a gap breaks the line
        spans = [_time_range(point, limit) for point in points.values()]
        low, high = zip(*spans, strict=True)
        if series.of_files:  # one file does not lead to the next
            axes.plot(list(at.values()), medians, **style)[0].set(linestyle="none")
            axes.vlines(list(at.values()), low, high, color=colour, alpha=0.4)
        else:
            axes.plot(list(at.values()), medians, **style)
            axes.fill_between(list(at.values()), low, high, color=colour, alpha=0.18, linewidth=0)
        for index, (size, point) in enumerate(points.items()):
            for run in (run for run in point.runs if run["wrong"]):
                if took := (run["build_seconds"] or 0) + (run["solve_seconds"] or 0):
                    axes.plot(at[size], took, **style)
                    axes.plot(at[size], took, color="red", marker="x", markersize=10)
            if any(map(hit_a_limit, point.runs)):
                stacked[size] += 1
                x, y = at[size], limit * 1.3 ** stacked[size]
                axes.plot(x, y, **style)[0].set(markerfacecolor=_PAPER, markersize=5)
                if index and point.median is None and not series.of_files:
                    before = at[series.sizes[index - 1]], medians[index - 1]
                    axes.plot(
                        [before[0], x], [before[1], y], color=colour, linestyle=":", linewidth=1
                    )
    _time_axis(axes, limit, "median time, and its range")


def _time_range(point: Point, limit: float) -> tuple[float, float]:
    """From the quickest run to the slowest, or to the time limit if some were not solved."""
    if not point.median:
        return math.nan, math.nan
    return point.times[0], point.times[-1] if point.complete else limit


def _size_axis(axes: Axes, summary: Summary, series: Series) -> dict[Row, float]:
    """Where each row goes: squares by their sides, and other shapes or files in turn."""
    sizes = series.sizes
    at: dict[Row, float] = {
        size: size[0] for size in sizes if isinstance(size, tuple) and size[0] == size[1] > 0
    }
    if len(at) < len(sizes):
        at = {size: place for place, size in enumerate(sizes)}
        shown = sizes[:: math.ceil(len(sizes) / _MOST_LABELS)]
        names = [printable(summary.label(size)) for size in shown]
        shared = names[0].rfind("/", 0, shared_start(names)) + 1
        names = [name[shared:].removesuffix(".in") for name in names]
        labels = [name if len(name) <= 24 else f"{name[:11]}…{name[-12:]}" for name in names]
        axes.set_xticks([at[size] for size in shown], labels, rotation=90 if len(sizes) > 3 else 0)
        axes.set(xlim=(-0.5, len(sizes) - 0.5), xlabel=grid_of(summary, series).head[0])
        return at
    least, most = min(at.values()), max(at.values())
    span = max(math.log(most / least), 0.1)
    ticks: dict[float, str] = {}
    for x in at.values():  # leave out the labels that would run into another
        if not ticks or math.log(x / max(ticks)) > span * (len(str(x)) + 1) / 36:
            ticks[x] = str(x)
    axes.set_xscale("log")
    axes.set_xlim(least / math.exp(span / 25), most * math.exp(span / 25))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("cells a side" if "×" in summary.label(sizes[0]) else "size")
    return at


def _time_axis(axes: Axes, limit: float, label: str) -> None:
    axes.update_datalim(
        [(axes.get_xlim()[0], limit / 10), (axes.get_xlim()[0], limit)], updatex=False
    )
    axes.axhline(limit, color="#777", linewidth=0.9, linestyle=(0, (5, 4)))
    place: dict[str, Any] = {"xy": (0.01, limit / 1.15), "xycoords": ("axes fraction", "data")}
    axes.annotate(f"time limit, {limit:g} s", va="top", **place)
    axes.set(yscale="log", ylabel=label)
    low, high = axes.dataLim.intervaly
    axes.set_ylim(max(low, 1e-6) / 2, high * 2)
    axes.yaxis.set_major_formatter(
        FuncFormatter(
            lambda seconds, _: f"{seconds:g} s" if seconds >= 1 else f"{seconds * 1000:g} ms"
        )
    )
    axes.yaxis.set_minor_formatter(NullFormatter())
