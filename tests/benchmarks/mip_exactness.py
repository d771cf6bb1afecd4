"""Where `mip` stops being exact on paper: python -m tests.benchmarks.mip_exactness

Its reach is ignored here. The boards are aimed like the traps: one large digit whose reward
dwarfs the rest, or a tie between large rewards, with the optimum decided by the last digits.
"""

from collections import Counter

import numpy as np

from cpsolve.contest.catalogue import find
from cpsolve.contest.paper.segments import total_reward
from cpsolve.jobs.generate import seeded
from cpsolve.jobs.reference import reference
from tests.support import attempt

PAPER = find("paper")


def aimed_boards(rng, side):
    for _ in range(40):
        trap = np.zeros((rng.randint(2, 4), side), dtype=np.uint8)
        trap[0, 0] = rng.randint(1, 10)
        trap[:, -3:] = rng.randint(0, 10, (len(trap), 3)) * rng.randint(0, 2, (len(trap), 3))
        yield trap
    for family in PAPER.generator.families():
        for _ in range(12):
            yield PAPER.generator.make(family, rng, (side, side))


if __name__ == "__main__":
    rng = seeded(1)
    tried, wrong = Counter(), Counter()
    for side in range(6, 18):
        for board in aimed_boards(rng, side):
            power = len(str(total_reward(board)))
            tried[power] += 1
            by_mip = attempt(PAPER, "mip", board)
            solution = by_mip.way_back(by_mip.solve(10)).solution
            wrong[power] += PAPER.rules.score(board, solution) != reference(PAPER.pose(board)).value
    print("| Coefficients sum below | Boards | Wrong |\n|---|---|---|")
    for power in sorted(tried):
        print(f"| 10^{power} | {tried[power]} | {wrong[power]} |")
