"""A spectrum as a table and a bar chart, and marginals as a table and a heat map."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from math import log10
from xml.etree.ElementTree import Element

from rich.console import Console
from rich.table import Table

from cpsolve.core.exact import Number
from cpsolve.core.text import decimal
from cpsolve.jobs.surveys import Marginals
from cpsolve.views.figure_svg import Scene
from cpsolve.views.svg import BLUE, FAINT, add, canvas
from cpsolve.views.terminal import number, print_table, table, text

_MOST_BARS = 80
_WIDTH, _HEIGHT, _LEFT, _TOP = 420, 160, 24, 24
_STEEP = 1000  # the ratio of the tallest bar to the shortest, from which heights are logarithms


def print_spectrum(out: Console, spectrum: Mapping[Number, int]) -> None:
    """A line for each value of the objective."""
    made, total = table(">objective", ">solutions", ">share"), sum(spectrum.values())
    for value, ways in spectrum.items():
        made.add_row(decimal(value), decimal(ways), share(ways, total))
    _print(out, made if total else None)


def print_marginals(out: Console, marginals: Marginals) -> None:
    """A line for each value of each decision."""
    made = table("decision", ">value", ">solutions", ">share")
    for key, counts in marginals.items():
        total = sum(counts.values())
        for value, ways in counts.items():
            made.add_row(text(marginals.names[key]), str(value), decimal(ways), share(ways, total))
    _print(out, made if made.row_count or not marginals else None)


def _print(out: Console, made: Table | None) -> None:
    if made:
        print_table(out, made)
    else:
        out.print("There is no solution.")


def share(ways: int, total: int) -> str:
    """A percentage that says 0% or 100% only if that is exact.

    >>> share(1, 3), share(1, 10**9), share(10**9 - 1, 10**9), share(0, 5)
    ('33%', '<1%', '>99%', '0%')
    """
    percent = round(Fraction(100 * ways, total))
    if percent in (0, 100) and ways not in (0, total):
        return ">99%" if percent else "<1%"
    return f"{percent}%"


def spectrum_element(spectrum: Mapping[Number, int]) -> Element:
    """A bar for each value, or if there are too many, for each of some equal ranges of values."""
    low, high = min(spectrum), max(spectrum)
    values = sorted(spectrum)
    step = max(
        min((b - a for a, b in pairwise(values)), default=1), Fraction(high - low) / _MOST_BARS
    )
    bars, firsts, lasts = Counter[int](), dict[int, Number](), dict[int, Number]()
    for value in values:
        bar = int((value - low) // step)
        bars[bar] += spectrum[value]
        firsts.setdefault(bar, value)
        lasts[bar] = value
    most, width = max(bars.values()), _WIDTH / (max(bars) + 1)
    is_steep = most >= _STEEP * min(bars.values())
    root, faint = canvas(_LEFT + _WIDTH + 24, _TOP + _HEIGHT + 42), {"font_size": 12, "fill": FAINT}
    title = f"solutions, up to {number(most, 16)}" + (
        ", on a logarithmic scale" if is_steep else ""
    )
    axis = "objective" if firsts == lasts else "objective; a bar holds a range, from its label up"
    add(root, "text", "faint", title, x=_LEFT, y=14, text_anchor="start", **faint)
    add(root, "text", "faint", axis, x=_LEFT + _WIDTH / 2, y=_TOP + _HEIGHT + 36, **faint)
    last_tick, end = -float("inf"), _LEFT + max(bars) * width
    for bar, ways in bars.items():
        height = max(_HEIGHT * (log10(2 * ways) / log10(2 * most) if is_steep else ways / most), 1)
        x, label = _LEFT + bar * width, number(firsts[bar], 12)
        box = {"x": f"{x + 0.1 * width:.1f}", "y": f"{_TOP + _HEIGHT - height:.1f}"}
        drawn = add(
            root,
            "rect",
            "piece",
            **box,
            width=f"{0.8 * width:.1f}",
            height=f"{height:.1f}",
            fill=BLUE,
        )
        among = label if firsts[bar] == lasts[bar] else f"{label} to {number(lasts[bar], 12)}"
        add(drawn, "title", text=f"{among}: {number(ways, 60)}")
        room = 8 * len(label) + 12
        if x == end or min(x - last_tick, end - x) >= room:  # an optimum is at one of the ends
            add(
                root,
                "text",
                "faint",
                label,
                x=f"{x + width / 2:.1f}",
                y=_TOP + _HEIGHT + 16,
                **faint,
            )
            last_tick = x
    return root


def heat_element(marginals: Marginals) -> tuple[Element, str] | None:
    """The heat map and what its numbers are; None if there is no figure or no solution."""
    figure = marginals.figure
    if figure is None or not figure.drawable or not any(marginals.values()):
        return None
    drawn = {key: counts for key, counts in marginals.items() if key in figure.covers}
    total, values = sum(next(iter(marginals.values())).values()), set[int]().union(*drawn.values())
    if values <= {0, 1}:
        heat = {
            key: (own.get(1, 0) / total, share(own.get(1, 0), total)) for key, own in drawn.items()
        }
        words = "the share that make each choice, darker where it is larger"
    else:
        means = {
            key: sum(v * ways for v, ways in own.items()) / total for key, own in drawn.items()
        }
        low, span = min(values), max(values) - min(values) or 1
        heat = {key: ((mean - low) / span, f"{mean:.3g}") for key, mean in means.items()}
        words = "the mean value of each choice"
    return Scene(figure).heat_map(heat), f"{number(total)} in all; {words}"
