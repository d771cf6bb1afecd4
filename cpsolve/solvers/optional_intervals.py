"""Scheduling constraints restated on copies of their optional parts.

CP-SAT sometimes constrains the variables of an interval that is absent, and so loses solutions. A
copy equals its original while the interval is present, and a harmless constant while it is not.
"""

from typing import Any

from ortools.sat.python.cp_model import CpModel

from cpsolve.models import scheduling
from cpsolve.models.data import Constraint, ModelData, Sum
from cpsolve.models.scheduling import Span
from cpsolve.solvers.proto import enforcing, expression


def is_loose(constraint: Constraint) -> bool:
    """Whether it has an optional interval with a variable demand, or an end free of its start."""
    return any(
        span.absent.terms and (demand.terms or span.length.terms)
        for span, demand in scheduling.tasks(constraint)
    )


def restate(cp: CpModel, data: ModelData, constraint: Constraint) -> None:
    """Add a `no_overlap`, `no_overlap_2d` or `cumulative` that says the same."""
    copier, tasks = _Copier(cp, data), scheduling.tasks(constraint)
    intervals = [copier.interval(span) for span, _ in tasks]
    if constraint.kind == "no_overlap":
        added = cp.add_no_overlap(intervals)
    elif constraint.kind == "no_overlap_2d":
        boxes = len(intervals) // 2
        added = cp.add_no_overlap_2d(intervals[:boxes], intervals[boxes:])
    else:
        demands = [copier.value(demand, span.absent, 0) for span, demand in tasks]
        added = cp.add_cumulative(intervals, demands, expression(cp, constraint.arguments[0]))
    added.only_enforce_if(enforcing(cp, constraint))


class _Copier:
    def __init__(self, cp: CpModel, data: ModelData) -> None:
        self.cp, self.domains = cp, data.domains
        self.presences: dict[Sum, Any] = {}  # both intervals of a box must have the same literal
        declared = scheduling.intervals_by_span(data.constraints)
        self.sizes = {span: data.constraints[at].arguments[1] for span, at in declared.items()}

    def interval(self, span: Span) -> Any:
        """An interval whose start, size and end agree whether or not it is present."""
        size = self.sizes[span]
        (earliest, latest), (least, most) = span.start.span(self.domains), size.span(self.domains)
        least, most = max(least, 0), max(most, 0)
        own_start = self.value(span.start, span.absent, earliest)
        own_size = self.value(size, span.absent, least)
        own_end = self.cp.new_int_var(earliest + least, latest + most, "")
        self.cp.add(own_end == own_start + own_size)
        present = self._presence(span.absent)
        return self.cp.new_optional_interval_var(own_start, own_size, own_end, present, "")

    def value(self, original: Sum, absent: Sum, least: int) -> Any:
        """A variable that is the original while it is present, and otherwise its least value."""
        copy = self.cp.new_int_var(least, max(least, original.span(self.domains)[1]), "")
        present = self._presence(absent)
        self.cp.add(copy == expression(self.cp, original)).only_enforce_if(present)
        self.cp.add(copy == least).only_enforce_if(~present)
        return copy

    def _presence(self, absent: Sum) -> Any:
        if absent not in self.presences:
            present = self.presences[absent] = self.cp.new_bool_var("")
            self.cp.add(expression(self.cp, absent) == 0).only_enforce_if(present)
            self.cp.add(expression(self.cp, absent) > 0).only_enforce_if(~present)
        return self.presences[absent]
