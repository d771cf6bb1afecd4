"""A board with its solution and certificate, in terms that any view can draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cpsolve.core.grid import Cell


@dataclass(frozen=True)
class Picture:
    rows: Sequence[str]  # "O" a piece, "." free, "x" unusable, "#" a wall
    caption: str  # the solution in the problem's words
    proof: str = ""  # why nothing does better, from the certificate
    labels: Mapping[Cell, str] = field(default_factory=dict)  # digits or weights
    strips: Sequence[tuple[Cell, Cell]] = ()  # first and last cells of the parts to outline
