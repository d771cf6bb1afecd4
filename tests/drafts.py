"""First drafts of seven problems, each in two styles, that leave their structure unsaid.

Each is a function of a `Draft`, a size and a random generator. A draft may be damaged: it then
drops some constraints, shrinks some big Ms and changes some numbers.
"""

import random
from itertools import combinations, pairwise, permutations

from ortools.sat.python import cp_model

STYLES = ("enforced", "big M")


class Draft:
    """A model that is built in one style, with a share of damage."""

    def __init__(self, style, seed, damage=0.0):
        self.m, self.is_big_m, self.damage = cp_model.CpModel(), style == "big M", damage
        self.rng, self.harm = random.Random(seed), random.Random(-seed)

    def is_hit(self):
        return self.harm.random() < self.damage

    def add(self, constraint):
        if not self.is_hit():
            self.m.add(constraint)

    def at_most_if(self, left, right, big_m, *literals):
        """`left <= right`, if all the literals are true."""
        if self.is_hit():
            return
        if self.is_hit():
            left, big_m = left + self.harm.choice((-1, 1)), self.harm.randint(1, big_m)
        if self.is_big_m:
            self.m.add(left <= right + big_m * sum(1 - literal for literal in literals))
        else:
            self.m.add(left <= right).only_enforce_if(literals)

    def one_hot(self, name, values):
        row = [self.m.new_bool_var(f"{name}[{value}]") for value in range(values)]
        self.add(sum(row) == 1)
        return row


