"""A sweep's plots, as PNG. Each contender has its own colour and marker, the same in every plot."""

import io
import math
import warnings
from itertools import cycle
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, NullLocator

from cpsolve.core.text import printable, shorten
from cpsolve.core.types import Shape
from cpsolve.jobs.bench.summary import Series, Summary, hit_a_limit, solved

# Okabe and Ito's palette, which people with colour blindness can tell apart, less its yellow.
_LOOKS = {
    "bitmask": ("#E69F00", "o"),
    "bitmask-fast": ("#D55E00", "s"),
    "cpsat": ("#0072B2", "^"),
    "cpsat-pairs": ("#56B4E9", "v"),
    "cpsat-strips": ("#56B4E9", "v"),
    "mip": ("#CC79A7", "D"),
    "networkx": ("#8A7B66", "P"),
    "flow": ("#009E73", "h"),
}
_SPARE_LOOKS = (
    ("#222222", "p"),
    ("#7B3FA0", "*"),
    ("#A01030", "<"),
    ("#607080", ">"),
    ("#5A7000", "d"),
)
_STYLE: Any = {
    "text.parse_math": False,  # a program's name is not TeX
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "grid.color": "#e6e6e6",
    "font.size": 10,
}


def scaling(summary: Summary, limit: float) -> bytes:
    """Median time against size, with a band from the quickest run to the slowest."""
    count = len(summary.series)
    columns = min(count, 2)
    rows = math.ceil(count / columns)
    with rc_context(_STYLE):
        figure = Figure(figsize=(3 + 5.8 * columns, 4.8 * rows), layout="constrained")
        for index, series in enumerate(summary.series, 1):
            axes = figure.add_subplot(rows, columns, index)
            axes.set_title(f"{summary.problem}: {series.name}")
            _draw_series(axes, series, _styles(summary), limit)
        ranges = [axes.get_ylim() for axes in figure.axes]
        for axes in figure.axes:
            axes.set_ylim(min(low for low, _ in ranges), max(high for _, high in ranges))
        key = {"color": "#555", "linestyle": "none", "marker": "o", "markerfacecolor": "white"}
        extra = {"out of time or memory": Line2D([], [], **key)}  # type: ignore[arg-type]
        if any(record["status"] == "skipped" for record in summary.records):
            extra["(a line ends at its reach)"] = Line2D([], [], linestyle="none")
        if summary.wrong:
            extra["wrong"] = Line2D([], [], color="red", marker="x", linestyle="none")
        return _finish(figure, summary, extra)


