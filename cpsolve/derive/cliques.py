"""Conflicts merged into cliques, which say the same of whole numbers and more of fractions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cpsolve.derive.proof import Literal
from cpsolve.models.data import Terms

_MOST_LITERALS, _MOST_PAIRS = 30_000, 3_000_000


def of_row(terms: Terms, limit: int) -> list[list[Literal]] | None:
    """Cliques that forbid just what this row on booleans does, if there are any."""
    # As positive weights on literals, heaviest first, that must fit into this much room.
    room = limit - sum(a for a, _ in terms if a < 0)
    weighed = [(abs(a), variable if a > 0 else ~variable) for a, variable in terms]
    weighed.sort(key=lambda pair: -pair[0])
    if len(weighed) < 2 or weighed[0][0] > room:
        return None
    if weighed[-1][0] + weighed[-2][0] > room:  # even the two lightest conflict
        return [[literal for _, literal in weighed]]
    # A big-M row: one literal shuts out all the others, which fit together.
    (heaviest, switch), *rest = weighed
    if heaviest + rest[-1][0] > room >= sum(weight for weight, _ in rest):
        return [[switch, literal] for _, literal in rest]
    return None


def merged(cliques: Sequence[Sequence[Literal]]) -> list[list[Literal]]:
    """Maximal cliques that between them hold each given conflict; none if there are too many."""
    literals = sorted({literal for clique in cliques for literal in clique})
    ordered_pairs = sum(len(clique) ** 2 for clique in cliques)
    if len(literals) > _MOST_LITERALS or ordered_pairs > 2 * _MOST_PAIRS:
        return []
    bit = {literal: place for place, literal in enumerate(literals)}
    near = defaultdict[int, int](int)  # for each literal's bit, the mask of those it conflicts with
    covered = defaultdict[int, int](int)  # and of those that share a found clique with it
    longest_first = sorted(cliques, key=len, reverse=True)
    seeds = [sum(1 << bit[literal] for literal in clique) for clique in longest_first]
    for seed in seeds:
        for member in _bits(seed):
            near[member] |= seed ^ 1 << member
    found = []
    for seed in seeds:
        if all(seed & ~covered[member] == 0 for member in _bits(seed)):
            continue
        maximal = _grown(seed, near)
        for member in _bits(maximal):
            covered[member] |= maximal
        found.append([literals[member] for member in _bits(maximal)])
    return found


def _grown(clique: int, near: Mapping[int, int]) -> int:
    """A maximal clique around this one, grown by whichever literal leaves the most room to grow."""
    common = -1
    for member in _bits(clique):
        common &= near[member]
    while common:
        degrees = {member: (near[member] & common).bit_count() for member in _bits(common)}
        most = max(degrees.values())
        best = [member for member in degrees if degrees[member] == most]
        # Those that conflict with every other candidate can all join at once.
        for member in best if most == len(degrees) - 1 else best[:1]:
            clique, common = clique | 1 << member, common & near[member]
    return clique


def _bits(mask: int) -> Iterator[int]:
    """The places of a mask's set bits, highest first."""
    while mask:
        yield (top := mask.bit_length() - 1)
        mask ^= 1 << top
