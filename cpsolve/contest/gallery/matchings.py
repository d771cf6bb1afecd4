"""Count the ways to pair n men with n women who suit them, modulo 10^9 + 7. (AtCoder DP, O)

The input is n, then n×n of 1 where that row's man and that column's woman suit each other.
"""

from collections.abc import Iterator
from itertools import permutations, product
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Matrix, matrix_figure, read_matrix, simpler_matrices, write_matrix

GOAL = "count"
MOD = 10**9 + 7
SIZES = range(1, 22)
EXAMPLE = "3\n1 1 0\n1 1 1\n0 1 1"

Couple = tuple[int, int]


def parse(text: str) -> Matrix:
    """For each man, which women suit him."""
    return read_matrix(text, "an entry", 1, range(1, 201))


def score(suits: Matrix, couples: set[Couple]) -> int:
    """0, if everyone is in exactly one couple that suits. A count needs no other value."""
    for man, woman in couples:
        if not suits[man][woman]:
            raise ValueError(f"man {man} and woman {woman} do not suit each other")
    if not len(couples) == len(dict(couples)) == len({woman for _, woman in couples}) == len(suits):
        raise ValueError("not everyone is in exactly one couple")
    return 0


def model(suits: Matrix) -> tuple[CpModel, dict[Couple, IntVar]]:
    """A boolean for each couple that suits, with exactly one true for each man and each woman."""
    m, everyone = CpModel(), range(len(suits))
    couples = [(man, woman) for man, woman in product(everyone, repeat=2) if suits[man][woman]]
    paired = {(man, woman): m.new_bool_var(f"paired[{man},{woman}]") for man, woman in couples}
    for (side, who), one in product(enumerate(("man", "woman")), everyone):
        own = [paired[couple] for couple in couples if couple[side] == one]
        m.add_exactly_one(own).with_name(f"{who}[{one}]")
    return m, paired


def candidates(suits: Matrix) -> Iterator[set[Couple]]:
    """Every way to pair the men with the women, whether they suit or not."""
    return (set(enumerate(women)) for women in permutations(range(len(suits))))


def generate(rng: Random, size: int) -> str:
    """A full table passes the modulus. One with a woman whom nobody suits has only dead ends."""
    chance, alone = rng.choice([0.3, 0.6, 0.9, 1]), rng.randrange(4 * size)
    chances = [0 if woman == alone else chance for woman in range(size)]
    return write_matrix([[int(rng.random() < hers) for hers in chances] for _ in range(size)])


def simpler(text: str) -> Iterator[str]:
    """The input less a man and a woman, or with one couple that no longer suits."""
    return map(write_matrix, simpler_matrices(parse(text), 0))


def show(suits: Matrix, couples: set[Couple]) -> str:
    """Each man with his partner."""
    return ", ".join(f"{man} with {woman}" for man, woman in sorted(couples))


def illustrate(suits: Matrix) -> Figure:
    """The table of who suits whom."""
    return matrix_figure(suits, "man", "woman")
