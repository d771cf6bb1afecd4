"""Give each person one job, and each job to one person, at the least cost. (Baekjoon 1311)

The input is n, then n×n costs: a row for each person, and a column for each job.
"""

from collections.abc import Iterator
from itertools import permutations, product
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Matrix, matrix_figure, read_matrix, simpler_matrices, write_matrix

GOAL = "min"
SIZES = range(1, 21)
TIME_LIMIT = 1

Task = tuple[int, int]  # a person and a job


def parse(text: str) -> Matrix:
    """The cost of each job for each person."""
    return read_matrix(text, "a cost", 10**12, range(1, 501))


def score(costs: Matrix, tasks: set[Task]) -> int:
    """The total cost, if every person and every job is in exactly one task."""
    for side, what in enumerate(("person", "job")):
        if sorted(task[side] for task in tasks) != list(range(len(costs))):
            raise ValueError(f"not every {what} is in exactly one task")
    return sum(costs[person][job] for person, job in tasks)


def model(costs: Matrix) -> tuple[CpModel, dict[Task, IntVar]]:
    """A boolean for each person and job, with exactly one true in each row and each column."""
    m, everyone = CpModel(), range(len(costs))
    does = {(p, j): m.new_bool_var(f"does[{p},{j}]") for p, j in product(everyone, repeat=2)}
    for one in everyone:
        m.add_exactly_one(does[one, job] for job in everyone).with_name(f"person[{one}]")
        m.add_exactly_one(does[person, one] for person in everyone).with_name(f"job[{one}]")
    m.minimize(sum(costs[person][job] * chosen for (person, job), chosen in does.items()))
    return m, does


def candidates(costs: Matrix) -> Iterator[set[Task]]:
    """Every way to hand out the jobs."""
    return (set(enumerate(jobs)) for jobs in permutations(range(len(costs))))


def generate(rng: Random, size: int) -> str:
    """Random costs. Cheap ones tie and catch a greedy choice; dear ones, too small an infinity."""
    least, most = rng.choice([(1, 4), (1, 10_000), (9_990, 10_000)])
    return write_matrix([[rng.randint(least, most) for _ in range(size)] for _ in range(size)])


def simpler(text: str) -> Iterator[str]:
    """The input less a person and a job, or with one cost lowered."""
    return map(write_matrix, simpler_matrices(parse(text), 1))


def show(costs: Matrix, tasks: set[Task]) -> str:
    """Who does which job, and at what cost."""
    return "\n".join(f"person {p} does job {j}, for {costs[p][j]}" for p, j in sorted(tasks))


def illustrate(costs: Matrix) -> Figure:
    """The table of costs."""
    return matrix_figure(costs, "person", "job")