def cactus(summary: Summary, limit: float) -> bytes:
    """How many runs each contender solves within a given time."""
    with rc_context(_STYLE):
        figure = Figure(figsize=(8.8, 4.8), layout="constrained")
        axes = figure.add_subplot()
        for name, style in _styles(summary).items():
            times = sorted(
                it["seconds"] for it in summary.records if it["method"] == name and solved(it)
            )
            axes.plot(range(1, len(times) + 1), times, markevery=max(len(times) // 25, 1), **style)
        total = len(summary.records) // len(summary.contenders)
        axes.set(xlabel=f"runs solved, of {total:,}", xlim=(0, total + 0.5))
        axes.set_title(f"{summary.problem}: runs solved within a time each")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        _time_axis(axes, limit, "time")
        return _finish(figure, summary, {})


def _styles(summary: Summary) -> dict[str, dict[str, Any]]:
    programs = {record["method"] for record in summary.records if record["program"]}
    styles, spare = {}, cycle(_SPARE_LOOKS)
    for name in summary.contenders:
        colour, marker = _LOOKS.get(name) or next(spare)
        line = {"linewidth": 1.6, "linestyle": "--" if name in programs else "-"}
        styles[name] = {"color": colour, "marker": marker, "markersize": 5, **line}
    return styles


def _positions(sizes: list[Shape]) -> dict[Shape, float]:
    """The side of a square with as many cells; shapes of one area are nudged apart."""
    positions: dict[Shape, float] = {}
    last = 0.0
    for rows, columns in sizes:
        side = math.sqrt(rows * columns)
        positions[rows, columns] = last = side if side > last else last * 1.08
    return positions


def _draw_series(
    axes: Axes, series: Series, styles: dict[str, dict[str, Any]], limit: float
) -> None:
    at = _positions(series.sizes)
    stacked = dict.fromkeys(at, 0)  # marks above the limit, so that none hides another
    for name, style in styles.items():
        points, colour = series.points[name], style["color"]
        medians = [it.median or math.nan for it in points.values()]  # a gap breaks the line
        spans = [
            (it.times[0], it.times[-1] if it.complete else limit) if it.median else (math.nan,) * 2
            for it in points.values()
        ]
        axes.plot(list(at.values()), medians, **style)
        low, high = zip(*spans, strict=True)
        axes.fill_between(list(at.values()), low, high, color=colour, alpha=0.18, linewidth=0)
        for index, (size, point) in enumerate(points.items()):
            if point.trouble == "wrong" or any(map(hit_a_limit, point.runs)):
                stacked[size] += 1
                x, y = at[size], limit * 1.5 ** stacked[size]
                axes.plot(x, y, **style)[0].set(markerfacecolor="white", markersize=7)
                if point.trouble == "wrong":
                    axes.plot(x, y, color="red", marker="x", markersize=10)
                elif index and point.median is None:
                    before = at[series.sizes[index - 1]], medians[index - 1]
                    axes.plot(
                        [before[0], x], [before[1], y], color=colour, linestyle=":", linewidth=1
                    )
    _size_axis(axes, at)
    _time_axis(axes, limit, "median time (band: quickest to slowest run)")


def _size_axis(axes: Axes, at: dict[Shape, float]) -> None:
    square, least, most = (
        all(rows == columns for rows, columns in at),
        min(at.values()),
        max(at.values()),
    )
    span = max(math.log(most / least), 0.1)
    ticks: dict[float, str] = {}
    for (rows, columns), x in at.items():  # leave out the labels that would run into another
        label = str(rows) if square else f"{rows}×{columns}"
        if not ticks or math.log(x / max(ticks)) > span * (len(label) + 1) / 70:
            ticks[x] = label
    axes.set_xscale("log")
    axes.set_xlim(least / math.exp(span / 25), most * math.exp(span / 25))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("cells a side" if square else "board size, by its cells")


def _time_axis(axes: Axes, limit: float, label: str) -> None:
    axes.update_datalim(
        [(axes.get_xlim()[0], limit / 10), (axes.get_xlim()[0], limit)], updatex=False
    )
    axes.axhline(limit, color="#777", linewidth=0.9, linestyle=(0, (5, 4)))
    axes.annotate(
        "time limit",
        (0.01, limit / 1.15),
        xycoords=("axes fraction", "data"),
        va="top",
        color="#555",
        size=9,
    )
    axes.set(yscale="log", ylabel=label)
    low, high = axes.dataLim.intervaly
    axes.set_ylim(max(low, 1e-6) / 2, high * 2)
    axes.yaxis.set_major_formatter(
        FuncFormatter(lambda it, _: f"{it:g} s" if it >= 1 else f"{it * 1000:g} ms")
    )
    axes.yaxis.set_minor_formatter(NullFormatter())


def _finish(figure: Figure, summary: Summary, extra: dict[str, Line2D]) -> bytes:
    handles = [Line2D([], [], **style) for style in _styles(summary).values()]
    # The leading blank keeps matplotlib from hiding a name that starts with an underscore.
    labels = [f" {shorten(printable(it), 32)}" for it in (*summary.contenders, *extra)]
    figure.legend([*handles, *extra.values()], labels, loc="outside right upper", frameon=False)
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page and the CSV have the name
        figure.savefig(file, format="png", dpi=130)
    return file.getvalue()
