"""All that a problem file says of itself, checked, as plain data that needs no import of it."""

import inspect
from typing import Any, Literal, NamedTuple

from cpsolve.contest.files.cases import Framing
from cpsolve.contest.files.code import CONSTANTS, FUNCTIONS, ILLUSTRATE, NEEDED, Code
from cpsolve.core.errors import ProblemFileError

_OF_EVERY_FILE = ("GOAL", "SIZES", "IMPOSSIBLE", "MOD", "TIME_LIMIT", "EXAMPLE")


class Outline(NamedTuple):
    """A problem file's statement and constants, and which functions it has."""

    statement: str
    details: str  # the rest of its docstring, which usually gives the input's format
    goal: Literal["max", "min", "count", "any"]
    sizes: tuple[int, ...]  # in rising order
    impossible: str
    modulus: int | None
    seconds: float
    example: str | None
    framing: Framing
    integers: bool
    functions: frozenset[str]
    has_own_classes: bool  # of which its keys may be


def outline_of(code: Code) -> Outline:
    """Import the file and check its names. Raises `ProblemFileError` with the line and the fix."""
    if not isinstance(docstring := code.get("__doc__"), str) or not docstring.strip():
        raise ProblemFileError(f"{code.held.shown} has no statement; begin it with a docstring")
    has_parse = code.reader == "parse"
    goal, sizes, impossible, modulus, seconds, example = map(code.constant, _OF_EVERY_FILE)
    framing = _constant_if(code, "CASES", str) if has_parse else code.constant("CASES")
    integers = _constant_if(code, "INTEGERS", bool)
    optional = (name for name in FUNCTIONS if name not in ("parse", "read", *NEEDED))
    functions = [code.reader, *NEEDED, *(name for name in optional if code.get(name) is not None)]
    for name in functions:
        code.need(name)
    if has_parse and framing != "one":
        advice = "write `def read(numbers)`, which takes one case, in place of `parse`"
        raise code.fault("CASES", advice)
    if modulus is not None and goal != "count":
        raise code.fault("MOD", 'only a count has a modulus; remove it, or set GOAL = "count"')
    if {"read_answer", "write_answer"} <= set(functions) and code.get("IMPOSSIBLE") is None:
        impossible = "impossible"  # only reports say it, where -1 could be taken for a value
    if callable(code.get(ILLUSTRATE)):
        functions.append(ILLUSTRATE)
    first_paragraph, _, rest = inspect.cleandoc(docstring).partition("\n\n")
    return Outline(
        " ".join(first_paragraph.split()),
        " ".join(rest.split()),
        goal,
        tuple(sorted(map(int, sizes))),
        " ".join(str(impossible).split()),
        modulus and int(modulus),
        float(seconds),
        example,
        framing,
        integers,
        frozenset(functions),
        code.has_own_classes(),
    )


def _constant_if(code: Code, name: str, kind: type) -> Any:
    """The constant if it is of this type. A file may also use so plain a name for its own ends."""
    return code.constant(name) if isinstance(code.get(name), kind) else CONSTANTS[name][0]
