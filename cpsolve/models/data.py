"""A constraint model as plain data in exact integers, with no solver in reach."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, cast

from cpsolve.core.types import Integers

Terms = Sequence[tuple[int, int]]  # (coefficient, index of the variable)
Domain = tuple[tuple[int, int], ...]  # closed intervals, in rising order
Values = Sequence[int]  # by variable

BOOLEAN: Domain = ((0, 1),)
ENDLESS = 2**63 - 1  # how CP-SAT writes that a sum has no bound on one side


class Sum(NamedTuple):
    """A linear expression. A literal is one too: x, or 1 − x."""

    terms: tuple[tuple[int, int], ...] = ()
    constant: int = 0

    def value(self, values: Values | Mapping[int, int]) -> int:
        """What it comes to when the variables have these values."""
        total = self.constant
        for coefficient, variable in self.terms:
            total += coefficient * values[variable]
        return total

    def span(self, domains: Sequence[Domain]) -> tuple[int, int]:
        """Its least and greatest values, if each variable is free."""
        least = most = self.constant
        for coefficient, variable in self.terms:
            domain = domains[variable]
            ends = coefficient * domain[0][0], coefficient * domain[-1][1]
            least, most = least + min(ends), most + max(ends)
        return least, most

    def times(self, factor: int, plus: int = 0) -> "Sum":
        """This sum multiplied by `factor`, with `plus` then added."""
        terms = tuple(
            (factor * coefficient, variable) for coefficient, variable in self.terms if factor
        )
        return Sum(terms, factor * self.constant + plus)

    @property
    def variable(self) -> int | None:
        """The variable that it is, if it is no more than that."""
        alone = len(self.terms) == 1 and self.terms[0][0] == 1 and not self.constant
        return self.terms[0][1] if alone else None


def single(variable: int) -> Sum:
    """The sum that is just this variable."""
    return Sum(((1, variable),))


def negated(literal: Sum) -> Sum:
    """The literal that is true when this one is false."""
    return literal.times(-1, 1)


def total(sums: Iterable[Sum]) -> Sum:
    """The sums added up, with one term for each variable, in the order that they are met.

    >>> total([single(0), single(1), single(0).times(-1, 1)])
    Sum(terms=((1, 1),), constant=1)
    """
    coefficients: dict[int, int] = {}
    constant = 0
    for part in sums:
        constant += part.constant
        for coefficient, variable in part.terms:
            coefficients[variable] = coefficients.get(variable, 0) + coefficient
    return Sum(tuple((a, variable) for variable, a in coefficients.items() if a), constant)


def within(domain: Domain, value: int) -> bool:
    """Whether the value lies in one of the domain's intervals."""
    if len(domain) == 1:  # nearly always, and every answer's every variable comes here
        return domain[0][0] <= value <= domain[0][1]
    return any(low <= value <= high for low, high in domain)


class Origin(NamedTuple):
    """The line of a user's code that made a constraint."""

    file: str  # from the folder of their script
    line: int
    text: str
    caller: str = ""  # the line that called its function, with that line's text

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Table(NamedTuple):
    """The constants of a `table`."""

    rows: frozenset[tuple[int, ...]]
    is_negated: bool  # the rows are forbidden, and not the only ones allowed


class Automaton(NamedTuple):
    """The constants of an `automaton`."""

    start: int
    accepting: frozenset[int]
    moves: tuple[tuple[tuple[int, int], int], ...]  # ((state, label), next state)


class Levels(NamedTuple):
    """The constants of a `reservoir`."""

    lowest: int
    highest: int


Arcs = tuple[tuple[int, int], ...]  # (tail, head), one for each argument
Constants = Domain | Table | Automaton | Levels | Arcs | int | Integers | None


