"""What a state carries through the layers: a value, a count, or a count for each value."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import gcd

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.derive.dp.scan import Layer, Stack
from cpsolve.derive.dp.transitions import WORD, Table

_MOST_TERMS = 20_000_000  # of sparse polynomials, in all layers

Earning = Iterable[tuple[Layer, Table]]  # each layer with what each of its edges earns


class Gains:
    """What each choice of each step earns, and the `base` that every solution has beside that."""

    def __init__(self, earned: Sequence[Sequence[int]], base: int = 0) -> None:
        self.earned, self.base = earned, base
        self.most = sum([max(map(abs, own), default=0) for own in earned])  # no total is larger
        self.kind = np.int64 if self.most.bit_length() <= WORD else object

    def along(self, layers: Iterable[Layer]) -> Iterator[tuple[Layer, Table]]:
        """Each layer with what each of its edges earns."""
        pending = iter(self.earned)
        for layer in layers:
            table = next(pending)
            for later in islice(pending, layer.steps - 1):
                table = [so_far + gain for gain in later for so_far in table]
            if layer.joins:
                yield layer, np.zeros(len(layer.tags), dtype=self.kind)
            else:
                yield layer, np.array(table, dtype=self.kind)[layer.moves]

    def from_least(self, sign: int = 1) -> tuple["Gains", int]:
        """The gains times `sign`, as few whole units above each step's least, and that unit."""
        signed = [[sign * gain for gain in own] for own in self.earned]
        least = [min(own, default=0) for own in signed]
        above = [[gain - low for gain in own] for own, low in zip(signed, least, strict=True)]
        unit = gcd(*(gain for own in above for gain in own)) or 1
        in_units = [[gain // unit for gain in own] for own in above]
        return Gains(in_units, sign * self.base + sum(least)), unit


def best_values(earning: Earning) -> Iterator[tuple[Layer, Table, Table]]:
    """Each layer with the best value by way of each edge, and the best of each state."""
    stack = Stack[Table](np.zeros(1, dtype=np.int64))
    for layer, earned in earning:
        edges = _arriving(stack, layer, earned)
        stack.top = layer.gathered(np.maximum, edges) if len(edges) else edges
        yield layer, edges, stack.top


def only_best(earning: Earning) -> Iterator[Layer]:
    """The layers less the edges that do not give their state its best value."""
    for layer, edges, values in best_values(earning):
        targets = layer.targets
        best = edges == values[targets]
        role = {"steps": layer.steps, "opens": layer.opens, "joins": layer.joins}
        keys, tags = layer.states[targets[best]], layer.tags[best]
        yield Layer.of_sorted(keys, tags, layer.source_bits, layer.tag_bits, **role)


def best_path(layers: Iterable[Layer], gains: Gains) -> list[int] | None:
    """The place of each step's choice in a best solution, or None if there is no solution."""
    stack, back, value_bits = Stack[Table](np.zeros(1, dtype=np.int64)), [], gains.most.bit_length()
    for layer, earned in gains.along(layers):
        if not len(layer.states):
            return None
        edges = _arriving(stack, layer, earned)
        if value_bits + layer.tag_bits < WORD:  # the winner can carry its tag along
            edges <<= layer.tag_bits
            edges |= layer.tags
            values = layer.gathered(np.maximum, edges)
            winners = values & (1 << layer.tag_bits) - 1
            values >>= layer.tag_bits
        else:
            values = layer.gathered(np.maximum, edges)
            winners = layer.gathered(np.maximum, layer.tags * (edges == values[layer.targets]))
        stack.top, winners = values, winners.astype(np.uint32 if layer.tag_bits <= 32 else np.int64)
        back.append((winners, layer.source_bits, layer.steps, layer.opens, layer.joins))
    path, state, waiting = [], 0, []
    for tags, source_bits, steps, opens, joins in reversed(back):
        move, state = divmod(tags.item(state), 1 << source_bits)
        path += [move >> bit & 1 for bit in reversed(range(steps))] if steps > 1 else [move]
        if joins:
            waiting.append(move)
        if opens:
            state = waiting.pop()
    return path[::-1]


def _arriving(stack: Stack[Table], layer: Layer, earned: Table) -> Table:
    """The best value by way of each edge, written over what it earns."""
    values, others = stack.inputs(layer)
    earned += values[layer.sources]
    if others is not None:
        earned += others[layer.moves]
    return earned


def counts(
    layers: Iterable[Layer], modulus: int | None = None, ceiling: int | None = None
) -> Iterator[tuple[Layer, Table]]:
    """Each layer with the number of ways to each state, up to a multiple of any modulus.

    With a `ceiling`, a larger number is given as that.
    """
    stack = Stack[tuple[Table, int]]((np.ones(1, dtype=np.int64), 1))  # with a bound on its entries
    for place, layer in enumerate(layers):
        (ways, most), other = stack.inputs(layer)
        factor = len(layer.tags) - len(layer.states) + 1  # the most edges into one state
        if other is not None:
            factor *= other[1]
        # If a sum could overflow, first reduce and tighten the bound; Python's integers come last.
        if ways.dtype != object and most * factor >> WORD:
            ways = ways % modulus if modulus and modulus < 1 << 40 else ways
            if (most := max(int(ways.max()), 1)) * factor >> WORD:
                ways = ways.astype(object)
        edges = ways[layer.sources]
        if other is not None:
            edges = edges * other[0][layer.moves]
        ways = layer.gathered(np.add, edges) if len(edges) else edges
        most = 1 << WORD if ways.dtype == object else most * factor
        if ceiling and most > ceiling:
            ways, most = np.minimum(ways, ceiling).astype(np.int64), ceiling
        elif modulus and ways.dtype == object and (layer.joins or place % 64 == 0):
            ways %= modulus
        stack.top = ways, most
        yield layer, ways


def count(layers: Iterable[Layer], modulus: int | None = None) -> int:
    """The number of paths through the layers, up to a multiple of any modulus."""
    ways = np.ones(1, dtype=np.int64)
    for _, ways in counts(layers, modulus):  # noqa: B007 (the last table is the answer)
        pass
    return int(ways.sum())


def packed_counts(earning: Earning, bits: int, highest: int) -> int:
    """The number of paths that earn 0, 1 and so on to `highest`, in `bits` bits each.

    Each state carries such an integer. Earning shifts it, and a join multiplies two. No edge may
    earn less than 0.
    """
    stack, kept, steps = Stack[Table](np.ones(1, dtype=object)), (1 << bits * (highest + 1)) - 1, 0
    for layer, earned in earning:
        if not len(layer.states):
            return 0
        stack.top = _polynomials(layer, *stack.inputs(layer), earned * bits)
        steps += layer.steps
        if steps >= 8 or layer.joins:  # higher terms do no harm but by their length
            stack.top &= kept
            steps = 0
    return int(stack.top[0]) & kept


def sparse_counts(earning: Earning) -> dict[int, int]:
    """The number of paths that earn each total. It suits totals that lie far apart."""
    stack, room = Stack[Table](np.array([_Sparse({0: 1})])), _MOST_TERMS
    for layer, earned in earning:
        if not len(layer.states):
            return {}
        ways, others = stack.inputs(layer)
        work = _sizes(ways)[layer.sources]
        if others is not None:
            work *= _sizes(others)[layer.moves]
        if (room := room - int(work.sum())) < 0:
            raise ReachError("its objective takes too many values to count each")
        stack.top = _polynomials(layer, ways, others, earned)
    terms: dict[int, int] = stack.top[0].terms
    return terms


def _sizes(polynomials: Table) -> Table:
    return np.array([len(own.terms) for own in polynomials])


def _polynomials(layer: Layer, ways: Table, others: Table | None, shifts: Table) -> Table:
    """Each state's polynomial: the sum of those of its edges, shifted by what they earn."""
    edges, some = ways[layer.sources], shifts.nonzero()[0]
    if others is not None:
        edges *= others[layer.moves]
    edges[some] <<= shifts[some].astype(object)
    return layer.gathered(np.add, edges)


class _Sparse:
    """A polynomial as the coefficient of each power, with the operators of a packed one."""

    def __init__(self, terms: dict[int, int]) -> None:
        self.terms = terms

    def __add__(self, other: "_Sparse") -> "_Sparse":
        terms = Counter(self.terms)
        terms.update(other.terms)
        return _Sparse(terms)

    def __mul__(self, other: "_Sparse") -> "_Sparse":
        terms = Counter[int]()
        for power, ways in self.terms.items():
            terms.update({power + more: ways * times for more, times in other.terms.items()})
        return _Sparse(terms)

    def __lshift__(self, shift: int) -> "_Sparse":
        return _Sparse({power + shift: ways for power, ways in self.terms.items()})
