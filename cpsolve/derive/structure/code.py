"""Python for a user to paste into their script, in its own names where those are known."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from cpsolve.derive.proof import Literal
from cpsolve.derive.structure.rows import variable_of
from cpsolve.models.bare import Path, ScriptNames
from cpsolve.models.data import ENDLESS, Constraint, Domain, Sum

_WIDTH = 84  # of a list that is written out
_INDEX_NAMES = "ijkuvw"


class UnnamedError(Exception):
    """The script has no way to name a variable."""


class Writer:
    """Writes variables, sums and lists of them."""

    def __init__(self, script: ScriptNames, domains: Sequence[Domain]) -> None:
        self.script, self.model, self.domains = script, script.model, domains
        starts = {str(piece) for path in script.paths.values() for piece in path[:2]}
        self._in_paths = {*starts, *re.findall(r"\w+", script.model)}

    def fresh(self, name: str) -> str:
        """A name to assign to, which the script does not use."""
        return self.script.fresh(name)

    def inner(self, name: str) -> str:
        """A name for inside a comprehension, where it need only leave the variables in sight."""
        return self.inner(f"{name}_") if name in self._in_paths else name

    def literal(self, literal: Literal) -> str:
        """A variable, or its negation."""
        return _joined(self._literal_path(literal))

    def sum(self, quantity: Sum) -> str:
        """A linear expression."""
        return _joined(self._sum_path(quantity))

    def literals(self, literals: Sequence[Literal | None]) -> str:
        """A list of literals, with True in place of None."""
        return self._list(
            [("True",) if own is None else self._literal_path(own) for own in literals]
        )

    def sums(self, quantities: Sequence[Sum]) -> str:
        """A list of linear expressions."""
        return self._list(list(map(self._sum_path, quantities)))

    def numbers(self, numbers: Sequence[int]) -> str:
        """A list of whole numbers."""
        return _written_out(list(map(str, numbers)))

    def as_variables(self, name: str, quantities: Sequence[Sum]) -> tuple[list[str], str]:
        """Code that gives this name to a list of the sums, with a new variable for any long one."""
        if all(len(quantity.terms) == 1 for quantity in quantities):
            return [f"{name} = {self.sums(quantities)}"], name
        lows, highs = zip(*(each.span(self.domains) for each in quantities), strict=True)
        made = f'{self.model}.new_int_var({min(lows)}, {max(highs)}, "")'
        lines = [f"{name} = [{made} for _ in range({len(quantities)})]"]
        for place, quantity in enumerate(quantities):
            lines.append(f"{self.model}.add({name}[{place}] == {self.sum(quantity)})")
        return lines, name

    def constraint(self, linear: Constraint) -> str:
        """The statement that adds an equation, an inequality or a `!=`."""
        match linear.domain:
            case [(low, high)] if low == high:
                relation = f"== {low}"
            case [(low, high)]:
                relation = f"<= {high}" if low == -ENDLESS else f">= {low}"
            case [(_, below), *_]:
                relation = f"!= {below + 1}"
        added = f"{self.model}.add({self.sum(linear.arguments[0])} {relation})"
        for [(_, variable)], is_negated in linear.when:
            added += f".only_enforce_if({self.literal(~variable if is_negated else variable)})"
        return added

    def by_pairs(self, literals: Mapping[tuple[int, int], Literal], keeps_0: bool = False) -> str:
        """A dict of these literals, by the script's own indices if those number the items too.

        With `keeps_0` they must count from 0, and leave item 0 its number.
        """
        paths = {pair: self._literal_path(literal) for pair, literal in literals.items()}
        i, j, *others = names = list(map(self.inner, _INDEX_NAMES))
        own = _shared(list(paths.values()), names[:2])
        if own and _is_renumbering(list(paths), own[1], keeps_0):
            return f"{{({i}, {j}): {own[0]} {_for_pairs(i, j, own[1])}}}"
        if shared := _shared(list(paths.values()), others):
            template, keys = shared
            entries = [str((*pair, *key)) for pair, key in zip(paths, keys, strict=True)]
            loop = f"for {', '.join(names[: 2 + len(keys[0])])} in {_written_out(entries)}"
            return f"{{({i}, {j}): {template} {loop}}}"
        entries = [f"{pair}: {_joined(path)}" for pair, path in paths.items()]
        return f"{{{_written_out(entries)[1:-1]}}}"

    def _path(self, variable: int) -> Path:
        if variable in self.script.paths:
            return self.script.paths[variable]
        if not self.script.has_indices:
            raise UnnamedError
        return f"{self.model}.get_int_var_from_proto_index(", variable, ")"

    def _literal_path(self, literal: Literal) -> Path:
        path = self._path(variable_of(literal))
        return path if literal >= 0 else ("~", *path)

    def _sum_path(self, quantity: Sum) -> Path:
        pieces: list[str | int] = []
        for weight, variable in quantity.terms:
            if pieces or weight < 0:
                pieces.append((" + " if weight > 0 else " - ") if pieces else "-")
            pieces += () if abs(weight) == 1 else (f"{abs(weight)} * ",)
            pieces += self._path(variable)
        if not pieces:
            return (quantity.constant,)
        if quantity.constant:
            pieces += [" + " if quantity.constant > 0 else " - ", abs(quantity.constant)]
        return tuple(pieces)

    def _list(self, paths: Sequence[Path]) -> str:
        """As a comprehension, where that is shorter."""
        names = list(map(self.inner, _INDEX_NAMES))
        in_full = _written_out(list(map(_joined, paths)))
        if not (shared := _shared(paths, names)):
            return in_full
        template, keys = shared
        if len(keys[0]) == 1:
            values = _range_or_list([index for (index,) in keys])
        else:
            values = _written_out(list(map(str, keys)))
        loop = f"[{template} for {', '.join(names[: len(keys[0])])} in {values}]"
        return min(in_full, loop, key=len)


def _joined(path: Path) -> str:
    return "".join(map(str, path))


def _shared(
    paths: Sequence[Path], names: Sequence[str]
) -> tuple[str, list[tuple[int, ...]]] | None:
    """If they differ only in a few numbers: one with names for those, and the numbers of each."""
    if len(paths) < 2 or len(set(map(len, paths))) > 1:
        return None
    pieces, varying = [], list[tuple[int, ...]]()
    for column in zip(*paths, strict=True):
        if len(set(column)) == 1:
            pieces.append(str(column[0]))
            continue
        if column not in varying:
            varying.append(column)
        if len(varying) > len(names) or not all(isinstance(piece, int) for piece in column):
            return None
        pieces.append(names[varying.index(column)])
    return ("".join(pieces), list(zip(*varying, strict=True))) if varying else None


def _is_renumbering(
    pairs: Sequence[tuple[int, int]], keys: Sequence[tuple[int, ...]], keeps_0: bool
) -> bool:
    """Whether the keys are the same pairs, with a new number for each item."""
    if len(keys[0]) != 2:
        return False
    new = set(zip(chain(*pairs), chain(*keys), strict=True))
    items, numbers = map(set, zip(*new, strict=True))
    return len(new) == len(items) == len(numbers) and not (
        keeps_0 and (numbers != items or (0, 0) not in new)
    )


def _range_or_list(numbers: Sequence[int]) -> str:
    first, stop = numbers[0], numbers[0] + len(numbers)
    if list(numbers) != list(range(first, stop)):
        return _written_out(list(map(str, numbers)))
    return f"range({first}, {stop})" if first else f"range({stop})"


def _for_pairs(i: str, j: str, keys: Sequence[tuple[int, ...]]) -> str:
    """The loops of a comprehension that gives these pairs."""
    items = sorted({item for key in keys for item in key})
    every = {(one, other) for one in items for other in items}
    loops = f"for {i} in {_range_or_list(items)} for {j} in {_range_or_list(items)}"
    for condition, pairs in (
        ("", every),
        (f" if {i} != {j}", {(one, other) for one, other in every if one != other}),
        (f" if {i} < {j}", {(one, other) for one, other in every if one < other}),
    ):
        if pairs == set(keys):
            return loops + condition
    return f"for {i}, {j} in {_written_out(list(map(str, keys)))}"


def _written_out(items: Sequence[str]) -> str:
    """A list, over several lines if it is long."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _WIDTH:
            lines.append("")
        lines[-1] += f" {item},"
    if len(lines) == 1:
        return f"[{', '.join(items)}]"
    return "[" + "".join(f"\n   {line}" for line in lines) + "\n]"
