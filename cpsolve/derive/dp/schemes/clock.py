"""The time along an order of tasks. It is a function of the mask, or else a resource."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp.schemes.columns import FAR, Cases, solved
from cpsolve.derive.dp.schemes.orders import Orders
from cpsolve.derive.dp.schemes.plain import line_of
from cpsolve.derive.dp.schemes.scheme import MaskSums, MisfitError, Moves, Path, States, bits_of
from cpsolve.derive.dp.schemes.tasks import HOME, Tasks
from cpsolve.derive.structure.rows import variable_of
from cpsolve.models.data import Values

_MOST_TABLED = 1 << 16  # times, for which a task's gain is worked out beforehand


class Clock:
    """Each task starts as early as it can. The resource is the last one's start plus its length."""

    def __init__(self, tasks: Tasks) -> None:
        self.tasks, placing, gap = tasks, tasks.placing, tasks.gap
        self._domains = [(bounds,) for bounds in tasks.form.bounds]
        self._possible = possible = placing.may_follow[0].T.copy()  # by task and the one after it
        for task, needs in enumerate(placing.needs):
            possible[task, [task, *bits_of(needs)]] = False
        longest = np.where(possible, gap, 0).max(axis=1).tolist()
        self._latest = int(tasks.first_release.max()) + sum(longest) - min(longest)
        if self._latest > FAR >> 2:
            raise MisfitError
        self.length = np.where(possible, gap, gap.max()).min(axis=1)  # its least gap
        self.setup = np.where(possible, gap - self.length[:, None], 0)
        self._elapsed = MaskSums(self.length.tolist())

        self.has_deadlines = bool((tasks.deadline < self._latest).any())
        is_bound = any(own.constraints for own in tasks.of_task) or any(tasks.if_last)
        self.is_timed = self.has_deadlines or is_bound or bool(tasks.worth)
        self.links_neighbours = self.is_timed and bool(self.setup.any())
        may_wait = bool(np.ptp([tasks.release, tasks.first_release]))
        self.has_resource = self.links_neighbours or (self.is_timed and may_wait)
        earns_by_order = placing.gain.any() or placing.after.any() or placing.following.any()
        self.is_bottleneck = tasks.worth.keys() == {tasks.shared} and not earns_by_order

    @cached_property
    def orders(self) -> Orders:
        """The scheme that it is carried along."""
        tasks, count = self.tasks, self.tasks.count
        scheme = Orders([tasks.plain.names[time] for time in tasks.task_of], tasks.placing, self)
        scheme.base, scheme.about = tasks.base, [[time] for time in tasks.task_of]
        scheme.too_large = (
            f"the DP must remember which of {count} tasks are done{line_of(tasks.said)}"
        )
        if self.has_resource:
            scheme.dominates, scheme.first_resource = True, 0
        if self.is_bottleneck:
            scheme.start = FAR
        if not self.has_deadlines and self._possible.sum() == count * (count - 1):
            scheme.least_moves = count << count - 1
        return scheme

    def kinds(self, step: int, table: States, shift: int) -> int:
        """It has no bits in the key."""
        return 1

    def moved(self, step: int, item: int, moves: Moves, before: States, shift: int) -> Moves:
        """With what the task earns by its start, and by being the last if it is."""
        if not self.is_timed:
            return moves
        tasks, (keys, values, _) = self.tasks, moves.reached
        start, combine = (
            self._start(step, item, before),
            np.minimum if self.is_bottleneck else np.add,
        )
        allowed, gain = self._earned(item, start)
        values = combine(values, gain)
        if self.has_deadlines:
            cutoffs, overdue = self._overdue[item]
            leaves_none = overdue[cutoffs.searchsorted(start)] & ~keys == 0
            allowed = allowed & (start <= tasks.deadline[item]) & leaves_none
        if step + 1 == tasks.count:
            may_end, ceiling = self._solved(item, start, of_shared=True, is_last=True)
            allowed, values = allowed & may_end, combine(values, ceiling)
        resources = start + self.length[item] if self.has_resource else None
        moves = moves._replace(reached=States(keys, values, resources))
        return moves if allowed.all() else moves.at(allowed)

    def solutions(self, orders: Sequence[Path], value: int | None) -> Iterator[Values]:
        """The starts and any arcs, and then the rest."""
        [order] = orders
        columns = {variable_of(arc): 0 if arc >= 0 else 1 for arc in self.tasks.arcs.values()}
        columns |= self.partial(order) | self._taken([order[-1], HOME])
        return self.tasks.plain.solutions(Cases(1, columns), value)

    def partial(self, order: Path) -> dict[int, int]:
        """The starts and the arcs so far."""
        tasks, values, start = self.tasks, self._taken([HOME, *order]), 0
        for last, task in pairwise([HOME, *order]):
            if last == HOME:
                start = int(tasks.first_release[task])
            else:
                start = int(max(tasks.release[task], start + tasks.gap[last, task]))
            [(_, time)], offset = tasks.starts[task]
            values[time] = start - offset
        return values

    def _taken(self, nodes: Sequence[int]) -> dict[int, int]:
        arcs = (self.tasks.arcs[ends] for ends in pairwise(nodes) if ends in self.tasks.arcs)
        return {variable_of(arc): 1 if arc >= 0 else 0 for arc in arcs}

    def _start(self, step: int, task: int, before: States) -> Integers:
        release, keys = self.tasks.release[task], before.keys
        if not step:
            return np.full(len(keys), self.tasks.first_release[task])
        if before.resources is None:
            return np.broadcast_to(release + self._elapsed.of(keys), len(keys))
        setup = self.setup[:, task][self.orders.last(keys)] if self.links_neighbours else 0
        start: Integers = np.maximum(before.resources + setup, release)
        return start

    def _earned(self, task: int, start: Integers) -> tuple[Flags, Integers]:
        if self._tables is None:
            return self._solved(task, start, self.is_bottleneck)
        (allowed, gain), since = self._tables[task], start - self.tasks.release[task]
        return allowed[:1] if allowed.all() else allowed[since], gain[since]

    @cached_property
    def _tables(self) -> list[tuple[Flags, Integers]] | None:
        """By task and by the time since its release, if those times are few."""
        if self._latest - self.tasks.release.min() > _MOST_TABLED:
            return None
        times = (np.arange(release, self._latest + 1) for release in self.tasks.release)
        return [self._solved(task, own, self.is_bottleneck) for task, own in enumerate(times)]

    def _solved(
        self, task: int, start: Integers, of_shared: bool, is_last: bool = False
    ) -> tuple[Flags, Integers]:
        """What the task's own variables can earn, or else the shared one."""
        tasks, gadget = self.tasks, self.tasks.of_task[task]
        [(_, time)], offset = tasks.starts[task]
        cases = Cases(len(start), {time: np.minimum(start, tasks.deadline[task]) - offset})
        worth = {v: a for v, a in tasks.worth.items() if (v == tasks.shared) == of_shared}
        rows = [*gadget.constraints, *(tasks.if_last[task] if is_last else ())]
        found = solved(rows, cases, self._domains, worth, worth if of_shared else gadget.own)
        return found.allowed, found.gain + worth.get(time, 0) * cases.columns[time]

    @cached_property
    def _overdue(self) -> list[tuple[Integers, Integers]]:
        """For each task some starts, and for each the mask of those that can then not follow it."""
        shortest = np.where(self._possible, self.tasks.gap, FAR)
        for via in range(self.tasks.count):
            shortest = np.minimum(shortest, shortest[:, via, None] + shortest[via])
        found = []
        for cutoffs in self.tasks.deadline - shortest:
            ranked = cutoffs.argsort()
            found.append((cutoffs[ranked], np.concatenate([[0], (1 << ranked).cumsum()])))
        return found
