"""A model put together as plain data, with no solver imported."""

from collections.abc import Iterable, Sequence

from cpsolve.core.errors import InputError
from cpsolve.core.exact import Number, made_whole
from cpsolve.models.bare import Bare, Remarks
from cpsolve.models.constraints import Case, among, complement, enforced, equal, minus
from cpsolve.models.data import (
    BOOLEAN,
    ENDLESS,
    Constraint,
    Domain,
    ModelData,
    Sum,
    negated,
    single,
    total,
)

MOST_VARIABLES = 5_000_000

Weighted = Sequence[tuple[Number, Sum]]  # terms whose coefficients need not be whole


class Builder:
    """Variables and constraints that can be added to."""

    def __init__(
        self, domains: Iterable[Domain] = (), constraints: Iterable[Constraint] = ()
    ) -> None:
        """It starts empty, or from another model's parts."""
        self.domains, self.constraints = list(domains), list(constraints)
        self.names = [""] * len(self.domains)  # a variable with none is an auxiliary
        self._constants: dict[int, int] = {}
        self._conjunctions: dict[frozenset[Sum], Sum] = {}
        self._objective: tuple[Sum, int, int] | None = None  # with its sense and denominator

    def variable(self, domain: Domain = BOOLEAN, name: str = "") -> Sum:
        """A new variable, by default a boolean."""
        if name and len(self.names) >= MOST_VARIABLES:
            raise InputError(f"it has more variables than the limit of {MOST_VARIABLES:,}")
        self.names.append(name)
        self.domains.append(domain)
        return single(len(self.names) - 1)

    def variable_for(self, quantity: Sum) -> Sum:
        """A new variable that equals the sum."""
        made = self.variable((self.span(quantity),))
        self.add([equal(minus(quantity, made))])
        return made

    def constant(self, value: int) -> int:
        """The index of a variable that has only this value."""
        if value not in self._constants:
            self._constants[value] = len(self.domains)
            self.variable(((value, value),))
        return self._constants[value]

    def span(self, quantity: Sum) -> tuple[int, int]:
        """The least and the greatest value that the domains allow a sum."""
        return quantity.span(self.domains)

    def add(self, constraints: Iterable[Constraint], *when: Sum) -> None:
        """Require these, if all the literals `when` are true."""
        self.constraints += (enforced(constraint, *when) for constraint in constraints)

    def require_any(self, cases: Iterable[Case], *when: Sum) -> None:
        """Require that one of these cases holds, if all the literals `when` are true."""
        picks = []
        for case in cases:
            picks.append(self.variable())
            self.add(case, picks[-1])
        self.add([Constraint("bool_or", picks)], *when)

    def truth_of(self, quantity: Sum, domain: Domain) -> Sum:
        """A new boolean that is true exactly when the sum lies in the domain."""
        flag = self.variable()
        self.add([among(quantity, domain)], flag)
        self.add([among(quantity, complement(domain))], negated(flag))
        return flag

    def conjunction(self, literals: Sequence[Sum]) -> Sum:
        """A literal that is true exactly when all of these are. It is made once for each set."""
        if len(literals) == 1:
            return literals[0]
        if (key := frozenset(literals)) not in self._conjunctions:
            every = self._conjunctions[key] = self.variable()
            self.constraints += [
                Constraint("bool_and", literals, when=[every], name="definition"),
                Constraint("bool_or", [every, *map(negated, literals)], name="definition"),
            ]
        return self._conjunctions[key]

    def row(self, terms: Weighted, low: Number | None, high: Number | None, name: str = "") -> None:
        """Keep a sum between two bounds, of which either may be absent."""
        quantity, factor = _whole_sum(terms, low or 0, high or 0)
        varying = Sum(quantity.terms)
        least, most = varying.span(self.domains)
        start = min(-ENDLESS, least) if low is None else int(low * factor) - quantity.constant
        stop = max(ENDLESS, most) if high is None else int(high * factor) - quantity.constant
        if start > stop:  # CP-SAT calls an empty range invalid, and not just impossible
            self.constraints.append(Constraint("bool_or", [], name=name))
        else:
            self.constraints.append(Constraint("linear", [varying], ((start, stop),), name=name))

    def optimise(self, terms: Weighted, sense: int) -> None:
        """Set the objective, which `sense` 1 maximises and −1 minimises."""
        quantity, denominator = _whole_sum(terms)
        self._objective = quantity, sense, denominator

    def data(self) -> ModelData:
        """The model as it now is."""
        data = ModelData(self.names, self.domains, self.constraints, has_objective=False)
        if self._objective is None:
            return data
        objective, sense, denominator = self._objective
        return data._replace(
            objective=objective, sense=sense, denominator=denominator, has_objective=True
        )

    def bare(self, remarks: Remarks) -> Bare:
        """The model as a whole one. By default its decisions are the named variables."""
        hidden = frozenset(index for index, name in enumerate(self.names) if not name)
        return Bare.of(self.data(), remarks._replace(auxiliaries=hidden))


def _whole_sum(terms: Weighted, *bounds: Number) -> tuple[Sum, int]:
    """The sum times the least factor that makes it and the bounds whole, and that factor."""
    weights, factor = made_whole([*(weight for weight, _ in terms), *bounds])
    scaled = (part.times(weight) for weight, (_, part) in zip(weights, terms, strict=False))
    return total(scaled), factor
