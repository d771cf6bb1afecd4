"""What the bits of a state stand for. Only a legend or a refusal needs to know."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from cpsolve.derive.dp.circuits import Circuit
from cpsolve.derive.dp.frontier import Ends
from cpsolve.derive.dp.memory import Tracked
from cpsolve.derive.dp.transitions import Step


class Ban(NamedTuple):
    """Set if an earlier choice rules out one value of a later variable."""

    atom: int


class Open(NamedTuple):
    """The state of a constraint that has met some of its variables, but not all."""

    tracked: Tracked
    met: Sequence[int]  # those variables
    # All its variables in the order of its diagram, if the bits are a node of that and no total.
    diagram_order: Sequence[int] | None = None


class Stored(NamedTuple):
    """The place of the value that a branch of a tree supposes a variable to have."""

    variable: int


class Visited(NamedTuple):
    """A bit for each of these nodes of a circuit, set once it has been dealt with."""

    circuit: Circuit
    nodes: Sequence[int]


class Position(NamedTuple):
    """Where a tour has got to: the index of one of these nodes. The first and last are its home."""

    circuit: Circuit
    nodes: Sequence[int]


Held = Ban | Open | Stored | Visited | Position | Ends


class Slot(NamedTuple):
    """A run of bits in a state, and what they remember."""

    shift: int
    bits: int
    holds: Held

    def read(self, state: int) -> int:
        """The number that these bits hold in a state."""
        return state >> self.shift & (1 << self.bits) - 1


class Stepper(Protocol):
    """Makes the steps of one part of a plan. It can be run through only once."""

    @property
    def slots(self) -> list[Slot]:
        """What a state holds after the step that was made last."""

    def __iter__(self) -> Iterator[Step]: ...
