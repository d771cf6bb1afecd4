"""A method turns a board into a model, solves it, and maps the solution back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from cpsolve.core.grid import Board, Solution
from cpsolve.core.lazy import Lazy
from cpsolve.core.legend import Legend
from cpsolve.core.linear import LinearModel

Certificate = Mapping[str, Any]  # the keys of its JSON form; the values may be arrays
MethodKind = Literal["bitmask", "constraints", "graph"]


class Answer(NamedTuple):
    """What a method says, before the rules have looked at it."""

    solution: Solution | None  # None if time ran out first
    certificate: Certificate | None = None
    claimed: int | None = None  # the value that the method itself arrived at
    finished: bool = True  # whether it claims that nothing is better
    witness: Any = None  # the solution in the model's own terms, for its legend


def solution_of(answer: Answer | None) -> Solution:
    """For the legend of a bitmask method, which always finishes and is never exported."""
    assert answer is not None
    assert answer.solution is not None
    return answer.solution


def _undescribed(answer: Answer | None) -> Legend:
    return Legend([], "not described", "this method does not describe its model")


class Reformulation(NamedTuple):
    """One board as one model. Solving, explaining and exporting all use this one value."""

    size: dict[str, int]  # such as {"variables": 9, "constraints": 14}
    solve: Callable[[float | None], Answer]  # takes the seconds that are left
    legend: Callable[[Answer | None], Legend] = _undescribed  # built only when it is asked for
    linear: Callable[[], LinearModel] | None = None  # a constraint model has these two
    decode: Callable[[Sequence[int]], Solution] | None = None  # from its variables' values


def always(board: Board) -> None:
    """The reach of a method that takes every board within the input limits."""


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    build: Lazy  # board → Reformulation; it runs under the limits, and may raise `ReachError`
    beyond: Callable[[Board], str | None] = always  # why not, if a glance at the board tells
    kind: MethodKind = "bitmask"
    quick_cells: int = 0  # boards up to this size take milliseconds, and need no child process

    @property
    def certifies(self) -> bool:
        return self.kind == "graph"
