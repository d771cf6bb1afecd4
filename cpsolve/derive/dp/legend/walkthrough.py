"""A derived DP run again step by step, with every state of every table open to view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from cpsolve.core.legend import Arrival, State, Step, Ways, ranked
from cpsolve.core.question import Question
from cpsolve.core.types import Flags, Integers
from cpsolve.derive.dp import algebras, scan, transitions
from cpsolve.derive.dp.legend.states import StateReader
from cpsolve.derive.dp.legend.vocabulary import Vocabulary
from cpsolve.derive.dp.slots import Stepper
from cpsolve.derive.dp.transitions import Table
from cpsolve.derive.dp.tree_steps import TreeStepper
from cpsolve.models.data import BOOLEAN


@dataclass(eq=False)
class _Table:
    """The states after one step, each with one way back."""

    step: transitions.Step | None  # None before the first of a branch
    reader: StateReader
    masks: Table
    values: Table
    followed: int = 0  # the state that the solution goes through
    sources: Integers | None = None
    moves: Integers | None = None
    before: "_Table | None" = None
    joined: "_Table | None" = None
    ways: dict[int, int] = field(default_factory=dict)  # by state, once it has been asked for
    said: dict[int, str] = field(default_factory=dict)  # in the same way, what it means

    def earlier(self, state: int) -> list[tuple["_Table", int]]:
        """The one or two states that this one is reached from, unless they start a branch."""
        assert self.sources is not None
        assert self.moves is not None
        both = (self.before, int(self.sources[state])), (self.joined, int(self.moves[state]))
        return [(table, own) for table, own in both if table and table.step]


class Walkthrough:
    """The steps of a plan, for a legend. They follow the solution with this `path`, if any."""

    def __init__(self, words: Vocabulary, question: Question, path: Sequence[int] | None) -> None:
        self.words, self.plan, self.question, self.path = words, words.plan, question, path
        self.ways = Ways()

    @cached_property
    def gains(self) -> algebras.Gains:
        """What each choice adds to the objective as it was written, and what is there before."""
        normal, own = self.plan.normal, self.plan.gains
        worth = {variable: a for a, variable in normal.objective.terms}
        # A variable's first value is earned at its step too. Held and Karp have no step for each.
        at_first = [
            sum(worth.get(variable, 0) * normal.firsts[variable] for variable in step.variables)
            if step.decides and step.transition.lead is None
            else 0
            for step in self.plan.steps
        ]
        earned = [
            [gain + more for gain in row] for row, more in zip(own.earned, at_first, strict=True)
        ]
        return algebras.Gains(earned, own.base - sum(at_first))

    def steps(self) -> Iterator[Step]:
        """Each step with its table, up to any at which no state is left."""
        start = np.array([1 if self.question.counts else 0])
        stack = scan.Stack(_Table(None, StateReader(self.words, ()), np.zeros(1, dtype=int), start))
        run = zip(self.plan.walk(), self._carried(), strict=False)
        for place, ((stepper, step), (layer, values, edges)) in enumerate(run):
            node = node_of(stepper)
            made = Step(self.title(node, step), self.words.keys_of_step(step))
            if not len(layer.states):
                yield made
                return
            table = _Table(step, StateReader(self.words, stepper.slots), layer.states, values)
            table.before, table.joined = stack.inputs(layer)
            stack.top, move = table, self.path[place] if self.path else None
            best = (
                np.ones(len(layer.tags), bool) if edges is None else edges == values[layer.targets]
            )
            self._point_back(table, layer, best, move)
            shown = self._shown(values.astype(object) if self._is_large else values)
            sense = 1 if self.question.counts else self.plan.normal.data.sense
            yield made._replace(
                mask=int(table.masks[table.followed]),
                value=int(shown[table.followed]),
                table=ranked(table.masks, shown, sense),
                size=len(table.masks),
                state=partial(self._state, node, table, layer, edges),
                standing="" if self.path is None else "in the solution shown",
            )

    @property
    def _is_large(self) -> bool:
        """Whether what is shown may not fit 64 bits, though the tables do."""
        return max(abs(self.gains.base) + self.gains.most, self.question.modulus or 0) >= 2**63

    def title(self, node: int | None, step: transitions.Step, move: int | None = None) -> str:
        """What a step does, at this node if it is a tree's, and by this choice if one is given."""
        if node is not None and (step.joins or not step.variables):
            name = self.tree_node(node)
            return f"join two branches at {name}" if step.joins else f"check {name}"
        if step.transition.lead is not None:
            return "take an arc" if move is None else f"take {self.words.choice(step, move)}"
        subject = self.words.step(step)
        said = subject if move is None else self.words.choice(step, move)
        if node is not None and not step.decides:
            return f"for {self.tree_node(node)}, suppose {said}"
        return f"{subject}: {said}" if move is not None and self.words.group_of(step) else said

    def tree_node(self, node: int) -> str:
        """A node of a tree by its name: it is a variable or a constraint."""
        if (index := node - len(self.plan.normal.values)) >= 0:
            return self.words.constraint(self.plan.memory.tracked[index].source)
        return self.plan.normal.name(node)

    def _carried(self) -> Iterator[tuple[scan.Layer, Table, Table | None]]:
        """Each layer with its states' values or counts; and if those are values, its edges'."""
        layers: Any = scan.layers(self.plan.steps)
        if not self.question.counts:
            earning = self.gains.along(layers)
            return ((layer, best, edges) for layer, edges, best in algebras.best_values(earning))
        if self.question.optimal_only:
            layers = algebras.only_best(self.gains.along(layers))
        return (
            (layer, ways, None) for layer, ways in algebras.counts(layers, self.question.modulus)
        )

    def _point_back(self, table: _Table, layer: scan.Layer, best: Flags, move: int | None) -> None:
        """Give each state a best edge into it, and the solution's state the solution's `move`."""
        assert table.before is not None
        edges = layer.gathered(np.maximum, np.arange(len(best)) * best)
        if move is not None:
            [[own]] = np.nonzero(layer.tags == move << layer.source_bits | table.before.followed)
            table.followed = int(layer.targets[own])
            edges[table.followed] = own
        table.sources, table.moves = layer.sources[edges], layer.moves[edges]

    def _shown(self, value: Any) -> Any:
        """A value or a table of them, as the model's author would have it."""
        if self.question.counts:
            return value % self.question.modulus if self.question.modulus else value
        return self.plan.normal.data.sense * (value + self.gains.base)

    def _state(
        self, node: int | None, table: _Table, layer: scan.Layer, edges: Table | None, mask: int
    ) -> State:
        state = int(table.masks.searchsorted(mask))
        stop = layer.firsts[state + 1] if state + 1 < len(layer.firsts) else len(layer.tags)
        into: Any = range(layer.firsts[state], stop)
        if edges is not None:
            into = sorted(into, key=lambda edge: -edges[edge])

        def arrival(edge: int) -> Arrival:
            assert table.before is not None
            assert table.step is not None
            move, source = divmod(int(layer.tags[edge]), 1 << layer.source_bits)
            brought = int(table.before.values[source] if edges is None else edges[edge])
            if other := table.joined:
                how = f"joining [{self._in_words(other, move)}]"
                brought *= int(other.values[move]) if edges is None else 1
            else:
                how = self.words.choice(table.step, move)
            counts = edges is None or bool(brought == table.values[state])
            return Arrival(self._in_words(table.before, source), how, self._shown(brought), counts)

        assert table.step is not None
        assert table.moves is not None
        return State(
            table.reader.fields(mask),
            self._way(table, state),
            map(arrival, into),
            self._in_words(table, state),
            self.title(node, table.step, int(table.moves[state])),
        )

    def _in_words(self, table: _Table, state: int) -> str:
        if state not in table.said:
            table.said[state] = table.reader.sentence(int(table.masks[state]))
        return table.said[state]

    def _way(self, last: _Table, last_state: int) -> int:
        """The place in `ways` of a partial solution that reaches a state."""
        pending = [(last, last_state)]
        while last_state not in last.ways:
            table, state = pending[-1]
            earlier = table.earlier(state)
            if unknown := [(own, at) for own, at in earlier if at not in own.ways]:
                pending += unknown
                continue
            pending.pop()
            after = (own.ways[at] for own, at in earlier)
            table.ways[state] = self.ways.add(self._marks(table, state), *after)
        return last.ways[last_state]

    def _marks(self, table: _Table, state: int) -> dict[Any, str]:
        """The choices that the move into a state makes true, or gives a value."""
        step, normal, model = table.step, self.plan.normal, self.words.model
        assert step is not None
        assert table.moves is not None
        if not step.decides:
            return {}
        places, marks = dict(step.choices[table.moves[state]]), dict[Any, str]()
        for at in places if step.transition.lead is not None else range(len(step.variables)):
            variable = step.variables[at]
            value = normal.values[variable][places.get(at, 0)]
            for key in self.words.links.direct.get(variable, ()):
                decision = model.decisions[key]
                is_alone = len(decision.terms) == 1
                worth = decision.value({variable: value}) if is_alone else value
                if model.integers or (model.is_bare and model.data.domains[variable] != BOOLEAN):
                    marks |= {key: str(worth)} if is_alone else {}
                elif worth:
                    marks[key] = "●"
        return marks


def node_of(stepper: Stepper) -> int | None:
    """The node of a tree at which it has just made a step, or None for a scan."""
    return stepper.node if isinstance(stepper, TreeStepper) else None
