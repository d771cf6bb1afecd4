"""The ways in which one family of variables may stand for another."""

import re
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from cpsolve.derive.logic.findings import Shared
from cpsolve.models import families
from cpsolve.models.bare import Bare
from cpsolve.models.data import Constraint, ModelData, Sum, single, total

Key = tuple[int | str, ...]  # a variable's indices, with each number counted from its least
_MOST_VALUES = 1000  # of an integer that may be a one-hot row


class Family(NamedTuple):
    """Variables that belong together, in the order of their indices."""

    name: str
    variables: Sequence[int]
    shape: tuple[int, ...]
    label: str = ""  # under which its script reports it
    keys: Sequence[Key] = ()  # by their names


class Partnering(NamedTuple):
    """One way for two families to correspond."""

    shared: Sequence[Shared]
    how: str


def by_names(model: Bare) -> list[Family]:
    """Those of its named variables."""
    found = []
    for name, variables in families.by_family(model.named).items():
        keys = _keys([model.model.data.names[variable] for variable in variables])
        shape = tuple(len(set(axis)) for axis in zip(*keys, strict=False))
        if all(type(index) is int for key in keys for index in key):
            keys, variables = map(
                list, zip(*sorted(zip(keys, variables, strict=True)), strict=True)
            )
        found.append(
            Family(name, variables, shape if prod(shape) == len(keys) else (len(keys),), keys=keys)
        )
    return found


def by_reads(model: Bare) -> list[Family]:
    """Those that its script reads back, less any that an earlier one holds."""
    found, seen = [], set[int]()
    for read in sorted(model.remarks.reads, key=lambda own: not own.label):
        if seen.isdisjoint(read.variables):
            seen.update(read.variables)
            found.append(Family(read.name, read.variables, read.shape, read.label))
    return found


def ways(old: ModelData, new: ModelData, one: Family, other: Family) -> Iterator[Partnering]:
    """Each that their sizes allow, the likeliest first."""
    ours, theirs = list(one.variables), list(other.variables)
    if len(ours) == len(theirs):
        for arranged, turn in _arrangements(one, other):
            yield from _one_to_one(old, new, ours, arranged, turn)
    elif len(ours) < len(theirs):
        for rows, values in _one_hots(old, ours, new, theirs):
            pairs = zip(ours, rows, strict=True)
            shared = [
                Shared(old.variable_name(v), single(v), _number(row, values)) for v, row in pairs
            ]
            yield Partnering(shared, "each as a one-hot row")
    else:
        for rows, values in _one_hots(new, theirs, old, ours):
            pairs = zip(theirs, rows, strict=True)
            shared = [
                Shared(new.variable_name(v), _number(row, values), single(v)) for v, row in pairs
            ]
            yield Partnering(shared, "each one-hot row as an integer")


def by_keys(old: ModelData, new: ModelData, one: Family, other: Family) -> Iterator[Partnering]:
    """Variable by variable, if they have the same indices however those are spelt."""
    partner = dict(zip(other.keys, other.variables, strict=False))
    if (
        one.keys
        and len(partner) == len(other.variables) == len(set(one.keys))
        and partner.keys() == set(one.keys)
    ):
        yield from _one_to_one(old, new, one.variables, [partner[key] for key in one.keys], "")


def _keys(names: Sequence[str]) -> list[Key]:
    """
    >>> _keys(["x_1_Ann", "x[2][Bob]"])
    [(0, 'Ann'), (1, 'Bob')]
    """
    rows = [[_index(text) for text in families.indices(name)] for name in names]
    least = [
        min((own for own in axis if type(own) is int), default=0)
        for axis in zip(*rows, strict=False)
    ]
    return [
        tuple(
            own - least[at] if type(own) is int and at < len(least) else own
            for at, own in enumerate(row)
        )
        for row in rows
    ]


def _index(text: str) -> int | str:
    return int(found[1]) if (found := re.fullmatch(r"[A-Za-z]*(-?\d{1,18})", text)) else text


def _arrangements(one: Family, other: Family) -> Iterator[tuple[list[int], str]]:
    """The other's variables as they are, and if they make a table, turned."""
    theirs, shapes = (
        list(other.variables),
        [tuple(side for side in own.shape if side > 1) for own in (one, other)],
    )
    if len(shapes[1]) != 2 or len(shapes[0]) != 2 or shapes[0] == shapes[1]:
        yield theirs, ""
    if len(shapes[1]) == 2 and shapes[0] in (shapes[1][::-1], (len(theirs),)):
        yield np.reshape(theirs, shapes[1]).T.ravel().tolist(), "with its indices swapped"


def _one_to_one(
    old: ModelData, new: ModelData, ours: Sequence[int], theirs: Sequence[int], turn: str
) -> Iterator[Partnering]:
    """With their values as they are; but first shifted or as signs, if their ranges suggest so."""
    (low, high), (other_low, other_high) = _range(old, ours), _range(new, theirs)
    if {(low, high), (other_low, other_high)} == {(0, 1), (-1, 1)}:
        shared = [
            Shared(old.variable_name(v), _as_sign(v, low), _as_sign(w, other_low))
            for v, w in zip(ours, theirs, strict=True)
        ]
        yield Partnering(shared, ", ".join(filter(None, (turn, "with a boolean for each sign"))))
    is_shifted = {low, other_low} == {0, 1} and high - low == other_high - other_low
    for shift in (low - other_low, 0) if is_shifted else (0,):
        pairs = zip(ours, theirs, strict=True)
        shared = [
            Shared(old.variable_name(v), single(v), single(w).times(1, shift)) for v, w in pairs
        ]
        moved = f"whose values start at {other_low} in place of {low}" if shift else ""
        yield Partnering(shared, ", ".join(filter(None, (turn, moved))))


def _as_sign(variable: int, least: int) -> Sum:
    return single(variable) if least == -1 else single(variable).times(2, -1)


def _one_hots(
    numbers: ModelData, integers: Sequence[int], flags: ModelData, booleans: Sequence[int]
) -> Iterator[tuple[list[list[int]], range]]:
    """The booleans in a row for each integer, if their model makes just one of each row true."""
    low, high = _range(numbers, integers)
    if high - low >= _MOST_VALUES or len(booleans) != len(integers) * (high - low + 1):
        return
    exact = {frozenset(own.variables) for own in flags.constraints if _is_exactly_one(flags, own)}
    for table in (
        np.reshape(booleans, (len(integers), -1)),
        np.reshape(booleans, (-1, len(integers))).T,
    ):
        if all(frozenset(row) in exact for row in table.tolist()):
            yield table.tolist(), range(low, high + 1)


def _is_exactly_one(data: ModelData, constraint: Constraint) -> bool:
    if constraint.when or constraint.kind not in ("linear", "exactly_one"):
        return False
    terms, constant = total(constraint.arguments)
    is_one = constraint.kind == "exactly_one" or constraint.domain == ((1, 1),)
    return is_one and not constant and all(a == 1 and data.domains[v][0][0] >= 0 for a, v in terms)


def _number(row: Sequence[int], values: range) -> Sum:
    return total(single(flag).times(value) for flag, value in zip(row, values, strict=True))


def _range(data: ModelData, variables: Sequence[int]) -> tuple[int, int]:
    domains = [data.domains[variable] for variable in variables]
    return min(own[0][0] for own in domains), max(own[-1][1] for own in domains)
