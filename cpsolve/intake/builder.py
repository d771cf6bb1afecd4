"""A model put together from a file's variables and rows, with no solver imported."""

from collections.abc import Sequence

from cpsolve.core.errors import InputError
from cpsolve.core.exact import Number, made_whole
from cpsolve.core.text import plural
from cpsolve.models.bare import Bare, Remarks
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
    """Collects the parts of one model, and gives it as a `Bare`."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.domains: list[Domain] = []
        self.constraints: list[Constraint] = []
        self.remarks = Remarks()
        self.notes: list[str] = []
        self._auxiliaries: set[int] = set()
        self._conjunctions: dict[frozenset[Sum], Sum] = {}
        self._objective: tuple[Sum, int, int] | None = None  # with its sense and denominator

    def variable(self, name: str, domain: Domain = BOOLEAN) -> Sum:
        """A new variable of the file's own."""
        if len(self.names) >= MOST_VARIABLES:
            raise InputError(f"it has more variables than the limit of {MOST_VARIABLES:,}")
        self.names.append(name)
        self.domains.append(domain)
        return single(len(self.names) - 1)

    def conjunction(self, literals: Sequence[Sum]) -> Sum:
        """A literal that is true exactly when all of these are. It is made once for each set."""
        if len(literals) == 1:
            return literals[0]
        if (key := frozenset(literals)) not in self._conjunctions:
            self._auxiliaries.add(len(self.names))
            every = self._conjunctions[key] = self.variable("")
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

    def hold_to_header(self, declared: int, found: int, noun: str) -> None:
        """Refuse a file with fewer constraints than its header declares, and note one with more."""
        miscount = f"its header says {plural(declared, noun)}, but it has {found:,}"
        if found < declared:
            advice = f"if it is whole, change {declared} to {found} in its header"
            raise InputError(f"{miscount}, so it seems to be cut short; {advice}")
        if found > declared:
            self.notes.append(miscount)

    def bare(self, title: str, over: Sequence[int] | None = None) -> Bare:
        """The model. Its decisions are `over`, or else all the file's own variables."""
        data = ModelData(self.names, self.domains, self.constraints, has_objective=False)
        if self._objective:
            objective, sense, denominator = self._objective
            data = data._replace(
                objective=objective, sense=sense, denominator=denominator, has_objective=True
            )
        hidden = frozenset(self._auxiliaries)
        remarks = self.remarks._replace(title=title, auxiliaries=hidden, over=over)
        return Bare.of(data, remarks._replace(notes=tuple(self.notes)))


def _whole_sum(terms: Weighted, *bounds: Number) -> tuple[Sum, int]:
    """The sum times the least factor that makes it and the bounds whole, and that factor."""
    weights, factor = made_whole([*(weight for weight, _ in terms), *bounds])
    scaled = (part.times(weight) for weight, (_, part) in zip(weights, terms, strict=False))
    return total(scaled), factor
