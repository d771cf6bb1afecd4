"""Seeded tiny models, aimed at where CP-SAT goes wrong, and the default path held to enumeration.

They have huge coefficients, holes, negative values, and variables twice in one constraint.
"""

import random

from ortools.sat.python import cp_model

import cpsolve
from cpsolve.solvers import proto
from tests import wild_models

MOST_ASSIGNMENTS = 400
ARITHMETIC = ["product", "min", "max", "abs", "div", "mod", "element", "table", "linear"]


class _Maker(wild_models.Maker):
    """Has so few variables that most constraints name one of them twice."""

    def integer(self, least=-3, most=5):
        usable = [it for it, low, high in self.numbers if least <= low and high <= most]
        if len(usable) >= 2 or (usable and self.rng.random() < 0.5):
            return self.rng.choice(usable)
        return super().integer(least, most)

    def affine(self, least=-3, most=5):
        return super().affine(least, most)

    def huge_sum(self):
        scale = 10 ** self.rng.randint(9, 14)
        terms = [self.rng.choice([self.literal(), self.integer()]) for _ in range(4)]
        return sum(self.rng.randint(-scale, 4 * scale) * it for it in terms), scale


def _cover(rng):
    """The cheapest of six booleans whose sizes, near 10^12, reach a demand."""
    m = cp_model.CpModel()
    taken = [m.new_bool_var(f"x[{i}]") for i in range(6)]
    sizes = [rng.randrange(10**11, 5 * 10**12) for _ in taken]
    demand = rng.randrange(sum(sizes) // 4, 3 * sum(sizes) // 4)
    m.add(sum(size * it for size, it in zip(sizes, taken, strict=True)) >= demand)
    rng.choice([m.add_exactly_one, m.add_at_most_one])(rng.sample(taken, 3))
    m.minimize(sum(rng.randint(1, 9) * it for it in taken))
    return m


def _mixed(rng):
    maker = _Maker(rng)
    for _ in range(rng.randint(1, 3)):
        if rng.random() < 0.2:
            quantity, scale = maker.huge_sum()
            constraint = maker.m.add(quantity >= rng.randint(-scale, 5 * scale))
        else:
            constraint = maker.add(rng.choice(rng.choice([ARITHMETIC, wild_models.KINDS])))
        if constraint is not None and rng.random() < 0.25:
            constraint.only_enforce_if(maker.literal(fresh=0.5))
    objective = maker.huge_sum()[0] if rng.random() < 0.2 else maker.expression() + maker.literal()
    rng.choice([maker.m.maximize, maker.m.minimize, id])(objective)
    return maker.m


def aimed_model(seed):
    rng = random.Random(f"aimed {seed}")
    if seed % 5 == 0:
        return _cover(rng)
    while True:
        try:
            m = _mixed(rng)
        except (ValueError, TypeError, IndexError):  # CP-SAT refuses some degenerate constraints
            continue
        if not m.validate():
            data = proto.read(m)
            if wild_models.size_of(data) <= MOST_ASSIGNMENTS and not data.rounded:
                return m


def held_to_enumeration(seed):
    """The default `solve`'s result, and each answer that differs from enumeration's.

    One model in 21 is also counted, listed, and asked why nothing is better.
    """
    m = aimed_model(seed)
    worths = wild_models.solutions(m)
    best = (max if proto.read(m).sense > 0 else min)(worths.values(), default=None)
    result = cpsolve.solve(m)
    answers = {"solve": ((result.final, result.value), (True, best))}
    if seed % 21 == 0:
        optima = sorted(list(it) for it, worth in worths.items() if worth == best)
        answers["count"] = cpsolve.count(m), len(worths)
        answers["list"] = sorted(map(list, cpsolve.solutions(m, optimal=True))), optima
        report = cpsolve.why(m, better=m.has_objective())
        if m.has_objective() or best is None:
            answers["why"] = (report.verdict, report.findings.optimum), ("conflict", best)
        else:
            answers["why"] = report.verdict, "feasible"
    return result, {verb: pair for verb, pair in answers.items() if pair[0] != pair[1]}
