"""Pictures of an instance, for a problem file's `illustrate`.

A choice is drawn on the cells or the vertices that its key names: a ring on one, and a tile or a
line on several. If the key is something else, `where` takes it and gives those places.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from cpsolve.core.figure import Figure, numbered

Where = Callable[[Any], Iterable[Hashable]]

_PLURALS = {"person": "people", "man": "men", "woman": "women", "child": "children"}
_ENDINGS = {"ex": "ices", "ty": "ties", "ry": "ries", "s": "ses", "x": "xes", "ch": "ches"}


def grid_figure(
    rows: Sequence[Sequence[Any]],
    *,
    blank: str = ".",
    blocked: str = "",
    shaded: str = "",
    lines: bool = False,
    where: Where | None = None,
) -> Figure:
    """A grid, whose cell (row, column) shows that entry of `rows`.

    The characters in `blank`, `blocked` and `shaded` are drawn so, and are not written. With
    `lines`, a choice of several cells is a line through them, and no tile.
    """
    entries = {(r, c): str(entry) for r, row in enumerate(rows) for c, entry in enumerate(row)}
    shape, unwritten = (len(rows), max(map(len, rows), default=0)), {*blank, *blocked, *shaded}
    return Figure(
        "{}×{} cells".format(*shape),
        {cell: entry for cell, entry in entries.items() if entry not in unwritten},
        numbered(*shape),
        blocked=frozenset(cell for cell, entry in entries.items() if entry in set(blocked)),
        shaded=frozenset(cell for cell, entry in entries.items() if entry in set(shaded)),
        lines=lines,
        where=where,
    )


def matrix_figure(
    rows: Sequence[Sequence[Any]], row: str, column: str, *, where: Where | None = None
) -> Figure:
    """A table of numbers. `row` and `column` say what one of each is, such as "person"."""
    grid = grid_figure(rows, blank="")
    size = f"{_so_many(grid.shape[0], row)} and {_so_many(grid.shape[1], column)}"
    return Figure(size, grid.labels, grid.headers, (row, column), where=where)


def graph_figure(
    vertices: Iterable[Hashable],
    edges: Iterable[Sequence[Hashable]] | Mapping[Any, Any],
    noun: str = "vertex",
    *,
    directed: bool = False,
    where: Where | None = None,
) -> Figure:
    """A graph. `edges` are pairs of vertices, or a dict from each pair to its cost.

    `vertices` may be a dict too, from each to what is written in it.
    """
    written = vertices if isinstance(vertices, dict) else {}
    labels = {vertex: str(written.get(vertex, vertex)) for vertex in vertices}
    costs = edges if isinstance(edges, dict) else {}
    drawn = {(a, b): str(costs.get((a, b), "")) for a, b in edges if a in labels and b in labels}
    size = _so_many(len(labels), noun)
    return Figure(size, labels, nouns=(noun,), edges=drawn, directed=directed, where=where)


def _so_many(count: int, noun: str) -> str:
    """A count with a user's noun, whose plural is not always an added s."""
    ending = next((ending for ending in _ENDINGS if noun.endswith(ending)), "")
    several = _PLURALS.get(noun, noun.removesuffix(ending) + _ENDINGS.get(ending, "s"))
    return f"{count:,} {noun if count == 1 else several}"
