"""A figure as SVG, with a solution on it or a heat map."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from math import hypot
from typing import Any
from xml.etree.ElementTree import Element

from cpsolve.core.figure import Figure, Place
from cpsolve.core.types import Key
from cpsolve.views import layout
from cpsolve.views.layout import Point
from cpsolve.views.svg import BLUE, CELL, FAINT, INK, PAPER, RULE, add, canvas, cell_list

TRUE = "●"  # the mark of a choice that is made; that of an integer is its value
_RADIUS, _GAP = 16, 84
_WIDEST_UNSTRETCHED = 24  # half a vertex, where the closest stand 0.6 of a gap apart
_MOST_LABELLED_EDGES = 30
_WALL, _HOLE, _SHADE = "#4a5462", "#e4e8ee", "#ffe08a"
_ROUND = {"stroke_linecap": "round", "stroke_linejoin": "round"}

Marks = Mapping[Key, str]


class Scene:
    """A figure with a position for each of its places."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        longest = max(map(len, figure.labels.values()), default=0)
        if figure.headers:
            rows, columns = figure.headers
            self.cell_width = max(CELL, 9 * max(longest, *map(len, columns)) + 18)
            self.left = 8 + 9 * max(map(len, rows)) + (18 if figure.nouns else 0)
            self.top = 8 + (14 if columns[0] else 0) + (18 if figure.nouns else 0)
            self.at: dict[Any, Point] = {
                (r, c): (self.left + (c + 0.5) * self.cell_width, self.top + (r + 0.5) * CELL)
                for r, c in product(range(len(rows)), range(len(columns)))
            }
            self.half = self.cell_width / 2, CELL / 2
        else:
            self.half = max(_RADIUS, 4.5 * longest + 6), _RADIUS
            placed = layout.of_graph(list(figure.labels), figure.edges, _GAP)
            stretch = max(1, self.half[0] / _WIDEST_UNSTRETCHED)  # long labels need room across
            self.at = {
                place: (round(x * stretch) + self.half[0] + 16, y + 32)
                for place, (x, y) in placed.items()
            }

    def element(self, solutions: Sequence[Marks], for_page: bool = False) -> Element:
        """The instance with these solutions. A page shows one at a time, and points at places."""
        root = self._ground()
        for index, marks in enumerate(solutions):
            placed = cell_list(p for key in marks for p in self.figure.covers.get(key, ()))
            self._draw(add(root, "g", "solution", data_solution=index, data_placed=placed), marks)
        self._write_labels(root)
        if for_page:
            add(root, "g", "marks")
            self._add_targets(root)
        return root

    def heat_map(self, heat: Mapping[Key, tuple[float, str]]) -> Element:
        """Each choice as dark as its share, which is from 0 to 1, and with its text."""
        root, covers = self._ground(), self.figure.covers
        for key, (share, words) in heat.items():
            if len(places := covers.get(key, ())) == 1:
                box = self._box(places[0], 0.5)
                drawn = add(
                    root,
                    "rect",
                    "piece",
                    **box,
                    fill=BLUE,
                    fill_opacity=f"{0.6 * share:.2f}",
                    stroke_width=0,
                )
                x, y = self.at[places[0]]
                below = 4 if self.figure.headers and places[0] not in self.figure.labels else 20
                below += 0 if self.figure.headers else 9
                add(
                    root,
                    "text",
                    "label",
                    words,
                    x=x,
                    y=y + below,
                    font_size=11 if below > 4 else 13,
                    fill=INK,
                )
            elif places:
                stroke = {
                    "stroke_width": f"{1 + 9 * share:.1f}",
                    "stroke_opacity": f"{share**0.5:.2f}",
                }
                drawn = add(
                    root,
                    "path",
                    "heat",
                    d=self._line(places, 7),
                    fill="none",
                    stroke=BLUE,
                    **stroke,
                    **_ROUND,
                )
            if places:
                add(drawn, "title", text=f"{key}: {words}")
        self._write_labels(root)
        return root

    def outline(self, key: Key) -> str:
        """The path that shows a choice as made: a ring, a tile, or a line."""
        places = self.figure.covers[key]
        if len(places) > 1 and (self.figure.lines or not self.figure.headers):
            return self._line(places)
        (left, right), (top, bottom) = (
            (min(own), max(own)) for own in zip(*(self.at[place] for place in places), strict=True)
        )
        grow = -5 if self.figure.headers else 3
        across, down = self.half[0] + grow, self.half[1] + grow
        if len(places) == 1:
            return _rounded(left - across, top - down, left + across, top + down, down)
        if len(places) == ((right - left) / self.cell_width + 1) * ((bottom - top) / CELL + 1):
            return _rounded(left - across, top - down, right + across, bottom + down, 8)
        return self._edge_of(places)

    def spot(self, key: Key) -> Point:
        """Where an integer choice's value is written."""
        place = self.figure.covers[key][0]
        x, y = self.at[place]
        if not self.figure.headers:
            return x + self.half[0] + 4, y - _RADIUS + 2
        return (x + self.half[0] - 9, y + 20) if place in self.figure.labels else (x, y + 7)

    def _draw(self, parent: Element, marks: Marks) -> None:
        shown = {key: mark for key, mark in marks.items() if key in self.figure.covers}
        path = "".join(self.outline(key) for key, mark in shown.items() if mark == TRUE)
        add(
            parent,
            "path",
            "strip",
            d=path,
            fill=BLUE,
            fill_opacity=0.12,
            stroke=BLUE,
            stroke_width=3,
            **_ROUND,
        )
        for key, mark in shown.items():
            if mark not in (
                TRUE,
                self.figure.headers and self.figure.labels.get(self.figure.covers[key][0]),
            ):
                x, y = self.spot(key)
                add(
                    parent,
                    "text",
                    "value",
                    mark,
                    x=x,
                    y=y,
                    font_size=18,
                    font_weight=700,
                    fill=BLUE,
                )

    def _ground(self) -> Element:
        """The cells with their headers, or the edges and the vertices."""
        figure, (across, down) = self.figure, self.half
        right, bottom = (max(point[axis] for point in self.at.values()) for axis in (0, 1))
        rim = 8 if figure.headers else 18
        root = canvas(right + across + rim, bottom + down + rim)
        if figure.headers:
            self._write_headers(root, *figure.headers)
        for ends, label in figure.edges.items():
            if ends[0] != ends[1]:
                add(
                    root,
                    "path",
                    "road",
                    d=self._line(ends),
                    fill="none",
                    stroke=FAINT,
                    stroke_opacity=0.5,
                )
            if label and ends[0] != ends[1] and len(figure.edges) <= _MOST_LABELLED_EDGES:
                x, y = _between(self.at[ends[0]], self.at[ends[1]], 0.36, 13)
                add(
                    root,
                    "text",
                    "faint",
                    label,
                    x=f"{x:.0f}",
                    y=f"{y + 4:.0f}",
                    font_size=13,
                    fill=FAINT,
                )
        for place in (own for own in self.at if own not in figure.headings):
            kind, fill = ("shaded", _SHADE) if place in figure.shaded else ("free", PAPER)
            kind, fill = ("wall", _WALL) if place in figure.blocked else (kind, fill)
            kind, fill = ("hole", _HOLE) if place in figure.holes else (kind, fill)
            add(
                root,
                "rect",
                kind,
                **self._box(place, 0),
                fill=fill,
                stroke=RULE if figure.headers else FAINT,
            )
        for x, y in map(self.at.__getitem__, sorted(figure.holes)):
            cross = f"M{x - 6:g} {y - 6:g}l12 12m0 -12l-12 12"
            add(root, "path", "cross", d=cross, stroke=FAINT, stroke_width=1.5)
        return root

    def _write_headers(self, root: Element, rows: Sequence[str], columns: Sequence[str]) -> None:
        faint = {"font_size": 13, "fill": FAINT}
        for r, header in enumerate(rows):
            add(
                root,
                "text",
                "faint",
                header,
                x=self.left - 5,
                y=self.at[r, 0][1] + 4,
                text_anchor="end",
                **faint,
            )
        for c, header in enumerate(columns):
            add(root, "text", "faint", header, x=self.at[0, c][0], y=self.top - 6, **faint)
        if self.figure.nouns:
            row, column = self.figure.nouns
            x, y = self.left + len(columns) * self.half[0], self.top + len(rows) * self.half[1]
            add(root, "text", "faint", column, x=x, y=14, **faint)
            add(root, "text", "faint", row, transform=f"translate(13 {y:g}) rotate(-90)", **faint)

    def _write_labels(self, root: Element) -> None:
        for place, label in self.figure.labels.items():
            x, y = self.at[place]
            if place in self.figure.headings:
                add(root, "text", "faint", label, x=x, y=y + CELL / 2 - 6, font_size=13, fill=FAINT)
            else:
                add(root, "text", "label", label, x=x, y=y + 5, font_size=15, fill=INK)

    def _add_targets(self, root: Element) -> None:
        """A clear shape over each place, to point at and to focus."""
        targets = add(root, "g", "roving", data_columns=max(self.figure.shape[1], 1))
        for place in self.at:
            facts = self._facts(place)
            named = {"data_cells": cell_list([place]), "aria_label": facts, "data_facts": facts}
            add(targets, "rect", "cell", **self._box(place, 1.5), role="img", **named)

    def _facts(self, place: Any) -> str:
        is_written_on = self.figure.headers and place not in self.figure.headings
        written = self.figure.labels.get(place) if is_written_on else None
        return ": ".join(filter(None, [self.figure.name(place), written]))

    def _box(self, place: Place, inset: float, last: Place | None = None) -> dict[str, str]:
        """The rectangle of a place, or of all from there to the `last`."""
        (x, y), across, down = self.at[place], self.half[0] - inset, self.half[1] - inset
        right, bottom = self.at[place if last is None else last]
        box = {"x": x - across, "y": y - down}
        box |= {"width": right - x + 2 * across, "height": bottom - y + 2 * down}
        return {
            key: f"{value:g}"
            for key, value in (box if self.figure.headers else box | {"rx": down}).items()
        }

    def _line(self, places: Sequence[Place], gap: float = 0) -> str:
        """A line through places. In a graph it stops at their rims, and may have arrowheads."""
        path, figure = "", self.figure
        for one, other in pairwise(places):
            start, end = self.at[one], self.at[other]
            length = hypot(end[0] - start[0], end[1] - start[1]) or 1
            rim = (gap if figure.headers else self.half[0] + 2) / length
            # Arcs that run both ways between two vertices lie side by side.
            aside = 4 if figure.directed and (other, one) in figure.edges else 0
            points = [_between(start, end, share, aside) for share in (rim, 1 - rim)]
            path += "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*points[0], *points[1])
            if figure.directed:
                wings = [_between(start, end, 1 - rim - 9 / length, aside + way) for way in (-3, 3)]
                path += "L{:.0f} {:.0f}L{:.0f} {:.0f}L{:.0f} {:.0f}".format(
                    *wings[0], *wings[1], *points[1]
                )
        return path

    def _edge_of(self, cells: Sequence[Any]) -> str:
        """The outline of a tile that is no rectangle: each side that no other of its cells has."""
        path, (across, down) = "", self.half
        for (r, c), (dr, dc) in product(cells, ((-1, 0), (1, 0), (0, -1), (0, 1))):
            if (r + dr, c + dc) not in cells:
                x, y = self.at[r, c][0] + dc * across, self.at[r, c][1] + dr * down
                path += (
                    f"M{x - across:g} {y:g}h{2 * across:g}"
                    if dr
                    else f"M{x:g} {y - down:g}v{2 * down:g}"
                )
        return path


def _between(start: Point, end: Point, share: float, aside: float) -> Point:
    """The point this share of the way from one to the other, and so far to its right."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    unit = aside / (hypot(dx, dy) or 1)
    return start[0] + share * dx - unit * dy, start[1] + share * dy + unit * dx


def _rounded(left: float, top: float, right: float, bottom: float, radius: float) -> str:
    width, height, r = right - left - 2 * radius, bottom - top - 2 * radius, f"{radius:g}"
    turn = f"a{r} {r} 0 0 1"
    return (
        f"M{left + radius:g} {top:g}h{width:g}{turn} {r} {r}v{height:g}{turn} -{r} {r}"
        f"h-{width:g}{turn} -{r} -{r}v-{height:g}{turn} {r} -{r}z"
    )
