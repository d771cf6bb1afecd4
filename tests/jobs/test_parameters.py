"""A solver's parameters as part of a method, and what a result says of its search."""

import os
from functools import partial

import pytest

import cpsolve
from cpsolve.core.errors import InputError, NoVerdictError
from cpsolve.running import workers
from cpsolve.running.limits import Limits
from tests import boards, styles

ROOM = boards.seeded("." * 9 + "x", 10, 10)


def test_parameters_go_on_top_of_the_tuned_ones_or_of_the_defaults():
    names = [
        "cpsat",
        "cpsat:symmetry_level=1",
        "cpsat:default",
        "cpsat-pairs:default,num_workers=1",
    ]
    comparison = cpsolve.compare("bishops", ["111"] * 3, names)
    tuned, changed, default, single = (it.to_json()["parameters"] for it in comparison.results)
    assert (changed, default, single) == (tuned | {"symmetry_level": 1}, {}, {"num_workers": 1})
    assert [it.relaxation for it in comparison.results] == pytest.approx([4, 4, 4, 4.5])
    assert (comparison.agree, "branches" in comparison.results[0].statistics) == (True, True)
    assert max(map(len, repr(comparison).splitlines())) <= 80
    assert "<td" in comparison._repr_html_()


def test_they_serve_a_users_model_a_count_and_an_export():
    rows = ["...", "..."]
    model = styles.inequalities
    [result] = cpsolve.compare("seating", rows, ["inequalities:default"], models=[model]).results
    assert (result.value, result.parameters) == (4, {})
    assert cpsolve.count("seating", rows, "cpsat:default") == cpsolve.count("seating", rows)
    assert "random_seed=7" in cpsolve.export("seating", rows, "lp", "cpsat:random_seed=7")


@pytest.mark.parametrize(
    ("method", "said"),
    [
        ("cpsat:num_worker=2", "did you mean num_workers"),
        ("cpsat:defualt", "did you mean default"),
        ("cpsat:cp_model_presolve=flase", "did you mean false"),
        ("cpsat:search_branching=fixed", "did you mean FIXED_SEARCH"),
        ("cpsat:num_workers=two", "it is a whole number"),
        ("cpsat:num_workers=-2", "should be in"),
        ("cpsat:num_workers", "give num_workers a value"),
        ("flow:default", "only CP-SAT takes parameters"),
    ],
)
def test_a_mistyped_parameter_is_refused(method, said):
    with pytest.raises(InputError, match=said):
        cpsolve.solve("seating", ["."], method)


@pytest.mark.parametrize("stop", ["relative_gap_limit=9", "stop_after_first_solution=true"])
def test_a_search_that_stops_early_is_feasible_with_a_true_bound(stop):
    result = cpsolve.solve("seating", ROOM, f"cpsat:linearization_level=0,{stop}")
    assert result.status == "feasible"
    assert result.value <= cpsolve.solve("seating", ROOM).value <= result.bound


def test_a_large_run_is_not_charged_to_the_next():
    def tiny():
        return cpsolve.solve("seating", ["."], "networkx", memory_limit=1000).cost.peak_bytes

    alone = tiny()
    assert cpsolve.solve("seating", ["." * 100] * 100, "networkx").value == 5_000
    assert tiny() < alone + (11 << 20)


@pytest.mark.parametrize(
    ("megabytes", "measured", "held_megabytes", "is_kept"),
    [
        (None, False, 20, True),
        (None, False, 60, False),
        (None, True, 20, False),
        (1000, False, 20, False),
        (4096, False, 20, True),
    ],
)
def test_a_worker_is_replaced_if_what_it_holds_would_matter(
    megabytes, measured, held_megabytes, is_kept
):
    kind = f"holding {megabytes} {measured} {held_megabytes}"
    hold = (
        "from cpsolve.running import serve; serve.enter('build');"
        f"serve.held = b'x' * {held_megabytes << 20}"
    )
    before = workers.call(kind, os.getpid, Limits())
    workers.call(kind, partial(exec, hold), Limits())
    after = workers.call(kind, os.getpid, Limits(None, megabytes), measured=measured)
    assert (after.value == before.value) == is_kept


def test_no_parameter_makes_a_count_or_a_list_short():
    room = ["..."] * 3
    assert (
        cpsolve.count("seating", room, "cpsat:keep_all_feasible_solutions_in_presolve=false") == 77
    )
    with pytest.raises(NoVerdictError, match="its parameters"):
        list(cpsolve.solutions("seating", room, "cpsat:stop_after_first_solution=true"))
