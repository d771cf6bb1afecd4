"""The parts that judges' inputs and outputs are made of, each taken from a `Numbers`."""

from collections.abc import Iterable

from cpsolve.core.text import listing, plural, quoted
from cpsolve.kit.numbers import Numbers

_ANY_SIZE = 10**30


def read_row(numbers: Numbers, what: str, count: int, least: int, most: int) -> list[int]:
    """So many numbers within these bounds. `what` names one of them in an error."""
    return [numbers.take(what, least, most) for _ in range(count)]


def read_edges(
    numbers: Numbers, count: int, vertices: int, first: int = 1, loops: bool = False
) -> list[tuple[int, int]]:
    """So many pairs of vertices, as they are written. Those count from `first`, which is 0 or 1.

    Only with `loops` may an edge join a vertex to itself.
    """
    edges = []
    for _ in range(count):
        one, other = read_row(numbers, "a vertex", 2, first, first + vertices - 1)
        if one == other and not loops:
            raise ValueError(f"line {numbers.line}: this edge joins vertex {one} to itself")
        edges.append((one, other))
    return edges


def read_grid(numbers: Numbers, rows: int, columns: int, symbols: str) -> list[str]:
    """Rows of these characters, one to a line, with or without blanks between them."""
    grid = []
    for place in range(1, rows + 1):
        row = numbers.word(f"row {place} of the grid")
        if len(row) < columns:
            row += "".join(numbers.rest_of_line())
        if len(row) != columns:
            found = plural(len(row), "character")
            raise ValueError(f"line {numbers.line}: this row has {found}, not {columns}")
        if strays := [symbol for symbol in row if symbol not in symbols]:
            allowed = listing(map(quoted, symbols), "or")
            raise ValueError(f"line {numbers.line}: a cell is {allowed}, not {quoted(strays[0])}")
        grid.append(row)
    return grid


def read_vertex_set(
    numbers: Numbers, vertices: int, first: int = 1
) -> tuple[int | None, set[int] | None]:
    """What `read_answer` gives for a PACE solution: its size, and then its vertices.

    A number alone is the value, and so is one that is not the size, as where vertices have weights.
    """
    if numbers.peek().lower() == "case":
        numbers.word("a label")
        numbers.expect("#1:")
    _skip_comments(numbers)
    stated, listed = numbers.take("the size", -_ANY_SIZE, _ANY_SIZE), set[int]()
    _skip_comments(numbers)
    while numbers.peek():
        if (vertex := numbers.take("a vertex", first, first + vertices - 1)) in listed:
            raise ValueError(f"line {numbers.line}: vertex {vertex} is listed twice")
        listed.add(vertex)
        _skip_comments(numbers)
    if not listed:
        return stated, None
    return (None if stated == len(listed) else stated), listed


def write_rows(rows: Iterable[Iterable[object]]) -> str:
    """A line for each row, with blanks between its entries."""
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def _skip_comments(numbers: Numbers) -> None:
    while numbers.ahead and numbers.ahead.place == 0 and numbers.peek().startswith("c"):
        numbers.word("a comment")
        numbers.rest_of_line()
