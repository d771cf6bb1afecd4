"""What the masks and the graph of a bishops board stand for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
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
    Ways,
    bit_fields,
    edge,
    graph_legend,
    group,
    ranked,
)
from cpsolve.core.types import Cell, Integers
from cpsolve.models.answer import Answer

_COLOURS = ("light", "dark")
_ADDED = "the two colours never interact, so their placements are put together"

_Options = dict[int, tuple[Cell, int]]  # by mask: the square that leads to it, and its value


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

    ways = Ways()
    meanings = [(f"a bishop is on {line}", own) for line, own in zip(lines, bits, strict=True)]

    def read(colour: str, used: int, so_far: list[Cell], options: _Options, mask: int) -> State:
        square, value = options[mask]
        way, move = ways.add(dict.fromkeys([*so_far, square], "●")), f"place {square}"
        arrival = Arrival(f"{used:0{len(bits)}b}", move, value)
        return State(bit_fields(mask, meanings), way, [arrival], title=f"{colour}: {move}")

    def steps() -> Iterator[Step]:
        so_far: list[Cell] = []
        for colour, own in zip(_COLOURS, bishops.by_colour(squares), strict=True):
            path = tuple(filter(placed.item, own))
            reach = _reach(own, side, path)
            used = 0
            for depth, square in enumerate(path):
                options = {
                    used | bishops.diagonal_bits(option, side): (option, value)
                    for (at, option), value in reach.items()
                    if at == depth
                }
                table = [(mask, value) for mask, (_, value) in options.items()]
                title = f"{colour}, bishop {depth + 1}"
                state = partial(read, colour, used, so_far, options)
                used, so_far = used | bishops.diagonal_bits(square, side), [*so_far, square]
                yield Step(
                    title,
                    [option for option, _ in options.values()],
                    used,
                    reach[depth, square],
                    sorted(table, key=lambda entry: -entry[1]),
                    len(table),
                    state,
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
        ways=ways,
        step_count=int(placed.sum()),
    )


def _reach(squares: list[Cell], side: int, path: Sequence[Cell]) -> dict[tuple[int, Cell], int]:
    """For each square that may follow a start of the path, the most bishops that it leads to."""
    reach: defaultdict[tuple[int, Cell], int] = defaultdict(int)
    for placement in bishops.placements(squares, side):
        for depth, square in enumerate(placement):
            reach[depth, square] = max(reach[depth, square], len(placement))
            if square != path[depth]:
                break
    return reach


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

    ways = Ways()

    def steps() -> Iterator[Step]:
        done: list[Cell] = []
        for colour, lines, own in zip(_COLOURS, colours, bits, strict=True):
            meanings = [(f"a bishop is on r + c = {sum(on[0])}", on) for on in own.values()]
            yield from _Diagonals(lines, meanings, taken, done, counts, ways).steps(colour)
            done = [square for line in lines for square, _ in line if square in taken]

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
        ways=ways,
        step_count=sum(map(len, colours)),
    )


@dataclass(frozen=True)
class _Diagonals:
    """The tables of one colour, with a placement for any of their masks."""

    lines: list[bishops_fast.Diagonal]
    bits: list[tuple[str, list[Cell]]]
    taken: set[Cell]  # by the solution
    done: list[Cell]  # its squares of the colour before
    counts: bool
    ways: Ways
    tables: list[Table] = field(default_factory=list)  # before each diagonal so far

    def steps(self, colour: str) -> Iterator[Step]:
        tables = bishops_fast.tables(
            self.lines, counting() if self.counts else best(len(self.bits))
        )
        for place, (before, table) in enumerate(pairwise(tables)):
            self.tables.append(before)
            (row, column), _ = self.lines[place][0]
            reached = np.flatnonzero(table > 0 if self.counts else table >= 0)
            mask = sum(1 << bit for _, bit in self._solution(place))
            yield Step(
                f"{colour}: r − c = {row - column}",
                [square for square, _ in self.lines[place]],
                mask,
                int(table[mask]),
                ranked(reached, table[reached]),
                len(reached),
                partial(self._state, place),
                "no bishops" if self.counts else "taken",
            )

    def _solution(self, place: int) -> list[tuple[Cell, int]]:
        return [own for line in self.lines[: place + 1] for own in line if own[0] in self.taken]

    def _moves(self, place: int, mask: int) -> list[tuple[int, Cell | None]]:
        """Into a mask: this diagonal has no bishop, or one on a square whose bit is set."""
        moves: list[tuple[int, Cell | None]] = [(mask, None)]
        moves += [(mask ^ 1 << bit, square) for square, bit in self.lines[place] if mask >> bit & 1]
        before, least = self.tables[place], 1 if self.counts else 0
        return [own for own in moves if own[0] < len(before) and before[own[0]] >= least]

    def _placement(self, place: int, mask: int) -> list[Cell]:
        if mask == sum(1 << bit for _, bit in self._solution(place)):
            return [square for square, _ in self._solution(place)]
        source, square = self._moves(place, mask)[0]
        earlier = self._placement(place - 1, source)
        return [*earlier, square] if square else earlier

    def _state(self, place: int, mask: int) -> State:
        arrivals = [
            Arrival(
                f"{source:0{len(self.bits)}b}",
                f"place {square or 'none'}",
                int(self.tables[place][source]) + (1 if square and not self.counts else 0),
            )
            for source, square in self._moves(place, mask)
        ]
        marks = dict.fromkeys([*self.done, *self._placement(place, mask)], "●")
        return State(bit_fields(mask, self.bits), self.ways.add(marks), arrivals)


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
