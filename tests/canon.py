"""Plain models of the textbook bitmask problems, as people write them, from seeded inputs.

Each `*_input` function makes an input, and the function of the same name its model.
"""

from itertools import combinations, pairwise, permutations, product

from ortools.sat.python.cp_model import CpModel

from cpsolve.derive.dp import Dp
from cpsolve.models import evaluate
from cpsolve.models.data import single
from cpsolve.solvers import proto


def labelled(m, items, labels, style):
    """For each item a boolean for each label. "first" is with the usual symmetry breaking."""
    widths = [min(item + 1, labels) if style == "first" else labels for item in range(items)]
    x = [[m.new_bool_var(f"x[{i},{g}]") for g in range(own)] for i, own in enumerate(widths)]
    for item, row in enumerate(x):
        if style == "integers":
            label = m.new_int_var(0, labels - 1, f"label[{item}]")
            for value, flag in enumerate(row):
                m.add(label == value).only_enforce_if(flag)
                m.add(label != value).only_enforce_if(~flag)
        else:
            m.add_exactly_one(row)
    return [row + [0] * (labels - len(row)) for row in x]


def placed(m, items, style):
    """Each item's place."""
    if style == "one-hot":
        at = [[m.new_bool_var(f"at[{i},{p}]") for p in range(items)] for i in range(items)]
        for line in (*at, *zip(*at, strict=True)):
            m.add_exactly_one(line)
        return [sum(p * flag for p, flag in enumerate(row)) for row in at]
    place = [m.new_int_var(0, items - 1, f"place[{i}]") for i in range(items)]
    if style == "pairwise":
        for one, other in combinations(place, 2):
            m.add(one != other)
    else:
        m.add_all_different(place)
    return place


def lift_input(rng, n):
    return [rng.randint(10**8, 6 * 10**8) for _ in range(n)], 10**9


def lift(weights, limit, style="one-hot", conflicts=(), most=None):
    m, n = CpModel(), len(weights)
    x, used = labelled(m, n, n, style), [m.new_bool_var(f"used[{r}]") for r in range(n)]
    for r in range(n):
        m.add(sum(w * row[r] for w, row in zip(weights, x, strict=True)) <= limit * used[r])
        for i, j in conflicts:
            m.add(x[i][r] + x[j][r] <= 1)
    for one, other in pairwise(used) if style == "first" else ():
        m.add(one >= other)
    if most:
        m.add(sum(used) <= most)
    m.minimize(sum(used))
    return m


def grouping_input(rng, n):
    return ({pair: rng.randint(-(10**9), 10**9) for pair in combinations(range(n), 2)}, n)


def grouping(scores, n, style="integers", groups=None):
    m, groups = CpModel(), groups or n
    if style == "subsets":
        sets = [own for size in range(1, n + 1) for own in combinations(range(n), size)]
        x = {own: m.new_bool_var(f"group{list(own)}") for own in sets}
        for item in range(n):
            m.add_exactly_one(flag for own, flag in x.items() if item in own)
        if groups < n:
            m.add(sum(x.values()) <= groups)
        m.maximize(sum(sum(map(scores.get, combinations(own, 2))) * x[own] for own in sets))
        return m
    same = {(i, j): m.new_bool_var(f"same[{i},{j}]") for i, j in scores}
    if style == "triangles":
        for triple in combinations(range(n), 3):
            sides = [same[pair] for pair in combinations(triple, 2)]
            for side in sides:
                m.add(sum(sides) - 2 * side <= 1)
    elif style == "integers":
        group = [m.new_int_var(0, groups - 1, f"group[{i}]") for i in range(n)]
        for (i, j), flag in same.items():
            m.add(group[i] == group[j]).only_enforce_if(flag)
            m.add(group[i] != group[j]).only_enforce_if(~flag)
    else:
        x = labelled(m, n, groups, style)
        for ((i, j), flag), g in product(same.items(), range(groups)):
            m.add(flag >= x[i][g] + x[j][g] - 1)
            m.add(flag <= 1 - x[i][g] + x[j][g])
    m.maximize(sum(scores[pair] * flag for pair, flag in same.items()))
    return m


def machines_input(rng, n):
    return [rng.randint(10**5, 10**6) for _ in range(n)], 5


