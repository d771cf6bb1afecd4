"""A whole model has no reference answer, so the runs on it are held against each other."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from cpsolve.jobs.bench.folder import Record

_WITH_SOLUTION = ("certified", "optimal", "feasible")


def cross_checked(records: Sequence[Record]) -> list[Record]:
    """The records, with `expected`, `checked_by`, `wrong` and `disputed` as all of them show."""
    by_model = defaultdict(list)
    for record in records:
        by_model[record["file"]].append(record)
    return [checked for runs in by_model.values() for checked in _of_one_model(runs)]


def answer_of(record: Record) -> str:
    """What a run that finished says, as `solve` or `count` would print it."""
    if record["value"] is None:
        return "impossible"
    return "satisfiable" if record["goal"] == "any" else str(record["value"])


def _of_one_model(runs: list[Record]) -> list[Record]:
    finished = [run for run in runs if run["seconds"] is not None]
    witness = _witness(runs, finished)
    wrong = [run for run in finished if witness and answer_of(run) != answer_of(witness)]
    standing = [run for run in finished if run not in wrong]
    answers = {answer_of(run) for run in standing}
    checked_by = None
    if any(run["proved"] for run in standing):
        checked_by = "certificate"
    elif len(answers) == 1 and len({run["method"] for run in standing}) > 1:
        checked_by = "other methods"

    def checked(run: Record) -> Record:
        if run in wrong and witness:
            return run | {
                "wrong": True,
                "expected": answer_of(witness),
                "shown_by": witness["method"],
            }
        if run not in standing:
            return run
        if len(answers) > 1:
            reason = (
                f"it answers {answer_of(run)}, but another differs, and nothing shows who is right"
            )
            return run | {"disputed": True, "reason": reason}
        return run | {"expected": run["value"] or "impossible", "checked_by": checked_by}

    return list(map(checked, runs))


def _witness(runs: list[Record], finished: list[Record]) -> Record | None:
    """The run that shows any other answer to be wrong: by a proof, or by a better solution."""
    for run in finished:
        if run["proved"] or run["by_enumeration"]:
            return run
    shown = [run for run in runs if run["status"] in _WITH_SOLUTION]
    best = min if runs[0]["goal"] == "min" else max
    return best(shown, key=lambda run: Fraction(run["value"]), default=None)
