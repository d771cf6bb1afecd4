"""What the masks of the profile DP and of the search stand for."""

from collections.abc import Iterator

from bitmask import profile
from bitmask.algebra import best
from cpsolve.core.legend import MOST_TABLE_ENTRIES, Group, Legend, Part, Step, group, leading
from cpsolve.core.types import Cell
from cpsolve.grid.cells import Solution
from cpsolve.problems.placement.attacks import Masks


def _cells_group(found: Masks, placed: Solution, word: str, reason: str) -> Group:
    def part(index: int) -> Part:
        cell = found.cells[index]
        return Part(word, f"{word} {index}: {cell}", [cell], bool(placed[cell]))

    return group("bit", "free cells", reason, range(len(found.cells)), part, "holds a piece")


def of_profiles(found: Masks, placed: Solution) -> Legend:
    def steps() -> Iterator[Step]:
        tables = profile.tables(found.ahead, found.weights, best(sum(found.weights)))
        next(tables)
        mask, marks = 0, dict[Cell, str]()
        for index, (cell, (masks, values)) in enumerate(zip(found.cells, tables, strict=True)):
            if placed[cell]:
                mask, marks = mask | found.ahead[index], marks | {cell: "●"}
            mask >>= 1
            own = int(masks.searchsorted(mask))
            shown = {own, *values.argsort()[-MOST_TABLE_ENTRIES:].tolist()}
            table = leading(((int(masks[it]), int(values[it])) for it in shown), mask)
            bits = [
                found.cells[it : it + 1] for it in range(index + 1, index + max(found.window, 2))
            ]
            title = f"{cell}: {'place' if placed[cell] else 'leave'}"
            yield Step(title, mask, bits, int(values[own]), marks, table)

    reason = "taken in this order; bit k of the profile is set if the k-th cell to come is attacked"
    return Legend(
        [_cells_group(found, placed, "cell", reason)],
        "at each cell every profile is kept, and those with bit 0 clear may also take a piece",
        "walk back through the tables; a cell holds a piece where leaving it cannot give the value",
        steps(),
        "the greatest weight on the cells so far that leaves this profile",
    )


def of_search(found: Masks, placed: Solution) -> Legend:
    def steps() -> Iterator[Step]:
        safe, weight, marks = (1 << len(found.cells)) - 1, 0, dict[Cell, str]()
        for index, cell in enumerate(found.cells):
            if placed[cell]:
                safe &= ~(found.ahead[index] << index) & -(2 << index)
                weight, marks = weight + found.weights[index], marks | {cell: "●"}
                yield Step(
                    f"place {cell}",
                    safe,
                    [[it] for it in found.cells],
                    weight,
                    marks,
                    [(safe, weight)],
                )

    return Legend(
        [
            _cells_group(
                found,
                placed,
                "bit",
                "a bit is set while its cell is later than the last piece, and safe",
            )
        ],
        "try a piece on each safe cell in turn, and turn back when the rest cannot beat the best",
        "the best branch of the search is the placement",
        steps(),
        "the weight placed so far",
    )
