"""`grade`, and packs that kill the wrong solvers of a model."""

import json
from itertools import permutations

import pytest

from cpsolve.contest.catalogue import find
from cpsolve.jobs.generate import generate, resized, solved_case
from cpsolve.jobs.mutants import Mutant, verdicts_on
from tests.support import EXAMPLES, ROOT, cli, needs, seeds

GROUPS = ROOT / "tests/problems/equal_groups.py"


def first_fit(weights, limit):
    loads = []
    for weight in weights:
        ride = next((at for at, load in enumerate(loads) if load + weight <= limit), len(loads))
        loads[ride : ride + 1] = [sum(loads[ride : ride + 1]) + weight]
    return len(loads)


def fewest(weights, limit):
    if max(weights) > limit:
        return None
    return min(first_fit(order, limit) for order in set(permutations(weights)))


BY_HAND = {
    "drops the constraints `person`": lambda weights, limit: 0,
    "drops the constraints `load`": lambda weights, limit: 0,
    "loosens by one the limit in the constraints `load`": lambda own, limit: fewest(own, limit + 1),
    "tightens by one the limit in the constraints `load`": lambda own, limit: fewest(
        own, limit - 1
    ),
    "takes the first fit": first_fit,
    "takes the first fit, largest first": lambda own, limit: first_fit(sorted(own)[::-1], limit),
    "keeps only 32 bits": fewest,
}


def is_wrong(text, given):
    _, limit, *weights = map(int, given.split())
    return BY_HAND[text](weights, limit) != fewest(weights, limit)


@pytest.mark.parametrize("seed", seeds(60))
def test_each_mutant_answers_as_one_written_by_hand(seed):
    problem = find("lift-rides")
    board = generate(problem, "random", (6, 6), seed, None)
    verdicts = verdicts_on(problem, solved_case(problem, resized(problem, None), [board]))
    assert {own.text: found for own, found in verdicts.items()} == {
        text: is_wrong(text, board.text) for text in BY_HAND
    }


def test_a_weak_folder_gets_its_wrong_answer_and_the_inputs_that_it_lacks(tmp_path):
    files = {
        "a/1.in": "2 9\n4 4",
        "a/1.ans": "1",
        "b/1.in": "2 9\r\n7 7\r\n",
        "b/1.out": "1",
        "2.in": "1 5\n2",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    done = cli("grade", "lift-rides", tmp_path, "echo 1", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["tests"]) == (1, ["2", "a/1", "b/1"])
    assert (report["wrong_answers"], report["unchecked"]) == (["b/1"], ["2"])
    assert report["programs"] == [{"name": "echo 1", "killed_by": ["b/1"]}]
    missed = {own["text"]: own["input"] for own in report["mutants"] if not own["killed_by"]}
    assert missed.keys() == {
        text for text in BY_HAND if text.startswith(("takes", "loosens", "tightens"))
    }
    assert all(is_wrong(text, given) for text, given in missed.items() if len(given.split()) < 10)


def test_a_pack_kills_first_fit_and_every_mutant(tmp_path):
    needs("g++")
    wrong = EXAMPLES / "lift_first_fit.cpp"
    made = cli(
        "generate", "lift-rides", "--pack", tmp_path, "--size", 9, "--against", wrong, "echo 1"
    )
    assert (made.returncode, "echo 1" in made.stdout) == (0, True)
    inputs = [path.read_text() for path in tmp_path.glob("test/*.in")]
    assert len(inputs) < 15
    assert max(int(text.split()[0]) for text in inputs) == 9
    done = cli("grade", "lift-rides", tmp_path, wrong)
    assert (done.returncode, "they kill 6 of 6 wrong solvers" in done.stdout) == (0, True)
    assert int(done.stdout.split("lift_first_fit.cpp")[1].split()[0]) >= 1


@pytest.mark.parametrize(
    ("files", "said"), [({}, "holds no test"), ({"1.in": "2 9\n4"}, "1.in: line 2: the input ends")]
)
def test_a_bad_folder(files, said, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = cli("grade", "lift-rides", tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True)


def test_expected_and_got_are_what_the_judge_and_the_program_print():
    given = "9 3\n1 2 2 2 3 6 6 8 9\n"
    done = cli("stress", GROUPS, "--input", "-", "--", "echo", "false", stdin=given)
    assert done.stdout.startswith("Wrong answer in run 1, on size 9.")
    assert "Expected: true\nGot: false\n" in done.stdout
    assert "model alone" not in done.stdout


def test_an_output_that_nothing_reads_is_compared_word_by_word(tmp_path):
    problem = tmp_path / "unread.py"
    problem.write_text(GROUPS.read_text().replace("def read_answer", "def unused"))
    given = tmp_path / "given.in"
    given.write_text("2 2\n3 3\n")
    for word, code in (("true", 0), ("false", 1)):
        assert cli("stress", problem, "--input", given, "--", "echo", word).returncode == code
        assert cli("check", problem, given, "-", stdin=word).returncode == code
    problem.write_text(problem.read_text().replace('else "true\\n"', "else str(sorted(chosen))"))
    done = cli("stress", problem, "--input", given, "--", "echo", "another")
    assert (done.returncode, "needs `def read_answer" in done.stderr) == (2, True)


def test_a_mutant_is_killed_by_the_solution_that_it_prints():
    problem = find("colouring")
    triangle = problem.reader.of_python("3 3\n1 2\n2 3\n1 3")
    verdicts = verdicts_on(problem, solved_case(problem, resized(problem, None), [triangle]))
    assert verdicts[Mutant("drops the constraints `clique`")]
