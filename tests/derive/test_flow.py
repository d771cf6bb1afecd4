"""The derived graphs and proofs, against enumeration and the hand-written methods."""

import json
import random
from collections import Counter

import pytest
from ortools.sat.python import cp_model

import cpsolve
from cpsolve.core.errors import ReachError, RuleError
from cpsolve.core.question import Question
from cpsolve.derive import duals, proof
from cpsolve.engines.flow import Flow
from cpsolve.intake.objects import bare_of
from cpsolve.solvers.proto import cp_of
from tests import boards, grids, models, styles
from tests.support import EXAMPLES, cli, seeds


def graph_like(seed):
    """A model that is often a cut, a flow or a matching, behind fixings and a defined objective."""
    rng, m = random.Random(seed), cp_model.CpModel()
    x = [m.new_bool_var("") for _ in range(rng.randint(2, 9))]
    if seed % 3 == 0:
        for _ in range(rng.randint(1, 8)):
            a, b = (rng.choice([it, ~it]) for it in rng.sample(x, 2))
            m.add(rng.choice([a + b <= 1, a + b <= 1, 2 * a + 3 * b <= 4, a != b]))
    else:
        rows = [[] for _ in range(rng.randint(2, 5))]
        for it in x:
            for row, sign in zip(rng.sample(rows, 2), (1, -1 if seed % 3 == 1 else 1), strict=True):
                row += [sign * it] * (rng.random() < 0.9)
        for row in filter(None, rows):
            limit = rng.choice([0, 1, 1, 2]) if seed % 3 == 1 else 1
            m.add(rng.choice([sum(row) <= limit] * 3 + [sum(row) == limit]))
    if rng.random() < 0.3:
        m.add(rng.choice(x) == rng.randrange(2))
    goal = sum(rng.choice([1] if seed % 5 == 0 else [-4, 0, 1, 2, 7, 10**17]) * it for it in x)
    if rng.random() < 0.3:
        total = m.new_int_var(-100, 10**18, "total")
        m.add(total == goal)
        goal = total
    rng.choice([m.maximize, m.maximize, m.minimize])(goal + 3)
    return m


def test_what_is_found_agrees_with_enumeration_and_is_proved():
    kinds = Counter()
    for seed in seeds(800):
        model = bare_of(graph_like(seed)).model
        system = model.data
        try:
            built = Flow().prepare(model, Question())
        except ReachError:
            kinds["none"] += 1
            continue
        answer = duals.proved(model, built.solve(None), None)
        best = models.optimum(cp_of(model))
        if answer.solution is not None:
            model.check(answer.solution, "flow")
        assert (answer.solution and system.objective.value(answer.solution)) == best, seed
        legend = built.legend(answer)
        kinds[legend.goal.optimum if legend.goal else "none"] += 1
        # A variable that is fixed by rounding may leave the relaxation open.
        rounded = any(abs(a) == 3 for row in model.linear.rows[:-1] for a, _ in row.terms)
        excused = best is None or rounded or "not bipartite" in legend.objective
        assert answer.certificate or excused, seed
    assert min(kinds.values()) >= len(seeds(10))
    assert len(kinds) == 5


@pytest.mark.parametrize(
    ("name", "twin", "symbols", "side", "found"),
    [
        ("seating", "cpsat", "....x", 12, "Kőnig"),
        ("bishops", "cpsat", "1110", 12, "this is a matching"),
        ("bishops", "cpsat-pairs", "1110", 12, "merged into cliques; each variable is an edge"),
        ("paper", "cpsat", "0123456789", 16, "minimum cut"),
    ],
)
def test_the_classics_graphs_are_found_in_shuffled_models(name, twin, symbols, side, found):
    for seed in seeds(3):
        board = boards.seeded(symbols, side, side, seed)
        pair = grids.shuffled(cpsolve.model(name, board, twin), seed)
        result = cpsolve.solve(name, board, "flow", model=pair)
        assert (result.value, result.status) == (cpsolve.solve(name, board).value, "optimal")
        assert result.to_json()["proved_for"] == "model"
    [shown] = cpsolve.explain(name, board, "flow", model=pair).formulations
    assert found in shown.legend.objective


