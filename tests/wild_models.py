"""Seeded tiny CP-SAT models of every kind of constraint, with no care taken to keep them sensible.

Any constraint may be enforced, empty, or have constant, repeated or negative arguments. They are
small enough for the evaluator to try every assignment.
"""

import random
from itertools import product
from math import prod

from ortools.sat.python import cp_model

from cpsolve.models import evaluate
from cpsolve.solvers import proto
from tests.models import assignments

LOGICAL = ["bool_or", "bool_and", "at_most_one", "exactly_one", "bool_xor"]
KINDS = [
    *LOGICAL,
    *("linear", "all_diff", "element", "table", "automaton", "inverse"),
    *("product", "min", "max", "abs", "div", "mod", "circuit", "routes"),
    *("reservoir", "interval", "no_overlap", "no_overlap_2d", "cumulative"),
]
MOST_ASSIGNMENTS = 1500


class Maker:
    def __init__(self, rng):
        self.rng, self.m = rng, cp_model.CpModel()
        self.flags = [self.m.new_bool_var("") for _ in range(rng.randint(1, 3))]
        self.numbers = []

    def integer(self, least=-2, most=3):
        """A new variable, or often one that is in use."""
        usable = [it for it, low, high in self.numbers if least <= low and high <= most]
        if usable and self.rng.random() < 0.15 * (len(self.numbers) + 1):
            return self.rng.choice(usable)
        values = self.rng.choices(range(least, most + 1), k=self.rng.randint(1, 4))
        made = self.m.new_int_var_from_domain(cp_model.Domain.from_values(values), "")
        self.numbers.append((made, min(values), max(values)))
        return made

    def literal(self, fresh=0.2):
        if self.rng.random() < 0.08:
            return self.rng.choice([True, False])
        if self.rng.random() < fresh:
            self.flags.append(flag := self.m.new_bool_var(""))
        else:
            flag = self.rng.choice(self.flags)
        return flag if self.rng.random() < 0.7 else ~flag

    def affine(self, least=-2, most=3):
        """Mostly a variable within these bounds."""
        chance = self.rng.random()
        if chance < 0.2:
            return self.rng.randint(least, most)
        if chance < 0.3 and least <= 0:
            return self.literal()
        if chance < 0.45 and least < 0:
            return self.rng.choice([-2, -1, 2]) * self.integer() + self.rng.randint(-1, 1)
        return self.integer(least, most)

    def expression(self):
        if self.rng.random() < 0.7:
            return self.affine()
        return self.affine() + self.rng.choice([-2, -1, 1, 3]) * self.affine()

    def count(self, most=3):
        return self.rng.choice([0, 1, *[2, most] * 3])

    def several(self, make, most=3):
        return [make() for _ in range(self.count(most))]

    def interval(self, present=None):
        start, size = self.affine(0, 2), self.affine(0, 2)
        present = self.rng.choice([True, self.literal()]) if present is None else present
        if isinstance(size, int) and self.rng.random() < 0.8:
            return self.m.new_optional_fixed_size_interval_var(start, size, present, "")
        return self.m.new_optional_interval_var(start, size, self.affine(0, 3), present, "")

    def arcs(self, loop_at_0):
        nodes = self.rng.choice([1, 2, 3, 3, 3, 4])
        pairs = [it for it in product(range(nodes), repeat=2) if loop_at_0 or it != (0, 0)]
        pairs = [it for it in pairs if self.rng.random() < 0.8]
        if pairs and self.rng.random() < 0.3:
            pairs.append(self.rng.choice(pairs))
        return [(*pair, self.literal(fresh=0.9)) for pair in pairs]

    def add(self, kind):
        m, rng = self.m, self.rng
        match kind:
            case "linear":
                values = rng.choice([rng.sample(range(-4, 5), self.count(5)), range(-9, 2)])
                domain = cp_model.Domain.from_values(list(values))
                return m.add_linear_expression_in_domain(self.expression(), domain)
            case "all_diff":
                return m.add_all_different(self.several(self.expression, 4))
            case "element":
                return m.add_element(self.affine(), self.several(self.expression), self.affine())
            case "table":
                columns = self.several(self.affine)
                rows = [rng.choices(range(-1, 3), k=len(columns)) for _ in range(self.count(20))]
                add = rng.choice([m.add_allowed_assignments, m.add_forbidden_assignments])
                return add(columns, rows)
            case "automaton":
                pairs = rng.sample(list(product(range(3), range(-1, 3))), self.count(10))
                moves = [(*it, rng.randrange(3)) for it in pairs]
                accepting = rng.sample(range(4), self.count())
                return m.add_automaton(self.several(self.affine), 0, accepting, moves)
            case "inverse":
                size = self.count()
                return m.add_inverse(*([self.integer(0, 2) for _ in range(size)] for _ in "ab"))
            case "product":
                return m.add_multiplication_equality(self.affine(), self.several(self.expression))
            case "min" | "max":
                add = getattr(m, f"add_{kind}_equality")
                return add(self.expression(), self.several(self.expression))
            case "abs":
                return m.add_abs_equality(self.affine(), self.expression())
            case "div":
                divisor = self.affine(*rng.choice([(1, 3), (-3, -1), (-2, 3)]))
                return m.add_division_equality(self.affine(), self.expression(), divisor)
            case "mod":
                return m.add_modulo_equality(self.affine(), self.expression(), self.affine(1, 3))
            case "circuit":
                return m.add_circuit(self.arcs(loop_at_0=True))
            case "routes":
                return m.add_multiple_circuit(self.arcs(loop_at_0=False))
            case "reservoir":
                times = self.several(self.affine)
                changes = [rng.choice([rng.randint(-2, 2), self.affine()]) for _ in times]
                active, levels = [self.literal() for _ in times], (-rng.randint(0, 2), self.count())
                if rng.random() < 0.4:
                    return m.add_reservoir_constraint(times, changes, *levels)
                return m.add_reservoir_constraint_with_active(times, changes, active, *levels)
            case "interval":
                self.interval()
                return None
            case "no_overlap":
                return m.add_no_overlap(self.several(self.interval))
            case "no_overlap_2d":
                present = self.several(lambda: rng.choice([True, True, self.literal(), None]))
                return m.add_no_overlap_2d(*([self.interval(it) for it in present] for _ in "xy"))
            case "cumulative":
                intervals = self.several(self.interval)
                demands = [self.affine(0, 2) for _ in intervals]
                return m.add_cumulative(intervals, demands, self.affine(rng.choice([-1, 0]), 2))
        return getattr(m, f"add_{kind}")(self.several(self.literal, 4))


