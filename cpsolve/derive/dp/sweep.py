"""The DP itself. A whole layer of states is stepped at once, and the algebra says what is kept."""

from collections.abc import Iterable, Iterator, Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpsolve.core.types import Integers
from cpsolve.derive.dp.steps import Step

Table = NDArray[Any]  # int64 while that is enough, and then Python's integers
WORD = 63
_FEW = 200


class Layer(NamedTuple):
    """The states after a step. Edges are sorted by the state that they lead to."""

    states: Table
    tags: Integers  # of each edge: its value's place, above the state that it comes from
    source_bits: int
    firsts: Integers  # the first edge into each state

    @property
    def sources(self) -> Integers:
        return self.tags & (1 << self.source_bits) - 1

    @property
    def moves(self) -> Integers:
        return self.tags >> self.source_bits

    @property
    def targets(self) -> Integers:
        return np.repeat(np.arange(len(self.firsts)), np.diff(self.firsts, append=len(self.tags)))


def layers(steps: Iterable[Step]) -> Iterator[Layer]:
    """They end early, with an empty layer, if nothing is valid."""
    states: Table = np.zeros(1, dtype=np.int64)
    known: dict[Any, Layer] = {}  # on a long, narrow board the same few layers come round again
    for step in steps:
        if len(states) <= _FEW and not step.fields and step.width <= WORD and len(known) < 20_000:
            key = (states.tobytes(), *step.moves)
            layer = known.get(key) or known.setdefault(key, _advance(states, step))
        else:
            layer = _advance(
                states.astype(object, copy=False) if step.width > WORD else states, step
            )
        yield layer
        if not len(states := layer.states):
            return


def _advance(states: Table, step: Step) -> Layer:
    source_bits = (len(states) - 1).bit_length()
    tag_bits = source_bits + (len(step.moves) - 1).bit_length()
    packed = step.width + tag_bits <= WORD  # then one sort of plain numbers does it all
    reached, tags = [states[:0]], [np.zeros(0, dtype=np.int64)]
    for place, move in enumerate(step.moves):
        if move is None:
            continue
        at = np.flatnonzero(states & move.tested == move.wanted) if move.tested else None
        old = states if at is None else states[at]
        new = old & ~move.cleared ^ move.flipped
        at = np.arange(len(states)) if at is None else at
        for shift, mask, onward in step.fields:
            nodes = onward[place][(old >> shift & mask).astype(np.int64, copy=False)]
            if len(nodes) and nodes.min() < 0:
                alive = np.flatnonzero(nodes >= 0)
                old, new, at, nodes = old[alive], new[alive], at[alive], nodes[alive]
            new |= nodes.astype(new.dtype, copy=False) << shift
        at |= place << source_bits
        if packed:
            new <<= tag_bits
            new |= at
        reached.append(new)
        tags.append(at)
    keys = np.concatenate(reached)
    if packed:
        keys.sort()
        sorted_tags = keys & (1 << tag_bits) - 1
        keys >>= tag_bits
    else:
        order = keys.argsort()
        keys, sorted_tags = keys[order], np.concatenate(tags)[order]
    is_first = np.ones(len(keys), dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    firsts = np.flatnonzero(is_first)
    return Layer(keys[firsts], sorted_tags, source_bits, firsts)


def gain_tables(gains: Sequence[Sequence[int]]) -> list[Table]:
    """What each value of each variable earns, in a type with room for a total and a tag."""
    roomy = sum(max(map(abs, it)) for it in gains) < 1 << WORD - 33
    return [np.array(it, dtype=np.int64 if roomy else object) for it in gains]


def best_of(layer: Layer, values: Table, gains: Table) -> tuple[Table, Table]:
    """The value of each edge, and the best into each state."""
    edges = values[layer.sources] + gains[layer.moves]
    return edges, np.maximum.reduceat(edges, layer.firsts)


def best_path(sweep: Iterable[Layer], gains: Sequence[Table]) -> list[int] | None:
    """The place of each variable's value in a best solution."""
    values, back = np.zeros(1, dtype=np.int64), []
    for layer, gain in zip(sweep, gains, strict=False):
        if not len(layer.states):
            return None
        edges = values[layer.sources] + gain[layer.moves]
        edges <<= 32  # the winner carries its tag along
        edges |= layer.tags
        values = np.maximum.reduceat(edges, layer.firsts)
        back.append(((values & 0xFFFFFFFF).astype(np.uint32), layer.source_bits))
        values >>= 32
    path, state = [], 0
    for tags, source_bits in reversed(back):
        move, state = divmod(int(tags[state]), 1 << source_bits)
        path.append(move)
    return path[::-1]


def count(sweep: Iterable[Layer], gains: Sequence[Table] | None, modulus: int | None) -> int:
    """The number of solutions, or with `gains` of the best ones."""
    values, ways = np.zeros(1, dtype=np.int64), np.ones(1, dtype=np.int64)
    most = 1  # no entry of `ways` is larger
    for place, layer in enumerate(sweep):
        if not len(layer.states):
            return 0
        merging = len(layer.tags) - len(layer.states) + 1  # the most edges into one state
        if ways.dtype != object and most * merging >> WORD:
            ways = ways % modulus if modulus and modulus < 1 << 40 else ways
            if (most := int(ways.max())) * merging >> WORD:
                ways = ways.astype(object)
        edges = ways[layer.sources]
        if gains is not None:
            worth, values = best_of(layer, values, gains[place])
            edges[worth != values[layer.targets]] = 0
        ways = np.add.reduceat(edges, layer.firsts)
        if ways.dtype != object:
            most *= merging
        elif modulus and place % 64 == 0:
            ways %= modulus
    return int(ways[0])


def count_with(sweep: Iterable[Layer], true: int, booleans: int) -> int:
    """The solutions with this many true. An entry holds the count for each number side by side."""
    bits = comb(booleans, min(true, booleans // 2)).bit_length()
    ways, kept = np.ones(1, dtype=object), (1 << bits * (true + 1)) - 1
    for layer in sweep:
        if not len(layer.states):
            return 0
        edges, taken = ways[layer.sources], layer.moves == 1
        edges[taken] = edges[taken] << bits & kept
        ways = np.add.reduceat(edges, layer.firsts)
    return int(ways[0]) >> bits * true
