"""Values for one model's variables as functions of another's, where its constraints suggest them.

Every rule here gives its variable a value whatever the inputs are. So if the model's constraints
then always hold, the model has a solution for all of those inputs.
"""

from collections import defaultdict
from collections.abc import Sequence

from cpsolve.derive.logic.negation import FUNCTIONS, result_of
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import equal, minus
from cpsolve.models.data import BOOLEAN, ENDLESS, Constraint, Domain, Sum, negated, single, total
from cpsolve.models.linearise import COUNTED


class Definitions:
    """Adds rules to the workshop for as many of the unknown variables as it can."""

    def __init__(
        self, builder: Builder, constraints: Sequence[Constraint], known: set[int]
    ) -> None:
        self.builder, self.constraints, self.known = builder, constraints, known
        self.met: set[int] = set()  # the constraints that the rules alone make hold
        self.aliases: dict[int, int] = {}  # variables that are simply another
        self._mentions = defaultdict(list)
        for number, constraint in enumerate(constraints):
            for variable in constraint.variables:
                self._mentions[variable].append(number)
        for variable in self._mentions:
            if builder.domains[variable][0][0] == builder.domains[variable][-1][1]:
                known.add(variable)

    def add_forced(self) -> None:
        """Define each variable that an equation or a function leaves no choice about."""
        self._spread(guessing=False)

    def add_guesses(self) -> None:
        """Also define the rest as their author most likely meant: reified, one-hot or least."""
        self._spread(guessing=True)

    def _spread(self, guessing: bool) -> None:
        pending = list(reversed(range(len(self.constraints))))
        while pending:
            number = pending.pop()
            constraint = self.constraints[number]
            unknown = [variable for variable in constraint.variables if variable not in self.known]
            defined = self._forced(number, unknown[0]) if len(unknown) == 1 else []
            if guessing and unknown and not defined:
                defined = self._reified(constraint, unknown) or self._one_hot(constraint, unknown)
            if guessing and len(unknown) == 1 and not defined:
                defined = self._pushed(unknown[0])
            self.known.update(defined)
            pending += (other for variable in defined for other in self._mentions[variable])

    def _forced(self, number: int, variable: int) -> list[int]:
        constraint, builder = self.constraints[number], self.builder
        if constraint.when:
            return []
        if constraint.kind in FUNCTIONS and _is_target(constraint, variable):
            value, definition = result_of(builder, constraint)
            builder.add([definition])
        elif (solved := _solved_for(constraint, variable)) is not None:
            value = solved
        else:
            return []
        (least, most), domain = builder.span(value), builder.domains[variable]
        own = domain if value.variable is None else builder.domains[value.variable]
        if (value.variable is not None and own == domain) or any(
            low <= least and most <= high for low, high in domain
        ):
            builder.add([equal(minus(single(variable), value))])
            self.met.add(number)
            if value.variable is not None:
                self.aliases[variable] = self.aliases.get(value.variable, value.variable)
        else:  # where the value does not fit, the variable takes any, and the constraint fails
            builder.add([equal(minus(single(variable), value))], builder.truth_of(value, domain))
        return [variable]

    def _reified(self, constraint: Constraint, unknown: list[int]) -> list[int]:
        """A literal that enforces conditions on known variables is true when they all hold."""
        if len(unknown) > 1 or len(constraint.when) != 1 or not self._is_body_known(constraint):
            return []
        [literal] = constraint.when
        if self.builder.domains[unknown[0]] != BOOLEAN:
            return []
        enforced = (self.constraints[number] for number in self._mentions[unknown[0]])
        own = [
            each for each in enforced if list(each.when) == [literal] and self._is_body_known(each)
        ]
        truths = [self.builder.truth_of(*form) for form in map(_as_sum, own) if form]
        every = self.builder.truth_of(total(map(negated, truths)), ((0, 0),))
        self.builder.add([equal(minus(literal, every))])
        return unknown

    def _pushed(self, variable: int) -> list[int]:
        """A makespan or a penalty, which its rows all push one way, goes just far enough."""
        rows = [self.constraints[number] for number in self._mentions[variable]]
        if any(own.when or len(set(own.variables) - self.known) > 1 for own in rows):
            return []
        low, high = self.builder.span(single(variable))
        for sign, start, end in ((1, low, high), (-1, -high, -low)):
            pushed = single(variable).times(sign)
            floors = [self._floor(own, pushed) for own in rows]
            if len(self.builder.domains[variable]) == 1 and None not in floors:
                operands = [Sum((), start), *(own for own in floors if own is not None)]
                top = max(self.builder.span(own)[1] for own in operands)
                needed = self.builder.variable(((start, top),))
                self.builder.add([Constraint("lin_max", [needed, *operands])])
                fits = self.builder.truth_of(needed, ((start, end),))
                self.builder.add([equal(minus(pushed, needed))], fits)
                return [variable]
        return []

    def _floor(self, constraint: Constraint, pushed: Sum) -> Sum | None:
        """What the constraint says that `pushed` is at least, if it says only that."""
        if (form := _as_sum(constraint)) is None or len(form[1]) != 1:
            return None
        quantity, [(low, high)] = form
        least, most = self.builder.span(quantity)
        if low > least and high < most:
            return None
        surplus = quantity.times(1, -low) if high >= most else quantity.times(-1, high)
        return minus(pushed, surplus) if pushed.terms[0] in surplus.terms else None

    def _is_body_known(self, constraint: Constraint) -> bool:
        variables = (variable for part in constraint.arguments for _, variable in part.terms)
        return _as_sum(constraint) is not None and all(each in self.known for each in variables)

    def _one_hot(self, constraint: Constraint, unknown: list[int]) -> list[int]:
        """In `known = 1·a + 2·b + …`, where one boolean may be true, it is the one that fits."""
        if constraint.when or constraint.kind != "linear" or not _is_equation(constraint.domain):
            return []
        if not any(
            self._excludes(self.constraints[at], unknown) for at in self._mentions[unknown[0]]
        ):
            return []
        [quantity], target = constraint.arguments, constraint.domain[0][0]
        rest = Sum(
            tuple(term for term in quantity.terms if term[1] in self.known), quantity.constant
        )
        for weight, variable in (term for term in quantity.terms if term[1] not in self.known):
            fits = self.builder.truth_of(rest, ((target - weight, target - weight),))
            self.builder.add([equal(minus(single(variable), fits))])
        return unknown

    def _excludes(self, constraint: Constraint, booleans: list[int]) -> bool:
        """Whether it lets at most one of these booleans be true."""
        if constraint.when or (form := _as_sum(constraint)) is None:
            return False
        quantity, domain = form
        counted = {variable for weight, variable in quantity.terms if weight == 1}
        are_booleans = all(self.builder.domains[variable] == BOOLEAN for variable in booleans)
        return are_booleans and domain[-1][1] - quantity.constant == 1 and counted >= set(booleans)


