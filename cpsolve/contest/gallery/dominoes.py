"""Count the ways to tile a grid with dominoes, modulo 10^9 + 7. (CSES 2181)

The input is the number of rows and the number of columns.
"""

from collections import Counter
from itertools import product
from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Numbers, grid_figure

GOAL = "count"
MOD = 10**9 + 7
SIZES = range(1, 1001)  # of the columns
TIME_LIMIT = 1

Grid = tuple[int, int]  # rows and columns
Cell = tuple[int, int]
Domino = tuple[Cell, Cell]


def parse(text: str) -> Grid:
    """The number of rows and of columns."""
    numbers = Numbers(text)
    rows = numbers.take("the number of rows", 1, 10**5)
    columns = numbers.take("the number of columns", 1, 10**5 // rows)
    numbers.end()
    return rows, columns


def cells(grid: Grid) -> list[Cell]:
    """Every cell of the grid, column by column."""
    return [(row, column) for column, row in product(range(grid[1]), range(grid[0]))]


def score(grid: Grid, dominoes: set[Domino]) -> int:
    """0, if the dominoes cover each cell exactly once. A count needs no other value."""
    covered = Counter(cell for domino in dominoes for cell in domino)
    for cell in cells(grid):
        if covered[cell] != 1:
            raise ValueError(f"the cell {cell} is under {covered[cell]} dominoes")
    if len(covered) > grid[0] * grid[1] or any(
        b not in ((r + 1, c), (r, c + 1)) for (r, c), b in dominoes
    ):
        raise ValueError("a domino is not on two cells side by side")
    return 0


def model(grid: Grid) -> tuple[CpModel, dict[Domino, IntVar]]:
    """A boolean for each place that a domino can lie, with exactly one true over each cell."""
    m, laid = CpModel(), {}
    over: dict[Cell, list[IntVar]] = {cell: [] for cell in cells(grid)}
    for r, c in over:
        for way, other in (("down", (r + 1, c)), ("across", (r, c + 1))):
            if other in over:
                laid[(r, c), other] = domino = m.new_bool_var(f"{way}[{r},{c}]")
                over[r, c].append(domino)
                over[other].append(domino)
    for (r, c), dominoes in over.items():
        m.add_exactly_one(dominoes).with_name(f"cover[{r},{c}]")
    return m, laid


def generate(rng: Random, size: int) -> str:
    """A grid of `size` columns. Ten rows pass the modulus soonest; an odd area has no tiling."""
    rows = rng.choice([rng.randint(1, min(size, 10)), rng.randint(1, 10), min(size, 10)])
    return f"{rows} {size}\n"


def show(grid: Grid, dominoes: set[Domino]) -> str:
    """The tiling, with <> for a domino across, and ^ above v for one down."""
    ends = {}
    for one, other in dominoes:
        ends[one], ends[other] = ("<", ">") if one[0] == other[0] else ("^", "v")
    return "\n".join("".join(ends.get((r, c), ".") for c in range(grid[1])) for r in range(grid[0]))


def illustrate(grid: Grid) -> Figure:
    """The empty grid. A domino's key has its two cells, so it is drawn as a tile on them."""
    return grid_figure(["." * grid[1]] * grid[0])
