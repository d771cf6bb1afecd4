"""Held and Karp's DP as steps. A state is the mask of the nodes visited, and the last of them.

Each step takes one arc. A tour that comes home early then takes the loops of the nodes that it left
out, the lowest first, so every tour has as many steps as there are nodes.
"""

from collections.abc import Iterator, Sequence

from cpsolve.derive.dp.circuits import Arc, Circuit
from cpsolve.derive.dp.slots import Position, Slot, Visited
from cpsolve.derive.dp.transitions import Choice, Move, Step, Transition, mask_of


class HeldKarp:
    """The steps of a circuit whose arcs are not taken while their variables keep their first value.

    An arc that is fixed as taken must be the only one out of its node.
    """

    def __init__(self, circuit: Circuit, values: Sequence[tuple[int, ...]]) -> None:
        self.circuit, self.values, self.required = circuit, values, circuit.required
        self.home = min(self.required)
        self.others = [node for node in circuit.nodes if node != self.home]
        self.bit = {node: 1 << place for place, node in enumerate(self.others)}
        self.positions = [self.home, *self.others, self.home]  # at the start, and at the end
        self.position_bits = (len(self.positions) - 1).bit_length()
        self.finished = False

    @property
    def slots(self) -> list[Slot]:
        """What a state holds after the step that was made last."""
        if self.finished:
            return []
        return [
            Slot(0, len(self.others), Visited(self.circuit, self.others)),
            Slot(len(self.others), self.position_bits, Position(self.circuit, self.positions)),
        ]

    def __iter__(self) -> Iterator[Step]:
        arcs, lead = self.circuit.arcs, len(self.others)
        variables = [arc.variable for arc in arcs]
        choices: list[Choice] = [
            ((index, 1),) if len(self.values[arc.variable]) > 1 else ()
            for index, arc in enumerate(arcs)
        ]
        moves, width = tuple(map(self._move, arcs)), lead + self.position_bits
        for _ in self.others:
            yield Step(variables, choices, Transition(moves, (), width, lead), width)
        self.finished = True
        leaving_nothing = tuple((move[0], move[1], mask_of(0, width), 0) for move in moves)
        yield Step(variables, choices, Transition(leaving_nothing, (), width, lead), 0)

    def _move(self, arc: Arc) -> Move:
        lead, bit = len(self.others), self.bit.get(arc.head, 0)
        position, back_home = mask_of(lead, self.position_bits), len(self.positions) - 1 << lead
        if arc.tail == arc.head:
            lower = bit - 1
            return position | bit | lower, back_home | lower, 0, bit
        at_tail = self.positions.index(arc.tail) << lead
        if arc.head == self.home:
            required = sum(self.bit.get(node, 0) for node in self.required)
            return position | required, at_tail | required, position, back_home
        return position | bit, at_tail, position, self.positions.index(arc.head) << lead | bit
