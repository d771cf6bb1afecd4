"""The gallery's problems as a textbook solves them. Each `slip` is one of the usual mistakes."""

from collections import Counter
from functools import cache
from itertools import islice
from math import inf
from unittest import mock

from bitmask import plugs
from tests import numpy_canon

MOD = 10**9 + 7


def matrix(text):
    return [list(map(int, line.split())) for line in text.splitlines()[1:]]


def graph(text):
    """Each vertex's weight, and its mask of neighbours."""
    header, *lines = map(str.split, text.splitlines())
    weights, near = [1] * int(header[2]), [0] * int(header[2])
    for *kind, a, b in lines:
        if kind == ["n"]:
            weights[int(a) - 1] = int(b)
        else:
            near[int(a) - 1] |= 1 << int(b) - 1
            near[int(b) - 1] |= 1 << int(a) - 1
    return weights, near


def in_32_bits(number):
    return (number + 2**31) % 2**32 - 2**31


def tsp(text, slip=""):
    costs, memo = matrix(text), {}
    never = {"small infinity": 10**6, "overflow": 2**31 - 1}.get(slip, 10**9)
    fitted, everywhere = in_32_bits if slip == "overflow" else int, 2 ** len(costs) - 1

    def rest(here, seen):
        if seen == everywhere:
            return costs[here][0] or (0 if slip == "no road home" else never)
        if (here, seen) not in memo:
            onward = [it for it, cost in enumerate(costs[here]) if cost and not seen >> it & 1]
            ways = [fitted(costs[here][it] + rest(it, seen | 1 << it)) for it in onward]
            # A dead end leaves the memo at 0, which is then taken for the answer.
            memo[here, seen] = min([never, *ways]) if ways or slip != "memo" else 0
        return memo[here, seen]

    return rest(0, 1)


def assignment(text, slip=""):
    costs = matrix(text)

    @cache
    def rest(taken):
        if (person := taken.bit_count()) == len(costs):
            return 0
        free = sorted((cost, job) for job, cost in enumerate(costs[person]) if not taken >> job & 1)
        ways = [
            cost + rest(taken | 1 << job) for cost, job in free[: 1 if slip == "greedy" else None]
        ]
        return min([10_001 if slip == "small infinity" else inf, *ways])

    return rest(0)


def matchings(text, slip=""):
    suits = matrix(text)

    @cache
    def rest(taken):
        if (man := taken.bit_count()) == len(suits):
            return 1
        free = [it for it, suited in enumerate(suits[man]) if suited and not taken >> it & 1]
        return sum(rest(taken | 1 << it) for it in free) or (-1 if slip == "memo" else 0)

    return rest(0) if slip == "no modulus" else rest(0) % MOD


def dominoes(text, slip=""):
    rows, columns = map(int, text.split())
    ways = {0: 1}
    for cell in range(rows * columns):
        bit, onward = 1 << cell % rows, {}
        for mask, count in ways.items():
            upright = not mask & 3 * bit and (cell % rows < rows - 1 or slip == "wraps")
            below = 2 * bit % (2**rows - 1 if rows > 1 else 4)
            for after in [mask ^ bit, *[mask | below] * upright]:
                onward[after] = onward.get(after, 0) + count
        ways = onward
    return ways.get(0, 0) if slip == "no modulus" else ways.get(0, 0) % MOD


def lights_out(text, slip=""):
    rows, best = [int("".join(map(str, row)), 2) for row in matrix(text)], inf
    for first in range(1 if slip == "first row" else 2 ** len(rows)):
        above, pressed, presses = 0, first, 0
        for row in rows:
            presses += pressed.bit_count()
            lit = row ^ above ^ pressed ^ pressed << 1 ^ pressed >> 1
            above, pressed = pressed, lit % 2 ** len(rows)
        if not pressed:
            best = min(best, presses)
    return best if best < inf else 10**9 if slip == "prints infinity" else -1


def independent_set(text, slip=""):
    weights, near = graph(text)

    @cache
    def best(left):
        if not left:
            return 0
        vertex = left.bit_length() - 1
        taken = weights[vertex] + best(left & ~near[vertex] & ~(1 << vertex))
        return taken if slip == "greedy" else max(taken, best(left ^ 1 << vertex))

    return (in_32_bits if slip == "overflow" else int)(best(2 ** len(weights) - 1))