@pytest.mark.parametrize(
    "style", [styles.big_m, styles.products, styles.full_grid, styles.fewest_empty]
)
def test_seating_in_other_styles_is_still_a_cut(style):
    room = boards.seeded("...x", 9, 9)
    result = cpsolve.solve("seating", room, "flow", model=style)
    assert (result.value, result.proved_for) == (cpsolve.solve("seating", room).value, "model")


def test_where_no_graph_applies_it_says_why():
    m, x = grids.model("kings", 4)
    assert "is in more than two constraints" in cpsolve.solve(m, method="flow").reason
    m = cp_model.CpModel()
    x = [m.new_bool_var(f"x{it}") for it in range(6)]
    for one, other in [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (0, 5)]:
        m.add_at_most_one(x[one], x[other])
    assert "x0 – x1 – x2 – x3 – x4 is an odd cycle" in cpsolve.solve(m, method="flow").reason
    m.add(2 * x[0] + 3 * x[2] + 4 * x[5] + x[3] <= 6).with_name("budget")
    assert (
        "constraint 6 'budget' (linear) has coefficients" in cpsolve.solve(m, method="flow").reason
    )


@pytest.mark.parametrize("name", ["kings", "queens"])
def test_a_chessboard_is_certified_and_its_conflicts_can_be_exported(name):
    board = ["." * 8] * 8
    result = cpsolve.solve(name, board)
    assert (result.status, result.value) == ("certified", 16 if name == "kings" else 8)
    assert "certificate both hold" in cpsolve.check(name, board, result.to_json()).reason
    graph = cpsolve.graph(name, board)
    assert (len(graph), len(graph.edges)) == (64, 210 if name == "kings" else 728)
    assert "p edge 21 " in cli("export", name, "--example", "--to", "dimacs").stdout


@pytest.mark.parametrize("method", ["cpsat", "mip", "bitmask", "flow"])
def test_the_mutilated_chessboard_is_proved_impossible_by_its_colours(method):
    m, _ = grids.model("dominoes", 8, gone=[(0, 0), (7, 7)])
    result = cpsolve.solve(m, method=method)
    cells = [(r, c) for r in range(8) for c in range(8)][1:-1]
    prices = {cells[it["constraint"]]: int(it["price"]) for it in result.certificate["rows"]}
    assert (result.status, result.value) == ("impossible", None)
    assert prices == {(r, c): -1 if (r + c) % 2 else 1 for r, c in cells}
    assert cpsolve.check(m, result.to_json())
    assert not cpsolve.check(grids.model("dominoes", 8, gone=[(0, 0), (7, 6)])[0], result.to_json())


def test_no_prices_at_all_give_a_false_bound():
    for seed in range(300):
        rng, m = random.Random(seed), models.random_model(seed, models.LINEAR)
        linear, best = bare_of(m).model.linear, models.optimum(m)
        for _ in range(10):
            rows = {it: rng.randint(-1, 4) for it in range(len(linear.rows))}
            clique = [rng.choice([it, ~it]) for it in rng.sample(range(3), 2)]
            priced = [(clique, rng.randint(-1, 1) * rng.randrange(2))]
            forged = duals.certificate(linear, rows, priced, rng.randint(1, 2), rng.random() < 0.3)
            try:
                bound = proof.bound(linear, forged)
            except RuleError:
                continue
            assert best is None or (bound is not None and linear.sense * (bound - best) >= 0), seed


def test_a_stored_proof_about_a_model_is_checked_against_it(tmp_path):
    model = ("--model", EXAMPLES / "seating_model.py")
    (tmp_path / "room").write_text("...\n...")
    saved = json.loads(cli("solve", "seating", tmp_path / "room", *model, "--json").stdout)

    def checked(**changes):
        stored = json.dumps(saved | changes)
        return cli("check", "seating", tmp_path / "room", "-", *model, stdin=stored)

    assert (saved["status"], saved["proved_for"]) == ("optimal", "model")
    assert "optimal for the model" in checked().stdout
    assert (
        "bounds the objective by 6"
        in checked(certificate=saved["certificate"] | {"rows": []}).stdout
    )
    assert "not this solution" in checked(solution=["O..", "..."], value="1").stdout
    assert not cpsolve.check("seating", ["...", "..."], saved | {"proved_for": "rules"})
