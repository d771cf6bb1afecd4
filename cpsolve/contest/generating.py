"""What it takes to test a solution: the judge's limits, a generator, and known mistakes."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from cpsolve.core.types import Extent, Instance, Shape

if TYPE_CHECKING:
    from numpy.random import RandomState

# NumPy promises that RandomState's streams never change, so a seed always gives the same board.
Random: TypeAlias = "RandomState"

FileSolver = Callable[[Sequence[Instance]], list[int]]


class Site(NamedTuple):
    """Where the problem is posed as a class to write, and not as a program."""

    title: str
    name: str  # of the class
    method: str  # which takes the board, with # for an unusable cell
    largest: Shape
    by_cell: bool  # whether a row is a list of characters, or one text
    counted: bool  # whether the judge's own input starts with the number of boards


@dataclass(frozen=True)
class Judge:
    """What the judge may send, and how long it waits."""

    largest: Shape
    seconds: float
    square: bool = False
    boards: int = 1  # in one file, at most
    smallest: Shape = (1, 1)
    sides: Sequence[int] = ()  # in rising order, if a size is one number and not all are sent
    site: Site | None = None
    origin: int | None = None  # that rows and columns count from, if an output may list cells

    def allows(self, shape: Shape) -> bool:
        """Whether the judge may send an instance of this shape."""
        return shape == self.nearest(shape)

    def shapes(self, most_side: int) -> list[Shape]:
        """Those that it allows, up to this side, or up to its smallest."""
        ends = zip(self.smallest, self.largest, strict=True)
        sides = (range(least, min(most, max(most_side, least)) + 1) for least, most in ends)
        return list(filter(self.allows, product(*sides)))

    def nearest(self, shape: Shape) -> Shape:
        """The shape, brought within the limits. If a size is one number, it is the longest side."""
        if self.square or len(self.largest) == 1:
            side = max(min(max(shape), *self.largest), *self.smallest)
            if self.sides and side < self.sides[-1]:
                side = self.sides[bisect_right(self.sides, side) - 1]
            return (side,) * len(self.largest)
        limits = zip(shape, self.smallest, self.largest, strict=True)
        return tuple(max(min(side, most), least) for side, least, most in limits)


class Family(NamedTuple):
    """A kind of board, aimed at a way that solutions go wrong."""

    name: str
    probes: str
    pattern: Callable[[Random, Shape], Instance]
    densities: Sequence[float] = (1.0,)  # shares of its cells to keep; the first is typical
    every_size: bool = False  # it aims at array sizes, and so has a plan of its own


class Generator(Protocol):
    """Makes a problem's instances at random, and shrinks one that shows a fault."""

    @property
    def judge(self) -> Judge:
        """The sizes that the judge may send, and its time limit."""

    @property
    def alphabet(self) -> str:
        """Which values `every` draws on, if it leaves some out, as the end of a sentence."""

    def shape_for(self, asked: Extent) -> Shape:
        """The shape that a user's size stands for. Raises `InputError` if no instance has it."""

    def shape_of(self, instance: Instance) -> Shape:
        """An instance's shape. A text has one only if it was generated, and else this is empty."""

    def describe(self, shape: Shape) -> str:
        """A shape in words."""

    def families(self) -> Sequence[Family]:
        """The kinds of instance that `make` can make. The first is "random"."""

    def make(
        self, family: Family, rng: Random, shape: Shape, density: float | None = None
    ) -> Instance:
        """A random instance of this family and shape, at the given density or a typical one."""

    def every(self, shape: Shape) -> Iterable[Instance]:
        """All instances of a tiny shape, if they can be listed, from a few values a cell."""

    def smaller(self, instance: Instance, judge: Judge) -> Iterator[Instance]:
        """Those that are one step smaller, and that the judge could send. Big steps first."""

    def plainer(self, instance: Instance) -> Iterator[Instance]:
        """Those of the same size that are one step simpler."""


class Mistake(NamedTuple):
    """A known way to get the problem wrong, with solvers that make it."""

    name: str
    description: str
    ways: Sequence[FileSolver]  # the forms in which people write it


def each_board(*solvers: Callable[[Instance], int]) -> list[FileSolver]:
    """Solvers of a file that keep nothing from one board to the next."""

    def of_file(solver: Callable[[Instance], int]) -> FileSolver:
        return lambda boards: [int(solver(board)) for board in boards]

    return [of_file(solver) for solver in solvers]
