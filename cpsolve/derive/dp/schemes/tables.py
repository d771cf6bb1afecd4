"""One run of a scheme. A table that is mostly full is indexed by its keys, and any other sorted."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.text import plural
from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp.algebras import only_best
from cpsolve.derive.dp.scan import MOST_EDGES, Layer
from cpsolve.derive.dp.schemes.scheme import Moves, Path, Scheme, Stage, States
from cpsolve.derive.dp.transitions import WORD, Table

_MOST_INDEXED = 1 << 25  # keys
_KEYS_PER_MOVE = 64  # with fewer moves than that, to sort them is quicker than to read an array
_MOST_KEPT = 50_000_000  # states, in all the tables of an optimum
# What a move costs, in the states of a scan.
_INDEXED_COST, _SORTED_COST = 1 / 12, 4
_NOTHING = np.iinfo(np.int64).min
_NO_STATES = States(np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64))


class SchemeTrace(NamedTuple):
    """How an answer was found, for a legend and for statistics."""

    scheme: Scheme
    states: Mapping[int, int] = {}  # the size of each table, by the step that left it
    path: Path | None = None  # of the solution that was found

    @property
    def bits(self) -> int:
        """The width of a key."""
        return self.scheme.bits

    @property
    def statistics(self) -> dict[str, int]:
        """How many states were visited."""
        return {"states": sum(self.states.values())}


class Tables:
    """Answers one question. Raises `ReachError` rather than pass `most_work`."""

    def __init__(self, scheme: Scheme, most_work: int) -> None:
        self.scheme, self.most_work = scheme, most_work
        self.states: dict[int, int] = {}  # the size of each table, by the step that left it
        self.moves, self._work = 0, 0.0
        self._array: Integers = np.zeros(0, dtype=np.int64)  # by key, and blank between steps
        if scheme.least_moves * _INDEXED_COST > most_work:
            raise ReachError(scheme.too_large)

    def best(self) -> tuple[int, list[int]] | None:
        """The best value, and the choices that give it; None if there is no solution."""
        tables = [self.scheme.first, *self.best_tables()]
        if not len(tables[-1].keys):
            return None
        path, state = [], 0
        for step in reversed(range(self.scheme.steps)):
            state, choice = self.way_into(step, tables[step], tables[step + 1], state)
            path.append(choice)
        return self.scheme.base + int(tables[-1].values[0]), path[::-1]

    def best_tables(self) -> Iterator[States]:
        """The table of best values after each step, as far as the first that is empty."""
        table = self.scheme.first
        for step in range(self.scheme.steps):
            stage = self.scheme.stage(step, table)
            table = self._merged(
                step, stage.size, (own.reached for own in stage.batches), np.maximum
            )
            if self.scheme.dominates:
                table = _undominated(table)
            self.states[step] = len(table.keys)
            if sum(self.states.values()) > _MOST_KEPT:
                raise self._past_reach(step)
            yield table
            if not len(table.keys):
                return

    def count(self, modulus: int | None) -> int:
        """The number of paths, up to a multiple of any modulus."""
        table = _NO_STATES
        for table in self.count_tables(modulus):  # noqa: B007 (the last table is the answer)
            pass
        return int(table.values.sum())

    def count_tables(self, modulus: int | None) -> Iterator[States]:
        """The table of the ways to each state after each step."""
        table = self.scheme.first._replace(values=np.ones(1, dtype=np.int64))
        for step in range(self.scheme.steps):
            if modulus and table.values.max() >= modulus:
                table = table._replace(values=table.values % modulus)
            try:
                table = self._counted(step, table)
            except OverflowError:
                table = self._counted(step, table._replace(values=table.values.astype(object)))
            self.states[step] = len(table.keys)
            yield table
            if not len(table.keys):
                return

    def layers(self, optimal: bool) -> Iterator[Layer]:
        """Layers with a path for each solution, or for each `optimal` one."""
        return only_best(self._earning()) if optimal else (layer for layer, _ in self._earning())

    def _earning(self) -> Iterator[tuple[Layer, Table]]:
        """Each step as a layer of edges, with what they earn. Every move must add a gain."""
        table = self.scheme.first
        for step in range(self.scheme.steps):
            batches = list(self._within_room(step, self.scheme.stage(step, _unvalued(table))))
            reached = _joined([own.reached for own in batches])
            self._pay(step, len(reached.keys), _SORTED_COST)
            if not len(reached.keys):
                yield Layer.merged(*[reached.keys] * 3), reached.values
                return
            order, is_first = _ranked(reached)
            sources = np.concatenate([own.sources for own in batches])[order]
            choices = [own.each_choice for own in batches]
            table = reached.at(order[is_first])
            self.states[step] = len(table.keys)
            layer = Layer.merged(is_first.cumsum(), sources, np.concatenate(choices)[order])
            yield layer, reached.values[order]

    def arrivals(self, step: int, before: States, after: States, state: int) -> Iterator[Moves]:
        """The moves into one state. They are made again, so that no table need keep them."""
        key = after.keys[state]
        near = np.flatnonzero(before.keys & (self.scheme.kept(step) & ~key) == 0)
        for moves in self.scheme.stage_into(step, before.at(near), int(key)).batches:
            arrives = moves.reached.keys == key
            if after.resources is not None:
                arrives &= moves.reached.resources == after.resources[state]
            if arrives.any():
                yield moves.at(arrives)._replace(sources=near[moves.sources[arrives]])

    def way_into(self, step: int, before: States, after: States, state: int) -> tuple[int, int]:
        """The source and the choice of a move that gives a state its value."""
        for moves in self.arrivals(step, before, after, state):
            for best in np.flatnonzero(moves.reached.values == after.values[state]):
                return int(moves.sources[best]), int(moves.each_choice[best])
        raise AssertionError("a state has no move into it")

    def _counted(self, step: int, table: States) -> States:
        """Raises `OverflowError` if the next table's ways may pass 64 bits."""
        stage, ways = self.scheme.stage(step, _unvalued(table)), table.values

        def arriving() -> Iterator[States]:
            in_all = 0.0
            for moves in stage.batches:
                brought = ways[moves.sources]
                if ways.dtype != object and (in_all := in_all + brought.sum(dtype=float)) > 2**62:
                    raise OverflowError
                yield moves.reached._replace(values=brought)

        return self._merged(step, stage.size, arriving(), np.add)

    def _merged(self, step: int, size: int, batches: Iterator[States], how: np.ufunc) -> States:
        """The table in which equal states are one, whose value is `how` theirs combine."""
        held, count = [], 0
        for batch in batches:
            held.append(batch)
            count += len(batch.keys)
            is_plain = batch.resources is None and batch.values.dtype != object
            if is_plain and 0 < size <= min(_MOST_INDEXED, _KEYS_PER_MOVE * count):
                return self._indexed(step, size, chain(held, batches), how)
            if count > MOST_EDGES:
                raise self._past_reach(step)
        self._pay(step, count, _SORTED_COST)
        reached = _joined(held)
        if not count:
            return reached
        order, is_first = _ranked(reached)
        values = how.reduceat(reached.values[order], is_first.nonzero()[0])
        return reached.at(order[is_first])._replace(values=values)

    def _indexed(self, step: int, size: int, batches: Iterable[States], how: np.ufunc) -> States:
        blank = 0 if how is np.add else _NOTHING
        # A count that overflows leaves its array half done, so it is ours again only once blank.
        array, self._array, count = self._array, self._array[:0], 0
        if len(array) < size or array[0] != blank:
            array = np.full(size, blank)
        for batch in batches:
            how.at(array, batch.keys, batch.values)
            count += len(batch.keys)
        self._pay(step, count, _INDEXED_COST)
        keys = np.flatnonzero(array[:size] != blank)
        table = States(keys, array[keys])
        array[keys], self._array = blank, array
        return table

    def _within_room(self, step: int, stage: Stage) -> Iterator[Moves]:
        count = 0
        for moves in stage.batches:
            if (count := count + len(moves.sources)) > MOST_EDGES:
                raise self._past_reach(step)
            yield moves

    def _pay(self, step: int, moves: int, cost: float) -> None:
        """Unless its size was foreseen, half of the steps to come are taken to be no smaller."""
        self.moves += moves
        self._work += moves * cost
        ahead = 0 if self.scheme.least_moves else (self.scheme.steps - step - 1) // 2
        if self._work + ahead * moves * cost > self.most_work:
            raise self._past_reach(step)

    def _past_reach(self, step: int) -> ReachError:
        states = plural(self.states.get(step - 1, 1), "state")
        return ReachError(
            f"{self.scheme.too_large}, and {states} at step {step + 1:,} of "
            f"{self.scheme.steps:,} put it past its reach"
        )


