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

from cpsolve.core.grid import Shape
from cpsolve.core.text import printable, shorten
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
        key = {"color": "#555", "linestyle": "none", "marker": "o", "markerfacecolor": "white"}
        extra = {"out of time or memory": Line2D([], [], **key)}  # type: ignore[arg-type]
        if any(record["status"] == "skipped" for record in summary.records):
            extra["a line ends at its reach"] = Line2D([], [], linestyle="none")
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


def _side(size: Shape) -> float:
    return math.sqrt(size[0] * size[1])


def _draw_series(
    axes: Axes, series: Series, styles: dict[str, dict[str, Any]], limit: float
) -> None:
    stacked = dict.fromkeys(series.sizes, 0)  # marks above the limit, so that none hides another
    for name, style in styles.items():
        timed = {
            _side(size): it for size, it in series.points[name].items() if it.median is not None
        }
        axes.plot(list(timed), [it.median for it in timed.values()], **style)  # type: ignore[arg-type]
        low, high = ([it.times[end] for it in timed.values()] for end in (0, -1))
        axes.fill_between(list(timed), low, high, color=style["color"], alpha=0.18, linewidth=0)
        for size, point in series.points[name].items():
            if point.trouble == "wrong" or any(map(hit_a_limit, point.runs)):
                stacked[size] += 1
                at = (_side(size), limit * 1.5 ** stacked[size])
                axes.plot(*at, **style)[0].set(markerfacecolor="white", markersize=7)
                if point.trouble == "wrong":
                    axes.plot(*at, color="red", marker="x", markersize=10)
                before = [side for side in timed if side < at[0]]
                if before and point.median is None and point.trouble != "wrong":
                    line = [before[-1], at[0]], [timed[before[-1]].median or 0, at[1]]
                    axes.plot(*line, color=style["color"], linestyle=":", linewidth=1, zorder=1)
    _size_axis(axes, series.sizes)
    _time_axis(axes, limit, "median time (band: quickest to slowest run)")


def _size_axis(axes: Axes, sizes: list[Shape]) -> None:
    square = all(rows == columns for rows, columns in sizes)
    span = max(math.log(_side(sizes[-1]) / _side(sizes[0])), 0.1)
    ticks: dict[float, str] = {}
    for size in sizes:  # leave out the labels that would run into the one before
        label = str(size[0]) if square else f"{size[0]}×{size[1]}"
        if not ticks or math.log(_side(size) / max(ticks)) > span * (len(label) + 1) / 70:
            ticks[_side(size)] = label
    axes.set_xscale("log")
    axes.set_xlim(_side(sizes[0]) / math.exp(span / 25), _side(sizes[-1]) * math.exp(span / 25))
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("cells a side" if square else "board size, by its cells")


def _time_axis(axes: Axes, limit: float, label: str) -> None:
    axes.axhline(limit, color="#777", linewidth=0.9, linestyle=(0, (5, 4)))
    axes.annotate(
        "time limit",
        (0.01, limit),
        xycoords=("axes fraction", "data"),
        va="bottom",
        color="#555",
        size=9,
    )
    axes.set(yscale="log", ylabel=label)
    low, high = axes.dataLim.intervaly
    axes.set_ylim(min(max(low, 1e-6), limit / 10) / 2, max(high, limit) * 2)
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
