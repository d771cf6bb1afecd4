"""The inputs that are one step smaller or plainer than a given one, in the same layout."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

from cpsolve.contest.layouts import items
from cpsolve.contest.layouts.habits import Habits
from cpsolve.contest.layouts.items import count_of, cropped, rewritten
from cpsolve.contest.layouts.layout import Block, Cell, Field, Header, Layout, Tables, number
from cpsolve.contest.layouts.learning import layouts_of

MOST_LEARNT = 300_000  # characters of examples
_FEW_ITEMS = 16  # among so many, pairs and triples are tried too
_ANY_LINES = Layout((Block(None, None),))


class Shrinkable(NamedTuple):
    """What some inputs show of their format."""

    habits: Habits
    is_understood: bool  # or else no layout fits them, and they are only lines of words

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Shrinkable":
        """Learn from the first of these inputs, and from the shortest of the others."""
        examples, room = list(texts[:1]), MOST_LEARNT
        for text in sorted(dict.fromkeys(texts), key=len):
            if room > 0 or len(examples) < 10:
                examples.append(text)
                room -= len(text)
        found = layouts_of(examples)
        each = [Habits(own).including(map(own.read, examples)) for own in found or [_ANY_LINES]]
        # A wrong layout mixes kinds of line, and so sees fewer promises kept.
        return cls(min(each, key=lambda habits: len(habits.traits)), bool(found))

    def smaller(self, text: str, is_validated: bool = False) -> Iterator[str]:
        """Simpler inputs, the biggest steps first.

        They keep to the habits, unless the caller has a validator to hold them to.
        """
        layout, seen = self.habits.layout, {text}
        cases = _read(layout, text)
        if not cases or not (self.is_understood or is_validated):
            return
        habits = self.habits.including([cases])
        for made in map(layout.write, _of_input(habits, cases, is_validated)):
            if made in seen or (len(made), made) > (len(text), text):
                continue
            seen.add(made)
            if simpler := _read(layout, made):
                changed = (case for case in simpler if case not in cases)
                if is_validated or all(map(habits.allow, changed)):
                    yield made

    def counts(self, text: str) -> dict[Header, int]:
        """What each number that counts something is in this input's first case."""
        cases, counters = _read(self.habits.layout, text), self.habits.layout.counters
        return {counter: count_of(cases[0], counter) for counter in counters if cases}


def _read(layout: Layout, text: str) -> list[Tables]:
    with suppress(ValueError):
        return layout.read(text)
    return []


def runs(count: int) -> Iterator[range]:
    """All of so many places, each half, each quarter and so on, from the end.

    >>> [list(run) for run in runs(3)]
    [[0, 1, 2], [1, 2], [0], [2], [1], [0]]
    """
    length = count
    while length:
        yield from (range(max(stop - length, 0), stop) for stop in range(count, 0, -length))
        length = (length + 1) // 2 if length > 1 else 0


def _of_input(habits: Habits, cases: list[Tables], is_free: bool) -> Iterator[list[Tables]]:
    fewest = 1 if is_free else habits.fewest_cases or 1
    for gone in runs(len(cases)):
        if len(cases) - len(gone) >= fewest:
            yield cases[: gone.start] + cases[gone.stop :]
    plainer = partial(_plainer_words, is_free=is_free)
    for steps in (_fewer_items, _shorter_rows, plainer, _lower_numbers, _regrouped):
        for place, case in enumerate(cases):
            yield from ([*cases[:place], own, *cases[place + 1 :]] for own in steps(habits, case))


def _fewer_items(habits: Habits, case: Tables) -> Iterator[Tables]:
    """Less some of what a header counts."""
    choices = [
        (counter, gone)
        for counter in habits.layout.counters
        for gone in runs(count_of(case, counter))
    ]
    for counter, gone in sorted(choices, key=lambda choice: -len(choice[1])):
        yield from items.without(habits, case, counter, gone)


def _shorter_rows(habits: Habits, case: Tables) -> Iterator[Tables]:
    """Less some rows or words that no header counts."""
    for index, (block, table) in enumerate(zip(habits.layout.blocks, case, strict=True)):
        before, after = case[:index], case[index + 1 :]
        for gone in runs(len(table) if block.height is None else 0):
            yield *before, table[: gone.start] + table[gone.stop :], *after
        for place, row in enumerate(table if block.width is None else ()):
            start = block.list_start
            for gone in runs(len(row) - start):
                left = [*row[: start + gone.start], *row[start + gone.stop :]]
                if start:
                    left[start - 1] = str(len(left) - start)
                yield *before, (*table[:place], tuple(left), *table[place + 1 :]), *after


