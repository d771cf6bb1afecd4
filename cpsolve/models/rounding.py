"""An objective with costs such as square roots, rounded to decimals that every method holds."""

from dataclasses import replace
from fractions import Fraction
from math import floor, log10

from cpsolve.core.errors import InputError
from cpsolve.models.bare import FLOAT_NOISE, Bare, Rounding
from cpsolve.models.data import Sum

_KEPT_DIGITS = 10  # of the smallest cost, if the largest value then stays within CP-SAT's reach
_MOST_RATE = Fraction(1, 1000)  # by which a cost that matters may be off


def is_due(instance: Bare) -> bool:
    """Whether it has an inexact cost, or fractions that CP-SAT cannot hold over one denominator."""
    data = instance.model.data
    if data.objective is None or data.denominator == 1:
        return False
    return bool(instance.remarks.inexact) or _reach(data.objective, instance) >= 2**62


def rounded(instance: Bare) -> Bare:
    """The model with rounded costs. Raises `InputError` if too little of one would be left."""
    data = instance.model.data
    assert data.objective is not None
    scale = _scale(data.objective, instance)
    exact = {
        index: Fraction(cost * scale, data.denominator) for cost, index in data.objective.terms
    }
    constant = Fraction(data.objective.constant * scale, data.denominator)
    costs = tuple((round(cost), index) for index, cost in exact.items() if round(cost))
    ideal, fixed_error, slack, rate = (
        round(constant),
        constant - round(constant),
        Fraction(),
        Fraction(),
    )
    spread = Fraction()
    for index, cost in exact.items():
        low, high = data.domains[index][0][0], data.domains[index][-1][1]
        best, error = high if cost * data.sense > 0 else low, cost - round(cost)
        ideal, fixed_error = ideal + round(cost) * best, fixed_error + error * best
        spread += abs(error) * (high - low)
        if abs(error) <= _MOST_RATE * abs(round(cost)):
            rate = max(rate, abs(error / cost))
        elif abs(error) * (high - low) <= 1:  # a cost of next to nothing, as cos(π/2) is
            slack += abs(error) * (high - low)
        else:
            raise InputError(
                f"the objective has costs that must be rounded, but with bounds as wide as its "
                f"variables', too little would be left of that of {data.variable_name(index)}; "
                "narrow the bounds, or use whole numbers"
            )
    noise = FLOAT_NOISE * max(map(abs, exact.values()), default=0)
    rounding = Rounding(scale, ideal, abs(fixed_error) + noise, spread, slack, rate)
    data = data._replace(objective=Sum(costs, round(constant)), denominator=scale)
    return Bare(replace(instance.model, data=data), instance.remarks._replace(rounding=rounding))


def _scale(objective: Sum, instance: Bare) -> int:
    """The power of ten by which the costs are made whole."""
    unit = log10(instance.model.data.denominator)
    smallest = min((abs(cost) for cost, _ in objective.terms), default=abs(objective.constant) or 1)
    wanted = _KEPT_DIGITS - 1 - floor(log10(smallest) - unit)
    allowed = floor(log10(0.9 * 2**62) - log10(_reach(objective, instance) or 1) + unit)
    return int(10 ** max(min(wanted, allowed), 0))


def _reach(objective: Sum, instance: Bare) -> int:
    """The most that its terms can add up to, whatever their signs."""
    domains = instance.model.data.domains
    terms = (Sum((term,)).span(domains) for term in objective.terms)
    return sum(max(-least, most) for least, most in terms)
