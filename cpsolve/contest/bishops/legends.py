"""What the masks and the graph of a bishops board stand for."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from bitmask import bishops, bishops_fast
from bitmask.algebra import Table, best, counting
from cpsolve.contest.grid.cells import Board, Solution, cells
from cpsolve.core.legend import (
    Arrival,
    Graph,
    GraphGoal,
    Legend,
    Optimum,
    Part,
    State,
    Step,
    edge,
    graph_legend,
    group,
    ranked,
)
from cpsolve.core.types import Cell, Integers
from cpsolve.models.answer import Answer

_COLOURS = ("light", "dark")
_ADDED = "the two colours never interact, so their placements are put together"


def of_search(board: Board, placed: Solution) -> Legend:
    """What the bits of the backtracking search mean, and its steps to this placement."""
    side, squares = max(board.shape), cells(board)
    bits: list[list[Cell]] = [[] for _ in range(4 * side - 2)]
    for square in squares:
        mask = bishops.diagonal_bits(square, side)
        for bit in (mask.bit_length() - 1, (mask & -mask).bit_length() - 1):
            bits[bit].append(square)

    lines = [
        f"r + c = {bit}" if bit < 2 * side - 1 else f"r − c = {bit - (3 * side - 2)}"
        for bit in range(len(bits))
    ]

    def part(bit: int) -> Part:
        return Part("bit", f"bit {bit}: {lines[bit]}", bits[bit], any(map(placed.item, bits[bit])))

    def steps() -> Iterator[Step]:
        marks: dict[Cell, str] = {}
        for colour, own in zip(_COLOURS, bishops.by_colour(squares), strict=True):
            path = tuple(filter(placed.item, own))
            reach: defaultdict[tuple[int, Cell], int] = defaultdict(int)
            for placement in bishops.placements(own, side):
                for depth, square in enumerate(placement):
                    reach[depth, square] = max(reach[depth, square], len(placement))
                    if square != path[depth]:
                        break
            used = 0
            for depth, square in enumerate(path):
                options = {
                    used | bishops.diagonal_bits(option, side): option
                    for at, option in reach
                    if at == depth
                }
                table = [(mask, reach[depth, option]) for mask, option in options.items()]
                choices = {mask: f"place {option}" for mask, option in options.items()}
                used |= bishops.diagonal_bits(square, side)
                marks = marks | {square: "●"}
                value = reach[depth, square]
                yield Step(
                    f"{colour}: place {square}",
                    used,
                    bits,
                    value,
                    marks,
                    sorted(table, key=lambda entry: -entry[1]),
                    choices,
                    [f"a bishop is on {line}" for line in lines],
                    size=len(table),
                    cells=[square],
                )

    anti, main = range(2 * side - 1), range(2 * side - 1, 4 * side - 2)
    return Legend(
        [
            group(
                "bit",
                "anti-diagonals",
                "bit r + c is set once that line is taken",
                anti,
                part,
                "taken",
            ),
            group("bit", "diagonals", f"and so is bit {3 * side - 2} + r − c", main, part, "taken"),
        ],
        "for each colour, add any later square whose two bits are clear, and keep the most bishops",
        _ADDED,
        steps(),
        f"the most bishops of this colour that the search reaches after this choice; "
        f"the low {len(anti)} bits are the anti-diagonals",
        step_count=int(placed.sum()),
    )


def of_dp(board: Board, placed: Solution | None) -> Legend:
    """What the bits of the DP over diagonals mean, and its table after each diagonal.

    With nothing `placed`, the tables are those of a count.
    """
    colours = [bishops_fast.diagonals(own) for own in bishops.by_colour(cells(board))]
    bits: list[defaultdict[int, list[Cell]]] = [defaultdict(list), defaultdict(list)]
    for own, lines in zip(bits, colours, strict=True):
        for square, bit in (entry for line in lines for entry in line):
            own[bit].append(square)
    taken, counts = set() if placed is None else set(cells(placed)), placed is None

    def part(entry: tuple[int, list[Cell]]) -> Part:
        bit, line = entry
        return Part("bit", f"bit {bit}: r + c = {sum(line[0])}", line, not taken.isdisjoint(line))

    def steps() -> Iterator[Step]:
        marks: dict[Cell, str] = {}
        for colour, lines, own in zip(_COLOURS, colours, bits, strict=True):
            tables, mask = bishops_fast.tables(lines, counting() if counts else best(len(own))), 0
            for line, (before, table) in zip(lines, pairwise(tables), strict=True):
                for square, bit in line:
                    if square in taken:
                        mask, marks = mask | 1 << bit, marks | {square: "●"}
                (row, column), _ = line[0]
                reached = np.flatnonzero(table > 0 if counts else table >= 0)
                yield Step(
                    f"{colour}: r − c = {row - column}",
                    mask,
                    list(own.values()),
                    int(table[mask]),
                    marks,
                    ranked(reached, table[reached]),
                    meanings=[f"a bishop is on r + c = {sum(on[0])}" for on in own.values()],
                    standing="no bishops" if counts else "taken",
                    size=len(reached),
                    state=partial(_reached_from, before, line, len(own), counts),
                    cells=[square for square, _ in line],
                )

    reason = "a bit for each anti-diagonal of this colour, numbered as they are met"
    value = "the ways to place bishops" if counts else "the bishops"
    return Legend(
        [
            group("bit", name, reason, own.items(), part, "taken")
            for name, own in zip(_COLOURS, bits, strict=True)
        ],
        "diagonal by diagonal, each mask stays as it is or gains the bit of one of its squares",
        f"walk back from the last table's best mask; {_ADDED}",
        steps(),
        f"{value} of this colour on the diagonals so far, using just these anti-diagonals",
        step_count=sum(map(len, colours)),
    )


def _reached_from(
    before: Table, line: bishops_fast.Diagonal, width: int, counts: bool, mask: int
) -> State:
    """The moves into a mask: this diagonal has no bishop, or one on a square whose bit is set."""
    moves = [(mask, "place none", 0)]
    moves += [(mask ^ 1 << bit, f"place {square}", 1) for square, bit in line if mask >> bit & 1]
    return State(
        arrivals=[
            Arrival(f"{source:0{width}b}", move, int(before[source]) + (0 if counts else more))
            for source, move, more in moves
            if source < len(before) and before[source] >= (1 if counts else 0)
        ]
    )


def of_graph(row: Integers, column: Integers, answer: Answer | None) -> Legend:
    """The graph has an edge for each square (row[i], column[i])."""
    cover = answer.certificate if answer and answer.certificate else defaultdict(list)
    lines = {"diagonal": row - column, "antidiagonal": row + column}

    def vertex(side: str, index: int) -> Part:
        on = lines[side] == index
        squares = list(zip(row[on].tolist(), column[on].tolist(), strict=True))
        return Part(
            _name(side, index),
            _label(side, index),
            squares,
            index in cover[side + "s"],
            _label(side, index),
        )

    def square(i: int) -> Part:
        cell = int(row[i]), int(column[i])
        placed = answer is not None and answer.solution is not None and bool(answer.solution[cell])
        ends = [(side, int(indices[i])) for side, indices in lines.items()]
        text = f"{cell}: {_label(*ends[0])} with {_label(*ends[1])}"
        return edge(_name(*ends[0]), _name(*ends[1]), [cell], placed)._replace(text=text)

    sides = [
        group(
            "vertex",
            f"{side}s",
            reason,
            np.unique(lines[side]).tolist(),
            partial(vertex, side),
            "in the cover",
        )
        for side, reason in zip(
            lines,
            ("one for each r − c that has an allowed square", "one for each such r + c"),
            strict=True,
        )
    ]
    joins = "each allowed square joins its two lines"
    squares = group("edge", "squares", joins, range(len(row)), square, "in the matching")
    return graph_legend(
        Graph(sides, [squares], GraphGoal(Optimum.MATCHING)),
        "find a maximum matching: edges that share no vertex are bishops that share no line",
        "a bishop stands on each matched square",
    )


def _label(side: str, index: int) -> str:
    return f"r{'-' if side == 'diagonal' else '+'}c = {index}".replace("-", "−")


def _name(side: str, index: int) -> str:
    return f"{side}_{index}".replace("-", "minus")
