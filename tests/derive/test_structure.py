"""Hidden structure: it is found in any style, and never changes an answer."""

import random
from dataclasses import replace
from itertools import combinations

import pytest
from ortools.sat.python import cp_model

from cpsolve.derive import structure
from cpsolve.derive.structure.overview import overview_of
from cpsolve.models import evaluate
from cpsolve.models.data import Sum
from cpsolve.solvers import proto
from tests import drafts, wild_models
from tests.drafts import STYLES, drafted
from tests.support import seeds

# Sizes at which every solution can be listed.
TINY = {
    drafts.job_shop: ((3, 1), {"longest": 3}),
    drafts.tour: ((4,), {}),
    drafts.strip_packing: ((3,), {"width": 2, "longest": 2}),
    drafts.colouring: ((4, 3), {}),
    drafts.grouping: ((4, 3), {}),
    drafts.ordering: ((4,), {}),
    drafts.bin_packing: ((4, 3), {}),
}
HIDDEN = {
    drafts.job_shop: ((5, 3), "no_overlap", "a job shop: 3 machines, 5 jobs"),
    drafts.tour: ((7,), "circuit", "a tour of 7 nodes"),
    drafts.strip_packing: ((5,), "no_overlap_2d", "a packing of 5 rectangles"),
    drafts.colouring: (
        (12, 5),
        "interchangeable",
        "a split of 12 items into at most 5 interchangeable groups",
    ),
    drafts.grouping: ((6,), "equivalence", "a grouping of 6 items"),
    drafts.ordering: ((6,), "order", "an order of 6 items"),
    drafts.bin_packing: (
        (7, 4),
        "interchangeable",
        "a split of 7 items into at most 4 interchangeable groups",
    ),
}
every_style = pytest.mark.parametrize("style", STYLES)
every_draft = pytest.mark.parametrize("problem", TINY, ids=lambda it: it.__name__)


def findings(data):
    return structure.findings(structure.NormalForm(data))


