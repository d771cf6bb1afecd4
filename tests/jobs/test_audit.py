"""An audit never accuses a right model, and says where a wrong one parts from the problem."""

import json
from functools import partial

import pytest

import cpsolve
from cpsolve.jobs.audit import plan
from tests import styles
from tests.support import EXAMPLES, THOROUGH, cli

AMPLE = 600  # seconds, so that the plan and not the clock ends the search


@pytest.fixture
def _fewer_boards(monkeypatch):
    """A right model gets through the whole plan, so a quick run gives it a shorter one."""
    if not THOROUGH:
        larger = plan.larger
        monkeypatch.setattr(plan, "_MOST_TINY", 30)
        monkeypatch.setattr(plan, "_SMALL_BOARDS", 8)
        monkeypatch.setattr(plan, "larger", lambda *given: larger(*given)[::6])


def audit(style, fault=None, **options):
    model = partial(style, fault=fault)
    return cpsolve.audit(styles.STYLES[style][0], model, time_limit=AMPLE, **options)


@pytest.mark.usefixtures("_fewer_boards")
@pytest.mark.parametrize("style", styles.STYLES, ids=lambda it: it.__name__)
def test_a_right_model_is_never_accused(style):
    report = audit(style, max_size=2 if style is styles.running_values else 5)
    assert report.verdict == ("narrowed" if style is styles.mirror_broken else "passed")
    assert report
    assert report.coverage.exhaustive > (20 if THOROUGH else 10)


@pytest.mark.usefixtures("_fewer_boards")
@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("bishops", "cpsat-pairs"),
        ("paper", "cpsat"),
        ("paper", "cpsat-strips"),
        ("queens", "cpsat"),
    ],
)
def test_our_own_models_pass(name, twin):
    def ours(board):
        return cpsolve.model(name, board, twin)

    model = None if twin == "cpsat" else ours
    report = cpsolve.audit(name, model, max_size=(2, 3) if name == "paper" else 5)
    assert report.verdict == ("narrowed" if twin == "cpsat-strips" else "passed")  # lone cells


@pytest.mark.parametrize(
    ("style", "fault", "verdict", "shape", "said"),
    [
        (styles.inequalities, "no left", "unsound", (2, 2), "one can copy"),
        (styles.inequalities, "bound down", "incomplete", (1, 2), "every optimal"),
        (styles.inequalities, "plus one", "misvalued", (1, 1), "at 1, but the rules score it 0"),
        (styles.inequalities, "minus one", "misvalued", (1, 1), "at 0, but the rules score it 1"),
        (styles.inequalities, "minimise", "misvalued", (1, 1), "at -1"),
        (styles.inequalities, "no objective", "misvalued", (1, 1), "no objective"),
        (styles.inequalities, "last row", "incomplete", (1, 1), "no choice for (0, 0)"),
        (styles.full_grid, "broken seats", "unsound", (1, 1), "broken seat"),
        (styles.mirror_broken, "always", "incomplete", (1, 2), "every optimal"),
        (styles.big_m, "small M", "incomplete", (3, 3), "every optimal"),
        (styles.diagonal_pairs, "short sight", "unsound", (8, 8), "share a diagonal"),
        (styles.running_values, "turned", "misvalued", (1, 2), "rules score"),
        (styles.rooks, "through walls", "incomplete", (1, 3), "every optimal"),
    ],
    ids=lambda it: getattr(it, "__name__", str(it)),
)
def test_a_mutant_is_caught_on_a_smallest_board(style, fault, verdict, shape, said):
    report = audit(style, fault)
    assert (bool(report), report.verdict, report.shown_on.instance.shape) == (False, verdict, shape)
    assert said in report.reason


def test_a_bound_that_bites_only_on_large_boards_is_found_and_named():
    report = audit(styles.inequalities, "cap")
    assert (report.verdict, report.constraints) == ("incomplete", ["cap"])
    assert report.input.count(".") == "".join(report.solution).count("O") == 28


def test_the_guilty_constraints_are_a_minimal_set():
    def chained(board):
        m, x = styles.inequalities(board)
        if (0, 0) in x:
            between, idle = m.new_bool_var(""), m.new_bool_var("")
            m.add_implication(x[0, 0], between)
            m.add_implication(idle, between).with_name("idle")
            m.add(between == 0).with_name("never")
        return m, x

    assert cpsolve.audit("seating", chained).constraints == [0, "never"]


def test_for_a_count_symmetry_breaking_is_a_fault():
    rules = {"steps": [[0, 1], [1, 1], [1, -1]], "task": {"count": "all"}}
    assert cpsolve.audit(rules, styles.mirror_broken).verdict == "incomplete"
    assert cpsolve.audit(rules, partial(styles.clauses, fault="no objective"), max_size=3)


def test_the_command_and_its_json():
    done = cli("audit", "seating", EXAMPLES / "seating_model_wrong.py", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["model"], report["verdict"]) == (
        1,
        "seating_model_wrong",
        "incomplete",
    )
    assert (report["input"], report["solution"]) == ("1\n2 1\n.\n.\n", ["O", "O"])
    assert report["constraints"] == ["front"]
