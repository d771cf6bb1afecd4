"""What a model says of tasks in a row: their gaps, their windows, and what each earns by its start.

Whatever would gain by a later start is left out, so that each can start as early as its order lets.
"""

from collections.abc import Sequence

import numpy as np

from cpsolve.derive.dp.schemes.columns import FAR
from cpsolve.derive.dp.schemes.orders import Placing
from cpsolve.derive.dp.schemes.plain import Gadget, Plain, scopes
from cpsolve.derive.dp.schemes.scheme import MisfitError
from cpsolve.derive.dp.schemes.sides import FEWEST_THINGS, MOST_THINGS
from cpsolve.derive.proof import Literal
from cpsolve.derive.structure import NormalForm
from cpsolve.derive.structure.normal import sides
from cpsolve.derive.structure.order import Order
from cpsolve.derive.structure.rows import as_sum, variable_of
from cpsolve.models.data import Constraint, Sum

HOME = -1  # a tour's depot, which is no task
_LONGEST = FAR >> 8  # of a gap, so that all of them can be added

Arcs = dict[tuple[int, int], Literal]


class Tasks:
    """They are filled in by whoever found them, and then by `sort_rows`."""

    def __init__(
        self, plain: Plain, form: NormalForm, starts: Sequence[Sum], said: list[Constraint]
    ) -> None:
        """Each start is a variable of its own, plus a constant. `said` puts them in a row."""
        self.plain, self.form, self.starts, self.said = plain, form, starts, said
        self.count = count = len(starts)
        times = [Sum(start.terms).variable for start in starts]
        self.task_of = {time: task for task, time in enumerate(times) if time is not None}
        if not FEWEST_THINGS <= count == len(self.task_of) <= MOST_THINGS:
            raise MisfitError
        objective = form.plain(plain.gains)
        self.worth, self.base = {v: a for a, v in objective.terms}, objective.constant
        self.release, self.deadline = np.array([form.span(start) for start in starts]).T.copy()
        self.first_release = self.release.copy()  # if it is the first
        self.gap = np.zeros((count, count), dtype=np.int64)  # between the starts of neighbours
        self.placing = Placing.free(count)
        self.arcs: Arcs = {}
        self.shared: int | None = None  # a variable that every task bears on, such as a makespan
        self.of_task = [Gadget([], set(), set()) for _ in starts]
        self.if_last: list[list[Constraint]] = [[] for _ in starts]
        self._rows = []  # each side of each row, as a sum that is at most its limit
        for row in form.rows:
            when = list(map(as_sum, row.when))
            for terms, limit in sides(row):
                domain = ((-FAR, max(min(limit, FAR), -FAR)),)
                self._rows.append(Constraint("linear", [Sum(tuple(terms))], domain, when))

    def take_arcs(self, arcs: Arcs) -> None:
        """Only these may follow each other. A row that has one arc tells of its gap."""
        self.arcs, placing, every = arcs, self.placing, range(self.count)
        self.gap = self.release - self.deadline[:, None]
        placing.may_follow[:] = [[(i, j) in arcs for i in every] for j in every]
        placing.allowed[0] = [(HOME, task) in arcs for task in every]
        placing.allowed[-1] = [(task, HOME) in arcs for task in every]
        for (tail, head), arc in arcs.items():
            gain = self._literal_gain(arc)
            if HOME in (tail, head):
                placing.gain[(0, head) if tail == HOME else (-1, tail)] += gain
            else:
                placing.following[:, head, tail] = gain
        ends_of, others = {variable_of(arc): ends for ends, arc in arcs.items()}, []
        for row in self._rows:
            own = [variable for variable in row.variables if variable in ends_of]
            if len(own) == 1:
                tail, head = ends_of[own[0]]
                self._take_rise(row.given({own[0]: 1 if arcs[tail, head] >= 0 else 0}), tail, head)
            elif not own:
                others.append(row)
        self._rows = others

    def take_order(self, found: Order) -> None:
        """Booleans for "is before" earn as the mask says."""
        tasks = [self.task_of.get(at[0][1]) if len(at) == 1 else None for at in found.places]
        for (i, j), literal in found.before.items():
            first, second = tasks[i], tasks[j]
            if first is not None and second is not None:
                self.placing.after[:, second, first] += self._literal_gain(literal)

    def sort_rows(self) -> None:
        """Give each row on one task to that task, and read those on two as precedences."""
        others = ~np.eye(self.count, dtype=bool)
        if (self.gap[self.placing.may_follow[0].T & others] < 0).any():
            raise MisfitError  # time could run backwards, so an earlier start would tell no order
        about = scopes(self._rows, {time: [task] for time, task in self.task_of.items()})
        returning = {v for rows in self.if_last for row in rows for v in row.variables}
        earning = self.worth.keys() - self.task_of.keys()
        shared = [v for v in earning if len(about.get(v, ())) != 1 or v in returning]
        if len(shared) > 1 or any(self.worth.get(time, 0) > 0 for time in self.task_of):
            raise MisfitError
        self.shared = shared[0] if shared else None
        for variable in earning - {self.shared}:
            self.of_task[min(about[variable])].own.add(variable)
        for row in self._rows:
            tasks = {task for v in row.variables if v != self.shared for task in about.get(v, ())}
            weights = self._weights(row)
            if len(tasks) == 1 and min(weights.values(), default=1) > 0:
                if len(row.variables) > 1:  # and any other is in the bounds
                    self.of_task[tasks.pop()].constraints.append(row)
            elif sorted(weights.values()) == [-1, 1] and len(row.variables) == 2:
                second, first = sorted(weights, key=weights.__getitem__)
                if 0 < (least := self._excess(row)) < _LONGEST:
                    self.placing.needs[second] |= 1 << first
                    self.gap[first, second] = max(self.gap[first, second], least)

    def _literal_gain(self, literal: Literal) -> int:
        """What it earns by being true. What it earns anyway goes to the base."""
        worth = self.worth.pop(variable_of(literal), 0)
        self.base += 0 if literal >= 0 else worth
        return worth if literal >= 0 else -worth

    def _take_rise(self, row: Constraint, tail: int, head: int) -> None:
        """Read a row that holds if this task follows that."""
        weights, least = self._weights(row), self._excess(row)
        if head == HOME and weights.keys() == {tail} and weights[tail] > 0:
            self.if_last[tail].append(row)
        elif row.when or abs(least) > _LONGEST:
            return
        elif weights == {tail: 1, head: -1}:
            self.gap[tail, head] = max(self.gap[tail, head], least)
        elif tail == HOME and weights == {head: -1}:
            self.first_release[head] = max(self.first_release[head], least)

    def _weights(self, row: Constraint) -> dict[int, int]:
        return {self.task_of[v]: a for a, v in row.arguments[0].terms if v in self.task_of}

    def _excess(self, row: Constraint) -> int:
        """By how much a row passes its limit if its starts are 0, and all else at its easiest."""
        terms, constant = row.arguments[0]
        others = Sum(tuple(term for term in terms if term[1] not in self.task_of), constant)
        offsets = sum(a * self.starts[task].constant for task, a in self._weights(row).items())
        return self.form.span(others)[0] - offsets - row.domain[0][1]