def listed(model, count):
    """The values of the first variables in every solution."""
    found, cp = set(), proto.cp_of(model)
    cp.clear_objective()

    class Collect(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.add(tuple(self.response_proto.solution)[:count])

    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions, solver.parameters.cp_model_presolve = True, False
    solver.solve(cp, Collect())
    return found


def few_solutions(m, problem):
    """A strip's free booleans multiply its solutions, so only one of a pair's may be true."""
    if problem is drafts.strip_packing:
        names = [it.name for it in m.proto.variables]
        ways = [m.get_bool_var_from_proto_index(at) for at, it in enumerate(names) if "way" in it]
        for first in range(0, len(ways), 4):
            m.add_at_most_one(ways[first : first + 4])
        m.add(m.get_int_var_from_proto_index(names.index("height")) <= 4)


def shuffled(data, rng):
    """The same model, with its variables, constraints and terms in another order."""
    count = len(data.domains)
    old = rng.sample(range(count), count)
    new = {variable: place for place, variable in enumerate(old)}

    def moved(part):
        terms = [(weight, new[variable]) for weight, variable in part.terms]
        return Sum(tuple(rng.sample(terms, len(terms))), part.constant)

    constraints = [
        it._replace(arguments=list(map(moved, it.arguments)), when=list(map(moved, it.when)))
        for it in rng.sample(data.constraints, len(data.constraints))
    ]
    return data._replace(
        names=[data.names[it] for it in old],
        domains=[data.domains[it] for it in old],
        constraints=constraints,
        objective=moved(data.objective),
    )


@every_draft
@every_style
def test_a_draft_is_recognised_in_any_order(problem, style):
    sizes, kind, title = HIDDEN[problem]
    for seed in seeds(8):
        data = shuffled(proto.read(drafted(problem, style, seed, *sizes)), random.Random(seed))
        assert kind in [it.kind for it in findings(data)], seed
        assert overview_of(data, {}).titles == [title], seed


@every_draft
@every_style
@pytest.mark.parametrize("damage", [0, 0.04, 0.15])
def test_findings_keep_every_solution_or_a_best_one(problem, style, damage):
    sizes, options = TINY[problem]
    for seed in seeds(12):
        m = drafted(problem, style, seed, *sizes, damage=damage, **options)
        few_solutions(m, problem)
        model = proto.model_of(m, {})
        count, found = len(model.data.domains), findings(model.data)
        every = listed(model, count)
        keeping = [it for it in found if it.keeps == "solutions"]
        assert listed(structure.strengthened(model, keeping), count) == every, seed
        left = listed(structure.strengthened(model, found), count)
        gain = model.data.objective.times(model.data.sense).value
        assert left <= every
        assert max(map(gain, left), default=None) == max(map(gain, every), default=None), seed
        assert not any(evaluate.violation(model.data, it) for it in list(left)[:5])


def machine(lengths, big_m=100, left_out=()):
    m = cp_model.CpModel()
    start = [m.new_int_var(0, 30, f"start[{it}]") for it in range(len(lengths))]
    for i, j in combinations(range(len(lengths)), 2):
        if (i, j) not in left_out:
            first = m.new_bool_var("")
            m.add(start[i] + lengths[i] <= start[j] + big_m * (1 - first))
            m.add(start[j] + lengths[j] <= start[i] + big_m * first)
    return proto.read(m)


def of_kind(data, kind):
    return [it for it in findings(data) if it.kind == kind]


def test_a_pair_that_is_left_out_is_in_no_machine():
    found = of_kind(machine([2, 3, 4, 5], left_out=[(0, 1)]), "no_overlap")
    assert sorted([task.length for task in it.tasks] for it in found) == [[2, 4, 5], [3, 4, 5]]


def test_a_bin_that_differs_is_not_swapped():
    m = cp_model.CpModel()
    holds = [[m.new_bool_var(f"holds[{i},{b}]") for b in range(4)] for i in range(5)]
    for row in holds:
        m.add_exactly_one(row)
    for b, room in enumerate([9, 9, 9, 10]):
        m.add(sum((3 + i) * holds[i][b] for i in range(5)) <= room)
    [found] = of_kind(proto.read(m), "interchangeable")
    assert found.moves == {row[b].index for row in holds for b in range(3)}


def test_the_check_refuses_what_the_rows_do_not_say():
    data = machine([2, 3, 4])
    form, [found] = structure.NormalForm(data), of_kind(data, "no_overlap")
    longer = [found.tasks[0]._replace(length=3), *found.tasks[1:]]
    assert found.holds(form)
    assert not replace(found, tasks=longer).holds(form)
    assert not replace(found, reasons={**found.reasons, (0, 1): found.reasons[0, 1][:1]}).holds(
        form
    )

    data = proto.read(drafted(drafts.tour, "big M", 1, 5))
    [found] = of_kind(data, "circuit")
    assert not replace(found, ranks=found.ranks[::-1]).holds(structure.NormalForm(data))

    data = proto.read(drafted(drafts.ordering, "big M", 1, 4))
    [found] = of_kind(data, "order")
    turned = {**found.before, (0, 1): ~found.before[0, 1]}
    assert not replace(found, before=turned).holds(structure.NormalForm(data))

    data = proto.read(drafted(drafts.bin_packing, "big M", 1, 4, 3))
    [found] = of_kind(data, "interchangeable")
    swap = list(found.swap)
    swap[0], swap[3] = swap[3], swap[0]
    assert not replace(found, swap=swap).holds(structure.NormalForm(data))


@every_style
def test_a_loose_horizon_and_a_common_factor_keep_the_optimum(style):
    for seed in seeds(8):
        m = drafted(drafts.job_shop, style, seed, 3, 2, longest=9, unit=60, horizon=10**7)
        model = proto.model_of(m, {})
        found = findings(model.data)
        assert "bounds" in [it.kind for it in found]
        values = []
        for cp in (m, proto.cp_of(structure.strengthened(model, found))):
            solver = cp_model.CpSolver()
            assert solver.solve(cp) == cp_model.OPTIMAL
            values.append(solver.objective_value)
        assert values[0] == values[1]


@pytest.mark.parametrize("kind", wild_models.KINDS)
def test_any_kind_of_constraint_can_be_searched(kind):
    for seed in seeds(40):
        model = proto.model_of(wild_models.wild_model(seed, kind), {})
        if model.data.objective is not None and not evaluate.unchecked(model.data):
            assert all(it.holds(structure.NormalForm(model.data)) for it in findings(model.data))
            overview_of(model.data, {})


def test_a_minimum_is_no_ceiling():
    m = cp_model.CpModel()
    a, b, low = (m.new_int_var(0, 9, name) for name in ("a", "b", "low"))
    m.add_min_equality(low, [a, b])
    m.add_abs_equality(3, a - b)
    m.maximize(low)
    assert all(it.kind == "interchangeable" for it in findings(proto.read(m)))


def test_a_part_of_a_machine_is_no_machine():
    sizes, _, title = HIDDEN[drafts.job_shop]
    data = proto.read(drafted(drafts.job_shop, "enforced", 7, *sizes))
    assert overview_of(shuffled(data, random.Random(7)), {}).titles == [title]
