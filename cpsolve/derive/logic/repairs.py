"""The fewest constraints to drop for a solution, and those that can go with no change at all."""

from collections.abc import Iterator, Sequence

from cpsolve.core.evaluate import holds
from cpsolve.core.model_data import Values, total
from cpsolve.derive.logic import oracle
from cpsolve.derive.logic.conflicts import Pool, Rotation
from cpsolve.derive.logic.negation import failures
from cpsolve.derive.logic.workshop import Workshop, at_least

_WORK = 10.0
_FEW = 1  # members of a conflict that are tried alone, before any search among them


def smallest_repair(
    pool: Pool, members: Sequence[int], fixed: Sequence[int], conflict: Sequence[int]
) -> tuple[list[int] | None, bool]:
    """The fewest members without which there is a solution, and whether that is proved.

    It is None if no removal is enough, or if none was found.
    """
    used = pool.used_by(members)
    members, fixed = [number for number in members if number not in used], [*fixed, *used]
    suspects = [number for number in conflict if number not in used]
    # Any repair has one of the conflict, and most need no more. That is far less to search.
    tries = [[number] for number in reversed(suspects[-_FEW:])]
    for spared in [*tries, suspects] if len(suspects) > _FEW else tries:
        hard = sorted({*members, *fixed} - set(spared))
        values, _ = _keeping_most(pool, spared, hard, least=len(spared) - 1)
        if values is not None:
            return _broken(pool, spared, values), True
    values, is_proved = _keeping_most(pool, members, fixed)
    return (None if values is None else _broken(pool, members, values)), is_proved


def _keeping_most(
    pool: Pool, members: Sequence[int], fixed: Sequence[int], least: int | None = None
) -> tuple[Values | None, bool]:
    """A solution that meets the most members, or else any that meets the `least` number."""
    shop = Workshop(pool.domains, pool.listed(fixed))
    switches = [shop.variable() for _ in members]
    for number, switch in zip(members, switches, strict=True):
        shop.add([pool.constraints[number]], switch)
    if least is not None:
        shop.add([at_least(total(switches), least)])
        return oracle.Query(shop.domains, shop.constraints).solve(None, _WORK)
    return oracle.Query(shop.domains, shop.constraints).solve(total(switches), _WORK)


def _broken(pool: Pool, members: Sequence[int], values: Values) -> list[int]:
    return [number for number in members if not holds(pool.constraints[number], values)]


def redundant(pool: Pool, members: Sequence[int], fixed: Sequence[int]) -> Iterator[int]:
    """Members that can all go at once. Each is dropped in turn, so of two copies one stays."""
    kept, rotation = set(members), Rotation(pool, [*fixed, *members])
    witnesses: dict[int, Values] = {}
    for number in reversed(members):  # which also takes an interval's users before it
        if number in witnesses or number in pool.used_by(kept):
            continue
        shop = Workshop(pool.domains, pool.listed([*fixed, *kept - {number}]))
        shop.require_any(failures(shop, pool.constraints[number]))
        values = oracle.solution(shop.domains, shop.constraints, careful=True)
        if values is None:
            kept.remove(number)
            rotation.forget([number])
            yield number
        else:
            rotation.spread(number, values[: len(pool.domains)], kept, witnesses)
