from cpsolve.core.errors import Exit
from cpsolve.jobs.bench.crosscheck import cross_checked
from cpsolve.jobs.bench.summary import summarise


def runs(method, side, *times, wrong=False):
    return [
        {
            "method": method,
            "series": "s",
            "rows": side,
            "columns": side,
            "board": str(index),
            "seconds": seconds,
            "status": "optimal" if seconds else "timeout",
            "wrong": wrong,
            "program": False,
            "checked_by": "certificate",
        }
        for index, seconds in enumerate(times)
    ]


def test_medians_reach_and_the_lead():
    records = runs("a", 2, 1, 2, 9) + runs("a", 4, 1, 7, None) + runs("a", 8, 1, None, None)
    records += runs("b", 2, 3, 3, 3) + runs("b", 4, 4, 4, 4) + runs("b", 8, 5, 5, 5)
    [series] = summarise("paper", ["a", "b"], records).series
    assert [point.median for point in series.points["a"].values()] == [2, 7, None]
    assert (series.largest_solved("a"), series.largest_solved("b")) == ((2, 2), (8, 8))
    assert series.lead_changes() == [((2, 2), "a"), ((4, 4), "b")]


def test_a_wrong_method_never_leads_and_is_our_fault():
    summary = summarise("paper", ["a", "b"], runs("a", 2, 1, wrong=True) + runs("b", 2, 3))
    assert (summary.series[0].leader((2, 2)), summary.exit_code) == ("b", Exit.FAULT)


def with_no_reference(*answers):
    """The summary of a user's quick model, and then of a method of ours, on one least cost."""
    records = [
        runs(name, 2, seconds if status == "optimal" else None)[0]
        | {"status": status, "value": value, "goal": "min", "checked_by": None}
        | {"by_user": name == "mine"}
        for (name, seconds), (status, value) in zip(
            (("mine", 1), ("ours", 2)), answers, strict=True
        )
    ]
    return summarise("tsp", ["mine", "ours"], cross_checked(records, ["board"]))


def test_with_no_reference_runs_are_held_against_each_other():
    beaten = with_no_reference(("optimal", "9"), ("feasible", "8"))
    assert (beaten.series[0].leader((2, 2)), beaten.exit_code) == (None, Exit.WRONG)
    assert with_no_reference(("optimal", "8"), ("optimal", "8")).series[0].leader((2, 2)) == "mine"
    alone = with_no_reference(("optimal", "8"), ("feasible", "9"))
    assert (alone.series[0].leader((2, 2)), alone.wrong) == (None, [])
