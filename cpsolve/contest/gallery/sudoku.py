"""Fill the blanks so that each row, column and box has every digit once. (Baekjoon 2580)

The input is 9×9 digits, with 0 or . for a blank. The output is any completed grid.
"""

from random import Random

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.kit import Figure, Numbers, grid_figure, read_grid, read_row, write_rows

GOAL = "any"
INTEGERS = True
SIZES = range(1, 56)  # the blanks; with more, plain backtracking may take longer than a judge waits
TIME_LIMIT = 1

Cell = tuple[int, int]
Grid = dict[Cell, int]

NINE = range(9)
CELLS = [(r, c) for r in NINE for c in NINE]
UNITS = {
    **{f"row {r + 1}": [(r, c) for c in NINE] for r in NINE},
    **{f"column {c + 1}": [(r, c) for r in NINE] for c in NINE},
    **{f"box {b + 1}": [(r, c) for r, c in CELLS if r // 3 * 3 + c // 3 == b] for b in NINE},
}


def read(numbers: Numbers) -> Grid:
    """The digit in each cell: in nine lines, with or without blanks between them, or in one."""
    shape = (1, 81) if len(numbers.peek()) > 27 else (9, 9)
    symbols = "".join(read_grid(numbers, *shape, "0123456789."))
    return dict(zip(CELLS, map(int, symbols.replace(".", "0")), strict=True))


def score(given: Grid, digits: Grid) -> None:
    """Raises unless the given digits stay, and each unit has every digit."""
    for r, c in CELLS:
        if given[r, c] not in (0, digits[r, c]):
            raise ValueError(f"the given {given[r, c]} in row {r + 1}, column {c + 1} is changed")
    for name, cells in UNITS.items():
        if missing := set(range(1, 10)) - {digits[cell] for cell in cells}:
            raise ValueError(f"{name} has no {min(missing)}")


def model(given: Grid) -> tuple[CpModel, dict[Cell, IntVar]]:
    """An integer for each cell, which a given digit leaves no choice."""
    m = CpModel()
    digit = {
        (r, c): m.new_int_var(given[r, c] or 1, given[r, c] or 9, f"digit[{r},{c}]")
        for r, c in CELLS
    }
    for name, cells in UNITS.items():
        m.add_all_different(digit[cell] for cell in cells).with_name(name)
    return m, digit


def write_answer(given: Grid, value: int | None, digits: Grid | None, case: int) -> str:
    """The completed grid. The judge sends none that lacks one; for those it is -1."""
    return "-1" if digits is None else show(given, digits)


def read_answer(given: Grid, numbers: Numbers) -> tuple[None, Grid | None]:
    """The same from a program. A blank that is left is for `score` to find."""
    if numbers.peek() == "-1":
        numbers.expect("-1")
        return None, None
    return None, dict(zip(CELLS, read_row(numbers, "a digit", 81, 0, 9), strict=True))


def generate(rng: Random, size: int) -> str:
    """A shuffled grid with `size` blanks.

    Blanks in one band leave several solutions, and catch a program that prints them all.
    """
    rows, columns, names = shuffled(rng), shuffled(rng), rng.sample(range(1, 10), 9)
    grid = {(r, c): names[(rows[r] * 3 + rows[r] // 3 + columns[c]) % 9] for r, c in CELLS}
    among = CELLS[-max(27, size) :] if rng.random() < 0.3 else CELLS
    return show(grid, grid | dict.fromkeys(rng.sample(among, size), 0))


def shuffled(rng: Random) -> list[int]:
    """The nine lines in another order, with each three of a band kept together."""
    return [3 * band + line for band in rng.sample(range(3), 3) for line in rng.sample(range(3), 3)]


def show(given: Grid, digits: Grid) -> str:
    """The grid, row by row."""
    return write_rows([digits[r, c] for c in NINE] for r in NINE)


def illustrate(given: Grid) -> Figure:
    """The grid with its given digits."""
    return grid_figure([[given[r, c] for c in NINE] for r in NINE], blank="0")
