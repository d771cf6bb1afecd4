"""Patterns of usable cells that probe any problem of pieces on a board."""

import numpy as np

from cpsolve.contest.generating import Family, Random
from cpsolve.core.types import Flags, Shape


def full(rng: Random, shape: Shape) -> Flags:
    """Every cell."""
    return np.ones(shape, dtype=bool)


def empty(rng: Random, shape: Shape) -> Flags:
    """No cell."""
    return np.zeros(shape, dtype=bool)


def border(rng: Random, shape: Shape) -> Flags:
    """The first and last rows and columns."""
    usable = full(rng, shape)
    usable[1:-1, 1:-1] = False
    return usable


def stripes(rng: Random, shape: Shape) -> Flags:
    """Every cell, less some whole rows and columns at random."""
    rows, columns = (rng.random_sample(side) < rng.choice([0.7, 1.0]) for side in shape)
    return np.outer(rows, columns)


def one_colour(rng: Random, shape: Shape) -> Flags:
    """The light cells of a chessboard, or the dark ones."""
    row, column = np.indices(shape)
    usable: Flags = (row + column) % 2 == rng.randint(2)
    return usable


def corners(rng: Random, shape: Shape) -> Flags:
    """Two or three cells. Most are corners, and the rest lie on an edge."""
    usable = empty(rng, shape)
    wanted = min(rng.randint(2, 4), usable.size)
    while usable.sum() < wanted:
        cell = [rng.choice([0, side - 1]) for side in shape]
        if rng.randint(3) == 0:
            axis = rng.randint(2)
            cell[axis] = rng.randint(shape[axis])
        usable[cell[0], cell[1]] = True
    return usable


CORNERS = Family("corners", "arrays that are too short at one size", corners, every_size=True)
COMMON = (
    Family("random", "a bit of everything", full, (0.9, 0.8, 0.7, 0.6, 0.5)),
    Family("sparse", "scattered cells, and few choices to spare", full, (0.3, 0.4, 0.2)),
    Family("full", "the slowest search, and the largest answer", full),
    Family("empty", "an answer that no step of the search sets", empty),
    Family("border", "the first and last rows and columns", border, (1.0, 0.7, 0.4)),
    Family("stripes", "whole rows and columns with nothing usable", stripes, (1.0, 0.8)),
    Family("one-colour", "diagonal conflicts alone", one_colour, (0.8, 1.0, 0.5)),
)
