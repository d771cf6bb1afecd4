"""The menu of a problem on a board, whose methods are written by hand or derived."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cpsolve.core.reach import SkipReason
from cpsolve.engines.bitmask import Bitmask
from cpsolve.engines.cpsat import Cpsat
from cpsolve.engines.flow import Flow
from cpsolve.engines.mip import Scip
from cpsolve.solving.menu import COMPARED, Menu, Methods
from cpsolve.solving.method import ByHand, Function, Method, ModelLoader

_MOST_LISTED_CELLS = 150  # a larger board has too many placements for CP-SAT to list


def by_masks(name: str, function: str, summary: str, skip_reason: SkipReason) -> Method:
    """A hand-written DP or search, which is the function MODULE:NAME."""
    return Method(name, ByHand(Function(function), summary), own_skip_reason=skip_reason)


def by_graph(
    name: str,
    function: Function,
    summary: str,
    skip_reason: SkipReason | None = None,
    quick_cells: int = 0,
) -> Method:
    """A hand-written flow or matching, each of whose answers has a certificate."""
    engine = ByHand(function, summary, "graph", certifies=True, quick_cells=quick_cells)
    return Method(name, engine, own_skip_reason=skip_reason)


def on_solvers(
    models: Sequence[ModelLoader],
    scip: Scip = Scip(),
    scip_skip_reason: SkipReason | None = None,
    lift: Any = None,
) -> list[Method]:
    """CP-SAT on each model, and SCIP on the first.

    `lift` turns a model's certificate into one of the rules. Without it, none is looked for.
    """
    methods = [Method(model.name, Cpsat(), model) for model in models]
    first = models[0]._replace(summary="the cpsat model")
    methods.append(Method(scip.name, scip, first, scip_skip_reason))
    return [replace(method, proves=lift is not None, lift=lift) for method in methods]


def board_menu(
    models: Sequence[ModelLoader], solving: Methods, counter: Method | None = None
) -> Menu:
    """These methods, and for a count the `counter` or else the derived DP, beside CP-SAT."""
    by_dp = counter or Method.of(Bitmask(), models[0])
    by_listing = Method.of(Cpsat(most_unsized=_MOST_LISTED_CELLS), models[0])
    # Any engine but those that every board has by hand, or with its own limits.
    others = [each for each in COMPARED if not isinstance(each, Cpsat | Scip | Bitmask | Flow)]
    listed = [*solving.listed, *(Method.of(each, models[0], proves=False) for each in others)]
    counters = [by_dp, by_listing, *(Method.of(each, models[0]) for each in others if each.counts)]
    return Menu(models, solving._replace(listed=listed), Methods(counters, [by_dp]))
