"""Bishops by backtracking. One integer holds the 4n − 2 diagonals that are in use."""

from collections.abc import Iterator

Square = tuple[int, int]
Placement = tuple[Square, ...]


def diagonal_bits(square: Square, n: int) -> int:
    """The two diagonals that a bishop takes on an n × n board."""
    row, column = square
    return 1 << (row + column) | 1 << (3 * n - 2 + row - column)


def by_colour(squares: list[Square]) -> list[list[Square]]:
    """The light squares and the dark ones. No diagonal holds both."""
    return [[square for square in squares if sum(square) % 2 == colour] for colour in (0, 1)]


def placements(squares: list[Square], n: int) -> Iterator[Placement]:
    """Every way to put bishops on these squares with no two on a diagonal."""
    bits = [diagonal_bits(square, n) for square in squares]

    def extend(placed: Placement, used: int, start: int) -> Iterator[Placement]:
        yield placed
        for i in range(start, len(squares)):
            if not used & bits[i]:
                yield from extend((*placed, squares[i]), used | bits[i], i + 1)

    return extend((), 0, 0)


def solve(squares: list[Square], n: int) -> tuple[int, Placement]:
    """The most bishops on the allowed squares of an n × n board, and where they stand.

    >>> solve([(0, 0), (0, 1), (1, 0)], 2)
    (2, ((0, 0), (0, 1)))
    """
    light, dark = (max(placements(colour, n), key=len) for colour in by_colour(squares))
    return len(light) + len(dark), light + dark
