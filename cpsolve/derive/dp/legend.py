"""What a derived DP found, in the model's own names."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cpsolve.core.legend import (
    MOST_LINKED,
    MOST_TABLE_ENTRIES,
    Group,
    Legend,
    Part,
    Step,
    group,
    leading,
)
from cpsolve.core.model import Model
from cpsolve.core.model_data import Sum, Values
from cpsolve.core.question import Question
from cpsolve.core.text import plural, shorten
from cpsolve.core.types import is_cell
from cpsolve.derive import legend, wording
from cpsolve.derive.dp import Dp, Trace, sweep
from cpsolve.derive.dp.classics import Circuit
from cpsolve.derive.dp.memory import Tracked
from cpsolve.derive.dp.nets import NEARLY_ALL
from cpsolve.derive.dp.plan import Plan, Route
from cpsolve.derive.dp.steps import Slot

# What a constraint's bits remember, by its kind.
_REMEMBERED = {
    "at_most_one": "one is taken",
    "exactly_one": "one is taken",
    "linear": "the sum so far",
}


def of_dp(dp: Dp, trace: Trace, model: Model, question: Question, values: Values | None) -> Legend:
    """The DP's order and the meaning of its bits; with `values`, its steps to that solution."""
    words, plan, normal = _Words(trace, model), trace.plan, dp.normal
    substituted = "each gave way to its definition, which would otherwise be in every state"
    toured = "by Held and Karp: a state is the mask of the nodes visited, and the last of them"
    groups: list[Group] = [
        group("state", "substituted", substituted, normal.definitions, words.definition),
        group("state", "circuits", toured, dp.circuits, words.circuit),
    ]
    goal, way_back = legend.goal(model, question), legend.way_back(model, question)
    if trace.search:
        how = (
            "the conflicts reach too far for a DP, so it backtracks over the mask of safe variables"
        )
        groups.append(
            group("bit", "variables", how, range(len(trace.search.variables)), words.searched)
        )
        return Legend(groups, goal, way_back)

    routes, widest = _shown_routes(plan), words.widest()
    split = "all is solved in one pass"
    if len(routes) > 1:
        split = "no constraint joins two of them, so they are solved in turn and combined"
    ordered = "the variables as they are taken, with the states that are left once equal ones merge"
    remembered = "what it remembers where it is widest"
    if plan.width > sum(slot.bits for slot in widest):
        remembered += f"; of its {plan.width} bits, the rest are in use at other steps"
    groups += [
        group("state", "components", split, routes, words.route),
        group("state", "order", ordered, range(len(plan.order)), words.taken),
        group("bit", "a state", remembered, widest, words.slot),
    ]
    steps = words.steps(values) if values is not None else ()
    step_value = "the best objective over the variables so far that leaves this state"
    if model.data.denominator > 1:
        step_value += f", times {model.data.denominator}"
    return Legend(groups, goal, way_back, steps, step_value)


def _shown_routes(plan: Plan) -> list[Route]:
    """The components that are truly apart. A single one is shown with the sweep's exact width."""
    routes, width = plan.routes, np.array([plan.width])
    if len(routes) == 1:
        return [routes[0]._replace(widths=width)]
    if routes and any(
        len(tracked.variables) >= NEARLY_ALL * len(plan.order) for tracked in plan.memory.tracked
    ):  # one constraint joins them, so they only set the order
        return [Route("part by part", plan.order, width)]
    return routes


