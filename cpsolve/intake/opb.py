"""OPB, the format of the pseudo-Boolean competitions, with products of literals."""

import re
from fractions import Fraction

from cpsolve.core.errors import InputError, LineError
from cpsolve.core.exact import Number
from cpsolve.core.text import plural, quoted
from cpsolve.intake.headers import miscount
from cpsolve.models.bare import Bare, Remarks
from cpsolve.models.builder import MOST_VARIABLES, Builder
from cpsolve.models.data import Sum, negated

_TOKEN = re.compile(
    r"(?:min|max)\s*:|[<>!]?=|[-+]?\s*[0-9][0-9.]*(?:[eE][-+]?[0-9]+)?|[-+;*]|[^\s;<>!=*+-]+|\S"
)
_NUMBER = re.compile(r"[-+]?\s*[0-9]{1,1000}(\.[0-9]{1,1000})?([eE][-+]?[0-9]{1,3})?")
_LITERAL = re.compile(r"(~?)([^\W\d][^\s:~]*)")
_NUMBERED = re.compile("x([1-9][0-9]{0,17})")
_COUNTS = re.compile(r"\*\s*#variable=\s*([0-9]{1,18})(?:\s+#constraint=\s*([0-9]{1,18}))?")
_RELATIONS = (">=", "<=", "=")


def read(text: str, title: str) -> Bare:
    """The model in this text. A statement ends at its `;`, on whichever line that is."""
    reader = _Reader()
    for number, line in enumerate(text.split("\n"), 1):
        try:
            reader.take(line.strip())
        except InputError as error:
            raise LineError(number, str(error)) from None
    if reader.statement:
        raise InputError("its last statement has no closing `;`; the file may be cut short")
    return reader.bare(title)


class _Reader:
    def __init__(self) -> None:
        self.builder = Builder()
        self.variables: dict[str, Sum] = {}
        self.statement: list[str] = []  # its tokens so far
        self.declared: tuple[int, int | None] | None = None  # variables and constraints
        self.rows, self.has_objective = 0, False

    def take(self, line: str) -> None:
        """Read one line, which has no blanks at its ends."""
        if line.startswith("*"):
            if self.declared is None and (found := _COUNTS.match(line)):
                self.declared = int(found[1]), int(found[2]) if found[2] else None
                if self.declared[0] > MOST_VARIABLES:
                    raise InputError(f"it has more variables than the limit of {MOST_VARIABLES:,}")
            return
        for token in _TOKEN.findall(line):
            if token == "*" and not self.statement:  # a comment, after a statement on its line
                return
            if token == ";":
                self._end_statement()
            else:
                self.statement.append(token)

    def _end_statement(self) -> None:
        tokens, self.statement = self.statement, []
        if not tokens:
            return
        if tokens[0].endswith(":") and tokens[0].startswith(("min", "max")):
            if self.has_objective:
                raise InputError("this is a second objective")
            self.has_objective = True
            self.builder.optimise(self._terms(tokens[1:]), 1 if tokens[0].startswith("max") else -1)
            return
        if tokens[0].startswith(("soft:", "[")):
            raise InputError("soft constraints (WBO) are not supported")
        if len(tokens) < 2 or tokens[-2] not in _RELATIONS or not _NUMBER.fullmatch(tokens[-1]):
            found = quoted(" ".join(tokens[-3:]))
            raise InputError(f"a constraint ends with >=, <= or = and a number, not with {found}")
        *terms, relation, limit = tokens
        low = None if relation == "<=" else _number(limit)
        high = None if relation == ">=" else _number(limit)
        self.builder.row(self._terms(terms), low, high)
        self.rows += 1

    def _terms(self, tokens: list[str]) -> list[tuple[Number, Sum]]:
        """Each coefficient, with the product of the literals that follow it."""
        terms: list[tuple[Number, list[Sum]]] = []
        for token in tokens:
            if _NUMBER.fullmatch(token):
                terms.append((_number(token), []))
            elif token in ("+", "-"):
                terms.append((_number(f"{token}1"), []))
            elif token in _RELATIONS:
                raise InputError(f"a constraint has a second {token}; is a `;` missing before it?")
            elif token != "*":
                terms = terms or [(1, [])]
                terms[-1][1].append(self._literal(token))
        if not all(literals for _, literals in terms):
            raise InputError("a coefficient has no variable after it")
        return [(weight, self.builder.conjunction(literals)) for weight, literals in terms]

    def _literal(self, token: str) -> Sum:
        found = _LITERAL.fullmatch(token)
        if not found:
            raise InputError(f"expected a coefficient or a literal, found {quoted(token)}")
        if found[2] not in self.variables:
            self.variables[found[2]] = self.builder.variable(name=found[2])
        return negated(self.variables[found[2]]) if found[1] else self.variables[found[2]]

    def bare(self, title: str) -> Bare:
        """The model of all that has been read, with any variables that are only declared."""
        if not (self.rows or self.has_objective or self.declared):
            raise InputError("it has no constraints and no objective")
        variables, rows = self.declared or (len(self.variables), None)
        if all(map(_NUMBERED.fullmatch, self.variables)) and self.declared:
            for number in range(1, variables + 1):  # each that is never used doubles the count
                self._literal(f"x{number}")
        notes = [] if rows is None else miscount(rows, self.rows, "constraint")
        if len(self.variables) != variables:
            said = f"its header says {plural(variables, 'variable')}"
            notes.append(f"{said}, but it has {len(self.variables):,}")
        return self.builder.bare(Remarks(title, notes=tuple(notes)))


def _number(token: str) -> Number:
    digits = "".join(token.split())
    return int(digits) if digits.lstrip("+-").isdigit() else Fraction(digits)
