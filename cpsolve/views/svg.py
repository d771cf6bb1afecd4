"""A picture as SVG. Colours are attributes: any viewer shows them, and a page may restyle them."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from cpsolve.core.picture import Link, Picture
from cpsolve.core.text import printable
from cpsolve.core.types import Cell, is_cell

CELL, MARGIN = 48, 22
INK, FAINT, RULE, PAPER = "#1c2430", "#5b6675", "#c9d0da", "#fff"
BLUE, ORANGE = "#1f5fbf", "#b45309"  # the solution, and the certificate
_GROUND = {
    ".": ("free", PAPER),
    "O": ("free", PAPER),
    "x": ("hole", "#e4e8ee"),
    "#": ("wall", "#4a5462"),
}
_DESCRIBED = {".": "free", "O": "free", "x": "unusable", "#": "a wall"}


def add(
    parent: Element, tag: str, kind: str = "", text: object = None, **attributes: object
) -> Element:
    """A new child of `parent`, of the class `kind`. An attribute's underscores become hyphens."""
    named = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    element = SubElement(parent, tag, named | ({"class": kind} if kind else {}))
    element.text = None if text is None else printable(str(text))
    return element


def canvas(width: float, height: float, **attributes: str) -> Element:
    """An empty `svg` element of this size, in which text is centred on its position."""
    size = {"viewBox": f"0 0 {width:g} {height:g}", "width": f"{width:g}", "height": f"{height:g}"}
    font = {"font-family": "system-ui, 'DejaVu Sans', sans-serif", "text-anchor": "middle"}
    return Element("svg", size | font | attributes)


def cell_list(keys: Iterable[Any]) -> str:
    """How a page names the cells, or other choices, that an element stands for."""
    return " ".join(
        "{},{}".format(*key) if is_cell(key) else repr(key).encode().hex() for key in keys
    )


def mark_spot(picture: Picture, cell: Cell) -> tuple[int, int, int]:
    """Where a step's glyph goes on a cell, and its size. It makes way for a label."""
    x, y = _centre(cell)
    return (x + 14, y + 19, 18) if picture.labels else (x, y + 10, 30)


def has_cut_prices(picture: Picture) -> bool:
    """Whether some price is too long for its cell, and so is drawn with two digits only."""
    return any(price >= 10**5 for price in picture.prices.values())


def standalone(picture: Picture, notes: Sequence[str] = (), board: Element | None = None) -> str:
    """The board with its caption and its proof, as a file. Notes go below, in a fixed font.

    Another drawing may be given to take the `board`'s place.
    """
    if board is None:
        board = board_element(picture) if picture.rows else canvas(0, 8)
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


def board_element(picture: Picture, solutions: Sequence[Picture] | None = None) -> Element:
    """The board drawn with its solution and certificate, as an `svg` element.

    For a page, give the `solutions` that the methods found. It shows one of them at a time.
    """
    rows, columns = len(picture.rows), len(picture.rows[0])
    root = canvas(columns * CELL + MARGIN + 8, rows * CELL + MARGIN + 8)
    for index in range(max(rows, columns)):
        along = MARGIN + (index + 0.5) * CELL
        for x, y, count in ((along, 15, columns), (10, along + 4, rows)):
            if index < count:
                add(
                    root,
                    "text",
                    "faint",
                    index,
                    x=x,
                    y=y,
                    font_size=11 if columns <= 6 else 16,
                    fill=FAINT,
                )
    for cell, symbol in _grid(picture):
        kind, fill = _GROUND[symbol]
        add(root, "rect", kind, **_box(cell, cell, 0), fill=fill, stroke=RULE)
        if symbol == "x":
            x, y = _centre(cell)
            cross = f"M{x - 6} {y - 6}l12 12m0 -12l-12 12"
            add(root, "path", "cross", d=cross, stroke=FAINT, stroke_width=1.5)

    proof = add(root, "g", "proof")
    for link in picture.links:
        _draw_link(proof, link)
    for x, y in map(_centre, picture.labels if picture.links else ()):
        add(proof, "circle", "free", cx=x, cy=y, r=12, fill=PAPER)  # or bands strike weights out
    for index, solution in enumerate(solutions or [picture]):
        placed = cell_list(cell for cell, symbol in _grid(solution) if symbol == "O")
        _draw_solution(
            add(root, "g", "solution", data_solution=index, data_placed=placed), solution
        )
    _draw_numbers(root, picture)
    if solutions is not None:
        add(root, "g", "marks")
        _add_targets(root, picture)
    return root


