"""A stored sweep resumes only while its problem is the one that it ran."""

import json
from pathlib import Path

import pytest

from cpsolve.contest.catalogue import find, gallery_files, shipped
from cpsolve.contest.editions import EDITIONS
from cpsolve.core.text import digest
from cpsolve.jobs.bench.migration import migrated
from cpsolve.jobs.generate import generate
from cpsolve.jobs.reference import reference
from cpsolve.solving.attempt import maker_of

# By edition, what the problem then was. A new edition gets a new line, and none is ever changed.
WAS = json.loads(Path(__file__).with_name("editions.json").read_text())


def fingerprint(name):
    """A seeded input, its answer, and the size of its model."""
    problem = find(name)
    side, *others = problem.judge.nearest((4, 4))
    extent = (side, *others) if others else (side, side)
    board = generate(problem, "random", extent, 1, None)
    size = maker_of(problem.menu.models[0])(board).size
    return digest(
        f"{problem.reader.write([board])} {reference(problem.pose(board)).text} {size}".encode()
    )


@pytest.mark.parametrize("name", [*gallery_files(), *shipped()])
def test_a_shipped_problem_that_changes_gets_a_new_edition(name):
    assert fingerprint(name) == WAS[EDITIONS[name]]


def test_old_records_are_migrated():
    of_a_file = {"file": "a.in", "program": False, "wrong": False}
    records = migrated(find("seating"), [of_a_file | {"case": case} for case in (1, 3)])
    assert [(each["cases"], each["goal"]) for each in records] == [(3, "max")] * 2

    size = {"rows": 99, "columns": 99, "family": "random", "seed": 1, "density": 1.0}
    [record] = migrated(find("tsp"), [size | {"program": True, "wrong": True}])
    assert (record["board"], record["density"]) == ("random-size99-seed1", None)
    assert record["past_judge"]
