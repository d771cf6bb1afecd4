"""Small random models of orders and groups with side constraints, and near misses of them."""

from itertools import combinations, pairwise, permutations
from random import Random

from ortools.sat.python.cp_model import CpModel

from cpsolve.models.constraints import at_most, unequal
from cpsolve.models.data import Sum, single, total
from cpsolve.solvers import proto
from tests import canon


def some_of(rng, things, share=0.3):
    return [it for it in things if rng.random() < share]


def groups(rng):
    m, n, k = CpModel(), rng.randint(3, 5), rng.randint(2, 4)
    x = canon.labelled(m, n, k, rng.choice(["one-hot", "one-hot", "integers", "first"]))
    weights, gains = [rng.randint(0, 6) for _ in x], []
    loads = [sum(w * row[g] for w, row in zip(weights, x, strict=True)) for g in range(k)]
    label = [sum(g * flag for g, flag in enumerate(row)) for row in x]
    room, wanted = rng.randint(5, 14), some_of(rng, range(10)) or [0]
    if 0 in wanted or 1 in wanted:
        used, price = [m.new_bool_var(f"used[{g}]") for g in range(k)], rng.choice([-1, -1, -3, 1])
        slope = rng.choice([0, 0, 1])
        for load, flag in zip(loads, used, strict=True):
            m.add(load <= room * flag)
        gains += [(price - slope * g) * flag for g, flag in enumerate(used)]
        if 1 in wanted:
            m.add(sum(used) <= rng.randint(1, k))
        for one, other in pairwise(used) if rng.random() < 0.3 else ():
            m.add(one >= other)
    if 2 in wanted:
        top = m.new_int_var(0, rng.choice([30, 9]), "top")
        parts, sign = rng.choice([loads, loads, label]), rng.choice([1, 1, -1])
        if rng.random() < 0.5:
            (m.add_max_equality if sign > 0 else m.add_min_equality)(top, parts)
        for part in parts:
            m.add(sign * part <= sign * top)
        gains.append(-sign * top)
    for i, j in some_of(rng, combinations(range(n), 2)) if 3 in wanted else ():
        m.add(rng.choice([label[i] != label[j]] * 4 + [label[i] == label[j]]))
    for i, j in some_of(rng, combinations(range(n), 2), 0.7) if 4 in wanted else ():
        same = m.new_bool_var(f"same[{i},{j}]")
        m.add(label[i] == label[j]).only_enforce_if(same)
        m.add(label[i] != label[j]).only_enforce_if(~same)
        gains.append(rng.randint(-4, 4) * same)
    for g, load in enumerate(loads) if 5 in wanted else ():
        own, square = m.new_int_var(0, 30, f"load[{g}]"), m.new_int_var(0, 900, f"square[{g}]")
        m.add(own == load)
        m.add_multiplication_equality(square, own, own)
        gains.append(-square)
    for load in loads if 6 in wanted else ():
        m.add_linear_constraint(load, room // 4, room)
    for one, other in pairwise(loads) if 7 in wanted else ():
        m.add(one >= other)
    if 8 in wanted:
        m.add(label[0] == 0)
    for g in range(k) if 9 in wanted else ():
        m.add(sum(row[g] for row in x) <= 2)
    m.maximize(sum(gains))
    return m


def orders(rng):
    m, n = CpModel(), rng.randint(3, 5)
    style, wanted, gains = (
        rng.choice(["integers", "one-hot", "pairwise"]),
        some_of(rng, range(9)) or [0],
        [],
    )
    number = canon.placed(m, n, style)
    if style == "one-hot":
        sums, number = number, [m.new_int_var(0, n - 1, f"number[{it}]") for it in range(n)]
        for one, other in zip(sums, number, strict=True):
            m.add(one == other)
    place = who = number
    if rng.random() < 0.4:
        who = [m.new_int_var(0, n - 1, f"who[{it}]") for it in range(n)]
        m.add_inverse(place, who)
    pairs = list(permutations(range(n), 2))
    for i, j in some_of(rng, pairs, 0.15) if 0 in wanted else ():
        m.add(place[i] + rng.choice([1, 1, 1, 2, -1]) <= place[j])
    for i, j in some_of(rng, pairs) if 1 in wanted else ():
        flag = m.new_bool_var("")
        yes, no = rng.choice(
            [
                (place[i] < place[j], place[i] > place[j]),
                (place[i] + 1 == place[j], place[i] + 1 != place[j]),
            ]
        )
        m.add(yes).only_enforce_if(flag)
        if rng.random() < 0.8:
            m.add(no).only_enforce_if(~flag)
        gains.append(rng.randint(-5, 5) * flag)
    for i, j in some_of(rng, pairs) if 2 in wanted else ():
        far = m.new_int_var(0, n, "")
        m.add_abs_equality(far, place[i] - place[j])
        gains.append(rng.randint(-5, 5) * far)
    for i, j in some_of(rng, pairs) if 3 in wanted else ():
        m.add(place[i] + 1 != place[j])
    if 4 in wanted:
        gains += [rng.randint(-3, 3) * own for own in place]
        m.add(rng.choice(place) <= n - 2)
    costs = [(i, j, rng.randint(0, 9)) for i, j in some_of(rng, pairs, 0.85)]
    steps = [m.new_int_var(0, 9, "") for _ in range(n - 1)] if 5 in wanted else []
    for (one, other), cost in zip(pairwise(who), steps, strict=False):
        m.add_allowed_assignments([one, other, cost], costs or [(0, 1, 0)])
        gains.append(-cost)
    if steps and 6 in wanted:
        m.add(sum(at * cost for at, cost in enumerate(steps)) <= 4 * n)
    if 7 in wanted:
        m.add_automaton(
            who, 0, [0, 1], [(r, i, (2 * r + i * i) % 3) for r in range(3) for i in range(n)]
        )
    lengths, time = [rng.randint(1, 4) for _ in who], 0
    for own in who if 8 in wanted else ():
        length, late = m.new_int_var(0, 4, ""), m.new_int_var(0, 20, "")
        m.add_element(own, lengths, length)
        time += length
        m.add_max_equality(late, [0, time - 4])
        gains.append(-late)
    m.maximize(sum(gains))
    return m


def timing(rng, m, start, lengths, horizon):
    """What tasks earn by their times, and any precedences."""
    wanted, gains = some_of(rng, range(6)), []
    for own, length in zip(start, lengths, strict=True):
        due = rng.randint(2, horizon // 2)
        if 0 in wanted:
            late = m.new_int_var(0, horizon + 9, "")
            m.add_max_equality(late, [0, own + length - due]) if 5 in wanted else m.add(
                late >= own + length - due
            )
            gains.append(-rng.randint(1, 3) * late)
        if 1 in wanted:
            flag = m.new_bool_var("")
            m.add(own + length <= due).only_enforce_if(flag)
            m.add(own + length > due).only_enforce_if(~flag)
            gains.append(rng.randint(1, 9) * flag)
        if 2 in wanted:
            gains.append(-rng.randint(0, 3) * own)
    if 3 in wanted:
        top = m.new_int_var(-horizon, horizon + 9, "top")
        for own, length in zip(start, lengths, strict=True):
            m.add(top >= own + length - (rng.randint(0, 9) if 5 in wanted else 0))
        gains.append(-top)
    for i, j in some_of(rng, permutations(range(len(start)), 2), 0.1) if 4 in wanted else ():
        m.add(start[i] + lengths[i] + rng.choice([0, 0, 2]) <= start[j])
    return gains


def starts(rng, m, n, horizon):
    latest_release, slack = rng.choice([0, 8]), rng.choice([0, 0, horizon - 9])
    return [
        m.new_int_var(
            rng.randint(0, latest_release), horizon - rng.randint(0, slack), f"start[{it}]"
        )
        for it in range(n)
    ]


def machine(rng):
    m, n, scale = CpModel(), rng.randint(3, 5), rng.choice([1, 1, 1, 8000])
    lengths = [rng.randint(1, 5 * scale) for _ in range(n)]
    start = starts(rng, m, n, 40 * scale)
    gains, most_setup = timing(rng, m, start, lengths, 40 * scale), rng.choice([0, 1, 6])
    if rng.random() < 0.4:
        m.add_no_overlap(
            m.new_fixed_size_interval_var(*own, "") for own in zip(start, lengths, strict=True)
        )
    else:
        price = rng.choice([0, 0, 5])
        for i, j in combinations(range(n), 2):
            first = m.new_bool_var("")
            for a, b, flag in ((i, j, first), (j, i, ~first)):
                m.add(
                    start[a] + lengths[a] + rng.randint(0, most_setup) <= start[b]
                ).only_enforce_if(flag)
            gains.append(rng.randint(-price, price) * first)
    m.maximize(sum(gains))
    return m


def tour(rng):
    m, n = CpModel(), rng.randint(4, 6)
    time, share = starts(rng, m, n, 30), rng.choice([1, 0.8])
    goes = {
        pair: m.new_bool_var(f"goes{pair}")
        for pair in some_of(rng, permutations(range(n), 2), share)
    }
    gains, end = (
        timing(rng, m, time[1:], [1] * (n - 1), 30),
        m.new_int_var(0, rng.choice([25, 50]), "end"),
    )
    is_stated, returns, is_priced = (rng.random() < 0.6 for _ in range(3))
    if is_stated:
        m.add_circuit([(i, j, arc) for (i, j), arc in goes.items()] or [(0, 0, True)])
    for node in () if is_stated else range(n):
        for side in (0, 1):
            m.add_exactly_one(arc for ends, arc in goes.items() if ends[side] == node)
    for (i, j), arc in goes.items():
        far, later = rng.randint(1, 6), time[j] if j else end
        if (j or returns) and rng.random() < 0.5:
            m.add(later >= time[i] + far).only_enforce_if(arc)
        elif j or returns:
            m.add(later >= time[i] + far - 60 * (1 - arc))
        gains += [-far * arc] if is_priced else []
    m.maximize(sum(gains) - rng.choice([0, 1]) * end)
    return m


def sets(rng):
    m, n = CpModel(), rng.randint(3, 5)
    members = [rng.sample(range(n), rng.randint(1, 3)) for _ in range(2 * n + rng.randint(3, 5))]
    take, kinds = [m.new_bool_var("") for _ in members], rng.choice([(0,), (0, 1), (2,), (0, 1, 2)])
    for item in range(n):
        add = (m.add_exactly_one, m.add_at_most_one, m.add_bool_or)[rng.choice(kinds)]
        add([flag for flag, own in zip(take, members, strict=True) if item in own])
    if rng.random() < 0.4:
        m.add_linear_constraint(sum(take), rng.choice([0, 0, 2]), rng.randint(2, 3))
    m.maximize(sum(rng.randint(-9, rng.choice([0, 0, 0, 0, 0, 0, 0, 4])) * flag for flag in take))
    return m


def heavy(rng):
    m = CpModel()
    x = [m.new_int_var(0, rng.choice([1, 1, 1, 2]), "") for _ in range(rng.randint(8, 9))]
    weights = [
        rng.choice([1, 1, 1, -1]) * (rng.randint(1, 4) * 10**6 + rng.randint(0, 1)) for _ in x
    ]
    load, aim = (
        sum(w * own for w, own in zip(weights, x, strict=True)),
        sum(some_of(rng, weights, 0.5)),
    )
    m.add_linear_constraint(
        load, *rng.choice([(aim, aim), (-(10**9), aim), (aim, 10**9), (aim - 10**6, aim)])
    )
    for one, other in some_of(rng, combinations(x, 2), rng.choice([0, 0.1])):
        m.add(one + other <= 1)
    m.maximize(sum(rng.randint(-2, 6) * own for own in x))
    return m


def triangles(rng):
    n, (make, scores) = (
        rng.randint(4, 5),
        rng.choice([(canon.order, canon.order_input), (canon.grouping, canon.grouping_input)]),
    )
    return make({pair: rng.randint(-9, 9) for pair in scores(rng, n)[0]}, n, "triangles")


MAKERS = (groups, orders, machine, tour, sets, heavy, triangles)


def damaged(data, rng):
    """The model with one thing dropped, changed or added."""
    constraints, domains, objective = list(data.constraints), list(data.domains), data.objective
    place, variable = rng.randrange(len(constraints)), rng.randrange(len(domains))
    own, others = constraints[place], rng.sample(range(len(domains)), 3)
    match rng.randrange(6):
        case 0 if own.kind != "interval":
            del constraints[place]
        case 1 if own.kind == "linear":
            constraints[place] = own._replace(
                arguments=[own.arguments[0].times(1, rng.choice([-1, 1]))]
            )
        case 2 if own.kind == "linear" and own.variables:
            more = single(rng.choice(own.variables))
            constraints[place] = own._replace(arguments=[total([own.arguments[0], more])])
        case 3:
            quantity = Sum(tuple((rng.choice([-1, 1]), it) for it in others[: rng.randint(1, 3)]))
            constraints.insert(0, rng.choice([at_most, unequal])(quantity, rng.randint(0, 2)))
        case 4 if (
            len(domains[variable]) == 1 and domains[variable][0][1] - domains[variable][0][0] > 1
        ):
            [(low, high)] = domains[variable]
            domains[variable] = rng.choice([((low + 1, high),), ((low, low), (low + 2, high))])
        case _:
            objective = total([objective, single(variable).times(rng.choice([-2, 1]))])
    return data._replace(constraints=constraints, domains=domains, objective=objective)


def lookalike(maker, seed):
    """One model in two is damaged, once or twice."""
    rng = Random(seed)
    data = proto.read(maker(rng))
    for _ in range(rng.choice([0, 0, 1, 2])) if data.constraints else ():
        data = damaged(data, rng) if data.constraints else data
    return data