def _numbers(layout: Layout, case: Tables) -> dict[Cell, int]:
    """Those that count nothing."""
    words = (cell for cell in layout.values(case) if layout.blocks[cell.field.block].separator)
    return {cell: value for cell in words if (value := number(cell.word)) is not None}


def _plainer_words(habits: Habits, case: Tables, is_free: bool) -> Iterator[Tables]:
    """With all amounts scaled down, a field's numbers ranked, or a run of it at its plainest."""
    layout, numbers = habits.layout, _numbers(habits.layout, case)
    most_items = max((count_of(case, counter) for counter in layout.counters), default=0)
    large = {cell.field for cell, value in numbers.items() if abs(value) > most_items}
    amounts = {cell: value for cell, value in numbers.items() if cell.field in large}
    for divisor in (10**6, 1000, 10, 2):
        yield rewritten(case, {cell: value // divisor for cell, value in amounts.items()})
    for field, cells in layout.by_field(case).items():
        plainest = _plainest(habits, field, is_free)
        if all(cell in numbers for cell in cells):
            rank = {own: at for at, own in enumerate(sorted({numbers[cell] for cell in cells}))}
            for least in map(int, plainest):
                yield rewritten(case, {cell: least + rank[numbers[cell]] for cell in cells})
        for run, word in product(runs(len(cells)), plainest):
            yield _changed(habits, case, dict.fromkeys(cells[run.start : run.stop], word))


def _lower_numbers(habits: Habits, case: Tables) -> Iterator[Tables]:
    for cell, value in _numbers(habits.layout, case).items():
        yield from (_changed(habits, case, {cell: lower}) for lower in _lower(value))


def _plainest(habits: Habits, field: Field, is_free: bool) -> list[str]:
    """The words to try in a field: letters, the simplest word, or the number nearest to 0."""
    if field not in habits.ranges:
        return habits.words(field)[:2]
    least, most = habits.ranges[field]
    nearest = min(max(least, 0), most)
    return list(dict.fromkeys(map(str, (0, 1, nearest) if is_free else (nearest, nearest + 1))))


def _lower(value: int) -> list[int]:
    """Numbers between it and 0: round ones first, and then ever nearer ones."""
    size, digits = abs(value), len(str(abs(value)))
    sizes = [size // 10, size // 2, 10 ** (digits - 1)]
    sizes += (size - size % 10**place for place in reversed(range(1, digits)))
    sizes += (size - 10**place for place in reversed(range(digits)))
    return [own if value > 0 else -own for own in dict.fromkeys(sizes) if 0 <= own < size]


def _changed(habits: Habits, case: Tables, words: dict[Cell, object]) -> Tables:
    """With these words, and their mirror images in a matrix that is always symmetric."""
    mirrored = {
        cell._replace(row=cell.column, column=cell.row): word
        for cell, word in words.items()
        if habits.keep_symmetric(cell.field.block)
    }
    return rewritten(case, mirrored | words)


def _regrouped(habits: Habits, case: Tables) -> Iterator[Tables]:
    """Steps that change several things at once, for failures that hang on an exact sum."""
    layout, numbers = habits.layout, _numbers(habits.layout, case)
    limits = [cell for cell in numbers if layout.blocks[cell.field.block].is_header]
    for counter in layout.counters:
        if (count := count_of(case, counter)) > _FEW_ITEMS:
            continue
        for listed in items.amounts(layout, case, counter):
            for gone, heir in permutations(range(count), 2):
                total = int(listed[gone].word) + int(listed[heir].word)
                yield cropped(layout, rewritten(case, {listed[heir]: total}), counter, [gone])
        lowered = [rewritten(case, {cell: numbers[cell] - 1}) for cell in limits]
        for size, own in product((3, 2, 1), [case, *lowered]):
            yield from (
                cropped(layout, own, counter, gone) for gone in combinations(range(count), size)
            )
    for one, other in islice(combinations(numbers, 2), _FEW_ITEMS**2):
        yield _changed(habits, case, {one: numbers[one] - 1, other: numbers[other] - 1})
