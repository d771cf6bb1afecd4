"""A model in the few kinds of constraint that schemes read, and the way back to its variables."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from cpsolve.core.errors import ReachError
from cpsolve.core.types import Flags
from cpsolve.derive.dp.schemes.columns import FAR, Cases, Outcome, solved
from cpsolve.derive.dp.schemes.scheme import MisfitError
from cpsolve.derive.structure import cover
from cpsolve.models import evaluate
from cpsolve.models.constraints import minus
from cpsolve.models.data import Constraint, Domain, ModelData, Sum, Table, Values, single, total
from cpsolve.models.linearise import COUNTED

_LARGEST = FAR >> 3  # of any sum, so that a few of them can be added
_TRUE = Constraint("linear", [Sum()], ((0, 0),))


class Gadget(NamedTuple):
    """Constraints, with the variables that no other constraint has."""

    constraints: list[Constraint]
    own: set[int]
    shared: set[int]  # their other variables


class Plain:
    """Every constraint that only counts or adds is `linear`, and an automaton is tables.

    If it `is_exact` it has the model's solutions. Otherwise it only has its optimum or better, and
    a scheme may leave out more still: an answer then stands only if the model itself bears it out.
    """

    def __init__(self, data: ModelData, objective: Sum, outputs: Sequence[Sum] | None) -> None:
        """`objective` is maximised. It is exact if solutions are told apart by `outputs`."""
        self.data, self.objective, self.is_exact = data, objective, outputs is not None
        self.domains, self.outputs = list(data.domains), outputs or ()
        self.names = list(map(data.variable_name, range(len(data.names))))
        self.wanted = {variable for output in self.outputs for _, variable in output.terms}
        self.constraints = [part for own in data.constraints for part in self._parts(own)]
        self.definitions: list[tuple[int, Sum]] = []
        self.gains = objective
        self._spell_out_totals()
        self._require_small_numbers()
        self.worth = {variable: weight for weight, variable in self.gains.terms}
        if not self.is_exact:
            self.constraints = [part for own in self.constraints for part in self._relaxed(own)]

    def variable(self, domain: Domain, name: str) -> int:
        """A new one."""
        self.domains.append(domain)
        self.names.append(name)
        return len(self.domains) - 1

    def is_number(self, variable: int) -> bool:
        """Whether it has more values than a boolean."""
        return self.domains[variable][-1][1] - self.domains[variable][0][0] > 1

    @property
    def numbers(self) -> int:
        """How many variables do."""
        return len(list(filter(self.is_number, range(len(self.domains)))))

    def solved(
        self, gadget: Gadget, cases: Cases, worth: Mapping[int, int] | None = None
    ) -> Outcome:
        """The gadget's best in each case. If that stands for several solutions, it is a misfit."""
        worth = self.worth if worth is None else worth
        found = solved(
            gadget.constraints, cases, self.domains, worth, gadget.own, not self.is_exact
        )
        if not self.wanted.isdisjoint(found.loose):
            raise MisfitError
        return found

    def gadgets(self, constraints: Iterable[Constraint], known: Collection[int]) -> list[Gadget]:
        """The parts into which the constraints fall, once these variables are known."""
        unknown = [(own, [v for v in own.variables if v not in known]) for own in constraints]
        links = ((each[0], variable) for _, each in unknown for variable in each)
        parts = [Gadget([], part, set()) for part in cover.components(links)]
        part_of = {variable: part for part in parts for variable in part.own}
        for constraint, each in unknown:
            if not each:
                parts.append(Gadget([], set(), set()))
            part = part_of[each[0]] if each else parts[-1]
            part.constraints.append(constraint)
            part.shared.update(v for v in constraint.variables if v in known)
        return parts

    def unconstrained(self, known: Collection[int]) -> Gadget:
        """The variables that are in no constraint."""
        used = {variable for own in self.constraints for variable in own.variables}
        used.update(known, (variable for variable, _ in self.definitions))
        return Gadget([], set(range(len(self.domains))) - used, set())

    def is_true(self, constant: Constraint) -> bool:
        """Whether a constraint that has no variables holds."""
        return evaluate.holds(constant, [])

    def solutions(self, cases: Cases, value: int | None) -> Iterator[Values]:
        """The best assignment that has each case's values, as far as they are `borne_out`."""
        allowed: Flags = np.ones(cases.size, dtype=bool)
        columns = {v: np.broadcast_to(own, cases.size) for v, own in cases.columns.items()}
        for gadget in [*self.gadgets(self.constraints, columns), self.unconstrained(columns)]:
            if gadget.own:  # and the others are for the evaluator
                found = solved(gadget.constraints, cases, self.domains, self.worth, gadget.own)
                allowed &= found.allowed
                columns |= found.values
        assert allowed.all() or not self.is_exact
        blank = np.zeros(cases.size, dtype=np.int64)
        rows = np.stack([columns.get(variable, blank) for variable in range(len(self.domains))], 1)
        return self.borne_out(rows[allowed].tolist(), value)

    def borne_out(self, rows: Iterable[list[int]], value: int | None) -> Iterator[Values]:
        """Each as the model's own. If it is not exact, the first that is valid at this value."""
        for row in rows:
            for variable, definition in reversed(self.definitions):
                row[variable] = definition.value(row)
            values = row[: len(self.data.domains)]
            if self.is_exact:
                yield values
            elif self.objective.value(values) == value and not evaluate.violation(
                self.data, values
            ):
                yield values
                return
        if not self.is_exact:
            raise ReachError("the DP over its items must leave out a constraint that matters")

    def _parts(self, constraint: Constraint) -> Iterator[Constraint]:
        kind, arguments = constraint.kind, constraint.arguments
        if kind == "linear":
            yield self._linear(constraint, arguments[0], constraint.domain)
        elif kind in COUNTED:
            yield self._linear(constraint, total(arguments), COUNTED[kind])
        elif kind == "bool_and":
            yield from (self._linear(constraint, literal, ((1, 1),)) for literal in arguments)
        elif kind == "interval":
            start, size, end = arguments
            yield self._linear(constraint, minus(total([start, size]), end), ((0, 0),))
            yield self._linear(constraint, size, ((0, FAR),))
        elif kind == "automaton" and not constraint.when:
            yield from self._as_tables(constraint)
        elif kind == "conflicts" or kind not in evaluate.MEANINGS:
            raise MisfitError
        else:
            yield constraint

    def _linear(self, said: Constraint, quantity: Sum, domain: Domain) -> Constraint:
        """A bound that the sum cannot pass is no bound, unless it makes an equation.

        A row on one variable stays as it is, so that it means the same for items of any domain.
        """
        least, most = quantity.span(self.domains) if len(quantity.terms) > 1 else (-FAR, FAR)
        ends = [
            (low, high)
            if low == high
            else (low if low > least else -FAR, high if high < most else FAR)
            for low, high in domain
            if low <= most and high >= least
        ]
        if not ends:
            quantity, ends = Sum(), [(1, 1)]
        return said._replace(kind="linear", arguments=[quantity], data=tuple(ends))

    def _as_tables(self, automaton: Constraint) -> Iterator[Constraint]:
        start, accepting, moves = automaton.automaton
        table = Table(frozenset((*step, head) for step, head in dict(moves).items()), False)
        states, before = [start, *(head for _, head in moves)], Sum((), start)
        for label in automaton.arguments:
            after = single(self.variable(((min(states), max(states)),), "the automaton's state"))
            yield automaton._replace(kind="table", arguments=[before, label, after], data=table)
            before = after
        yield self._linear(automaton, before, tuple((own, own) for own in sorted(accepting)))

    def _require_small_numbers(self) -> None:
        reach = [max(-own[0][0], own[-1][1]) for own in self.domains]

        def size(quantity: Sum) -> int:
            return abs(quantity.constant) + sum([abs(a) * reach[v] for a, v in quantity.terms])

        sizes = [size(self.objective), size(self.gains), *reach]
        for own in self.constraints:
            each = list(map(size, own.arguments))
            sizes += [*each, prod(each[1:])] if own.kind == "int_prod" else each
            if own.kind == "table":
                sizes += (max(map(abs, row), default=0) for row in own.table.rows)
        if max(sizes) > _LARGEST:
            raise MisfitError

    def _spell_out_totals(self) -> None:
        """A total that only the objective uses would tie all its terms together."""
        uses = Counter(variable for own in self.constraints for variable in own.variables)
        worth = {v: a for a, v in self.objective.terms if uses[v] == 1 and self.is_number(v)}
        for place, own in enumerate(self.constraints):
            is_equation = (
                own.kind == "linear" and not own.when and own.domain[0][0] == own.domain[-1][1]
            )
            terms = own.arguments[0].terms if is_equation else ()
            totals = [(sign, v) for sign, v in terms if abs(sign) == 1 and v in worth]
            if len(terms) <= 3 or not totals:
                continue
            sign, variable = totals[0]
            zero = own.arguments[0].times(-sign, sign * own.domain[0][0])
            definition = total([zero, single(variable)])
            self.gains = total([self.gains, zero.times(worth[variable])])
            self.definitions.append((variable, definition))
            if variable in self.wanted:
                self.wanted.update(other for _, other in definition.terms)
            bounded = self._linear(own, definition, self.domains[variable])
            is_needed = self.is_exact and bounded.domain != ((-FAR, FAR),)
            self.constraints[place] = bounded if is_needed else _TRUE

    def _relaxed(self, constraint: Constraint) -> Iterator[Constraint]:
        """A maximum that the objective holds down need only be at least each of its parts."""
        target, *parts = constraint.arguments or [Sum()]
        pulls = [weight * self.worth.get(variable, 0) for weight, variable in target.terms]
        if constraint.kind == "lin_max" and parts and len(pulls) == 1 and pulls[0] < 0:
            for part in parts:
                row = [minus(target, part)]
                yield constraint._replace(kind="linear", arguments=row, data=((0, FAR),))
        else:
            yield constraint


def scopes(
    constraints: Sequence[Constraint], known: Mapping[int, Collection[int]]
) -> dict[int, Collection[int]]:
    """What each variable is about: the same as the nearest variables whose scopes are `known`."""
    found, pending = dict(known), [own.variables for own in constraints]
    while pending:
        wave = defaultdict[int, set[int]](set)
        for variables in pending:
            if near := [found[variable] for variable in variables if variable in found]:
                for variable in (variable for variable in variables if variable not in found):
                    wave[variable].update(*near)
        found |= wave
        pending = [own for own in pending if wave and not all(v in found for v in own)]
    return found


def line_of(constraints: Iterable[Constraint]) -> str:
    """Where the first of these that has an origin was written, to end a sentence with."""
    origin = next((own.origin for own in constraints if own.origin), None)
    return f", from {origin} (`{origin.text}`)" if origin else ""
