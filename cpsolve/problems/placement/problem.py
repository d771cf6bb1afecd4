"""The `Problem` that a description stands for, with its table of methods."""

from dataclasses import replace
from functools import partial

import numpy as np

from cpsolve.core.grid import Board
from cpsolve.core.lazy import within
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.problems.methods import on_mip
from cpsolve.problems.placement import boards, explain, formats, masks, rules
from cpsolve.problems.placement.description import Description
from cpsolve.problems.placement.rules import Piece, count_free
from cpsolve.problems.reach import at_most

_in = within("cpsolve.problems.placement")

# An example, in whatever cells the format has: 0 and 1 are its obstacles, and 2 to 9 free.
_EXAMPLE = np.array([list(map(int, row)) for row in ("52073", "94628", "36195", "08437", "72560")])
_MOST_MIP_WEIGHT = 10**6  # these relaxations are not tight, so SCIP's tolerance of 10^−6 counts


def problem(described: Description, definition: str) -> Problem:
    name, piece, form, alphabet, judge, count = described
    model = _in("cpsat:one_per_clique", piece)
    by_masks = Method(
        "bitmask",
        "profile DP or backtracking",
        _in("masks:dp_or_search", piece, masks.MOST_WORK),
        partial(masks.beyond, piece),
    )
    cpsat = Method("cpsat", "one per clique", model, partial(_beyond_model, piece), "constraints")
    flow = Method(
        "flow",
        "matching or cut, tuned",
        _in("flow:found_model", piece),
        partial(_beyond_model, piece, most=20_000_000),
        "graph",
        quick_cells=2500 if len(piece.steps) + len(piece.rays) <= 8 else 0,
    )
    best = Problem(
        name=name,
        statement=f"Place the most pieces, or the heaviest, {explain.statement(piece)}",
        format=form,
        example=form.rows(_example(described)),
        score=partial(rules.score, piece),
        bound=partial(rules.bound, piece),
        draw=formats.draw,
        picture=explain.picture,
        judge=judge,
        families=partial(boards.families, alphabet),
        mistakes=partial(boards.mistakes, piece),
        simpler=alphabet.simpler,
        blank=alphabet.blank,
        methods=(
            by_masks,
            cpsat,
            on_mip(model, partial(_beyond_mip, piece)),
            Method(
                "networkx",
                "matching or cut",
                _in("graph:found_model", piece),
                partial(_beyond_model, piece),
                "graph",
            ),
            flow,
        ),
        preferred=("flow", "cpsat"),
        # Where it is quick, the DP is a surer referee than a search whose time nobody can foretell.
        referees=(
            flow,
            replace(by_masks, build=_in("masks:dp_or_search", piece, 5_000_000)),
            cpsat,
        ),
        counters=partial(_in("counting:counters"), piece, model),
        finding=partial(explain.finding, piece),
        definition=definition,
    )
    return best.counting(count) if count else best


def _example(described: Description) -> Board:
    weights, obstacles = described.alphabet
    values = [weights[index % len(weights)] for index in range(10)]
    values[:2] = (obstacles[0], obstacles[-1]) if obstacles else values[:2]
    rows, columns = described.judge.nearest(_EXAMPLE.shape)
    return np.take(values, np.tile(_EXAMPLE, (rows // 5 + 1, columns // 5 + 1))[:rows, :columns])


def _beyond_model(piece: Piece, board: Board, most: int = 1_000_000) -> str | None:
    offsets = len(piece.steps) + len(piece.rays)
    return at_most(most, count_free(board) * offsets, "free cells times offsets")


def _beyond_mip(piece: Piece, board: Board) -> str | None:
    return _beyond_model(piece, board) or at_most(
        _MOST_MIP_WEIGHT, int(board.clip(min=0).sum()), "in weights"
    )
