"""What the nodes of a constraint's diagram stand for.

Partial assignments with the same future share a node, so its number alone says nothing.
"""

from typing import NamedTuple

from cpsolve.core.text import listing
from cpsolve.derive.dp.memory import Memory, Tracked
from cpsolve.derive.dp.slots import Open
from cpsolve.derive.dp.tallies import Overflow
from cpsolve.derive.dp.transitions import DEAD

_MOST_SUMS = 8  # that are written out


class _Reaching(NamedTuple):
    """The partial assignments that reach one node."""

    sums: tuple[int, ...]  # in rising order; if there are many, a few of the lowest and the highest
    source: int  # the node before, on the way of one of them
    value: int  # that leads from there


class NodeNames:
    """Follows each diagram as far as it is asked about."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._known: dict[int, list[dict[int, _Reaching]]] = {}

    def sums(self, held: Open, node: int) -> str:
        """The sums so far that a node of a linear constraint stands for."""
        if held.diagram_order is None:
            return self._of_tally(held.tracked, node)
        sums = self._layers(held)[len(held.met)][node].sums
        if len(sums) > _MOST_SUMS:
            return f"between {sums[0]} and {sums[-1]}"
        return listing(map(str, sums), "or")

    def example(self, held: Open, node: int) -> list[tuple[int, int]]:
        """Values of the variables so far that lead to a node."""
        layers, values = self._layers(held), []
        for depth in range(len(held.met), 0, -1):
            _, node, value = layers[depth][node]
            values.append((held.met[depth - 1], value))
        return values[::-1]

    def _of_tally(self, tracked: Tracked, total: int) -> str:
        tally, values = tracked.tally, self.memory.values
        assert tally is not None
        is_capped = tally.overflow is Overflow.STAYS and total == len(tally.accepted) - 1
        amount = f"{total * abs(tally.unit)}{' or more' if is_capped else ''}"
        if tally.unit < 0:
            return f"{amount} below the most that it could be"
        terms = tracked.constraint.arguments[0].terms
        starts_at_0 = all(a > 0 and values[variable][0] == 0 for a, variable in terms)
        return amount if starts_at_0 else f"{amount} above the least that it could be"

    def _layers(self, held: Open) -> list[dict[int, _Reaching]]:
        """For each depth as far as this one, how its nodes are reached."""
        layers = self._known.setdefault(id(held.tracked), [{0: _Reaching((0,), 0, 0)}])
        if len(layers) > len(held.met):
            return layers
        assert held.diagram_order is not None
        diagram = self.memory.diagram(held.tracked, held.diagram_order)
        weight = {variable: a for a, variable in held.tracked.constraint.arguments[0].terms}
        for depth in range(len(layers) - 1, len(held.met)):
            variable, reached = held.met[depth], dict[int, _Reaching]()
            for node, before in layers[depth].items():
                for value, target in zip(
                    self.memory.values[variable], diagram[depth][node], strict=True
                ):
                    if target != DEAD:
                        known = reached.get(target, _Reaching((), node, value))
                        more = (so_far + weight.get(variable, 0) * value for so_far in before.sums)
                        sums = sorted({*known.sums, *more})
                        del sums[_MOST_SUMS:-1]
                        reached[target] = known._replace(sums=tuple(sums))
            layers.append(reached)
        return layers
