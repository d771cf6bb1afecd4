import json
import os
import subprocess
from xml.etree import ElementTree

import pytest

import cpsolve
from tests.support import CPSOLVE, cli, cpsolve_after, every_problem

ROOMS = "2\n1 3\n..x\n2 3\n...\n...\n"


@pytest.fixture
def files(tmp_path):
    def write(*texts):
        for number, text in enumerate(texts):
            (tmp_path / str(number)).write_bytes(text.encode() if isinstance(text, str) else text)
        return [tmp_path / str(number) for number in range(len(texts))]

    return write


@pytest.mark.parametrize(
    "output",
    ["1\n4\n", "1 4", "Case #1: 1\r\nCase #2: 4\r\n".encode("utf-16"), "1\n.O#\n\nO . O\nO . O\n"],
)
def test_accepted(output, files):
    assert cli("check", "seating", *files(ROOMS, output)).stdout == "2 of 2 answers accepted.\n"


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (3, "3 is too low: there is a solution worth 4"),
        (5, "5 is too high, and the answer is 4: the room holds 2 separate pairs"),
        (["O..", ".O."], "the students at (0, 0) and (1, 1) conflict"),
        (["O..", "O.."], "2 is too low"),
        (["O.O"], "the drawing is not 2 rows of 3 cells"),
        (["OxO", "O.O"], "the drawing has 'x' at (0, 1), not '.'"),
        ("3\nO.O\nO.O", "3 is claimed, but the solution scores 4"),
        ("4.0", "'4.0' is not a plainly written integer"),
        ("4 4", "the input has 1 board, but the output has more answers"),
        ("four", "line 1: expected a number"),
        ('{"value": "4"', "line 1: malformed JSON"),
        ({"solution": ["O.O", "O.O"], "certificate": {"pairs": []}}, "bounds the answer by 6"),
        ({"solution": ["O.O", "O.O"], "certificate": 7}, "it has no list 'pairs'"),
    ],
)
def test_a_refusal_says_why(claim, reason):
    verdict = cpsolve.check("seating", ["...", "..."], claim)
    assert not verdict
    assert reason in verdict.reason


@every_problem
def test_a_saved_certificate_is_checked_with_no_solver(problem, files):
    result = cpsolve.solve(problem.name, problem.reader.example_rows)
    assert cpsolve.check(problem.name, problem.reader.example_rows, result)
    paths = files(
        problem.reader.format.write([result.posed.instance]), json.dumps(result.to_json(), indent=2)
    )
    program = cpsolve_after("import sys; sys.modules['ortools'] = sys.modules['networkx'] = None")
    command = [*program, "check", problem.name, *paths]
    assert "certificate both hold" in subprocess.check_output(command, text=True)


@every_problem
def test_what_solve_shows_is_accepted(problem, files):
    given = cli("generate", problem.name).stdout
    shown = cli("solve", problem.name, "--show", stdin=given).stdout
    assert cli("check", problem.name, *files(given, shown)).returncode == 0


def test_a_certificate_does_not_carry_over_to_another_board():
    saved = cpsolve.solve("paper", ["12", "34"]).to_json()
    assert not cpsolve.check("paper", ["19", "31"], saved | {"value": None})


@pytest.mark.parametrize(
    ("given", "output", "answer", "testlib", "kattis"),
    [
        (ROOMS, "1 4", "1 4", 0, 42),
        (ROOMS, "1 4", "", 0, 42),
        (ROOMS, "1 3", "1 4", 1, 43),
        (ROOMS, '{"problem": "x", "value": "1"}', "1 4", 2, 43),
        (ROOMS, "\uff11 4", "1 4", 2, 43),
        (ROOMS, "1 4\nwhatever (a, by b)", "1 4", 2, 43),
        (ROOMS, "1 4\n│ debug 123", "1 4", 2, 43),
        (ROOMS, "what", "1 4", 2, 43),
        (ROOMS, b"\xff\x00\x81", "1 4", 2, 43),
        (ROOMS, "1 3", "1 3", 3, 2),
        ("1\n1 1\n", "1", "1", 3, 2),
    ],
)
def test_protocols(given, output, answer, testlib, kattis, files, tmp_path):
    paths = files(given, output, answer)
    assert cli("check", "seating", "--protocol", "testlib", *paths).returncode == testlib
    arguments = ("--protocol", "kattis", paths[0], paths[2], tmp_path)
    done = cli("check", "seating", *arguments, stdin=output)
    assert done.returncode == kattis
    assert (tmp_path / "judgemessage.txt").exists() == (kattis != 2)


@pytest.mark.parametrize(
    "junk", ["whatever (a, by b)", "│ debug 123", "│ 1 │", "4 fit (certified, by flow)", "Case #1:"]
)
def test_junk_after_a_right_answer_is_badly_formed(junk):
    verdict = cpsolve.check("seating", ["...", "..."], f"4\n{junk}")
    assert (verdict.accepted, verdict.well_formed) == (False, False)


def test_surplus_answers_are_not_read():
    assert "more answers" in cpsolve.check("paper", ["7"], "7 7\nnot read").reason


def test_each_side_answers_for_its_own_files(files, tmp_path):
    given, right, huge = files(ROOMS, "1 4", b"")
    os.truncate(huge, 65 << 20)

    def testlib(*paths):
        return cli("check", "seating", "--protocol", "testlib", given, *paths).returncode

    assert [testlib(huge, right), testlib(tmp_path / "absent", right)] == [2, 2]
    assert [testlib(right, huge), testlib(right, right, tmp_path / "no/report")] == [3, 3]
    assert testlib(right, right, "--typo") == 3
    assert testlib(right, right, "--testset", "tests", "--group", "1") == 0
    marked = tmp_path / "marked"
    marked.write_text(right.read_text(), encoding="utf-8-sig")
    assert testlib(marked, right) == 0
    assert testlib(right, right, tmp_path / "report", "-appes") == 0
    assert ElementTree.parse(tmp_path / "report").getroot().attrib == {"outcome": "accepted"}
    with huge.open("rb") as output:
        command = [*CPSOLVE, "check", "seating", "--protocol", "kattis", given, right, tmp_path]
        assert subprocess.run(command, stdin=output).returncode == 43
