"""The shipped problem files, against published values and the textbook."""

import ast
from functools import partial
from math import factorial

import networkx as nx
import pytest

import cpsolve
from cpsolve import kit
from cpsolve.contest.catalogue import find, gallery_files
from cpsolve.core.errors import InputError
from cpsolve.jobs.generate import resized, stress_case
from tests import boards, graphs
from tests.problems import textbook
from tests.support import cli

SLIPS = {
    "tsp": ["no road home", "small infinity", "overflow", "memo"],
    "assignment": ["greedy", "small infinity"],
    "matchings": ["no modulus", "memo"],
    "dominoes": ["no modulus", "wraps"],
    "lights-out": ["first row", "prints infinity"],
    "independent-set": ["greedy", "overflow"],
    "dominating-set": ["greedy", "lone vertices"],
    "grid-tours": ["many loops", "closes in the corner"],
    "routes": ["one flight", "no modulus"],
    "lift-rides": ["first fit", "never full"],
    "grouping": ["positive pairs", "overflow"],
}
WITH_SOLUTIONS = {"colouring": ["greedy", "from zero"], "sudoku": ["no boxes", "prints all"]}


def table(size, entry):
    return kit.write_matrix([[int(entry(r, c)) for c in range(size)] for r in range(size)])


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        # The judges' samples.
        ("tsp", "4\n0 10 15 20\n5 0 9 10\n6 13 0 12\n8 8 9 0", 35),
        ("assignment", "3\n2 3 3\n3 2 3\n3 3 2", 6),
        ("dominoes", "4 7", 781),
        ("lift-rides", "4 10\n4 8 6 1", 2),
        ("grouping", "3\n0 10 20\n10 0 -100\n20 -100 0", 20),
        ("grouping", "2\n0 -10\n-10 0", 0),
        ("grid-tours", "4 4\n**..\n....\n....\n....", 2),
        ("routes", "4 6\n1 2\n1 3\n2 3\n3 2\n2 4\n3 4", 2),
        ("grid-tours", "12 12\n" + "............\n" * 12, graphs.TOURS[12]),  # OEIS A003763
        ("grid-tours", "2 2\n..\n**", 0),
        ("grid-tours", "2 4\n..*.\n..**", 0),
        ("routes", "2 3\n1 2\n1 2\n2 1", 2),
        ("routes", "3 1\n1 3", 0),
        # OEIS A000166 (derangements), A004003 (tilings), A075464 (lights), A104519 (domination).
        ("matchings", table(10, int.__ne__), 1334961),
        ("matchings", table(14, lambda r, c: 1), factorial(14) % textbook.MOD),
        ("dominoes", "10 10", 258584046368 % textbook.MOD),
        ("lights-out", table(5, lambda r, c: 1), 15),
        ("lights-out", table(9, lambda r, c: 1), 25),
        ("lights-out", table(5, lambda r, c: r == c == 0), None),
        ("dominating-set", kit.write_graph(nx.grid_2d_graph(7, 7), "ds"), 12),
        ("colouring", "5 5\n1 2\n2 3\n3 4\n4 5\n5 1", 3),
        ("independent-set", kit.write_graph(nx.petersen_graph(), "edge"), 4),
        ("independent-set", kit.write_graph(nx.dodecahedral_graph(), "edge"), 8),
    ],
    ids=lambda it: it if it in SLIPS else "",
)
def test_published_values(name, text, value):
    result = cpsolve.solve(name, text)
    assert (result.final, result.value) == (True, value)


@pytest.mark.parametrize("name", WITH_SOLUTIONS)
def test_the_textbooks_solutions_pass_and_each_slip_is_caught(name):
    solution = getattr(textbook, name)
    assert cpsolve.stress(name, solution, runs=30, time_limit=30, max_size=12).verdict == "passed"
    for slip in WITH_SOLUTIONS[name]:
        report = cpsolve.stress(name, partial(solution, slip=slip), time_limit=30, shrink_limit=0.1)
        assert report.verdict == ("bad-output" if slip == "prints all" else "wrong-answer"), slip


@pytest.mark.parametrize("name", SLIPS)
def test_the_textbook_agrees_and_each_slip_is_caught_within_100_runs(name):
    problem, solution = find(name), getattr(textbook, name.replace("-", "_"))
    uncaught = set(SLIPS[name])
    for run in range(100):
        case = stress_case(problem, resized(problem, None), 1, run)
        text, [expected] = case.boards[0].text, case.expected
        assert solution(text) == expected, text
        uncaught = {it for it in uncaught if solution(text, it) == expected}
        if not uncaught and run >= 20:
            break
    assert not uncaught


@pytest.mark.parametrize("name", gallery_files())
def test_each_file_uses_nothing_private(name):
    imports = ast.walk(ast.parse(gallery_files()[name].read_text()))
    modules = {it.module for it in imports if isinstance(it, ast.ImportFrom)}
    assert {it for it in modules if it.startswith("cpsolve")} == {"cpsolve.kit"}


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("tsp", "2\n0 1\n1 x", "line 3: a cost in row 2 is a whole number"),
        ("tsp", "```\n2\n0 1\n1\n```", "line 4: this row has 1 number, not 2"),
        ("assignment", "2\n1 2 3\n4", "line 2: this row has 3 numbers, not 2"),
        ("matchings", "1\n2", "line 2: an entry in row 1 is a whole number from 0 to 1"),
        ("dominoes", "2 3\n4", "line 2: '4' follows the end"),
        ("independent-set", "c a\np edge 2 1\ne 1 3", "line 3: a vertex"),
        ("dominating-set", "p ds 3 2\n1 2", "line 2: the `p` line promises 2 edges"),
    ],
)
def test_a_reader_names_the_line_of_a_fault(name, text, said):
    with pytest.raises(InputError, match=said):
        cpsolve.solve(name, text)


def test_a_rooms_conflict_graph_gives_seatings_answer():
    rows = boards.seeded("....x", 7, 9)
    graph = cli("export", "seating", "--to", "dimacs-graph", stdin="\n".join(rows)).stdout
    assert cpsolve.solve("independent-set", graph).value == cpsolve.solve("seating", rows).value


def test_sudoku_takes_dots_and_one_line():
    rows = [row.replace(" ", "") for row in cpsolve.generate("sudoku", 20).splitlines()]
    texts = ["\n".join(rows), "\n".join(rows).replace("0", "."), "".join(rows).replace("0", ".")]
    assert len({cpsolve.solve("sudoku", text).output for text in texts}) == 1


@pytest.mark.parametrize(
    ("name", "value"), [("colouring", 3), ("independent-set", 2), ("dominating-set", 2)]
)
def test_a_graph_is_dimacs_or_plain_from_0_or_1(name, value):
    for text in ("p edge 4 3\ne 1 2\ne 2 3\ne 1 3", "4 3\n1 2\n2 3\n1 3", "4 3\n0 1\n1 2\n0 2"):
        assert cpsolve.solve(name, text).value == value
    with pytest.raises(cpsolve.InputError, match="line 3: vertex 4 is one too many"):
        cpsolve.solve(name, "4 2\n0 1\n1 4")
