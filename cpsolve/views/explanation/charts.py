"""One solution as a Gantt chart, as packed rectangles, and as the parts of its objective."""

from collections.abc import Iterator, Sequence
from string import ascii_letters, digits
from typing import NamedTuple
from xml.etree.ElementTree import Element

from cpsolve.core.exact import ratio
from cpsolve.core.text import decimal
from cpsolve.models.data import Values
from cpsolve.models.overview import Box, Machine, Overview
from cpsolve.solving.result import Result
from cpsolve.views.svg import FAINT, INK, RULE, add, canvas

_MOST_TILES, _MOST_CHARTS = 2000, 8
_SYMBOLS = ascii_letters.swapcase() + digits
_COLUMNS, _ROWS = 72, 24  # at most, in the terminal
_WIDTH, _LANE, _MARGIN, _AXIS = 640, 26, 84, 22  # in pixels
_MOST_KEYED = 26


class Tile(NamedTuple):
    """A rectangle, with y counted down from the top."""

    name: str
    group: int  # those of one group share a colour and a letter
    left: int
    right: int
    top: int
    bottom: int
    words: str  # where it lies


class Chart(NamedTuple):
    """Tiles in a frame. A schedule names its rows, and a packing is drawn to scale."""

    title: str
    tiles: Sequence[Tile]
    lanes: Sequence[str] = ()

    @property
    def frame(self) -> tuple[int, int, int, int]:
        """Its left, right, top and bottom."""
        _, _, lefts, rights, tops, bottoms, _ = zip(*self.tiles, strict=True)
        top, bottom = (0, len(self.lanes)) if self.lanes else (min(tops), max(bottoms))
        return min(lefts), max(rights), top, bottom

    @property
    def key(self) -> dict[str, str]:
        """For each letter, the name of its first tile."""
        earliest = sorted(self.tiles, key=lambda tile: (-tile.group, -tile.left))
        return dict(reversed({_symbol(tile): tile.name for tile in earliest}.items()))


def charts_of(overview: Overview, result: Result) -> list[Chart]:
    """Those that this result's solution gives."""
    if (values := _values(result)) is None:
        return []
    charts = [_gantt(overview.machines, values)]
    charts += (_packing(boxes, values) for boxes in overview.packings[:_MOST_CHARTS])
    return [chart for chart in charts if 0 < len(chart.tiles) <= _MOST_TILES]


def shares_of(overview: Overview, result: Result) -> list[tuple[str, str]]:
    """What each part of the objective comes to, with its source."""
    if not (result.answer and (in_model := result.answer.in_model)) or result.posed.question.counts:
        return []
    return [
        (decimal(ratio(part.value(in_model.values), in_model.denominator)), source)
        for source, part in overview.shares
    ]


