"""Boards to test on, as tuples of rows."""

import random
from itertools import product

from hypothesis import strategies as st

SYMBOLS = {"seating": ".x", "bishops": "10", "paper": "0123456789"}
MIXED_PAPER = [("001", "001", "110"), ("0001", "0001", "0001", "1110"), ("003", "009", "850")]


def all_boards(symbols, rows, columns):
    return product(map("".join, product(symbols, repeat=columns)), repeat=rows)


def smallest(name):
    """Every board of up to two cells, then every board of two symbols up to 3×3."""
    for rows, columns in product((1, 2, 3), repeat=2):
        symbols = SYMBOLS[name] if rows * columns <= 2 else SYMBOLS[name][:2]
        yield from all_boards(symbols, rows, columns)


def aimed(name):
    full, empty = {"seating": ".x", "bishops": "10", "paper": "90"}[name]
    line = (full * 3 + empty + full * 2 + empty * 2 + full)[:8]
    yield from [(line,), tuple(line), (full * 8,), (full,) * 8]
    yield from [(empty * 4,) * 4, (full * 4,) * 4, (full * 5,) * 3, (full * 3,) * 5]
    if name == "paper":
        yield from MIXED_PAPER


@st.composite
def drawn(draw, name, side=4):
    rows, columns = draw(st.integers(1, side)), draw(st.integers(1, side))
    # Zeros are what make paper's mixed cuttings matter.
    cell = st.sampled_from(SYMBOLS[name] + ("0" * 8 if name == "paper" else ""))
    return tuple("".join(draw(cell) for _ in range(columns)) for _ in range(rows))


def seeded(symbols, rows, columns, seed=1):
    rng = random.Random(seed)
    return tuple("".join(rng.choices(symbols, k=columns)) for _ in range(rows))


def transposed(rows):
    return tuple(map("".join, zip(*rows, strict=True)))
