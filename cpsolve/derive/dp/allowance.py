"""A bound on the work of planning a DP, which can dwarf that of running it."""

from cpsolve.core.errors import ReachError
from cpsolve.models.data import ModelData

# An operation takes about a microsecond, which is what several states take.
_STATES_PER_OPERATION = 6
_MOST_OPERATIONS = 2_000_000
# Planning may always take a few times as long as building the model did.
_PER_VARIABLE, _PER_PART = 500, 20
_AMPLE_STATES = 30_000_000  # a run that may visit fewer has smaller diagrams and samples too


class Allowance:
    """The operations that planning may still take. They are counted, and not read off a clock."""

    def __init__(self, data: ModelData, most_states: int) -> None:
        """Planning gets about as long as a run through `most_states` would, up to a few seconds."""
        self._left: float = min(most_states // _STATES_PER_OPERATION, _MOST_OPERATIONS)
        self._left += _PER_VARIABLE * len(data.domains) + _PER_PART * data.parts
        self.share = min(most_states / _AMPLE_STATES, 1.0)  # of the largest diagram or sample

    def spend(self, operations: int) -> None:
        """Take these from what is left. Raises `ReachError` if that is too little."""
        self._left -= operations
        if self._left < 0:
            raise ReachError("its constraints overlap so much that even planning a DP is too long")

    def lift(self) -> None:
        """Count no more. A plan that has been made once is walked again for its legend."""
        self._left = float("inf")
