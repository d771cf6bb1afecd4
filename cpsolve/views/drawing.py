"""A picture as lines of text."""

from collections.abc import Mapping
from typing import Any

from cpsolve.contest.grid.cells import span
from cpsolve.core.figure import Figure
from cpsolve.core.picture import Picture

_CORNERS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by the bits up, right, down, left


def draw(picture: Picture) -> list[str]:
    """The picture's board with any labels or outlines, or its own lines if it has no board."""
    if not picture.rows:
        return list(picture.lines)
    if picture.strips:
        return _outlined(picture)
    if not picture.labels:
        return [" ".join(row) for row in picture.rows]
    width = max(map(len, picture.labels.values()))

    def cell(row: int, column: int, symbol: str) -> str:
        text = picture.labels.get((row, column), symbol).rjust(width)
        return f"[{text}]" if symbol == "O" else f" {text} "

    return [
        "".join(cell(row, column, symbol) for column, symbol in enumerate(symbols)).rstrip()
        for row, symbols in enumerate(picture.rows)
    ]


def of_figure(figure: Figure, marks: Mapping[Any, str]) -> list[str]:
    """A grid with each choice that is made in brackets, or a tile's cells under one letter."""
    assert figure.headers is not None
    (rows, columns), written = figure.headers, dict(figure.labels)
    written |= dict.fromkeys(figure.blocked, "#")
    made = sorted((figure.covers[key], mark) for key, mark in marks.items() if key in figure.covers)
    for place, (cells, mark) in enumerate(made):
        label = written.get(cells[0])
        if len(cells) > 1:
            written |= dict.fromkeys(cells, chr(ord("a") + place % 26))
        elif mark.lstrip("-").isdecimal():
            written[cells[0]] = mark if label in (None, mark) else f"{label}={mark}"
        else:
            written[cells[0]] = f"[{label}]" if label else "O"
    table = [["", *columns]]
    table += [
        [row, *(written.get((r, c), ".") for c in range(len(columns)))]
        for r, row in enumerate(rows)
    ]
    # A bracket stands out to the right, so that the digits stay in line.
    table = [[entry if entry.endswith("]") else f"{entry} " for entry in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = (" ".join(map(str.rjust, row, widths)).rstrip() for row in table)
    return [line for line in lines if line]


def _outlined(picture: Picture) -> list[str]:
    """The labels, with a box around each strip."""
    rows, columns = len(picture.rows), len(picture.rows[0])
    strip = {cell: ends for ends in picture.strips for cell in span(*ends)}

    def above(row: int, column: int) -> bool:
        return strip.get((row - 1, column)) != strip.get((row, column))

    def left(row: int, column: int) -> bool:
        return strip.get((row, column - 1)) != strip.get((row, column))

    lines = []
    for r in range(rows + 1):
        border = inside = ""
        for c in range(columns + 1):
            corner = left(r - 1, c) | above(r, c) << 1 | left(r, c) << 2 | above(r, c - 1) << 3
            border += _CORNERS[corner] + ("───" if above(r, c) else "   ")
            inside += f"{'│' if left(r, c) else ' '} {picture.labels.get((r, c), ' ')} "
        lines += [border.rstrip(), inside.rstrip()]
    return lines[:-1]
