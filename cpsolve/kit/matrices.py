"""Square matrices: read with the parts that read a board, written and shrunk."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from cpsolve.contest.grid.reading.arrays import BRACKET, array_rows
from cpsolve.contest.grid.reading.lines import numbered, plain_digits, words
from cpsolve.core.text import plural, quoted
from cpsolve.kit.numbers import Numbers, Row, refuse_tsplib, whole
from cpsolve.kit.parts import write_rows

Matrix = list[list[int]]

_MOST_WORDS = 100_000  # that are looked at on a line, so that a huge one is refused at once


def read_matrix(text: str, what: str, most: int, sizes: range) -> Matrix:
    """`n`, and then n×n numbers from 0 to `most`.

    As on a board, rows of digits may be run together, and the rows may be an array, or have no size
    above them if the first cannot be taken for one.
    """
    refuse_tsplib(text, "the number of rows, and then the whole matrix")
    if bracket := BRACKET.match(text):
        rows = _array(text, bracket.end() - 1, sizes[-1])
        size = len(rows)
    else:
        size, rows = _sized_rows(text, most, sizes)
    if not sizes[0] <= size <= sizes[-1]:  # it was told by the rows themselves
        allowed = f"{sizes[0]:,} to {sizes[-1]:,}"
        raise ValueError(f"line {rows[-1][0]}: a matrix has {allowed} rows here, not {size:,}")
    if most <= 9 and size > 1:
        rows = [(line, _digits_apart(cells)) for line, cells in rows]
    if len(rows) != size and {len(cells) for _, cells in rows} != {size}:
        return _flowing_matrix(text, what, most, size)

    matrix = []
    for row, (line, cells) in enumerate(rows[:size], 1):
        # A short row and a long one would make up for each other, and give another matrix.
        if len(cells) != size:
            found = plural(len(cells), "number")
            raise ValueError(f"line {line}: this row has {found}, not {size}")
        matrix.append([whole(line, cell, f"{what} in row {row}", 0, most) for cell in cells])
    if len(rows) < size:
        raise ValueError(f"line {line}: the input ends here, after {len(rows)} of its {size} rows")
    if len(rows) > size:
        line, cells = rows[size]
        raise ValueError(f"line {line}: {quoted(cells[0])} follows the end of the input")
    return matrix


def _digits_apart(cells: list[str]) -> list[str]:
    """The cells of a row that may be written as one run of digits."""
    return list(cells[0]) if len(cells) == 1 and cells[0].isdigit() else cells


def _array(text: str, start: int, most_rows: int) -> list[Row]:
    return [
        (line, list(words((line, row)) if isinstance(row, str) else map(_cell_text, row)))
        for line, row in islice(array_rows(text, start), most_rows + 1)
    ]


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, bool) else cell)


def _sized_rows(text: str, most: int, sizes: range) -> tuple[int, list[Row]]:
    """The size, and the words of each line that may be a row."""
    lines = [
        (line[0], list(islice(words(line), _MOST_WORDS)))
        for line in islice(numbered(text), sizes[-1] + 2)
    ]
    first = lines[0][1] if lines else []
    if (len(first) > 1 or most <= 9) and _is_first_row(first, [cells for _, cells in lines]):
        return len(lines), lines
    size = Numbers(text).take("the size", sizes[0], sizes[-1])
    is_size_line = len(first) == 1 or first == [first[0]] * 2  # n, or n rows and n columns
    return size, lines[1:] if is_size_line else []


def _is_first_row(first: list[str], lines: list[list[str]]) -> bool:
    """Whether the lines make a square by themselves, and the first cannot begin with its size."""
    side = len(lines)
    if side < 2 or any(len(_digits_apart(cells)) != side for cells in lines):
        return False
    if first[0].startswith("0"):
        return True
    # Two numbers may be a size line. And 3 1 2 may be the size 3, in a file that is cut short.
    return side > 2 and plain_digits(first[0]) != str(side)


def _flowing_matrix(text: str, what: str, most: int, size: int) -> Matrix:
    """A matrix that does not keep each row to a line. A judge's reader would not mind."""
    numbers = Numbers(text)
    numbers.take("the size", size, size)
    matrix = [
        [numbers.take(f"{what} in row {row}", 0, most) for _ in range(size)]
        for row in range(1, size + 1)
    ]
    numbers.end()
    return matrix


def write_matrix(rows: Sequence[Sequence[int]]) -> str:
    """The text of a matrix: its number of rows, and then a line for each."""
    return write_rows([[len(rows)], *rows])


def simpler_matrices(rows: Matrix, least: int, together: bool = False) -> Iterator[Matrix]:
    """Less a row and a column (the same one, if they go `together`), or with a lower number."""
    places = range(len(rows))
    for gone_row, gone_column in product(places, repeat=2):
        if len(rows) > 1 and (gone_row == gone_column or not together):
            yield [
                [rows[r][c] for c in places if c != gone_column] for r in places if r != gone_row
            ]
    for cell in product(places, repeat=2):
        old = rows[cell[0]][cell[1]]
        for new in dict.fromkeys((least, 1, old // 10, old // 2)):
            if least <= new < old:
                yield [[new if (r, c) == cell else rows[r][c] for c in places] for r in places]
