"""A model's linear form in MiniZinc, with an array for each family of variables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from textwrap import wrap
from typing import NamedTuple

from cpsolve.core.text import printable
from cpsolve.models.answer import Reformulation
from cpsolve.models.families import family, identifier
from cpsolve.models.linear import Linear, words
from cpsolve.views.exports.written import Header, Written, commented, decision_lines

# Its keywords, and the annotations that its library declares in every model.
_RESERVED = re.compile(
    "ann|annotation|answer|any|array|bool|case|constraint|default|diff|div|else|elseif|endif|enum|"
    "false|float|function|if|in|include|int|intersect|let|list|maximize|minimize|mod|not|of|op|opt|"
    "output|par|predicate|record|satisfy|set|solve|string|subset|superset|symdiff|test|then|true|"
    "tuple|type|union|var|where|xor|bounds|complete|domain|impact|largest|occurrence|smallest|"
    "(indomain|outdomain|mzn|promise|ctx|restart).*|(anti_)?first_fail|input_order|max_regret|"
    "most_constrained|dom_w_deg|(domain|bounds|value)_propagation|is_defined_var|add_to_output|"
    "show.*|(no_)?output.*|cache_result|maybe_partial|no_cse|empty_annotation|is_reverse_map|"
    "var_is_introduced"
)


class _Array(NamedTuple):
    name: str
    ranges: Sequence[range]
    members: dict[tuple[int, ...], int]  # the variable at each index
    in_turn: bool  # or else the indices are those in the names


def minizinc(header: Header, built: Reformulation) -> Written:
    """The model as a MiniZinc program, which prints the answer and each array of variables."""
    assert built.model is not None
    model, reasons = built.model.linear, built.model.reasons
    names, body, shown = list(model.variables), [], ['"answer = \\(answer)\\n"']

    def comment(title: str) -> list[str]:
        said = f"{title}: {reasons[title]}" if title in reasons else title
        return ["", f"% {' '.join(printable(said).split())}"]

    for title, array in _arrays(model):
        for index, variable in array.members.items():
            names[variable] = _at(array, index)
        body += comment(title)
        if array.in_turn:
            given = (
                printable(" ".join(model.variables[variable].split()))
                for variable in array.members.values()
            )
            body += (f"% {line}" for line in wrap(f"In turn: {', '.join(given)}", 98))
        body += _declared(model, array)
        show = (
            f'"\\n", show2d({array.name})' if len(array.ranges) == 2 else f'" ", show({array.name})'
        )
        shown.append(f'"{array.name} =", {show}, "\\n"')
    families = defaultdict(list)
    for row in model.rows:
        terms = " ".join(words(names, row.terms, " * ")) or "0"
        families[row.family].append(f"constraint {terms} {row.relation} {row.bound};")
    for title, constraints in families.items():
        body += [*comment(title), *constraints]
    added = (words(names, [term], " * ")[0] for term in model.objective.terms)
    parts = [
        str(model.objective.constant),
        *(term if term[0] == "-" else f"+ {term}" for term in added),
    ]
    lines = (" ".join(parts[start : start + 5]) for start in range(0, len(parts), 5))
    body += [
        "",
        "var int: answer = " + "\n  ".join(lines) + ";",
        f"solve {'maximize' if model.sense > 0 else 'minimize'} answer;",
        "output [\n  " + ",\n  ".join(shown) + "\n];",
    ]
    warning = None
    if model.largest >= 2**31 - 1:
        warning = (
            "the numbers can pass 32 bits, which Gecode cannot hold; "
            "use a 64-bit back end such as CP-SAT"
        )
    # Here a cell is an index, and not a name.
    comments = header._replace(naming="").over(built.model.data.denominator).comments()
    comments += decision_lines(built, names)
    return commented("%", comments, body, warning)


def _arrays(model: Linear) -> Iterator[tuple[str, _Array]]:
    """Indexed by the numbers in the names, if those fill a box well enough, and else in turn."""
    families, taken = defaultdict(list), set[str]()
    for variable, name in enumerate(model.variables):
        families[family(name)].append(variable)
    for title, variables in families.items():
        name = identifier(title, "x")
        if _RESERVED.fullmatch(name):
            name += "_"
        while name in taken:
            name += "_"
        taken.add(name)
        numbers = (
            re.findall(r"(?:(?<=[\[(, ])-)?\d{1,9}", model.variables[variable][len(title) :])
            for variable in variables
        )
        members = {
            tuple(map(int, digits)): own for digits, own in zip(numbers, variables, strict=True)
        }
        ranges = [range(min(axis), max(axis) + 1) for axis in zip(*members, strict=False)]
        dimensions = {len(index) for index in members}
        regular = len(members) == len(variables) and dimensions == {len(ranges)}
        if in_turn := not (
            regular and 0 < len(ranges) <= 6 and prod(map(len, ranges)) <= 20 * len(members)
        ):
            members = {(place,): variable for place, variable in enumerate(variables)}
            ranges = [range(len(variables))]
        yield title or "variables", _Array(name, ranges, members, in_turn)


def _declared(model: Linear, array: _Array) -> Iterator[str]:
    """A place that has no variable is 0."""
    bounds = {
        index: model.bounds[array.members[index]] if index in array.members else (0, 0)
        for index in product(*array.ranges)
    }
    hull = min(low for low, _ in bounds.values()), max(high for _, high in bounds.values())
    ranges = ", ".join(f"{axis[0]}..{axis[-1]}" for axis in array.ranges)
    yield f"array[{ranges}] of var {hull[0]}..{hull[1]}: {array.name};"
    for index, (low, high) in bounds.items():
        if (low, high) != hull:
            within = f"= {low}" if low == high else f"in {low}..{high}"
            yield f"constraint {_at(array, index)} {within};"


def _at(array: _Array, index: tuple[int, ...]) -> str:
    return f"{array.name}[{','.join(map(str, index))}]"
