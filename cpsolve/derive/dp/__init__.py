"""The bitmask DP of any model over booleans and small integers, or over orders and groups.

Take the variables in some order, or up a tree. A state holds, in bits, what the variables so far
mean for those to come. One pass gives the optimum or the count, and its layers give the solutions.

`normal` simplifies the model, and `memory` finds what must be remembered of it. `planner` picks an
order or a tree, which a `plan` turns into steps. `scan` makes their layers, and a `run` carries
one of the `algebras` through them, or keeps them as `paths`. Where a model has the structure for
it, one of the `schemes` makes the steps in place of a plan.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from random import Random
from typing import NamedTuple, TypeVar

from cpsolve.core.errors import ReachError
from cpsolve.derive.dp import algebras
from cpsolve.derive.dp.algebras import Gains
from cpsolve.derive.dp.backtracking import Backtracking
from cpsolve.derive.dp.normal import Normal
from cpsolve.derive.dp.paths import Paths, Pick
from cpsolve.derive.dp.plan import Plan
from cpsolve.derive.dp.run import MOST_WORK, Run
from cpsolve.derive.dp.schemes import scans
from cpsolve.derive.dp.schemes.scheme import MisfitError, Scheme
from cpsolve.derive.dp.schemes.tables import SchemeTrace, Tables
from cpsolve.derive.dp.strategy import Strategy, choose_strategy
from cpsolve.models.data import ModelData, Sum, Values, single
from cpsolve.models.linearise import whole_objective

Value = TypeVar("Value")
_MOST_LISTED = 1 << 31  # solutions; nobody waits for more
_AFTER_A_SCHEME = 5_000_000  # states, for a plan
_LONGEST_TALLY = 200_000  # variables times the number that are true


class Trace(NamedTuple):
    """How an answer was found, for a legend and for statistics."""

    plan: Plan
    states: Mapping[int, int] = {}  # the size of each table, by the step that left it
    path: Sequence[int] | None = None  # each step's move, in the solution that was found
    search: Backtracking | None = None  # if backtracking took the tables' place

    @property
    def bits(self) -> int:
        """The width of a state, or of the search's mask."""
        return len(self.search.variables) if self.search else self.plan.width

    @property
    def statistics(self) -> dict[str, int]:
        """How many states were visited; nothing if backtracking took the tables' place."""
        return {} if self.search else {"states": sum(self.states.values())}


AnyTrace = Trace | SchemeTrace


