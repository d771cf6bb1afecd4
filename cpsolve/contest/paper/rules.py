"""Paper cutting. A board holds digits; a solution is true where a cell reads across.

Joining two strips in line never lowers the sum, so the strips are the maximal runs.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from cpsolve.contest.grid.cells import Board, Solution, text_rows
from cpsolve.core.certificates import part, price
from cpsolve.core.errors import RuleError
from cpsolve.core.picture import Picture
from cpsolve.core.text import plural
from cpsolve.core.types import Cell, Certificate, Shape


class Strip(NamedTuple):
    """A piece of the cut paper: its direction, its two ends, and the number that it reads."""

    across: bool
    first: Cell
    last: Cell
    number: int


def lines(shape: Shape) -> Iterator[tuple[bool, list[Cell]]]:
    """Each row, then each column, with whether it runs across."""
    rows, columns = map(range, shape)
    yield from ((True, [(row, column) for column in columns]) for row in rows)
    yield from ((False, [(row, column) for row in rows]) for column in columns)


def strips(board: Board, cutting: Solution) -> Iterator[Strip]:
    """The strips that a cutting makes."""
    digits = board.tolist()
    for across, line in lines(board.shape):
        for way, group in groupby(line, key=cutting.item):
            if way == across:
                run = list(group)
                yield Strip(
                    across, run[0], run[-1], int("".join(str(digits[r][c]) for r, c in run))
                )


def score(board: Board, cutting: Solution) -> int:
    """The sum of the strips. Every cutting is valid."""
    return sum(strip.number for strip in strips(board, cutting))


def bound(board: Board, certificate: Certificate) -> int:
    """No strip is worth more than its cells' prices, so no cutting beats the sum of all prices."""
    table = part(certificate, "prices")
    if [len(row) if isinstance(row, list) else 0 for row in table] != [board.shape[1]] * len(board):
        raise RuleError("the prices are not a grid of the board's size")
    digits, prices = board.tolist(), [[price(entry) for entry in row] for row in table]
    for _, line in lines(board.shape):
        priced = [(digits[r][c], prices[r][c]) for r, c in line]
        for start in range(len(line)):
            number = cost = 0
            for end, (digit, cell_price) in enumerate(priced[start:], start):
                number, cost = 10 * number + digit, cost + cell_price
                if number > cost:
                    strip = f"the strip from {line[start]} to {line[end]}"
                    raise RuleError(f"{strip} reads {number}, more than its prices' sum of {cost}")
    return sum(map(sum, prices))


def picture(board: Board, cutting: Solution, certificate: Certificate | None) -> Picture:
    """The strips and their sum, with each cell's price if there is a certificate."""
    cut = list(strips(board, cutting))
    numbers = sorted((strip.number for strip in cut if strip.number), reverse=True)
    terms = " + ".join(map(str, numbers))
    if len(numbers) > 1 and len(terms) <= 60:
        caption = f"{terms} = {sum(numbers)}"
    else:
        caption = f"{plural(len(cut), 'strip')} worth {sum(numbers)}"
    prices = certificate["prices"] if certificate else []
    proof = (
        "each cell has a price such that no strip reads more than its cells cost, "
        f"so no cutting beats the sum of all prices, {sum(numbers)}"
    )
    return Picture(
        rows=["." * board.shape[1]] * len(board),
        caption=caption,
        proof=proof if certificate else "",
        labels={(row, column): str(digit) for (row, column), digit in np.ndenumerate(board)},
        prices={(r, c): int(price) for r, row in enumerate(prices) for c, price in enumerate(row)},
        strips=[(strip.first, strip.last) for strip in cut],
    )


def draw(board: Board, cutting: Solution) -> list[str]:
    """The cutting as rows of text: `-` where a cell reads across, and `|` where it reads down."""
    return text_rows(np.where(cutting, "-", "|"))


def stored(certificate: dict[str, Any]) -> dict[str, Any]:
    """Prices outgrow a double, so JSON holds them as decimal strings."""
    return {"prices": [list(map(str, row)) for row in certificate["prices"]]}
