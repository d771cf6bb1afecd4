"""A model's declared variables, and MiniZinc code that makes the flattener tell their names.

FlatZinc names only what is printed, and not what is fixed or equal to something else.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cpsolve.core.errors import InputError
from cpsolve.core.text import shorten
from cpsolve.intake.minizinc.flat import DECLARE
from cpsolve.intake.minizinc.syntax import without_comments
from cpsolve.models.data import Origin

_BRACKETED = re.compile(r"\([^][(){}]*\)|\[[^][(){}]*]|{[^][(){}]*}")
_VARIABLE = re.compile(r"(?:\A|;)\s*(?:(?:array|list)\s+of\s+)?var\b[^;:]*:\s*(\w+|'[^']*')")
_MOST_AXES = 6  # that MiniZinc can tell the index sets of


class Declared(NamedTuple):
    """One variable, or one array of them."""

    name: str
    type: Mapping[str, Any]  # as MiniZinc gives it
    origin: Origin | None


def declared_in(
    sources: Mapping[str, str], types: Mapping[str, Any], printed: Collection[str]
) -> list[Declared]:
    """Of all the names that have `types`, those that are variables. Raises at a float."""
    origins = {}
    for file, text in sources.items():
        lines = text.split("\n")
        for found in _VARIABLE.finditer(code := _top_level(text)):
            line = code.count("\n", 0, found.start(1)) + 1
            origins[found[1].strip("'")] = Origin(file, line, shorten(lines[line - 1].strip(), 120))
    found_names = [name for name in dict.fromkeys([*origins, *printed]) if name in types]
    every = [Declared(name, types[name], origins.get(name)) for name in found_names]
    for own in every:
        where = f"{own.origin.file}, line {own.origin.line}: " if own.origin else ""
        if own.type["type"] == "float" and own.origin:
            raise InputError(f"{where}{own.name} is a float; only whole numbers are taken")
        if own.type.get("dim", 0) > _MOST_AXES:
            raise InputError(f"{where}{own.name} has more than {_MOST_AXES} indices")
    return [own for own in every if own.type["type"] in ("int", "bool")]


def _top_level(text: str) -> str:
    """The code with blanks for all that is in brackets, such as a local variable."""
    code, changes = without_comments(text), 1
    while changes:
        code, changes = _BRACKETED.subn(lambda inner: re.sub(".", " ", inner[0]), code)
    return code


def probes(every: Sequence[Declared]) -> str:
    """A constraint for each, which gives each entry's name, and the place of its declaration."""
    return "".join(line for place, own in enumerate(every) for line in _probes(own, place))


def _probes(own: Declared, place: int) -> Iterator[str]:
    name, axes = f"'{own.name}'", range(1, own.type.get("dim", 0) + 1)
    indices = [f"cpsolve_i{axis}" for axis in axes]
    sets = (
        [f"index_set_{axis}of{len(axes)}({name})" for axis in axes]
        if axes[1:]
        else [f"index_set({name})"]
    )
    loops = [f"{index} in {values}" for index, values in zip(indices, sets, strict=False)]
    entry = f"{name}[{', '.join(indices)}]" if axes else name
    enum = own.type.get("enum_type")
    labels = f"[show(cpsolve_e) | cpsolve_e in '{enum}']" if enum else "[]"
    views = [(own.name, entry, labels)]
    if own.type.get("set"):
        loops.append(f"cpsolve_e in ub({entry})")
        indices.append(f"to_enum('{enum}', cpsolve_e)" if enum else "cpsolve_e")
        views = [(own.name, f"(cpsolve_e in {entry})", "[]")]
    elif own.type.get("optional"):
        value = f"occurs({entry}) * deopt({entry})"
        views = [(f"{own.name}_occurs", f"occurs({entry})", "[]"), (own.name, value, labels)]
    for family, value, shown in views:
        index = ",".join(f"\\({each})" for each in indices)
        title = f'"{family}[{index}]"' if indices else f'"{family}"'
        rest = f" | {', '.join(loops)}" if loops else ""
        yield f"constraint {DECLARE}([{title}{rest}], [{value}{rest}], {shown}, {place});\n"