def _draw_solution(parent: Element, picture: Picture) -> None:
    for first, last in picture.strips:
        outline = {"fill": BLUE, "fill_opacity": 0.07, "stroke": BLUE, "stroke_width": 2.5}
        add(parent, "rect", "strip", **_box(first, last, 3.5), rx=8, **outline)
    for cell in (cell for cell, symbol in _grid(picture) if symbol == "O"):
        x, y = _centre(cell)
        if cell in picture.labels:  # a ring, so that its weight still shows
            add(parent, "circle", "ring", cx=x, cy=y, r=16, fill=PAPER, stroke=BLUE, stroke_width=3)
        else:
            add(parent, "circle", "piece", cx=x, cy=y, r=12, fill=BLUE)


def _grid(picture: Picture) -> list[tuple[Cell, str]]:
    return [((r, c), symbol) for r, row in enumerate(picture.rows) for c, symbol in enumerate(row)]


def _draw_link(parent: Element, link: Link) -> None:
    """A band through cells of which a solution can use only one."""
    centres = [_centre(cell) for cell in link.cells]
    points = " ".join(f"{x},{y}" for x, y in (*centres, centres[0]))
    ends = {"points": points, "fill": "none", "stroke_linecap": "round", "stroke_linejoin": "round"}
    add(parent, "polyline", "link", stroke=ORANGE, stroke_width=32, stroke_opacity=0.16, **ends)
    add(parent, "polyline", "link", stroke=ORANGE, stroke_width=2.5, **ends)
    for x, y in centres:
        add(parent, "circle", "knot", cx=x, cy=y, r=3.5, fill=ORANGE)


def _draw_numbers(root: Element, picture: Picture) -> None:
    prices = add(root, "g", "proof")
    for cell, label in picture.labels.items():
        x, y = _centre(cell)
        size = min(20, 44 / len(label)) if len(label) > 1 else 20
        add(
            root,
            "text",
            "label",
            label,
            x=x,
            y=y + (2 if picture.prices else size * 0.35),
            font_size=f"{size:.3g}",
            fill=INK,
        )
    for cell, price in picture.prices.items():
        x, y = _centre(cell)
        digits = str(price)
        shown = digits if len(digits) <= 5 else f"{digits[0]}.{digits[1]}e{len(digits) - 1}"
        size = 11 if len(shown) <= 4 else 9
        add(
            prices,
            "text",
            "price",
            shown,
            x=x,
            y=y + 15,
            font_size=size,
            font_weight=600,
            fill=ORANGE,
        )


def _add_targets(root: Element, picture: Picture) -> None:
    """A clear square over each cell, to point at and to focus."""
    targets = add(root, "g", "roving", data_columns=len(picture.rows[0]))
    for cell, symbol in _grid(picture):
        facts = [picture.labels.get(cell), None if picture.strips else _DESCRIBED[symbol]]
        facts.append(f"price {picture.prices[cell]}" if cell in picture.prices else None)
        label = f"Cell {cell}: {', '.join(filter(None, facts))}"
        add(
            targets,
            "rect",
            "cell",
            **_box(cell, cell, 1.5),
            rx=4,
            data_cells=cell_list([cell]),
            role="img",
            aria_label=label,
            data_facts=label,
        )


def _centre(cell: Cell) -> tuple[int, int]:
    return MARGIN + cell[1] * CELL + CELL // 2, MARGIN + cell[0] * CELL + CELL // 2


def _box(first: Cell, last: Cell, inset: float) -> dict[str, str]:
    sides = {
        "x": MARGIN + first[1] * CELL + inset,
        "y": MARGIN + first[0] * CELL + inset,
        "width": (last[1] - first[1] + 1) * CELL - 2 * inset,
        "height": (last[0] - first[0] + 1) * CELL - 2 * inset,
    }
    return {key: f"{value:g}" for key, value in sides.items()}
