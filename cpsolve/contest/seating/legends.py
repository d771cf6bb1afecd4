"""What the masks and the graph of a classroom stand for."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from bitmask.seating import overlooked
from cpsolve.contest.grid.cells import Board, Solution, cells, name, to_mask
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

    def steps() -> Iterator[Step]:
        front = {0: 0}  # an empty row in front of the first
        for row, entries in enumerate(tables):
            table = dict(sorted(entries, key=lambda entry: (-entry[1], entry[0])))
            mask = to_mask(seated[row])
            seats = [(row, column) for column in range(columns)]
            yield Step(
                f"row {row}",
                mask,
                [[seat] for seat in seats],
                table[mask],
                dict.fromkeys(cells(seated[: row + 1]), "●"),
                table.items(),
                meanings=[f"a student sits at {seat}" for seat in seats],
                size=len(table),
                state=partial(_reached_from, front, columns),
                cells=seats,
            )
            front = table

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
        steps(),
        "the most students in the rows so far, with this row seated as the mask",
        step_count=rows,
    )


def _reached_from(front: dict[int, int], columns: int, mask: int) -> State:
    """The masks of the row in front that this one fits behind. Those come with the best first."""
    seen, students = overlooked(mask), mask.bit_count()
    best = next(value for other, value in front.items() if not other & seen)
    return State(
        arrivals=(
            Arrival(f"{other:0{columns}b}", f"seating {students}", value + students, value == best)
            for other, value in front.items()
            if not other & seen
        )
    )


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
