"""A short label for each constraint, by which a state or a graph can speak of it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from cpsolve.models.data import Constraint, ModelData
from cpsolve.models.families import by_family, family, folded, indices

_MOST_INDICES = 3  # of a pattern that can be read at a glance


class _Group(NamedTuple):
    """The constraints of one line, or else of one family."""

    labels: dict[int, str]
    centres: dict[int, int]


class ConstraintLabels:
    """A constraint goes by its name. One with none of its own goes by its line and its indices."""

    def __init__(self, data: ModelData) -> None:
        self.data = data
        self._groups: dict[str, _Group] = {}

    def of(self, index: int) -> str:
        """Its label, which no other has: `load[2]`, `line 10 (shift[2,*])` or `apart #3`."""
        return self._group(index).labels[index]

    def centre(self, index: int) -> int | None:
        """Its own variable, where there is a constraint for each, as there is for each light."""
        return self._group(index).centres.get(index)

    @cached_property
    def families(self) -> list[str]:
        """Each constraint's name, less its indices."""
        return folded([own.name for own in self.data.constraints])

    @cached_property
    def _titles(self) -> list[str]:
        constraints = self.data.constraints
        has_one_file = len({own.origin.file for own in constraints if own.origin}) == 1

        def title(own: Constraint) -> str:
            if own.origin is None:
                return "constraint"
            return f"line {own.origin.line}" if has_one_file else str(own.origin)

        return [
            named or own.name or title(own)
            for own, named in zip(constraints, self.families, strict=True)
        ]

    @cached_property
    def _members(self) -> dict[str, list[int]]:
        members = defaultdict(list)
        for index, title in enumerate(self._titles):
            members[title].append(index)
        return members

    @cached_property
    def _variables(self) -> dict[str, list[int]]:
        return by_family((index, name) for index, name in enumerate(self.data.names) if name)

    def _group(self, index: int) -> _Group:
        if (title := self._titles[index]) not in self._groups:
            members = self._members[title]
            centres = self._centres(members)
            labels = self._labels(title, members, centres)
            self._groups[title] = _Group(dict(zip(members, labels, strict=True)), centres)
        return self._groups[title]

    def _labels(self, title: str, members: list[int], centres: dict[int, int]) -> list[str]:
        constraints = [self.data.constraints[index] for index in members]
        if _tell_apart(names := [own.name for own in constraints]):
            return names
        if not (centres or any(own.name or own.origin for own in constraints)):
            return [f"{title} {index}" for index in members]
        if len(members) == 1:
            return [title]
        details = list(map(self._shared_indices, constraints))
        if not _tell_apart(details) and centres:
            details = [f"at {self.data.names[centres[index]]}" for index in members]
        if _tell_apart(details):
            return [f"{title} ({detail})" for detail in details]
        return [f"{title} #{place}" for place in range(1, len(members) + 1)]

    def _shared_indices(self, own: Constraint) -> str:
        """What the variables of its largest family agree in, as `shift[2,*]`."""
        named = ((variable, self.data.names[variable]) for variable in own.variables)
        families = by_family(entry for entry in named if entry[1])
        variables = max(families.values(), key=len, default=[])
        names = [self.data.names[variable] for variable in variables]
        axes = zip(*map(indices, names), strict=False)
        shared = [values[0] if len(set(values)) == 1 else "*" for values in axes]
        is_telling = "*" in shared and set(shared) != {"*"} and len(shared) <= _MOST_INDICES
        return f"{family(names[0])}[{','.join(shared)}]" if is_telling else ""

    def _centres(self, members: list[int]) -> dict[int, int]:
        scopes = [frozenset(self.data.constraints[index].variables) for index in members]
        if len(set(scopes)) == 1:  # each is on all the variables, so none is its own
            return {}
        wanted = [indices(self.data.constraints[index].name) for index in members]
        for variables in (own for own in self._variables.values() if len(own) == len(members)):
            by_indices = {indices(self.data.names[variable]): variable for variable in variables}
            in_turn = [by_indices.get(own, -1) for own in wanted] if all(wanted) else variables
            if _are_neighbourhoods(in_turn, scopes):
                return dict(zip(members, in_turn, strict=True))
        return {}


def _tell_apart(texts: Sequence[str]) -> bool:
    return all(texts) and len(set(texts)) == len(texts)


def _are_neighbourhoods(centres: Sequence[int], scopes: Sequence[frozenset[int]]) -> bool:
    """Whether each scope holds its centre, and holds another's only if that one holds it too."""
    around = dict(zip(centres, scopes, strict=True))
    return all(
        centre in scope and all(centre in around[other] for other in scope if other in around)
        for centre, scope in zip(centres, scopes, strict=True)
    )
