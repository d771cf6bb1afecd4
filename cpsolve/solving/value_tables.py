"""The values of a model's variables as text, by family. Two indices make a table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from cpsolve.models.bare import NO_LABELS, Labels
from cpsolve.models.families import by_family, indices

Shown = int | str

_WIDTH = 100
_MOST_COLUMNS = 60
_LEAST_FILLED = 0.25  # of a table's cells; a sparser family is listed


def lines_of(numbers: Mapping[str, int], labels: Labels = NO_LABELS) -> Iterator[str]:
    """Each family in turn.

    >>> for line in lines_of({"n": 3, "q[0]": 1, "q[1]": 0, "x_0_0": 1, "x_0_1": 0, "x_1_0": 12}):
    ...     print(line)
    n = 3
    q[0..1] = 1 0
    x   0 1
    0   1 0
    1  12 .
    """
    names, values = list(numbers), dict[str, Shown](numbers)
    for name in labels.keys() & numbers.keys():
        values[name] = dict(enumerate(labels[name], 1)).get(numbers[name], numbers[name])
    for family, members in by_family(enumerate(names)).items():
        own = {names[member]: values[names[member]] for member in members}
        by_index = {indices(name): value for name, value in own.items()}
        arities = set(map(len, by_index)) if len(by_index) == len(own) > 1 else set()
        if arities == {1}:
            yield from _row(family, by_index) or _listed(family, own)
        elif arities == {2}:
            yield from _table(family, by_index) or _listed(family, own)
        else:
            yield from _listed(family, own)


def _row(family: str, by_index: Mapping[tuple[str, ...], Shown]) -> list[str]:
    """The values in a row, or nothing unless their indices count up."""
    labels = _in_order([index for (index,) in by_index])
    first = int(labels[0]) if re.fullmatch("-?[0-9]{1,18}", labels[0]) else 0
    if labels != [str(first + place) for place in range(len(labels))]:
        return []
    row = " ".join(str(by_index[label,]) for label in labels)
    return wrap(f"{family}[{labels[0]}..{labels[-1]}] = {row}", _WIDTH, subsequent_indent="  ")


def _table(family: str, by_index: Mapping[tuple[str, ...], Shown]) -> list[str]:
    """A row for each first index, or nothing if that would be too wide or too empty."""
    rows, columns = (_in_order([index[axis] for index in by_index]) for axis in (0, 1))
    if len(columns) > _MOST_COLUMNS or len(by_index) < _LEAST_FILLED * len(rows) * len(columns):
        return []
    cells = [[family, *columns]]
    cells += [[row, *(str(by_index.get((row, column), ".")) for column in columns)] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        f"{label:<{widths[0]}}  {' '.join(map(str.rjust, rest, widths[1:]))}"
        for label, *rest in cells
    ]


def _listed(family: str, values: Mapping[str, Shown]) -> list[str]:
    """A line for each. Of many booleans, only those that are true."""
    zeros = list(values.values()).count(0)
    if zeros < 4 or not set(values.values()) <= {0, 1}:
        return [f"{name} = {value}" for name, value in values.items()]
    true = [f"{name} = 1" for name, value in values.items() if value]
    return [*true, f"{'the other' if true else 'all'} {zeros:,} of {family} are 0"]


def _in_order(labels: Sequence[str]) -> list[str]:
    """Each label once: by number if all end in one, and otherwise as they were declared."""
    numbers = {label: re.fullmatch(r"(\D*?)(-?[0-9]{1,18})", label) for label in labels}
    keys = {label: (found[1], int(found[2])) for label, found in numbers.items() if found}
    return sorted(keys, key=keys.__getitem__) if len(keys) == len(numbers) else list(numbers)
