"""A sweep's runs as CSV."""

import csv
import io
import re
from typing import Any

from cpsolve.core.text import printable
from cpsolve.jobs.bench.crosscheck import answer_of
from cpsolve.jobs.bench.summary import Summary
from cpsolve.solvers.parameters import described

COLUMNS = (
    *("problem", "method", "board", "family", "density", "seed", "file", "case", "repeat"),
    *("rows", "columns", "status", "value", "expected", "wrong", "reason", "seconds"),
    *("import_seconds", "build_seconds", "solve_seconds", "peak_bytes", "at_once"),
    *("bound", "relaxation", "checked_by", "disputed"),
)
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


def flat(summary: Summary) -> list[dict[str, Any]]:
    """A row for each run, all with the same keys, and with nothing nested."""
    rows = []
    for record in summary.records:
        parameters = record.get("parameters")
        rows.append(
            {column: record.get(column) for column in COLUMNS}
            | ({} if record["value"] is None else {"value": answer_of(record)})
            | {"parameters": None if parameters is None else described(parameters)}
            | {f"size_{key}": count for key, count in (record.get("size") or {}).items()}
            | record.get("statistics", {})
        )
    blank = dict.fromkeys(key for row in rows for key in row)
    return [blank | row for row in rows]


def spreadsheet(summary: Summary) -> bytes:
    """The contents of `results.csv`: a header, and a row for each run."""
    file, rows = io.StringIO(), flat(summary)
    csv.writer(file).writerows([rows[0], *(map(_inert, row.values()) for row in rows)])
    return file.getvalue().encode()


def _inert(value: Any) -> Any:
    """A spreadsheet runs text that looks like a formula, unless an apostrophe leads it."""
    if not isinstance(value, str) or _NEGATIVE.fullmatch(value):
        return value
    if value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + printable(value)
    return printable(value)
