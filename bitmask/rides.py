"""The fewest lift rides, by a DP over masks. Bit `person` is set once they have gone up."""

Progress = tuple[int, int]  # the rides so far, and the load of the last


def boarded(progress: Progress, weight: int, limit: int) -> Progress:
    """One more person gets into the last ride, or if it has no room, into a new one.

    >>> boarded((1, 6), 4, 10), boarded((1, 6), 5, 10)
    ((1, 10), (2, 5))
    """
    rides, load = progress
    return (rides, load + weight) if load + weight <= limit else (rides + 1, weight)


def table(weights: list[int], limit: int) -> list[Progress]:
    """best[mask]: the fewest rides for these people, and then the lightest last ride."""
    best = [(1, 0)]
    for mask in range(1, 1 << len(weights)):
        lasts = (person for person in range(len(weights)) if mask >> person & 1)
        best.append(min(boarded(best[mask ^ 1 << last], weights[last], limit) for last in lasts))
    return best


def solve(weights: list[int], limit: int) -> list[list[int]]:
    """The people of each ride, in a plan with the fewest. Nobody may be over the limit.

    >>> solve([4, 8, 6, 1], 10)
    [[0, 2], [1, 3]]
    """
    best = table(weights, limit)
    mask = len(best) - 1
    rides: list[list[int]] = [[] for _ in range(best[mask][0])]
    while mask:
        last = next(
            person
            for person, weight in enumerate(weights)
            if mask >> person & 1 and boarded(best[mask ^ 1 << person], weight, limit) == best[mask]
        )
        rides[best[mask][0] - 1].append(last)
        mask ^= 1 << last
    return sorted(rides)
