"""What a generator was seen to make. An input that does nothing new is likely to be legal."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, combinations, pairwise, product
from typing import NamedTuple

from cpsolve.contest.layouts.layout import ONE, Block, Field, Layout, Table, Tables, number

Numbers = Mapping[Field, Sequence[int]]
Trait = tuple[Hashable, ...]  # such as ("repeats", field)

_MOST_FOR_TRIANGLES = 12
_COMPARES, _ASYMMETRIC, _WORD = "compares", "asymmetric", "word"  # the traits that are looked up


class Habits(NamedTuple):
    """The range of each field, and every trait that some case has shown."""

    layout: Layout
    ranges: Mapping[Field, tuple[int, int]] = {}
    traits: frozenset[Trait] = frozenset()
    fewest_cases: int | None = None

    def including(self, inputs: Iterable[Sequence[Tables]]) -> "Habits":
        """The habits once these inputs have been seen too."""
        ranges, traits, counts = dict(self.ranges), set(self.traits), [self.fewest_cases]
        for cases in inputs:
            counts.append(len(cases))
            for case in cases:
                numbers = _numbers(self.layout, case)
                traits.update(_traits(self.layout, case, numbers))
                for field, own in numbers.items():
                    seen = [*own, *ranges.get(field, ())]
                    ranges[field] = min(seen), max(seen)
        return Habits(self.layout, ranges, frozenset(traits), min(filter(None, counts)))

    def allow(self, case: Tables) -> bool:
        """Whether the case is within every range, and has no trait that was never seen."""
        numbers = _numbers(self.layout, case)
        for field, own in numbers.items():
            least, most = self.ranges.get(field, (1, 0))
            if min(own) < least or max(own) > most:
                return False
        return all(trait in self.traits for trait in _traits(self.layout, case, numbers))

    def keep_symmetric(self, block: int) -> bool:
        """Whether this block was always a symmetric matrix."""
        return self.layout.blocks[block].is_square and (_ASYMMETRIC, block) not in self.traits

    def keep_within(self, field: Field, counter: Field) -> bool:
        """Whether the field was never above the counter, nor below 0: so it may name its items."""
        is_above = (_COMPARES, field, counter, _order(1, 0)) in self.traits
        return field in self.ranges and self.ranges[field][0] >= 0 and not is_above

    def words(self, field: Field) -> list[str]:
        """Those seen in this field that are no numbers, the simplest first."""
        seen = (str(trait[2]) for trait in self.traits if trait[:2] == (_WORD, field))
        return sorted(seen, key=lambda word: (len(word), word))


def _numbers(layout: Layout, case: Tables) -> Numbers:
    """The numbers in each field, and the sizes that no header gives."""
    numbers = defaultdict[Field, list[int]](list)
    for cell in layout.cells(case):
        if layout.blocks[cell.field.block].separator and (own := number(cell.word)) is not None:
            numbers[cell.field].append(own)
    for index, (block, table) in enumerate(zip(layout.blocks, case, strict=True)):
        if block.height is None:
            numbers[Field(index, "length", "rows")].append(len(table))
        if block.width is None and table:
            numbers[Field(index, "length")] += map(len, table)
    return numbers


def _traits(layout: Layout, case: Tables, numbers: Numbers) -> Iterator[Trait]:
    """Whatever a statement might promise never to happen."""
    blocks = layout.blocks
    lengths = {field: own[0] for field, own in numbers.items() if field.column == "length"}
    headers = {field: own[0] for field, own in numbers.items() if blocks[field.block].is_header}
    for field, own in numbers.items():
        yield from _of_header(field, own[0]) if field in headers else _of_list(field, own)
        for other, limit in (headers | lengths).items():
            yield from {(_COMPARES, field, other, _order(value, limit)) for value in own}
        for other, limit in headers.items():
            yield from _of_sum(field, sum(own), other, limit)
    for (field, length), (other, value) in product(lengths.items(), headers.items()):
        if 0 <= value <= length and blocks[field.block].separator:  # as n beside 2^n numbers
            yield "length beside", field, other, length, value
    for cell in layout.cells(case):
        if number(cell.word) is None or not blocks[cell.field.block].separator:
            yield _WORD, cell.field, cell.word
    for index, (block, table) in enumerate(zip(blocks, case, strict=True)):
        yield from _of_table(index, block, table)
        if block.has_columns and block.height != ONE:
            yield from _of_graph(index, table, headers)


def _order(one: int, other: int) -> str:
    if one == other:
        return "equal"
    return "below" if one < other else "above"


def _of_header(field: Field, value: int) -> Iterator[Trait]:
    yield "parity", field, value % 2
    if value < 2 or any(pow(base, value, value) != base % value for base in (2, 3, 5)):
        yield "no prime", field


def _of_list(field: Field, values: Sequence[int]) -> Iterator[Trait]:
    yield from {("parity", field, value % 2) for value in values}
    if len(set(values)) < len(values):
        yield "repeats", field
    if 0 in values:
        yield "zero", field
    yield from {("after", field, _order(*pair)) for pair in pairwise(values)}
    # In a list of parents, each is below its own place.
    yield from {
        ("past its place", field, min(value - at, 2))
        for at, value in enumerate(values)
        if value > at
    }


def _of_sum(field: Field, total: int, other: Field, limit: int) -> Iterator[Trait]:
    if total != limit:
        yield "sum", field, other, _order(total, limit)
    if limit and total % limit:
        yield "sum is no multiple", field, other


def _of_table(index: int, block: Block, table: Table) -> Iterator[Trait]:
    if len(set(table)) < len(table):
        yield "repeats a row", index
    if block.has_columns and block.height != ONE:
        for row in table:
            numbered = [(at, own) for at, own in enumerate(map(number, row)) if own is not None]
            tag = row[:1] if block.is_tagged else ()
            for (at, one), (later, other) in combinations(numbered, 2):
                yield "in a row", index, tag, at, later, _order(one, other)
    elif any(len(set(own)) < len(own) for own in (row[block.list_start :] for row in table)):
        yield "repeats in a row", index
    if block.alphabet:
        yield from _of_letters(index, block.alphabet, list(map("".join, table)))
    if block.is_square and table != tuple(zip(*table, strict=True)):
        yield _ASYMMETRIC, index
    if block.is_square and len(table) <= _MOST_FOR_TRIANGLES:
        far = [[number(word) or 0 for word in row] for row in table]
        threes = product(range(len(table)), repeat=3)
        if any(far[a][c] > far[a][b] + far[b][c] for a, b, c in threes):
            yield "a detour is shorter", index


def _of_letters(index: int, alphabet: str, rows: Sequence[str]) -> Iterator[Trait]:
    text = "".join(rows)
    yield from (("letter", index, letter, min(text.count(letter), 2)) for letter in alphabet)
    yield from (("starts with", index, text[:1]), ("ends with", index, text[-1:]))
    yield from {("side by side", index, pair) for row in rows for pair in pairwise(row)}
    sides = [*rows[:1], *rows[-1:], *(row[:1] + row[-1:] for row in rows)]
    yield from {("on the border", index, letter) for side in sides for letter in side}
    for row, (opening, closing) in product(rows, zip("([{", ")]}", strict=True)):
        depths = list(accumulate({opening: 1, closing: -1}.get(letter, 0) for letter in row))
        if depths and (min(depths) < 0 or depths[-1]):
            yield "unbalanced", index, opening


def _of_graph(index: int, table: Table, headers: Mapping[Field, int]) -> Iterator[Trait]:
    """The traits of the first two columns, taken as edges."""
    import networkx as nx  # late: it is slow to import

    edges = [(row[0], row[1]) for row in table if len(row) > 1]
    graph = nx.Graph(edges)
    if graph.number_of_edges() < len(edges):
        yield "repeats an edge", index
    if not nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
        yield "directed cycle", index
    parts = nx.number_connected_components(graph)
    if graph.number_of_edges() > len(graph) - parts:
        yield "cycle", index
    if edges and not nx.is_bipartite(graph):
        yield "odd cycle", index
    for header, vertices in headers.items():
        if parts > 1 or max(len(graph), 1) < vertices:
            yield "disconnected", index, header
