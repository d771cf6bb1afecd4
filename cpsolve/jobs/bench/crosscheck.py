"""Where there is no reference answer, as for any whole model, runs are held against each other."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from cpsolve.jobs.bench.folder import Record

_WITH_SOLUTION = ("certified", "optimal", "feasible")


def cross_checked(
    records: Sequence[Record], by: Sequence[str], is_one_model: bool = True
) -> list[Record]:
    """The records, with `expected`, `checked_by`, `wrong` and `disputed` as all of them show.

    Those that are alike in the keys `by` are runs on one input. Between several models of it,
    none can show another wrong.
    """
    by_input = defaultdict(list)
    for record in records:
        by_input[tuple(record[key] for key in by)].append(record)
    return [checked for runs in by_input.values() for checked in _of_one_input(runs, is_one_model)]


def answer_of(record: Record) -> str:
    """What a run that finished says, as `solve` or `count` would print it."""
    if record["value"] is None:
        return "impossible"
    return "satisfiable" if record["goal"] == "any" else str(record["value"])


def _of_one_input(runs: list[Record], is_one_model: bool) -> list[Record]:
    if any(run["checked_by"] for run in runs):  # by a reference answer
        return runs
    finished = [run for run in runs if run["seconds"] is not None]
    witness = _witness(runs, finished)
    wrong = [run for run in finished if witness and _is_refuted(run, witness)]
    is_contested, wrong = bool(wrong) and not is_one_model, wrong if is_one_model else []
    standing = [run for run in finished if run not in wrong]
    answers, checked_by = {answer_of(run) for run in standing}, _grounds(standing)

    def checked(run: Record) -> Record:
        if run in wrong and witness:
            return run | {
                "wrong": True,
                "expected": answer_of(witness),
                "shown_by": witness["method"],
            }
        if run not in standing:
            return run
        if len(answers) > 1 or is_contested:
            reason = (
                f"it answers {answer_of(run)}, but another differs, and nothing shows who is right"
            )
            return run | {"disputed": True, "reason": reason}
        return run | {"expected": answer_of(run), "checked_by": checked_by}

    return list(map(checked, runs))


def _witness(runs: list[Record], finished: list[Record]) -> Record | None:
    """The run that shows most of the answer: one with a proof, or else the best solution."""
    shown = [run for run in runs if run["status"] in _WITH_SOLUTION]
    best = min if runs[0]["goal"] == "min" else max
    by_solution = best(shown, key=lambda run: Fraction(run["value"]), default=None)
    return next(filter(_is_proof, finished), by_solution)


def _is_proof(run: Record) -> bool:
    return bool(run.get("proved") or run.get("by_enumeration"))


def _is_refuted(run: Record, witness: Record) -> bool:
    """A solution refutes any worse answer. Only a proof refutes a better one."""
    if _is_proof(witness) or run["value"] is None:
        return answer_of(run) != answer_of(witness)
    claimed, shown = Fraction(run["value"]), Fraction(witness["value"])
    return claimed > shown if run["goal"] == "min" else claimed < shown


def _grounds(agreeing: list[Record]) -> str | None:
    """What bears out their answer. Runs of a user's code may all share its mistake."""
    if any(run.get("proved") for run in agreeing):
        return "certificate"
    has_ours = not all(run.get("by_user") or run["program"] for run in agreeing)
    return "other methods" if has_ours and len({run["method"] for run in agreeing}) > 1 else None
