"""Bounds for variables that were declared with none, where the constraints imply some."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import inf

from cpsolve.models.data import ENDLESS, Constraint, Domain, Sum

UNBOUNDED: Domain = ((-ENDLESS, ENDLESS),)
_LEAST_ROOM = 100

Span = tuple[float, float]  # whole numbers, or infinite


def narrow(
    domains: list[Domain], constraints: Sequence[Constraint], loose: Collection[int] = ()
) -> list[int]:
    """Give each open end the bound that follows. Returns the variables that still have one.

    Those of the `loose` variables are then moved far out.
    """
    declared = list(domains)
    if left := _narrow(domains, constraints):
        return left
    widened = {variable for variable in loose if _is_open(declared[variable])}
    for variable in widened:
        low, high = domains[variable][0][0], domains[variable][-1][1]
        room = max(_LEAST_ROOM, abs(low), abs(high))
        least, most = _ends(declared[variable])
        declared[variable] = ((int(max(low - room, least)), int(min(high + room, most))),)
    if widened:
        domains[:] = declared
    return _narrow(domains, constraints)


def _narrow(domains: list[Domain], constraints: Sequence[Constraint]) -> list[int]:
    unbounded = {variable for variable, own in enumerate(domains) if _is_open(own)}
    relevant = (
        [own for own in constraints if not own.when and unbounded.intersection(own.variables)]
        if unbounded
        else []
    )
    has_changed = True
    while has_changed:
        has_changed = False
        for constraint in relevant:
            for quantity, span in _implied(constraint, domains):
                has_changed |= _keep_within(quantity, span, domains)
    return sorted(variable for variable in unbounded if _is_open(domains[variable]))


def _is_open(domain: Domain) -> bool:
    return domain[0][0] <= -ENDLESS or domain[-1][1] >= ENDLESS


def _ends(domain: Domain) -> Span:
    low, high = domain[0][0], domain[-1][1]
    return -inf if low <= -ENDLESS else low, inf if high >= ENDLESS else high


def _span(quantity: Sum, domains: Sequence[Domain]) -> Span:
    ends = [sorted(weight * end for end in _ends(domains[own])) for weight, own in quantity.terms]
    low, high = (quantity.constant + sum(own[side] for own in ends) for side in (0, 1))
    return low, high


def _implied(constraint: Constraint, domains: Sequence[Domain]) -> Iterator[tuple[Sum, Span]]:
    """Some sums, each with a span that the constraint keeps it in."""
    kind, parts = constraint.kind, constraint.arguments
    spans = [_span(part, domains) for part in parts]
    match kind:
        case "linear":
            yield parts[0], _ends(constraint.domain)
        case "lin_max" if parts[1:]:
            yield parts[0], (max(low for low, _ in spans[1:]), max(high for _, high in spans[1:]))
            yield from ((part, (-inf, spans[0][1])) for part in parts[1:])
        case "element" if parts[2:]:
            yield parts[0], (min(low for low, _ in spans[2:]), max(high for _, high in spans[2:]))
            yield parts[1], (0, len(parts) - 3)
        case "int_prod" if not any(abs(end) == inf for span in spans[1:] for end in span):
            corners = [one * other for one, other in product(*spans[1:])]
            yield parts[0], (min(corners), max(corners))
        case "int_div" | "int_mod":
            size = max(map(abs, spans[1 if kind == "int_div" else 2]))
            yield parts[0], (-size, size)
        case "table" if constraint.table.rows:
            columns = zip(*constraint.table.rows, strict=True)
            yield from (
                (part, (min(own), max(own))) for part, own in zip(parts, columns, strict=True)
            )


def _keep_within(quantity: Sum, span: Span, domains: list[Domain]) -> bool:
    """Close the open ends of its variables that this span closes. Says whether any was."""
    has_changed = False
    for weight, variable in quantity.terms:
        if not _is_open(domain := domains[variable]):
            continue
        rest = Sum(tuple(term for term in quantity.terms if term[1] != variable), quantity.constant)
        least, most = _span(rest, domains)
        ends = [span[0] - most, span[1] - least]
        low, high = ends if weight > 0 else (-ends[1], -ends[0])
        parts = [list(part) for part in domain]
        if parts[0][0] <= -ENDLESS and abs(low) < ENDLESS:
            parts[0][0] = min(-(-int(low) // abs(weight)), parts[0][1])
        if parts[-1][1] >= ENDLESS and abs(high) < ENDLESS:
            parts[-1][1] = max(int(high) // abs(weight), parts[-1][0])
        domains[variable] = tuple((start, stop) for start, stop in parts)
        has_changed |= domains[variable] != domain
    return has_changed