def as_text(chart: Chart) -> Iterator[str]:
    """A letter for each tile, wherever it covers the middle of a character."""
    left, right, top, bottom = chart.frame
    wide, high = right - left, bottom - top
    if chart.lanes:
        columns, rows = wide * (_COLUMNS // wide) or _COLUMNS, high
    else:  # a character is about twice as high as it is wide
        shrink = max(1, 2 * wide / _COLUMNS, high / _ROWS)
        columns, rows = max(round(2 * wide / shrink), 1), max(round(high / shrink), 1)
    cells = [["·"] * columns for _ in range(rows)]
    for tile in chart.tiles:
        start, stop = (_nearest(x - left, columns, wide) for x in (tile.left, tile.right))
        for row in cells[slice(*(_nearest(y - top, rows, high) for y in (tile.top, tile.bottom)))]:
            row[start:stop] = _symbol(tile) * (stop - start)
    margin = max((len(lane) + 1 for lane in chart.lanes), default=0)
    for name, row in zip(chart.lanes or [""] * rows, cells, strict=True):
        yield name.ljust(margin) + "".join(row)
    yield " " * margin + f"{left} ".ljust(columns - len(str(right))) + str(right)


def key_in_words(chart: Chart) -> str:
    """What the letters stand for."""
    if len({tile.group for tile in chart.tiles}) > _MOST_KEYED:
        return ""
    is_by_jobs = len({tile.name for tile in chart.tiles}) > len(chart.key)
    key = ", ".join(f"{symbol} {name}" for symbol, name in chart.key.items())
    return f"A letter is a job, named here by its first task: {key}" if is_by_jobs else key


def as_svg(chart: Chart) -> Element:
    """The same in colour. Each tile tells its name and its place when it is pointed at."""
    left, right, top, bottom = chart.frame
    margin = _MARGIN if chart.lanes else 1
    across = _WIDTH / max(right - left, 0 if chart.lanes else 1.5 * (bottom - top))
    down = _LANE if chart.lanes else across
    wide, high = across * (right - left), down * (bottom - top)
    svg = canvas(margin + wide + 1, high + _AXIS, role="img", **{"aria-label": chart.title})
    add(svg, "rect", x=margin, y=0, width=wide, height=high, fill="none", stroke=RULE)
    small = {"fill": FAINT, "font_size": 12}
    for row, lane in enumerate(chart.lanes):
        add(svg, "text", "faint", lane, x=margin - 6, y=down * row + 17, text_anchor="end", **small)
    for x, time, anchor in ((margin, left, "start"), (margin + wide, right, "end")):
        add(svg, "text", "faint", time, x=x, y=high + 15, text_anchor=anchor, **small)
    for tile in chart.tiles:
        x, y = margin + across * (tile.left - left), down * (tile.top - top)
        width, height = across * (tile.right - tile.left), down * (tile.bottom - tile.top)
        group = add(svg, "g", "tile")
        add(group, "title", text=f"{tile.name}: {tile.words}")
        fill = f"hsl({tile.group * 137 % 360}, 60%, 75%)"  # the golden angle keeps hues apart
        add(group, "rect", x=x, y=y, width=width, height=height, fill=fill, stroke=INK)
        if min(width, height) >= 12:
            middle = {"x": x + width / 2, "y": y + height / 2 + 4}
            add(group, "text", "", _symbol(tile), fill=INK, font_size=12, **middle)
    return svg


def _values(result: Result) -> Values | None:
    return result.answer.in_model.values if result.answer and result.answer.in_model else None


def _gantt(machines: Sequence[Machine], values: Values) -> Chart:
    """Tasks that run at once, on a shared resource, each take the first row that is free."""
    lanes, tiles = list[str](), []
    for machine in machines:
        present = [task for task in machine.tasks if not task.span.absent.value(values)]
        times = [(task.span.start.value(values), task.span.end.value(values)) for task in present]
        free_from: list[int] = []
        for (start, end), task in sorted(zip(times, present, strict=True)):
            if start == end:
                continue
            row = next((at for at, free in enumerate(free_from) if free <= start), len(free_from))
            free_from[row : row + 1] = [end]
            top = len(lanes) + row
            tiles.append(Tile(task.name, task.job, start, end, top, top + 1, f"{start} to {end}"))
        lanes += [machine.name, *[""] * (len(free_from) - 1)]
    return Chart("The schedule", tiles, lanes)


def _packing(boxes: Sequence[Box], values: Values) -> Chart:
    tiles = []
    for group, (name, x, y) in enumerate(boxes):
        left, right, low, high = (end.value(values) for end in (x.start, x.end, y.start, y.end))
        if left < right and low < high and not (x.absent.value(values) or y.absent.value(values)):
            words = f"{right - left} × {high - low} at ({left}, {low})"
            tiles.append(Tile(name, group, left, right, -high, -low, words))
    return Chart("The packing", tiles)


def _symbol(tile: Tile) -> str:
    return _SYMBOLS[tile.group % len(_SYMBOLS)]


def _nearest(offset: int, cells: int, length: int) -> int:
    """The boundary between cells that is nearest to this offset."""
    return (2 * offset * cells + length) // (2 * length)
