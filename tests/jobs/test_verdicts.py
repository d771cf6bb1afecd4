"""A verdict says no more than was checked, and does not depend on the clock."""

import itertools
import json
from functools import partial

import pytest

import bitmask
import cpsolve
from cpsolve.contest.catalogue import find, gallery_files, shipped
from cpsolve.core.errors import Exit, NoVerdictError
from cpsolve.jobs.audit import budget
from cpsolve.jobs.stress import trials
from tests import styles
from tests.problems import textbook
from tests.support import ROOT, cli

STAIRS = ROOT / "tests" / "problems" / "stairs.py"


def test_an_audit_that_meets_no_valid_solution_is_inconclusive():
    done = cli("audit", STAIRS, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["complete"]) == (3, "inconclusive", True)
    assert "Write `candidates`" in report["reason"]
    assert not cpsolve.audit(STAIRS, max_size=2)


def test_stress_blames_nobody_on_the_word_of_a_model_that_allows_nothing():
    right = cpsolve.stress(STAIRS, lambda text: {10: 1, 11: 3, 12: 14}.get(int(text), 0))
    assert (right.verdict, right.exit_code, right.input) == (
        "inconclusive",
        Exit.NO_VERDICT,
        "10\n",
    )
    idle = cpsolve.stress(STAIRS, lambda text: 0, runs=20)
    assert (bool(idle), idle.verdict) == (False, "inconclusive")
    for report in (right, idle):
        assert "every expected answer was 0 or impossible" in str(report).splitlines()[0]


def test_a_pass_on_nothing_but_zeros_says_so():
    no_room = {"steps": [[0, 1]], "format": {"max_size": 2}, "task": {"pieces": 3}}
    report = cpsolve.stress(no_room, lambda rows: 0, runs=12)
    assert str(report).startswith("Passed 12 runs, but every expected answer was 0 or impossible.")


def test_a_slow_clock_changes_nothing_in_an_audit(monkeypatch):
    monkeypatch.setattr(budget, "SEARCH_WORK", 1.0)
    on_time = cpsolve.audit("bishops", styles.lines)
    hours = itertools.count(step=3600)
    monkeypatch.setattr(budget, "time", type("Clock", (), {"monotonic": partial(next, hours)}))
    assert cpsolve.audit("bishops", styles.lines).to_json() == on_time.to_json()
    assert on_time.complete
    assert 10 < on_time.boards < 99  # the work ended it, and not the plan


def test_an_audit_that_is_cut_short_says_so_in_its_headline(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(budget, "time", type("Clock", (), {"monotonic": partial(next, ticks)}))
    report = cpsolve.audit("seating", partial(styles.inequalities, fault="cap"), time_limit=60)
    assert (report.verdict, report.complete, report.to_json()["complete"]) == (
        "passed",
        False,
        False,
    )
    assert str(report).startswith("Passed so far, but cut short by the time limit")


def test_an_audit_with_no_time_for_anything_is_inconclusive():
    report = cpsolve.audit("seating", time_limit=1e-6)
    assert (report.verdict, report.complete) == ("inconclusive", False)


@pytest.mark.parametrize("name", ["dominoes", "matchings", "lights-out"])
def test_the_largest_size_is_always_sent(name):
    largest = find(name).judge.largest[0]

    def overflowing(text):
        if largest in map(int, text.splitlines()[0].split()):
            raise IndexError("the table is one short")
        return getattr(textbook, name.replace("-", "_"))(text)

    report = cpsolve.stress(name, overflowing, runs=5, shrink_limit=0.01)
    assert (report.verdict, report.runs) == ("runtime-error", 6)
    assert str(largest) in report.input.splitlines()[0].split()


def test_a_wrong_answer_at_the_largest_size_is_found_and_its_shrinking_is_bounded():
    def wrong_at_20(text):
        return cpsolve.solve("assignment", text).value + text.startswith("20\n")

    report = cpsolve.stress("assignment", wrong_at_20, runs=5, shrink_limit=1, time_limit=60)
    assert (report.verdict, report.got[0]) == ("wrong-answer", report.expected[0] + 1)
    assert "Shrinking stopped at its limit of 1 s" in report.notes[-1]


def test_answers_that_went_unchecked_are_in_the_headline(monkeypatch):
    def too_hard(*_):
        raise NoVerdictError("no reference answer")

    monkeypatch.setattr(trials, "solved_case", too_hard)
    report = cpsolve.stress("bishops", bitmask.max_bishops, runs=10)
    unchecked = "its answer was checked on none of the 8 largest inputs"
    assert (bool(report), report.to_json()["unchecked"]) == (True, [unchecked])
    assert str(report).startswith(f"Passed 10 runs, but {unchecked}.")


def test_a_run_just_past_the_judges_limit_is_told_but_not_blamed(tmp_path):
    (tmp_path / "rules.toml").write_text("steps = [[0, 1]]\n[format]\ntime_limit = 2\n")
    options = ("--input", "-", "--", "sh", "-c", "sleep 2.05; echo 1")
    done = cli("stress", tmp_path / "rules.toml", *options, stdin="1 1\n.\n")
    assert (done.returncode, "may not keep to the judge's 2 s" in done.stdout) == (0, True)


def test_the_shipped_time_limits_are_those_of_the_statements():
    stated = {
        "seating": 2,
        "bishops": 10,
        "paper": 2,
        "tsp": 1,
        "assignment": 1,
        "matchings": 2,
        "dominoes": 1,
        "lights-out": 4,
        "sudoku": 1,
        "grid-tours": 1,
        "routes": 1,
        "lift-rides": 1,
        "grouping": 2,
        "artillery-poj-1185": 2,
        "bishops-baekjoon-2570": 1,
        "count-cornfields": 2,
        "count-queens-cses-1624": 1,
        "knights-boi2001": 1,
        "little-bishops-uva-861": 3,
        "rooks-baekjoon-9525": 1,
        "rooks-firenet": 2,
        "weighted-luogu-2774": 1,
    }
    assert {name: find(name).judge.seconds for name in stated} == stated
    with_no_judge = {
        "independent-set",
        "dominating-set",
        "colouring",
        *(it for it in shipped() if "-" not in it),
    }
    assert {*shipped(), *gallery_files()} - stated.keys() == with_no_judge


def test_brute_force_is_known_by_any_name():
    text = "3\n0 1 9\n9 0 1\n1 9 0"
    for name in ("brute", "tsp/brute"):
        assert cpsolve.solve("tsp", text, name).grounds == f"by {name}, with no certificate"


def test_methods_says_which_can_certify():
    rows = dict(line.split(maxsplit=1) for line in cli("methods", "kings").stdout.splitlines()[3:])
    assert "checked certificate, if its LP is tight" in rows["cpsat"]
    assert cpsolve.solve("kings", ["..."] * 3, "cpsat").status == "certified"
    assert "its own word" in rows["bitmask"]
    assert cpsolve.solve("kings", ["..."] * 3, "bitmask").status == "optimal"
