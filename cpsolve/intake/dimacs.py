"""DIMACS CNF, and MaxSAT's WCNF in its old and its 2022 form."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import InputError, LineError
from cpsolve.core.text import plural, quoted
from cpsolve.intake.headers import miscount
from cpsolve.models.bare import Bare, Remarks
from cpsolve.models.builder import MOST_VARIABLES, Builder
from cpsolve.models.data import Constraint, Sum, negated

_LITERAL = re.compile("[-+]?[0-9]{1,18}")
_WEIGHT = re.compile("[0-9]{1,1000}")
_HEADER = re.compile(r"p\s+(cnf|wcnf)\s+([0-9]{1,18})\s+([0-9]{1,18})(?:\s+([0-9]{1,1000}))?")
_PROJECTION = re.compile(r"c\s+(?:p\s+show|ind)((?:\s+[-+]?[0-9]+)+)\s*")
_LITERAL_WEIGHT = re.compile(r"c\s+p\s+weight\s|c\s+weights\s+[-0-9.]|w\s")
# As `export --to wcnf` writes them.
_OUR_FORMULA = re.compile(
    r"c (answer = \(?(-?[0-9]+) ([-+]) the least cost(?:\) / ([1-9][0-9]*))?)"
)
_OUR_NAME = re.compile(r"c variable ([1-9][0-9]{0,8}) is (\w+)")
_COMMENT_AFTER = re.compile(r"\sc(\s.*)?$")
_NOT_PLAIN = re.compile(r"[^-0-9 \t\n]")
_STRAY_MINUS = re.compile("-(?:(?![1-9])|(?<=[0-9]-))")
_WORTH_BULK = 4096  # characters


class _Header(NamedTuple):
    variables: int
    clauses: int
    top: int | None  # the weight from which a clause is hard


def read(text: str, title: str, is_maxsat: bool) -> Bare:
    """The formula in this text. `is_maxsat` is what the file's name says; a header may add it."""
    formula, number = _Formula(is_maxsat), 0
    body, mark, rest = text.rpartition("%")
    if mark and rest.split() == ["0"] and not body[body.rfind("\n") + 1 :].strip():
        text = body  # SATLIB's files end so, and that 0 is no empty clause
    for block, is_plain in _blocks(text):
        if is_plain and len(block) >= _WORTH_BULK and formula.take_in_bulk(block):
            number += block.count("\n")
            continue
        for line in block.removesuffix("\n").split("\n"):
            number += 1
            try:
                formula.take(line.strip())
            except InputError as error:
                raise LineError(number, str(error)) from None
    return formula.bare(title)


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """The text as runs of lines that hold only integers, and as the other lines one by one."""
    start = 0
    while found := _NOT_PLAIN.search(text, start):
        line_start = max(text.rfind("\n", start, found.start()) + 1, start)
        if line_start > start:
            yield text[start:line_start], True
        start = text.find("\n", found.start()) + 1 or len(text)
        yield text[line_start:start], False
    yield text[start:], True


