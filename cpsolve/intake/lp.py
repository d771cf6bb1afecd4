"""CPLEX's LP format, in the dialects that solvers and modelling tools write."""

import re
from collections.abc import Iterator
from math import inf
from typing import NoReturn

from cpsolve.core.errors import LineError
from cpsolve.core.exact import Number
from cpsolve.core.text import quoted
from cpsolve.intake.program import DECIMAL, INFINITY, Column, Limit, Program, Row, limit, number
from cpsolve.models.bare import Bare

_COMMENT = re.compile(r"\\\*[^\n]*?\*\\|\\[^\n]*")
_SECTION = re.compile(
    r"""(?imx) ^[ \t]* (?:
        (?P<max> max(?:imi[sz]e|imum)? ) | (?P<min> min(?:imi[sz]e|imum)? )
      | (?P<rows> subject\s+to:? | such\s+that:? | s\.?t\.? | lazy\s+constraints | user\s+cuts )
      | (?P<bounds> bounds? ) | (?P<binaries> bin(?:ary|aries)? )
      | (?P<refused> semi(?:s|-continuous)? | sos | general\s+constraints | pwlobj )
      | (?P<integers> gen(?:erals?)? | integers? ) | (?P<end> end )
    ) (?!\S) (?![ \t]*[:<>=])"""
)
_REFUSED = {"se": "a semi-continuous variable", "so": "a special ordered set"}

_NAME_PART = r"(?:\[[^\s\]]*\]|[^\s\-+*^<>=:\[\]])"  # between brackets, anything goes
_NAME = rf"(?![0-9.\[]){_NAME_PART}+"
_LABEL = r"\s*(?:(?P<label>[^\s:<>=+]{1,255})[ \t]*:)?"
_RELATION = r"\s*(?:=?[<>]=?|==?)\s*"
_LIMIT = rf"[-+]?\s*(?:{DECIMAL}|{INFINITY})(?!{_NAME_PART})"
_TERM = re.compile(rf"(?P<signs>[-+\s]*)(?:(?P<number>{DECIMAL})(?:\s*\*)?)?\s*(?P<name>{_NAME})?")
# A row ends with its line, or else `x <= 2 y` would leave its `y` to the next.
_ROW = re.compile(
    rf"{_LABEL}(?P<terms>[^<>=:]*+)(?P<relation>{_RELATION})(?P<limit>{_LIMIT})"
    r"(?=[ \t]*(?:\n|\Z|[^\s:]+[ \t]*:))"
)
_BOUND = re.compile(
    rf"\s*(?:(?P<left>{_LIMIT})(?P<before>{_RELATION}))?(?P<name>{_NAME})"
    rf"(?:(?P<after>{_RELATION})(?P<right>{_LIMIT})|\s+(?P<free>(?i:free))(?!\S))?"
)
_WORD = re.compile(rf"\s*(?P<name>{_NAME})(?!\S)")
_BLANKS = re.compile(r"\s*")


def read(text: str, title: str) -> Bare:
    """The integer program in this text. Raises `InputError` for what cannot be taken exactly."""
    return _Reader(_COMMENT.sub(" ", text)).program().bare(title, text)


