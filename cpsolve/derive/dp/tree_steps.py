"""A tree turned into steps, children first. A state holds variables' values and tallies' totals.

A node takes in its children's tables, settles its links to the nodes above it, and leaves the
state. A variable that is needed before its own turn is tried at each value, and branches are joined
only where they tried the same.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cpsolve.derive.dp.memory import Memory, Tracked
from cpsolve.derive.dp.slots import Open, Slot, Stored
from cpsolve.derive.dp.tallies import Amounts, Overflow, sums_of
from cpsolve.derive.dp.transitions import (
    DEAD,
    STAY,
    Effect,
    Join,
    Nodes,
    Step,
    Transition,
    combined,
    each_value,
    lowest_run,
    mask_of,
)
from cpsolve.derive.dp.tree import Tree


class _Field(NamedTuple):
    """Where a variable's value lies in a state."""

    shift: int
    mask: int
    values: int  # how many it has


class TreeStepper:
    """Walks a tree from its leaves. A node has the same bits in every table that holds it."""

    def __init__(self, memory: Memory, tree: Tree) -> None:
        self.memory, self.tree, self.bits = memory, tree, tree.bits
        self.first_tally = len(memory.values)
        self.shift, self.mask = dict[int, int](), dict[int, int]()
        for node, keys in reversed(tree.keys.items()):
            self.shift[node] = lowest_run(sum(map(self.mask.__getitem__, keys)), self.bits[node])
            self.mask[node] = mask_of(self.shift[node], self.bits[node])
        self.width = max(self.mask.values(), default=0).bit_length()
        self._file_links()
        self.tables: list[set[int]] = []  # the nodes that each holds; the last is being worked on
        self.node = -1  # whose turn it is, for a legend to name
        self.checking: Slot | None = None  # a constraint that is part of the way through its check
        self.opens = False  # whether the next step starts a branch

    @property
    def slots(self) -> list[Slot]:
        """What a state holds after the step that was made last, until the next is asked for."""
        slots = [self.checking] if self.checking else []
        for node in self.tables[-1]:
            held = Stored(node) if node < self.first_tally else Open(self._tracked(node), ())
            slots.append(Slot(self.shift[node], self.bits[node], held))
        return sorted((slot for slot in slots if slot.bits), key=lambda slot: slot.shift)

    def __iter__(self) -> Iterator[Step]:
        parents, children = self.tree.parents, self.tree.children
        pending, walk = self.tree.roots, []
        while pending:
            walk.append(pending.pop())
            pending += reversed(children.get(walk[-1], ()))
        started = set()  # the nodes for which a child's table is waiting
        for node in reversed(walk):
            self.node = node
            if node not in children:
                self.opens = bool(self.tables)
                self.tables.append(set())
            yield from self._of_variable(node) if node < self.first_tally else self._of_tally(node)
            if node not in parents:
                self.tables.pop()
            elif parents[node] in started:
                self.node = parents[node]
                yield self._join()
            else:
                started.add(parents[node])

    def _file_links(self) -> None:
        """File each link of the graph under the end that is eliminated first."""
        memory, rank = self.memory, self.tree.rank
        self.clashes = defaultdict[int, dict[int, tuple[tuple[int, int], ...]]](dict)
        self.terms = defaultdict[int, list[tuple[int, Amounts]]](list)  # with the link's other end
        self.checks = defaultdict[int, list[Tracked]](list)
        variables = memory.variable_of[memory.clashes]
        for pair, atoms in zip(variables.T.tolist(), memory.clashes.T.tolist(), strict=True):
            if rank[pair[0]] > rank[pair[1]]:
                pair.reverse()
                atoms.reverse()
            low, high = pair
            places = atoms[0] - memory.first_atom[low], atoms[1] - memory.first_atom[high]
            self.clashes[low][high] = (*self.clashes[low].get(high, ()), places)
        for node, tracked in enumerate(memory.tracked, self.first_tally):
            if tracked.tally is None:
                self.checks[min(tracked.variables, key=rank.__getitem__)].append(tracked)
                continue
            for variable, amounts in zip(tracked.variables, tracked.tally.amounts, strict=True):
                low, high = (variable, node) if rank[variable] < rank[node] else (node, variable)
                self.terms[low].append((high, amounts))

    def _of_variable(self, variable: int) -> Iterator[Step]:
        """Decide a variable, against its neighbours' values and into its tallies."""
        held, values, effects = self.tables[-1], self.memory.values, []
        for tracked in self.checks.get(variable, ()):
            yield from self._checked(tracked)
        for other, places in self.clashes.get(variable, {}).items():
            if other not in held:
                yield self._visit(other, ())
            nodes = _allowing(len(values[variable]), len(values[other]), places)
            effects.append(Effect(self.shift[other], self.bits[other], nodes))
        for node, amounts in self.terms.get(variable, ()):
            held.add(node)
            effects.append(self._adding(node, amounts))
        yield self._visit(variable, tuple(effects), decides=True)

    def _of_tally(self, node: int) -> Iterator[Step]:
        """Add the variables that a tally still lacks, and hold it to its constraint."""
        held, terms = self.tables[-1], self.terms.get(node, [])
        held.add(node)
        for variable, amounts in terms[:-1]:
            yield self._visit(variable, (self._adding(node, amounts),))
        held.remove(node)
        if terms:
            variable, amounts = terms[-1]
            yield self._visit(variable, (self._adding(node, amounts, last=True),))
        else:
            closing = _closing(self._adding(node, (0,), last=True), self.width)
            yield self._step((), closing, decides=False)

    def _checked(self, tracked: Tracked) -> Iterator[Step]:
        """Lead a constraint's diagram through its variables, in bits above all the others."""
        order = tracked.variables
        diagram = self.memory.diagram(tracked, order)
        bits = (max(map(len, diagram)) - 1).bit_length()
        for done, (variable, nodes) in enumerate(zip(order, diagram, strict=True), 1):
            slot = Slot(self.width, bits, Open(tracked, order[:done], order))
            self.checking = slot if done < len(order) else None
            yield self._visit(variable, (Effect(self.width, bits, nodes),), more_bits=bits)

    def _visit(
        self, variable: int, effects: tuple[Effect, ...], decides: bool = False, more_bits: int = 0
    ) -> Step:
        """A step with a choice for each value of a variable. If it `decides`, that then leaves."""
        held, values = self.tables[-1], len(self.memory.values[variable])
        field = _Field(self.shift[variable], self.mask[variable], values)
        transition = _visiting(field, variable in held, decides, effects, self.width + more_bits)
        if decides:
            held.discard(variable)
        else:
            held.add(variable)
        return self._step((variable,), transition, decides)

    def _join(self) -> Step:
        branch = self.tables.pop()
        shared = branch & self.tables[-1]
        self.tables[-1] |= branch
        agreed, tallies = 0, []
        for node in sorted(shared, key=self.shift.__getitem__):
            if node < self.first_tally:
                agreed |= self.mask[node]
            elif tally := self._tracked(node).tally:
                tallies.append((self.shift[node], len(tally.accepted), tally.overflow))
        return self._step((), _joining(agreed, tuple(tallies), self.width), decides=False)

    def _step(self, variables: Sequence[int], transition: Transition | Join, decides: bool) -> Step:
        count = len(transition.moves) if isinstance(transition, Transition) else 0
        choices = each_value(count) if decides else ((),) * count
        opens, self.opens = self.opens, False
        open_bits = sum(map(self.bits.__getitem__, self.tables[-1]))
        return Step(variables, choices, transition, open_bits, opens, decides)

    def _adding(self, node: int, amounts: Amounts, last: bool = False) -> Effect:
        tally = self._tracked(node).tally
        assert tally is not None
        return Effect(self.shift[node], self.bits[node], tally.adding(amounts, last))

    def _tracked(self, node: int) -> Tracked:
        return self.memory.tracked[node - self.first_tally]


