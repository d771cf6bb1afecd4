"""The instances that an audit tries, the smallest first."""

from collections.abc import Iterator
from itertools import groupby, islice
from math import prod

from cpsolve.contest.generating import Generator, Judge, Random
from cpsolve.core.types import Instance, Shape

_MOST_TINY = 150
_SMALL_BOARDS, _SMALL_SIDE = 24, 4
_MOST_SHAPES = 100


def shapes(judge: Judge, most_side: int) -> list[Shape]:
    """Those that the judge may send, by their cells."""
    return sorted(judge.shapes(most_side), key=prod)


def tiny(generator: Generator, judge: Judge) -> Iterator[tuple[int, list[Instance]]]:
    """Every board with each number of cells, for as long as those are few."""
    left = _MOST_TINY
    for cells, same in groupby(shapes(judge, 8), key=prod):
        boards = [board for shape in same for board in islice(generator.every(shape), left + 1)]
        if not 0 < len(boards) <= left:
            return
        left -= len(boards)
        yield cells, boards


def small(generator: Generator, judge: Judge, rng: Random) -> list[Instance]:
    """Boards with room for every rule to matter, and mostly few enough solutions to list."""
    sizes, families = shapes(judge, _SMALL_SIDE), generator.families()
    roomy = [shape for shape in sizes if min(shape) >= 2] or sizes
    boards = [dense(generator, rng, shape) for shape in sizes]
    # With a single family, variety must come from more boards.
    turns = _SMALL_BOARDS if len(families) > 1 else 5 * _SMALL_BOARDS
    for turn in range(turns):
        # Every other board is of the first family, which is "random".
        family = families[turn % len(families) if turn % 2 else 0]
        boards.append(generator.make(family, rng, roomy[rng.randint(len(roomy))]))
    return sorted(boards, key=lambda board: board.size)


def ladder(judge: Judge) -> list[Shape]:
    """Shapes that grow by a half, up to the judge's largest."""
    sides = [_SMALL_SIDE]
    while sides[-1] < max(judge.largest):
        sides.append(sides[-1] * 3 // 2)
    return list(dict.fromkeys(judge.nearest((side, side)) for side in sides[1:]))


def larger(
    generator: Generator, judge: Judge, rng: Random
) -> list[tuple[int, Shape, float | None]]:
    """A family, a shape and a density for each: all families at full size, and every shape."""
    families = range(len(generator.families()))
    allowed = shapes(judge, 100)
    sizes = [shape for shape in allowed if max(shape) > _SMALL_SIDE] or allowed
    sizes = [sizes[index] for index in rng.permutation(len(sizes))[:_MOST_SHAPES]]
    largest = judge.nearest(judge.largest)
    plan: list[tuple[int, Shape, float | None]] = [(family, largest, None) for family in families]
    plan += [(0, shape, 1.0) for shape in sizes]
    return plan + [
        (family, sizes[rng.randint(len(sizes))], None)
        for family in [*families] * max(3, 30 // len(families))
    ]


def dense(generator: Generator, rng: Random, shape: Shape) -> Instance:
    """A board of the "random" family, at full density."""
    return generator.make(generator.families()[0], rng, shape, 1.0)
