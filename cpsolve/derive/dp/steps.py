"""An order turned into steps: for each value of each variable, what it does to a state's bits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Integers
from cpsolve.derive.dp.diagrams import Diagram, TooLargeError
from cpsolve.derive.dp.memory import Atom, Memory, Tracked


class Move(NamedTuple):
    """It applies where `state & tested == wanted`, and leads to `state & ~cleared ^ flipped`."""

    tested: int
    wanted: int
    cleared: int
    flipped: int


class Field(NamedTuple):
    """A constraint's node, where that takes more than one bit."""

    shift: int
    mask: int
    onward: Integers  # by value and node: the next node, or -1


class Slot(NamedTuple):
    shift: int
    bits: int
    holds: Atom | Tracked  # a value that may be banned, or an open constraint


class Step(NamedTuple):
    variable: int
    moves: list[Move | None]  # for each of its values; None if that is never allowed
    fields: list[Field]
    opened: list[Slot]
    closed: list[Slot]
    width: int  # the highest bit in use so far


def steps(memory: Memory, order: Sequence[int]) -> Iterator[Step]:
    when = {variable: place for place, variable in enumerate(order)}
    touching = defaultdict(list)
    for index, it in enumerate(memory.tracked):
        for variable in it.variables:
            touching[variable].append(index)
    slots: dict[Atom | int, Slot] = {}
    layers: dict[int, Diagram] = {}  # of each open constraint, those still to come, last first
    used = width = 0

    def claim(key: Atom | int, bits: int, holds: Atom | Tracked) -> Slot:
        nonlocal used, width
        free = ~used
        for offset in range(1, bits):
            free &= ~used >> offset
        shift = (free & -free).bit_length() - 1
        used, width = used | (1 << bits) - 1 << shift, max(width, shift + bits)
        slots[key] = Slot(shift, bits, holds)
        opened.append(slots[key])
        return slots[key]

    for variable in order:
        count = len(memory.values[variable])
        moves = [[0, 0, 0, 0] for _ in range(count)]
        opened, closed, fields, barred = list[Slot](), list[Slot](), list[Field](), set[int]()
        for index in touching[variable]:
            it = memory.tracked[index]
            if index not in layers:
                layers[index] = _diagram(
                    memory, it, sorted(it.variables, key=lambda v: when.get(v, len(when)))
                )[::-1]
                claim(index, max((max(map(len, layers[index])) - 1).bit_length(), 1), it)
            slot, nodes = slots[index], layers[index].pop()
            if slot.bits > 1:
                fields.append(Field(slot.shift, (1 << slot.bits) - 1, np.array(nodes).T.copy()))
            for place, move in enumerate(moves):
                if slot.bits > 1:
                    move[2] |= (1 << slot.bits) - 1 << slot.shift
                elif not _as_masks(move, 1 << slot.shift, [node[place] for node in nodes]):
                    barred.add(place)
            if not layers[index]:
                closed.append(slots.pop(index))
        for place, move in enumerate(moves):
            if ban := slots.pop((variable, place), None):
                closed.append(ban)
                move[0] |= 1 << ban.shift
        for slot in closed:  # only now, since a constraint that opens reads its bits as 0
            used &= ~((1 << slot.bits) - 1 << slot.shift)
            for move in moves:
                move[2] |= (1 << slot.bits) - 1 << slot.shift
        for place, move in enumerate(moves):
            for atom in memory.clashes.get((variable, place), ()):
                if when[atom[0]] > when[variable]:
                    bit = 1 << (slots.get(atom) or claim(atom, 1, atom)).shift
                    move[2] |= bit
                    move[3] |= bit
        made = [None if place in barred else Move(*it) for place, it in enumerate(moves)]
        yield Step(variable, made, fields, opened, closed, width)


def _diagram(memory: Memory, it: Tracked, variables: list[int]) -> Diagram:
    try:
        return memory.diagram(it, variables)
    except TooLargeError:
        raise ReachError(
            f"{memory.normal.source_name(it.source)} alone has too many states"
        ) from None


def _as_masks(move: list[int], bit: int, onward: list[int]) -> bool:
    """One bit needs no table: it is tested, then kept, set, cleared or flipped."""
    alive = [(node, it) for node, it in enumerate(onward) if it >= 0]
    if len(alive) < len(onward):
        move[0] |= bit
        move[1] |= bit * sum(node for node, _ in alive)
    if len({it for _, it in alive}) == 1:
        move[2] |= bit
    move[3] |= bit * sum(it for _, it in alive[:1])
    return bool(alive)
