"""Rows with coefficients of ±1 on booleans, in arrays, so that millions of them are no burden."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from cpsolve.core.types import Flags, Integers
from cpsolve.models.data import Terms


class Rows(NamedTuple):
    """The problem of maximising the weight of the true variables, within these rows.

    An *entry* is one variable of one row. Entries are sorted by their row.
    """

    weights: Integers  # of each variable
    row: Integers  # of each entry
    variable: Integers  # of each entry
    sign: Integers  # of each entry
    limits: Integers  # of each row
    equal: Flags  # of each row: whether it must reach its limit

    @classmethod
    def of(cls, weights: Sequence[int], rows: Sequence[tuple[Terms, int, bool]]) -> "Rows":
        """From the variables' weights, and each row's terms, limit and whether it is `equal`."""
        every_term = list(chain.from_iterable(terms for terms, _, _ in rows))
        sign, variable = np.array(every_term, dtype=np.int64).reshape(-1, 2).T
        sizes = np.array([len(terms) for terms, _, _ in rows], dtype=int)
        row = np.repeat(np.arange(len(rows)), sizes)
        limits = np.array([limit for _, limit, _ in rows], dtype=np.int64)
        equal = np.array([is_equal for _, _, is_equal in rows], dtype=bool)
        return cls(np.array(weights, dtype=np.int64), row, variable, sign, limits, equal)

    @classmethod
    def packing(cls, weights: Integers, row: Integers, variable: Integers) -> "Rows":
        """The rows that each allow at most one of their variables, from their sorted entries."""
        count = int(row[-1]) + 1 if len(row) else 0
        ones = np.ones(len(row), dtype=np.int8)
        return cls(
            weights, row, variable, ones, np.ones(count, dtype=np.int8), np.zeros(count, dtype=bool)
        )

    @property
    def sizes(self) -> Integers:
        """How many variables each row has."""
        return np.bincount(self.row, minlength=len(self.limits))

    @property
    def degrees(self) -> Integers:
        """How many rows each variable is in."""
        return np.bincount(self.variable, minlength=len(self.weights))

    @property
    def is_packing(self) -> bool:
        """Whether every row says "at most one of these variables"."""
        return bool((self.sign == 1).all() and (self.limits == 1).all() and not self.equal.any())

    def members(self, row: int) -> Integers:
        """The variables of one row."""
        return self.variable[slice(*np.searchsorted(self.row, [row, row + 1]))]

    def only(self, kept: Flags) -> "Rows":
        """Just the `kept` rows. The others are left empty, so that all keep their numbers."""
        entries = kept[self.row]
        return self._replace(
            row=self.row[entries], variable=self.variable[entries], sign=self.sign[entries]
        )

    def without_contained(self) -> "Rows":
        """A packing less the rows that a longer row contains, and so makes redundant.

        Only each variable's two longest rows are tried, since the aim is to leave it in two.
        """
        rows = self
        while rows.degrees.max(initial=0) > 2:
            rank = rows.sizes * len(rows.limits) - np.arange(len(rows.limits))  # no two are equal
            own, longest = rank[rows.row], np.zeros((2, len(rows.weights)), dtype=np.int64)
            np.maximum.at(longest[0], rows.variable, own)
            np.maximum.at(longest[1], rows.variable, own * (own < longest[0, rows.variable]))
            firsts = np.flatnonzero(np.diff(rows.row, prepend=-1))
            homes, contained = longest[:, rows.variable], np.zeros(len(rank), dtype=bool)
            for home in homes:
                shared = np.repeat(home[firsts], np.diff(firsts, append=len(home)))
                inside = (homes == shared).any(axis=0) & (shared > own)
                contained[rows.row[firsts]] |= np.logical_and.reduceat(inside, firsts)
            if not contained.any():
                break
            rows = rows.only(~contained)
        return rows
