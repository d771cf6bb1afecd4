"""A constraint as a small automaton over its variables: a reduced decision diagram.

Each kind has a *fold*, which says what must be remembered of the arguments met so far. The states
that it reaches are then merged wherever they have the same future, and dropped if they have none.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import accumulate, combinations, product
from math import sqrt
from operator import mul
from typing import Any, NamedTuple

from cpsolve.derive.dp.transitions import Nodes
from cpsolve.models.data import Constraint, Sum, total
from cpsolve.models.evaluate import MEANINGS, holds
from cpsolve.models.linearise import COUNTED

_MOST_EDGES, _MOST_LINEAR_EDGES = 300_000, 3_000_000
_LINEAR_EDGES_PER_OPERATION = 3  # in a full run; a brief one is held more strictly
_MOST_PAIRED_VALUES, _MOST_TABLED = 32, 8
MET, BROKEN = "met", "broken"  # whatever comes next

Lists = tuple[tuple[int, ...], ...]  # the values of each variable
Diagram = Sequence[Nodes]  # by variable, node and value: the next node, or -1
Pair = tuple[int, int, int, int]  # a variable and the place of its value, twice


class Fold(NamedTuple):
    """How to check a constraint one argument at a time, by way of a state that sums them up."""

    start: Hashable
    step: Callable[[Any, int, int], Hashable]  # takes the state, an argument's place and its value
    accepts: Callable[[Any], bool]


def localised(constraint: Constraint, variables: Sequence[int]) -> Constraint:
    """The constraint with its variables renumbered in this order, so that like ones are equal."""
    place = {variable: index for index, variable in enumerate(variables)}

    def local(parts: Sequence[Sum]) -> tuple[Sum, ...]:
        return tuple([Sum(tuple([(a, place[v]) for a, v in terms]), rest) for terms, rest in parts])

    return Constraint(
        constraint.kind, local(constraint.arguments), constraint.data, local(constraint.when)
    )


@lru_cache(maxsize=4096)
def forbidden_pairs(constraint: Constraint, values: Lists) -> tuple[list[Pair] | None, int]:
    """The pairs of values that it forbids, if they are few and say it all; and the work."""
    count, widest = len(values), max(map(len, values))
    if widest > (_MOST_PAIRED_VALUES if count == 2 else 2) or count > _MOST_TABLED:
        return None, 0
    rows = list(product(*(range(len(each)) for each in values)))
    work = len(rows) * count
    allowed = [
        row for row in rows if holds(constraint, [values[v][at] for v, at in enumerate(row)])
    ]
    pairs = [
        (one, a, other, b)
        for one, other in combinations(range(count), 2)
        for seen in [{(row[one], row[other]) for row in allowed}]
        for a, b in product(range(len(values[one])), range(len(values[other])))
        if (a, b) not in seen
    ]
    if count > 2 and len(pairs) >= 2 * count:  # a long at-most-one is better as one bit
        return None, work
    if count > 2:  # the pairs may let through a row that the constraint forbids
        passing = sum(
            not any(row[one] == a and row[other] == b for one, a, other, b in pairs) for row in rows
        )
        if passing != len(allowed):
            return None, work
    return pairs, work


@lru_cache(maxsize=4096)
def diagram(constraint: Constraint, values: Lists, share: float = 1) -> tuple[Diagram | None, int]:
    """The reduced diagram of a localised constraint, or None if it is too large; and the work.

    A brief run has a `share` below 1, and so fewer edges. Its first node is 0. If nothing meets the
    constraint, that node leads nowhere.
    """
    linear = constraint.kind == "linear" or constraint.kind in COUNTED
    arguments, fold = (
        _linear(constraint, values) if linear else (constraint.arguments, _fold(constraint))
    )
    # The arguments that each variable settles. Constants are filed under -1, and come first.
    met_at, conditions = defaultdict(list), defaultdict(list)
    for place, (terms, constant) in enumerate(arguments):
        met_at[terms[0][1] if terms else -1].append((place, terms[0][0] if terms else 0, constant))
    for literal in constraint.when:
        conditions[literal.terms[0][1]].append(literal)
    last_condition = max(conditions, default=-1)

    def after(state: Hashable, variable: int, value: int) -> Hashable:
        if any(a * value + rest == 0 for ((a, _),), rest in conditions.get(variable, ())):
            return MET
        for place, coefficient, constant in met_at[variable]:
            if state is not MET and state is not BROKEN:
                state = fold.step(state, place, coefficient * value + constant)
        return state

    layer, moves = {after(fold.start, -1, 0): 0}, []
    most_edges = share * _MOST_LINEAR_EDGES if linear else sqrt(share) * _MOST_EDGES
    per_operation = _LINEAR_EDGES_PER_OPERATION if linear and share == 1 else 1
    edges, ahead = 0, sum(map(len, values))
    for variable, own in enumerate(values):
        ahead -= len(own)
        # Sums seldom thin out before the end, so a quarter of the layers to come may be as large.
        foreseen = len(layer) * (ahead // 4) if linear else 0
        if edges + len(layer) * len(own) + foreseen > most_edges:
            return None, edges // per_operation
        edges += len(layer) * len(own)
        onward: dict[Hashable, int] = {}
        reached = ((after(state, variable, value) for value in own) for state in layer)
        # A broken constraint is still met if a later literal turns its enforcement off.
        hopeless = BROKEN if variable >= last_condition else None
        moves.append(
            [
                [-1 if s is hopeless else onward.setdefault(s, len(onward)) for s in row]
                for row in reached
            ]
        )
        layer = onward
    accepted = [state is MET or (state is not BROKEN and fold.accepts(state)) for state in layer]
    return _reduced(moves, accepted, values), edges // per_operation


def _reduced(moves: list[list[list[int]]], accepted: list[bool], values: Lists) -> Diagram:
    """Working backwards, merge the nodes with the same future, and turn dead ends into -1."""
    names, reduced = [0 if accepts else -1 for accepts in accepted], []
    for layer, own in zip(reversed(moves), reversed(values), strict=True):
        names.append(-1)  # so that -1 keeps its name
        nodes = {(-1,) * len(own): -1}
        names = [
            nodes.setdefault(tuple([names[node] for node in row]), len(nodes) - 1) for row in layer
        ]
        reduced.append(tuple(nodes)[1:] or tuple(nodes))
    return reduced[::-1]


def _linear(constraint: Constraint, values: Lists) -> tuple[list[Sum], Fold]:
    """A sum's terms, and a fold that keeps their total until the rest cannot change the outcome."""
    whole, domain = total(constraint.arguments), COUNTED.get(constraint.kind) or constraint.domain
    terms = sorted(whole.terms, key=lambda term: term[1])
    ends = [sorted((a * values[v][0], a * values[v][-1])) for a, v in reversed(terms)]
    least, most = ([*accumulate((end[side] for end in ends), initial=0)][::-1] for side in (0, 1))

    def step(partial: int, place: int, term: int) -> Hashable:
        partial += term
        low, high = partial + least[place + 1], partial + most[place + 1]
        for start, end in domain:
            if start <= high and low <= end:
                return MET if start <= low and high <= end else partial
        return BROKEN

    return [Sum((term,)) for term in terms], Fold(step(whole.constant, -1, 0), step, bool)


