"""The audit of one model by another, held to enumeration."""

import json
import random
from collections import Counter

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import InputError, ReachError
from cpsolve.derive.logic import inclusion
from cpsolve.derive.logic.equivalence import compare
from cpsolve.derive.logic.findings import Budget, Pair, Shared
from cpsolve.models import evaluate
from cpsolve.models.data import Sum, negated, single, total
from cpsolve.solvers import proto
from tests import models, wild_models
from tests.support import EXAMPLES, cli, seeds


def best_by_decisions(data, shared):
    best = {}
    for values in models.assignments(data):
        if not evaluate.violation(data, values):
            key, worth = values[:shared], data.sense * data.objective.value(values)
            best[key] = max(best.get(key, worth), worth)
    return best


def verdict_of(old, new):
    if not (old or new):
        return "inconclusive"
    if new.keys() - old.keys():
        return "unsound"
    if any(new[key] > old[key] for key in new):
        return "misvalued"
    if new == old:
        return "passed"
    return "narrowed" if new and max(new.values()) == max(old.values()) else "lost"


def mutant(data, rng):
    """With a constraint dropped, a bound shifted, a literal flipped or a cost changed."""
    constraints, at = list(data.constraints), rng.randrange(len(data.constraints))
    own, change = constraints[at], rng.randrange(6)
    if change == 0 and own.kind != "interval":
        del constraints[at]
    elif change <= 2 and own.kind == "linear":
        constraints[at] = own._replace(arguments=[own.arguments[0].times(1, rng.choice((1, -1)))])
    elif change <= 2 and own.kind in wild_models.LOGICAL and own.arguments:
        constraints[at] = own._replace(arguments=[negated(own.arguments[0]), *own.arguments[1:]])
    elif change == 3 and data.objective.terms:
        changed = total(
            [data.objective, single(rng.randrange(len(data.domains))).times(rng.choice((1, -1)))]
        )
        return data._replace(objective=changed if changed.terms else data.objective)
    return data._replace(constraints=constraints[::-1] if change == 4 else constraints)


@pytest.mark.parametrize("way", ["refinement", "counts and listing"])
def test_every_verdict_is_right(way, monkeypatch):
    if way != "refinement":
        monkeypatch.setattr(inclusion, "_MOST_ROUNDS", 0)
    seen = Counter()
    for seed in seeds(600 if way == "refinement" else 200):
        rng = random.Random(seed)
        first = proto.read(models.random_model(seed, models.EVERY if seed % 2 else models.LINEAR))
        if not first.constraints or wild_models.size_of(first) > 1500:
            continue
        old, new = rng.sample([first, mutant(first, rng)], 2)
        count = rng.choice([len(old.domains), rng.randint(1, len(old.domains))])
        if way != "refinement":
            count = min(count, 3)
        shared = [Shared(f"v{index}", single(index), single(index)) for index in range(count)]
        ours, theirs = best_by_decisions(old, count), best_by_decisions(new, count)
        *_, found = compare(old, new, [[Pair("v", "v", "name", shared)]], Budget(None, None))
        right, key = verdict_of(ours, theirs), tuple((found.values or {}).values())
        if right == "lost":
            assert found.verdict == ("misvalued" if key in theirs else "incomplete"), seed
            assert ours[key] == max(ours.values()), seed
        else:
            assert found.verdict == right, seed
        assert right in ("passed", "inconclusive") or ours.get(key) != theirs.get(key), seed
        seen[found.verdict] += 1
    assert len(seen) >= 5


def queens(n, one_hot=False, broken=False):
    m = cp_model.CpModel()
    if not one_hot:
        q = [m.new_int_var(0, n - 1, f"q[{row}]") for row in range(n)]
        for slope in (-1, 0, 1):
            m.add_all_different(q[row] + slope * row for row in range(n))
        if broken:
            m.add(q[0] < q[-1]).with_name("mirror")
        return m, q
    b = [[m.new_bool_var(f"b[{row},{column}]") for column in range(n)] for row in range(n)]
    for row in b:
        m.add_exactly_one(row)
    for slope in (-1, 0, 1):
        for line in range(-n, 2 * n):
            m.add_at_most_one(b[r][c] for r in range(n) for c in range(n) if c + slope * r == line)
    return m, [sum(column * flag for column, flag in enumerate(row)) for row in b]


