"""Reasons why a board is beyond a method, worded alike for every problem."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from cpsolve.core.errors import ReachError
from cpsolve.core.text import decimal
from cpsolve.core.types import Chosen, Instance, Key

SkipReason = Callable[[Instance], str | None]  # why it is out of reach, if a glance at it tells


def never_skipped(instance: Instance) -> None:
    """The `SkipReason` of a method that takes everything within the input limits."""


def at_most(limit: int, count: int, what: str) -> str | None:
    """No reason if `count` is within `limit`.

    >>> at_most(20, 25, "cells")
    '25 cells; its reach is 20'
    """
    return None if count <= limit else f"{_rough(count)} {what}; its reach is {_rough(limit)}"


def require(reason: str | None) -> None:
    """Decline the board, if there is a reason to."""
    if reason:
        raise ReachError(reason)


def _rough(count: int) -> str:
    return f"{count:,}" if count < 10**20 else f"about 10^{len(decimal(count)) - 1}"


def subsets(keys: Sequence[Key], most: int) -> Iterator[Chosen]:
    """Every set of these choices, the smallest first. Declines at once if they are over `most`."""
    require(at_most(most.bit_length() - 1, len(keys), "choices"))
    return (
        frozenset(chosen) for size in range(len(keys) + 1) for chosen in combinations(keys, size)
    )
