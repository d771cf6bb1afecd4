"""The best split into groups, by the submask DP. It takes 3^n steps for n items."""

from collections.abc import Iterator


def worths(scores: list[list[int]]) -> list[int]:
    """worth[mask]: the scores of all the pairs within these items.

    >>> worths([[0, 5], [5, 0]])
    [0, 0, 0, 5]
    """
    worth = [0]
    for item, row in enumerate(scores):
        for mask in range(1 << item):
            worth.append(
                worth[mask] + sum(row[other] for other in range(item) if mask >> other & 1)
            )
    return worth


def first_groups(mask: int) -> Iterator[int]:
    """The submasks that hold its lowest item. Every split has exactly one of them.

    >>> list(first_groups(0b1110))
    [14, 10, 6, 2]
    """
    lowest = mask & -mask
    rest = others = mask ^ lowest
    while others:
        yield lowest | others
        others = (others - 1) & rest
    yield lowest


def table(worth: list[int]) -> list[int]:
    """best[mask]: the most that a split of these items is worth."""
    best = [0]
    for mask in range(1, len(worth)):
        best.append(max(worth[group] + best[mask ^ group] for group in first_groups(mask)))
    return best


def solve(scores: list[list[int]]) -> tuple[int, list[int]]:
    """The best total of the scores within groups, and the mask of each group.

    >>> solve([[0, -10, 20], [-10, 0, -100], [20, -100, 0]])
    (20, [5, 2])
    """
    worth = worths(scores)
    best = table(worth)
    groups, mask = [], len(best) - 1
    while mask:
        groups.append(
            next(g for g in first_groups(mask) if worth[g] + best[mask ^ g] == best[mask])
        )
        mask ^= groups[-1]
    return best[-1], groups
