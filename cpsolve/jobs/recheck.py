"""Before a user's model is blamed for a poor answer, the solver that gave it is suspected."""

from dataclasses import replace
from functools import partial
from typing import Any

from cpsolve.core.errors import CpsolveError, ReachError
from cpsolve.core.types import Chosen, Instance
from cpsolve.running.limits import Limits
from cpsolve.solving.attempt import model_of
from cpsolve.solving.method import Method, ModelLoader
from cpsolve.solving.result import Result
from cpsolve.solving.run import ask_about

_SECONDS, _WORK = 10, 5.0


def recheck_solver(method: Method, result: Result, better: Any, limits: Limits) -> Result:
    """The result, laid at the solver's door if the model itself prefers the better solution."""
    posed, answer = result.posed, result.answer
    rules, board = posed.setting.choices, posed.instance
    if not (rules and method.model and method.by_user and result.final and answer):
        return result
    if not posed.question.better(rules.score(board, better), result.value):
        return result
    chosen = rules.chosen(better)
    objective = answer.in_model.objective if answer.in_model else None
    work = partial(_prefers, method.model, board, chosen, objective)
    try:
        limits, what = replace(limits, seconds=2 * _SECONDS), f"rechecking {method.name}'s solver"
        if not ask_about(posed, method, what, work, limits):
            return result
    except CpsolveError:
        return result
    reason = "the solver missed a better solution that the model allows; the model is not at fault"
    return replace(result, status="error", value=None, reason=reason, at_fault=True, by_user=False)


def _prefers(loader: ModelLoader, board: Instance, chosen: Chosen, objective: int | None) -> bool:
    """Run in a worker. Whether the model allows this solution, and values it above `objective`."""
    from cpsolve.derive.logic.probe import Probe, at_least

    model = model_of(loader, board, _SECONDS)
    probe, data = Probe(model, model.worth_in(chosen), _WORK), model.data
    if data.objective is None:
        return False
    conditions = [probe.exactly(chosen)]
    if objective is not None:
        conditions.append(at_least(data.objective.times(data.sense), data.sense * objective + 1))
    try:
        return probe.find(*conditions, careful=True) is not None
    except ReachError:
        return False
