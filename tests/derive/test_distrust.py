"""A solver's word is checked, so each check is shown a solver that lies."""

import pytest
from ortools.sat.python.cp_model import CpModel

import cpsolve
from cpsolve.contest.catalogue import find
from cpsolve.core.errors import CpsolveError, ModelError, ReachError
from cpsolve.models.answer import Answer
from cpsolve.solvers import cpsat, mip
from tests.support import attempt


def built(name):
    seating = find("seating")
    return attempt(seating, name, seating.reader.of_python([".."]))


def test_an_assignment_that_breaks_the_model_is_the_solvers_fault(monkeypatch):
    monkeypatch.setattr(cpsat, "solve", lambda *_, **__: cpsat.Found(Answer([1, 1])))
    room = built("cpsat")
    with pytest.raises(CpsolveError, match="is not one of the model: it breaks constraint 0"):
        room.checked(room.solve(None), None)


def test_an_assignment_that_scip_has_rounded_wrongly_is_declined(monkeypatch):
    monkeypatch.setattr(mip, "integer_solver", lambda *_: lambda seconds: Answer([1, 1]))
    room = built("mip")
    with pytest.raises(ReachError, match="floating point is too coarse"):
        room.checked(room.solve(None), None)


def test_a_count_refuses_a_choice_that_can_be_2():
    m = CpModel()
    with pytest.raises(ModelError, match="can be 2, but a choice is worth 0 or 1"):
        cpsolve.count("seating", ["."], model=(m, {(0, 0): m.new_int_var(0, 2, "")}))


def test_a_certificate_about_a_model_must_meet_its_solution():
    text = "2\n1 5\n5 1"
    stored = cpsolve.solve("assignment", text).to_json()
    assert cpsolve.check("assignment", text, stored)
    stored["certificate"]["rows"] = []
    assert "it bounds the objective by 0, not 2" in cpsolve.check("assignment", text, stored).reason
