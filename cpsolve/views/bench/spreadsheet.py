"""A sweep's runs as CSV."""

import csv
import io
from typing import Any

from cpsolve.core.text import printable
from cpsolve.jobs.bench.summary import Summary

COLUMNS = (
    *("problem", "method", "board", "family", "density", "seed", "file", "case", "repeat"),
    *("rows", "columns", "status", "value", "expected", "wrong", "reason", "seconds"),
    *("import_seconds", "build_seconds", "solve_seconds", "peak_bytes", "at_once"),
)


def spreadsheet(summary: Summary) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    writer.writerows([_inert(record[column]) for column in COLUMNS] for record in summary.records)
    return file.getvalue().encode()


def _inert(value: Any) -> Any:
    """A spreadsheet runs text that looks like a formula, unless an apostrophe leads it."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
