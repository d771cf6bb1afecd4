"""The parts of a scheduling constraint, out of the flat list in which its arguments are held."""

from collections.abc import Sequence
from itertools import chain, combinations
from typing import NamedTuple

from cpsolve.models.data import Constraint, Sum, total


class Span(NamedTuple):
    """An interval, as a constraint on several of them holds it."""

    start: Sum
    end: Sum
    absent: Sum  # how many of its presence literals are false

    @property
    def length(self) -> Sum:
        """Its end less its start."""
        return total([self.end, self.start.times(-1)])


def tasks(constraint: Constraint) -> list[tuple[Span, Sum]]:
    """Each interval with its demand, which only a `cumulative` has."""
    parts = constraint.arguments
    if constraint.kind != "cumulative":
        return [(span, Sum()) for span in _spans(parts)]
    count = len(parts) // 4
    return list(zip(_spans(parts[1 + count :]), parts[1 : 1 + count], strict=True))


def boxes(no_overlap_2d: Constraint) -> list[tuple[Span, Span]]:
    """Each box's two intervals. All the x's are held before the y's."""
    spans = _spans(no_overlap_2d.arguments)
    return list(zip(spans, spans[len(spans) // 2 :], strict=False))


def events(reservoir: Constraint) -> list[tuple[Sum, Sum, Sum]]:
    """Each event's time, its change of level, and whether it is active."""
    parts, count = reservoir.arguments, len(reservoir.arguments) // 3
    return list(zip(parts[:count], parts[count : 2 * count], parts[2 * count :], strict=True))


def spans(constraint: Constraint) -> list[Span]:
    """The intervals that a constraint is about, which for most kinds are none."""
    if constraint.kind not in ("no_overlap", "no_overlap_2d", "cumulative"):
        return []
    return [span for span, _ in tasks(constraint)]


def with_spans(constraint: Constraint, new: Sequence[Span]) -> Constraint:
    """The constraint about these intervals, in place of those that `spans` gives."""
    others = constraint.arguments[: len(constraint.arguments) - 3 * len(new)]
    return constraint._replace(arguments=[*others, *(part for span in new for part in span)])


def pair_by_pair(constraint: Constraint, most: int) -> list[Constraint]:
    """A `no_overlap` of up to `most` intervals or boxes, as one for each two. Else nothing."""
    things: Sequence[tuple[Span, ...]] = ()
    if constraint.kind == "no_overlap":
        things = [(span,) for span in spans(constraint)]
    elif constraint.kind == "no_overlap_2d":
        things = boxes(constraint)
    if len(things) > most:
        return []
    pairs = []
    for one, other in combinations(things, 2):
        by_axis = chain(*zip(one, other, strict=True))  # both x's come before both y's
        pairs.append(constraint._replace(arguments=[part for span in by_axis for part in span]))
    return pairs


def intervals_by_span(constraints: Sequence[Constraint]) -> dict[Span, int]:
    """The place of the `interval` constraint that declares each span."""
    found: dict[Span, int] = {}
    for place, constraint in enumerate(constraints):
        if constraint.kind == "interval":
            start, _, end = constraint.arguments
            absent = total(condition.times(-1, 1) for condition in constraint.when)
            found.setdefault(Span(start, end, absent), place)
    return found


def _spans(parts: Sequence[Sum]) -> list[Span]:
    return list(map(Span, parts[::3], parts[1::3], parts[2::3]))