def dominating_set(text, slip=""):
    sees = [mask | 1 << vertex for vertex, mask in enumerate(graph(text)[1])]

    @cache
    def fewest(unseen):
        if not unseen:
            return 0
        guards = [it for it in sees if it & unseen & -unseen]
        if slip == "greedy":
            guards = [max(sees, key=lambda it: (it & unseen).bit_count())]
        return 1 + min(fewest(unseen & ~it) for it in guards)

    lonely = sum(it for it in sees if it.bit_count() == 1) * (slip == "lone vertices")
    return fewest(2 ** len(sees) - 1 - lonely)


def grid_tours(text, slip=""):
    free = [[symbol == "." for symbol in row] for row in text.split()[2:]]
    if slip == "closes in the corner":
        return plugs.count(free) if free[-1][-1] else 0
    if slip == "many loops":
        through = plugs.through
        with mock.patch.object(plugs, "through", lambda mask, c, _: through(mask, c, True)):
            return plugs.count(free)
    return plugs.count(free)


def routes(text, slip=""):
    (size, _), *flights = (tuple(map(int, line.split())) for line in text.splitlines())
    between = Counter(set(flights) if slip == "one flight" else flights)
    ways = {(2, 1): 1}
    for step in range(2, size + 1):
        onward = Counter()
        for (seen, here), count in ways.items():
            for city in range(2, size) if step < size else [size]:
                if not seen >> city & 1 and (here, city) in between:
                    onward[seen | 1 << city, city] += count * between[here, city]
        ways = onward
    return sum(ways.values()) if slip == "no modulus" else sum(ways.values()) % MOD


def colouring(text, slip=""):
    """The output. Each mask of vertices is split into the fewest independent sets."""
    (size, _), *edges = (map(int, line.split()) for line in text.splitlines())
    near = [0] * size
    for a, b in edges:
        near[a - 1] |= 1 << b - 1
        near[b - 1] |= 1 << a - 1

    def maximal(free):
        if not free:
            yield 0
            return
        vertex = (free & -free).bit_length() - 1
        yield from (rest | 1 << vertex for rest in maximal(free & ~near[vertex] & ~(1 << vertex)))
        if free & near[vertex] and slip != "greedy":
            yield from maximal(free ^ 1 << vertex)

    @cache
    def classes(left):
        if not left:
            return []
        low = left & -left
        own = (low | rest for rest in maximal(left & ~near[low.bit_length() - 1] & ~low))
        return min(([mask, *classes(left ^ mask)] for mask in own), key=len)

    found = classes(2**size - 1)
    first = 0 if slip == "from zero" else 1
    colours = [next(c for c, mask in enumerate(found, first) if mask >> v & 1) for v in range(size)]
    return f"{len(found)}\n{' '.join(map(str, colours))}\n"


def sudoku(text, slip=""):
    """The output. Each row, column and box keeps a mask of the digits that it has."""
    grid, used = list(map(int, text.split())), [0] * 27

    def units(cell):
        box = [18 + cell // 27 * 3 + cell % 9 // 3]
        return [cell // 9, 9 + cell % 9, *([] if slip == "no boxes" else box)]

    def toggle(cell):
        for unit in units(cell):
            used[unit] ^= 1 << grid[cell]

    def options(cell):
        return [d for d in range(1, 10) if not any(used[unit] >> d & 1 for unit in units(cell))]

    def filled(blanks):
        if not blanks:
            yield " ".join(map(str, grid)) + "\n"
            return
        cell = min(blanks, key=lambda blank: len(options(blank)))
        for digit in options(cell):
            grid[cell] = digit
            toggle(cell)
            yield from filled([blank for blank in blanks if blank != cell])
            toggle(cell)

    for cell in filter(grid.__getitem__, range(81)):
        toggle(cell)
    solutions = filled([cell for cell in range(81) if not grid[cell]])
    return "".join(islice(solutions, 2 if slip == "prints all" else 1))


def lift_rides(text, slip=""):
    _, limit, *weights = map(int, text.split())
    if slip == "first fit":
        loads = []
        for weight in sorted(weights, reverse=True):
            ride = next((at for at, load in enumerate(loads) if load + weight <= limit), len(loads))
            loads[ride : ride + 1] = [sum(loads[ride : ride + 1]) + weight]
        return len(loads)
    return int(numpy_canon.lift(weights, limit - 1 if slip == "never full" else limit))


def grouping(text, slip=""):
    scores = matrix(text)
    pairs = {(i, j): row[j] for i, row in enumerate(scores) for j in range(i + 1, len(row))}
    if slip == "positive pairs":
        return sum(max(score, 0) for score in pairs.values())
    best = int(numpy_canon.grouping(pairs, len(scores)))
    return in_32_bits(best) if slip == "overflow" else best
