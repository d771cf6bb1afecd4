"""What each kind of constraint means, in exact integers. Every engine's answer is held to this."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from math import prod
from typing import Any

import numpy as np

from cpsolve.models.data import (
    Arcs,
    Automaton,
    Constraint,
    Levels,
    ModelData,
    Table,
    Values,
    within,
)


def holds(constraint: Constraint, values: Values | Mapping[int, int]) -> bool:
    """Whether these values meet the constraint. Raises `KeyError` if its kind is not known."""
    meaning = MEANINGS[constraint.kind]
    if constraint.when and not all(literal.value(values) for literal in constraint.when):
        return True
    return meaning([argument.value(values) for argument in constraint.arguments], constraint.data)


def violation(data: ModelData, values: Values) -> str | None:
    """The first thing that the assignment breaks. `unchecked` says what is not looked at."""
    if len(values) != len(data.domains):
        return f"it has {len(values)} values for {len(data.domains)} variables"
    for index, (domain, value) in enumerate(zip(data.domains, values, strict=True)):
        if not within(domain, value):
            return f"{data.variable_name(index)} cannot be {value}"
    for index, constraint in enumerate(data.constraints):
        if constraint.kind in MEANINGS and not holds(constraint, values):
            return f"it breaks {data.constraint_name(index)}"
    return None


def all_valid(data: ModelData, batch: Sequence[Values]) -> bool:
    """Whether no assignment has a `violation`. What several have in common is looked at once."""
    if any(len(values) != len(data.domains) for values in batch):
        return False
    columns = list(zip(*batch, strict=True))
    for domain, column in zip(data.domains, columns, strict=False):
        if not all(within(domain, value) for value in set(column)):
            return False
    for constraint in data.constraints if batch else ():
        variables = constraint.variables
        rows = set(zip(*(columns[v] for v in variables), strict=True)) if variables else {()}
        if constraint.kind in MEANINGS and not all(
            holds(constraint, dict(zip(variables, row, strict=True))) for row in rows
        ):
            return False
    return True


def unchecked(data: ModelData) -> str | None:
    """The first constraint of a kind that is not known, in words."""
    unknown = (
        i for i, constraint in enumerate(data.constraints) if constraint.kind not in MEANINGS
    )
    index = next(unknown, None)
    return None if index is None else f"{data.constraint_name(index)} cannot be checked"


def doubts(data: ModelData) -> list[str]:
    """Notes on whatever in a model cannot be taken at its exact word."""
    notes = [unchecked(data)]
    if data.rounded:
        notes.append(
            f"a {data.rounded} of the objective is 2^53 or more, and CP-SAT keeps it in a "
            "double, so it may have been rounded"
        )
    return [note for note in notes if note]


def _quotient(dividend: int, divisor: int) -> int:
    """Rounded towards zero, as in C."""
    size = abs(dividend) // abs(divisor)
    return size if (dividend < 0) == (divisor < 0) else -size


def _automaton(labels: Values, machine: Automaton) -> bool:
    """Whether the labels lead from the start to an accepting state."""
    state: int | None = machine.start
    heads: dict[tuple[int | None, int], int] = dict(machine.moves)
    for label in labels:
        state = heads.get((state, label))
    return state in machine.accepting


def _inverse(values: Values, size: int) -> bool:
    """Whether the values after the first `size` undo the mapping that those give."""
    direct, back = values[:size], values[size:]
    return all(
        0 <= image < len(back) and back[image] == place for place, image in enumerate(direct)
    )


def _cycles(taken: Values, arcs: Arcs, depot: int | None) -> bool:
    """Each node is entered and left once. Loops apart, one cycle, or all through the depot."""
    used = [arc for arc, flag in zip(arcs, taken, strict=True) if flag]
    nodes = {node for arc in arcs for node in arc} - {depot}
    leaving, entering = (Counter(arc[end] for arc in used) for end in (0, 1))
    if any(leaving[node] != 1 or entering[node] != 1 for node in nodes):
        return False
    onward = {tail: head for tail, head in used if depot != tail != head}
    starts = list(onward)[:1] if depot is None else [head for tail, head in used if tail == depot]
    for node in starts:
        while node in onward:
            node = onward.pop(node)
    return not onward


def _reservoir(values: Values, levels: Levels) -> bool:
    """Whether the level is in range at each event. The values are times, changes, then flags."""
    count, (lowest, highest) = len(values) // 3, levels
    events = list(zip(values[:count], values[count : 2 * count], values[2 * count :], strict=True))
    return all(
        lowest <= sum(change for time, change, on in events if on and time <= now) <= highest
        for now, _, _ in events
    )


def _spans(values: Values) -> list[tuple[int, int] | None]:
    """Each interval's start and end, or None if it is absent."""
    triples = zip(values[::3], values[1::3], values[2::3], strict=True)
    return [None if absent else (start, end) for start, end, absent in triples]