def _is_equation(domain: Domain) -> bool:
    return len(domain) == 1 and domain[0][0] == domain[0][1]


def _is_target(function: Constraint, variable: int) -> bool:
    target, *operands = function.arguments
    is_operand = any(own == variable for operand in operands for _, own in operand.terms)
    return target.variable == variable and bool(operands) and not is_operand


def _as_sum(constraint: Constraint) -> tuple[Sum, Domain] | None:
    """The constraint, less what enforces it, as a sum and its domain, if it is only that."""
    arguments = constraint.arguments
    if constraint.kind == "linear":
        return arguments[0], constraint.domain
    if constraint.kind == "bool_and":
        return total(arguments), ((len(arguments), len(arguments)),)
    if constraint.kind in COUNTED:
        [(low, high)] = COUNTED[constraint.kind]
        return total(arguments), ((max(low, 0), min(high, ENDLESS)),)
    return None


def _solved_for(constraint: Constraint, variable: int) -> Sum | None:
    """What an equation makes of a variable whose coefficient in it is 1 or −1."""
    form = _as_sum(constraint)
    if constraint.kind == "interval":
        start, size, end = constraint.arguments
        form = (
            (minus(total([start, size]), end), ((0, 0),))
            if not size.terms and size.constant >= 0
            else None
        )
    if form is None or not _is_equation(form[1]):
        return None
    quantity, [(target, _)] = form
    weight = sum(weight for weight, own in quantity.terms if own == variable)
    if abs(weight) != 1:
        return None
    return minus(quantity, single(variable).times(weight, target)).times(-weight)
