"""A board as SVG: a figure's grid, with the pieces, strips and proof of a picture on it."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, tostring

from cpsolve.core.figure import Figure
from cpsolve.core.picture import Link, Picture
from cpsolve.core.types import Cell
from cpsolve.views.figure_svg import Scene
from cpsolve.views.svg import BLUE, FAINT, INK, ORANGE, PAPER, add, canvas, cell_list

_DESCRIBED = {".": "free", "O": "free", "x": "unusable", "#": "a wall"}


class BoardScene(Scene):
    """The grid that a picture is drawn on. Its cells stay square, and long numbers shrink."""

    def __init__(self, picture: Picture) -> None:
        super().__init__(replace(Figure.of_board(picture), labels={}))
        self.picture = picture

    def drawn(self, solutions: Sequence[Picture] | None = None) -> Element:
        """The board with its solution and certificate, as an `svg` element.

        For a page, give the `solutions` that the methods found. It shows one of them at a time.
        """
        root, picture = self._ground(), self.picture
        proof = add(root, "g", "proof")
        for link in picture.links:
            self._draw_link(proof, link)
        for x, y in map(self.at.__getitem__, picture.labels if picture.links else ()):
            add(proof, "circle", "free", cx=x, cy=y, r=12, fill=PAPER)  # or bands strike them out
        for index, solution in enumerate(solutions or [picture]):
            placed = [cell for cell in self.at if solution.rows[cell[0]][cell[1]] == "O"]
            group = add(root, "g", "solution", data_solution=index, data_placed=cell_list(placed))
            self._draw_solution(group, solution, placed)
        self._write_numbers(root)
        if solutions is not None:
            add(root, "g", "marks")
            self._add_targets(root)
        return root

    def mark_spot(self, cell: Cell) -> tuple[float, float, int]:
        """Where a step's glyph goes on a cell, and its size. It makes way for a label."""
        x, y = self.at[cell]
        return (x + 14, y + 19, 18) if self.picture.labels else (x, y + 10, 30)

    def _draw_solution(self, parent: Element, solution: Picture, placed: list[Cell]) -> None:
        outline = {"fill": BLUE, "fill_opacity": 0.07, "stroke": BLUE, "stroke_width": 2.5}
        for first, last in solution.strips:
            add(parent, "rect", "strip", **self._box(first, 3.5, last), rx=8, **outline)
        for cell in placed:
            x, y = self.at[cell]
            if cell in solution.labels:  # a ring, so that its weight still shows
                ring = {"fill": PAPER, "stroke": BLUE, "stroke_width": 3}
                add(parent, "circle", "ring", cx=x, cy=y, r=16, **ring)
            else:
                add(parent, "circle", "piece", cx=x, cy=y, r=12, fill=BLUE)

    def _draw_link(self, parent: Element, link: Link) -> None:
        """A band through cells of which a solution can use only one."""
        centres = [self.at[cell] for cell in link.cells]
        points = " ".join(f"{x:g},{y:g}" for x, y in (*centres, centres[0]))
        line = {"points": points, "fill": "none", "stroke": ORANGE}
        line |= {"stroke_linecap": "round", "stroke_linejoin": "round"}
        add(parent, "polyline", "link", stroke_width=32, stroke_opacity=0.16, **line)
        add(parent, "polyline", "link", stroke_width=2.5, **line)
        for x, y in centres:
            add(parent, "circle", "knot", cx=x, cy=y, r=3.5, fill=ORANGE)

    def _write_numbers(self, root: Element) -> None:
        picture, prices = self.picture, add(root, "g", "proof")
        for cell, label in picture.labels.items():
            (x, y), size = self.at[cell], min(20, 44 / len(label))
            y += 2 if picture.prices else size * 0.35
            add(root, "text", "label", label, x=x, y=y, font_size=f"{size:.3g}", fill=INK)
        for cell, price in picture.prices.items():
            (x, y), digits = self.at[cell], str(price)
            shown = digits if len(digits) <= 5 else f"{digits[0]}.{digits[1]}e{len(digits) - 1}"
            font = {"font_size": 11 if len(shown) <= 4 else 9, "font_weight": 600}
            add(prices, "text", "price", shown, x=x, y=y + 15, fill=ORANGE, **font)

    def _facts(self, place: Any) -> str:
        picture, (row, column) = self.picture, place
        facts = [picture.labels.get(place)]
        facts.append(None if picture.strips else _DESCRIBED[picture.rows[row][column]])
        facts.append(f"price {picture.prices[place]}" if place in picture.prices else None)
        return f"Cell {place}: {', '.join(filter(None, facts))}"


def has_cut_prices(picture: Picture) -> bool:
    """Whether some price is too long for its cell, and so is drawn with two digits only."""
    return any(price >= 10**5 for price in picture.prices.values())


def standalone(picture: Picture, notes: Sequence[str] = (), board: Element | None = None) -> str:
    """The board with its caption and its proof, as a file. Notes go below, in a fixed font.

    Another drawing may be given to take the `board`'s place.
    """
    if board is None:
        board = BoardScene(picture).drawn() if picture.rows else canvas(0, 8)
    notes = [*picture.lines, *notes]
    width = max(float(board.attrib["width"]), 420, *(7.3 * len(note) + 24 for note in notes))
    top = float(board.attrib["height"])
    paragraphs = [picture.caption, *([f"Proof: {picture.proof}."] if picture.proof else [])]
    if has_cut_prices(picture):
        paragraphs.append("Long prices are cut to two digits here.")
    lines = [
        (place == 0, line)
        for place, paragraph in enumerate(paragraphs)
        for line in textwrap.wrap(paragraph, int(width / 7.8))
    ]
    root = canvas(
        width,
        top + 18 * (len(lines) + len(notes)) + 14,
        xmlns="http://www.w3.org/2000/svg",
        role="img",
    )
    add(root, "title", text=picture.caption)
    add(root, "rect", width="100%", height="100%", rx=8, fill=PAPER)
    board.set("x", f"{(width - float(board.attrib['width'])) / 2:g}")
    root.append(board)
    for index, (is_caption, line) in enumerate(lines):
        style = {"font_weight": 600, "fill": INK} if is_caption else {"fill": FAINT}
        add(root, "text", text=line, x=width / 2, y=top + 12 + 18 * index, font_size=13, **style)
    fixed = {"font_family": "ui-monospace, 'DejaVu Sans Mono', monospace", "text_anchor": "start"}
    fixed |= {"xml:space": "preserve", "style": "white-space: pre"}
    for index, note in enumerate(notes, len(lines)):
        add(root, "text", text=note, x=12, y=top + 12 + 18 * index, font_size=12, fill=INK, **fixed)
    return tostring(root, encoding="unicode") + "\n"
