"""`why`, held to enumeration by the evaluator on small random models."""

import json
import random
from itertools import islice, pairwise

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import InputError
from cpsolve.derive.logic import conflicts, oracle
from cpsolve.derive.logic.conflicts import Pool
from cpsolve.derive.logic.findings import Asked
from cpsolve.derive.logic.negation import failures
from cpsolve.derive.logic.why import why
from cpsolve.intake.objects import bare_of
from cpsolve.jobs import why as job
from cpsolve.models import evaluate
from cpsolve.models.builder import Builder
from cpsolve.models.data import single
from cpsolve.running.limits import Limits
from cpsolve.solvers import proto
from cpsolve.solving.whole import pose
from tests import models, wild_models
from tests.support import EXAMPLES, THOROUGH, cli, seeds


def listed(domains, constraints, variables):
    outputs = list(map(single, range(variables)))
    found = oracle.Query(domains, constraints, *outputs).listed(outputs)
    return {tuple(values[:variables]) for values in found}


@pytest.mark.parametrize("kind", wild_models.KINDS)
def test_each_constraint_is_written_and_negated_exactly(kind):
    drawn = ((seed, proto.read(wild_models.wild_model(seed, kind))) for seed in range(1000))
    small = (it for it in drawn if THOROUGH or wild_models.size_of(it[1]) <= 200)
    for seed, data in islice(small, len(seeds(24))):
        every, count = set(models.assignments(data)), len(data.domains)
        right = {values for values in every if not evaluate.violation(data, values)}
        assert listed(data.domains, data.constraints, count) == right, seed
        for constraint in data.constraints[-2:]:
            builder = Builder(data.domains)
            builder.require_any(failures(builder, constraint))
            broken = {values for values in every if not evaluate.holds(constraint, values)}
            assert listed(builder.domains, builder.constraints, count) == broken, seed
    assert next(small)  # they did not run out


class Enumerated:
    """Which constraints each assignment of a model breaks."""

    def __init__(self, data, allowed=lambda values: True):
        self.pool, self.numbers = Pool(data.domains, data.constraints), range(len(data.constraints))
        self.breaks = {
            values: {at for at in self.numbers if not evaluate.holds(data.constraints[at], values)}
            for values in filter(allowed, models.assignments(data))
        }

    def solutions(self, kept):
        kept = {*kept, *self.pool.used_by(kept)}
        return {values for values, broken in self.breaks.items() if not broken & kept}


def small_models(count):
    for seed in seeds(count):
        kinds = models.EVERY if seed % 2 else models.LINEAR
        data = proto.read(models.random_model(seed, kinds, constraints=7))
        if wild_models.size_of(data) <= 3000:
            yield seed, data


def test_conflicts_are_minimal_and_repairs_smallest():
    conflicts = 0
    for seed, data in small_models(600):
        rng, goal = random.Random(seed), data.objective.times(data.sense)
        given = {0: rng.randint(0, 1)} if seed % 3 == 1 else {}
        better = seed % 3 == 2 and data.has_objective
        whole = Enumerated(
            data, lambda values, given=given: given.items() <= dict(enumerate(values)).items()
        )
        asked = Asked([(single(variable), value) for variable, value in given.items()], better)
        *_, found = why(data, asked, range(len(data.domains)))
        if (solutions := whole.solutions(whole.numbers)) and not better:
            assert found.verdict == "feasible", seed
            continue
        if solutions:
            best = max(map(goal.value, solutions))
            whole = Enumerated(data, lambda values, goal=goal, best=best: goal.value(values) > best)
            assert found.optimum == data.sense * best, seed
        conflict = {cited.index for cited in found.constraints}
        assert (found.verdict, found.minimal, whole.solutions(conflict)) == (
            "conflict",
            True,
            set(),
        ), seed
        assert all(whole.solutions(conflict - {member}) for member in conflict), seed

        users = {at: whole.pool.used_by([at]) for at in whole.numbers}
        sizes = [
            len(broken | {at for at, used in users.items() if used & broken})
            for broken in whole.breaks.values()
        ]
        repair = found.repair and {cited.index for cited in found.repair}
        assert (repair and len(repair), found.repair_is_proved) == (
            min(sizes, default=None),
            True,
        ), seed
        assert not repair or whole.solutions(set(whole.numbers) - repair), seed
        conflicts += 1
    assert conflicts >= len(seeds(100))


def test_a_repair_may_drop_an_interval_with_its_users():
    m = cp_model.CpModel()
    x, y = m.new_int_var(0, 3, "x"), m.new_int_var(0, 3, "y")
    m.add_no_overlap([m.new_interval_var(x, 2, y, "task")])
    for slack in (-1, 0, 1):
        m.add(y <= x + slack)
    report = cpsolve.why(m)
    assert ([each["index"] for each in report.repair], report.smallest) == ([0, 1], True)


def test_a_given_value_is_blamed_and_not_the_bound_that_it_meets():
    m = cp_model.CpModel()
    x, y = m.new_int_var(0, 3, "x"), m.new_int_var(0, 3, "y")
    m.add(x < y)
    report = cpsolve.why(m, given={x: 0, y: 0})
    assert (report.to_json()["given"], report.domains) == (["x = 0", "y = 0"], [])


