"""The `Problem` that a description stands for, with its table of methods."""

from functools import partial

import numpy as np

from cpsolve.contest.grid.cells import Board
from cpsolve.contest.grid.counted import CountedGenerator, CountedReader
from cpsolve.contest.grid.inputs import GridGenerator, GridReader
from cpsolve.contest.grid.rules import GridRules
from cpsolve.contest.menus import board_menu, by_graph, on_solvers
from cpsolve.contest.placement import boards, cliques, explain, formats, network, rules
from cpsolve.contest.placement.description import Description
from cpsolve.contest.placement.rules import Piece, count_free
from cpsolve.contest.problem import Problem
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most
from cpsolve.engines.bitmask import Bitmask
from cpsolve.engines.engine import Work
from cpsolve.engines.mip import Scip
from cpsolve.solving.menu import Menu, Methods
from cpsolve.solving.method import Function, Method, ModelLoader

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
    reader = CountedReader if form.pieces else GridReader
    generator = CountedGenerator if form.pieces else GridGenerator
    return Problem(
        name=name,
        statement=f"Place the most pieces, or the heaviest, {explain.statement(piece)}",
        reader=reader(form, example),
        generator=generator(form, judge, families, alphabet.simpler, alphabet.values),
        rules=own_rules,
        menu=_menu(piece),
        question=task or Question(),
        mistakes=partial(boards.mistakes, piece),
        structure=partial(network.finding, piece),
        definition=definition,
    )


def _menu(piece: Piece) -> Menu:
    def function(path: str) -> Function:
        return Function(f"{__package__}.{path}", (piece,))

    skip_reason = partial(_model_skip_reason, piece)
    model = ModelLoader(
        "cpsat", "one per clique", function("cpsat:one_per_clique").load, skip_reason
    )
    on_cpsat, mip = on_solvers([model], Scip(), partial(_mip_skip_reason, piece), cliques.of_model)
    attacks = ModelLoader(
        "cpsat",
        "the attacks",
        function("cliques:packing_model").load,
        partial(_masks_skip_reason, piece),
    )
    by_dp = Method.of(Bitmask(is_ordered=True), attacks, proves=False)
    networkx = by_graph("networkx", function("graph:solved"), "matching or cut", skip_reason)
    flow = by_graph(
        "flow",
        function("flow:solved"),
        "matching or cut, tuned",
        partial(skip_reason, most=20_000_000),
        quick_cells=2500 if len(piece.steps) + len(piece.rays) <= 8 else 0,
    )
    # Where it is quick, the DP is a surer reference than a search whose time nobody can foretell.
    brief_dp = by_dp.within(Work(states=5_000_000, solver_time=0))
    listed = [by_dp, on_cpsat, mip, networkx, flow]
    return board_menu([model], Methods(listed, [flow, on_cpsat], [flow, brief_dp, on_cpsat]), by_dp)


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
