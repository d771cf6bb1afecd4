"""Baekjoon 1799: `N`, then N rows of N spaced values."""

import numpy as np

from cpsolve.core.testing import Judge
from cpsolve.grid.format import Format

JUDGE = Judge((10, 10), seconds=10, square=True)
FORMAT = Format({"1": 1, "0": 0}, np.bool_, size="n", spaced=True)

EXAMPLE = ("11101", "01110", "11011", "01100", "10111")
