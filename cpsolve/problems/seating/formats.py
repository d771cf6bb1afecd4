"""Baekjoon 1014: the number of boards, then `rows columns` and the rows of each."""

import numpy as np

from cpsolve.core.testing import Judge, Site
from cpsolve.grid.format import Format

LEETCODE = Site("LeetCode", "Solution", "maxStudents", (8, 8), by_cell=True, counted=True)
JUDGE = Judge((10, 10), seconds=2, boards=20, site=LEETCODE)
FORMAT = Format({".": 1, "x": 0, "X": 0, "#": 0}, np.bool_, boards="count")

# Neither the even nor the odd columns alone are best here.
EXAMPLE = ("x.x..", "x....", "..xx.", "x.x..")
