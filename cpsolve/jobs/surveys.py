"""All of an instance's solutions, counted by their objective or by each decision's value."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from cpsolve.core import display
from cpsolve.core.errors import NoVerdictError, ReachError, RuleError
from cpsolve.core.exact import Number, ratio
from cpsolve.core.figure import Figure
from cpsolve.core.text import decimal
from cpsolve.core.types import Key
from cpsolve.derive import figures
from cpsolve.derive.dp import Dp
from cpsolve.derive.dp.run import MOST_WORK
from cpsolve.engines.bitmask import Bitmask
from cpsolve.models import wording
from cpsolve.models.model import Model
from cpsolve.running import serve
from cpsolve.running.limits import LimitError, Limits
from cpsolve.solving.attempt import model_of, refuse_stray_choices
from cpsolve.solving.method import Method
from cpsolve.solving.posed import Posed
from cpsolve.solving.run import ask_about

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


def spectrum(posed: Posed, limits: Limits, most_states: int = MOST_WORK) -> Spectrum:
    """The spectrum of the solutions that are counted. Raises `NoVerdictError` at a limit."""
    posed.require_exact()
    return _asked("spectrum", partial(_spectrum, posed, most_states), posed, limits)


def marginals(posed: Posed, limits: Limits, most_states: int = MOST_WORK) -> Marginals:
    """The marginals of the solutions that are counted. Raises `NoVerdictError` at a limit."""
    return _asked("marginals", partial(_marginals, posed, most_states), posed, limits)


def _asked(what: str, survey: Callable[[Model], Value], posed: Posed, limits: Limits) -> Value:
    """The survey of the model, made in a worker. Messages call it `what`."""
    posed.require_unweighted()
    work, by_dp = (
        partial(_surveyed, survey, posed, limits.seconds),
        Method.of(Bitmask(), posed.model),
    )
    try:
        return ask_about(posed, by_dp, f"counting the {what}", work, limits)
    except (ReachError, LimitError) as error:
        raise NoVerdictError(f"no {what} from the derived DP: {error}") from None


def _surveyed(survey: Callable[[Model], Value], posed: Posed, seconds: float | None) -> Value:
    """Run in a worker."""
    model = model_of(posed.model, posed.instance, seconds)
    serve.enter("solve")
    model = model.asked(posed.question.of(posed.instance))
    refuse_stray_choices(model)
    return survey(model)


def _spectrum(posed: Posed, most_states: int, model: Model) -> Spectrum:
    dp = Dp(model.data, list(model.decisions.values()), True, most_states)
    denominator = model.data.denominator
    found = Spectrum({ratio(value, denominator): ways for value, ways in dp.spectrum().items()})
    question = posed.setting.question
    if found and not (model.is_bare or question.counts or question.any_will_do):
        found.notes = _doubts(posed, model, dp.best()[0])
    return found


def _doubts(posed: Posed, model: Model, best: Any) -> tuple[str, ...]:
    """A note if the model's objective is not the problem's score.

    Nothing that is counted gets scored, so the model's best solution stands in for them all.
    """
    rules, board, data = posed.rules, posed.instance, model.data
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


def _marginals(posed: Posed, most_states: int, model: Model) -> Marginals:
    optimal, decisions = posed.question.optimal_only, model.decisions
    dp = Dp(model.data, list(decisions.values()), optimal, most_states, exposed=True)
    found = Marginals(zip(decisions, dp.marginals(optimal), strict=True))
    found.names = {
        key: wording.expression(model.data, own, None) if model.is_bare else str(key)
        for key, own in decisions.items()
    }
    found.figure = posed.setting.figure(posed.instance, model)[0] or figures.boxes(found.names, "")
    return found
