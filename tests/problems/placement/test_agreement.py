"""Random rules and boards against enumeration, and the published answers."""

import json
import random
from itertools import combinations, product
from math import comb

import numpy as np
import pytest

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.contest.grid.cells import cells, mark
from cpsolve.contest.grid.reading import as_board, read_boards
from cpsolve.core.errors import NoVerdictError, RuleError
from cpsolve.jobs.compare import Comparison
from cpsolve.running.limits import Limits
from cpsolve.solving.run import run
from tests import boards, oracles
from tests.support import CASES, cli, needs_cases, seeds, some

OFFSETS = [[r, c] for r, c in product(range(-2, 3), repeat=2) if r or c]
SEATING, BISHOPS = {"steps": [[0, 1], [1, 1], [1, -1]]}, {"rays": [[1, 1], [1, -1]]}
GRID = {"steps": [[0, 1], [1, 0]]}


def random_case(seed):
    rng = random.Random(seed)
    steps, rays = rng.choice(
        [(1, 0), (2, 0), (3, 0), (5, 0), (0, 1), (0, 2), (0, 2), (0, 3), (1, 1), (1, 2)]
    )
    near = [it for it in OFFSETS if max(map(abs, it)) == 1] * 2 + OFFSETS
    rules = {"steps": rng.sample(OFFSETS, steps), "rays": rng.sample(near, rays)}
    free = rng.choice([["."], ["."], ["0", "1", "2", "3", "7", "1000"]])
    rows, columns = rng.choice([(1, 7), (7, 1), (2, 6), (3, 4), (4, 3), (3, 4), (4, 4)])
    board = [
        [rng.choice(free if rng.random() < 0.75 else "x#") for _ in range(columns)]
        for _ in range(rows)
    ]
    return rules, board, oracles.piece_placements(rules["steps"], rules["rays"], board)


@pytest.mark.parametrize("batch", range(4))
def test_every_method_agrees_with_enumeration(batch):
    for seed in some(range(100 * batch, 100 * batch + 100), 5):
        rules, board, placements = random_case(seed)
        comparison = cpsolve.compare(rules, board)
        assert comparison.agree, (rules, board, comparison.results)
        for result in comparison.results:
            if result.method in ("flow", "networkx"):
                assert result.status in ("certified", "skipped")
            else:
                assert (result.final, result.value) == (True, max(placements.values()))


@pytest.mark.parametrize("method", ["bitmask", "cpsat"])
def test_counts_agree_with_enumeration(method):
    for seed in seeds(60):
        rules, board, placements = random_case(seed)
        weights, pieces = list(placements.values()), seed % 6
        assert cpsolve.count(rules, board, method) == len(placements)
        assert cpsolve.count(rules, board, method, mod=7) == len(placements) % 7
        assert cpsolve.count(rules, board, method, maximum=True) == weights.count(max(weights))
        assert cpsolve.count(rules, board, method, pieces=pieces) == [*map(len, placements)].count(
            pieces
        )


