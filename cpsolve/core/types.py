"""The names that every layer uses for data."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Instance = Any  # a board, an input of a problem file, or a bare model
Key = Hashable  # of a choice; on a board it is a cell
Chosen = frozenset[Key]  # the choices that are true
Certificate = Mapping[str, Any]  # the keys of its JSON form; the values may be arrays

Cell = tuple[int, int]
Shape = tuple[int, ...]  # a board's rows and columns, or the one size that a text is generated at
Extent = tuple[int, int]  # any input's size as users type it and reports store it: rows and columns
Flags = NDArray[np.bool_]
Integers = NDArray[np.integer[Any]]


def is_cell(key: Key) -> bool:
    """Whether a choice's key is a pair of integers, as a row and a column are."""
    return type(key) is tuple and list(map(type, key)) == [int, int]
