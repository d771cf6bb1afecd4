"""An instance as places to draw, and the places that each of its choices is about."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cpsolve.core.picture import MOST_DRAWN_CELLS, Picture
from cpsolve.core.types import Cell, Key, is_cell

MOST_DRAWN_VERTICES, MOST_DRAWN_EDGES = 400, 3000

Place = Hashable  # a cell of a grid, or a vertex of a graph


@dataclass(frozen=True)
class Figure:
    """A grid or a graph. `kit.grid_figure`, `matrix_figure` and `graph_figure` make one."""

    size: str  # in the problem's own nouns, such as "4 cities"
    labels: Mapping[Any, str]  # what is written in a cell, or in each vertex
    headers: tuple[Sequence[str], Sequence[str]] | None = None  # of a grid's rows and columns
    nouns: tuple[str, ...] = ()  # for a vertex; or for a row and a column, if they are more
    blocked: frozenset[Cell] = frozenset()
    holes: frozenset[Cell] = frozenset()  # unusable too, but they block nothing
    headings: frozenset[Cell] = frozenset()  # with no ground: they title the cells, or part them
    names: Mapping[Cell, str] = field(default_factory=dict)  # of cells that are variables
    shaded: frozenset[Cell] = frozenset()
    edges: Mapping[tuple[Place, Place], str] = field(default_factory=dict)  # with their labels
    directed: bool = False
    lines: bool = False  # a choice of several cells is a line through them, and no tile
    where: Callable[[Any], Iterable[Place]] | None = None  # gives a key's places
    covers: Mapping[Key, tuple[Place, ...]] = field(default_factory=dict)  # those, once asked

    @classmethod
    def of_board(cls, picture: Picture) -> "Figure":
        """The board that a picture is drawn on."""
        rows = picture.rows
        cells = [(r, c) for r, row in enumerate(rows) for c in range(len(row))]
        blocked, holes = (frozenset((r, c) for r, c in cells if rows[r][c] == own) for own in "#x")
        return cls(
            "", picture.labels, numbered(len(rows), len(rows[0])), blocked=blocked, holes=holes
        )

    @property
    def shape(self) -> tuple[int, int]:
        """A grid's number of rows and of columns."""
        rows, columns = self.headers or ((), ())
        return len(rows), len(columns)

    @property
    def drawable(self) -> bool:
        """Whether it is small enough to draw, and has anything to draw."""
        if self.headers:
            return 0 < self.shape[0] * self.shape[1] <= MOST_DRAWN_CELLS
        return 0 < len(self.labels) <= MOST_DRAWN_VERTICES and len(self.edges) <= MOST_DRAWN_EDGES

    def has(self, place: Any) -> bool:
        """Whether this is one of its cells or vertices."""
        if not self.headers:
            return isinstance(place, Hashable) and place in self.labels
        return is_cell(place) and 0 <= place[0] < self.shape[0] and 0 <= place[1] < self.shape[1]

    def covering(self, keys: Iterable[Key]) -> "Figure":
        """The figure as plain data, with the places of these keys.

        Unless `where` says otherwise, a key is a place, or a tuple or a set that holds places.
        """
        covers = {
            key: tuple(filter(self.has, (self.where or self._places_in)(key))) for key in keys
        }
        return replace(self, where=None, covers={key: own for key, own in covers.items() if own})

    def about(self, keys: Sequence[Key]) -> list[Place]:
        """The places of these keys, or only the one that they all meet in, as tiles over a cell do.

        A key that has no place stands for itself.
        """
        spans = list(dict.fromkeys(self.covers.get(key, (key,)) for key in keys))
        shared = set(spans[0]).intersection(*spans) if len(spans) > 1 else ()
        return list(shared or dict.fromkeys(place for span in spans for place in span))

    def name(self, place: Any) -> str:
        """A place in words, such as "City 3", "Person 1, job 2" or "Cell (0, 4)"."""
        if not self.headers:
            return f"{self.nouns[0].capitalize()} {self.labels[place]}"
        if self.headings:
            return self.names.get(place, "No variable")
        row, column = (own[index] for own, index in zip(self.headers, place, strict=True))
        if self.nouns:
            return f"{self.nouns[0].capitalize()} {row}, {self.nouns[1]} {column}"
        return f"Cell ({row}, {column})" if row else "Choice"

    def _places_in(self, key: Any) -> Iterable[Place]:
        return key if isinstance(key, tuple | frozenset) and not self.has(key) else [key]


def numbered(rows: int, columns: int) -> tuple[list[str], list[str]]:
    """The headers of a grid whose rows and columns count from 0."""
    return list(map(str, range(rows))), list(map(str, range(columns)))
