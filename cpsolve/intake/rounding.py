"""An objective with costs such as square roots, rounded to decimals that every method holds."""

from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, log10

from cpsolve.core.exact import ratio
from cpsolve.core.model_data import Sum
from cpsolve.intake.bare import Bare

_KEPT_DIGITS = 10  # of the smallest cost, if the largest value then stays below 2^53


def is_due(instance: Bare) -> bool:
    """Whether it has an inexact cost, or fractions that CP-SAT cannot hold over one denominator."""
    data = instance.model.data
    if data.objective is None or data.denominator == 1:
        return False
    return bool(instance.remarks.inexact) or _reach(data.objective, instance) >= 2**62


def rounded(instance: Bare) -> Bare:
    """The model with rounded costs, and with the tolerance that its answers then have."""
    data = instance.model.data
    assert data.objective is not None
    exact, scale = data.objective, _scale(data.objective, instance)

    def nearest(numerator: int) -> int:
        return round(Fraction(numerator * scale, data.denominator))

    def error(numerator: int) -> int:  # over both denominators
        return numerator * scale - nearest(numerator) * data.denominator

    costs = tuple((nearest(cost), index) for cost, index in exact.terms if nearest(cost))
    errors = Sum(tuple((error(cost), index) for cost, index in exact.terms), error(exact.constant))
    least, most = errors.span(data.domains)
    # No solution gains more on another than this, and no value moves further.
    spread = Fraction(max(most, 0) - min(least, 0), scale * data.denominator)
    tolerance = ratio(max(ceil(spread * scale), 1), scale)
    data = data._replace(objective=Sum(costs, nearest(exact.constant)), denominator=scale)
    remarks = instance.remarks._replace(tolerance=tolerance)
    return Bare(replace(instance.model, data=data), remarks)


def _scale(objective: Sum, instance: Bare) -> int:
    """The power of ten by which the costs are made whole."""
    unit = log10(instance.model.data.denominator)
    smallest = min((abs(cost) for cost, _ in objective.terms), default=abs(objective.constant) or 1)
    wanted = _KEPT_DIGITS - 1 - floor(log10(smallest) - unit)
    allowed = floor(log10(2**53) - log10(_reach(objective, instance) or 1) + unit)
    return int(10 ** max(min(wanted, allowed), 0))


def _reach(objective: Sum, instance: Bare) -> int:
    """The most that its terms can add up to, whatever their signs."""
    domains = instance.model.data.domains
    terms = (Sum((term,)).span(domains) for term in objective.terms)
    return sum(max(-least, most) for least, most in terms)
