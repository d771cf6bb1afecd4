"""The bitmask DP of any model over booleans and small integers.

Take the variables in some order. A state holds, in bits, what the variables so far mean for those
to come. One pass gives the optimum or the count, and its layers give the solutions back.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import prod
from typing import NamedTuple, TypeVar

from cpsolve.core.errors import ReachError
from cpsolve.core.linearise import whole_objective
from cpsolve.core.model_data import ModelData, Sum, Values
from cpsolve.derive.dp.classics import Backtracking, Circuit, circuits
from cpsolve.derive.dp.normal import Normal
from cpsolve.derive.dp.plan import Plan
from cpsolve.derive.dp.run import MOST_WORK, Run
from cpsolve.derive.dp.strategy import Strategy, choose_strategy

Value = TypeVar("Value")
_LONGEST_TALLY = 200_000  # variables times the number that are true


class Trace(NamedTuple):
    """How an answer was found, for a legend and for statistics."""

    plan: Plan
    bits: int  # the width of the widest part
    states: Mapping[int, int] = {}  # the size of each table, by the step that left it
    search: Backtracking | None = None  # if backtracking took the tables' place


class Dp:
    """A model's DP, which finds a best solution, counts the solutions or lists them.

    A circuit that shares no arc with another constraint goes to Held and Karp's DP. The rest of
    the model is planned here and swept on demand. Both planning and running raise `ReachError` if
    the model is too large.
    """

    def __init__(
        self,
        data: ModelData,
        outputs: Sequence[Sum] | None,
        scored: bool,
        most_work: int = MOST_WORK,
        ordered: bool = False,
    ) -> None:
        """Plan the DP. Solutions are told apart by the `outputs`, or else by every variable.

        Unless `scored`, the objective is ignored. `most_work` bounds the states of an optimum or a
        count. If `ordered`, the variables are taken as they were declared.
        """
        objective = whole_objective(data).times(data.sense) if scored else Sum()
        self.normal = normal = Normal(data, objective, outputs)
        self.circuits = list(Circuit.lone(normal))
        toured = {variable for circuit in self.circuits for variable in circuit.variables}
        self._constraints = [
            (source, constraint)
            for source, constraint in normal.constraints
            if not toured or constraint.variables[0] not in toured
        ]
        self._variables = [variable for variable in normal.free if variable not in toured]
        self._ordered = ordered
        # With "exactly K of all", carrying a count for each number beats a state for each.
        exactly = None if scored or toured or outputs is None else normal.number_true()
        number, others = exactly or (None, self._constraints)
        with self._explaining_circuits():
            self.plan = Plan(normal, others, self._variables, ordered, number)
            width = self.plan.width
        self.most_work = most_work
        self.planned = Trace(self.plan, self._bits(width))

    def statistics(self, trace: Trace) -> dict[str, int]:
        """How many states were visited; nothing if backtracking took the tables' place."""
        if trace.search:
            return {}
        toured = sum(circuit.states for circuit in self.circuits)
        return {"states": sum(trace.states.values()) + toured}

    def best(self) -> tuple[Values | None, Trace]:
        """Each variable's value in a best solution, or None if there is no solution."""
        if self.normal.impossible:
            return None, self.planned
        parts = [circuit.best() for circuit in self.circuits]
        strategy = choose_strategy(self.plan, self.most_work, optimal=True, pruned=True)
        rest, trace = self._follow(
            strategy, self._run_for(self.plan, strategy), Run.best, Backtracking.best
        )
        chosen: dict[int, int] = {}
        for part in (*parts, rest):
            if part is None:
                return None, trace
            chosen |= part
        return self.normal.completed(chosen), trace

    def count(self, optimal: bool, modulus: int | None = None) -> tuple[int, Trace]:
        """The number of solutions, or of the `optimal` ones.

        With a modulus, the result is only congruent to that number, and may still need reducing.
        """
        if self.normal.impossible:
            return 0, self.planned
        return self._count(self.plan, optimal, modulus)

    def solutions(self, optimal: bool) -> Iterator[Values]:
        """Each solution, or each `optimal` one, once for each value of the outputs."""
        plan = self.plan if self.plan.number is None else self._whole_plan()
        parts: list[Run | Circuit] = [Run(plan, MOST_WORK), *self.circuits]

        def completions(chosen: dict[int, int], place: int) -> Iterator[Values]:
            if place == len(parts):
                yield self.normal.completed(chosen)
                return
            for more in parts[place].solutions(optimal):
                yield from completions(chosen | more, place + 1)

        if self.normal.impossible or any(circuit.best() is None for circuit in self.circuits):
            return iter(())
        return completions({}, 0)

    def _whole_plan(self) -> Plan:
        """A plan in which "exactly K are true" is one more constraint, with its tally as bits."""
        return Plan(self.normal, self._constraints, self._variables, self._ordered)

    def _count(self, plan: Plan, optimal: bool, modulus: int | None) -> tuple[int, Trace]:
        strategy = choose_strategy(plan, self.most_work, optimal=optimal, pruned=False)
        run = self._run_for(plan, strategy)
        try:
            ways, trace = self._follow(
                strategy,
                run,
                lambda run: run.count(optimal, modulus),
                lambda search: search.count(optimal),
            )
        except ReachError:
            if not self._tally_may_fit(run):
                raise
            return self._count(self._whole_plan(), optimal, modulus)
        return ways * prod(circuit.count(optimal) for circuit in self.circuits), trace

    def _tally_may_fit(self, declined: Run) -> bool:
        """Whether the whole plan is worth a try, once a plan that carries counts has declined.

        A tally in the state does better if few are true, or if the counts were the burden.
        """
        if declined.plan.number is None:
            return False
        tally = declined.plan.number * len(declined.plan.order)
        most_states = max(declined.states.values(), default=1)
        return tally <= _LONGEST_TALLY or tally * most_states <= self.most_work

    @contextmanager
    def _explaining_circuits(self) -> Iterator[None]:
        """Add to a refusal why a circuit was left to the sweep, which it soon overwhelms."""
        try:
            yield
        except ReachError as error:
            for source, _, obstacle in circuits(self.normal):
                if obstacle:
                    name = self.normal.source_name(source)
                    cause = f"Held and Karp's DP does not apply to {name}, since {obstacle}"
                    raise ReachError(f"{cause}; and in the general DP, {error}") from None
            raise

    def _bits(self, beside_circuits: int) -> int:
        """The width of the widest part: a circuit's mask of nodes, or whatever solves the rest."""
        return max([beside_circuits, *(len(circuit.cities) - 1 for circuit in self.circuits)])

    def _run_for(self, plan: Plan, strategy: Strategy) -> Run:
        """The run that the strategy asks for, not yet started."""
        return Run(
            self._whole_plan() if strategy.tally_in_state else plan, strategy.sweep_budget or 0
        )

    def _follow(
        self,
        strategy: Strategy,
        run: Run,
        by_tables: Callable[[Run], Value],
        by_search: Callable[[Backtracking], Value],
    ) -> tuple[Value, Trace]:
        """The value by the run or by the search, as the strategy has it, and which it was."""
        search = strategy.search
        if strategy.sweep_budget is not None:
            try:
                with self._explaining_circuits():
                    value = by_tables(run)
                return value, Trace(run.plan, self._bits(run.plan.width), run.states)
            except ReachError:
                if search is None:
                    raise
        assert search is not None  # a strategy has a sweep or a search
        return by_search(search), Trace(run.plan, self._bits(len(search.variables)), search=search)
