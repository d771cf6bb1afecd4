"""The plan of a sweep in which several models of one thing are the contenders."""

import pickle
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from types import FunctionType
from typing import Any

from cpsolve import intake
from cpsolve.core.errors import InputError
from cpsolve.jobs.bench.models import LEAST_SECONDS, digest_of_model
from cpsolve.jobs.bench.plan import Contender, Entry, Plan
from cpsolve.jobs.formulations import contenders, told_apart
from cpsolve.running.limits import Limits
from cpsolve.solving import whole


def are_formulations(given: Sequence[Any], limits: Limits, words: Sequence[str] = ()) -> bool:
    """Whether these are scripts or functions that make whole models, and not one problem."""
    if any(isinstance(own, FunctionType) for own in given):
        return True
    if len(given) != 1 or words:
        return any(map(intake.may_be_model, given))
    try:
        return intake.take(given[0], intake.Call(), limits) is not None
    except InputError:  # as for want of its argument
        return True


def sweep_of_formulations(
    models: Sequence[Any],
    sizes: Sequence[int],
    seeds: range,
    methods: Sequence[str],
    limits: Limits,
    tell: Callable[[str], None],
    words: tuple[str, ...] = (),
) -> Plan:
    """Each script or function at each size and seed. Other `words` are another series."""
    names, series = told_apart(list(map(intake.name_of, models))), " ".join(words) or "{size}"
    own_methods = {name: contenders(name, methods) for name in names}
    is_seeded = any("{seed}" in word for word in words)
    to_build = Limits(max(limits.seconds or 0, LEAST_SECONDS), limits.megabytes)

    @cache
    def built(name: str, size: int, seed: int) -> tuple[bytes, str]:
        try:
            given = models[names.index(name)]
            bare = intake.take_at_size(given, intake.Call(words), size, seed, to_build)
            posed = whole.pose(bare)
        except InputError as error:
            raise InputError(f"{name} at size {size}: {error}") from None
        if posed.remarks.rounding:
            tell(
                f"{name} at size {size}: its costs were rounded, so its optimum may be a little off"
            )
        return pickle.dumps(posed), digest_of_model(posed.instance)

    entries, digests, sizes = [], {}, sorted(set(sizes))
    for size, name, (repeat, seed) in product(sizes, names, enumerate(seeds, 1)):
        packed, digest = built(name, size, seed if is_seeded else 0)
        runners = tuple(method.name for method in own_methods[name])
        entry = Entry((size, size), seed, series, repeat=repeat, packed=packed)
        entries.append(entry._replace(formulation=name, runners=runners))
        digests[entries[-1].name] = digest
    settings = {
        "formulations": names,
        "sizes": [f"{size}x{size}" for size in sizes],
        "digests": digests,
        "seed": seeds[0],
        "repeats": len(seeds),
    }
    listed: dict[str, Contender] = {own.name: own for name in names for own in own_methods[name]}
    return Plan(None, whole.MENU, listed, entries, limits, settings)
