"""What the DP must remember between variables: banned values, and the state of each constraint."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpsolve.core.system import Constraint
from cpsolve.derive.dp.diagrams import Diagram, TooLargeError, diagram, forbidden_pairs, localised
from cpsolve.derive.dp.normal import Normal, Sourced

Atom = tuple[int, int]  # a variable, and the place of one of its values
_UNKNOWN_BITS = 24


class Tracked(NamedTuple):
    """A constraint that has bits of its own while it is open."""

    source: int
    constraint: Constraint
    variables: list[int]
    value: int | None = None  # for all-different, which has one bit for each value


class Memory:
    def __init__(self, normal: Normal, constraints: Sequence[Sourced]) -> None:
        self.normal, self.values = normal, list(map(tuple, normal.values))
        # A constraint on two variables has no state. It bans later values, in bits that all share.
        self.clashes: defaultdict[Atom, dict[Atom, int]] = defaultdict(dict)  # with the source
        self.tracked: list[Tracked] = []
        for source, it in constraints:
            variables = it.variables
            pairs = forbidden_pairs(localised(it, variables), self._lists(variables))
            for one, a, other, b in pairs or ():
                first, second = (variables[one], a), (variables[other], b)
                self.clashes[first][second] = self.clashes[second][first] = source
            if pairs is None:
                subset = (
                    it.kind == "all_diff" and not it.when and len(variables) == len(it.arguments)
                )
                self.tracked += (
                    self._by_value(source, it) if subset else [Tracked(source, it, variables)]
                )

    def diagram(self, it: Tracked, variables: Sequence[int]) -> Diagram:
        """Of its variables in this order."""
        lists = self._lists(variables)
        if it.value is not None:  # each variable counts as 1 where it takes that value
            own = {part.terms[0][1]: part for part in it.constraint.arguments}
            hits = [
                [own[v].value({v: each}) == it.value for each in self.values[v]] for v in variables
            ]
            layers: Diagram = [
                [tuple(map(int, row)), tuple(-1 if hit else 1 for hit in row)] for row in hits
            ]
            layers[-1] = [tuple(min(node, 0) for node in row) for row in layers[-1]]
            return [layers[0][:1], *layers[1:]]
        return diagram(localised(it.constraint, variables), lists)

    def bits(self, it: Tracked) -> int:
        """About how many it takes, whatever the order."""
        try:
            return (max(map(len, self.diagram(it, sorted(it.variables)))) - 1).bit_length()
        except TooLargeError:
            return _UNKNOWN_BITS

    def _lists(self, variables: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        return tuple([self.values[it] for it in variables])

    def _by_value(self, source: int, it: Constraint) -> Iterator[Tracked]:
        takers = defaultdict(list)
        for ((coefficient, variable),), constant in it.arguments:
            for value in self.values[variable]:
                takers[coefficient * value + constant].append(variable)
        return (
            Tracked(source, it, own, value) for value, own in sorted(takers.items()) if len(own) > 1
        )
