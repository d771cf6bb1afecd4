"""Test boards and known mistakes for a placement problem, using only what its judge may send."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cpsolve.contest.generating import Family, Mistake, Random, each_board
from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.patterns import COMMON, CORNERS
from cpsolve.contest.placement import cliques
from cpsolve.contest.placement.rules import Piece
from cpsolve.core.types import Shape


class Alphabet(NamedTuple):
    """The values that a cell may have."""

    weights: range
    obstacles: tuple[int, ...]  # HOLE, WALL, both or neither; the first is the usual one

    @property
    def values(self) -> list[int]:
        """A few that stand for all. The first is the blank."""
        return list(dict.fromkeys((*self.obstacles, self.weights[0], self.weights[-1])))

    @property
    def blank(self) -> int:
        """The value of a cell that offers least: the usual obstacle, or the least weight."""
        return self.obstacles[0] if self.obstacles else self.weights[0]

    def simpler(self, value: int) -> list[int]:
        """The values that a cell may shrink to, simplest first."""
        if value in self.obstacles:
            return list(self.obstacles[: self.obstacles.index(value)])
        if value < 0:  # an obstacle that the judge does not send
            return []
        lighter = dict.fromkeys((self.weights[0], 1, value // 2, value - 1))
        return [
            *self.obstacles,
            *(weight for weight in lighter if weight < value and weight in self.weights),
        ]


def families(alphabet: Alphabet) -> list[Family]:
    """The kinds of test board that can be made from these values."""
    found = [family._replace(pattern=partial(_dressed, alphabet, family)) for family in COMMON]
    if len(alphabet.obstacles) == 2:
        probes = "holes taken for walls, and walls for holes"
        found.append(Family("holes-and-walls", probes, partial(_both_obstacles, alphabet)))
    if len(alphabet.weights) > 1:
        probes = "the largest sum, and choices that differ by 1"
        found.append(Family("heavy", probes, partial(_heavy, alphabet)))
    return [*found, CORNERS._replace(pattern=partial(_dressed, alphabet, CORNERS))]


def mistakes(piece: Piece) -> list[Mistake]:
    """The known wrong solvers that apply to this piece."""
    orders = [partial(_greedy, piece, heaviest_first=by_weight) for by_weight in (False, True)]
    found = [
        Mistake(
            "greedy",
            "it greedily takes the first, or the heaviest, cell that is safe",
            each_board(*orders),
        )
    ]
    if not piece.rays and all(sum(step) % 2 for step in piece.steps):
        description = "it takes the better colour of the chessboard"
        found.append(Mistake("one-colour", description, each_board(_better_colour)))
    return found


def _weights(rng: Random, shape: Shape, among: range) -> Board:
    return rng.randint(among[0], among[-1] + 1, shape, dtype=np.int64)


def _dressed(alphabet: Alphabet, family: Family, rng: Random, shape: Shape) -> Board:
    """The family's pattern, with random weights on its usable cells and blanks elsewhere."""
    among = alphabet.weights[: rng.choice([3, 10, len(alphabet.weights)])]
    return np.where(family.pattern(rng, shape), _weights(rng, shape, among), alphabet.blank)


def _both_obstacles(alphabet: Alphabet, rng: Random, shape: Shape) -> Board:
    blocked = rng.random_sample(shape) < rng.uniform(0.2, 0.6)
    return np.where(
        blocked, rng.choice(alphabet.obstacles, shape), _weights(rng, shape, alphabet.weights)
    )


def _heavy(alphabet: Alphabet, rng: Random, shape: Shape) -> Board:
    return _weights(rng, shape, alphabet.weights[-2:])


def _greedy(piece: Piece, board: Board, heaviest_first: bool) -> int:
    holding: dict[tuple[int, ...], set[int]] = {
        position: set() for position in np.ndindex(board.shape) if board[position] >= 0
    }
    for number, (_, clique) in enumerate(cliques.covering(piece, board)):
        for cell in clique:
            holding[cell].add(number)
    total, used = 0, set[int]()
    in_order = sorted(holding, key=lambda cell: -board[cell]) if heaviest_first else list(holding)
    for place in in_order:
        if used.isdisjoint(holding[place]):
            total += int(board[place])
            used |= holding[place]
    return total


def _better_colour(board: Board) -> int:
    light = np.indices(board.shape).sum(axis=0) % 2 == 0
    return max(int(board[colour].clip(min=0).sum()) for colour in (light, ~light))
