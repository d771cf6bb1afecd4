"""A case less some of the items that one of its numbers counts, with that number mended."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeVar

from cpsolve.contest.layouts.habits import Habits
from cpsolve.contest.layouts.layout import Cell, Count, Field, Header, Layout, Tables, number

Part = TypeVar("Part")


def rewritten(case: Tables, words: Mapping[Cell, object]) -> Tables:
    """The case with other words in these cells."""
    rows: dict[tuple[int, int], list[str]] = {}
    for cell, word in words.items():
        if (place := (cell.field.block, cell.row)) not in rows:
            rows[place] = list(case[cell.field.block][cell.row])
        rows[place][cell.column] = str(word)
    tables = list(map(list, case))
    for (block, row), own in rows.items():
        tables[block][row] = tuple(own)
    return tuple(map(tuple, tables))


def count_of(case: Tables, counter: Header) -> int:
    """How many items the counter says that there are."""
    return Count(counter).of(case)


def cropped(layout: Layout, case: Tables, counter: Header, gone: Collection[int]) -> Tables:
    """Less the rows and the columns of these items, wherever the counter counts them."""
    count, tables = count_of(case, counter), []

    def kept(parts: Sequence[Part], size: Count | None) -> tuple[Part, ...]:
        if size is None or size.header != counter:
            return tuple(parts)
        share = max(size.times, 1)
        # Where there are too few parts, it is the first items that have none.
        first = 0 if size.per_row > 0 else count - len(parts) // share
        return tuple(part for at, part in enumerate(parts) if first + at // share not in gone)

    for block, table in zip(layout.blocks, case, strict=True):
        rows = [kept(row, block.width) for row in table]
        if block.width and block.width.header == counter and block.width.per_row < 0:
            # In this triangle an item's row is of the later items, so it is the last that has none.
            rows = [row for at, row in enumerate(rows) if at not in gone]
            tables.append(tuple(rows[: max(len(table) - len(gone), 0)]))
        else:
            tables.append(kept(rows, block.height))
    header = Cell(Field(*counter), 0, counter[1], "")
    return rewritten(tuple(tables), {header: count - len(gone)})


def without(habits: Habits, case: Tables, counter: Header, gone: range) -> Iterator[Tables]:
    """Less these items. Numbers within their count may be their names or not, so try both."""
    layout = habits.layout
    names = {
        cell: int(cell.word)
        for cell in layout.values(case)
        if habits.keep_within(cell.field, Field(*counter)) and number(cell.word) is not None
    }
    # Item 0 is named `first`, which is 0 or 1. `lost` names the first that goes.
    first = min([1, *(habits.ranges[cell.field][0] for cell in names)])
    last, lost = first + count_of(case, counter) - len(gone) - 1, gone.start + first

    def renamed(rename: Callable[[int], int]) -> Tables:
        return rewritten(case, {cell: min(rename(name), last) for cell, name in names.items()})

    if names and len(gone) == 1:
        yield from _merged(layout, case, counter, gone.start, names, lost)
    if names:
        closed_up = renamed(lambda name: name - min(max(name - lost, 0), len(gone)))
        orphans = [cell for cell, name in names.items() if name - first in gone]
        yield cropped(layout, _less_rows(layout, closed_up, counter, orphans), counter, gone)
        yield cropped(layout, closed_up, counter, gone)
    yield cropped(layout, renamed(int), counter, gone)


def _merged(
    layout: Layout, case: Tables, counter: Header, item: int, names: Mapping[Cell, int], lost: int
) -> Iterator[Tables]:
    """With another name in place of the item's, so that a tree or a permutation stays one."""

    def merge(name: int, heir: int) -> Tables:
        words = {cell: heir if own == name else own for cell, own in names.items()}
        return rewritten(
            case, {cell: own - 1 if own > name else own for cell, own in words.items()}
        )

    for cell, name in names.items():
        index, block = cell.field.block, layout.blocks[cell.field.block]
        is_tree = block.height == Count(counter, -1) and block.has_columns
        if is_tree and item > 0 and name == lost and cell.column < 2:
            # The vertex joins a neighbour. Their edge is then a loop, and takes the row that goes.
            ends = (number(word) for word in case[index][cell.row][:2])
            for heir in (end for end in ends if end is not None and end != lost):
                joined = _with_row_moved(merge(lost, heir), index, cell.row, item - 1)
                yield cropped(layout, joined, counter, [item])
        for size, place in ((block.height, cell.row), (block.width, cell.column)):
            if size and size.header == counter and place - size.plus == item:
                # Parents 1 2 3 less vertex 3 become 1 2: its child gets its parent.
                yield cropped(layout, merge(lost, name), counter, [item])
                # The order 3 1 2 less its 1 becomes 2 1: the higher ranks close up.
                yield cropped(layout, merge(name, name), counter, [item])


def _with_row_moved(case: Tables, block: int, row: int, to: int) -> Tables:
    rows = list(case[block])
    rows.insert(to, rows.pop(row))
    return *case[:block], tuple(rows), *case[block + 1 :]


def _less_rows(layout: Layout, case: Tables, counter: Header, cells: Sequence[Cell]) -> Tables:
    """Less the rows of these cells, where another number counts those: a lost vertex's edges."""
    for index, block in enumerate(layout.blocks):
        if block.height and (other := block.height.header) and other != counter:
            rows = {cell.row for cell in cells if cell.field.block == index}
            case = cropped(layout, case, other, rows)
    return case


def amounts(layout: Layout, case: Tables, counter: Header) -> Iterator[list[Cell]]:
    """Each list that has one number for each item."""
    for field, cells in layout.by_field(case).items():
        block = layout.blocks[field.block]
        are_numbers = block.separator and all(number(cell.word) is not None for cell in cells)
        if (
            are_numbers
            and Count(counter) in (block.height, block.width)
            and len(cells) == count_of(case, counter)
        ):
            yield cells
