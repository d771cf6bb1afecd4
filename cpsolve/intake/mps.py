"""MPS, with fields that are parted by blanks or that stand in fixed columns."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from math import inf

from cpsolve.core.errors import InputError, LineError
from cpsolve.core.text import quoted
from cpsolve.intake.program import Column, Limit, Program, Row, limit, number
from cpsolve.models.bare import Bare

_SECTIONS = {
    *("NAME", "OBJSENSE", "OBJNAME", "ROWS", "LAZYCONS", "USERCUTS"),
    *("COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA"),
}
_REFUSED = {
    **dict.fromkeys(("QUADOBJ", "QMATRIX", "QSECTION", "QCMATRIX"), "a quadratic term"),
    **dict.fromkeys(("SOS", "SETS", "'SOSORG'"), "a special ordered set"),
    **dict.fromkeys(("SC", "SI"), "a semi-continuous variable"),
    "INDICATORS": "an indicator condition",
}
_WITH_WORDS = ("NAME", "OBJSENSE", "OBJNAME", "QSECTION", "QCMATRIX")  # after them, on their line
_FIXED_FIELDS = ((1, 3), (4, 12), (14, 22), (24, 36), (39, 47), (49, 61))
_PULP_MAXIMISES = re.compile(r"(?im)^\*SENSE:\s*Max")
# PuLP 4 writes 3 as 3.000000000000e0, and PuLP 3 as 3.000000000000e+00.
_PULP_4_NUMBER = re.compile(r"(?m)^ .* -?[0-9]\.[0-9]{12}e(?:[0-9]+|-[0-9])[ \t]*$")


def read(text: str, title: str) -> Bare:
    """The integer program in this text. Raises `InputError` for what cannot be taken exactly."""
    try:
        program = _Reader().program(text, str.split)
    except LineError as free:
        try:  # only in fixed columns may a name hold a blank
            program = _Reader().program(text, _fixed_fields)
        except LineError as fixed:
            raise (fixed if fixed.number > free.number else free) from None
    return program.bare(title, text)


def _fixed_fields(line: str) -> list[str]:
    fields = [line[start:end].strip() for start, end in _FIXED_FIELDS]
    if "".join("".join(fields).split()) != "".join(line.split()):
        raise InputError("it does not keep to the columns of fixed MPS")
    return list(filter(None, fields))


class _Reader:
    """Takes the lines in turn."""

    def __init__(self) -> None:
        self.gathered = Program()
        self.section, self.sense, self.objective_name = "", "", ""
        self.rows: dict[str, tuple[str, Row]] = {}  # by name, each with its type: N, L, G or E
        self.sides: dict[str, Limit] = {}  # the right-hand side of each row that has one
        self.ranges: dict[str, Limit] = {}
        self.sets: dict[str, str] = {}  # the name of each section's one set
        self.is_among_integers = False
        self.bounded: set[str] = set()  # the columns that BOUNDS names

    def program(self, text: str, fields_of: Callable[[str], list[str]]) -> Program:
        for count, line in enumerate(text.rstrip().split("\n"), 1):
            try:
                if line.strip() and not line.startswith("*"):
                    self._take(line, fields_of)
            except InputError as error:
                raise LineError(count, f"{quoted(line.strip())} cannot be read: {error}") from None
            if self.section == "ENDATA":
                return self._finished(text)
        raise LineError(count, "it ends with no ENDATA; the file may be cut short")

    def _take(self, line: str, fields_of: Callable[[str], list[str]]) -> None:
        first, *rest = line.split()
        heading = first.upper()
        has_heading = not rest or (heading in _WITH_WORDS and not line[0].isspace())
        if has_heading and (heading in _SECTIONS or heading in _REFUSED):
            self.section = heading
            if rest and heading in ("OBJSENSE", "OBJNAME"):
                self._take_data(rest)
        elif "'MARKER'" in rest:
            if rest[-1] not in ("'INTORG'", "'INTEND'"):
                raise _unsupported(rest[-1])
            self.is_among_integers = rest[-1] == "'INTORG'"
        elif self.section in _REFUSED or not self.section:
            raise _unsupported(self.section)
        else:
            fields = fields_of(line)  # from the third on, a `$` starts a comment
            self._take_data([*fields[:2], *takewhile(lambda each: each[0] != "$", fields[2:])])

    def _take_data(self, fields: list[str]) -> None:
        match self.section, fields:
            case "OBJSENSE", [sense] if sense.upper().startswith(("MAX", "MIN")):
                self.sense = sense.upper()[:3]
            case "OBJNAME", [name]:
                self.objective_name = name
            case "ROWS" | "LAZYCONS" | "USERCUTS", [kind, name] if kind.upper() in set("NLGE"):
                self._take_row(kind.upper(), name)
            case "COLUMNS", [name, *entries]:
                self.gathered.columns.setdefault(name, Column(is_integer=self.is_among_integers))
                for row, value in self._pairs(entries):
                    row.terms[name] += number(value)
            case "RHS" | "RANGES", _:
                entries = self._after_set(fields) if len(fields) % 2 else fields
                kept = self.sides if self.section == "RHS" else self.ranges
                kept.update((row.name, limit(value)) for row, value in self._pairs(entries))
            case "BOUNDS", [kind, *rest] if rest:
                self._take_bound(kind.upper(), rest)
            case _:
                raise InputError(f"it is no line of the section {self.section}")

    def _take_row(self, kind: str, name: str) -> None:
        if name in self.rows:
            raise InputError("another row has that name")
        self.rows[name] = kind, Row(name)
        if kind == "N":  # the first is the objective, and any other limits nothing
            self.objective_name = self.objective_name or name

    def _pairs(self, entries: list[str]) -> Iterator[tuple[Row, str]]:
        if len(entries) not in (2, 4):
            raise InputError("expected one or two rows, each with a number")
        for name, value in zip(entries[::2], entries[1::2], strict=True):
            if name not in self.rows:
                raise InputError(f"there is no row {quoted(name)}")
            yield self.rows[name][1], value

    def _after_set(self, fields: list[str]) -> list[str]:
        """The fields that follow the name of a set."""
        if self.sets.setdefault(self.section, fields[0]) != fields[0]:
            raise InputError(f"it starts a second set of {self.section}; keep just one")
        return fields[1:]

    def _take_bound(self, kind: str, fields: list[str]) -> None:
        """The set's name may be left out, and so may a value where the kind needs none."""
        columns = self.gathered.columns
        needs_value = kind not in ("FR", "MI", "PL", "BV")
        is_set_and_column = not needs_value and (fields[-1] in columns or fields[0] not in columns)
        if len(fields) == 3 or (len(fields) == 2 and is_set_and_column):
            fields = self._after_set(fields)
        name, *values = fields
        if len(values) > 1 or (needs_value and not values):
            raise InputError("expected a column and a number")
        # Some writers name a variable that is in no row only here, where it is made an integer.
        if name not in columns and kind not in ("BV", "LI", "UI"):
            raise InputError(f"there is no column {quoted(name)}")
        column = columns[name]
        self.bounded.add(name)
        column.is_integer |= kind in ("BV", "LI", "UI")
        column.low, column.high = _bounded(column, kind, limit(values[0]) if values else 0)

    def _finished(self, text: str) -> Program:
        program = self.gathered
        for name, column in program.columns.items():
            if column.is_integer and name not in self.bounded:
                column.high = 1
        for name, (kind, row) in self.rows.items():
            if kind != "N":
                row.low, row.high = _limits(kind, self.sides.get(name, 0), self.ranges.get(name))
                program.rows.append(row)
        if self.objective_name:
            side = self.sides.get(self.objective_name, 0)
            if self.objective_name not in self.rows or isinstance(side, float):
                raise InputError(f"its objective {quoted(self.objective_name)} is no finite row")
            program.objective, program.constant = self.rows[self.objective_name][1], -side
        program.maximises = self.sense == "MAX"
        if not self.sense and _PULP_MAXIMISES.search(text):
            _maximise_as_pulp_says(program, is_negated=bool(_PULP_4_NUMBER.search(text)))
        return program


