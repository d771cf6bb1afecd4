"""Count the ways to pair n men with n women who suit them, modulo 10^9 + 7. (AtCoder DP, O)

The input is n, then n×n of 1 where that row's man and that column's woman suit each other.
"""

from collections.abc import Iterator
from itertools import permutations, product
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Matrix, read_matrix, simpler_matrices, write_matrix

GOAL = "count"
MOD = 10**9 + 7
SIZES = range(1, 22)
EXAMPLE = "3\n1 1 0\n1 1 1\n0 1 1"

Couple = tuple[int, int]


def parse(text: str) -> Matrix:
    return read_matrix(text, "an entry", 1, range(1, 201))


def score(suits: Matrix, couples: set[Couple]) -> int:
    for man, woman in couples:
        if not suits[man][woman]:
            raise ValueError(f"man {man} and woman {woman} do not suit each other")
    if not len(couples) == len(dict(couples)) == len({it for _, it in couples}) == len(suits):
        raise ValueError("not everyone is in exactly one couple")
    return 0


def model(suits: Matrix) -> tuple[CpModel, dict[Couple, IntVar]]:
    m, everyone = CpModel(), range(len(suits))
    couples = [(man, woman) for man, woman in product(everyone, repeat=2) if suits[man][woman]]
    paired = {it: m.new_bool_var(f"paired[{it[0]},{it[1]}]") for it in couples}
    for (side, who), one in product(enumerate(("man", "woman")), everyone):
        own = [paired[it] for it in couples if it[side] == one]
        m.add_exactly_one(own).with_name(f"{who}[{one}]")
    return m, paired


def candidates(suits: Matrix) -> Iterator[set[Couple]]:
    return (set(enumerate(women)) for women in permutations(range(len(suits))))


def generate(rng: Random, size: int) -> str:
    """A full table passes the modulus. One with a woman whom nobody suits has only dead ends."""
    chance, alone = rng.choice([0.3, 0.6, 0.9, 1]), rng.randrange(4 * size)
    row = [chance * (woman != alone) for woman in range(size)]
    return write_matrix([[int(rng.random() < it) for it in row] for _ in range(size)])


def simpler(text: str) -> Iterator[str]:
    return map(write_matrix, simpler_matrices(parse(text), 0))


def show(suits: Matrix, couples: set[Couple]) -> str:
    return ", ".join(f"{man} with {woman}" for man, woman in sorted(couples))
