"""Typed access to a certificate, which may come from a file and hold anything."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from cpsolve.core.errors import RuleError
from cpsolve.core.types import Integers, Shape


def part(certificate: Any, key: str) -> Any:
    """The list under `key`."""
    found = certificate.get(key) if isinstance(certificate, Mapping) else None
    if not isinstance(found, list | tuple | np.ndarray):
        raise RuleError(f"it has no list {key!r}")
    return found


def integers(certificate: Any, key: str, item: Shape = ()) -> Integers:
    """The list under `key` as an array of integers, each item of the given shape."""
    found = part(certificate, key)
    if len(found) == 0:
        return np.zeros((0, *item), dtype=np.int64)
    try:
        array = np.asarray(found)
    except ValueError:
        raise RuleError(f"the items of {key!r} differ in shape") from None
    if array.dtype.kind != "i" or array.shape[1:] != item:
        raise RuleError(f"the items of {key!r} are not made of small integers in the right shape")
    return array


def price(value: Any) -> int:
    """A price, given as an integer or as its decimal string."""
    if type(value) is int and value.bit_length() < 3000:
        return value
    if isinstance(value, str) and re.fullmatch("-?[0-9]{1,900}", value):
        return int(value)
    raise RuleError("a price is not an integer of at most 900 digits")
