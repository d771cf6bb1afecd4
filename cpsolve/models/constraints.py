"""Plain constraints, made from sums and from other constraints."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from cpsolve.models.data import ENDLESS, Constraint, Domain, Sum, total

Case = list[Constraint]  # which all hold


def minus(one: Sum, other: Sum) -> Sum:
    """The first sum less the second."""
    return total([one, other.times(-1)])


def enforced(constraint: Constraint, *when: Sum) -> Constraint:
    """The constraint, which now binds only if these literals are true as well."""
    return constraint._replace(when=[*constraint.when, *when]) if when else constraint


def among(quantity: Sum, domain: Domain) -> Constraint:
    """That a sum lies in a domain, which may be empty."""
    return Constraint("linear", [quantity], domain) if domain else Constraint("bool_or", [])


def equal(quantity: Sum, value: int = 0) -> Constraint:
    """That a sum has this value."""
    return among(quantity, ((value, value),))


def unequal(quantity: Sum, value: int = 0) -> Constraint:
    """That a sum has any other value."""
    return among(quantity, complement(((value, value),)))


def at_least(quantity: Sum, value: int) -> Constraint:
    """That a sum is no less than this."""
    return among(quantity, ((value, ENDLESS),))


def at_most(quantity: Sum, value: int) -> Constraint:
    """That a sum is no more than this."""
    return among(quantity, ((-ENDLESS, value),))


def complement(domain: Domain) -> Domain:
    """The integers that are not in the domain.

    >>> complement(((-ENDLESS, 0), (3, 4), (5, ENDLESS)))
    ((1, 2),)
    """
    fenced = ((-ENDLESS - 1, -ENDLESS - 1), *domain, (ENDLESS + 1, ENDLESS + 1))
    gaps = ((below + 1, above - 1) for (_, below), (above, _) in pairwise(fenced))
    # CP-SAT writes an open end as the edge of 64 bits less a constant. No sum gets that far.
    return tuple((low, high) for low, high in gaps if -(2**62) <= high >= low <= 2**62)


def renamed(quantity: Sum, new: Mapping[int, int] | Sequence[int]) -> Sum:
    """The sum with each variable replaced by its `new` one. Two may become the same."""
    terms = tuple([(weight, new[variable]) for weight, variable in quantity.terms])
    moved = Sum(terms, quantity.constant)
    return total([moved]) if len(terms) > 1 else moved


def with_renamed(constraint: Constraint, new: Mapping[int, int] | Sequence[int]) -> Constraint:
    """The constraint with each variable replaced by its `new` one."""
    kind, arguments, data, when, name, origin = constraint
    arguments, when = ([renamed(part, new) for part in parts] for parts in (arguments, when))
    return Constraint(kind, arguments, data, when, name, origin)
