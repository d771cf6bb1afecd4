"""A model in which items take different places, read as an order.

A gadget on two items may depend on which is first, on whether they are neighbours, and on each
one's own place. Any other constraint is worked out place by place, and what a later place needs of
that is carried along.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp.schemes.chain import Chain
from cpsolve.derive.dp.schemes.orders import Orders, Placing
from cpsolve.derive.dp.schemes.plain import Plain, line_of
from cpsolve.derive.dp.schemes.scheme import MisfitError
from cpsolve.derive.dp.schemes.sides import FEWEST_THINGS, MOST_THINGS, Side, disjoint, one_hot_rows
from cpsolve.derive.structure import NormalForm, all_different
from cpsolve.derive.structure.separations import Separations
from cpsolve.models.data import Constraint, Sum


def read(plain: Plain, form: Callable[[], NormalForm]) -> Orders:
    """A permutation does not say which of its sides are the places, so both are tried."""
    for make in (_of_stated, _of_matrix, _of_found):
        with suppress(MisfitError):
            one, other, constraints = make(plain, form)
            _share_views(one, other, constraints)
            _require_one_meaning(one, other)
            constraints = [
                own for own in constraints if not (_is_implied(one, own) or _is_implied(other, own))
            ]
            tables = [(own.allowed.copy(), own.gain.copy()) for own in (one, other)]
            for items, places in ((one, other), (other, one)):
                with suppress(MisfitError):
                    return _scheme(plain, items, places, constraints)
                for own, (allowed, gain) in zip((one, other), tables, strict=True):
                    own.allowed, own.gain = allowed.copy(), gain.copy()
            break
    raise MisfitError


Permutation = tuple[Side, Side, list[Constraint]]  # with the constraints that are left to meet


def _of_stated(plain: Plain, form: Callable[[], NormalForm]) -> Permutation:
    stated = [
        own for own in plain.constraints if own.kind in ("all_diff", "inverse") and not own.when
    ]
    if not stated:
        raise MisfitError
    first = max(stated, key=lambda own: own.kind == "inverse")
    others = [own for own in plain.constraints if own is not first]
    if first.kind == "all_diff":
        one, other = _of_numbers(plain, first.arguments)
        return one, other, others
    size = first.direct_size
    one, other = (
        _of_numbers(plain, own)[0] for own in (first.arguments[:size], first.arguments[size:])
    )
    for side in (one, other):
        if next(iter(side.views[0].values())).tolist() != list(range(size)):
            raise MisfitError
    if one.owner.keys() & other.owner.keys():
        raise MisfitError
    return one, other, others


def _of_found(plain: Plain, form: Callable[[], NormalForm]) -> Permutation:
    if plain.numbers < FEWEST_THINGS:
        raise MisfitError
    for finding in all_different.find(Separations(form())):
        if finding.holds(form()):
            return *_of_numbers(plain, finding.numbers), plain.constraints
    raise MisfitError


def _of_numbers(plain: Plain, numbers: Sequence[Sum]) -> tuple[Side, Side]:
    variables = [number.variable for number in numbers if number.variable is not None]
    if not FEWEST_THINGS <= len(set(variables)) == len(numbers) <= MOST_THINGS:
        raise MisfitError
    side = Side.of_integers(plain, variables)
    if side.width != side.count:
        raise MisfitError
    return side, Side(plain, side.count, side.count)


def _of_matrix(plain: Plain, form: Callable[[], NormalForm]) -> Permutation:
    rows = disjoint(one_hot_rows(plain))
    row_of = {variable: at for at, row in enumerate(rows) for variable in row}
    if not FEWEST_THINGS <= len(rows) <= MOST_THINGS:
        raise MisfitError
    across = (
        own
        for own in one_hot_rows(plain, exact=False)
        if len({row_of.get(v) for v in own} - {None}) == len(own) == len(rows)
    )
    columns = sorted(disjoint(across))
    if {len(rows), len(columns), *map(len, rows)} != {len(rows)}:
        raise MisfitError
    column_of = {variable: at for at, column in enumerate(columns) for variable in column}
    side = Side.of_one_hots(plain, [sorted(row, key=column_of.__getitem__) for row in sorted(rows)])
    return side, Side(plain, side.count, side.count), plain.constraints


def _share_views(one: Side, other: Side, constraints: list[Constraint]) -> None:
    """Whether an item has a place is a view of them both."""
    while True:
        for ours, theirs in ((one, other), (other, one)):
            for variable in ours.owner.keys() - theirs.owner.keys():
                if (value := ours.only_value(variable)) is not None:
                    view = ours.views[thing := ours.owner[variable]][variable]
                    turned = np.where(np.arange(ours.count) == thing, view[value], view[value - 1])
                    theirs.add(value, variable, turned)
        if not any([one.absorb(constraints), other.absorb(constraints)]):
            return


def _require_one_meaning(one: Side, other: Side) -> None:
    """A variable that is a view on both sides must be the same by each, whatever the order.

    If not, that it is one variable is a constraint, which reading each side apart would lose.
    """
    every = np.arange(one.count)
    for variable in one.owner.keys() & other.owner.keys():
        ours, theirs = one.owner[variable], other.owner[variable]
        can_meet = (every == theirs)[:, None] == (every == ours)
        can_meet &= one.allowed[ours][:, None] & other.allowed[theirs]
        differs = one.views[ours][variable][:, None] != other.views[theirs][variable]
        if (can_meet & differs).any():
            raise MisfitError


def _is_implied(side: Side, constraint: Constraint) -> bool:
    """Whether it only says once more that the things of this side differ."""
    if constraint.kind != "all_diff":
        return False
    things, views = set(), set()
    for variable in (argument.variable for argument in constraint.arguments):
        if variable not in side.owner:
            return False
        things.add(side.owner[variable])
        views.add(tuple(side.views[side.owner[variable]][variable].tolist()))
    return len(things) == len(constraint.arguments) and [len(set(own)) for own in views] == [
        side.width
    ]


def _scheme(plain: Plain, items: Side, places: Side, constraints: list[Constraint]) -> Orders:
    known, pairs, rest = items.owner.keys() | places.owner.keys(), [], []
    items.earn(items.owner)
    places.earn(places.owner.keys() - items.owner.keys())
    for gadget in [*plain.gadgets(constraints, known), plain.unconstrained(known)]:
        of_items, of_places = items.things_of(gadget.shared), places.things_of(gadget.shared)
        if of_items is not None and len(of_items) <= 1:
            items.take(gadget, min(of_items, default=0))
        elif of_places is not None and len(of_places) == 1:
            places.take(gadget, of_places.pop())
        elif of_items is not None and len(of_items) == 2:
            pairs.append(gadget)
        elif of_places is not None:
            rest += gadget.constraints
        else:
            raise MisfitError
    if not (pairs or rest):
        raise MisfitError  # a scan finds the same DP
    if plain.is_exact and not (items.is_told_by_outputs() or places.is_told_by_outputs()):
        raise MisfitError
    chain = Chain(plain, items, places, rest)
    placing = Placing.free(items.count)
    placing.allowed, placing.gain = items.allowed.T & places.allowed, items.gain.T + places.gain
    for (one, other), (allowed, gain) in items.pair_tables(pairs).items():
        _add_pair(placing, one, other, allowed, gain)
        _add_pair(placing, other, one, allowed.T, gain.T)
    scheme = Orders(_names(items, places), placing, chain)
    scheme.base, scheme.about = plain.gains.constant, items.views
    said = [*rest, *(own for gadget in pairs for own in gadget.constraints)]
    scheme.too_large = (
        f"the DP must remember which of {items.count} items are placed{line_of(said)}"
    )
    if not (rest or any(placing.needs)) and placing.allowed.all() and placing.may_follow.all():
        scheme.least_moves = items.count << items.count - 1
    return scheme


def _names(items: Side, places: Side) -> list[str]:
    """An item that has no variable goes by the value that a place then has."""
    if all(items.views):
        return items.names
    return list(map(str, next(iter(places.views[0].values())).tolist()))


def _add_pair(placing: Placing, first: int, second: int, allowed: Flags, gain: Integers) -> None:
    """Add a table by the two items' places, for the case that they come in this order."""
    count = len(allowed)
    distance = np.arange(count) - np.arange(count)[:, None]
    possible = placing.allowed[:, first][:, None] & placing.allowed[:, second] & (distance > 0)
    if not allowed[possible].any():
        placing.needs[first] |= 1 << second
        return
    if allowed[possible].all() and np.ptp(gain[possible]) == 0:  # only their order matters
        placing.after[:, second, first] += gain[possible][0]
        return
    # Each pays its part when it is placed, and neighbours pay whatever that leaves.
    early, late = gain[:, -1], gain[0] - gain[0, -1]
    left, apart = gain - early[:, None] - late, possible & (distance > 1)
    if not allowed[apart].all() or left[apart].any():
        raise MisfitError
    placing.gain[:, first] += early
    placing.after[:, first, second] -= early
    placing.after[:, second, first] += late
    placing.may_follow[1:, second, first] = allowed.diagonal(1) | ~possible.diagonal(1)
    placing.following[1:, second, first] = np.where(
        (allowed & possible).diagonal(1), left.diagonal(1), 0
    )