def job_shop(draft, jobs, machines=None, longest=99, unit=1, horizon=None):
    m, rng, machines = draft.m, draft.rng, machines or max(jobs // 2 + 1, 1)
    lasts = [[unit * rng.randint(1, longest) for _ in range(machines)] for _ in range(jobs)]
    horizon = horizon or sum(map(sum, lasts))
    start = [
        [m.new_int_var(0, horizon, f"start[{j},{k}]") for k in range(machines)] for j in range(jobs)
    ]
    makespan = m.new_int_var(0, horizon, "makespan")
    for j in range(jobs):
        route = rng.sample(range(machines), machines)
        for one, other in pairwise(route):
            draft.add(start[j][one] + lasts[j][one] <= start[j][other])
        draft.add(start[j][route[-1]] + lasts[j][route[-1]] <= makespan)
    for k in range(machines):
        for i, j in combinations(range(jobs), 2):
            first = m.new_bool_var(f"first[{k},{i},{j}]")
            draft.at_most_if(start[i][k] + lasts[i][k], start[j][k], horizon, first)
            draft.at_most_if(start[j][k] + lasts[j][k], start[i][k], horizon, ~first)
    m.minimize(makespan)


def tour(draft, cities):
    m, rng, nodes = draft.m, draft.rng, range(cities)
    at = [complex(rng.randint(0, 999), rng.randint(0, 999)) for _ in nodes]
    goes = {(i, j): m.new_bool_var(f"goes[{i},{j}]") for i, j in permutations(nodes, 2)}
    rank = {i: m.new_int_var(1, cities - 1, f"rank[{i}]") for i in nodes[1:]}
    for i in nodes:
        draft.add(sum(goes[i, j] for j in nodes if j != i) == 1)
        draft.add(sum(goes[j, i] for j in nodes if j != i) == 1)
    for i, j in permutations(rank, 2):
        draft.at_most_if(rank[i] + 1, rank[j], cities, goes[i, j])
    m.minimize(sum(round(abs(at[i] - at[j])) * arc for (i, j), arc in goes.items()))


def strip_packing(draft, boxes, width=20, longest=10):
    m, rng = draft.m, draft.rng
    wide, high = ([rng.randint(1 + longest // 5, longest) for _ in range(boxes)] for _ in "wh")
    most = sum(high)
    x = [m.new_int_var(0, width - wide[i], f"x[{i}]") for i in range(boxes)]
    y = [m.new_int_var(0, most - high[i], f"y[{i}]") for i in range(boxes)]
    height = m.new_int_var(0, most, "height")
    for i in range(boxes):
        draft.add(y[i] + high[i] <= height)
    for i, j in combinations(range(boxes), 2):
        if draft.is_big_m:  # two booleans pick one of the four ways
            p, q = (m.new_bool_var(f"{name}[{i},{j}]") for name in "pq")
            ways = [(p, q), (p, ~q), (~p, q), (~p, ~q)]
        else:
            ways = [(m.new_bool_var(f"way[{i},{j},{way}]"),) for way in range(4)]
            m.add(sum(way for (way,) in ways) >= (0 if draft.is_hit() else 1))
        draft.at_most_if(x[i] + wide[i], x[j], width, *ways[0])
        draft.at_most_if(x[j] + wide[j], x[i], width, *ways[1])
        draft.at_most_if(y[i] + high[i], y[j], most, *ways[2])
        draft.at_most_if(y[j] + high[j], y[i], most, *ways[3])
    m.minimize(height)


def colouring(draft, vertices, colours=None):
    m, rng, colours = draft.m, draft.rng, colours or vertices // 3
    edges = [pair for pair in combinations(range(vertices), 2) if rng.random() < 0.5]
    if draft.is_big_m:
        has = [draft.one_hot(f"has[{v}]", colours) for v in range(vertices)]
        used = [m.new_bool_var(f"used[{c}]") for c in range(colours)]
        for c in range(colours):
            for u, v in edges:
                draft.add(has[u][c] + has[v][c] <= used[c])
        m.minimize(sum(used))
        return
    colour = [m.new_int_var(0, colours - 1, f"colour[{v}]") for v in range(vertices)]
    highest = m.new_int_var(0, colours - 1, "highest")
    for u, v in edges:
        draft.add(colour[u] != colour[v] + (1 if draft.is_hit() else 0))
    for own in colour:
        draft.add(own <= highest)
    m.minimize(highest + 1)


def grouping(draft, items, groups=None):
    m, rng, groups = draft.m, draft.rng, groups or items
    pairs = list(combinations(range(items), 2))
    if draft.is_big_m:
        sits = [draft.one_hot(f"sits[{i}]", groups) for i in range(items)]
    else:
        group = [m.new_int_var(0, groups - 1, f"group[{i}]") for i in range(items)]
    same = {(i, j): m.new_bool_var(f"same[{i},{j}]") for i, j in pairs}
    for i, j in pairs:
        if draft.is_big_m:
            for ours, theirs in zip(sits[i], sits[j], strict=True):
                draft.add(same[i, j] >= ours + theirs - 1)
                draft.add(same[i, j] <= 1 - ours + theirs)
            continue
        if not draft.is_hit():
            m.add(group[i] == group[j]).only_enforce_if(same[i, j])
        if not draft.is_hit():
            m.add(group[i] != group[j]).only_enforce_if(~same[i, j])
    m.maximize(sum(rng.randint(-100, 100) * same[pair] for pair in pairs))


def ordering(draft, items):
    m, rng = draft.m, draft.rng
    place = [m.new_int_var(0, items - 1, f"place[{i}]") for i in range(items)]
    gains = []
    for i, j in combinations(range(items), 2):
        first = m.new_bool_var(f"first[{i},{j}]")
        draft.at_most_if(place[i] + 1, place[j], items, first)
        draft.at_most_if(place[j] + 1, place[i], items, ~first)
        gains += [rng.randint(0, 100) * first, rng.randint(0, 100) * (1 - first)]
    m.maximize(sum(gains))


def bin_packing(draft, items, bins=None, room=100):
    m, rng, bins = draft.m, draft.rng, bins or items * 2 // 3
    weight = [rng.randint(room // 4, room * 2 // 3) for _ in range(items)]
    if draft.is_big_m:
        holds = [draft.one_hot(f"holds[{i}]", bins) for i in range(items)]
    else:
        holds = [[m.new_bool_var(f"holds[{i}][{b}]") for b in range(bins)] for i in range(items)]
        for i, row in enumerate(holds):
            own = m.new_int_var(0, bins - 1, f"bin[{i}]")
            for b, is_there in enumerate(row):
                m.add(own == b).only_enforce_if(is_there)
                if not draft.is_hit():
                    m.add(own != b).only_enforce_if(~is_there)
    used = [m.new_bool_var(f"used[{b}]") for b in range(bins)]
    for b in range(bins):
        own_room = room + (room // 2 if draft.is_hit() else 0)
        draft.add(sum(weight[i] * holds[i][b] for i in range(items)) <= own_room * used[b])
    m.minimize(sum(used))


# Each with the size at which OR-Tools as it comes is slow.
DRAFTS = {
    job_shop: 13,
    tour: 36,
    strip_packing: 14,
    colouring: 50,
    grouping: 16,
    ordering: 18,
    bin_packing: 40,
}


def drafted(problem, style, seed, *sizes, damage=0.0, **options):
    draft = Draft(style, seed, damage)
    problem(draft, *sizes, **options)
    return draft.m
