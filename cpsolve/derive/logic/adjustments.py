"""The least changes to a model's limits and declared bounds that leave it a solution."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from cpsolve.core.errors import ReachError
from cpsolve.derive.logic import bounds, oracle
from cpsolve.derive.logic.findings import Adjustment
from cpsolve.models import families, wording
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import at_least, at_most, minus
from cpsolve.models.data import ENDLESS, Constraint, ModelData, Origin, Sum, single, total

_WORK = 1.0
_LITTLE = 3  # most models need no larger change, and narrow domains are far quicker to search


class _Limit(NamedTuple):
    """A number that bounds some sums, on one side."""

    subject: str
    origin: Origin | None
    sums: Sequence[Sum]
    value: int
    step: int  # 1 for an upper limit, which is loosened by raising it; or else −1
    row: int | None = None  # the constraint that has it, unless it is a declared bound
    least: int = 0  # to which it may be lowered


def least_changes(
    data: ModelData,
    rows: Collection[int],
    variables: Collection[int],
    declared: Mapping[int, Origin],
) -> tuple[list[Adjustment], bool]:
    """Changes to these constraints and variables alone, and whether their sum is proved least."""
    limits = [*_of_rows(data, rows), *_of_domains(data, variables, declared)]
    # A limit of 0 or 1 is mostly the logic of a model, as "one shift a day" is, and not its data.
    of_data = [own for own in limits if own.value not in (0, 1)]
    for tried in filter(None, [of_data, limits] if of_data != limits else [limits]):
        with suppress(ReachError):  # so wide, a product may pass 64 bits
            changes, is_proved = _loosened(data, tried, _LITTLE)
            if not 0 < _size(changes) <= _LITTLE:
                room = bounds.room(data, data.constraints, range(len(data.domains)))
                wider, is_proved = _loosened(data, tried, min(room, _size(changes) or room))
                changes = min(filter(None, [wider, changes]), key=_size, default=[])
            if changes:
                return changes, _size(changes) == 1 or (is_proved and tried == limits)
    return [], False


def _size(changes: Sequence[Adjustment]) -> int:
    return sum(abs(own.after - own.before) for own in changes)


def _of_rows(data: ModelData, rows: Collection[int]) -> Iterator[_Limit]:
    """Those on a total. In a difference, as in a precedence, the number is no limit."""
    for row in sorted(rows):
        own = data.constraints[row]
        if own.kind != "linear" or len(own.domain) != 1:
            continue
        signs = {1 if weight > 0 else -1 for weight, _ in own.arguments[0].terms}
        if len(signs) != 1:
            continue
        [sign], [quantity] = signs, own.arguments
        amount = Sum(quantity.terms).times(sign)
        low, high = sorted(sign * (end - quantity.constant) for end in own.domain[0])
        subject = f"the limit of {own.name or wording.constraint(data, own)}"
        least, _ = amount.span(data.domains)
        if high < bounds.FAR:
            yield _Limit(subject, own.origin, [amount], high, 1, row)
        if low > least:
            yield _Limit(subject, own.origin, [amount], low, -1, row, min(least, 0))


def _of_domains(
    data: ModelData, variables: Collection[int], declared: Mapping[int, Origin]
) -> Iterator[_Limit]:
    """Variables that one line declares with the same bound share it, as with a horizon."""
    floors, sharing = bounds.floors(data.constraints), defaultdict(list)
    for variable in sorted(variables):
        low, high = single(variable).span(data.domains)
        if not (0 <= low <= high <= 1 or wording.is_constant(data, variable)):
            origin = declared.get(variable)
            name = data.variable_name(variable)
            group = origin, "the variables made here" if name[0] == "<" else families.family(name)
            sharing[group, high, 1].append(variable)
            sharing[group, low, -1].append(variable)
    kept = set(range(len(data.names))).difference(variables)
    partly_kept = {families.family(data.names[variable]) for variable in kept}
    for ((origin, family), value, step), own in sharing.items():
        name = family if len(own) > 1 else data.variable_name(own[0])
        if len(own) > 1 and family in partly_kept:
            name = f"those of {family} that are not kept"
        subject = f"the {'upper' if step > 0 else 'lower'} bound of {name}"
        least = max(floors.get(each, 0 if value >= 0 else -bounds.FAR) for each in own)
        if step > 0 or value > least:
            yield _Limit(subject, origin, list(map(single, own)), value, step, None, least)


def _loosened(
    data: ModelData, limits: Sequence[_Limit], room: int
) -> tuple[list[Adjustment], bool]:
    """The least changes that move no limit further than `room`, and whether that is proved."""
    builder, slacks = Builder(data.domains, data.constraints), []
    for limit in limits:
        most = room if limit.step > 0 else min(room, limit.value - limit.least)
        slacks.append(builder.variable(((0, most),)))
        for amount in limit.sums:
            _open(builder, limit, amount, most)
            excess = minus(amount.times(limit.step, -limit.step * limit.value), slacks[-1])
            when = () if limit.row is None else data.constraints[limit.row].when
            builder.add([at_most(excess, 0)], *when)
    builder.add([at_least(total(slacks), 1)])  # which is known, and spares its proof
    query = oracle.Query(builder.domains, builder.constraints)
    best = query.solve(total(slacks).times(-1), _WORK, confirmed=True)
    if best.solution is None:
        return [], False
    sizes = (slack.value(best.solution) for slack in slacks)
    changes = [_changed(own, size) for own, size in zip(limits, sizes, strict=True) if size]
    return changes, best.is_decided


def _open(builder: Builder, limit: _Limit, amount: Sum, most: int) -> None:
    """Take the limit out of the constraint or the domain that has it."""
    if limit.row is None:
        [(_, variable)] = amount.terms
        parts = list(builder.domains[variable])
        if limit.step > 0:
            parts[-1] = (parts[-1][0], limit.value + most)
        else:
            parts[0] = (limit.value - most, parts[0][1])
        builder.domains[variable] = tuple(parts)
        return
    row: Constraint = builder.constraints[limit.row]
    [(low, high)], is_as_written = row.domain, row.arguments[0].terms == amount.terms
    opened = (low, ENDLESS) if (limit.step > 0) == is_as_written else (-ENDLESS, high)
    builder.constraints[limit.row] = row._replace(data=(opened,))


def _changed(limit: _Limit, size: int) -> Adjustment:
    after, verb = limit.value + limit.step * size, "raise" if limit.step > 0 else "lower"
    # A row's limit may have a constant in it, or come from a `<`, so its author knows another.
    how_far = f"from {limit.value} to {after}" if limit.row is None else f"by {size}"
    return Adjustment(f"{verb} {limit.subject} {how_far}", limit.origin, limit.value, after)
