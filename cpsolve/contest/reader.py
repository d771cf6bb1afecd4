"""How a problem's instances are read and written."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from cpsolve.core.errors import InputError
from cpsolve.core.types import Extent, Instance


class SizeOrRowError(InputError):
    """The rows do not fit the size line, which may instead be the first row of a bare board."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}, pass --no-size")
        self.without_flag = f"{cause}, add its size"  # for a command that has no --no-size


class Reading(NamedTuple):
    """The instances in an input, with notes on how it was understood."""

    boards: list[Instance]
    notes: list[str]


class Reader(Protocol):
    """Turns files and Python values into a problem's instances, and back."""

    @property
    def are_boards(self) -> bool:
        """Whether its instances are grids of cells, and not texts or models."""

    def example(self) -> Instance:
        """A sample instance. Raises `InputError` if the problem has none."""

    def examples(self) -> list[Instance]:
        """All the instances of the sample input."""

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """Every instance in a file, or an `InputError` with the line and the cause."""

    def write(self, instances: Sequence[Instance]) -> str:
        """One input file, exactly as the judge would send it."""

    def of_python(self, value: Any) -> Instance:
        """The instance that a value from the Python API stands for."""

    def to_python(self, instance: Instance) -> Any:
        """What a function under `stress` is given."""

    def describe(self, instance: Instance) -> str:
        """How large an instance is, in words."""

    def extent(self, instance: Instance) -> Extent:
        """The `rows` and `columns` that a stored report gives for it."""
