"""Count the closed tours that pass once through every free cell of a grid. (Ural 1519)

The input is the number of rows and of columns, then the rows, where . is free and * is blocked.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

from ortools.sat.python.cp_model import CpModel, LinearExpr

from cpsolve.kit import Figure, Numbers, grid_figure, read_grid

GOAL = "count"
SIZES = range(2, 13)
TIME_LIMIT = 1
EXAMPLE = "4 4\n....\n....\n....\n...."

Grid = list[str]
Cell = tuple[int, int]
Link = tuple[Cell, Cell]  # two cells side by side, the earlier first


def read(numbers: Numbers) -> Grid:
    """The rows of the grid."""
    rows = numbers.take("the number of rows", 2, 20)
    return read_grid(numbers, rows, numbers.take("the number of columns", 2, 20), ".*")


def free_cells(grid: Grid) -> list[Cell]:
    """The cells that a tour must visit, row by row."""
    return [(r, c) for r, row in enumerate(grid) for c, symbol in enumerate(row) if symbol == "."]


def score(grid: Grid, links: set[Link]) -> int:
    """0, if the links make one loop through all the free cells. A count needs no other value."""
    cells, beside = free_cells(grid), defaultdict(list)
    for (r, c), other in links:
        if other not in ((r, c + 1), (r + 1, c)):
            raise ValueError(f"the cells {(r, c)} and {other} are not side by side")
        beside[r, c].append(other)
        beside[other].append((r, c))
    for cell in sorted({*cells, *beside}):
        if len(beside[cell]) != (2 if cell in cells else 0):
            raise ValueError(f"the cell {cell} has {len(beside[cell])} links")
    loop = cells[:1]
    for cell in loop:
        loop += [other for other in beside[cell] if other not in loop]
    if not cells or len(loop) < len(cells):
        raise ValueError("the links are not one loop")
    return 0


def model(grid: Grid) -> tuple[CpModel, dict[Link, LinearExpr]]:
    """A circuit with an arc each way between neighbours. A link is either of its two arcs."""
    m, node = CpModel(), {cell: place for place, cell in enumerate(free_cells(grid))}
    if len(node) < 4:  # two cells would make a circuit, there and back
        m.add_bool_or([]).with_name("room for a loop")
        return m, {}
    # A loop that is never taken keeps a cell with no neighbours in the circuit.
    arcs, linked = [(place, place, m.new_constant(0)) for place in node.values()], {}
    for (r, c), here in node.items():
        for ways, other in ((("right", "left"), (r, c + 1)), (("down", "up"), (r + 1, c))):
            if other in node:
                there = m.new_bool_var(f"{ways[0]}[{r},{c}]")
                back = m.new_bool_var(f"{ways[1]}[{other[0]},{other[1]}]")
                arcs += [(here, node[other], there), (node[other], here, back)]
                linked[(r, c), other] = there + back
    m.add_circuit(arcs).with_name("tour")
    return m, linked


def generate(rng: Random, size: int) -> str:
    """Blocked pairs leave many tours, and a blocked last cell catches a loop that closes late."""
    rows = rng.choice([size, size, rng.randint(2, size)])
    grid = [["."] * size for _ in range(rows)]
    for _ in range(rng.choice([0, 1, 1, size // 2])):
        r, c = rng.choice([(rows - 1, size - 2), (rng.randrange(rows), rng.randrange(size - 1))])
        grid[r][c : c + 2] = "**"
    if rows * size % 2:  # a tour has as many light cells as dark ones
        grid[rng.choice([0, -1])][rng.choice([0, -1])] = "*"
    return write(["".join(row) for row in grid])


def write(grid: Grid) -> str:
    """The grid as an input."""
    return f"{len(grid)} {len(grid[0])}\n" + "".join(f"{row}\n" for row in grid)


def simpler(text: str) -> Iterator[str]:
    """The grid less one or two rows or columns at an edge."""
    grid = read(Numbers(text))
    for part in (slice(2, None), slice(-2), slice(1, None), slice(-1)):
        for smaller in (grid[part], [row[part] for row in grid]):
            if len(smaller) >= 2 and len(smaller[0]) >= 2:
                yield write(smaller)


def show(grid: Grid, links: set[Link]) -> str:
    """The tour, with * for a blocked cell."""
    drawn = [[" "] * (3 * len(grid[0]) - 2) for _ in range(2 * len(grid) - 1)]
    for r, row in enumerate(grid):
        drawn[2 * r][::3] = row.replace(".", "+")
    for (r, c), (other_row, _) in links:
        if other_row == r:
            drawn[2 * r][3 * c + 1 : 3 * c + 3] = "--"
        else:
            drawn[2 * r + 1][3 * c] = "|"
    return "\n".join("".join(line).rstrip() for line in drawn)


def illustrate(grid: Grid) -> Figure:
    """The grid, where a link is a line."""
    return grid_figure(grid, blocked="*", lines=True)