def _overlap(one: tuple[int, int] | None, other: tuple[int, int] | None) -> bool:
    return one is not None and other is not None and one[1] > other[0] and other[1] > one[0]


def _no_overlap_2d(values: Values, _: Any) -> bool:
    """Whether no two boxes overlap. The values are all the x intervals, then all the y ones."""
    spans = _spans(values)
    boxes = zip(spans[: len(spans) // 2], spans[len(spans) // 2 :], strict=True)
    return not any(all(map(_overlap, one, other)) for one, other in combinations(boxes, 2))


def _cumulative(values: Values, _: Any) -> bool:
    """Whether the load always fits. The values are the capacity, the demands, the intervals."""
    capacity, count = values[0], len(values) // 4
    pairs = zip(_spans(values[1 + count :]), values[1 : 1 + count], strict=True)
    tasks = [(*span, demand) for span, demand in pairs if span]
    loads = (sum(need for start, end, need in tasks if start <= now < end) for now, _, _ in tasks)
    return max(loads, default=0) <= capacity


def _is_quotient(values: Values, _: Any) -> bool:
    target, dividend, divisor = values[0], values[1], values[2]
    return divisor != 0 and target == _quotient(dividend, divisor)


def _is_remainder(values: Values, _: Any) -> bool:
    target, dividend, divisor = values[0], values[1], values[2]
    return divisor != 0 and target == dividend - divisor * _quotient(dividend, divisor)


def _element(values: Values, _: Any) -> bool:
    """Whether the target is the entry that the index picks. The entries follow those two."""
    target, index = values[0], values[1]
    return 0 <= index < len(values) - 2 and target == values[2 + index]


def _table(values: Values, table: Table) -> bool:
    """Whether the values are one of the rows, or if the table is negated, none of them."""
    rows, negated = table
    return not values or (tuple(values) in rows) != negated


def _interval(values: Values, _: Any) -> bool:
    start, size, end = values
    return size >= 0 and start + size == end


def _no_overlap(values: Values, _: Any) -> bool:
    return not any(_overlap(one, other) for one, other in combinations(_spans(values), 2))


# Each takes the values of the arguments and the constants. A target is the first argument.
MEANINGS: dict[str, Callable[[Values, Any], bool]] = {
    "bool_or": lambda literals, _: any(literals),
    "bool_and": lambda literals, _: all(literals),
    "at_most_one": lambda literals, _: sum(literals) <= 1,
    "exactly_one": lambda literals, _: sum(literals) == 1,
    "bool_xor": lambda literals, _: sum(literals) % 2 == 1,
    "linear": lambda values, domain: within(domain, values[0]),
    "int_div": _is_quotient,
    "int_mod": _is_remainder,
    "int_prod": lambda values, _: values[0] == prod(values[1:]),
    "lin_max": lambda values, _: values[0] == max(values[1:], default=None),
    "all_diff": lambda values, _: len(set(values)) == len(values),
    "element": _element,
    "table": _table,
    "automaton": _automaton,
    "inverse": _inverse,
    "circuit": lambda taken, arcs: _cycles(taken, arcs, None),
    "routes": lambda taken, arcs: _cycles(taken, arcs, 0),
    "reservoir": _reservoir,
    "interval": _interval,
    "no_overlap": _no_overlap,
    "no_overlap_2d": _no_overlap_2d,
    "cumulative": _cumulative,
    # Not one of CP-SAT's: many pairs of its booleans in one array, none of them both true.
    "conflicts": lambda flags, pairs: not np.array(flags)[pairs].all(axis=1).any(),
}