class _Reader:
    """Reads the sections in turn. Each is a stretch of the text, from `start` up to `end`."""

    def __init__(self, text: str) -> None:
        self.text, self.gathered = text, Program()
        self.binaries: dict[str, Column] = {}

    def program(self) -> Program:
        first = _SECTION.search(self.text)
        is_at_start = first and not self.text[: first.start()].strip()
        if not (first and is_at_start and first.lastgroup in ("max", "min", "rows")):
            self._refuse(0, "a file in CPLEX's LP format starts with Maximize or Minimize")
        heading = first
        for following in _SECTION.finditer(self.text, first.end()):
            is_again = heading.lastgroup == "rows" and following[0].strip() == "st"
            if not is_again and self._is_heading(following, first):
                self._section(heading, following.start(), is_first=heading is first)
                heading = following
        self._section(heading, len(self.text), is_first=heading is first)
        if heading.lastgroup != "end":
            self.gathered.notes.append("it has no End; the file may be cut short")
        for name, column in self.binaries.items():
            if 1 < column.high < inf:
                self.gathered.notes.append(f"{name} is binary, so its upper bound is 1")
            column.low, column.high = max(column.low, 0), min(column.high, 1)
        return self.gathered

    def _is_heading(self, keyword: re.Match[str], first: re.Match[str]) -> bool:
        """Among headings in capitals, `end` or `bin` may be a variable that starts a line."""
        word = keyword[0].strip()
        if word not in self.gathered.columns or _BLANKS.fullmatch(self.text, keyword.end()):
            return True
        if first[0].islower() or not word.islower():
            self._refuse(keyword.start(), f"{word} is both a variable and a keyword; rename it")
        return False

    def _section(self, heading: re.Match[str], end: int, is_first: bool) -> None:
        start, kind = heading.end(), heading.lastgroup
        if kind in ("max", "min") and is_first:
            self._objective(start, end, maximises=kind == "max")
        elif kind == "rows":
            form = "a row is `name: terms <= number`, with no condition and no second limit"
            for found in self._each(_ROW, start, end, form):
                self._row(found)
        elif kind == "bounds":
            for found in self._each(_BOUND, start, end, "a bound is as `0 <= x <= 9` or `x free`"):
                self._bound(found)
        elif kind in ("integers", "binaries"):
            self._integers(start, end, are_binary=kind == "binaries")
        elif kind == "end" and self.text[start:].strip():
            self._refuse(start, "it comes after End")
        elif self.text[start:end].strip():
            what = _REFUSED.get(heading[0].strip().lower()[:2], f"a further {heading[0].strip()}")
            self._refuse(
                start, f"this is {what}; only one linear objective and linear rows are read"
            )

    def _each(
        self, pattern: re.Pattern[str], start: int, end: int, form: str
    ) -> Iterator[re.Match[str]]:
        """The statements of a section, all of which must have this pattern."""
        while not _BLANKS.fullmatch(self.text, start, end):
            found = pattern.match(self.text, start, end) or self._refuse(start, form)
            yield found
            start = found.end()

    def _objective(self, start: int, end: int, maximises: bool) -> None:
        label = re.compile(_LABEL).match(self.text, start, end)
        assert label is not None  # it may be empty
        self.gathered.maximises = maximises
        self.gathered.constant = self._terms(self.gathered.objective, label.end(), end)

    def _row(self, found: re.Match[str]) -> None:
        row = Row(found["label"] or "")
        constant = self._terms(row, *found.span("terms"))
        _restrict(row, found["relation"], _limit(found["limit"]) - constant)
        self.gathered.rows.append(row)

    def _terms(self, row: Row, start: int, end: int) -> Number:
        """Add these terms to the row, and give the sum of those that have no variable."""
        constant: Number = 0
        for place, term in enumerate(self._each(_TERM, start, end, "")):
            signs, digits, name = term.groups()
            if not (digits or name):
                is_quadratic = self.text.startswith(("[", "*", "^"), term.end())
                cause = "a quadratic term; only linear ones are read" if is_quadratic else "no term"
                self._refuse(term.end(), f"this has {cause}")
            if place and not signs.strip():
                self._refuse(term.start(), "a term has no + or - before it")
            weight = (-1) ** signs.count("-") * number(digits or "1")
            if name:
                self.gathered.columns.setdefault(name, Column())
                row.terms[name] += weight
            else:
                constant += weight
        return constant

    def _integers(self, start: int, end: int, are_binary: bool) -> None:
        for found in self._each(_WORD, start, end, "only names of variables stand here"):
            column = self.gathered.columns[found["name"]]
            column.is_integer = True
            if are_binary:
                self.binaries[found["name"]] = column

    def _bound(self, found: re.Match[str]) -> None:
        column = self.gathered.columns[found["name"]]
        if found["left"]:
            mirrored = found["before"].translate(str.maketrans("<>", "><"))
            _restrict(column, mirrored, _limit(found["left"]))
        if found["right"]:
            _restrict(column, found["after"], _limit(found["right"]))
        if found["free"]:
            column.low, column.high = -inf, inf
        if not (found["left"] or found["right"] or found["free"]):
            self._refuse(found.start(), "a bound is as `0 <= x <= 9` or `x free`")

    def _refuse(self, at: int, cause: str) -> NoReturn:
        """Raise for the line of the first word from this place on."""
        at = min(len(self.text) - len(self.text[at:].lstrip()), len(self.text.rstrip()))
        before = self.text[:at].split("\n")
        line = before[-1] + self.text[at:].partition("\n")[0]
        raise LineError(len(before), f"{quoted(line.strip())} cannot be read: {cause}")


def _restrict(limited: Row | Column, relation: str, value: Limit) -> None:
    """Set the limits that this relation names. The format takes `<` to mean `<=`."""
    if "<" not in relation:
        limited.low = value
    if ">" not in relation:
        limited.high = value


def _limit(words: str) -> Limit:
    return limit("".join(words.split()))