@pytest.mark.parametrize("method", ["bitmask", "cpsat"])
@pytest.mark.parametrize(
    ("name", "symbols", "valid"),
    [("seating", "...x", oracles.seatings), ("bishops", "1110", oracles.bishop_placements)],
)
def test_counts_of_the_classics(name, symbols, valid, method):
    for seed in range(12):
        rows = boards.seeded(symbols, 1 + seed % 4, 1 + seed // 3, seed)
        sizes = list(map(len, valid(rows)))
        assert cpsolve.count(name, rows, method, mod=1000) == len(sizes) % 1000
        assert cpsolve.count(name, rows, method, maximum=True) == sizes.count(max(sizes))
        assert cpsolve.count(name, rows, method, pieces=seed % 5) == sizes.count(seed % 5)


def test_the_rules_accept_exactly_the_valid_placements():
    for seed in range(40):
        rules, rows, placements = random_case(seed)
        problem = find(rules)
        board = as_board(rows, problem.reader.format)
        for pair in combinations(cells(board >= 0), 2):
            clique = {"cells": [list(cell) for cell in pair], "price": 0}
            alone = [{"cells": [list(it)], "price": int(board[it])} for it in cells(board >= 0)]
            if pair in placements:
                assert problem.rules.score(board, mark(board.shape, pair)) == placements[pair]
                with pytest.raises(RuleError, match="do not attack"):
                    problem.rules.bound(board, {"cliques": [clique, *alone]})
            else:
                assert (
                    problem.rules.bound(board, {"cliques": [clique, *alone]})
                    == board.clip(min=0).sum()
                )
                with pytest.raises(RuleError, match="attack each other"):
                    problem.rules.score(board, mark(board.shape, pair))


def test_an_odd_cycle_is_shown_exactly_when_no_graph_applies():
    cycles = 0
    for seed in range(200):
        rules, rows, placements = random_case(seed)
        result = cpsolve.solve(rules, rows)
        cycle = result.posed.setting.structure(result.posed.instance).cells
        assert result.method == ("cpsat" if cycle else "flow")
        assert result.status == "certified" or cycle
        if cycle:
            cycles += 1
            assert len(set(cycle)) == len(cycle)
            assert len(cycle) % 2 == 1
            assert all(
                tuple(sorted((cell, cycle[i - 1]))) not in placements
                for i, cell in enumerate(cycle)
            )
    assert 20 < cycles < 180


@pytest.mark.parametrize(
    ("cliques", "cause"),
    [
        ([{"cells": [[0, 0], [0, 1]], "price": "2"}], "do not pay"),
        ([{"cells": [[0, 0], [0, 0], [0, 1], [0, 1]], "price": "2"}], "twice"),
        ([{"cells": [[0, 0], [0, 1]], "price": "3"}, {"cells": [], "price": "-1"}], "negative"),
        ([{"cells": [[0, -1]], "price": "3"}], "other than a free cell"),
        ([{"cells": [[0, 0], [0, 1]]}], "not an integer"),
        ([7], "no list 'cells'"),
    ],
)
def test_tampered_cliques(cliques, cause):
    saved = {"solution": ["O."], "certificate": {"cliques": cliques}}
    assert cause in cpsolve.check("rooks", ["3 2"], saved).reason


@pytest.mark.parametrize(("name", "rules"), [("seating", SEATING), ("bishops", BISHOPS)])
def test_the_classics_as_rules_give_the_built_in_answers(name, rules):
    for seed in range(20):
        usable = np.random.default_rng(seed).random((2 + seed, 25 - seed)) < 0.8
        result = cpsolve.solve(rules, usable)
        assert (result.status, result.value) == ("certified", cpsolve.solve(name, usable).value)
        assert cpsolve.count(rules, usable[:5, :5]) == cpsolve.count(name, usable[:5, :5])


@pytest.mark.parametrize("name", ["knights", "rooks"])
@pytest.mark.parametrize(
    "symbols", [[*"....x#"], ["0", "5", "81", str(10**12), str(10**12 - 1), "#"]]
)
def test_large_boards_are_certified_and_their_saved_results_check(name, symbols):
    rng = random.Random(1)
    board = [rng.choices(symbols, k=80) for _ in range(80)]
    result = cpsolve.solve(name, board)
    assert result.status == "certified"
    assert cpsolve.check(name, board, json.loads(json.dumps(result.to_json())))


@needs_cases
def test_published_answers():
    files = sorted(CASES.glob("placement/*/*.in"))
    assert len(files) > 40
    for path in [path for path in files if path.parent.name == "judges" or path in some(files, 9)]:
        problem = find(path.stem if path.parent.name == "judges" else "knights")
        boards = read_boards(path.read_bytes(), problem.reader.format).boards
        for board, answer in zip(boards, path.with_suffix(".out").read_text().split(), strict=True):
            posed = problem.pose(board)
            comparison = Comparison([run(posed, it, Limits(60)) for it in posed.methods.listed])
            assert comparison.agree, (path, comparison.results)
            assert comparison.best.value == int(answer)


def counted(problem, symbol=".", side=lambda n: n, **question):
    def term(n):
        asked = {key: n if key == "pieces" else value for key, value in question.items()}
        return cpsolve.count(problem, [symbol * side(n)] * side(n), **asked)

    return term


SEQUENCES = {
    "A000170": (counted("queens", pieces=True), range(1, 12)),
    "A002465": (counted("bishops", "1", pieces=True), range(1, 15)),
    "A006506": (counted(GRID), range(1, 16)),
    "A018807": (counted("kings", side=lambda n: 2 * n, maximum=True), range(1, 8)),
    "A030978": (lambda n: cpsolve.solve("knights", ["." * n] * n).value, range(1, 54)),
    "A063443": (counted("kings", side=lambda n: n - 1), range(2, 18)),
    "A067963": (counted("seating"), range(1, 15)),
    "A201862": (counted("bishops", "1"), range(1, 18)),
}


@needs_cases
@pytest.mark.parametrize("name", SEQUENCES)
def test_oeis_terms(name):
    published, (term, indices) = (
        json.loads((CASES / f"oeis/{name}.json").read_text()),
        SEQUENCES[name],
    )
    assert [term(n) for n in indices] == [
        published["terms"][n - published["first_n"]] for n in indices
    ]


@needs_cases
def test_oeis_table_of_seatings():
    for n, row in enumerate(json.loads((CASES / "oeis/A228683.json").read_text())["rows"], 1):
        assert [cpsolve.count("seating", ["." * k] * n) for k in range(1, len(row) + 1)] == row


@pytest.mark.parametrize(
    ("name", "symbol"), [("seating", "."), ("bishops", "1"), ("queens", "."), ("knights", ".")]
)
@pytest.mark.parametrize("method", ["bitmask", "cpsat"])
def test_a_count_beyond_reach_is_refused(name, symbol, method):
    with pytest.raises(NoVerdictError, match="its reach"):
        cpsolve.count(name, [symbol * 30] * 30, method, time_limit=20)


def test_a_count_may_have_more_digits_than_python_prints():
    done = cli("count", "seating", stdin=".\n" * 15_000)
    assert (len(done.stdout.strip()), int(done.stdout[-10:])) == (4516, pow(2, 15_000, 10**9))


def test_a_few_pieces_are_counted_on_a_board_too_wide_for_the_dp():
    side = 20
    attacking = 4 * (side - 1) * (side - 2)
    pairs = side**2 * (side**2 - 1) // 2 - attacking
    assert cpsolve.count("knights", ["." * side] * side, pieces=2) == pairs


def test_a_long_search_is_answered_and_a_list_too_long_is_refused():
    assert cpsolve.count({"rays": [[1, 0]]}, ["." * 1000], pieces=1000) == 1
    with pytest.raises(NoVerdictError, match="its reach"):
        cpsolve.count({"rays": [[0, 1]]}, [".."] * 32, "cpsat", maximum=True, time_limit=20)


@pytest.mark.parametrize("turned", [False, True])
def test_many_pieces_are_counted_on_a_long_board(turned):
    """Kings stand in columns that are not adjacent, each in either of the two rows."""
    board, pieces = np.ones((2, 20_000), dtype=bool), 100
    counted = cpsolve.count("kings", board.T if turned else board, pieces=pieces)
    assert counted == 2**pieces * comb(20_000 - pieces + 1, pieces)


def test_the_largest_weights_stay_exact_on_a_long_board():
    board = np.random.default_rng(1).integers(10**12 - 9, 10**12, (300, 6), endpoint=True)
    by_masks, by_flow = (cpsolve.solve(GRID, board, it) for it in ("bitmask", "flow"))
    assert (by_masks.value, by_flow.status) == (by_flow.value, "certified")