class Constraint(NamedTuple):
    """One constraint. `evaluate` says what each kind means, and lays out its arguments.

    A kind that has constants has a property that gives them in their own type.
    """

    kind: str  # as CP-SAT calls it
    arguments: Sequence[Sum]
    data: Constants = None
    when: Sequence[Sum] = ()  # it holds only if all these literals are true
    name: str = ""
    origin: Origin | None = None

    @property
    def domain(self) -> Domain:
        """The values that a `linear` sum may take."""
        assert self.kind == "linear"
        return cast(Domain, self.data)

    @property
    def table(self) -> Table:
        """The rows of a `table`."""
        assert self.kind == "table"
        return cast(Table, self.data)

    @property
    def automaton(self) -> Automaton:
        """The states and moves of an `automaton`."""
        assert self.kind == "automaton"
        return cast(Automaton, self.data)

    @property
    def levels(self) -> Levels:
        """The levels between which a `reservoir` stays."""
        assert self.kind == "reservoir"
        return cast(Levels, self.data)

    @property
    def arcs(self) -> Arcs:
        """The arcs of a `circuit` or of `routes`."""
        assert self.kind in ("circuit", "routes")
        return cast(Arcs, self.data)

    @property
    def direct_size(self) -> int:
        """How many arguments of an `inverse` are the direct mapping. The rest undo it."""
        assert self.kind == "inverse"
        return cast(int, self.data)

    @property
    def pairs(self) -> Integers:
        """The places of the arguments of `conflicts` that are not both true, a pair to a row."""
        assert self.kind == "conflicts"
        return cast(Integers, self.data)

    @property
    def variables(self) -> list[int]:
        """Each variable that it mentions, once, with those that enforce it first."""
        parts = (*self.when, *self.arguments)
        return list(dict.fromkeys([variable for part in parts for _, variable in part.terms]))

    def given(self, fixed: Mapping[int, int]) -> "Constraint":
        """The constraint with these variables' values put in, less enforcement that is true."""

        def settled(part: Sum) -> Sum:
            constant = part.constant + sum(a * fixed[v] for a, v in part.terms if v in fixed)
            return Sum(tuple(term for term in part.terms if term[1] not in fixed), constant)

        when = [each for each in map(settled, self.when) if each != Sum((), 1)]
        return self._replace(arguments=list(map(settled, self.arguments)), when=when)


class ModelData(NamedTuple):
    """A model's variables, constraints and objective. A variable is known by its index."""

    names: Sequence[str]  # of the variables; any may be empty or repeated
    domains: Sequence[Domain]
    constraints: Sequence[Constraint]
    objective: Sum | None = Sum()  # None if it is not in whole numbers
    sense: int = 1  # 1 to maximise, -1 to minimise
    # The part of the objective that CP-SAT stored in a double too large to be sure of.
    rounded: Literal["constant", "coefficient"] | None = None
    has_objective: bool = True  # false if its author gave none, so that every solution is worth 0
    denominator: int = 1  # its author's objective is `objective` divided by this
    implicit: int = 0  # how many constraints, at the end, stand for other parts of a `CpModel`

    @property
    def parts(self) -> int:
        """A measure of its size: the variables, and the terms and table rows of its constraints."""
        count = len(self.domains)
        for constraint in self.constraints:
            count += 1 + len(constraint.when)
            count += sum([len(argument.terms) for argument in constraint.arguments])
            if constraint.kind == "table":
                count += len(constraint.table.rows)
            elif constraint.kind == "conflicts":
                count += len(constraint.pairs)
        return count

    def variable_name(self, index: int) -> str:
        """How a message names a variable: by its own name, or else by its index."""
        return self.names[index] or f"v{index}"

    def constraint_name(self, index: int) -> str:
        """How a message names a constraint: its index, any name, its kind, and any origin."""
        constraint = self.constraints[index]
        named = f" {constraint.name!r}" if constraint.name else ""
        words = f"constraint {index}{named} ({constraint.kind})"
        if origin := constraint.origin:
            return f"{words} from {origin} (`{origin.text}`)"
        return words
