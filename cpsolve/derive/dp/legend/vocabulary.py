"""The words for a plan's bits, states and choices, in the names that the model's author gave."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from cpsolve.core.legend import MOST_LINKED
from cpsolve.core.text import listing
from cpsolve.core.types import is_cell
from cpsolve.derive.dp.circuits import Arc, Circuit
from cpsolve.derive.dp.legend.nodes import NodeNames
from cpsolve.derive.dp.memory import Tracked
from cpsolve.derive.dp.plan import Plan
from cpsolve.derive.dp.slots import Ban, Held, Open, Position, Stored, Visited
from cpsolve.derive.dp.tallies import Overflow
from cpsolve.derive.dp.transitions import Step
from cpsolve.derive.legend import Links
from cpsolve.models import wording
from cpsolve.models.constraint_labels import ConstraintLabels
from cpsolve.models.data import BOOLEAN
from cpsolve.models.model import Model

TAKEN, USED, RULED_OUT, FORCED, ODD = "taken", "used", "ruled out", "forced to 1", "odd"
_NONE = "none of them"  # of an exactly-one group's variables


class Flag(NamedTuple):
    """What one bit says: that its subject is `on`, or else `off`."""

    subject: str
    on: str
    off: str
    family: str


class Vocabulary:
    """Names and phrases for one plan."""

    def __init__(self, plan: Plan, model: Model) -> None:
        self.plan, self.normal, self.data = plan, plan.normal, plan.normal.data
        self.model, self.links, self.node_names = model, Links(model), NodeNames(plan.memory)
        self._nodes: dict[tuple[int, int], str] = {}
        self.labels = ConstraintLabels(self.data)

    def constraint(self, source: int) -> str:
        """A constraint by its label."""
        return self.labels.of(source) if source >= 0 else "a choice that is a sum"

    def formula(self, source: int) -> str:
        """What a constraint says."""
        return wording.constraint(self.data, self.data.constraints[source]) if source >= 0 else ""

    def node(self, circuit: Circuit, node: int) -> str:
        """A circuit's node by its number, or by the cell that all its choices' keys have."""
        if (circuit.source, node) not in self._nodes:
            self._nodes[circuit.source, node] = self._node(circuit, node)
        return self._nodes[circuit.source, node]

    def _node(self, circuit: Circuit, node: int) -> str:
        keys = self.keys_of_node(circuit, node)
        spans = [set(key) if isinstance(key, tuple) else set() for key in keys]
        cells = list(filter(is_cell, set.intersection(*spans))) if spans else []
        return "({},{})".format(*cells[0]) if len(cells) == 1 else str(node)

    def arc(self, circuit: Circuit, arc: Arc) -> str:
        """An arc by its ends."""
        if arc.tail == arc.head:
            return f"the loop at {self.node(circuit, arc.tail)}"
        joint = "→" if circuit.directed else "–"
        return f"{self.node(circuit, arc.tail)} {joint} {self.node(circuit, arc.head)}"

    def flag(self, held: Held) -> Flag | None:
        """What these bits say, if they are one bit with a plain meaning."""
        if isinstance(held, Ban):
            variable, value = self.plan.memory.atom(held.atom)
            name = self.normal.name(variable)
            if self.normal.domains[variable] != BOOLEAN:
                return Flag(f"{name} = {value}", RULED_OUT, "not ruled out", "")
            on = RULED_OUT if value else FORCED
            return Flag(name, on, f"not {on}", "")
        if not (isinstance(held, Open) and held.tracked.tally and held.tracked.is_flag):
            return None
        source, tally = held.tracked.source, held.tracked.tally
        name, title = self.constraint(source), self.labels.families[source] if source >= 0 else ""
        if held.tracked.value is not None:
            return Flag(f"{held.tracked.value} in {name}", USED, "unused", title)
        if tally.overflow is Overflow.WRAPS:
            return Flag(name, ODD, "even", title)
        if tally.overflow is Overflow.STAYS:
            return Flag(name, "met", "not met yet", title)
        if tally.unit == 1:
            return Flag(name, TAKEN, "free", title)
        return Flag(name, "at its limit", "short of its limit", title)

    def meaning(self, held: Held) -> str:
        """What these bits hold; of one bit, what it says when it is set."""
        if flag := self.flag(held):
            return f"{'the parity of ' if flag.on == ODD else ''}{flag.subject} is {flag.on}"
        match held:
            case Open(tracked) if is_sum(tracked):
                return f"the sum so far in {self.constraint(tracked.source)}"
            case Open(tracked):
                return f"what {self.constraint(tracked.source)} still allows"
            case Stored(variable):
                return f"the value of {self.normal.name(variable)}"
            case Visited(circuit, nodes):
                return (
                    f"node {listing((self.node(circuit, own) for own in nodes), 'or')} is visited"
                )
            case Position():
                return "beside the mask, the node that the tour is at"
        return "for each open node, whether it is untouched, finished, or joined to which other"

    def choice(self, step: Step, move: int) -> str:
        """What a step's choice decides or tries."""
        if not step.variables:
            return "check it"
        if step.transition.lead is not None:
            circuit = self._tour_of[step.variables[move]]
            return self.arc(circuit, circuit.arcs[move])
        if len(step.variables) == 1:
            [variable] = step.variables
            value = self.normal.values[variable][move]
            if edge := self._edges.get(variable):
                return f"{'take' if value else 'leave'} {self.arc(*edge)}"
            group = self.group_of(step)
            if (
                group
                and group.tally
                and not group.tally.amounts[group.variables.index(variable)][move]
            ):
                return _NONE
            return f"{self.normal.name(variable)} = {value}"
        changed = [(step.variables[at], place) for at, place in step.choices[move]]
        values = [f"{self.normal.name(v)} = {self.normal.values[v][place]}" for v, place in changed]
        return ", ".join(values) or _NONE

    def step(self, step: Step) -> str:
        """What a step is about: the exactly-one group that it ends, or its variable."""
        if group := self.group_of(step):
            return self.constraint(group.source)
        if edge := self._edges.get(step.variables[0]):
            return self.arc(*edge)
        return self.normal.name(step.variables[0])

    def group_of(self, step: Step) -> Tracked | None:
        """The exactly-one group whose last variables are those of a scan's step, if any."""
        ended = self._groups_by_last.get(step.variables[-1], ()) if step.variables else ()
        holding = [own for own in ended if set(own.variables) >= set(step.variables)]
        return min(holding, key=lambda own: len(own.variables), default=None)

    def keys_of_step(self, step: Step) -> list[Any]:
        """The choices that a step is about. A step of Held and Karp's may take any arc."""
        if step.transition.lead is not None:
            return []
        group = self.group_of(step)
        return self.keys_of_constraint(group) if group else self.keys(step.variables)

    def keys(self, variables: Iterable[int]) -> list[Any]:
        """The choices that these variables are about, each once."""
        linked = map(self.links.of_variable, list(variables)[:MOST_LINKED])
        return list(dict.fromkeys(key for keys in linked for key in keys))

    def keys_of_node(self, circuit: Circuit, node: int) -> list[Any]:
        """The choices of the arcs that meet a node."""
        return self.keys(self._meeting[circuit.source][node])

    def keys_of_constraint(self, tracked: Tracked) -> list[Any]:
        """The choices of its own variable if it has one, and else of all that it is on."""
        if tracked.source < 0:
            return self.keys(tracked.variables)
        centre = self.labels.centre(tracked.source)
        return self.keys(
            self.data.constraints[tracked.source].variables if centre is None else [centre]
        )

    def keys_of(self, held: Held) -> list[Any]:
        """The choices that some bits are about."""
        match held:
            case Ban(atom):
                return self.keys([self.plan.memory.atom(atom)[0]])
            case Stored(variable):
                return self.keys([variable])
            case Open(tracked):
                return self.keys_of_constraint(tracked)
            case Visited(circuit, [node]):
                return self.keys_of_node(circuit, node)
        return self.keys(held.circuit.variables)

    @cached_property
    def _meeting(self) -> dict[int, dict[int, list[int]]]:
        """By circuit and node, the variables of the arcs that meet it."""
        meeting = {own.source: defaultdict[int, list[int]](list) for own in self.normal.circuits}
        for circuit in self.normal.circuits:
            for tail, head, variable, *_ in circuit.arcs:
                meeting[circuit.source][tail].append(variable)
                meeting[circuit.source][head].append(variable)
        return dict(meeting)

    @cached_property
    def _edges(self) -> dict[int, tuple[Circuit, Arc]]:
        """The variables that stand for an edge in both directions, or for an arc that is fixed."""
        return {
            arc.variable: (circuit, arc)
            for circuit in self.plan.memory.circuits
            for arc in circuit.arcs
            if arc.reverse is not None or len(self.normal.values[arc.variable]) == 1
        }

    @cached_property
    def _tour_of(self) -> dict[int, Circuit]:
        return {arc.variable: tour for tour in self.normal.tours for arc in tour.arcs}

    @cached_property
    def _groups_by_last(self) -> dict[int, list[Tracked]]:
        when, groups = {v: place for place, v in enumerate(self.plan.order)}, defaultdict(list)
        for tracked in self.plan.memory.tracked if self.plan.routes else ():
            if tracked.tally and tracked.tally.is_exactly_one:
                groups[max(tracked.variables, key=when.__getitem__)].append(tracked)
        return groups


def is_sum(tracked: Tracked) -> bool:
    """Whether all that a constraint has to remember is its sum so far."""
    return tracked.constraint.kind == "linear" and not tracked.constraint.when


def few(names: Sequence[str], most: int = 8) -> str:
    """The names in a row. The middle of a long list is left out."""
    return ", ".join(names if len(names) <= most else [*names[: most - 2], "…", names[-1]])
