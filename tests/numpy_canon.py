"""The textbook DP of each problem of `canon`, in NumPy. Each takes the same input as its model."""

from math import perm

import numpy as np

NEVER = 1 << 60


def subset_sums(weights):
    sums = np.zeros(1, dtype=np.int64)
    for weight in weights:
        sums = np.concatenate([sums, sums + weight])
    return sums


def by_size(n):
    """Each item, with the masks of one size that lack it, from the smallest masks up."""
    masks = np.arange(1 << n)
    sizes = np.bitwise_count(masks)
    for size in range(n):
        layer = masks[sizes == size]
        for item in range(n):
            yield item, layer[layer >> item & 1 == 0]


def splits(n):
    """From the highest item down: each set whose lowest it is, as its first group and the rest."""
    groups = rests = np.zeros(1, dtype=np.int64)
    for item in reversed(range(n)):
        yield groups | 1 << item, rests
        if item:
            groups = np.concatenate([groups, groups | 1 << item, groups])
            rests = np.concatenate([rests, rests, rests | 1 << item])


def start(n, first, rest=NEVER):
    table = np.full(1 << n, rest)
    table[0] = first
    return table


def lift(weights, limit):
    best = start(len(weights), limit + 1)
    for item, masks in by_size(len(weights)):
        rides, load = np.divmod(best[masks], limit + 1)
        fits = load + weights[item] <= limit
        after = np.where(fits, best[masks], (rides + 1) * (limit + 1)) + weights[item]
        best[masks | 1 << item] = np.minimum(best[masks | 1 << item], after)
    return best[-1] // (limit + 1)


def grouping(scores, n):
    worth, best = np.zeros(1, dtype=np.int64), start(n, 0, -NEVER)
    for item in range(n):
        worth = np.concatenate([worth, worth + subset_sums(scores[i, item] for i in range(item))])
    for groups, rests in splits(n):
        np.maximum.at(best, groups | rests, worth[groups] + best[rests])
    return best[-1]


def machines(lengths, count):
    loads = best = subset_sums(lengths)
    pairs = list(splits(len(lengths)))
    for _ in range(count - 1):
        before, best = best, best.copy()
        for groups, rests in pairs:
            np.minimum.at(best, groups | rests, np.maximum(loads[groups], before[rests]))
    return best[-1]


def tardiness(lengths, dues, weights):
    time, best = subset_sums(lengths), start(len(lengths), 0)
    for item, masks in by_size(len(lengths)):
        after = masks | 1 << item
        cost = best[masks] + weights[item] * np.maximum(time[after] - dues[item], 0)
        best[after] = np.minimum(best[after], cost)
    return best[-1]


def windows(far, spans):
    n, far, (opens, closes) = len(far), np.array(far), np.array(spans).T
    mask, (last, time, cost), bits = (
        np.ones(1, dtype=int),
        np.zeros((3, 1), dtype=int),
        1 << np.arange(n),
    )
    for _ in range(n - 1):
        at, city = np.nonzero(mask[:, None] & bits == 0)
        leg = far[last[at], city]
        mask, last, time, cost = (
            mask[at] | bits[city],
            city,
            np.maximum(time[at] + leg, opens[city]),
            cost[at] + leg,
        )
        is_late = (time[:, None] + far[last] > closes) & (mask[:, None] & bits == 0)
        rows = np.stack([mask, last, time, cost])[:, (time <= closes[last]) & ~is_late.any(axis=1)]
        rows = rows[:, np.lexsort(rows[::-1])]
        lowered = rows[3] - (np.diff(rows[:2], prepend=-1) != 0).any(axis=0).cumsum() * 10**9
        mask, last, time, cost = rows[:, np.diff(np.minimum.accumulate(lowered), prepend=NEVER) < 0]
    return (cost + far[last, 0]).min()


def order(scores, n):
    best, half = start(n, 0, -NEVER), n // 2
    columns = [[scores.get((i, j), 0) for i in range(n)] for j in range(n)]
    tables = [(subset_sums(own[:half]), subset_sums(own[half:])) for own in columns]
    for item, masks in by_size(n):
        gain = tables[item][0][masks & (1 << half) - 1] + tables[item][1][masks >> half]
        best[masks | 1 << item] = np.maximum(best[masks | 1 << item], best[masks] + gain)
    return best[-1]


def extensions(pairs, n):
    ways, needs = start(n, 1, 0), [sum(1 << i for i, j in pairs if j == item) for item in range(n)]
    for item, masks in by_size(n):
        ready = masks[masks & needs[item] == needs[item]]
        ways[ready | 1 << item] += ways[ready]
    return ways[-1]


def knapsack(weights, values, room):
    pairs = np.zeros((2, 1), dtype=np.int64)
    for item in zip(weights, values, strict=True):
        pairs = np.hstack([pairs, (pairs + np.array(item)[:, None])[:, pairs[0] + item[0] <= room]])
        pairs = pairs[:, pairs[0].argsort(kind="stable")]
        pairs = pairs[:, np.diff(np.maximum.accumulate(pairs[1]), prepend=-1) > 0]
    return pairs[1, -1]


def sums(numbers, target):
    one, other = (np.sort(subset_sums(numbers[half::2])) for half in (0, 1))
    return (other.searchsorted(target - one, "right") - other.searchsorted(target - one)).sum()


def path(far):
    n, far = len(far), np.array(far)
    best = np.full((1 << n, n), NEVER)
    best[1 << np.arange(n), np.arange(n)] = 0
    for city, masks in by_size(n):
        if masks[0]:
            best[masks | 1 << city, city] = (best[masks] + far[:, city]).min(axis=1)
    return best[-1].min()


def cover(sets, costs, n):
    best, masks = start(n, 0), np.arange(1 << n)
    for own, cost in zip(sets, costs, strict=True):
        np.minimum(best, best[masks & ~sum(1 << item for item in own)] + cost, out=best)
    return best[-1]


def colourings(edges, n, colours):
    masks, ways, total = np.arange(1 << n), start(n, 1, 0), 0
    is_free = np.ones(1 << n, dtype=bool)
    for u, v in edges:
        is_free &= masks >> u & masks >> v & 1 == 0
    pairs = [(groups[is_free[groups]], rests[is_free[groups]]) for groups, rests in splits(n)]
    for used in range(1, colours + 1):
        before, ways = ways, np.zeros_like(ways)
        for groups, rests in pairs:
            np.add.at(ways, groups | rests, before[rests])
        total += int(ways[-1]) * perm(colours, used)
    return total
