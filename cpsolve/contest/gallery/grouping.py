"""Split the rabbits into groups, for the best total score of the pairs in each. (AtCoder DP U)

The input is n, then a symmetric n×n matrix of scores, with 0 on its diagonal.
"""

from itertools import combinations
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Matrix, Numbers, graph_figure, read_row, write_matrix, write_rows

GOAL = "max"
INTEGERS = True
SIZES = range(1, 17)
TIME_LIMIT = 2
EXAMPLE = "4\n0 10 20 -5\n10 0 -100 30\n20 -100 0 -1\n-5 30 -1 0"

Groups = dict[int, int]  # of each rabbit


def read(numbers: Numbers) -> Matrix:
    """The score of each two rabbits."""
    size = numbers.take("n", 1, 40)
    scores = [read_row(numbers, "a score", size, -(10**9), 10**9) for _ in range(size)]
    for one, other in combinations(range(size), 2):
        if scores[one][other] != scores[other][one]:
            raise ValueError(f"rows {one + 1} and {other + 1} differ on the score of their pair")
    return scores


def score(scores: Matrix, group: Groups) -> int:
    """The total over the pairs that share a group."""
    pairs = combinations(range(len(scores)), 2)
    return sum(scores[one][other] for one, other in pairs if group[one] == group[other])


def model(scores: Matrix) -> tuple[CpModel, dict[int, IntVar]]:
    """An integer for each rabbit, and for each two a boolean that says whether those are equal."""
    m, rabbits, gains = CpModel(), range(len(scores)), []
    group = {rabbit: m.new_int_var(0, len(scores) - 1, f"group[{rabbit}]") for rabbit in rabbits}
    for one, other in combinations(rabbits, 2):
        same = m.new_bool_var(f"same[{one},{other}]")
        m.add(group[one] == group[other]).only_enforce_if(same).with_name("together")
        m.add(group[one] != group[other]).only_enforce_if(~same).with_name("apart")
        gains.append(scores[one][other] * same)
    m.maximize(sum(gains))
    return m, group


def generate(rng: Random, size: int) -> str:
    """Small scores tie and catch a greedy merge; large ones, a sum in 32 bits."""
    least, most = rng.choice([(-9, 9), (-(10**9), 10**9), (-(10**8), 10**9), (-100, 30)])
    scores = [[0] * size for _ in range(size)]
    for one, other in combinations(range(size), 2):
        scores[one][other] = scores[other][one] = rng.randint(least, most)
    return write_matrix(scores)


def show(scores: Matrix, group: Groups) -> str:
    """The rabbits of each group."""
    return write_rows(
        [f"group {label}:", *(rabbit for rabbit in sorted(group) if group[rabbit] == label)]
        for label in sorted(set(group.values()))
    )


def illustrate(scores: Matrix) -> Figure:
    """The rabbits, joined where a pair gains by being together."""
    rabbits = range(len(scores))
    return graph_figure(rabbits, [(a, b) for a, b in combinations(rabbits, 2) if scores[a][b] > 0])
