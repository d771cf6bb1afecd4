"""Rules files, the formats that they describe, and every command on them."""

import json
import sys
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpsolve
from cpsolve import InputError
from cpsolve.contest.catalogue import find, shipped
from cpsolve.contest.grid.reading import read_boards
from cpsolve.core.question import Question
from cpsolve.jobs.generate import planned_case, resized
from tests.support import cli

STEP = "steps = [[0, 1]]\n"
FORMATS = [
    {"size": "columns rows", "boards": "count"},
    {"size": "n", "boards": "count", "free": "o", "wall": "W", "spaced": True},
    {"boards": "until-zero", "free": "1", "hole": "0"},
    {"boards": "until-end", "weights": [0, 500], "hole": "-"},
    {"weights": [0, 9], "spaced": False, "hole": "x"},
    {"list": "walls", "origin": 0, "boards": "until-zero"},
    {"size": [2, 3], "boards": "count", "hole": "*"},
    {"size": [1, 2], "boards": "until-end", "weights": [1, 99]},
]
DESCRIBED = [*map(find, shipped()), *(find({"rays": [[0, 1]], "format": it}) for it in FORMATS)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("step = [[0, 1]]", "step: unknown key; did you mean steps?"),
        ("name = 'a'", "steps: give steps or rays"),
        ("steps = [1, 2]", "steps: expected a list of [row, column] offsets"),
        ("rays = [[0, 0]]", "rays: [0, 0] is no offset"),
        ("rays = [[1, 2.5]]", "rays: expected a pair of whole numbers"),
        ("rays = [[1, true]]", "rays: expected a pair of whole numbers"),
        ("rays = [[1, 2]", "not valid TOML"),
        (STEP + 'name = "a\\nb"', "name: expected a short text"),
        (STEP + "format = 3", "format: expected a table"),
        (STEP + "[format]\nhole = 0", "format.hole: expected one quoted ASCII character"),
        (STEP + "[format]\nhole = 'a'\nwall = 'a'", "format.wall: 'a' already stands"),
        (STEP + "[format]\nsize = 'square'", 'format.size: expected "rows columns"'),
        (
            STEP + "[format]\nlist = 'holes'\nfree = '.'",
            "format.free: a board that is given as a list",
        ),
        (STEP + "[format]\nweights = [5, 1]", "format.weights: expected the least weight"),
        (STEP + "[format]\nmax_listed = 0", "format.max_listed: this goes with `list`"),
        (
            STEP + "[format]\nmax_size = 5000",
            "format.max_size: a 5000×5000 board is past the limit",
        ),
        ("[format]\n" + STEP, "format.steps: this key belongs above [format]"),
        (STEP + "[format]\nsize = 'n'\nmax_size = [3, 9]", "format.max_size: with size"),
        (STEP + "[format]\nmax_size = 0", "format.max_size: expected a whole number from 1"),
        (STEP + "[task]\nmod = 0", "task.mod: expected a whole number from 1"),
        (STEP + "[task]\ncount = 'maximum'\npieces = 2", "task.pieces: give this or"),
    ],
)
def test_a_mistake_names_the_key_and_the_cause(text, message, tmp_path):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(InputError) as refusal:
        find(tmp_path / "rules.toml")
    assert f"rules.toml: {message}" in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rules_file_from_windows(encoding, tmp_path):
    (tmp_path / "mine.toml").write_bytes(STEP.replace("\n", "\r\n").encode(encoding))
    assert cpsolve.solve(tmp_path / "mine.toml", ["..."]).to_json()["problem"] == "mine"


@pytest.mark.parametrize("problem", DESCRIBED, ids=lambda problem: problem.name)
def test_what_the_judge_would_send_reads_back(problem):
    judge = resized(problem, None if problem.reader.format.fixed else (5, 5))
    for run in range(0, 60, 3):
        boards = planned_case(replace(problem, question=Question()), judge, 1, run).boards
        text = problem.reader.format.write(boards)
        for form in (text, " ".join(text.split()), text.replace("\n", " \r\n\r\n")):
            read = read_boards(form.encode(), problem.reader.format).boards
            assert [it.tolist() for it in read] == [it.tolist() for it in boards], form


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("knights", "1 2\n.X", "line 2: cell 2 is 'X'"),
        ("knights", "1 2\n1 -3", "line 2: cell 2 is '-3'"),
        ("knights", f"1 1\n{10**12 + 1}", "a whole number up to 1,000,000,000,000"),
        ("knights", "1 2\n1,000", "line 2: cell 2 is '000'"),
        ("knights", "1001 1000\n", "limit of 1,000,000 cells"),
        ("knights-boi2001", "3 2\n1 1\n", "line 2: the input ends here, after 1 of the 2 listed"),
        ("knights-boi2001", "3 1\n0 1\n", "line 2: the cell '0 1' is outside"),
        ("rooks-firenet", "1\n.\n0\n1\n.\n", "line 4: too many rows or boards"),
        ("weighted-luogu-2774", "1 3\n123\n", "line 2: this row has 1 cell, not 3"),
        ("count-queens-cses-1624", "........\n" * 7, "after 7 of the 8 rows"),
    ],
)
def test_broken_boards(name, text, message):
    with pytest.raises(InputError, match=message):
        read_boards(text.encode(), find(name).reader.format)


@settings(max_examples=1500)
@given(
    st.sampled_from(DESCRIBED),
    st.lists(st.sampled_from([*"0112 3..x#*X\n\n,", "9" * 18, "[", '"']), max_size=14),
)
def test_fuzzed_boards_give_a_board_or_a_clear_error(problem, fragments):
    with suppress(InputError):
        boards = read_boards("".join(fragments).encode(), problem.reader.format).boards
        assert boards
        assert all(board.ndim == 2 and board.size for board in boards)


@pytest.mark.parametrize("name", ["rooks-firenet", "count-cornfields"])
@pytest.mark.usefixtures("no_plots")
def test_every_command_serves_a_rules_file(name, tmp_path):
    (tmp_path / "board").write_text(cli("generate", name, "--size", 4).stdout)
    (tmp_path / "saved").write_text(cli("solve", name, "board", "--json", cwd=tmp_path).stdout)
    for command in (
        ["compare", name, "board"],
        ["check", name, "board", "saved"],
        ["explain", name, "board", "--html", "page.html"],
        ["export", name, "board", "--to", "lp"],
        ["generate", name, "--pack", "pack", "--size", 4],
        ["bench", name, "--sizes", "2,3", "--repeats", 1, "--method", "bitmask", "--out", "sweep"],
    ):
        assert cli(*command, cwd=tmp_path).returncode == 0, command


def test_stress_feeds_the_judges_format_and_expects_its_answer():
    program = ("--", sys.executable, "-S", "-c", "print(int(input().split()[0]) ** 2)")
    report = json.loads(cli("stress", "knights-boi2001", "--json", *program).stdout)
    assert (report["input"], report["expected"], report["got"]) == ("1 1\n1 1\n", ["0"], ["1"])
    report = cpsolve.stress("count-cornfields", lambda rows: 2 ** "".join(rows).count("1"))
    assert (report.input in ("1 2\n1 1\n", "2 1\n1\n1\n"), report.expected) == (True, [3])
