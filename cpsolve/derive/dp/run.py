"""One run of the DP along a plan, which declines when its tables grow too large."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import comb

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.text import listing, plural
from cpsolve.derive.dp import paths, sweep
from cpsolve.derive.dp.memory import Tracked
from cpsolve.derive.dp.plan import Plan
from cpsolve.derive.dp.steps import Stepper

MOST_STATES = 4_000_000  # in one layer
MOST_WORK = 300_000_000  # states in all layers
_WIDE_COST = 20  # of a state that does not fit a machine word
_BIG_INTEGER_COST = 4  # of a state that carries one of Python's integers
_LIGHT_LAYER = 100  # its cost in states; such a layer is only added to the work
_HEAVY_LAYER = 10_000  # its states times what each carries; from here, the work ahead is foretold


class Run:
    """Optimises, counts or lists, once. Raises `ReachError` rather than pass `most_work` states."""

    def __init__(self, plan: Plan, most_work: int) -> None:
        self.plan, self.most_work = plan, most_work
        self.states: dict[int, int] = {}  # the size of each table, by the step that left it

    def best(self) -> dict[int, int] | None:
        """Each variable's value in a best solution, or None if there is no solution."""
        # Each state keeps a way back, so half as many fit.
        path = sweep.best_path(self._layers(self.most_work // 2, self.plan.stride), self.plan.gains)
        return None if path is None else self._values(path)

    def count(self, optimal: bool, modulus: int | None) -> int:
        """The number of solutions, or of the `optimal` ones, up to a multiple of the modulus."""
        if self.plan.number is not None:
            return self._count_with(self.plan.number)
        gains = self.plan.gains if optimal else None
        if self.plan.normal.kept is None:
            return sweep.count(self._layers(self.most_work, self.plan.stride), gains, modulus)
        edges = paths.useful_edges(self._layers(self.most_work), gains)
        return 0 if edges is None else paths.count_distinct(edges, self._visible)

    def solutions(self, optimal: bool) -> Iterator[dict[int, int]]:
        """The variables' values in each solution, or in each `optimal` one."""
        edges = paths.useful_edges(
            self._layers(self.most_work), self.plan.gains if optimal else None
        )
        return map(self._values, () if edges is None else paths.distinct(edges, self._visible))

    def _layers(self, most_work: int, stride: int = 1, entry: int = 1) -> Iterator[sweep.Layer]:
        """Its layers, until it is clear that they will not fit: then a `ReachError`.

        `entry` is the cost of what each state carries. Each layer's size is noted in `states`.
        """
        cost = _WIDE_COST if self.plan.width > sweep.WORD else 1
        widths = np.concatenate(
            [np.zeros(0, dtype=int), *(route.widths for route in self.plan.routes)]
        )
        work, place = 0, -1
        for layer in sweep.layers(self.plan.steps, stride):
            place += layer.steps
            self.states[place] = states = len(layer.states)
            work += (load := states * cost * entry) * layer.steps
            if load > _LIGHT_LAYER or work > most_work:
                # The steps to come that are no narrower are taken to have no fewer states.
                heavy = states * entry > _HEAVY_LAYER
                ahead = int((widths[place + 1 :] >= widths[place]).sum()) if heavy else 0
                # A next variable with many values multiplies the edges before any are merged.
                spread = max(len(self.plan.steps[min(place + 1, len(widths) - 1)].moves) // 8, 1)
                if states * cost * spread > MOST_STATES or work + ahead * load > most_work:
                    raise ReachError(self._too_wide(place, states))
            yield layer

    def _count_with(self, true: int) -> int:
        """The number of solutions with exactly this many true. It tallies the rarer value."""
        fewer = min(true, len(self.plan.order) - true)
        bits = comb(len(self.plan.order), fewer).bit_length()
        size = 1 + fewer * bits // 2000
        stride = self.plan.stride if size <= 4 else 1  # it saves calls, but adds long integers
        layers = self._layers(self.most_work, stride, _BIG_INTEGER_COST * size)
        return sweep.count_with(layers, fewer, bits, value=fewer == true)

    @property
    def _visible(self) -> list[bool]:
        """For each variable of the order, whether its value tells solutions apart."""
        return [
            self.plan.normal.kept is None or variable in self.plan.normal.kept
            for variable in self.plan.order
        ]

    def _values(self, path: list[int]) -> dict[int, int]:
        return {
            v: self.plan.normal.values[v][place]
            for v, place in zip(self.plan.order, path, strict=True)
        }

    def _too_wide(self, place: int, states: int) -> str:
        """Why it stopped at this step, with the constraints that hold the most bits."""
        stepper = Stepper(self.plan.memory, self.plan.order)
        next(islice(stepper, place, None))
        bits, example = Counter[str](), dict[str, str]()
        for slot in stepper.slots:
            held = slot.holds
            source = held.source if isinstance(held, Tracked) else self.plan.memory.banning(held)
            family = named = self.plan.normal.source_name(source)
            if source >= 0:  # or else it stands for a decision that is a sum
                own = self.plan.normal.data.constraints[source]
                family = str(own.origin or own.name or own.kind)
                named = repr(own.name) if own.name and not own.origin else named
            bits[family] += slot.bits
            example.setdefault(family, named)
        causes = [
            f"{count} for the likes of {example[family]}" for family, count in bits.most_common(3)
        ]
        carried = (
            f" and has a count for each number up to {self.plan.number:,}"
            if self.plan.number
            else ""
        )
        width = plural(self.plan.width, "bit")
        return (
            f"a state is {width} wide{carried}, and {plural(states, 'state')} "
            f"at step {place + 1:,} of {len(self.plan.order):,} put it past its reach"
        ) + (f"; of the bits open there, {listing(causes)}" if causes else "")
