"""What a DP computes. Its loops only ever join alternatives and place a piece."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]


class Algebra(NamedTuple):
    nothing: Table  # one entry: the value of a state that no placement reaches
    start: Table  # one entry: the value of the empty placement
    join: np.ufunc  # the value of either of two alternatives
    place: Callable[[Table, Any], Table]  # the values after placing pieces of this total weight


def best(total_weight: int) -> Algebra:
    """The greatest weight. Unreached states stay negative, in the narrowest type that allows it."""
    dtype = np.min_scalar_type(-total_weight - 1)
    return Algebra(np.array([-total_weight - 1], dtype), np.zeros(1, dtype), np.maximum, np.add)
