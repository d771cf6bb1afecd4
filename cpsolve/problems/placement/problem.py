"""The `Problem` that a description stands for, with its table of methods."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from cpsolve.core.late import LateModule, ready
from cpsolve.core.method import Build, Evidence, Method, Reformulation
from cpsolve.core.model import ModelLoader
from cpsolve.core.problem import Problem
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most
from cpsolve.grid.cells import Board
from cpsolve.grid.counted import CountedGenerator, CountedReader
from cpsolve.grid.inputs import GridGenerator, GridReader
from cpsolve.grid.rules import GridRules
from cpsolve.problems.derived import derived, own_methods
from cpsolve.problems.placement import boards, cliques, explain, formats, network, rules
from cpsolve.problems.placement.description import Description
from cpsolve.problems.placement.rules import Piece, count_free

if TYPE_CHECKING:
    from cpsolve.problems.placement import cpsat as late_cpsat
else:
    late_cpsat = LateModule("cpsolve.problems.placement.cpsat")


# An example, in whatever cells the format has: 0 and 1 are its obstacles, and 2 to 9 free.
_EXAMPLE = np.array([list(map(int, row)) for row in ("52073", "94628", "36195", "08437", "72560")])
_MOST_MIP_WEIGHT = 10**6  # these relaxations are not tight, so SCIP's tolerance of 10^−6 counts


def problem(described: Description, definition: str) -> Problem:
    """The problem that a rules file describes. `definition` is the digest that identifies it."""
    name, piece, form, alphabet, judge, task = described
    own_rules = GridRules(
        partial(rules.score, piece),
        partial(rules.bound, piece),
        formats.draw,
        explain.picture,
        form.symbols,
        formats.usable,
        formats.for_model,
        formats.stored,
    )
    families, example = partial(boards.families, alphabet), form.rows(_example(described))
    model = ModelLoader(
        "cpsat",
        "one per clique",
        ready(late_cpsat.one_per_clique, piece),
        partial(_model_skip_reason, piece),
    )
    on_cpsat, mip = own_methods(
        [model], own_rules, cliques.of_model, skip_reason=partial(_mip_skip_reason, piece)
    )
    packing_loader = ModelLoader(
        "cpsat",
        "the attacks",
        ready(cliques.packing_model, piece),
        partial(_masks_skip_reason, piece),
    )
    by_masks = partial(derived, "bitmask", packing_loader, own_rules, prove=False, ordered=True)
    networkx = Method(
        "networkx",
        "matching or cut",
        partial(_networkx, piece),
        model.skip_reason,
        "graph",
        evidence=Evidence.CERTIFICATE,
    )
    flow = Method(
        "flow",
        "matching or cut, tuned",
        partial(_flow, piece),
        partial(_model_skip_reason, piece, most=20_000_000),
        "graph",
        quick_cells=2500 if len(piece.steps) + len(piece.rays) <= 8 else 0,
        evidence=Evidence.CERTIFICATE,
    )
    # Where it is quick, the DP is a surer reference than a search whose time nobody can foretell.
    brief_masks = by_masks(Question(), most_work=5_000_000)
    reader = CountedReader if form.pieces else GridReader
    generator = CountedGenerator if form.pieces else GridGenerator
    return Problem(
        name=name,
        statement=f"Place the most pieces, or the heaviest, {explain.statement(piece)}",
        reader=reader(form, example),
        generator=generator(form, judge, families, alphabet.simpler, alphabet.values),
        rules=own_rules,
        models=[model],
        methods=(by_masks(Question()), on_cpsat, mip, networkx, flow),
        preferred=("flow", "cpsat"),
        question=task or Question(),
        reference_methods=(flow, brief_masks, on_cpsat),
        counter=by_masks,
        mistakes=partial(boards.mistakes, piece),
        structure=partial(network.finding, piece),
        definition=definition,
    )


def _networkx(piece: Piece) -> Build:
    from cpsolve.engines.graphs import OnArrays

    def build(board: Board) -> Reformulation:
        return network.found_model(piece, OnArrays(np.flatnonzero(board >= 0).tolist()), board)

    return build


def _flow(piece: Piece) -> Build:
    from cpsolve.engines import flow

    return partial(network.found_model, piece, flow)


def _example(described: Description) -> Board:
    weights, obstacles = described.alphabet
    values = [weights[index % len(weights)] for index in range(10)]
    if obstacles:
        values[:2] = obstacles[0], obstacles[-1]
    rows, columns = described.judge.nearest(_EXAMPLE.shape)
    return np.take(values, np.tile(_EXAMPLE, (rows // 5 + 1, columns // 5 + 1))[:rows, :columns])


def _model_skip_reason(piece: Piece, board: Board, most: int = 1_000_000) -> str | None:
    offsets = len(piece.steps) + len(piece.rays)
    return at_most(most, count_free(board) * offsets, "free cells times offsets")


def _masks_skip_reason(piece: Piece, board: Board) -> str | None:
    return at_most(1_000 if piece.rays else 40_000, count_free(board), "free cells")


def _mip_skip_reason(piece: Piece, board: Board) -> str | None:
    return _model_skip_reason(piece, board) or at_most(
        _MOST_MIP_WEIGHT, int(board.clip(min=0).sum()), "in weights"
    )