def _fold(constraint: Constraint) -> Fold:
    """The fold of a constraint that is not linear. The last resort remembers every argument."""
    match constraint.kind:
        case "bool_xor":
            return Fold(0, lambda parity, _, value: parity ^ value, bool)
        case "all_diff":
            return Fold(
                frozenset(), lambda used, _, v: BROKEN if v in used else used | {v}, lambda _: True
            )
        case "lin_max":
            return _towards_target(max)
        case "int_prod" if len(constraint.arguments) > 1:
            return _towards_target(mul)
        case "element":
            return _element(len(constraint.arguments) - 2)
        case "table":
            return _table(*constraint.table)
    return Fold(
        (),
        lambda seen, place, value: (*seen, (place, value)),
        lambda seen: MEANINGS[constraint.kind](
            [value for _, value in sorted(seen)], constraint.data
        ),
    )


def _towards_target(combine: Callable[[int, int], int]) -> Fold:
    """The fold for "the first argument is all the others combined"."""

    def step(state: tuple[Any, Any], place: int, value: int) -> Hashable:
        target, so_far = state
        if place == 0:
            return value, so_far
        return target, value if so_far is None else combine(so_far, value)

    return Fold((None, None), step, lambda state: state[0] == state[1])


def _element(count: int) -> Fold:
    """The fold for an element constraint. Once the index is known, it keeps only that entry."""

    def step(state: tuple[Any, Any, Any], place: int, value: int) -> Hashable:
        target, index, entries = state
        if place == 0:
            target = value
        elif place == 1:
            if not 0 <= value < count:
                return BROKEN
            index, entries = value, tuple(entry for entry in entries if entry[0] == value)
        elif index in (None, place - 2):
            entries = (*entries, (place - 2, value))
        if target is not None and index is not None and entries:
            return MET if entries[0][1] == target else BROKEN
        return target, index, entries

    return Fold((None, None, ()), step, lambda _: False)


def _table(rows: frozenset[tuple[int, ...]], negated: bool) -> Fold:
    """The fold for a table, whose state is the mask of the rows that still fit."""
    fitting: defaultdict[tuple[int, int], int] = defaultdict(int)
    for number, row in enumerate(rows):
        for cell in enumerate(row):
            fitting[cell] |= 1 << number

    def step(mask: int, place: int, value: int) -> Hashable:
        return mask & fitting[place, value] or (MET if negated else BROKEN)

    return Fold((1 << len(rows)) - 1, step, lambda _: not negated)
