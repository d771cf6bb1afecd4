"""A list that can be asked for the value of a model's expression."""

from collections.abc import Iterable, Sequence
from typing import Any

from cpsolve.core.errors import InputError
from cpsolve.core.exact import Number


class Assignment(list[Any]):
    """A solution as it is drawn, where `[x]` is the value of `x` and `.value` is the score."""

    def __init__(
        self, drawn: Iterable[Any], values: Sequence[int], value: Number | None = None
    ) -> None:
        super().__init__(drawn)
        self.values, self.value = values, value

    def __getitem__(self, key: Any) -> Any:
        """The value of a CP-SAT expression; for any other key, what a list gives."""
        if isinstance(key, slice) or not hasattr(key, "weighted_sum"):
            return super().__getitem__(key)
        from cpsolve.solvers.proto import as_sum  # late: whoever holds an expression has CP-SAT

        try:
            return as_sum(key).value(self.values)
        except (ValueError, IndexError):
            raise InputError(f"{key} is no whole expression of the model that was solved") from None
