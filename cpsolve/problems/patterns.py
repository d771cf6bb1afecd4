"""Patterns of usable cells that probe any problem of pieces on a board."""

import numpy as np

from cpsolve.core.grid import Flags, Shape
from cpsolve.core.testing import Family, Random


def full(rng: Random, shape: Shape) -> Flags:
    return np.ones(shape, dtype=bool)


def empty(rng: Random, shape: Shape) -> Flags:
    return np.zeros(shape, dtype=bool)


def border(rng: Random, shape: Shape) -> Flags:
    usable = full(rng, shape)
    usable[1:-1, 1:-1] = False
    return usable


def stripes(rng: Random, shape: Shape) -> Flags:
    rows, columns = (rng.random_sample(side) < rng.choice([0.7, 1.0]) for side in shape)
    return np.outer(rows, columns)


def one_colour(rng: Random, shape: Shape) -> Flags:
    row, column = np.indices(shape)
    usable: Flags = (row + column) % 2 == rng.randint(2)
    return usable


COMMON = (
    Family("random", "a bit of everything", full, (0.9, 0.8, 0.7, 0.6, 0.5)),
    Family("sparse", "scattered cells, and few choices to spare", full, (0.3, 0.4, 0.2)),
    Family("full", "the slowest search, and the largest answer", full),
    Family("empty", "an answer that no step of the search sets", empty),
    Family("border", "the first and last rows and columns", border, (1.0, 0.7, 0.4)),
    Family("stripes", "whole rows and columns with nothing usable", stripes, (1.0, 0.8)),
    Family("one-colour", "diagonal conflicts alone", one_colour, (0.8, 1.0, 0.5)),
)
