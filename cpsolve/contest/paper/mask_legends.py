"""What the masks of a paper stand for."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bitmask import paper, paper_fast
from cpsolve.contest.grid.cells import Board, Solution, cells, from_mask, to_mask
from cpsolve.contest.paper.rules import lines
from cpsolve.core.legend import Field, Group, Legend, Part, State, Step, Ways, group, ranked
from cpsolve.core.types import Cell

_WAY_BACK = "the best mask gives each cell its direction, and the longest runs are the strips"


def of_enumeration(board: Board, cutting: Solution) -> Legend:
    """What each bit means, and the masks that set a record on the way to this cutting."""
    digits, grid = board.tolist(), cells(np.ones_like(cutting))

    records = [(0, paper.score(digits, 0))]
    for mask in range(to_mask(cutting) + 1):
        if (total := paper.score(digits, mask)) > records[-1][1]:
            records.append((mask, total))

    ways = Ways()

    def read(mask: int) -> State:
        own = from_mask(mask, board.shape)
        return State(_fields(grid, own), ways.add(_arrows(grid, own)))

    def steps() -> Iterator[Step]:
        for index, (mask, total) in enumerate(records):
            standing = "taken" if index == len(records) - 1 else "best so far"
            title = f"record {index + 1} of {len(records)}"
            yield Step(title, (), mask, total, records[index::-1], index + 1, read, standing)

    return Legend(
        [_bits(cutting)],
        f"score all {1 << board.size:,} masks in order, and keep the best",
        _WAY_BACK,
        steps(),
        "the sum of the strips, at a mask that beats all before it",
        ways=ways,
        step_count=len(records),
    )


def of_tables(board: Board, cutting: Solution) -> Legend:
    """What each bit means, and what each row's and column's table adds for this cutting."""
    named = [
        (f"row {line[0][0]}" if across else f"column {line[0][1]}", across, line)
        for across, line in lines(board.shape)
    ]

    def state(entry: tuple[str, bool, list[Cell]]) -> Part:
        title, _, line = entry
        return Part("table", f"{title}: {1 << len(line):,} entries", line)

    ways = Ways()

    def read(line: list[Cell], so_far: dict[Cell, str], mask: int) -> State:
        own = cutting.copy()
        for place, cell in enumerate(line):
            own[cell] = mask >> place & 1
        return State(_fields(line, own), ways.add(so_far | _arrows(line, own)))

    def steps() -> Iterator[Step]:
        marks: dict[Cell, str] = {}
        for title, across, line in named:
            table = paper_fast.line_table([int(board[cell]) for cell in line])
            table = table if across else table[::-1]
            mask = to_mask(np.array([cutting[cell] for cell in line]))
            entries, state = ranked(np.arange(len(table)), table), partial(read, line, marks)
            yield Step(title, line, mask, int(table[mask]), entries, len(table), state)
            marks = marks | _arrows(line, cutting)

    reason = "a line's strips depend on its own bits alone, so their sums are tabled"
    return Legend(
        [_bits(cutting), group("state", "lines", reason, named, state)],
        f"add one entry per line for each of the {1 << board.size:,} masks, and keep the best",
        _WAY_BACK,
        steps(),
        "what this line adds to the sum; a row and a column share each bit, so not every line can "
        "have its own best",
        ways=ways,
        step_count=len(named),
    )


def _bits(cutting: Solution) -> Group:
    def bit(index: int) -> Part:
        cell = divmod(index, cutting.shape[1])
        return Part("bit", f"bit {index}: {cell}", [cell], bool(cutting[cell]))

    reason = f"bit {cutting.shape[1]}·row + column is set where the cell reads across"
    return group("bit", "cells", reason, range(cutting.size), bit, "set")


def _fields(marked: list[Cell], cutting: Solution) -> list[Field]:
    width = cutting.shape[1]
    return [
        Field.of_bit(r * width + c, int(cutting[r, c]), f"{(r, c)} reads across", [(r, c)])
        for r, c in marked
    ]


def _arrows(marked: list[Cell], cutting: Solution) -> dict[Cell, str]:
    return {cell: "→" if cutting[cell] else "↓" for cell in marked}