def test_an_integer_model_and_a_one_hot_one_are_proved_equal_with_no_list(monkeypatch):
    monkeypatch.setattr("cpsolve.jobs.audit.models._BY_DEFAULT", Budget(work=10.0, listed=1))
    (old, q), (new, columns) = queens(9), queens(9, one_hot=True)
    report = cpsolve.audit(old, new, over=list(zip(q, columns, strict=True)))
    assert (report.verdict, report.exact, bool(report)) == ("passed", True, True)
    report = cpsolve.audit(old, new)
    assert (report.verdict, report.pairs[0]["new"], report.pairs[0]["by"]) == (
        "passed",
        "b",
        "shape",
    )


def test_symmetry_breaking_is_told_from_a_lost_optimum():
    (old, q), (new, p) = queens(6), queens(6, broken=True)
    report = cpsolve.audit(old, new)
    assert (report.verdict, report.constraints, bool(report)) == ("narrowed", ["mirror"], True)
    assert report.values["q[0]"] > report.values["q[5]"]
    assert cpsolve.audit(new, old).verdict == "unsound"
    old.maximize(q[0])
    new.maximize(p[0])
    assert (cpsolve.audit(old, new).verdict, cpsolve.audit(old, new).exit_code) == ("incomplete", 1)
    new.minimize(10 - p[0])
    old.add(q[0] < q[-1])
    assert cpsolve.audit(old, new).verdict == "passed"


def test_a_worse_objective_is_shown_before_a_broken_symmetry():
    (old, q), (new, p) = queens(4), queens(4, broken=True)
    old.minimize(q[0] + q[1])
    new.minimize(p[0] + p[1])
    assert cpsolve.audit(old, new).verdict == "incomplete"
    (old, q), (new, p) = queens(5), queens(5, broken=True)
    old.minimize(q[0])
    new.minimize(5 * p[0])
    report = cpsolve.audit(old, new)
    assert (report.verdict, "the new model values this at" in report.reason) == ("narrowed", True)


def test_a_duplicate_name_is_not_guessed_at():
    (old, _), (new, _) = queens(4), queens(4)
    new.new_bool_var("q[0]")
    with pytest.raises(InputError, match=r"new model has several variables named 'q\[0\]'"):
        cpsolve.audit(old, new)
    assert cpsolve.audit(old, new, over=["q[1]"]).verdict == "passed"


@pytest.mark.parametrize("form", ["lp", "wcnf"])
def test_a_model_is_its_own_export(form, tmp_path):
    roster, back = EXAMPLES / "roster.py", tmp_path / f"back.{form}"
    cli("export", roster, "--to", form, "-o", back)
    assert cli("audit", roster, back).stdout.startswith("Passed")
    changed = tmp_path / "changed.py"
    changed.write_text(roster.read_text().replace("<= 3", "<= 4"))
    assert cli("audit", back, changed).returncode == 1
    if form == "lp":
        report = json.loads(cli("audit", roster, changed, "--json").stdout)
        assert (report["verdict"], [cited["line"] for cited in report["lines"]]) == (
            "unsound",
            [10],
        )


def test_a_sample_is_never_a_proof(monkeypatch):
    def declined(*_):
        raise ReachError("too wide")

    monkeypatch.setattr(inclusion, "_MOST_ROUNDS", 0)
    monkeypatch.setattr(inclusion, "_counts_agree", declined)
    data = proto.read(queens(6)[0])._replace(objective=Sum())
    flipped = [
        own._replace(arguments=[part.times(-1) for part in own.arguments])
        for own in data.constraints
    ]
    mirrored = data._replace(constraints=flipped)
    shared = [Shared("", single(index), single(index)) for index in range(6)]
    *_, found = compare(data, mirrored, [[Pair("q", "q", "name", shared)]], Budget(None, listed=3))
    assert (found.verdict, "there are more" in found.reason) == ("inconclusive", True)


def test_a_renamed_variable_is_never_passed_over():
    def machines(name, apart):
        m = cp_model.CpModel()
        left = [m.new_bool_var(f"{name}[{job}]") for job in range(2)]
        m.add(m.new_int_var(0, 2, "load") >= sum(left) - 1)
        if apart:
            m.add(left[0] != left[1])
        return m

    old, new = machines("x", apart=True), machines("on_left", apart=False)
    report = cpsolve.audit(old, new)
    assert (report.verdict, report.values["x[0]"]) == ("unsound", report.values["x[1]"])
    assert cpsolve.audit(old, new, over="load").verdict == "passed"
