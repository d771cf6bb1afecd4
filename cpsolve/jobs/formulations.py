"""Several whole models of one thing, whose optima are held against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from cpsolve.core.errors import Exit
from cpsolve.core.question import Question
from cpsolve.derive.second_opinion import ROUTES
from cpsolve.jobs.compare import Comparison, choose_methods, compare
from cpsolve.models.bare import Bare
from cpsolve.running.limits import Limits
from cpsolve.solving import whole
from cpsolve.solving.method import Method
from cpsolve.solving.result import Result

# It is the models that are compared, so each runs as it would in its author's hands.
_METHOD = "cpsat:default"


@dataclass(frozen=True, eq=False, repr=False)
class Formulations(Comparison):
    """The results of several models. None is the rules, so where they differ, none is blamed."""

    by_model: Sequence[Comparison] = ()

    @cached_property
    def wrong(self) -> dict[str, str]:
        """Each method that another shows to be wrong about the same model, and how."""
        return {method: how for own in self.by_model for method, how in own.wrong.items()}

    @cached_property
    def differ(self) -> dict[str, list[str]]:
        """Who gives which answer, if the models cannot have the same optimum."""
        standing = [
            own for own in self.results if (own.final or own.shown) and own.method not in self.wrong
        ]
        groups: dict[str, list[str]] = {}
        if any(_contradicts(*pair) for pair in permutations(standing, 2)):
            for own in standing:
                said = own.text if own.final else f"{own.text} or better"
                groups.setdefault(said, []).append(own.method)
        return groups

    @property
    def unlike_goals(self) -> str | None:
        """Why their optima need not be the same, if it is that they seek different things."""
        models = [own.posed.instance.model.data for own in self.results]
        if len({own.has_objective for own in models}) > 1:
            return "One of them has no objective, which counts as 0"
        return (
            "One maximises and another minimises"
            if len({own.sense for own in models}) > 1
            else None
        )

    @property
    def exit_code(self) -> Exit:
        """4 if a method is wrong, 1 if the optima differ, 3 if one is not known, else 0."""
        if any(own.exit_code == Exit.FAULT for own in self.by_model):
            return Exit.FAULT
        if self.differ:
            return Exit.WRONG
        return Exit.OK if all(own.answers for own in self.by_model) else Exit.NO_VERDICT


def contenders(model: str, methods: Sequence[str]) -> list[Method]:
    """The methods that are to run on this model, each under its name."""
    chosen = choose_methods(whole.MENU, Question("min"), methods or [_METHOD])
    return [replace(own, name=f"{model}/{own.name}" if methods else model) for own in chosen]


def told_apart(names: Sequence[str]) -> list[str]:
    """The names, with a number after any that comes more than once.

    >>> told_apart(["model", "flow", "model"])
    ['model 1', 'flow', 'model 3']
    """
    return [f"{own} {at}" if names.count(own) > 1 else own for at, own in enumerate(names, 1)]


def compare_models(models: Sequence[Bare], methods: Sequence[str], limits: Limits) -> Formulations:
    """Solve each. Before two are said to differ, each one's optimum gets a second opinion."""
    names = told_apart([own.remarks.title for own in models])
    named = list(zip(names, map(whole.pose, models), strict=True))
    made = _together([compare(posed, contenders(name, methods), limits) for name, posed in named])
    if not made.differ:
        return made
    others = [route for route in ROUTES if route not in methods]
    checked = []
    for (name, posed), first in zip(named, made.by_model, strict=True):
        again = compare(posed, contenders(name, others), limits).results if others else ()
        fuller = Comparison([*first.results, *(own for own in again if own.final)])
        checked.append(fuller if fuller.agree is False else first)
    return _together(checked)


def _together(by_model: Sequence[Comparison]) -> Formulations:
    return Formulations([result for own in by_model for result in own.results], by_model)


def _contradicts(final: Result, other: Result) -> bool:
    """Whether another's answer rules out this one, which may rest on rounded costs."""
    if not final.final:
        return False
    if final.value is None or other.value is None:
        return final.value != other.value
    gain = final.posed.question.sign * (other.value - final.value)
    return max(gain, -gain if other.final else 0) > final.tolerance + other.tolerance
