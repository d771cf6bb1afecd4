"""What the masks and the graph of a classroom stand for."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from bitmask.seating import overlooked
from cpsolve.contest.grid.cells import Board, Solution, name, to_mask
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
)
from cpsolve.core.types import Cell, Integers
from cpsolve.models.answer import Answer

Table = Iterable[tuple[int, int]]


def of_masks(
    board: Board, seated: Solution, tables: Iterable[Table], states: list[int], how: str
) -> Legend:
    """What a row's mask means, and the DP's table after each row.

    `states` counts each row's masks, and `how` says how the best of the row in front is found.
    """
    rows, columns = board.shape

    def bit(column: int) -> Part:
        return Part("bit", f"bit {column}: column {column}", [(row, column) for row in range(rows)])

    def state(row: int) -> Part:
        return Part("row", f"row {row}: {states[row]:,} masks", [(row, c) for c in range(columns)])

    walk = _Rows(seated)
    legal = "the masks that avoid broken seats and have no two bits side by side"
    return Legend(
        [
            group(
                "bit", "seats", "a row's mask has a bit set for each student", range(columns), bit
            ),
            group("state", "rows", legal, range(rows), state),
        ],
        f"best[row][mask] = bits(mask) + the best of the row in front, {how}",
        "from the last row's best mask, take row by row the best mask that fits in front",
        walk.steps(tables),
        "the most students in the rows so far, with this row seated as the mask",
        ways=walk.ways,
        step_count=rows,
    )


class _Rows:
    """The tables row by row, with a seating for any of their masks."""

    def __init__(self, seated: Solution) -> None:
        self.solution, self.columns = list(map(to_mask, seated)), seated.shape[1]
        self.fronts = [{0: 0}]  # the table in front of each row, with the best first
        self.ways, self._way_of = Ways(), dict[tuple[int, int], int]()

    def steps(self, tables: Iterable[Table]) -> Iterator[Step]:
        for row, (entries, mask) in enumerate(zip(tables, self.solution, strict=True)):
            table = dict(sorted(entries, key=lambda entry: (-entry[1], entry[0])))
            self.fronts.append(table)
            seats, state = [(row, at) for at in range(self.columns)], partial(self._state, row)
            yield Step(f"row {row}", seats, mask, table[mask], table.items(), len(table), state)

    def _state(self, row: int, mask: int) -> State:
        students, best = mask.bit_count(), self.fronts[row + 1][mask]
        brought = (
            (other, self.fronts[row][other] + students) for other in self._fitting(row, mask)
        )
        arrivals = (
            Arrival(f"{other:0{self.columns}b}", f"seating {students}", value, value == best)
            for other, value in brought
        )
        bits = [(f"a student sits at {(row, at)}", [(row, at)]) for at in range(self.columns)]
        return State(bit_fields(mask, bits), self._way(row, mask), arrivals)

    def _fitting(self, row: int, mask: int) -> Iterator[int]:
        """The masks of the row in front that this one fits behind."""
        seen = overlooked(mask)
        return (other for other in self.fronts[row] if not other & seen)

    def _way(self, row: int, mask: int) -> int:
        pending = [(row, mask)]
        while pending[-1] not in self._way_of and pending[-1][0]:
            at, own = pending[-1]
            is_followed = own == self.solution[at]
            front = self.solution[at - 1] if is_followed else next(self._fitting(at, own))
            pending.append((at - 1, front))
        after: list[int] = []
        for at, own in reversed(pending):
            if (at, own) not in self._way_of:
                marks = {(at, column): "●" for column in range(self.columns) if own >> column & 1}
                self._way_of[at, own] = self.ways.add(marks, *after)
            after = [self._way_of[at, own]]
        return after[0]


def of_graph(seats: Integers, conflicts: Integers, answer: Answer | None) -> Legend:
    """`seats` are the graph's vertices, and `conflicts` its edges as pairs of seats."""

    @cache
    def matched() -> set[frozenset[Cell]]:
        pairs = answer.certificate["pairs"] if answer and answer.certificate else []
        return {frozenset(map(_cell, pair)) for pair in pairs}

    def vertex(place: Integers) -> Part:
        seat = _cell(place)
        covered = answer is not None and answer.solution is not None and not answer.solution[seat]
        return Part(name("seat", seat), name("seat", seat), [seat], covered, f"{seat[0]},{seat[1]}")

    def conflict(pair: Integers) -> Part:
        one, other = sorted(map(_cell, pair), key=lambda seat: seat[1] % 2)
        ends = name("seat", one), name("seat", other)
        return edge(*ends, [one, other], frozenset((one, other)) in matched())

    odd, beside = seats[:, 1] % 2 == 1, conflicts[:, 0, 0] == conflicts[:, 1, 0]
    covered, paired = "in the cover, so left empty", "in the matching"
    evens = "the usable seats of even columns"
    odds = "those of odd columns; every edge joins the two kinds"
    in_a_row = "neighbours in a row conflict"
    in_front = "a seat conflicts with those diagonally in front"
    vertices = [
        group("vertex", "even seats", evens, seats[~odd], vertex, covered),
        group("vertex", "odd seats", odds, seats[odd], vertex, covered),
    ]
    edges = [
        group("edge", "beside", in_a_row, conflicts[beside], conflict, paired),
        group("edge", "diagonal", in_front, conflicts[~beside], conflict, paired),
    ]
    return graph_legend(
        Graph(vertices, edges, GraphGoal(Optimum.MATCHING, len(seats), -1)),
        "find a maximum matching; by Kőnig's theorem it is as large as a minimum vertex cover",
        "the cover touches every conflict, so students sit on all the other seats",
    )


def _cell(place: Integers) -> Cell:
    return int(place[0]), int(place[1])
