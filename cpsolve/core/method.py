"""A method turns a board into a model, solves it, and maps the solution back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cpsolve.core.grid import Board, Solution
from cpsolve.core.lazy import Lazy

Certificate = Mapping[str, Any]  # the keys of its JSON form; the values may be arrays


class Answer(NamedTuple):
    """What a method says, before the rules have looked at it."""

    solution: Solution | None  # None if time ran out first
    certificate: Certificate | None = None
    claimed: int | None = None  # the value that the method itself arrived at
    finished: bool = True  # whether it claims that nothing is better


class Reformulation(NamedTuple):
    """One board as one model."""

    size: dict[str, int]  # such as {"variables": 9, "constraints": 14}
    solve: Callable[[float | None], Answer]  # takes the seconds that are left


def always(board: Board) -> None:
    """The reach of a method that takes every board within the input limits."""


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    build: Lazy  # board → Reformulation
    beyond: Callable[[Board], str | None] = always  # why a board is beyond reach, if it is
    certifies: bool = False
    quick_cells: int = 0  # boards up to this size take milliseconds, and need no child process
