from xml.etree import ElementTree

import numpy as np
import pytest

import cpsolve
from cpsolve.core.legend import Detail
from cpsolve.jobs.explain import explain
from cpsolve.running.limits import Limits
from cpsolve.views.explanation.page import explanation_page
from tests import boards
from tests.support import PROBLEMS, cli

SIZE_KEYS = {
    "variable": "variables",
    "constraint": "constraints",
    "vertex": "vertices",
    "edge": "edges",
}


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_each_legend_accounts_for_the_model_that_was_solved(problem):
    example = problem.reader.example()
    blank = example[:2, :1].copy()
    blank[:] = problem.generator.values[0]
    for board in (example, example[:1], example[:, -1:], blank):
        explanation = explain(
            problem.pose(board), problem.menu.solving.listed, Limits(60), Detail(None, None)
        )
        assert "</html>" in explanation_page(explanation, "a board")
        for it in (it for it in explanation.formulations if "beyond reach" not in str(it.reason)):
            assert it.result.value == explanation.reference.value
            for kind, key in SIZE_KEYS.items():
                members = [
                    part
                    for group in it.legend.all_groups
                    if group.kind == kind
                    for part in group.members
                ]
                assert len(members) == it.size.get(key, 0), (it.method.name, kind)
                assert {cell for part in members for cell in part.cells} <= set(
                    np.ndindex(board.shape)
                )
            for step in it.legend.steps:
                assert (step.mask, step.value) in step.table
                assert step.state(step.mask).way < len(it.legend.ways)
            if it.lp_bound is not None:
                assert it.lp_bound >= it.result.value - 1e-6
            if goal := it.legend.goal:
                edges = [
                    part
                    for group in it.legend.all_groups
                    if group.kind == "edge"
                    for part in group.members
                ]
                optimum = sum(
                    1 if part.weight is None else part.weight for part in edges if part.chosen
                )
                assert goal.offset + goal.sign * optimum == it.result.value


def test_the_pairwise_model_is_visibly_weaker():
    explanation = cpsolve.explain("bishops", ["1" * 8] * 8)
    bounds = {it.method.name: it.lp_bound for it in explanation.formulations}
    assert (bounds["cpsat"], bounds["cpsat-pairs"]) == pytest.approx((14, 32))
    assert "280 constraints" in str(explanation)


@pytest.mark.parametrize("method", ["bitmask", "bitmask-fast"])
def test_the_table_along_the_optimal_path(method):
    [formulation] = cpsolve.explain("seating", ["...", ".x.", "..."], method).formulations
    assert [(it.mask, it.value) for it in formulation.legend.steps] == [(5, 2), (5, 4), (5, 6)]


def test_a_large_board_gets_a_summary():
    done = cli(
        "explain", "seating", "--method", "flow", stdin="\n".join(boards.seeded("..x", 200, 200))
    )
    assert done.returncode == 0
    assert "separate pairs" in done.stdout
    assert len(done.stdout.splitlines()) < 60


def test_a_method_beyond_its_reach_says_so():
    done = cli("explain", "paper", "--method", "bitmask", stdin="12345\n" * 5)
    assert (done.returncode, "No answer from bitmask: 25 cells" in done.stdout) == (3, True)


def test_results_and_explanations_draw_themselves():
    board = ["11", "10"]
    drawn = [
        cpsolve.solve("bishops", board),
        cpsolve.compare("bishops", board, ["flow"]).results[0],
        cpsolve.explain("bishops", board),
    ]
    for each in drawn:
        assert (
            "2 bishops on 3 allowed squares" in ElementTree.fromstring(each._repr_svg_()).itertext()
        )
    assert "cpsat-pairs" in drawn[-1]._repr_svg_()
    assert cpsolve.solve("paper", ["12345"] * 5, "bitmask")._repr_svg_() is None
    assert drawn[-1].to_html().startswith("<!DOCTYPE html>")
