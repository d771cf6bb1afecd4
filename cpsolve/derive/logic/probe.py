"""Questions about a model's choices: does it allow these, and if not, what forbids them?"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from cpsolve.core.types import Chosen, Key
from cpsolve.derive.logic import conflicts, oracle
from cpsolve.models import constraints
from cpsolve.models.answer import Answer
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import at_most, equal, minus, renamed
from cpsolve.models.data import Constraint, Sum, Table, Values, total
from cpsolve.models.model import Model
from cpsolve.solvers.parameters import TUNED
from cpsolve.solvers.rewriting import for_cpsat

Condition = Callable[[Builder], object]  # adds itself to a copy of the model


class Probe:
    """Asks the oracle. A search that takes more than its work raises `UndecidedError`."""

    def __init__(self, model: Model, keys: Iterable[Key], work: float) -> None:
        """`keys` may hold choices that the model lacks; those are false."""
        self.model, self.work = model, work
        self.searches, self.solver_time = 0, 0.0  # so far; the time is CP-SAT's deterministic one
        self.flags = {key: model.decisions.get(key, Sum()) for key in [*model.decisions, *keys]}

    def find(
        self, *conditions: Condition, most: Sum | None = None, careful: bool = False
    ) -> Values | None:
        """An assignment that makes the `most` of an expression.

        An answer that would accuse anyone is `careful`, and gets a second opinion.
        """
        query = self._query(conditions, most or Sum())
        values = self._counted(query.solve(most, self.work, confirmed=careful))
        return None if values is None else values[: len(self.model.data.domains)]

    def every(self, *conditions: Condition) -> Iterator[Chosen]:
        """The choices of the solutions that meet the conditions. CP-SAT may miss some."""
        self.searches += 1
        outputs = list(self.model.decisions.values())
        found = self._query(conditions, *outputs).listed(outputs, confirmed=False)
        return map(self.model.chosen, found)

    def weighted(self, weights: Mapping[Key, int]) -> Sum:
        """The sum of the weights of the choices that are true."""
        return total(self.flags[key].times(weight) for key, weight in weights.items())

    def exactly(self, chosen: Chosen) -> Condition:
        """The condition that the choices are just these."""
        fixed = list(map(equal, self.flags.values(), self._row(chosen)))
        return lambda builder: builder.add(fixed)

    def among(self, sets: Iterable[Chosen], negated: bool = False) -> Condition:
        """The condition that the true choices are one of these sets, or if `negated`, none."""
        return self._in_table([(*self._row(chosen), 0) for chosen in sets], Sum(), negated)

    def valued(self, worth: Sum, scores: Mapping[Chosen, int], above: bool) -> Condition:
        """One of these solutions, with `worth` equal to its score, or `above` it."""
        rows = [(*self._row(chosen), score) for chosen, score in scores.items()]

        def add(builder: Builder) -> None:
            score = builder.variable(((min(scores.values()), max(scores.values())),))
            self._in_table(rows, score)(builder)
            excess = minus(worth, score)
            builder.add([constraints.at_least(excess, 1) if above else equal(excess)])

        return add

    def breaking(self, other: Model) -> Condition:
        """It takes a choice that the other model lacks, or breaks one of its rows on choices."""
        flag = {choice.variable: self.flags[key] for key, choice in other.decisions.items()}
        limits = [
            (total(flag[index].times(weight) for weight, index in terms), bound)
            for row in other.linear.rows
            if all(index in flag for _, index in row.terms)
            for _, terms, bound in row.upper_bounds()
        ]
        limits += [(own, 0) for key, own in self.flags.items() if key not in other.decisions]
        cases = [[constraints.at_least(side, bound + 1)] for side, bound in limits]
        return lambda builder: builder.require_any(cases)

    def optimal_in(self, other: Model, optimum: int) -> Condition:
        """Its choices are those of a solution that the other model values so."""
        linear = other.linear

        def add(builder: Builder) -> None:
            copies = [builder.variable((bounds,)).terms[0][1] for bounds in linear.bounds]
            sides = (side for row in linear.rows for side in row.upper_bounds())
            builder.add(
                at_most(renamed(Sum(tuple(terms)), copies), most) for _, terms, most in sides
            )
            builder.add([equal(renamed(linear.objective, copies), optimum)])
            for key, own in self.flags.items():
                builder.add([equal(minus(own, renamed(other.decisions.get(key, Sum()), copies)))])

        return add

    def own_optimum(self) -> Values | None:
        """The best assignment by the model's own objective, even if that is in floats."""
        bounded = {**TUNED, "max_deterministic_time": self.work}
        return self._counted(for_cpsat(self.model).solve(None, bounded))

    def guilty(self, chosen: Chosen) -> list[int]:
        """Constraints that forbid this solution together, and would not without any one of them."""
        builder = self._with([self.exactly(chosen)])
        pool, own = (
            conflicts.Pool(builder.domains, builder.constraints),
            self.model.size["constraints"],
        )
        pool.work = self.work
        suspects = [at for at in range(own) if pool.constraints[at].kind != "interval"]
        fixed = sorted(set(range(len(pool.constraints))) - set(suspects))
        return conflicts.minimal(pool, suspects, fixed, {})

    def _row(self, chosen: Chosen) -> list[int]:
        worth = self.model.worth_in(chosen)
        return [worth.get(key, 0) for key in self.flags]

    def _in_table(self, rows: list[tuple[int, ...]], last: Sum, negated: bool = False) -> Condition:
        """The choices and one more sum, since a table of no columns says nothing."""
        table = Constraint("table", [*self.flags.values(), last], Table(frozenset(rows), negated))
        return lambda builder: builder.add([table])

    def _with(self, conditions: Iterable[Condition]) -> Builder:
        builder = Builder(self.model.data.domains, self.model.data.constraints)
        for add in conditions:
            add(builder)
        return builder

    def _query(self, conditions: Iterable[Condition], *sums: Sum) -> oracle.Query:
        builder = self._with(conditions)
        return oracle.Query(builder.domains, builder.constraints, *sums, tuning=TUNED)

    def _counted(self, answer: Answer) -> Values | None:
        self.searches += 1
        self.solver_time += answer.search.solver_time
        if not answer.is_decided:
            raise oracle.UndecidedError("a search was too much work")
        values: Values | None = answer.solution
        return values


def at_least(linear: Sum, value: int) -> Condition:
    """The condition that the sum is at least this value."""
    return lambda builder: builder.add([constraints.at_least(linear, value)])
