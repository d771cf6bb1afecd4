"""Give each person one job, and each job to one person, at the least cost. (Baekjoon 1311)

The input is n, then n×n costs: a row for each person, and a column for each job.
"""

from collections.abc import Iterator
from itertools import permutations, product
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Matrix, read_matrix, simpler_matrices, write_matrix

GOAL = "min"
SIZES = range(1, 21)
TIME_LIMIT = 1

Task = tuple[int, int]  # a person and a job


def parse(text: str) -> Matrix:
    return read_matrix(text, "a cost", 10**12, range(1, 501))


def score(costs: Matrix, tasks: set[Task]) -> int:
    for side, what in enumerate(("person", "job")):
        if sorted(task[side] for task in tasks) != list(range(len(costs))):
            raise ValueError(f"not every {what} is in exactly one task")
    return sum(costs[person][job] for person, job in tasks)


def model(costs: Matrix) -> tuple[CpModel, dict[Task, IntVar]]:
    m, everyone = CpModel(), range(len(costs))
    does = {(p, j): m.new_bool_var(f"does[{p},{j}]") for p, j in product(everyone, repeat=2)}
    for one in everyone:
        m.add_exactly_one(does[one, job] for job in everyone).with_name(f"person[{one}]")
        m.add_exactly_one(does[person, one] for person in everyone).with_name(f"job[{one}]")
    m.minimize(sum(costs[person][job] * it for (person, job), it in does.items()))
    return m, does


def candidates(costs: Matrix) -> Iterator[set[Task]]:
    return (set(enumerate(jobs)) for jobs in permutations(range(len(costs))))


def generate(rng: Random, size: int) -> str:
    """Cheap costs tie, which catches a greedy choice; dear ones catch too small an infinity."""
    least, most = rng.choice([(1, 4), (1, 10_000), (9_990, 10_000)])
    return write_matrix([[rng.randint(least, most) for _ in range(size)] for _ in range(size)])


def simpler(text: str) -> Iterator[str]:
    return map(write_matrix, simpler_matrices(parse(text), 1))


def show(costs: Matrix, tasks: set[Task]) -> str:
    return "\n".join(f"person {p} does job {j}, for {costs[p][j]}" for p, j in sorted(tasks))
