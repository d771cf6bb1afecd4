"""A problem file of the user's own: what is trusted, and who is told of which fault."""

import json

import pytest

import cpsolve
from cpsolve.contest.catalogue import GALLERY
from cpsolve.contest.gallery import starter
from cpsolve.core.errors import CpsolveError, InputError
from tests.support import cli

STARTER, BAG = (GALLERY / "starter.py").read_text(), "3 5\n2 3\n3 4\n4 5\n"


def edited(folder, old, new):
    assert old in STARTER
    (path := folder / "mine.py").write_text(STARTER.replace(old, new, 1))
    return path


def test_new_writes_a_starter_that_passes_audit_and_overwrites_nothing(tmp_path):
    assert cli("new", "mine.py", cwd=tmp_path).returncode == 0
    assert cpsolve.audit(tmp_path / "mine.py", max_size=6).verdict == "passed"
    again = cli("new", "mine.py", "--from", "tsp", cwd=tmp_path)
    assert (again.returncode, (tmp_path / "mine.py").read_text()) == (2, STARTER)


def test_a_module_is_a_problem():
    result = cpsolve.solve(starter, BAG)
    assert (result.value, result.solution) == (7, [0, 1])
    assert cpsolve.count(starter, BAG) == 5
    assert cpsolve.compare(starter, BAG).agree
    assert cpsolve.check(starter, BAG, json.loads(json.dumps(result.to_json())))
    assert not cpsolve.check(starter, BAG, 8)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def score(", "def scores(", r"mine.py has no `score` \(but it has `scores`\); add"),
        ('GOAL = "max"', 'GOAL = "most"', r"mine.py, line 12.*set it to"),
        ("def read(numbers: Numbers)", "def read()", r"line 21.*write it as `def read\(numbers\)`"),
        ('take("a weight"', 'get("a weight"', r"mine.py, line 26.*AttributeError"),
        (
            "return sum(items[item][1] for item in packed)",
            "return 'x'",
            r"make it give a whole number",
        ),
    ],
)
def test_a_fault_in_the_file_is_told_with_its_place_and_its_fix(old, new, said, tmp_path):
    with pytest.raises(CpsolveError, match=said):
        cpsolve.solve(edited(tmp_path, old, new), BAG)


def test_bad_input_gets_the_words_of_parse():
    done = cli("solve", GALLERY / "starter.py", stdin="1 5\n2 -3\n")
    assert done.returncode == 2
    assert "line 2: a value is a whole number from 1 to" in done.stderr


def test_a_wrong_model_is_blamed_and_the_program_is_not(tmp_path):
    path = edited(tmp_path, "<= capacity)", "< max(capacity, 1))")

    def right(text):
        return cpsolve.solve(starter, text, "brute").value

    with pytest.raises(InputError, match=r"(?s)problem file mine is at fault.*\n\s*\d+ \d+\n"):
        cpsolve.stress(path, right, runs=100, max_size=5, time_limit=60)


def test_a_large_input_is_answered_by_the_model_alone():
    large = "14 5\n" + "1 1\n" * 14
    assert "model" in cpsolve.check(starter, large, 5).reason
    assert "brute" in cpsolve.check(starter, BAG, 7).reason


def test_a_stored_proof_about_a_wrong_model_is_not_accepted(tmp_path):
    path = edited(tmp_path, "<= capacity)", "< 0)")
    stored = cpsolve.solve(path, BAG).to_json()
    assert (stored["status"], stored["proved_for"]) == ("impossible", "model")
    with pytest.raises(InputError, match="is at fault"):
        cpsolve.check(path, BAG, stored)


def test_likely_slips_are_pointed_out(tmp_path):
    backwards = cpsolve.solve(edited(tmp_path, "m.maximize", "m.minimize"), BAG)
    assert "goes the other way" in backwards.notes[0]
    unpacking = edited(tmp_path, "    capacity, items = bag", "    capacity, items, _ = bag")
    assert "may be a fault at" in cpsolve.solve(unpacking, BAG).reason
    with pytest.raises(InputError, match="did you mean IMPOSSIBLE"):
        cpsolve.solve(edited(tmp_path, "GOAL =", 'IMPOSIBLE = "NO"\nGOAL ='), BAG)
    assert "only the model's choices" in cpsolve.check(starter, BAG, 9).reason
