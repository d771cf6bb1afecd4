"""Models with known answers, for the derived methods' tests and benchmarks."""

import random
from collections import defaultdict
from itertools import product

from ortools.sat.python import cp_model

from cpsolve.solvers import proto

STEPS = {
    "squares": [(0, 1), (1, 0)],
    "seatings": [(0, 1), (1, 1), (1, -1)],
    "kings": [(0, 1), (1, 0), (1, 1), (1, -1)],
    "knights": [(1, 2), (2, 1), (1, -2), (2, -1)],
}
COUNTS = {
    ("squares", 12): 162481813349792588536582997,
    ("squares", 16): 18396766424410124752958806046933947217821482942,
    ("seatings", 14): 3758866349549535184419575245899295,
    ("kings", 12): 69645620389200894313,
    ("knights", 8): 101693175442,
    ("dominoes", 12): 53060477521960000,
    ("dominating", 10): 48225130114674924906540348115,
    ("permutations", 18): 6402373705728000,
    ("queens", 12): 14200,
}


def groups(kind, rows, columns=None, gone=()):
    """The variables, and for each constraint its name in CP-SAT and its variables."""
    cells = [it for it in product(range(rows), range(columns or rows)) if it not in gone]
    inside = set(cells)

    def apart(steps):
        pairs = (((r, c), (r + down, c + right)) for r, c in cells for down, right in steps)
        return [it for it in pairs if it[1] in inside]

    if kind in STEPS:
        return cells, [("at_most_one", pair) for pair in apart(STEPS[kind])]
    near = defaultdict(list)
    if kind == "dominoes":
        for pair in apart(STEPS["squares"]):
            near[pair[0]].append(pair)
            near[pair[1]].append(pair)
        return apart(STEPS["squares"]), [("exactly_one", near[it]) for it in cells]
    if kind == "dominating":
        for one, other in apart([(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]):
            near[one].append(other)
        return cells, [("bool_or", it) for it in near.values()]
    for r, c in cells:
        for line in [(0, r), (1, c), (2, r + c), (3, r - c)][: 4 if kind == "queens" else 2]:
            near[line].append((r, c))
    return cells, [
        ("at_most_one" if way > 1 else "exactly_one", it) for (way, _), it in near.items()
    ]


def model(kind, rows, columns=None, gone=()):
    m = cp_model.CpModel()
    keys, limits = groups(kind, rows, columns, gone)
    x = {key: m.new_bool_var(str(key)) for key in keys}
    for name, own in limits:
        getattr(m, f"add_{name}")([x[it] for it in own])
    return m, x


def shuffled(pair, seed=1):
    """The model with its variables and constraints in a random order, and with no names."""
    rng, (old, choices), m = random.Random(seed), pair, cp_model.CpModel()
    system = proto.read(old)
    x = [m.new_bool_var("") for _ in system.domains]
    rng.shuffle(x)

    def literal(plain):
        [(sign, index)] = plain.terms
        return x[index] if sign > 0 else ~x[index]

    def expression(plain):
        return sum(a * x[it] for a, it in plain.terms) + plain.constant

    for it in rng.sample(system.constraints, len(system.constraints)):
        added = getattr(m, f"add_{it.kind}")(list(map(literal, it.arguments)))
        added.only_enforce_if(list(map(literal, it.when)))
    m.maximize(expression(system.objective))
    return m, {key: expression(proto.as_sum(it)) for key, it in choices.items()}