def test_a_reservoir_on_which_cp_sat_aborts_without_presolve():
    m = cp_model.CpModel()
    x, y = m.new_int_var(-1, 2, "x"), m.new_int_var(-1, 2, "y")
    a, b, c = map(m.new_bool_var, "abc")
    m.add_reservoir_constraint_with_active([x, y, y], [2, -2, -2], [b, ~c, ~a], -1, 1)
    assert cpsolve.why(m).verdict == "feasible"


def test_what_is_redundant_can_all_go_and_nothing_more_can():
    dropped = 0
    for seed, data in small_models(300):
        whole = Enumerated(data)
        if right := whole.solutions(whole.numbers):
            *_, found = why(data, Asked(redundant=True), [])
            kept = set(whole.numbers) - {cited.index for cited in found.redundant}
            assert whole.solutions(kept) == right, seed
            droppable = kept - whole.pool.used_by(kept)
            assert all(whole.solutions(kept - {number}) != right for number in droppable), seed
            dropped += len(found.redundant)
    assert dropped


def test_a_script_is_answered_in_its_own_lines():
    script = EXAMPLES / "short_staffed.py"
    assert "cpsolve why" in cli("solve", script).stderr
    report = json.loads(cli("why", script, "--json").stdout)
    assert (report["verdict"], report["minimal"], report["values"]) == ("conflict", True, None)
    assert {(cited["file"], cited["line"]) for cited in report["constraints"]} <= {
        (script.name, line) for line in (7, 9, 10)
    }
    assert len(report["repair"]) == 1


def test_the_bounds_that_take_part():
    m = cp_model.CpModel()
    hours = [m.new_int_var(0, 8, f"hours[{day}]") for day in range(3)]
    spare = m.new_int_var(0, 5, "spare")
    m.add(hours[0] + hours[1] >= 17).with_name("week")
    m.add(hours[2] == spare)
    report = cpsolve.why(m)
    assert (report.domains, report.constraints[0]["name"]) == (["hours[0]", "hours[1]"], "week")
    assert "hours[0] ≤ 8 and hours[1] ≤ 8" in str(report)


def test_given_values_and_assumptions():
    m = cp_model.CpModel()
    a, b, c = (m.new_bool_var(name) for name in "abc")
    x = m.new_int_var(0, 3, "x")
    m.add(x >= 2).only_enforce_if(a)
    m.add_assumptions([a, c])
    report = cpsolve.why(m, given={x: 1, "b": True})
    assert [(cited["index"], cited["text"]) for cited in report.constraints] == [
        (0, "a → x ≥ 2"),
        (None, "a"),
    ]
    assert report.to_json()["given"] == ["x = 1"]
    assert cpsolve.why(m, given={x: 2, ~b: 0}).values == {"a": 1, "b": 1, "c": 1, "x": 2}
    assert (cpsolve.why(m, given={x: 7}).domains, cpsolve.why(m, given={x: 7}).constraints) == (
        ["x"],
        [],
    )
    with pytest.raises(InputError, match="no variable named 'y'"):
        cpsolve.why(m, given={"y": 1})


def test_a_problems_own_model_is_asked_too():
    report = cpsolve.why("seating", ["..."], better=True)
    assert (report.findings.optimum, len(report.constraints)) == (2, 1)


def test_a_stop_keeps_the_conflict_so_far(monkeypatch):
    pigeons, so_far = cpsolve.load(EXAMPLES / "pigeons.cnf"), []
    instance = bare_of(pigeons)
    job.why(pose(instance), Asked(), Limits(), so_far.append)
    first = next(report for report in so_far if report.verdict == "conflict")
    assert (first.minimal, first.complete, first.exit_code) == (False, False, 0)
    assert "may not be needed" in str(first)

    def interrupted(posed, asked, limits, on_progress):
        on_progress(first)
        raise KeyboardInterrupt

    monkeypatch.setattr(job, "why", interrupted)
    with pytest.raises(KeyboardInterrupt) as interruption:
        cpsolve.why(pigeons)
    assert "cannot all hold" in interruption.value.__notes__[0]


def test_with_no_time_it_is_unfinished():
    done = cli("why", "seating", "--json", "--time-limit", 1e-3, stdin=("." * 90 + "\n") * 90)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (3, "unfinished")


def test_the_witnesses_of_a_chain_share_their_values():
    m = cp_model.CpModel()
    x = [m.new_bool_var("") for _ in range(30)]
    for before, after in pairwise([1, *x, 0]):
        m.add(before <= after)
    data, witnesses = proto.read(m), {}
    pool = conflicts.Pool(data.domains, data.constraints)
    list(conflicts.shrinking(pool, range(31), [], witnesses))
    assert len({id(witness.first) for witness in witnesses.values()}) == 1
    for number in range(31):
        values = witnesses[number].values()
        broken = [
            at for at, each in enumerate(data.constraints) if not evaluate.holds(each, values)
        ]
        assert broken == [number]