def machines(lengths, count, style="one-hot"):
    m = CpModel()
    x, span = labelled(m, len(lengths), count, style), m.new_int_var(0, sum(lengths), "makespan")
    loads = [sum(p * row[k] for p, row in zip(lengths, x, strict=True)) for k in range(count)]
    if style == "sorted":
        m.add_max_equality(span, loads)
        for one, other in pairwise(loads):
            m.add(one >= other)
    else:
        for load in loads:
            m.add(load <= span)
    m.minimize(span)
    return m


def tardiness_input(rng, n):
    lengths = [rng.randint(1, 100) for _ in range(n)]
    dues = [rng.randint(0, sum(lengths) * 2 // 3) for _ in range(n)]
    return lengths, dues, [rng.randint(1, 10) for _ in range(n)]


def tardiness(lengths, dues, weights, style="intervals", releases=None, setups=None, before=()):
    m, n = CpModel(), len(lengths)
    releases = releases or [0] * n
    horizon = sum(lengths) + max(releases) + (n * max(setups.values()) if setups else 0)
    start = [m.new_int_var(releases[i], horizon, f"start[{i}]") for i in range(n)]
    late = [m.new_int_var(0, 2 * horizon, f"late[{i}]") for i in range(n)]
    if style == "intervals":
        end = [m.new_int_var(0, horizon, f"end[{i}]") for i in range(n)]
        m.add_no_overlap(
            m.new_interval_var(*own, "") for own in zip(start, lengths, end, strict=True)
        )
        for i in range(n):
            m.add_max_equality(late[i], [0, end[i] - dues[i]])
    else:
        for i, j in combinations(range(n), 2):
            first, setup = m.new_bool_var(f"first[{i},{j}]"), setups or {(i, j): 0, (j, i): 0}
            m.add(start[i] + lengths[i] + setup[i, j] <= start[j] + 3 * horizon * (1 - first))
            m.add(start[j] + lengths[j] + setup[j, i] <= start[i] + 3 * horizon * first)
        for i in range(n):
            m.add(late[i] >= start[i] + lengths[i] - dues[i])
    for i, j in before:
        m.add(start[i] + lengths[i] <= start[j])
    m.minimize(sum(w * own for w, own in zip(weights, late, strict=True)))
    return m


def windows_input(rng, n, width=120):
    at = [complex(rng.randint(0, 50), rng.randint(0, 50)) for _ in range(n)]
    far = [[int(abs(a - b)) + 1 for b in at] for a in at]
    spans, time = {0: (0, 0)}, 0
    for last, city in pairwise([0, *rng.sample(range(1, n), n - 1)]):
        time += far[last][city]
        spans[city] = max(time - rng.randint(0, width), 0), time + rng.randint(0, width)
    return far, [spans[city] for city in range(n)]


def windows(far, spans, style="circuit"):
    m, n = CpModel(), len(far)
    goes = {(i, j): m.new_bool_var(f"goes[{i},{j}]") for i, j in permutations(range(n), 2)}
    time = [m.new_int_var(*span, f"time[{i}]") for i, span in enumerate(spans)]
    big = max(end for _, end in spans) + max(map(max, far))
    if style == "circuit":
        m.add_circuit((i, j, arc) for (i, j), arc in goes.items())
    for city in range(n) if style != "circuit" else ():
        m.add(sum(goes[city, j] for j in range(n) if j != city) == 1)
        m.add(sum(goes[i, city] for i in range(n) if i != city) == 1)
    for (i, j), arc in goes.items():
        if j and style == "circuit":
            m.add(time[j] >= time[i] + far[i][j]).only_enforce_if(arc)
        elif j:
            m.add(time[j] >= time[i] + far[i][j] - big * (1 - arc))
    m.minimize(sum(far[i][j] * arc for (i, j), arc in goes.items()))
    return m


def order_input(rng, n):
    return ({pair: rng.randint(0, 100) for pair in permutations(range(n), 2)}, n)


def order(scores, n, style="integers"):
    m = CpModel()
    first = {(i, j): m.new_bool_var(f"first[{i},{j}]") for i, j in combinations(range(n), 2)}
    if style == "triangles":
        for i, j, k in combinations(range(n), 3):
            m.add_linear_constraint(first[i, j] + first[j, k] - first[i, k], 0, 1)
    else:
        place = placed(m, n, style)
        for (i, j), flag in first.items():
            m.add(place[i] < place[j]).only_enforce_if(flag)
            m.add(place[i] > place[j]).only_enforce_if(~flag)
    m.maximize(sum(scores[i, j] * it + scores[j, i] * (1 - it) for (i, j), it in first.items()))
    return m


def extensions_input(rng, n):
    hidden = rng.sample(range(n), n)
    return rng.sample(list(combinations(hidden, 2)), n // 3), n


def extensions(pairs, n, style="integers"):
    m = CpModel()
    place = placed(m, n, style)
    for i, j in pairs:
        m.add(place[i] < place[j])
    return m


def knapsack_input(rng, n):
    weights = [rng.randint(1, 10**7) for _ in range(n)]
    return weights, [rng.randint(1, 1000) for _ in range(n)], sum(weights) // 2


def knapsack(weights, values, room, conflicts=()):
    m = CpModel()
    take = [m.new_bool_var(f"take[{i}]") for i in range(len(weights))]
    m.add(sum(w * own for w, own in zip(weights, take, strict=True)) <= room)
    for i, j in conflicts:
        m.add_at_most_one(take[i], take[j])
    m.maximize(sum(v * own for v, own in zip(values, take, strict=True)))
    return m


def sums_input(rng, n):
    numbers = [rng.randint(1, 5 * 10**7) for _ in range(n)]
    return numbers, sum(rng.sample(numbers, n // 2))


def sums(numbers, target):
    m = CpModel()
    m.add(sum(a * m.new_bool_var(f"take[{i}]") for i, a in enumerate(numbers)) == target)
    return m


def path_input(rng, n):
    return ([[rng.randint(1, 10**4) for _ in range(n)] for _ in range(n)],)


def path(far, style="tables"):
    m, n = CpModel(), len(far)
    city = [m.new_int_var(0, n - 1, f"city[{p}]") for p in range(n)]
    cost = [m.new_int_var(0, max(map(max, far)), f"cost[{p}]") for p in range(n - 1)]
    m.add_all_different(city)
    rows = [(i, j, far[i][j]) for i, j in permutations(range(n), 2)]
    for p in range(n - 1):
        if style == "tables":
            m.add_allowed_assignments([city[p], city[p + 1], cost[p]], rows)
        else:
            index = m.new_int_var(0, n * n - 1, f"index[{p}]")
            m.add(index == n * city[p] + city[p + 1])
            m.add_element(index, [own for row in far for own in row], cost[p])
    m.minimize(sum(cost))
    return m


def cover_input(rng, n):
    sets = [rng.sample(range(n), rng.randint(1, max(n // 4, 3))) for _ in range(10 * n)]
    return sets, [rng.randint(10, 100) * len(own) for own in sets], n


def cover(sets, costs, n):
    m = CpModel()
    take = [m.new_bool_var(f"take[{s}]") for s in range(len(sets))]
    for item in range(n):
        m.add_bool_or(flag for flag, own in zip(take, sets, strict=True) if item in own)
    m.minimize(sum(c * flag for c, flag in zip(costs, take, strict=True)))
    return m


def colourings_input(rng, n):
    return [pair for pair in combinations(range(n), 2) if rng.random() < 0.4], n, 7


def colourings(edges, n, colours, style="integers"):
    m = CpModel()
    if style == "integers":
        colour = [m.new_int_var(0, colours - 1, f"colour[{v}]") for v in range(n)]
        for u, v in edges:
            m.add(colour[u] != colour[v])
        return m
    x = labelled(m, n, colours, style)
    for (u, v), c in product(edges, range(colours)):
        m.add(x[u][c] + x[v][c] <= 1)
    return m


# Each with its input, the judge's size, and its other styles.
CANON = {
    lift: (lift_input, 20, ("integers", "first")),
    grouping: (grouping_input, 16, ("one-hot", "first", "subsets", "triangles")),
    machines: (machines_input, 16, ("integers", "first", "sorted")),
    tardiness: (tardiness_input, 20, ("big M",)),
    windows: (windows_input, 40, ("big M",)),
    order: (order_input, 20, ("one-hot", "pairwise", "triangles")),
    extensions: (extensions_input, 20, ("one-hot", "pairwise")),
    knapsack: (knapsack_input, 100, ()),
    sums: (sums_input, 40, ()),
    path: (path_input, 16, ("element",)),
    cover: (cover_input, 20, ()),
    colourings: (colourings_input, 16, ("one-hot",)),
}


def derived(m):
    """The optimum by the derived DP, or with no objective the count; and its trace."""
    data = proto.read(m)
    if not data.has_objective:
        return Dp(data, list(map(single, range(len(data.domains)))), False).count(False)
    values, trace = Dp(data, None, True).best()
    assert values is None or evaluate.violation(data, values) is None
    return values and data.objective.value(values), trace
