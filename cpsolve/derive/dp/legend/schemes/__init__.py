"""A scheme's legend: its editorial, and its tables with every state open to view."""

from dataclasses import replace
from typing import Any

from cpsolve.core.legend import Editorial, Legend, Passage, group
from cpsolve.core.question import Question
from cpsolve.core.text import plural
from cpsolve.derive import legend
from cpsolve.derive.dp.legend.recurrences import Algebra
from cpsolve.derive.dp.legend.schemes.groups import OfGroups, OfRides
from cpsolve.derive.dp.legend.schemes.orders import OfOrders
from cpsolve.derive.dp.legend.schemes.sums import OfSum
from cpsolve.derive.dp.legend.schemes.walk import Walk
from cpsolve.derive.dp.legend.schemes.words import Words
from cpsolve.derive.dp.schemes.groups import Groups, Rides
from cpsolve.derive.dp.schemes.orders import Orders
from cpsolve.derive.dp.schemes.scans import WithSum
from cpsolve.derive.dp.schemes.scheme import Path, Scheme
from cpsolve.models.model import Model

_WORDS: dict[type[Scheme], type[Words[Any]]] = {
    Groups: OfGroups,
    Rides: OfRides,
    Orders: OfOrders,
    WithSum: OfSum,
}


def of_scheme(scheme: Scheme, path: Path | None, model: Model, question: Question) -> Legend:
    """Its steps follow the solution with this path, if there is one."""
    words = _WORDS[type(scheme)](scheme, model, Algebra.of(question, model.data, scheme.base))
    walk = Walk(words, path, question)
    passages = [
        own if own == in_full else own._replace(in_full=in_full)
        for own, in_full in zip(
            words.passages(), replace(words, cuts=False).passages(), strict=True
        )
    ]
    sizes = list(walk.run.states.values())
    work = (
        f"{plural(sum(sizes), 'state')} and {plural(walk.run.moves, 'move')} on this input, as "
        f"measured. That grows as {words.growth()}"
    )
    items = range(len(scheme.names))
    bits = group("bit", "items", "set once the item is dealt with", items, walk.bit)
    return legend.of_groups([bits], model, question)._replace(
        editorial=Editorial(words.pattern(), [*passages, Passage("Work", work)]),
        steps=walk.steps(),
        step_value=_step_value(walk),
        ways=walk.ways,
        step_count=len(sizes),
    )


def _step_value(walk: Walk) -> str:
    if walk.counts:
        return "the number of ways to reach this state"
    if not walk.model.data.has_objective:
        return legend.NO_VALUE
    is_paid_last = isinstance(walk.scheme, Groups) and any(walk.scheme.by_number.values())
    later = "; what its number of groups adds comes in at the end" if is_paid_last else ""
    return f"the best objective so far that leaves this state{later}"