# A tree has the same few steps again and again. Equal ones are one object, so their layers are too.
@lru_cache(maxsize=4096)
def _visiting(
    field: _Field, is_held: bool, leaves: bool, effects: tuple[Effect, ...], width: int
) -> Transition:
    """Each value of a variable, which must be the one in the state if it is held there."""
    moves = []
    for value in range(field.values):
        written = value << field.shift
        tested, wanted = (field.mask, written) if is_held else (0, 0)
        moves.append((tested, wanted, field.mask, 0 if leaves else written))
    return combined(moves, effects, width)


@lru_cache(maxsize=4096)
def _closing(effect: Effect, width: int) -> Transition:
    return combined([STAY], [effect], width)


@lru_cache(maxsize=4096)
def _joining(agreed: int, tallies: tuple[tuple[int, int, Overflow], ...], width: int) -> Join:
    added = tuple(
        (shift, mask_of(0, (totals - 1).bit_length()), sums_of(totals, overflow))
        for shift, totals, overflow in tallies
        if (totals, overflow) != (2, Overflow.STAYS)  # a clause's bit is set by either, as it is
    )
    return Join(agreed, added, width)


@lru_cache(maxsize=4096)
def _allowing(choices: int, held_values: int, clashes: tuple[tuple[int, int], ...]) -> Nodes:
    """A held value stays as it is, unless it clashes with the choice."""
    return tuple(
        tuple(DEAD if (choice, held) in clashes else held for choice in range(choices))
        for held in range(held_values)
    )
