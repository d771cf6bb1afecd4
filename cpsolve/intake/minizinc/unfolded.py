"""Keeps MiniZinc from folding a constraint away, for the commands that blame lines.

At the root of a model, `x = y` makes two variables one, and `not b` removes one. So a plain
constraint is made the argument of a predicate of ours. MiniZinc then only defines its truth, and
we put that back as the constraint itself.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cpsolve.intake.minizinc.syntax import Name, Statement, without_comments

_HOLDS = "cpsolve_holds"
_ITEM = re.compile(r"\bconstraint\b(?:\s*::\s*\"\s*\")?([^;]*)")
_CALLED = re.compile(r"(\w+)\s*\(")
# Any other call may be of a global constraint, which would lose its shape or have no such form.
_PLAIN_CALL = re.compile(
    "forall|exists|sum|abs|min|max|card|bool2int|length|index_set.*|not|in|where|if|then|else|elseif"
    "|div|mod|xor"
)


def wrapped(text: str) -> str:
    """The model with each plain constraint in our predicate, on the lines where it was."""
    code, pieces, done = without_comments(text), list[str](), 0
    for item in _ITEM.finditer(code):
        is_local = code.count("{", 0, item.start()) > code.count("}", 0, item.start())
        is_plain = all(map(_PLAIN_CALL.fullmatch, _CALLED.findall(item[1])))
        if is_plain and not (is_local or re.search(r"\blet\b", item[1])):
            start, end = item.start(1), item.start(1) + len(item[1].rstrip())
            pieces += text[done:start], f" {_HOLDS}(", text[start:end], ")"
            done = end
    return "".join([*pieces, text[done:]])


def unwrapped(
    rows: Sequence[Statement],
    is_introduced: Callable[[str], bool],
    words: Callable[[Any], Iterable[str]],
    entries: Callable[[Any], list[Any]],
) -> list[Statement]:
    """The rows with no call of our predicate. What only defined a truth now says that it holds.

    `words` gives the variables that an argument mentions, and `entries` those of an array.
    """
    pending = [(row.value[0], row) for row in rows if row.name == _HOLDS]
    if not pending:
        return list(rows)
    kept = {place: row for place, row in enumerate(rows) if row.name != _HOLDS}
    uses = Counter(word for row in rows for word in words(row.value))
    defining = {
        row.value[-1].word: place
        for place, row in kept.items()
        if row.name.endswith(("_reif", "bool_and", "bool_or")) and isinstance(row.value[-1], Name)
    }
    stated = []
    for truth, holding in pending:  # which grows
        word = truth.word if isinstance(truth, Name) else ""
        if not (word in defining and uses[word] == 2 and is_introduced(word)):
            stated.append(holding._replace(name="bool_clause", value=[[truth], []]))
        elif (row := kept[defining[word]]).name == "array_bool_and":
            pending += ((part, holding) for part in entries(row.value[0]))
            del kept[defining[word]]
        else:
            kept[defining[word]] = row._replace(value=[*row.value[:-1], 1])
    return [*kept.values(), *stated]
