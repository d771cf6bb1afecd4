"""A folder that an earlier release wrote, as today's would have. This is done as it is opened."""

from collections import Counter
from typing import Any

from cpsolve.contest.problem import Problem

Record = dict[str, Any]


def migrated(problem: Problem | None, records: list[Record]) -> list[Record]:
    """The records in today's form. Those on the disk are left as they are."""
    if problem is None:  # whole models came after all that follows
        return records
    last_cases = Counter[str]()
    for record in records:
        last_cases[record.get("file") or ""] = max(
            last_cases[record.get("file") or ""], record.get("case") or 1
        )
    goal = "any" if problem.question.any_will_do else problem.question.goal
    first_density = next((record.get("density") for record in records), None)
    return [
        {"goal": goal, "cases": last_cases[record.get("file") or ""]}
        | _with_todays_meanings(problem, record, first_density)
        for record in records
    ]


def _with_todays_meanings(problem: Problem, record: Record, first_density: Any) -> Record:
    is_generated, record = not record.get("file"), dict(record)
    if is_generated and record["program"] and "past_judge" not in record:
        shape = problem.generator.shape_for((record["rows"], record["columns"]))
        record["past_judge"] = record["wrong"] and not problem.judge.allows(shape)
    if is_generated and not problem.reader.are_boards:  # a text has no density, but was given one
        if record["density"] == first_density:
            record["board"] = f"{record['family']}-size{record['rows']}-seed{record['seed']}"
        record |= {"series": record["family"], "density": None}
    if problem.question.counts and "enumerate_all_solutions" not in (
        record.get("parameters") or {}
    ):
        record["parameters"] = None  # those were asked for, but were not all given
    return record