def _unvalued(table: States) -> States:
    """So that a move's value is just its gain."""
    return table._replace(values=np.zeros(len(table.keys), dtype=np.int64))


def _joined(batches: list[States]) -> States:
    if not batches:
        return _NO_STATES
    keys, values, resources = zip(*batches, strict=True)
    used = None if resources[0] is None else np.concatenate(resources)
    return States(np.concatenate(keys), np.concatenate(values), used)


def _ranked(states: States) -> tuple[Integers, Flags]:
    """Their order by key and then by resource, and which in that order is the first of its kind."""
    columns = [states.keys]
    if (resources := states.resources) is not None:
        above_least = resources - resources.min()
        shift = int(above_least.max()).bit_length()
        fits = int(states.keys.max()).bit_length() + shift <= WORD
        columns = [states.keys << shift | above_least] if fits else [resources, states.keys]
    order = np.lexsort(columns)
    is_first = np.zeros(len(order), dtype=bool)
    is_first[0] = True
    for column in columns:
        is_first[1:] |= np.diff(column[order]) != 0
    return order, is_first


def _undominated(table: States) -> States:
    """Of each key's states, which rise in resource, those that gain by using more."""
    if not len(table.keys):
        return table
    runs, heights = (
        (np.diff(table.keys, prepend=0) != 0).cumsum(),
        table.values - table.values.min(),
    )
    if (int(heights.max()) + 1) * (int(runs[-1]) + 1) >> WORD:
        heights = np.unique(heights, return_inverse=True)[1]
    # Each key's values are lifted above all before, so that one running maximum serves every key.
    lifted = runs * (heights.max() + 1) + heights
    return table.at(np.diff(np.maximum.accumulate(lifted), prepend=-1) > 0)
