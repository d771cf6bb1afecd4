"""The statements of a FlatZinc file, as plain data."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cpsolve.core.errors import InputError, LineError
from cpsolve.core.text import quoted
from cpsolve.models.data import Domain

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_STATEMENT = re.compile(rf'(?:\s++|%.*+)*+((?:[^;"%]++|{_STRING}|%.*+)*+)(;?)')
_TOKEN = re.compile(
    rf"{_STRING}|%.*|-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?(?!\w)|-?\w+|::|\.\.|\S"
)
_WHOLE = re.compile("-?(?:[0-9]{1,30}|0x[0-9a-fA-F]{1,30}|0o[0-7]{1,30})")
_CLOSING = {"[": "]", "(": ")", "{": "}"}


class Name(NamedTuple):
    """An identifier, with the arguments or the index that follow it."""

    word: str
    arguments: list[Any] | None = None
    place: int | None = None


class Ints(NamedTuple):
    """A set of integers."""

    domain: Domain


class Statement(NamedTuple):
    """A declaration, a constraint or the goal."""

    line: int
    kind: str  # "var", "array", "value", "constraint", "satisfy", "minimize" or "maximize"
    name: str  # of what is declared, or of the constraint
    value: Any  # what it is set to, its arguments, or the objective
    notes: dict[str, list[Any]]  # each annotation's arguments
    type: Any = None  # of a variable: a set of integers, or a word such as "bool"


def statements(text: str) -> Iterator[Statement]:
    """Each in turn, but for predicates. Raises `LineError` at one that cannot be read."""
    line, counted = 1, 0
    for found in _STATEMENT.finditer(text):
        line, counted = line + text.count("\n", counted, found.start(1)), found.start(1)
        if found[1].strip() and not found[2]:
            raise LineError(line, "this statement has no closing `;`; the file may be cut short")
        if not found[1] or found[1].startswith("predicate"):
            continue
        try:
            yield _Parser(found[1]).statement(line)
        except (IndexError, ValueError, TypeError, AttributeError, RecursionError) as error:
            cause = error if isinstance(error, InputError) else f"{quoted(found[1])} is no FlatZinc"
            raise LineError(line, str(cause)) from None


def domain_of(values: Iterator[int] | list[int]) -> Domain:
    """These integers as intervals.

    >>> domain_of([4, 1, 2])
    ((1, 2), (4, 4))
    """
    parts: list[tuple[int, int]] = []
    for value in sorted(set(values)):
        if parts and parts[-1][1] == value - 1:
            parts[-1] = (parts[-1][0], value)
        else:
            parts.append((value, value))
    return tuple(parts)


class _Parser:
    def __init__(self, text: str) -> None:
        tokens = [token for token in _TOKEN.findall(text) if token[0] != "%"]
        self._left = ["", *reversed(tokens)]  # the next one is last

    def statement(self, line: int) -> Statement:
        if self._takes("constraint"):
            call = self._expression()
            made = Statement(line, "constraint", call.word, list(call.arguments), self._notes())
        elif self._takes("solve"):
            notes, goal = self._notes(), self._left.pop()
            if goal not in ("satisfy", "minimize", "maximize"):
                raise ValueError
            made = Statement(
                line, goal, "", None if goal == "satisfy" else self._expression(), notes
            )
        else:
            made = self._declaration(line)
        if self._left != [""]:
            raise ValueError
        return made

    def _declaration(self, line: int) -> Statement:
        is_array = self._takes("array")
        while is_array and self._left.pop() != "of":
            pass
        kind = "var" if self._takes("var") else "value"
        own_type = self._expression()
        if own_type == Name("set") and self._takes("of"):
            self._expression()
        if not self._takes(":"):
            raise ValueError
        name, notes = self._left.pop(), self._notes()
        value = self._expression() if self._takes("=") else None
        own_type = own_type.word if isinstance(own_type, Name) else own_type
        return Statement(line, "array" if is_array else kind, name, value, notes, own_type)

    def _notes(self) -> dict[str, list[Any]]:
        notes: dict[str, list[Any]] = {}
        while self._takes("::"):
            if isinstance(note := self._expression(), Name):
                notes.setdefault(note.word, note.arguments or [])
        return notes

    def _expression(self) -> Any:
        token = self._left.pop()
        if token == "[":
            return self._list(token)
        if token == "{":
            return Ints(domain_of(self._list(token)))
        if token[0] == '"':
            return re.sub(r"\\(.)", r"\1", token[1:-1])
        if token[0].isdigit() or token[0] == "-":
            return self._number_or_range(token)
        if self._takes("("):
            return Name(token, self._list("("))
        if self._takes("["):
            [index] = self._list("[")
            return Name(token, None, index)
        return {"true": 1, "false": 0}.get(token, Name(token))

    def _number_or_range(self, token: str) -> Any:
        number = _number(token)
        if not self._takes(".."):
            return number
        last = _number(self._left.pop())
        if not (isinstance(number, int) and isinstance(last, int)):
            return Name("float")
        return Ints(((number, last),) if number <= last else ())

    def _list(self, opening: str) -> list[Any]:
        found = []
        while not self._takes(_CLOSING[opening]):
            found.append(self._expression())
            self._takes(",")
        return found

    def _takes(self, token: str) -> bool:
        if is_next := self._left[-1] == token:
            self._left.pop()
        return is_next


def _number(token: str) -> int | float:
    if not _WHOLE.fullmatch(token):
        return float(token)
    return int(token, 0) if "x" in token or "o" in token else int(token)


def without_comments(text: str) -> str:
    """MiniZinc with blanks for its comments, and for what its strings hold."""

    def blank(found: re.Match[str]) -> str:
        blanks = re.sub(".", " ", found[0])
        return f'"{blanks[2:]}"' if found[0].startswith('"') else blanks

    return re.sub(r'"(?:[^"\\\n]|\\.)*"|%.*|/\*[\s\S]*?\*/', blank, text)