class _Words:
    """Puts each piece of a DP into words, as a `Part` of its legend."""

    def __init__(self, trace: Trace, model: Model) -> None:
        self.trace, self.plan, self.normal = trace, trace.plan, trace.plan.normal
        self.model, self.links = model, legend.Links(model)
        self.singly = enumerate(sweep.layers(self.plan.steps))  # run only as far as it is shown

    def widest(self) -> list[Slot]:
        """What a state holds at the step where it has the most bits in use."""
        return max(
            self.plan.open_slots(), key=lambda slots: sum(slot.bits for slot in slots), default=[]
        )

    def definition(self, entry: tuple[int, Sum]) -> Part:
        """A substituted variable, with the sum that took its place."""
        variable, expression = entry
        text = f"{self.normal.name(variable)} = {wording.expression(self.normal.data, expression)}"
        return Part("definition", text, self.links.of_variable(variable))

    def circuit(self, circuit: Circuit) -> Part:
        """A circuit that went to Held and Karp's DP, with its size."""
        name = self.normal.source_name(circuit.source)
        text = f"{name}: {len(circuit.cities)} nodes, {circuit.states:,} states"
        return Part("circuit", text, self._keys(circuit.variables))

    def route(self, route: Route) -> Part:
        """A component: where its order starts, how that was found, and how wide it gets."""
        first = self.normal.name(route.variables[0])
        count, bits = (
            plural(len(route.variables), "variable"),
            plural(int(route.widths.max()), "bit"),
        )
        text = f"{count} from {first}, {route.how}: {bits} at most"
        return Part("component", text, self._keys(route.variables))

    def taken(self, place: int) -> Part:
        """The variable at this place in the order, with the states after it if they are known."""
        variable, states = self.plan.order[place], self.trace.states.get(place)
        if states is None and place < max(self.trace.states, default=0):  # a long sweep strode past
            states = next((len(layer.states) for at, layer in self.singly if at == place), None)
        text = f"{place + 1}. {self.normal.name(variable)}"
        if states is not None:
            text += f": {plural(states, 'state')}"
        return Part("step", text, self.links.of_variable(variable))

    def searched(self, place: int) -> Part:
        """One bit of the backtracking search's mask."""
        assert self.trace.search is not None
        variable = self.trace.search.variables[place]
        return Part(
            "bit",
            f"bit {place}: {self.normal.name(variable)} is still safe",
            self.links.of_variable(variable),
        )

    def slot(self, slot: Slot) -> Part:
        """Some bits of a state, with the ban or the open constraint that they stand for."""
        last = slot.shift + slot.bits - 1
        where = f"bit {slot.shift}" if slot.bits == 1 else f"bits {slot.shift}–{last}"
        if not isinstance(slot.holds, Tracked):
            variable, value = self.plan.memory.atom(slot.holds)
            text = f"{self.normal.name(variable)} can no longer be {value}"
            return Part("bit", f"{where}: {text}", self.links.of_variable(variable))
        source, constraint, variables, used = slot.holds
        if source < 0:
            return Part("bit", f"{where}: the sum so far in a choice", self._keys(variables))
        original = self.normal.data.constraints[source]
        formula = shorten(wording.constraint(self.normal.data, original), 80)
        if used is not None:
            text = f"the value {used} is used"
        else:
            text = _REMEMBERED.get(constraint.kind, "what is still needed")
        text = f"{where}: {text} in {wording.label(original)}{formula}"
        return Part("bit", text, self._keys(variables), origin=str(original.origin or ""))

    def steps(self, values: Values) -> Iterator[Step]:
        """The sweep again, followed along the solution."""
        plan, sense = self.plan, self.normal.data.sense
        best, state, marks = np.zeros(1, dtype=np.int64), 0, dict[Any, str]()
        worth = {variable: a for a, variable in self.normal.objective.terms}
        rest = self.normal.objective.constant  # and whatever the sweep does not decide
        rest += sum(
            worth[variable] * values[variable] for variable in worth.keys() - set(plan.order)
        )
        outputs = self.model.decisions
        run = zip(
            plan.order, plan.gains.along(sweep.layers(plan.steps)), plan.open_slots(), strict=False
        )
        for variable, (layer, gains), slots in run:
            if variable >= len(values):
                return  # the solution does not record the variables that were added for the DP
            value = values[variable]
            # The edge that leaves the solution's state by this value leads to its next state.
            tag = self.normal.values[variable].index(value) << layer.source_bits | state
            state = int(layer.targets[layer.tags == tag][0])
            _, best = sweep.best_of(layer, best, gains)
            true = [
                key for key in self.links.direct.get(variable, ()) if outputs[key].value(values)
            ]
            marks = marks | {key: "●" for key in true if is_cell(key)}
            mask = int(layer.states[state])
            shown = {state, *best.argsort()[-MOST_TABLE_ENTRIES:].tolist()}
            table = leading(((int(layer.states[row]), int(best[row])) for row in shown), mask)
            bits, meanings = self._each_bit(slots)
            title = f"{self.normal.name(variable)} = {value}"
            yield Step(
                title,
                mask,
                bits,
                sense * (int(best[state]) + rest),
                marks,
                [(other, sense * (score + rest)) for other, score in table],
                meanings=meanings,
            )

    def _each_bit(self, slots: list[Slot]) -> tuple[list[Any], list[str]]:
        """For each bit of a state with these slots, the choices it is about, and what it says."""
        bits: list[Any] = [()] * max(self.plan.width, 1)
        meanings = ["nothing, at this step"] * len(bits)
        for slot in slots:
            own, part = slice(slot.shift, slot.shift + slot.bits), self.slot(slot)
            meaning = part.text if slot.bits > 1 else part.text.partition(": ")[2]
            bits[own] = [part.cells] * slot.bits
            meanings[own] = [meaning] * slot.bits
        return bits, meanings

    def _keys(self, variables: list[int]) -> list[Any]:
        """The choices that these variables are about, each once."""
        linked = map(self.links.of_variable, variables[:MOST_LINKED])
        return list(dict.fromkeys(key for keys in linked for key in keys))
