"""A board with its solution and certificate, in terms that any view can draw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from cpsolve.core.types import Cell

MOST_DRAWN_CELLS = 10_000


class Link(NamedTuple):
    """Cells of which a solution can use only one."""

    cells: Sequence[Cell]
    text: str


def drawn_links(cells: int, links: Iterable[Link]) -> list[Link]:
    """All of them if the board can be drawn, and otherwise a few to quote."""
    return list(links if cells <= MOST_DRAWN_CELLS else islice(links, 3))


@dataclass(frozen=True)
class Picture:
    """What to draw of one instance: its cells, a solution, and the certificate if there is one."""

    # "O" is a piece, "." free, "x" unusable and "#" a wall. There are no rows if there is no board.
    rows: Sequence[str]
    caption: str  # the solution in the problem's words
    proof: str = ""  # why nothing does better, from the certificate
    labels: Mapping[Cell, str] = field(default_factory=dict)  # digits or weights
    strips: Sequence[tuple[Cell, Cell]] = ()  # first and last cells of the parts to outline
    links: Sequence[Link] = ()  # the certificate, or
    prices: Mapping[Cell, int] = field(default_factory=dict)

    lines: Sequence[str] = ()  # the solution as text, where there is no board
    lists_keys: bool = False  # those lines are only the keys of its choices
    sources: Mapping[str, str] = field(default_factory=dict)  # each file of a script, by its name

    @property
    def drawable(self) -> bool:
        """Whether it has a board, and one that is small enough to draw."""
        return bool(self.rows) and len(self.rows) * len(self.rows[0]) <= MOST_DRAWN_CELLS