def wild_model(seed, kind):
    """A model that CP-SAT calls valid, with a constraint of this kind and perhaps others."""
    rng = random.Random(f"{kind} {seed}")
    while True:
        maker = Maker(rng)
        try:
            for each in [kind, *rng.choices(KINDS, k=rng.choice([0, 0, 0, 1, 1, 2]))]:
                constraint = maker.add(each)
                if constraint is not None and rng.random() < 0.4:
                    enforcing = [maker.literal(fresh=0.6) for _ in range(rng.choice([1, 1, 2]))]
                    constraint.only_enforce_if(enforcing)
        except (
            ValueError,
            TypeError,
            IndexError,
        ):  # the Python layer refuses some degenerate constraints
            continue
        variables = [*maker.flags, *(it for it, _, _ in maker.numbers)]
        objective = sum(rng.randint(-3, 3) * it for it in variables) + rng.randint(-5, 5)
        rng.choice([maker.m.maximize, maker.m.minimize, maker.m.maximize, id])(objective)
        if not maker.m.validate() and size_of(proto.read(maker.m)) <= MOST_ASSIGNMENTS:
            return maker.m


def size_of(system):
    return prod(sum(high - low + 1 for low, high in domain) for domain in system.domains)


def solutions(m):
    """Each assignment that the evaluator accepts, with its objective."""
    system = proto.read(m)
    valid = (it for it in assignments(system) if not evaluate.violation(system, it))
    return {it: system.objective.value(it) for it in valid}
