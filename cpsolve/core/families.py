"""Variables by family: `x[1,2]`, `x_1_2` and `x12` are all of `x`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, quoted

# An index begins at a bracket or a digit. A lone letter may label it, as in `shift_n0_d1`.
_FIRST_INDEX = re.compile(r"(?<=[^\W_])_[a-z]\d|[\W_]*(?:\d|[\[({])")
_INDEX = re.compile(r"[A-Za-z]*-?\d+(?![^\W\d_]+\b)|[^\W_]+")
_MOST_LISTED = 20


def family(name: str) -> str:
    """The name up to its first index.

    >>> family("row_segment_r0c1_r0c3"), family("x[2, 3]"), family("no two 7"), family("x12")
    ('row_segment', 'x', 'no two', 'x')
    """
    found = _FIRST_INDEX.search(name)
    return name[: found.start()] if found else name


def indices(name: str) -> tuple[str, ...]:
    """What follows the family in a name.

    >>> indices("x[1, -2]"), indices("x[1][2]"), indices("shift_n0_d1"), indices("on['Ann Lee', 3]")
    (('1', '-2'), ('1', '2'), ('n0', 'd1'), ('Ann Lee', '3'))
    """
    rest = name[len(family(name)) :].lstrip("_ ")
    if not rest.startswith(("[", "(", "{")):
        return tuple(_INDEX.findall(rest))
    parts = (part.strip(" '\"") for part in re.split(r"[][(){},]", rest))
    return tuple(filter(None, parts))


def by_family(names: Iterable[tuple[int, str]]) -> dict[str, list[int]]:
    """The numbers of these names under each family. One that starts with an index is on its own."""
    families = defaultdict(list)
    for number, name in names:
        families[family(name) or name].append(number)
    return families


def matching(patterns: Sequence[str], names: Sequence[tuple[int, str]]) -> list[int]:
    """The numbers of the names that any pattern picks. Raises `InputError` if one picks none.

    `*` is the only wildcard, and a family's name picks the family.
    """
    picked: set[int] = set()
    families = by_family(names)
    for pattern in patterns:
        regex = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL)
        found = [number for number, name in names if regex.fullmatch(name)]
        found += families.get(pattern, ())
        if not found:  # a family may be typed with its first index's label, as `shift_n`
            labelled = re.compile(rf"{re.escape(pattern)}(?<=_[a-z])\d")
            found = [number for number, name in names if labelled.match(name)]
        if not found:
            raise InputError(f"no variable matches {quoted(pattern)}; {_known(list(families))}")
        picked.update(found)
    return sorted(picked)


def _known(families: list[str]) -> str:
    if not families:
        return "the model's variables have no names"
    if len(families) > _MOST_LISTED:
        families = [*families[:_MOST_LISTED], f"{len(families) - _MOST_LISTED:,} more"]
    return f"the {'family is' if len(families) == 1 else 'families are'} {listing(families)}"