class _Formula:
    """Takes the lines in turn. A clause may span several, and a line may hold several clauses."""

    def __init__(self, is_maxsat: bool) -> None:
        self.is_maxsat = self.has_weights = is_maxsat
        self.header: _Header | None = None
        self.builder, self.remarks, self.notes = Builder(), Remarks(), list[str]()
        self.true, self.false = [Sum()], [Sum()]  # each variable's literals, by its number from 1
        self.hard, self.soft = self.builder.constraints, list[tuple[int, list[Sum]]]()
        self.shown: set[int] | None = None  # the variables to count over
        self.exported: dict[int, str] = {}  # their names, if this is an export of ours
        # The clause that is under way, with its kind and, if it is soft, its weight.
        self.clause: list[Sum] | None = None
        self.kind = "bool_or"
        self.weight = 1 if is_maxsat else None  # as every clause weighs under a `p cnf` line

    def take(self, line: str) -> None:
        """Read one line, which has no blanks at its ends."""
        if line.startswith(("c", "w", "%")):
            self._take_comment(line)
        elif line.startswith("p"):
            self._take_header(line)
        else:
            self._take_words((_COMMENT_AFTER.sub("", line) if "c" in line else line).split())

    def take_in_bulk(self, integers: str) -> bool:
        """Read whole clauses several times quicker than `take` does. False if it read nothing."""
        if self.is_maxsat or self.clause is not None or integers.isspace():
            return False
        if _STRAY_MINUS.search(integers):
            return False
        numbers = np.fromstring(integers, dtype=np.int64, sep=" ")
        largest = max(int(numbers.max()), -int(numbers.min()))
        if numbers[-1] != 0 or largest > MOST_VARIABLES:
            return False
        self._declare(largest)
        true, false = self.true, self.false
        literals = [true[number] if number > 0 else false[-number] for number in numbers.tolist()]
        ends = pairwise([-1, *np.flatnonzero(numbers == 0).tolist()])
        self.hard += [Constraint("bool_or", literals[before + 1 : end]) for before, end in ends]
        return True

    def _take_words(self, words: list[str]) -> None:
        for word in words:
            if self.clause is None:
                self.clause = []
                if (self.has_weights or word[0] == "x") and not (word := self._begin(word)):
                    continue
            if number := self._number(word):
                self.clause.append(self.true[number] if number > 0 else self.false[-number])
            else:
                self._end_clause()

    def _number(self, word: str) -> int:
        """The literal or the 0 that a word stands for. Its variable is declared, if need be."""
        if not _LITERAL.fullmatch(word):
            raise InputError(f"expected a literal or 0, found {quoted(word)}")
        if abs(number := int(word)) >= len(self.true):
            self._declare(abs(number))
        return number

    def _declare(self, last: int) -> None:
        """Make every variable up to this one."""
        if last > MOST_VARIABLES:
            raise InputError(f"variable {last:,} is past the limit of {MOST_VARIABLES:,}")
        new = range(len(self.true), last + 1)
        self.true += [self.builder.variable(name=f"x{number}") for number in new]
        self.false += [Sum(((-1, number - 1),), 1) for number in new]

    def _begin(self, word: str) -> str:
        """Take a weight or the mark of an xor from a clause's first word, and give what is left."""
        if not self.has_weights:
            self.kind = "bool_xor"
            return word[1:]
        if word != "h" and not _WEIGHT.fullmatch(word):
            raise InputError(f"expected a whole weight or h, found {quoted(word)}")
        top = self.header.top if self.header else None
        is_hard = word == "h" or (top is not None and int(word) >= top)
        self.weight = None if is_hard else int(word)
        return ""

    def _end_clause(self) -> None:
        assert self.clause is not None
        if self.weight is None or self.kind == "bool_xor":
            self.hard.append(Constraint(self.kind, self.clause))
        else:
            self.soft.append((self.weight, self.clause))
        self.clause, self.kind = None, "bool_or"

    def _take_comment(self, line: str) -> None:
        if not self.is_maxsat and _LITERAL_WEIGHT.match(line):
            self.remarks = self.remarks._replace(has_weights=True)
        elif line.startswith("w"):
            raise InputError(f"expected a clause, found {quoted(line)}")
        elif found := _PROJECTION.fullmatch(_COMMENT_AFTER.sub("", line)):
            self.shown = self.shown or set()
            self.shown |= {
                abs(number) - 1 for number in map(self._number, found[1].split()) if number
            }
        elif found := _OUR_FORMULA.fullmatch(line):
            self.notes.append(f"the value is the least cost; the file says that {found[1]}")
            answer = int(found[2]), int(f"{found[3]}1"), int(found[4] or 1)
            self.remarks = Remarks(exported=self.exported, answer=answer)
        elif self.remarks.answer and (found := _OUR_NAME.fullmatch(line)):
            self.exported[int(found[1]) - 1] = found[2]

    def _take_header(self, line: str) -> None:
        found = _HEADER.fullmatch(_COMMENT_AFTER.sub("", line).strip())
        if not found:
            forms = "`p cnf VARIABLES CLAUSES` or `p wcnf VARIABLES CLAUSES TOP`"
            raise InputError(f"expected {forms}, found {quoted(line)}")
        if self.header or self.hard or self.soft or self.clause is not None:
            raise InputError("the `p` line must come once, before the clauses")
        if int(found[2]) > MOST_VARIABLES:
            raise InputError(
                f"{int(found[2]):,} variables are past the limit of {MOST_VARIABLES:,}"
            )
        self.header = _Header(int(found[2]), int(found[3]), int(found[4]) if found[4] else None)
        self.has_weights = found[1] == "wcnf"
        self.is_maxsat |= self.has_weights

    def bare(self, title: str) -> Bare:
        """The model of all that has been read."""
        builder, header = self.builder, self.header
        if self.clause is not None:
            self.notes.append("its last clause has no closing 0; the file may be cut short")
            self._end_clause()
        if header is None and not (self.hard or self.soft):
            raise InputError("it has no `p` line and no clauses")
        self.notes += self._miscounts()
        if header:  # a variable that is declared and never used still doubles the count
            self._declare(header.variables)
            self.notes += miscount(header.clauses, len(self.hard) + len(self.soft), "clause")
        if self.is_maxsat:
            broken = [
                (weight, builder.conjunction(list(map(negated, clause))))
                for weight, clause in self.soft
            ]
            builder.optimise(broken, sense=-1)
        over = None if self.shown is None else sorted(self.shown)
        return builder.bare(self.remarks._replace(title=title, over=over, notes=tuple(self.notes)))

    def _miscounts(self) -> list[str]:
        header, largest, notes = self.header, len(self.true) - 1, []
        if header is None:
            return [] if self.is_maxsat else [f"it has no `p` line, so x{largest} is taken as last"]
        if largest > header.variables:
            said = plural(header.variables, "variable")
            notes.append(f"its header says {said}, but it goes up to x{largest}")
        return notes
