"""Readers and writers for problem files. A fault in an input is a `ValueError` with its line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from random import Random
from typing import TYPE_CHECKING

from cpsolve.core.text import plural, quoted
from cpsolve.grid.reading.lines import GROUPED, numbered, words

if TYPE_CHECKING:
    import networkx as nx

Matrix = list[list[int]]
_MOST_VERTICES = 1_000_000


class Numbers:
    """Whole numbers in turn, parted by blanks, line ends, tabs, commas or semicolons.

    >>> Numbers("2\\n0, 5").take("a size", 1, 9)
    2
    """

    def __init__(self, text: str) -> None:
        self._words = ((line[0], word) for line in numbered(text) for word in words(line))
        self.line = 1

    def take(self, what: str, least: int, most: int) -> int:
        self.line, word = next(self._words, (self.line, ""))
        if not word:
            raise ValueError(f"line {self.line}: the input ends here, before {what}")
        return whole(self.line, word, what, least, most)

    def end(self) -> None:
        for line, word in self._words:
            raise ValueError(f"line {line}: {quoted(word)} follows the end of the input")


def whole(line: int, word: str, what: str, least: int, most: int) -> int:
    digits = word.translate(dict.fromkeys(b", '")) if GROUPED.fullmatch(word) else word
    plain = digits.removeprefix("-")
    if not (
        plain.isascii() and plain.isdigit() and len(plain) < 20 and least <= int(digits) <= most
    ):
        raise ValueError(
            f"line {line}: {what} is a whole number from {least:,} to {most:,}, not {quoted(word)}"
        )
    return int(digits)


def read_matrix(text: str, what: str, most: int, sizes: range) -> Matrix:
    """`n`, and then n×n numbers from 0 to `most`."""
    numbers = Numbers(text)
    size = numbers.take("the size", sizes[0], sizes[-1])
    lines = list(islice(numbered(text), 1, size + 2))
    # A short row and a long one would make up for each other, and give another matrix.
    for line in lines if len(lines) == size else ():
        if (width := sum(1 for _ in words(line))) != size:
            raise ValueError(f"line {line[0]}: this row has {plural(width, 'number')}, not {size}")
    rows = [
        [numbers.take(f"{what} in row {row}", 0, most) for _ in range(size)]
        for row in range(1, size + 1)
    ]
    numbers.end()
    return rows


def write_matrix(rows: Sequence[Sequence[int]]) -> str:
    return "\n".join([str(len(rows)), *(" ".join(map(str, row)) for row in rows)]) + "\n"


def simpler_matrices(rows: Matrix, least: int, together: bool = False) -> Iterator[Matrix]:
    """Less a row and a column (the same one, if they go `together`), or with a lower number."""
    places = range(len(rows))
    for gone in (
        (r, c) for r in places for c in places if len(rows) > 1 and (r == c or not together)
    ):
        yield [[rows[r][c] for c in places if c != gone[1]] for r in places if r != gone[0]]
    for cell in ((r, c) for r in places for c in places):
        old = rows[cell[0]][cell[1]]
        for new in (
            it for it in dict.fromkeys((least, 1, old // 10, old // 2)) if least <= it < old
        ):
            yield [[new if (r, c) == cell else rows[r][c] for c in places] for r in places]


def read_graph(text: str) -> "nx.Graph[int]":
    """DIMACS or PACE: `p KIND vertices edges`, then `e a b` or `a b`, and any `n vertex weight`."""
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    promised, edges, number = None, 0, 1
    for number, line in (it for it in numbered(text) if it[1][0] not in "c%#"):
        first, *rest = parts = list(words((number, line))) or [""]
        if promised is None:
            if first != "p" or len(rest) != 3:
                raise ValueError(
                    f"line {number}: expected `p edge VERTICES EDGES`, found {quoted(line)}"
                )
            count = whole(number, rest[1], "the number of vertices", 0, _MOST_VERTICES)
            graph.add_nodes_from(range(1, count + 1), weight=1)
            promised = whole(number, rest[2], "the number of edges", 0, 10**9)
        elif first == "n" and len(rest) == 2:
            vertex = whole(number, rest[0], "a vertex", 1, len(graph))
            graph.nodes[vertex]["weight"] = whole(number, rest[1], "a weight", -(10**12), 10**12)
        elif len(ends := parts[first == "e" :]) == 2:
            graph.add_edge(*(whole(number, it, "a vertex", 1, len(graph)) for it in ends))
            edges += 1
        else:
            raise ValueError(f"line {number}: expected an edge or a weight, found {quoted(line)}")
    if promised is None:
        raise ValueError(f"line {number}: the input ends here, before its `p` line")
    if promised not in (edges, graph.number_of_edges()):  # some files list each edge both ways
        raise ValueError(
            f"line {number}: the `p` line promises {promised:,} edges, but there are {edges:,}"
        )
    return graph


def write_graph(graph: "nx.Graph[int]", kind: str) -> str:
    """DIMACS for the kind "edge", and otherwise PACE. Vertices are numbered afresh."""
    name = {vertex: number for number, vertex in enumerate(graph, 1)}
    lines = [f"p {kind} {len(graph)} {graph.number_of_edges()}"]
    lines += [
        f"n {name[it]} {weight}"
        for it, weight in graph.nodes(data="weight", default=1)
        if weight != 1
    ]
    lines += ["e " * (kind == "edge") + f"{name[a]} {name[b]}" for a, b in graph.edges]
    return "\n".join(lines) + "\n"


def random_graph(rng: Random, size: int) -> "nx.Graph[int]":
    """From a few edges, with vertices left alone, to nearly all."""
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(size)
    chance = rng.choice([1 / size, 2.5 / size, 0.25, 0.5, 0.9])
    graph.add_edges_from(it for it in combinations(graph, 2) if rng.random() < chance)
    return graph


def simpler_graphs(graph: "nx.Graph[int]") -> Iterable["nx.Graph[int]"]:
    """Less a vertex or an edge, or with a lower weight."""
    import networkx as nx

    yield from (nx.restricted_view(graph, [it], []) for it in graph if len(graph) > 1)
    yield from (nx.restricted_view(graph, [], [it]) for it in graph.edges)
    for vertex, weight in graph.nodes(data="weight", default=1):
        for lower in (it for it in (1, weight // 2) if 1 <= it < weight):
            lighter = graph.copy()
            lighter.nodes[vertex]["weight"] = lower
            yield lighter
