"""The fewest constraints to drop for a solution, and those that can go with no change at all."""

from collections.abc import Iterator, Sequence

from cpsolve.derive.logic import oracle
from cpsolve.derive.logic.conflicts import Pool, Rotation, Witness
from cpsolve.derive.logic.negation import failures
from cpsolve.models import scheduling
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import at_least, equal, minus
from cpsolve.models.data import Constraint, Sum, Values, total
from cpsolve.models.evaluate import holds
from cpsolve.models.scheduling import Span

_WORK = 10.0


def smallest_repair(
    pool: Pool, members: Sequence[int], fixed: Sequence[int], conflict: Sequence[int]
) -> tuple[list[int] | None, bool]:
    """The fewest members without which there is a solution, and whether that is proved.

    It is None if no removal is enough, or if none was found.
    """
    used = pool.used_by(members)
    suspects = [number for number in conflict if number not in used]
    # Any repair has one of the conflict, and most need no more. That is far less to search.
    tries = [suspects[-1:], suspects] if len(suspects) > 1 else [suspects]
    for spared in filter(None, tries):
        hard = sorted({*members, *fixed} - set(spared))
        builder, switches = _switched(pool, spared, hard)
        builder.add([at_least(total(switches), len(spared) - 1)])
        values = oracle.Query(builder.domains, builder.constraints).solve(None, _WORK).solution
        if values is not None:
            return _broken(pool, spared, values), True
    builder, switches = _switched(pool, members, fixed)
    query = oracle.Query(builder.domains, builder.constraints)
    best = query.solve(total(switches), _WORK, confirmed=True)
    repair = None if best.solution is None else _broken(pool, members, best.solution)
    return repair, best.is_decided


def _switched(
    pool: Pool, members: Sequence[int], fixed: Sequence[int]
) -> tuple[Builder, list[Sum]]:
    """The fixed constraints, and each member under a switch. One that is on keeps its intervals."""
    builder = Builder(pool.domains, pool.listed(fixed))
    switches = {number: builder.variable() for number in members}
    loose = {
        number: _loosened(builder, pool.constraints[number], switches[number])
        for number in pool.used_by(members) & switches.keys()
    }
    for number in (number for number in members if number not in loose):
        constraint, spans = pool.constraints[number], list[Span]()
        for span in scheduling.spans(constraint):
            if (interval := pool.intervals[span]) in loose:
                builder.add([Constraint("bool_and", [switches[interval]])], switches[number])
                span = Span(*loose[interval], span.absent)
            spans.append(span)
        builder.add([scheduling.with_spans(constraint, spans)], switches[number])
    return builder, list(switches.values())


def _loosened(builder: Builder, interval: Constraint, switch: Sum) -> tuple[Sum, Sum]:
    """The ends of an interval that always fits, and that is this one if the switch is on."""
    reach = max(abs(end) for part in interval.arguments for end in builder.span(part))
    start, size, end = (builder.variable(((low, reach),)) for low in (-reach, 0, -reach))
    builder.add([interval._replace(arguments=[start, size, end])])
    pairs = zip((start, size, end), interval.arguments, strict=True)
    builder.add((equal(minus(*pair)) for pair in pairs), *interval.when, switch)
    return start, end


def _broken(pool: Pool, members: Sequence[int], values: Values) -> list[int]:
    """Those that the values break, or that use an interval that they break."""
    return [
        number
        for number in members
        if not all(holds(constraint, values) for constraint in pool.listed([number]))
    ]


def redundant(pool: Pool, members: Sequence[int], fixed: Sequence[int]) -> Iterator[int]:
    """Members that can all go at once. Each is dropped in turn, so of two copies one stays."""
    kept, rotation = set(members), Rotation(pool, [*fixed, *members])
    witnesses: dict[int, Witness] = {}
    for number in reversed(members):  # which also takes an interval's users before it
        if number in witnesses or number in pool.used_by(kept):
            continue
        builder = Builder(pool.domains, pool.listed([*fixed, *kept - {number}]))
        builder.require_any(failures(builder, pool.constraints[number]))
        values = oracle.solution(builder.domains, builder.constraints)
        if values is None:
            kept.remove(number)
            rotation.forget([number])
            yield number
        else:
            rotation.spread(number, values[: len(pool.domains)], kept, witnesses)
