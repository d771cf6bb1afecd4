"""What a state of a derived DP says: in a sentence, and field by field for a picture."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from string import ascii_lowercase
from typing import Any

from cpsolve.core.legend import Field
from cpsolve.core.text import listing, shorten
from cpsolve.derive.dp.frontier import Ends
from cpsolve.derive.dp.legend.vocabulary import TAKEN, USED, Flag, Vocabulary, is_sum
from cpsolve.derive.dp.slots import Ban, Held, Open, Position, Slot, Stored, Visited
from cpsolve.models.data import BOOLEAN

_LONGEST_LABEL = 20


class StateReader:
    """Reads the states of one table, whose bits are used as these slots say."""

    def __init__(self, words: Vocabulary, slots: Sequence[Slot]) -> None:
        self.words, self.normal, self.slots = words, words.normal, slots
        self._fields_of = cache(lambda at, number: list(self._fields(slots[at], number)))

    def sentence(self, mask: int) -> str:
        """The whole state in words. A flag that is not set is left unsaid."""
        said, flagged, used = [], defaultdict(list), defaultdict[str, list[Any]](list)
        for slot in self.slots:
            held, number = slot.holds, slot.read(mask)
            if not (flag := self.words.flag(held)):
                said.append(self._reading(held, number))
            elif number and flag.on == USED and isinstance(held, Open):
                among = self.words.constraint(held.tracked.source)
                used[among].append(held.tracked.value)
            elif number:
                flagged[flag.on].append(flag.subject)
        said += (
            f"{USED} in {among}: {', '.join(map(str, sorted(own)))}" for among, own in used.items()
        )
        said += (f"{on}: {', '.join(subjects)}" for on, subjects in flagged.items())
        return "; ".join(said) or ("no bit is set" if self.slots else "nothing to remember")

    def fields(self, mask: int) -> list[Field]:
        """The same from its lowest bits up, with what to draw for each."""
        places = sorted(range(len(self.slots)), key=lambda at: self.slots[at].shift)
        return [own for at in places for own in self._fields_of(at, self.slots[at].read(mask))]

    def _fields(self, slot: Slot, number: int) -> Iterator[Field]:
        words, held = self.words, slot.holds
        if flag := words.flag(held):
            yield self._of_flag(slot, flag, number)
            return
        said = self._reading(held, number)
        match held:
            case Visited(circuit, nodes):
                for place, node in enumerate(nodes):
                    meaning = f"node {words.node(circuit, node)} is visited"
                    keys = words.keys_of_node(circuit, node)
                    bit = Field.of_bit(slot.shift + place, number >> place & 1, meaning, keys)
                    yield bit._replace(node=node)
            case Position(circuit, nodes):
                keys = words.keys_of_node(circuit, node := nodes[number])
                yield Field("at", words.node(circuit, node), said, keys, "current", node=node)
            case Ends():
                yield from self._of_seats(held, number)
            case Stored(variable):
                label = shorten(self.normal.name(variable), _LONGEST_LABEL)
                value = str(self.normal.values[variable][number])
                yield Field(label, value, said, words.keys_of(held), "held", f"={value}")
            case Open(tracked):
                # The picture has the choices that led here, and a sum is none of its places.
                label = shorten(words.constraint(tracked.source), _LONGEST_LABEL)
                value = words.node_names.sums(held, number) if is_sum(tracked) else "open"
                yield Field(label, value, said, words.keys_of(held))

    def _of_flag(self, slot: Slot, flag: Flag, number: int) -> Field:
        held = slot.holds
        made = Field.of_bit(slot.shift, number, self.words.meaning(held), self.words.keys_of(held))
        if isinstance(held, Ban):
            variable, value = self.words.plan.memory.atom(held.atom)
            is_boolean = self.normal.domains[variable] == BOOLEAN
            return made._replace(tag=f"={1 - value}" if is_boolean else f"≠{value}")
        assert isinstance(held, Open)
        # A line or a cell that is taken is a place. Any other constraint may have none of its own.
        source = held.tracked.source
        has_centre = source >= 0 and self.words.labels.centre(source) is not None
        is_place = flag.on == TAKEN or (has_centre and flag.on != USED)
        return made if is_place else made._replace(drawn="")

    def _of_seats(self, ends: Ends, number: int) -> Iterator[Field]:
        """A field for each open node. The two ends of a path share a letter."""
        (paths, finished, closed), circuit = ends.read(number), ends.circuit
        others = {one: other for path in paths for one, other in (path, path[::-1])}
        letters = {node: ascii_lowercase[at] for at, path in enumerate(paths) for node in path}
        for _, node in sorted(ends.seated.items()):
            name, keys = self.words.node(circuit, node), self.words.keys_of_node(circuit, node)
            if node in others:
                other, letter = self.words.node(circuit, others[node]), letters[node]
                said = f"node {name} is one end of a path, and node {other} is the other"
                yield Field(name, f"end {letter}", said, keys, "held", letter, node=node)
            elif node in finished:
                said = f"node {name} has both its edges"
                yield Field(name, "done", said, keys, "held", "✓", node=node)
            else:
                yield Field(name, "free", f"node {name} has no edge yet", keys, node=node)
        said = "the tour is closed" if closed else "the tour is not closed yet"
        yield Field("closed", "yes" if closed else "no", said, [])

    def _reading(self, held: Held, number: int) -> str:
        """What it means that bits which are no flag hold this number."""
        words = self.words
        match held:
            case Stored(variable):
                return f"{self.normal.name(variable)} = {self.normal.values[variable][number]}"
            case Visited(circuit, nodes):
                visited = [node for bit, node in enumerate(nodes) if number >> bit & 1]
                return (
                    f"visited: {', '.join(words.node(circuit, own) for own in visited) or 'none'}"
                )
            case Position(circuit, nodes):
                where = words.node(circuit, nodes[number])
                return f"back at {where}" if number == len(nodes) - 1 else f"at {where}"
            case Ends():
                return self._of_frontier(held, number)
        assert isinstance(held, Open)
        name = words.constraint(held.tracked.source)
        if is_sum(held.tracked):
            return f"the sum in {name} is {words.node_names.sums(held, number)}"
        values = words.node_names.example(held, number)
        return f"{name} is as after {listing(f'{self.normal.name(v)} = {x}' for v, x in values)}"

    def _of_frontier(self, ends: Ends, number: int) -> str:
        (paths, finished, closed), circuit = ends.read(number), ends.circuit
        joint = " → " if circuit.directed else " ~ "
        joined = [joint.join(self.words.node(circuit, node) for node in path) for path in paths]
        said = [f"paths: {', '.join(joined)}"] if joined else []
        if finished:
            said.append(f"finished: {', '.join(self.words.node(circuit, own) for own in finished)}")
        return "; ".join([*said, "the tour is closed"] if closed else said) or "all untouched"
