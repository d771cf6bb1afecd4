"""A circuit scanned arc by arc: the plug DP of contests, and Knuth's Simpath.

The arcs taken so far form paths. Each node that has arcs both behind and ahead has a *seat* in the
state, which says that it is untouched, or finished, or the tip of a path, and then in which seat
the other tip is. One more bit says that the tour has closed, after which only loops, which skip a
node, may be taken.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count, product
from typing import NamedTuple

import numpy as np

from cpsolve.derive.dp.circuits import Arc, Circuit
from cpsolve.derive.dp.transitions import DEAD, WORD, Lookup

MOST_SEATS = 24


class Tip(NamedTuple):
    """One end of a path."""

    mate: int  # the seat of its other end
    is_last: bool  # whether the path runs to it. Without directions that means nothing.


FINISHED = Tip(-1, False)
Status = Tip | None  # None for a node that is untouched


class Coding(NamedTuple):
    """How a status is written in a seat: 0 for untouched, and a finished node is its own mate."""

    seats: int
    directed: bool

    @property
    def bits(self) -> int:
        """The width of one seat."""
        return (2 * self.seats if self.directed else self.seats).bit_length()

    @property
    def closed_bit(self) -> int:
        """The place of the bit that says that the tour has closed. It is the highest."""
        return self.seats * self.bits

    def code(self, status: Status, seat: int) -> int:
        """The number that stands for a status in this seat."""
        if status is None:
            return 0
        mate = seat if status is FINISHED else status.mate
        if self.directed:
            return 2 * mate + (2 if status.is_last else 1)
        return mate + 1

    def statuses(self, seat: int) -> dict[int, Status]:
        """Every status that a seat can hold, by its code."""
        ways = (False, True) if self.directed else (False,)
        tips = [Tip(mate, way) for mate in range(self.seats) if mate != seat for way in ways]
        return {self.code(status, seat): status for status in (None, FINISHED, *tips)}


class Ends(NamedTuple):
    """A frontier between two steps, with which its bits can be read."""

    circuit: Circuit
    coding: Coding
    seated: dict[int, int]  # the node in each seat that is in use

    def read(self, bits: int) -> tuple[list[tuple[int, int]], list[int], bool]:
        """The two ends of each path, the finished nodes, and whether the tour has closed."""
        paths, finished, width = [], [], self.coding.bits
        for seat, node in sorted(self.seated.items()):
            status = self.coding.statuses(seat)[bits >> seat * width & (1 << width) - 1]
            if status is FINISHED:
                finished.append(node)
            elif status and (not status.is_last if self.coding.directed else seat < status.mate):
                paths.append((node, self.seated[status.mate]))
        return paths, finished, bool(bits >> self.coding.closed_bit)


class _Endpoint(NamedTuple):
    """One end of an arc, with what the arcs still to come at its node can complete."""

    seat: int
    is_new: bool  # this is its first arc, so it is untouched and its seat is not read
    is_done: bool  # this is its last, so it gives up its seat
    may_stay_untouched: bool
    may_be_first: bool
    may_be_last: bool

    def allows(self, status: Status) -> bool:
        if status is None:
            return self.may_stay_untouched
        return status is FINISHED or (self.may_be_last if status.is_last else self.may_be_first)


class _Turn(NamedTuple):
    """All that the effect of one arc depends on. On a grid the same few come round again."""

    tail: _Endpoint
    head: _Endpoint | None  # None for a loop
    may_close: bool  # every required node has been met
    is_final: bool  # no arc comes after it


class Frontier:
    """The seats of one circuit's nodes, and the lookups of its arcs, in one order."""

    def __init__(self, circuit: Circuit, when: Callable[[int], int]) -> None:
        """`when` gives each variable's place in the order."""
        self.circuit = circuit
        self.arcs = sorted(circuit.arcs, key=lambda arc: when(arc.variable))
        self.seat: dict[int, int] = {}
        self.seated: list[dict[int, int]] = [{}]  # after each arc, the node in each seat
        self.turns = list(self._turns())
        self.coding = Coding(max(self.seat.values()) + 1, circuit.directed)
        self.places = defaultdict(list)  # of each variable's arcs
        for place, arc in enumerate(self.arcs):
            self.places[arc.variable].append(place)

    def lookups(self, variable: int, value: int, shift: int) -> Iterator[Lookup]:
        """What it does to the frontier's bits, from `shift` up, that a variable has this value."""
        for place in self.places.get(variable, ()):
            yield _lookup(self.coding, self.turns[place], value == self.arcs[place].taken, shift)

    def ends(self, done: int) -> Ends:
        """The frontier after this many arcs."""
        return Ends(self.circuit, self.coding, self.seated[done])

    def _turns(self) -> Iterator[_Turn]:
        """Hand out the seats. A node that arrives may take the seat of one that is leaving."""
        left = Counter(way for arc in self.arcs for way in _ways(arc))
        unmet = set(self.circuit.required)
        for place, arc in enumerate(self.arcs):
            left.subtract(_ways(arc))
            nodes = list(dict.fromkeys(arc[:2]))
            new = [node for node in nodes if node not in self.seat]
            staying = [node for node in nodes if any(left[node, way] for way in _WAYS)]
            seated = {
                seat: node
                for seat, node in self.seated[-1].items()
                if node in staying or node not in nodes
            }
            for node in new:
                self.seat[node] = next(seat for seat in count() if seat not in seated)
                if node in staying:
                    seated[self.seat[node]] = node
            self.seated.append(seated)
            unmet.difference_update(nodes)
            tail, *head = (
                self._end(self.seat[node], node in new, [left[node, way] for way in _WAYS])
                for node in nodes
            )
            yield _Turn(tail, head[0] if head else None, not unmet, place == len(self.arcs) - 1)

    def _end(self, seat: int, is_new: bool, left: Sequence[int]) -> _Endpoint:
        entering, leaving, loops = left
        if self.circuit.directed:
            passable, may_be_first, may_be_last = entering and leaving, entering > 0, leaving > 0
        else:
            passable = entering + leaving >= 2
            may_be_first = may_be_last = entering + leaving > 0
        return _Endpoint(
            seat, is_new, not any(left), bool(loops or passable), may_be_first, may_be_last
        )


