"""A plan seen as a whole: how long each of its bits lives, and which classic that makes it."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from itertools import islice

from cpsolve.derive.dp.legend.vocabulary import TAKEN, USED, Vocabulary, is_sum
from cpsolve.derive.dp.slots import Ban, Open, Slot, Stored, Visited
from cpsolve.derive.dp.transitions import Transition

_MOST_BAGS = 3  # the constraints of a knapsack
_USUAL_SHARE = 0.4  # of a broken profile's bits, that live equally long
_MOST_COMPARED = 2000  # steps, in the search for a typical one


class Pattern(Enum):
    """The classics that a derived DP can turn out to be."""

    HELD_KARP = "Held–Karp"
    PLUGS = "plug DP"
    TREE = "tree DP"
    KNAPSACK = "knapsack"
    SUBSETS = "subset mask"
    PROFILE = "broken profile"
    OTHER = ""


@dataclass
class Life:
    """The steps after which some bits have one meaning. They count from 0."""

    slot: Slot
    first: int
    last: int


class Outline:
    """One pass over a plan's steps, and what it shows."""

    def __init__(self, words: Vocabulary) -> None:
        self.words, self.plan = words, words.plan
        self.lives: list[Life] = []
        self.life_of: dict[Hashable, Life] = {}  # the latest, by what the bits hold
        self.most_bits = 0  # that are in use at once
        for place, (stepper, _) in enumerate(self.plan.walk()):
            slots = stepper.slots
            self.most_bits = max(self.most_bits, sum(slot.bits for slot in slots))
            for slot in slots:
                life = self.life_of.get(identity(slot))
                # In a tree it comes back when its branch is taken up again.
                if life and (life.last == place - 1 or self.plan.tree):
                    life.last = place
                else:
                    self.lives.append(Life(slot, place, place))
                    self.life_of[identity(slot)] = self.lives[-1]

    @cached_property
    def pattern(self) -> Pattern:
        """Which classic it is. That is told from the structure alone."""
        if self.plan.normal.tours:
            return Pattern.HELD_KARP
        if self.plan.memory.circuits:
            return Pattern.PLUGS
        if self.plan.tree:
            return Pattern.TREE
        if not self.lives:
            return Pattern.OTHER
        if self._is_knapsack():
            return Pattern.KNAPSACK
        if self._is_subset_mask():
            return Pattern.SUBSETS
        return Pattern.PROFILE if self._is_profile() else Pattern.OTHER

    @cached_property
    def typical(self) -> int:
        """The place of a step that has all its choices, with as full a state before as after."""
        steps, among = self.plan.steps, min(len(self.plan.steps), _MOST_COMPARED)

        def fullness(place: int) -> tuple[int, ...]:
            transition, before = steps[place].transition, steps[place - 1].open_bits if place else 0
            moves = transition.moves if isinstance(transition, Transition) else ()
            allowed = [move for move in moves if move]
            touched = sum((move[0] | move[3]).bit_count() for move in allowed)
            open_bits, off_centre = min(before, steps[place].open_bits), abs(2 * place + 2 - among)
            return len(allowed) if open_bits else 0, open_bits, touched, -off_centre

        return max(range(among), key=fullness)

    @cached_property
    def around_typical(self) -> tuple[list[Slot], list[Slot]]:
        """What a state holds before the typical step and after it, the soonest to leave first."""
        each = [[], *(stepper.slots for stepper, _ in islice(self.plan.walk(), self.typical + 1))]
        before, after = (
            sorted(slots, key=lambda slot: self.life_of[identity(slot)].last) for slots in each[-2:]
        )
        return before, after

    @cached_property
    def step_names(self) -> list[str]:
        """What each step of a scan is about."""
        return list(map(self.words.step, self.plan.steps))

    @cached_property
    def stepless(self) -> list[str]:
        """The exactly-one constraints that name no step, though the rest of their family do."""
        named, by_family = set(self.step_names), defaultdict[str, list[str]](list)
        for life in self.lives:
            if (flag := self.words.flag(life.slot.holds)) and _is_exactly_one(life.slot):
                by_family[flag.family].append(flag.subject)
        families = (own for own in by_family.values() if not named.isdisjoint(own))
        return [name for own in families for name in own if name not in named]

    @property
    def looks_ahead(self) -> bool:
        """Whether it is a broken profile in which each bit is about one of the steps to come."""
        if self.pattern is not Pattern.PROFILE:
            return False
        flags = filter(None, (self.words.flag(life.slot.holds) for life in self.lives))
        subjects = [flag.subject for flag in flags]
        is_one_each = len(set(subjects)) == len(subjects)
        return is_one_each and set(subjects) <= {*self.step_names, *self.stepless}

    @property
    def holds_constraints(self) -> bool:
        """Whether any bits are those of a constraint that is partly decided."""
        return any(isinstance(life.slot.holds, Open) for life in self.lives)

    @property
    def ends_full(self) -> bool:
        """Whether every bit is of an exactly-one constraint, and so must be set in the end."""
        return all(_is_exactly_one(life.slot) for life in self.lives)

    @property
    def uses(self) -> list[Life]:
        """The lives, with one for each bit of a mask of visited nodes."""
        return [replace(life, slot=slot) for life in self.lives for slot in _by_meaning(life.slot)]

    def _is_knapsack(self) -> bool:
        """A few running sums, each of which is open for most of the way."""
        return len(self.lives) <= _MOST_BAGS and all(
            isinstance(life.slot.holds, Open)
            and is_sum(life.slot.holds.tracked)
            and 2 * (life.last - life.first + 1) >= len(self.plan.steps) - 1
            for life in self.lives
        )

    def _is_subset_mask(self) -> bool:
        """Each step picks one of several things, and each thing can be picked only once."""
        flags = [self.words.flag(life.slot.holds) for life in self.lives]
        if not all(flag and flag.on in (TAKEN, USED) for flag in flags):
            return False
        held = [life.slot.holds.tracked for life in self.lives if isinstance(life.slot.holds, Open)]
        uses = Counter((variable, own.value) for own in held for variable in own.variables)
        picks = (len(step.choices) > 2 or len(step.variables) > 1 for step in self.plan.steps)
        return max(uses.values()) == 1 and any(picks)

    def _is_profile(self) -> bool:
        """Single bits, of which many live equally long, as they do across a row of a grid."""
        if not all(self.words.flag(life.slot.holds) for life in self.lives):
            return False
        spans = Counter(life.last - life.first + 1 for life in self.lives)
        usual, count = spans.most_common(1)[0]
        return (
            usual > 1
            and count >= max(4, _USUAL_SHARE * len(self.lives))
            and max(spans) <= min(2 * usual + 2, 3 * len(self.plan.steps) // 4)
        )


def _is_exactly_one(slot: Slot) -> bool:
    tally = slot.holds.tracked.tally if isinstance(slot.holds, Open) else None
    return tally is not None and tally.is_exactly_one


def _by_meaning(slot: Slot) -> list[Slot]:
    if not isinstance(held := slot.holds, Visited):
        return [slot]
    nodes = enumerate(held.nodes, slot.shift)
    return [Slot(bit, 1, Visited(held.circuit, [node])) for bit, node in nodes]


def identity(slot: Slot) -> Hashable:
    """What is the same from step to step for bits that keep their meaning."""
    match held := slot.holds:
        case Ban(atom):
            return "ban", atom
        case Stored(variable):
            return "value", variable
        case Open(tracked):
            return id(tracked)
    return type(held).__name__, held.circuit.source
