"""A problem file's input, as people paste and save it."""

import pytest

import cpsolve
from cpsolve import kit
from cpsolve.contest.catalogue import find
from cpsolve.contest.files.cleaning import cleaned
from cpsolve.core.errors import InputError
from tests.support import cli

ROWS = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
PLAIN = "3\n0 1 1\n1 0 1\n1 1 0\n"


@pytest.mark.parametrize(
    "text",
    [
        "3\n011\n101\n110",
        "011\n101\n110",
        "0 1 1\n1 0 1\n1 1 0",
        "3 3\n0,1,1\n1,0,1\n1,1,0",
        "[[0,1,1],[1,0,1],[1,1,0]]",
        'a = ["011", "101", "110"]',
        "{{false, true, true},\n{true, false, true},\n{true, true, false}};",
        "3.0,,\n0.0,1.0,1.0\n1.0,0.0,1.0\n1.00,1.00,0.00",
        "3 0 1 1 1 0 1 1 1 0",
        "3\n0 1 1 1\n0 1 1 1 0",
    ],
)
def test_a_matrix_in_any_form(text):
    assert kit.read_matrix(text, "an entry", 1, range(1, 200)) == ROWS


@pytest.mark.parametrize(
    "wrapped",
    [
        "예제 입력 1 복사\n{}",
        "예제 입력 1 \n복사\n{}",
        "Sample Input 1\nCopy\n{}",
        "Sample Input 1Copy\n\n```\n{}```",
        "入力例 1\n{}",
        "My first test\n=====\n{}",
        "## Input\n```text\n{}\n```\n",
    ],
)
def test_a_pasted_title_is_skipped(wrapped):
    reading = find("matchings").reader.read(wrapped.format(PLAIN).encode())
    assert reading.boards[0].text == PLAIN
    assert "skipped the title" in reading.notes[0]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("[`a`]", "[`a`]"),
        ("~~~.\n.#.~", "~~~.\n.#.~"),
        ("Input 1\n---\n.#.", "---\n.#."),
        ("Sample Input 1\ninput\ncopy", "input\ncopy"),
        ("```\n~~~\n.~~~\n```", "~~~\n.~~~"),
    ],
)
def test_data_that_looks_like_wrapping_reaches_parse(given, text):
    assert cleaned(given).text == text + "\n"


def test_rows_run_together_with_no_size_may_begin_with_1():
    assert cpsolve.solve("matchings", "110\n101\n011").value == 2


def test_titles_above_other_inputs():
    assert cpsolve.solve("independent-set", "Sample Input 1\nCopy\np edge 3 1\ne 1 2").value == 2
    assert cpsolve.solve("lights-out", "Sample Input\n[[1,1],[1,0]]").value == 1
    done = cli("solve", "dominoes", stdin="예제 입력 1 복사\n4 7\n")
    assert (done.stdout, "skipped the title" in done.stderr) == ("781\n", True)


def test_a_spreadsheets_whole_numbers():
    assert cpsolve.solve("assignment", "2\n1200.0,5.0\n7.0,1300.0").value == 12
    assert cli("solve", "weighted-luogu-2774", stdin="1 2\n1200.0,5.0").stdout == "1200\n"


@pytest.mark.parametrize(
    "text",
    [
        "p edge 3 4\ne 1 2\ne 2 3",
        "p edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
        "c made by hand\np col 3 2\nd 2 L2\nv 1 5\nv 2 5\nv 3 5\nx SEED 7\ne 1 2\ne 2 3",
        "p edge 3 2\nv 0.5 0.25\nx NODES 3\ne 1 2\ne 2 3",
    ],
)
def test_graphs_as_the_benchmark_archive_has_them(text):
    graph = kit.read_graph(text)
    assert (list(graph.edges), dict(graph.nodes(data="weight"))) == (
        [(1, 2), (2, 3)],
        {1: 1, 2: 1, 3: 1},
    )


TSPLIB = "NAME: three\nTYPE: TSP\nDIMENSION: 3\nNODE_COORD_SECTION\n1 0 0\n2 0 3\n3 4 0\n"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("dominating-set", "p hs 3 1\n1 2", "line 1: `p hs` begins a hitting-set instance"),
        ("independent-set", "p edge 3 5\ne 1 2\ne 2 3", "promises 5 edges, but there are 2"),
        ("independent-set", "p edge 2 0\nv 1 9\nv 2 4", "line 2: these `v` lines may be weights"),
        ("independent-set", "p edge 3 0\nv 3 7\nv 1 -5", "line 2: these `v` lines may be weights"),
        ("assignment", "3 1 2\n4 5 6\n7 8 9", "line 3: the input ends here"),
        ("tsp", "```\n2\n0 1\n1 0", "line 1: this code fence is never closed"),
        ("tsp", "```\n2\n0 1\n1 0\n```\nThanks!", "line 6: 'Thanks!' follows the closing fence"),
        ("tsp", "DIMENSION: 2\nEDGE_WEIGHT_SECTION\n0 3\n3 0", "a TSPLIB file"),
        ("tsp", TSPLIB, "a TSPLIB file, which is not read; give the number of rows, and then"),
        ("independent-set", TSPLIB, "a TSPLIB file, which is not read; give a DIMACS graph"),
        ("tsp", "p edge 3 2\n1 2\n2 3", "line 1: the size is a whole number"),
        ("assignment", "1\n1.200", "line 2: a cost in row 1 is a whole number"),
        ("assignment", "1\n1.000", "line 2: a cost in row 1 is a whole number"),
        ("matchings", "Sample Input\n3\n011\n101", "line 4: the input ends here, after 2 of its 3"),
        ("matchings", "2\n01\n10\n11", "line 4: '1' follows the end"),
        ("matchings", "2\n01\n100", "line 3: this row has 3 numbers, not 2"),
        ("matchings", "[[0,1],\n[1]]", "line 2: this row has 1 number, not 2"),
        ("tsp", "[[0]]", "a matrix has 2 to 200 rows here, not 1"),
    ],
)
def test_what_would_be_another_input_is_refused(name, text, said):
    with pytest.raises(InputError, match=said):
        cpsolve.solve(name, text)