_WAYS = ("in", "out", "loop")


def _ways(arc: Arc) -> list[tuple[int, str]]:
    """How an arc meets its nodes."""
    return [(arc.tail, "loop")] if arc.tail == arc.head else [(arc.tail, "out"), (arc.head, "in")]


@lru_cache(maxsize=4096)
def _lookup(coding: Coding, turn: _Turn, taken: bool, shift: int) -> Lookup:
    """The table of one arc, by the seats of its ends, and by the closed bit once that matters."""
    ends = [end for end in (turn.tail, turn.head) if end]
    reads = [(end.seat * coding.bits, 0 if end.is_new else coding.bits) for end in ends]
    reads.append((coding.closed_bit, 1 if turn.may_close else 0))
    flips = np.full(
        [1 << bits for _, bits in reads], DEAD, np.int64 if coding.closed_bit < WORD else object
    )
    seats = [{0: None} if end.is_new else coding.statuses(end.seat) for end in ends]
    for *codes, closed_bit in product(*seats, range(flips.shape[-1])):
        before = [statuses[code] for statuses, code in zip(seats, codes, strict=True)]
        was_closed = bool(closed_bit)
        change = _taking(coding, turn, before, was_closed) if taken else _Change(before)
        if change is None or not all(map(_Endpoint.allows, ends, change.after)):
            continue
        flipped = change.elsewhere
        for end, old, status in zip(ends, codes, change.after, strict=True):
            new = 0 if end.is_done else coding.code(status, end.seat)
            flipped ^= (old ^ new) << end.seat * coding.bits
        is_closed = (was_closed or change.closes) and not turn.is_final
        if is_closed != was_closed:
            flipped ^= 1 << coding.closed_bit
        flips[(*codes, closed_bit)] = flipped
    return Lookup(shift, tuple(read for read in reads if read[1]), flips.ravel())


class _Change(NamedTuple):
    after: Sequence[Status]  # at the arc's own ends
    elsewhere: int = 0  # the bits to flip in the seats of their mates
    closes: bool = False


def _taking(coding: Coding, turn: _Turn, before: Sequence[Status], closed: bool) -> _Change | None:
    """What taking an arc does, or None if it cannot be taken."""
    if turn.head is None:
        return _Change([FINISHED]) if before[0] is None else None
    (at_tail, at_head), tail, head = before, turn.tail.seat, turn.head.seat
    if closed or FINISHED in before:
        return None
    if coding.directed and ((at_tail and not at_tail.is_last) or (at_head and at_head.is_last)):
        return None
    if at_tail and at_head and at_tail.mate == head:
        return _Change([FINISHED, FINISHED], closes=True) if turn.may_close else None

    # The paths at its two ends become one, whose tips must be told of each other.
    first, last = at_tail.mate if at_tail else tail, at_head.mate if at_head else head
    after, elsewhere = list[Status](), 0
    for status, seat, new in ((at_tail, tail, Tip(last, False)), (at_head, head, Tip(first, True))):
        after.append(FINISHED if status else new)
        if status:
            old = Tip(seat, new.is_last)
            changed = coding.code(old, status.mate) ^ coding.code(new, status.mate)
            elsewhere ^= changed << status.mate * coding.bits
    return _Change(after, elsewhere)
