"""Variables by family: `x[1,2]`, `x_1_2` and `x12` are all of `x`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, quoted

# An index begins at a bracket or a digit. A lone letter may label it, as in `shift_n0_d1`.
_FIRST_INDEX = re.compile(r"(?<=[^\W_])_[a-z]\d|[\W_]*(?:\d|[\[({])")
_INDEX = re.compile(r"[A-Za-z]*-?\d+(?![^\W\d_]+\b)|[^\W_]+")
_ANY_INDEX = re.compile(r"(\[[^]]*]|\([^)]*\)|(?:minus|-)?\d+)")
_WORD = re.compile(r"[^\W\d_]{2}")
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


def folded(names: Sequence[str]) -> list[str]:
    """For each name, the title of those that differ from it by their indices alone.

    A name that is used more than once is a title already.

    >>> folded(["x[0]", "x[1]", "C1 far", "C1 far", "row0_beside_1", "row0_beside_2", "row1_up_1"])
    ['x', 'x', 'C1 far', 'C1 far', 'row0_beside_*', 'row0_beside_*', 'row1_up_1']
    """
    uses, alike, titles = Counter(names), defaultdict(list), dict[str, str]()
    for name, count in uses.items():
        pieces = _ANY_INDEX.split(name)  # words and indices by turns
        if count > 1:
            titles[name] = name
        elif any(_WORD.search(piece) for piece in pieces[2::2]):
            alike[tuple(pieces[::2])].append(pieces)
        else:
            titles[name] = family(name)
    for members in alike.values():
        shared = (own[0] if len(set(own)) == 1 else "*" for own in zip(*members, strict=True))
        titles |= dict.fromkeys(map("".join, members), "".join(shared))
    return [titles[name] for name in names]


def matching(patterns: Sequence[str], names: Sequence[tuple[int, str]]) -> list[int]:
    """The numbers of the names that any pattern picks. Raises `InputError` if one picks none.

    `*` is the only wildcard, and a family's name picks the family.
    """
    picked: set[int] = set()
    families = by_family(names)
    for pattern in patterns:
        regex = _regex(pattern)
        found = [number for number, name in names if regex.fullmatch(name)]
        found += families.get(pattern, ())
        if not found:  # a family may be typed with its first index's label, as `shift_n`
            labelled = re.compile(rf"{re.escape(pattern)}(?<=_[a-z])\d")
            found = [number for number, name in names if labelled.match(name)]
        if not found:
            raise InputError(f"no variable matches {quoted(pattern)}; {_known(list(families))}")
        picked.update(found)
    return sorted(picked)


def picks(patterns: Sequence[str], name: str) -> bool:
    """Whether any of the patterns picks this name."""
    return any(family(name) == pattern or _regex(pattern).fullmatch(name) for pattern in patterns)


def index_of(name: str, names: Iterable[str]) -> int:
    """The place of the one variable that has this name, whatever the blanks in it."""
    listed = list(names)
    for spelt in (str, lambda text: "".join(text.split())):
        found = [index for index, own in enumerate(listed) if spelt(own) == spelt(name)]
        if len(found) == 1:
            return found[0]
    if twins := [own for own in listed if own.rpartition("#")[0] == name]:
        raise InputError(f"several variables are named {quoted(name)}; say which, as in {twins[0]}")
    near = get_close_matches(name, listed[:5000], n=1)
    hint = f"did you mean {near[0]}?" if near else _known(list(by_family(enumerate(listed))))
    raise InputError(f"the model has no variable named {quoted(name)}; {hint}")


def identifier(name: str, otherwise: str) -> str:
    """The name in letters, digits and underscores, led by `otherwise` if it cannot start so."""
    cleaned = re.sub("[^A-Za-z0-9]+", "_", name).strip("_")[:80]
    # A reader of LP takes e1 for an exponent, and some take inf or nan for a number.
    if not re.match(r"(?i)(?!e[\de_]|e$|inf|nan)[a-z]", cleaned):
        return f"{otherwise}_{cleaned}".rstrip("_")
    return cleaned


def for_export(names: Iterable[str]) -> list[str]:
    """The names as an exported file has them: unique, and ending in digits, as no keyword does."""
    taken: dict[str, None] = {}
    for index, given in enumerate(names):
        name = identifier(given, "x")
        while name in taken or not re.search(r"_\w*\d$", name):
            name += f"_{index}"
        taken[name] = None
    return list(taken)


def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL)


def _known(families: list[str]) -> str:
    if not families:
        return "the model's variables have no names"
    if len(families) > _MOST_LISTED:
        families = [*families[:_MOST_LISTED], f"{len(families) - _MOST_LISTED:,} more"]
    return f"the {'family is' if len(families) == 1 else 'families are'} {listing(families)}"
