"""All of an instance's solutions, counted by their objective or by each decision's value."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from cpsolve.core import display
from cpsolve.core.errors import NoVerdictError, ReachError, RuleError
from cpsolve.core.exact import Number, ratio
from cpsolve.core.figure import Figure
from cpsolve.core.model import Model
from cpsolve.core.reach import require
from cpsolve.core.task import Task
from cpsolve.core.text import decimal
from cpsolve.core.types import Instance, Key
from cpsolve.problems import bare
from cpsolve.problems.derived import derived
from cpsolve.running import serve
from cpsolve.running.asking import ask, kind_for
from cpsolve.running.limits import LimitError, Limits

Value = TypeVar("Value")


class Spectrum(dict[Number, int]):
    """How many solutions have each value of the objective. In a notebook it is a bar chart."""

    notes: tuple[str, ...] = ()

    def _repr_svg_(self) -> str | None:
        return display.as_svg(self)


class Marginals(dict[Key, dict[int, int]]):
    """By decision, how many solutions give it each value. In a notebook it is a heat map."""

    figure: Figure | None = None
    names: Mapping[Key, str] = {}

    def _repr_svg_(self) -> str | None:
        return display.as_svg(self)


class MarginalsInOrder(list[dict[int, int]]):
    """The same as a list, for a bare model, whose decisions have places and no keys."""

    def __init__(self, by_key: Marginals) -> None:
        super().__init__(by_key.values())
        self.by_key = by_key

    def _repr_svg_(self) -> str | None:
        return display.as_svg(self.by_key)


def spectrum(task: Task, board: Instance, limits: Limits, **budget: Any) -> Spectrum:
    """The spectrum of the solutions that the task counts. Raises `NoVerdictError` at a limit."""
    bare.require_exact(board)
    return _asked("spectrum", partial(_spectrum, **budget), task, board, limits)


def marginals(task: Task, board: Instance, limits: Limits, **budget: Any) -> Marginals:
    """The marginals of the solutions that the task counts. Raises `NoVerdictError` at a limit."""
    return _asked("marginals", partial(_marginals, **budget), task, board, limits)


def _asked(
    what: str,
    survey: Callable[[Task, Instance, Model], Value],
    task: Task,
    board: Instance,
    limits: Limits,
) -> Value:
    """The survey of the task's model, made in a worker. Messages call it `what`."""
    bare.require_unweighted(board)
    method = derived("bitmask", task.models[0], task.problem.rules, task.question)
    work = partial(_with_model, survey, task, board, limits.seconds)
    try:
        require(method.skip_reason(board))
        return ask(f"counting the {what}", work, limits, kind_for(method), method.by_user)
    except (ReachError, LimitError) as error:
        raise NoVerdictError(f"no {what} from the derived DP: {error}") from None


def _with_model(
    survey: Callable[[Task, Instance, Model], Value],
    task: Task,
    board: Instance,
    seconds: float | None,
) -> Value:
    """Run in a worker."""
    from cpsolve.derive.reformulate import refuse_stray_choices  # late, as below: for workers only

    model, _ = serve.built_in_worker(task.models[0].load, board, seconds)
    serve.enter("solve")
    model = model.asked(task.question.of(board))
    refuse_stray_choices(model, seconds)
    return survey(task, board, model)


def _spectrum(task: Task, board: Instance, model: Model, **budget: Any) -> Spectrum:
    from cpsolve.derive.dp import Dp

    dp = Dp(model.data, list(model.decisions.values()), scored=True, **budget)
    denominator = model.data.denominator
    found = Spectrum({ratio(value, denominator): ways for value, ways in dp.spectrum().items()})
    question = task.problem.question
    if found and not (model.is_bare or question.counts or question.any_will_do):
        found.notes = _doubts(task, board, model, dp.best()[0])
    return found


def _doubts(task: Task, board: Instance, model: Model, best: Any) -> tuple[str, ...]:
    """A note if the model's objective is not the problem's score.

    Nothing that is counted gets scored, so the model's best solution stands in for them all.
    """
    rules, data = task.problem.rules, model.data
    assert data.objective is not None
    worth = ratio(data.objective.value(best), data.denominator)
    try:
        score = rules.score(board, rules.way_back(board, model, best))
    except RuleError as error:
        return (f"these are the model's solutions, and its best one breaks the rules: {error}",)
    if score == worth:
        return ()
    difference = f"its best solution has {decimal(worth)}, but scores {decimal(score)}"
    return (f"these are values of the model's objective, which is not the score: {difference}",)


def _marginals(task: Task, board: Instance, model: Model, **budget: Any) -> Marginals:
    from cpsolve.derive import figures, wording
    from cpsolve.derive.dp import Dp
    from cpsolve.jobs.figures import figure_of

    optimal, decisions = task.question.optimal_only, model.decisions
    dp = Dp(model.data, list(decisions.values()), optimal, exposed=True, **budget)
    found = Marginals(zip(decisions, dp.marginals(optimal), strict=True))
    found.names = {
        key: wording.expression(model.data, own, None) if model.is_bare else str(key)
        for key, own in decisions.items()
    }
    found.figure = figure_of(task.problem, board, model)[0] or figures.boxes(found.names, "")
    return found
