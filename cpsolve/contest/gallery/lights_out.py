"""Put all the lights out in the fewest presses, or answer -1. (Baekjoon 14927)

The input is n, then n×n lights, where 1 is on. A press flips a light and the four beside it.
"""

from collections.abc import Iterator
from itertools import product
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Matrix, grid_figure, read_matrix, write_matrix

GOAL = "min"
SIZES = range(2, 19)
TIME_LIMIT = 4

Cell = tuple[int, int]


def parse(text: str) -> Matrix:
    """The lights, row by row."""
    return read_matrix(text, "a light", 1, range(1, 101))


def cross(r: int, c: int) -> set[Cell]:
    """The cells that a press here flips, some of which may be off the board."""
    return {(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}


def after(lights: Matrix, presses: set[Cell]) -> Matrix:
    """The lights once these presses are made."""
    return [
        [(on + len(cross(r, c) & presses)) % 2 for c, on in enumerate(row)]
        for r, row in enumerate(lights)
    ]


def score(lights: Matrix, presses: set[Cell]) -> int:
    """The number of presses, if they put every light out."""
    for r, row in enumerate(after(lights, presses)):
        if 1 in row:
            raise ValueError(f"the light at {(r, row.index(1))} stays on")
    return len(presses)


def model(lights: Matrix) -> tuple[CpModel, dict[Cell, IntVar]]:
    """A boolean for each press. A light that is on needs an odd number of flips; one off, even."""
    m, cells = CpModel(), product(range(len(lights)), repeat=2)
    press = {(r, c): m.new_bool_var(f"press[{r},{c}]") for r, c in cells}
    for r, c in press:
        flips = [press[cell] for cell in sorted(cross(r, c)) if cell in press]
        m.add_bool_xor([*flips, not lights[r][c]]).with_name(f"out[{r},{c}]")
    m.minimize(sum(press.values()))
    return m, press


def candidates(lights: Matrix) -> Iterator[set[Cell]]:
    """Below the first row there is no choice: press under each light that is still on."""
    for first in product((0, 1), repeat=len(lights)):
        presses = {(0, c) for c, pressed in enumerate(first) if pressed}
        for r, c in product(range(len(lights) - 1), range(len(lights))):
            if (lights[r][c] + len(cross(r, c) & presses)) % 2:
                presses.add((r + 1, c))
        yield presses


def generate(rng: Random, size: int) -> str:
    """Random lights often cannot be put out. Lights that were pressed on always can."""
    chance, dark = rng.choice([0, 0.1, 0.5, 0.5, 1]), [[0] * size] * size
    if rng.random() < 0.4:
        return write_matrix([[rng.randint(0, 1) for _ in row] for row in dark])
    presses = {(r, c) for r in range(size) for c in range(size) if rng.random() < chance}
    return write_matrix(after(dark, presses))


def show(lights: Matrix, presses: set[Cell]) -> str:
    """The board, with O for each press."""
    side = range(len(lights))
    return "\n".join(" ".join("O" if (r, c) in presses else "." for c in side) for r in side)


def illustrate(lights: Matrix) -> Figure:
    """The board, with the lights that are on."""
    return grid_figure(lights, blank="0", shaded="1")
