"""One run of the DP along a plan, which declines when its tables grow too large."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from math import comb

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.text import listing, plural
from cpsolve.derive.dp import algebras, scan
from cpsolve.derive.dp.algebras import Earning, Gains
from cpsolve.derive.dp.distinct import Distinct
from cpsolve.derive.dp.paths import Paths, Pick
from cpsolve.derive.dp.plan import Plan
from cpsolve.derive.dp.slots import Ban, Held, Open, Stored
from cpsolve.derive.dp.transitions import WORD

MOST_STATES = 4_000_000  # in one layer
MOST_WORK = 300_000_000  # states in all layers
BRIEF_STATES = 3_000_000  # about a second's
_BIG_INTEGER_COST = 4  # of a state that carries one of Python's integers
_BITS_PER_COST = 2000  # of a long integer, for which that cost is paid again
_LIGHT_LAYER = 100  # its cost in states; such a layer is only added to the work
_HEAVY_LAYER = 10_000  # its states times what each carries; from here, the work ahead is foretold
_MOST_PACKED_BITS = 1 << 22  # of a polynomial

Chosen = dict[int, int]  # the variables that do not keep their first value


class Run:
    """Answers one question. Raises `ReachError` rather than pass `most_work` states."""

    def __init__(self, plan: Plan, most_work: int) -> None:
        self.plan, self.most_work = plan, most_work
        self.states: dict[int, int] = {}  # the size of each table, by the step that left it
        self.path: list[int] | None = None  # each step's move, in the best solution

    def best(self, gains: Gains | None = None) -> Chosen | None:
        """A best solution, by the objective or by other `gains`; None if there is no solution."""
        # Each state keeps a way back, so half as many fit.
        layers = self._layers(self.most_work // 2, self.plan.stride)
        self.path = algebras.best_path(layers, gains or self.plan.gains)
        return None if self.path is None else self.plan.chosen(self.path)

    def count(self, optimal: bool, modulus: int | None) -> int:
        """The number of solutions, or of the `optimal` ones, up to a multiple of the modulus."""
        if self.plan.number is not None:
            return self._count_with(self.plan.number)
        return algebras.count(self._wanted(optimal, self.plan.stride)[0], modulus)

    def spectrum(self) -> dict[int, int]:
        """The number of solutions with each value of the objective that some solution has."""
        if not (total := self.count(False, None)):
            return {}
        gains, unit = self.plan.gains.from_least()
        size = -(-total.bit_length() // 8)  # in bytes, of the count for one value
        # Packing pays for every value in the range, and suits unless few of them can be reached.
        # Nor can it take an edge that earns less than 0, as one between merged paths may.
        is_dense = 8 * size * gains.most <= _MOST_PACKED_BITS and gains.most <= 100 * total
        if is_dense and self.plan.normal.kept is None:
            packed = self._packed(gains, 8 * size, gains.most).to_bytes(size * (gains.most + 1))
            starts = range(0, len(packed), size)
            found = dict(enumerate(int.from_bytes(packed[at : at + size]) for at in starts[::-1]))
        else:
            earning: Earning = gains.along(self._layers(self.most_work, entry=_BIG_INTEGER_COST))
            if self.plan.normal.kept is not None:
                earning = Distinct(earning, self.plan.labels).earning()
            found = algebras.sparse_counts(earning)
        return {gains.base + unit * units: ways for units, ways in found.items() if ways}

    def marginals(self, optimal: bool) -> tuple[int, dict[int, Counter[int]]]:
        """The number of solutions, and by variable how many give it each value but its first."""
        paths, found = Paths(self._wanted(optimal)[0]), defaultdict[int, Counter[int]](Counter)
        for choices, uses in zip(
            self.plan.assignments, paths.uses() if paths.total else (), strict=False
        ):
            for move, ways in uses.items():
                for variable, value in choices[move]:
                    found[variable][value] += ways
        return paths.total, found

    def numbered(self, optimal: bool, pick: Pick, ceiling: int | None) -> Iterator[Chosen]:
        """The solutions, or the `optimal` ones, that have the numbers which are picked."""
        layers, distinct = self._wanted(optimal)
        for batch in Paths(layers, ceiling).picked(pick):
            for sources, moves in batch:
                yield self.plan.chosen(distinct.witness(sources, moves) if distinct else moves)

    def _wanted(
        self, optimal: bool, stride: int = 1
    ) -> tuple[Iterable[scan.Layer], Distinct | None]:
        """Layers with one path for each solution, or each `optimal` one, and what merged paths."""
        plan = self.plan
        layers = self._layers(self.most_work, stride if plan.normal.kept is None else 1)
        if optimal:
            layers = algebras.only_best(plan.gains.along(layers))
        if plan.normal.kept is None:
            return layers, None
        unpaid = ((layer, np.zeros(len(layer.tags), dtype=np.int64)) for layer in layers)
        distinct = Distinct(unpaid, plan.labels)
        return (layer for layer, _ in distinct.earning()), distinct

    def _packed(self, gains: Gains, bits: int, highest: int) -> int:
        size = 1 + highest * bits // _BITS_PER_COST
        stride = self.plan.stride if size <= 4 else 1  # it saves calls, but adds long integers
        layers = self._layers(self.most_work, stride, _BIG_INTEGER_COST * size)
        return algebras.packed_counts(gains.along(layers), bits, highest)

    def _count_with(self, true: int) -> int:
        """The number of solutions with exactly this many true. It tallies the rarer value."""
        trues = Gains([list(map(len, step.choices)) for step in self.plan.steps])
        sign = 1 if 2 * true <= len(self.plan.order) else -1
        gains, unit = trues.from_least(sign)
        wanted, rest = divmod(sign * true - gains.base, unit)
        if rest or wanted < 0:
            return 0
        bits = comb(len(self.plan.order), true).bit_length()
        return self._packed(gains, bits, wanted) >> bits * wanted

    def _layers(self, most_work: int, stride: int = 1, entry: int = 1) -> Iterator[scan.Layer]:
        """Its layers, until it is clear that they will not fit: then a `ReachError`.

        `entry` is the cost of what each state carries. Each layer's size is noted in `states`.
        """
        cost = scan.WIDE_COST if self.plan.width > WORD else 1
        widths = np.array([step.open_bits for step in self.plan.steps])
        work, place, states = 0, -1, 1
        try:
            for layer in scan.layers(self.plan.steps, stride):
                place += layer.steps
                self.states[place] = states = len(layer.states)
                load = (len(layer.tags) // 2 if layer.joins else states) * cost * entry
                work += load * layer.steps
                if load > _LIGHT_LAYER or work > most_work:
                    # The steps to come that are no narrower are taken to have no fewer states.
                    heavy = states * entry > _HEAVY_LAYER
                    ahead = int((widths[place + 1 :] >= widths[place]).sum()) if heavy else 0
                    if states * cost > MOST_STATES or work + ahead * load > most_work:
                        raise ReachError(self._too_wide(place, states))
                yield layer
        except scan.TooManyEdgesError:
            raise ReachError(self._too_wide(max(place, 0), states)) from None

    def _too_wide(self, place: int, states: int) -> str:
        """Why it stopped at this step, with the constraints that hold the most bits."""
        plan, bits, example = self.plan, Counter[str](), dict[str, str]()
        stepper, _ = next(islice(plan.walk(), place, None))
        for slot in stepper.slots:
            family, named = self._cause(slot.holds)
            bits[family] += slot.bits
            example.setdefault(family, named)
        causes = [
            f"{count} for the likes of {example[family]}" for family, count in bits.most_common(3)
        ]
        carried = f" and has a count for each number up to {plan.number:,}" if plan.number else ""
        return (
            f"a state is {plural(plan.width, 'bit')} wide{carried}, and {plural(states, 'state')} "
            f"at step {place + 1:,} of {len(plan.steps):,} put it past its reach"
        ) + (f"; of the bits open there, {listing(causes)}" if causes else "")

    def _cause(self, held: Held) -> tuple[str, str]:
        """The family of what some bits are held for, and the name of this member of it."""
        normal = self.plan.normal
        match held:
            case Stored(variable):
                return "values", normal.name(variable)
            case Ban(atom):
                source = self.plan.memory.banning(atom)
            case Open(tracked):
                source = tracked.source
            case _:
                source = held.circuit.source
        named = normal.source_name(source)
        if source < 0:  # it stands for a decision that is a sum
            return named, named
        own = normal.data.constraints[source]
        family = str(own.origin or own.name or own.kind)
        return family, repr(own.name) if own.name and not own.origin else named
