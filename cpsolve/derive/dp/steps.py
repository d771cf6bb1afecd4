"""An order turned into the steps of a scan, whose state holds bans and open constraints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.derive.dp.frontier import MOST_SEATS, Frontier
from cpsolve.derive.dp.groups import Options, grouped
from cpsolve.derive.dp.memory import Memory, Tracked
from cpsolve.derive.dp.slots import Ban, Open, Slot
from cpsolve.derive.dp.transitions import (
    DEAD,
    STAY,
    Effect,
    Lookup,
    Move,
    Nodes,
    Step,
    Transition,
    combined,
    lowest_run,
    mask_of,
)

_BITS_PER_OPERATION = 250


@dataclass(slots=True)
class _Progress:
    """How far the scan has got through one constraint's diagram."""

    tracked: Tracked
    variables: list[int]  # in the scan's order
    diagram: Sequence[Nodes]
    shift: int
    bits: int
    done: int = 0  # variables


@dataclass(slots=True)
class _Touring:
    """How far the scan has got through one circuit's arcs."""

    frontier: Frontier
    shift: int
    done: int = 0  # arcs

    @property
    def bits(self) -> int:
        return self.frontier.coding.closed_bit + 1


class ScanStepper:
    """Hands out bits as bans and constraints open, and takes them back as they close."""

    def __init__(self, memory: Memory, order: Sequence[int]) -> None:
        self.memory, self.groups = memory, list(grouped(memory, order))
        # A variable of another component comes after all of these.
        self.when, self.step_of = (
            [len(order)] * len(memory.values),
            [len(order)] * len(memory.values),
        )
        for place, variable in enumerate(order):
            self.when[variable] = place
        for place, (variables, _) in enumerate(self.groups):
            for variable in variables:
                self.step_of[variable] = place
        self.touching, self.toured_by = defaultdict(list), defaultdict(list)
        for index, tracked in enumerate(memory.tracked):
            for variable in tracked.variables:
                self.touching[variable].append(index)
        for index, circuit in enumerate(memory.circuits):
            for variable in circuit.variables:
                self.toured_by[variable].append(index)
        self._sort_clashes()
        self.bans: dict[int, int] = {}  # the bit of each open atom
        self.open: dict[int, _Progress] = {}
        self.touring: dict[int, _Touring] = {}
        self.used = self.closing = 0  # the bits in use, and those that this step gives back

    @property
    def slots(self) -> list[Slot]:
        """What a state holds after the step that was made last."""
        slots = [Slot(bit.bit_length() - 1, 1, Ban(atom)) for atom, bit in self.bans.items()]
        for own in self.open.values():
            order = None if own.tracked.is_flag else own.variables
            held = Open(own.tracked, own.variables[: own.done], order)
            slots += [Slot(own.shift, own.bits, held)] if own.bits else []
        slots += (Slot(t.shift, t.bits, t.frontier.ends(t.done)) for t in self.touring.values())
        return sorted(slots, key=lambda slot: slot.shift)

    def __iter__(self) -> Iterator[Step]:
        ever = 0
        for variables, options in self.groups:
            effects = self._of_constraints(variables, options) if self.touching else []
            tours = self._of_circuits(variables, options) if self.toured_by else []
            ever |= self.used
            moves = self._of_bans(variables, options)
            ever |= self.used
            if effects:
                # A move is four integers as wide as the state, and each effect makes them anew.
                cost = 1 + ever.bit_length() // _BITS_PER_OPERATION
                self.memory.allowance.spend(len(moves) * len(effects) * cost)
                transition = _with_effects(moves, effects, ever.bit_length())
            else:
                transition = Transition(moves, (), ever.bit_length())
            if tours:
                others = transition.lookups or [()] * len(tours)
                lookups = tuple((*own, *more) for own, more in zip(tours, others, strict=True))
                transition = transition._replace(lookups=lookups)
            yield Step(variables, options.choices, transition, self.used.bit_count())

    def _sort_clashes(self) -> None:
        """List the later atoms that each one bans, and set apart the clashes within one step."""
        (one, other), when = self.memory.clashes, np.array(self.step_of)[self.memory.variable_of]
        together = when[one] == when[other]
        inner = together & (when[one] < len(self.groups))
        self.inner = set(map(frozenset, self.memory.clashes[:, inner].T.tolist()))
        one, other = one[~together], other[~together]
        early = np.where(when[one] < when[other], one, other)
        ranked = early.argsort(kind="stable")
        self.starts = np.searchsorted(early[ranked], np.arange(len(when) + 1)).tolist()
        self.later = (one + other - early)[ranked].tolist()  # list after list

    def _of_bans(self, variables: Sequence[int], options: Options) -> tuple[Move | None, ...]:
        """Each choice's move: it tests the bans on its own atoms, and bans later ones."""
        first, bans, later, starts = self.memory.first_atom, self.bans, self.later, self.starts
        tests = {
            atom: bans.pop(atom)
            for variable in (variables if bans else ())
            for atom in range(first[variable], first[variable + 1])
            if atom in bans
        }
        spent = sum(tests.values())
        # Only now are bits free again, since a constraint that opens reads its own as 0.
        self.used, self.closing = self.used & ~self.closing & ~spent, 0
        if not (later or self.inner):
            return (STAY,) * len(options.rows)
        moves: list[Move | None] = []
        for row in options.rows:
            atoms = [first[variable] + row[index] for index, variable in enumerate(variables)]
            if self.inner and not self.inner.isdisjoint(map(frozenset, combinations(atoms, 2))):
                moves.append(None)
                continue
            tested = banned = 0
            for atom in atoms:
                tested |= tests.get(atom, 0)
                for other in later[starts[atom] : starts[atom + 1]]:
                    if other not in bans:
                        bans[other] = ~self.used & self.used + 1  # the lowest free bit
                        self.used |= bans[other]
                    banned |= bans[other]
            moves.append((tested, 0, spent | banned, banned))
        return tuple(moves)

    def _of_constraints(self, variables: Sequence[int], options: Options) -> list[Effect]:
        """What the choices do to each constraint that has some of these variables."""
        columns: dict[int, tuple[int, ...]] = {}
        for column, variable in enumerate(variables):
            for index in self.touching.get(variable, ()):
                columns[index] = (*columns.get(index, ()), column)
        effects = []
        for index, own_columns in columns.items():
            own = self.open.get(index) or self._opened(index)
            layers = own.diagram[own.done : own.done + len(own_columns)]
            own.done += len(own_columns)
            if len(variables) == 1:
                nodes = layers[0]
            elif own.bits > 1:
                nodes = _through(layers, own_columns, options.rows)
            else:
                nodes = _through_few(tuple(layers), own_columns, options.rows)
            effects.append(Effect(own.shift, own.bits, nodes))
            if own.done == len(own.variables):
                self.closing |= mask_of(own.shift, own.bits)
                del self.open[index]
        return effects

    def _opened(self, index: int) -> _Progress:
        """Give a constraint bits enough to number the nodes that it can be in between two steps."""
        tracked, step_of = self.memory.tracked[index], self.step_of
        variables = sorted(tracked.variables, key=self.when.__getitem__)
        diagram = self.memory.diagram(tracked, variables)
        between = [
            len(diagram[place])
            for place in range(1, len(variables))
            if step_of[variables[place]] != step_of[variables[place - 1]]
        ]
        bits = (max(between, default=1) - 1).bit_length()
        self.open[index] = _Progress(tracked, variables, diagram, self._reserved(bits), bits)
        return self.open[index]

    def _of_circuits(self, variables: Sequence[int], options: Options) -> list[list[Lookup]]:
        """Each choice's lookups in the circuits that these variables are arcs of, if any."""
        lookups: list[list[Lookup]] = [[] for _ in options.rows]
        for column, variable in enumerate(variables):
            for index in self.toured_by.get(variable, ()):
                tour = self.touring.get(index) or self._set_out(index)
                for row, own in zip(options.rows, lookups, strict=True):
                    value = self.memory.values[variable][row[column]]
                    own += tour.frontier.lookups(variable, value, tour.shift)
                tour.done += len(tour.frontier.places[variable])
                if tour.done == len(tour.frontier.arcs):
                    self.closing |= mask_of(tour.shift, tour.bits)
                    del self.touring[index]
        return lookups if any(lookups) else []

    def _set_out(self, index: int) -> _Touring:
        """Give a circuit the bits of its frontier."""
        circuit = self.memory.circuits[index]
        frontier = Frontier(circuit, self.when.__getitem__)
        if frontier.coding.seats > MOST_SEATS:
            raise ReachError(
                f"a scan of {self.memory.normal.source_name(circuit.source)} keeps "
                f"{frontier.coding.seats} nodes open at once; its reach is {MOST_SEATS}"
            )
        self.touring[index] = _Touring(frontier, self._reserved(frontier.coding.closed_bit + 1))
        return self.touring[index]

    def _reserved(self, bits: int) -> int:
        """The shift of a run of free bits, which are now in use."""
        shift = lowest_run(self.used, bits)
        self.used |= mask_of(shift, bits)
        return shift


def _with_effects(moves: tuple[Move | None, ...], effects: list[Effect], width: int) -> Transition:
    """The whole transition. One that is all single bits is likely to come again."""
    if any(effect.bits > 1 for effect in effects):
        return combined(moves, effects, width)
    return _of_single_bits(moves, tuple(effects), width)


def _through(layers: Sequence[Nodes], columns: Sequence[int], rows: Nodes) -> Nodes:
    """Several layers of a diagram as one. Each reads its value from a column of a choice's row."""

    def walked(node: int, row: tuple[int, ...]) -> int:
        for layer, column in zip(layers, columns, strict=True):
            if (node := layer[node][row[column]]) == DEAD:
                break
        return node

    return tuple(tuple(walked(node, row) for row in rows) for node in range(len(layers[0])))


_of_single_bits = lru_cache(maxsize=4096)(combined)
_through_few = lru_cache(maxsize=4096)(_through)