class Dp:
    """A model's DP, which finds a best solution, and counts, lists or draws the solutions.

    The model is planned here and scanned on demand. Both planning and running raise `ReachError` if
    it is too large.
    """

    def __init__(
        self,
        data: ModelData,
        outputs: Sequence[Sum] | None,
        scored: bool,
        most_work: int = MOST_WORK,
        ordered: bool = False,
        exposed: bool = False,
    ) -> None:
        """Plan the DP. Solutions are told apart by the `outputs`, or else by every variable.

        Unless `scored`, the objective is ignored. `most_work` bounds the states of an optimum or a
        count. If `ordered`, the variables are taken as they were declared. Only if the outputs are
        `exposed` can their marginals be asked for.
        """
        self.data, self.outputs, self.most_work = data, outputs, most_work
        self.objective = whole_objective(data).times(data.sense) if scored else Sum()
        self._scored, self._ordered, self._exposed = scored, ordered, exposed
        self._scheme = cache(self._read_scheme)
        self.planned = self._either(outputs is not None, _not_yet_run, lambda: Trace(self.plan))

    @cached_property
    def normal(self) -> Normal:
        """The model as a plan takes it."""
        return Normal(self.data, self.objective, self.outputs, self._exposed)

    @cached_property
    def plan(self) -> Plan:
        """Its steps, a variable at a time."""
        # With "exactly K of all", carrying a count for each number beats a state for each.
        exactly = None if self._scored or self.outputs is None else self.normal.number_true()
        number, others = exactly or (None, self.normal.constraints)
        return Plan(self.normal, others, self._ordered, self.most_work, number)

    def best(self) -> tuple[Values | None, AnyTrace]:
        """Each variable's value in a best solution, or None if there is no solution."""
        return self._either(False, _best_of_scheme, self._best_of_plan)

    def count(self, optimal: bool, modulus: int | None = None) -> tuple[int, AnyTrace]:
        """The number of solutions, or of the `optimal` ones.

        With a modulus, the result is only congruent to that number, and may still need reducing.
        """

        def by_scheme(run: Tables) -> tuple[int, AnyTrace]:
            ways = algebras.count(run.layers(True), modulus) if optimal else run.count(modulus)
            return ways, SchemeTrace(run.scheme, run.states)

        return self._either(True, by_scheme, lambda: self._count(self.plan, optimal, modulus))

    def example(self, optimal: bool, counted: AnyTrace) -> tuple[Values | None, AnyTrace]:
        """Some solution of those that were `counted`, if one is easily had, and the way to it."""
        try:
            if isinstance(counted, SchemeTrace):
                return _best_of_scheme(Tables(counted.scheme, self.most_work))
            if self.normal.impossible or counted.search:
                return None, counted
            run, rng = Run(self._whole_plan, self.most_work), Random(1)
            # Random gains lead to a typical solution, where the first would be a special one.
            at_random = [[rng.randrange(100) for _ in step.choices] for step in run.plan.steps]
            chosen = run.best(None if optimal else Gains(at_random))
        except ReachError:
            return None, counted
        values = None if chosen is None else self.normal.completed(chosen)
        return values, Trace(run.plan, run.states, run.path)

    def solutions(self, optimal: bool) -> Iterator[Values]:
        """Each solution, or each `optimal` one, once for each value of the outputs."""
        return self._numbered(optimal, range, MOST_WORK, _MOST_LISTED)

    def sample(self, optimal: bool, size: int, rng: Random) -> Iterator[Values]:
        """This many of `solutions`, each drawn uniformly from all; none if there are none."""

        def drawn(total: int) -> list[int]:
            return [rng.randrange(total) for _ in range(size)]

        return self._numbered(optimal, drawn, self.most_work, None)

    def spectrum(self) -> dict[int, int]:
        """How many solutions have each value of the objective, in rising order of that.

        A solution is worth the best that any values of the auxiliaries make of it.
        """
        if self.normal.impossible:
            return {}
        strategy = choose_strategy(self.plan, self.most_work, optimal=True, pruned=False)
        run = self._run_for(self.plan, strategy)
        found, _ = _follow(strategy, run, Run.spectrum, Backtracking.spectrum)
        return dict(sorted((self.normal.data.sense * value, ways) for value, ways in found.items()))

    def marginals(self, optimal: bool) -> list[dict[int, int]]:
        """For each output, how many solutions, or `optimal` ones, give it each value."""
        normal = self.normal
        if normal.impossible:
            return [{} for _ in normal.outputs]
        total, changed = Run(self._whole_plan, self.most_work).marginals(optimal)
        for circuit in normal.circuits:
            for edge in circuit.arcs if circuit.backwards is not None else ():
                if edge.reverse is not None:  # half of the tours through it run each way
                    fixed = total * normal.firsts[edge.variable]
                    each_way = Counter({1: (changed[edge.variable][1] + fixed) // 2})
                    each_way[0] = total - each_way[1]
                    changed[edge.variable] = changed[edge.reverse] = each_way

        def of_output(output: Sum) -> dict[int, int]:
            if not output.terms:
                return {output.constant: total} if total else {}
            variable = output.terms[0][1]
            ways = changed[variable].copy()
            ways[normal.firsts[variable]] += total - ways.total()
            return dict(sorted((output.value({variable: own}), n) for own, n in ways.items() if n))

        return list(map(of_output, normal.outputs))

    def _read_scheme(self, exact: bool) -> Scheme | None:
        """One that is not `exact` keeps only an optimum."""
        from cpsolve.derive.dp.schemes import reading  # late: few commands need all its readers

        if self._ordered or self._exposed:
            return None
        every = (
            list(map(single, range(len(self.data.domains))))
            if self.outputs is None
            else self.outputs
        )
        if scheme := reading.of_items(self.data, self.objective, every if exact else None):
            return scheme
        row = scans.heavy_row(self.normal)
        return row and scans.read(self.normal, row, self.most_work, exact)

    def _either(
        self, exact: bool, by_scheme: Callable[[Tables], Value], by_plan: Callable[[], Value]
    ) -> Value:
        """By the model's scheme, or failing that by a plan. If both decline, the first says why."""
        try:
            if scheme := self._scheme(exact):
                return by_scheme(Tables(scheme, self.most_work))
        except MisfitError:
            pass
        except ReachError as declined:
            # A plan may still find the model narrow, but then it has no need of long.
            self.most_work = min(self.most_work, _AFTER_A_SCHEME)
            try:
                return by_plan()
            except ReachError:
                raise declined from None
        return by_plan()

    def _best_of_plan(self) -> tuple[Values | None, AnyTrace]:
        if self.normal.impossible:
            return None, Trace(self.plan)
        if self.normal.tours and not self.plan.order:  # whose tables are mostly full
            with suppress(MisfitError):
                run = Tables(scans.of_tours(self.plan), self.most_work)
                values, trace = _best_of_scheme(run)
                return values, Trace(self.plan, run.states, trace.path)
        strategy = choose_strategy(self.plan, self.most_work, optimal=True, pruned=True)
        chosen, followed = _follow(
            strategy, self._run_for(self.plan, strategy), Run.best, Backtracking.best
        )
        return None if chosen is None else self.normal.completed(chosen), followed

    def _numbered(
        self, optimal: bool, pick: Pick, most_work: int, ceiling: int | None
    ) -> Iterator[Values]:
        def by_scheme(run: Tables) -> Iterator[Values]:
            batches = Paths(run.layers(optimal), ceiling).picked(pick)
            return (
                values
                for own in batches
                for values in run.scheme.solutions([moves for _, moves in own], None)
            )

        def by_plan() -> Iterator[Values]:
            if self.normal.impossible:
                return iter(())
            return map(
                self.normal.completed,
                Run(self._whole_plan, most_work).numbered(optimal, pick, ceiling),
            )

        return self._either(True, by_scheme, by_plan)

    @cached_property
    def _whole_plan(self) -> Plan:
        """A plan in which any "exactly K are true" is one more constraint, with bits of its own."""
        if self.plan.number is None:
            return self.plan
        return Plan(self.normal, self.normal.constraints, self._ordered, self.most_work)

    def _count(self, plan: Plan, optimal: bool, modulus: int | None) -> tuple[int, AnyTrace]:
        if self.normal.impossible:
            return 0, Trace(plan)
        strategy = choose_strategy(plan, self.most_work, optimal=optimal, pruned=False)
        run = self._run_for(plan, strategy)
        try:
            return _follow(
                strategy,
                run,
                lambda run: run.count(optimal, modulus),
                lambda search: search.count(optimal),
            )
        except ReachError:
            if not self._tally_may_fit(run):
                raise
            return self._count(self._whole_plan, optimal, modulus)

    def _tally_may_fit(self, declined: Run) -> bool:
        """Whether the whole plan is worth a try, once a plan that carries counts has declined.

        A tally in the state does better if few are true, or if the counts were the burden.
        """
        if declined.plan.number is None:
            return False
        tally = declined.plan.number * len(declined.plan.order)
        most_states = max(declined.states.values(), default=1)
        return tally <= _LONGEST_TALLY or tally * most_states <= self.most_work

    def _run_for(self, plan: Plan, strategy: Strategy) -> Run:
        """The run that the strategy asks for, not yet started."""
        return Run(self._whole_plan if strategy.tally_in_state else plan, strategy.scan_budget or 0)


def _not_yet_run(run: Tables) -> AnyTrace:
    return SchemeTrace(run.scheme)


def _best_of_scheme(run: Tables) -> tuple[Values | None, SchemeTrace]:
    if (found := run.best()) is None:
        return None, SchemeTrace(run.scheme, run.states)
    value, path = found
    return next(run.scheme.solutions([path], value)), SchemeTrace(run.scheme, run.states, path)


def _follow(
    strategy: Strategy,
    run: Run,
    by_tables: Callable[[Run], Value],
    by_search: Callable[[Backtracking], Value],
) -> tuple[Value, Trace]:
    """The value by the run or by the search, as the strategy has it, and which it was."""
    search = strategy.search
    if strategy.scan_budget is not None:
        try:
            return by_tables(run), Trace(run.plan, run.states, run.path)
        except ReachError:
            if search is None:
                raise
    assert search is not None  # a strategy has a scan or a search
    return by_search(search), Trace(run.plan, search=search)
