"""Which scheme a model has, by each reader in turn."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from cpsolve.derive.dp.schemes import places, subsets, times, triangles, worths
from cpsolve.derive.dp.schemes.plain import Plain
from cpsolve.derive.dp.schemes.scheme import MisfitError, Scheme
from cpsolve.derive.dp.schemes.sides import FEWEST_THINGS, MOST_THINGS
from cpsolve.derive.structure import NormalForm
from cpsolve.models.data import ModelData, Sum

_MOST_CONSTRAINTS = 30_000
_MOST_INTEGERS = 1000


def of_items(data: ModelData, objective: Sum, outputs: Sequence[Sum] | None) -> Scheme | None:
    """The scheme of a model's orders or groups, if it has one. With no `outputs` it only optimises.

    Raises `ReachError` if it has one, but that is too large.
    """
    if not _may_have_items(data):
        return None
    try:
        plain = Plain(data, objective, outputs)
    except MisfitError:
        return None
    triangles.restate(plain)
    form = cache(lambda: NormalForm(data))
    readers: list[Callable[[], Scheme]] = [
        lambda: subsets.read(plain),
        lambda: places.read(plain, form),
        lambda: times.read(plain, form),
        lambda: worths.read(plain),
    ]
    for read in readers:
        with suppress(MisfitError):
            return read()
    return None


def _may_have_items(data: ModelData) -> bool:
    """A glance, which spares large grids and trees any more."""
    count = len(data.constraints)
    if count > _MOST_CONSTRAINTS:
        return False
    integers = len([own for own in data.domains if own[-1][1] - own[0][0] > 1])
    one_hots = [
        own
        for own in data.constraints
        if own.kind == "exactly_one" or (own.kind == "linear" and own.domain == ((1, 1),))
    ]
    return (
        count <= MOST_THINGS  # perhaps a row for each item
        or FEWEST_THINGS <= integers <= _MOST_INTEGERS
        or FEWEST_THINGS <= len(one_hots) <= 2 * MOST_THINGS
        or len(data.domains) <= min(count, _MOST_INTEGERS)  # perhaps a row for each three
    )
