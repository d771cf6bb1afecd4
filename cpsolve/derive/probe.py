"""Questions put to a model: does it allow this, what does it make of that, and what forbids it?"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ortools.sat.python import cp_model

from cpsolve.core.alarm import Overtime
from cpsolve.core.types import Chosen, Key
from cpsolve.models.data import Sum, Terms, Values, single, total
from cpsolve.models.model import Model
from cpsolve.solvers import cpsat, enumeration
from cpsolve.solvers.parameters import TUNED, Parameters
from cpsolve.solvers.proto import add_one_of, drop_constraints, expression
from cpsolve.solvers.rewriting import for_cpsat

_PRESOLVE_OFF = {"cp_model_presolve": False}
Condition = Callable[[cp_model.CpModel], object]  # adds itself to a copy of the model


class Probe:
    """Each answer is checked against the model. A search that does not end raises `Overtime`."""

    def __init__(
        self,
        model: Model,
        keys: Iterable[Key],
        seconds: float | None,
        parameters: Parameters = TUNED,
    ) -> None:
        """`keys` may hold choices that the model lacks; those are false."""
        self.model, self.seconds, self._rewritten = model, seconds, for_cpsat(model)
        self.cp = self._rewritten.cp.clone()
        self.parameters = self._rewritten.parameters(parameters)
        self.searches, self.solver_time = 0, 0.0  # so far; the time is CP-SAT's deterministic one
        self.cp.clear_objective()
        self.cp.clear_hints()
        self.flags: dict[Key, int] = {}  # the variable that each choice is
        for key in dict.fromkeys([*model.decisions, *keys]):
            output = model.decisions.get(key, Sum())
            if output.variable is None:
                flag = self.cp.new_int_var(*self._room(output), "")
                self.cp.add(flag == expression(self.cp, output))
                output = single(flag.index)
            self.flags[key] = output.terms[0][1]

    def find(
        self, *conditions: Condition, most: Sum | None = None, careful: bool = False
    ) -> Values | None:
        """An assignment that makes the `most` of an expression.

        CP-SAT has been seen to lose solutions both with presolve and without. So an answer that
        would accuse anyone is `careful`, and takes the better of the two.
        """
        cp = self._copy(conditions)
        if most is not None:
            cp.maximize(expression(cp, most._replace(constant=0)))
        values = self._solved(cp)
        if careful and (values is None or most is not None):
            found = [
                attempt
                for attempt in (values, self._solved(cp, presolve=False))
                if attempt is not None
            ]
            values = max(found, key=(most or Sum()).value, default=None)
        if values is not None:
            values = values[: self.model.size["variables"]]
            self.model.check(values, "CP-SAT")
        return values

    def every(self, *conditions: Condition) -> Iterator[Chosen]:
        """The choices of each solution that meets the conditions, once each."""
        outputs, domains = list(self.model.decisions.values()), self.model.data.domains
        self.searches += 1
        # An LP slows each of the many solutions.
        without_lp = {**self.parameters, "linearization_level": 0}
        cp = self._copy(conditions)
        found = enumeration.distinct(cp, outputs, domains, self.seconds, 1 << 30, without_lp)
        return map(self.model.chosen, found)

    def weighted(self, weights: Mapping[Key, int]) -> Sum:
        """The sum of the weights of the choices that are true."""
        return total(single(self.flags[key]).times(weight) for key, weight in weights.items())

    def exactly(self, chosen: Chosen) -> Condition:
        """The condition that the choices are just these."""
        if not self.model.integers:
            signs = {key: 1 if key in chosen else -1 for key in self.flags}
            return at_least(self.weighted(signs), len(chosen))
        return self.among([chosen])

    def among(self, sets: Iterable[Chosen], negated: bool = False) -> Condition:
        """The condition that the true choices are one of these sets, or if `negated`, none."""
        rows = list(map(self._row, sets))

        def add(cp: cp_model.CpModel) -> None:
            columns = self._columns(cp)
            method = cp.add_forbidden_assignments if negated else cp.add_allowed_assignments
            method([*columns, cp.new_constant(0)], [[*row, 0] for row in rows])

        return add

    def valued(self, worth: Sum, scores: Mapping[Chosen, int], above: bool) -> Condition:
        """One of these solutions, with `worth` equal to its score, or `above` it."""
        rows = [[*self._row(chosen), score] for chosen, score in scores.items()]

        def add(cp: cp_model.CpModel) -> None:
            score = cp.new_int_var(min(scores.values()), max(scores.values()), "")
            cp.add_allowed_assignments([*self._columns(cp), score], rows)
            cp.add(expression(cp, worth) > score if above else expression(cp, worth) == score)

        return add

    def breaking(self, other: Model) -> Condition:
        """It takes a choice that the other model lacks, or breaks one of its rows on choices."""
        flag = {choice.variable: self.flags[key] for key, choice in other.decisions.items()}
        limits = [
            (Sum(tuple((weight, flag[index]) for weight, index in terms)), bound)
            for row in other.linear.rows
            if all(index in flag for _, index in row.terms)
            for _, terms, bound in row.upper_bounds()
        ]
        limits += [
            (single(index), 0) for key, index in self.flags.items() if key not in other.decisions
        ]
        cases = [(side, cp_model.Domain.greater_or_equal(bound + 1)) for side, bound in limits]
        return lambda cp: add_one_of(cp, cases)

    def optimal_in(self, other: Model, optimum: int) -> Condition:
        """Its choices are those of a solution that the other model values so."""
        linear = other.linear

        def add(cp: cp_model.CpModel) -> None:
            copies = [cp.new_int_var(low, high, "").index for low, high in linear.bounds]

            def copied(terms: Terms, constant: int = 0) -> Any:
                return expression(
                    cp, Sum(tuple((weight, copies[index]) for weight, index in terms), constant)
                )

            for row in linear.rows:
                for _, terms, bound in row.upper_bounds():
                    cp.add(copied(terms) <= bound)
            cp.add(copied(*linear.objective) == optimum)
            for key, column in zip(self.flags, self._columns(cp), strict=True):
                cp.add(column == copied(*other.decisions.get(key, Sum())))

        return add

    def own_optimum(self) -> Values | None:
        """The best assignment by the model's own objective, or None if it is infeasible."""
        return self._solved(self._rewritten.cp)

    def guilty(self, chosen: Chosen) -> list[int]:
        """Constraints that forbid this solution together, and would not without any one of them."""
        fixed, stand_ins = self._copy([self.exactly(chosen)]), self._rewritten.stand_ins
        own = self.model.data.constraints[: self.model.size["constraints"]]
        suspects = [index for index, constraint in enumerate(own) if constraint.kind != "interval"]

        def forbids(kept: Sequence[int]) -> bool:
            cp, spared = fixed.clone(), set(suspects) - set(kept)
            drop_constraints(
                cp, (dropped for index in spared for dropped in stand_ins.get(index, [index]))
            )
            return self._solved(cp) is None

        def needed(sure: list[int], rest: list[int]) -> list[int]:
            """Junker's QuickXplain: halving finds a few among thousands in a few dozen solves."""
            if not rest or forbids(sure):
                return []
            if len(rest) == 1:
                return rest
            half = len(rest) // 2
            later = needed(sure + rest[:half], rest[half:])
            return needed(sure + later, rest[:half]) + later

        return needed([], suspects)

    def _room(self, decision: Sum) -> tuple[int, int]:
        return decision.span(self.model.data.domains) if self.model.integers else (0, 1)

    def _row(self, chosen: Chosen) -> list[int]:
        worth = self.model.worth_in(chosen)
        return [worth.get(key, 0) for key in self.flags]

    def _columns(self, cp: cp_model.CpModel) -> list[Any]:
        return [cp.get_int_var_from_proto_index(index) for index in self.flags.values()]

    def _copy(self, conditions: Iterable[Condition]) -> cp_model.CpModel:
        cp = self.cp.clone()
        for add in conditions:
            add(cp)
        return cp

    def _solved(self, cp: cp_model.CpModel, presolve: bool = True) -> Values | None:
        parameters = self.parameters if presolve else {**self.parameters, **_PRESOLVE_OFF}
        answer = cpsat.solve(cp, self.seconds, parameters).answer
        self.searches += 1
        self.solver_time += answer.search.solver_time
        if not answer.is_decided:
            raise Overtime(self.seconds)
        values: Values | None = answer.solution
        return values


def at_least(linear: Sum, value: int) -> Condition:
    """The condition that the sum is at least this value."""
    return lambda cp: cp.add(expression(cp, linear) >= value)