def _bounded(column: Column, kind: str, value: Limit) -> tuple[Limit, Limit]:
    """A column's bounds after one more line of this kind."""
    bounds: dict[str, tuple[Limit, Limit]] = {
        **dict.fromkeys(("LO", "LI"), (value, column.high)),
        **dict.fromkeys(("UP", "UI"), (column.low, value)),
        "FX": (value, value),
        "FR": (-inf, inf),
        "MI": (-inf, column.high),
        "PL": (column.low, inf),
        "BV": (0, 1),
    }
    if kind not in bounds:
        raise _unsupported(kind)
    return bounds[kind]


def _limits(kind: str, side: Limit, width: Limit | None) -> tuple[Limit, Limit]:
    """The least and the most that a row may come to, from its right-hand side and its range."""
    if kind == "E":
        return side + min(width or 0, 0), side + max(width or 0, 0)
    length = inf if width is None else max(width, -width)
    return (side - length, side) if kind == "L" else (side, side + length)


def _maximise_as_pulp_says(program: Program, is_negated: bool) -> None:
    """PuLP gives the direction in a comment. From version 4 on, it also negates the objective."""
    program.maximises = True
    program.notes.append("it is maximised, as the comment that PuLP writes says")
    if is_negated:
        program.notes[-1] += "; PuLP 4 has negated the costs, so they are negated back"
        program.constant = -program.constant
        for name, cost in program.objective.terms.items():
            program.objective.terms[name] = -cost


def _unsupported(word: str) -> InputError:
    if word in _REFUSED:
        return InputError(f"this is {_REFUSED[word]}; only linear rows of integers are read")
    return InputError(f"MPS has no {word}" if word else "an MPS file starts with NAME or ROWS")
