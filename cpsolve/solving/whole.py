"""A whole model, posed: a script, a model file or a `CpModel`, which is its own rules."""

from dataclasses import replace

from cpsolve.core.errors import InputError
from cpsolve.core.figure import Figure
from cpsolve.core.question import Question
from cpsolve.core.text import plural, shorten
from cpsolve.derive.figures import suggested
from cpsolve.models import rounding
from cpsolve.models.bare import Bare
from cpsolve.models.data import Sum
from cpsolve.models.model import Model
from cpsolve.solving.menu import menu_of
from cpsolve.solving.method import ModelLoader
from cpsolve.solving.model_rules import ModelRules
from cpsolve.solving.posed import Posed, Setting, ties_are_unknown

STATEMENT = "Its rules are its own constraints, and its score is its objective."
# By default CP-SAT lists only briefly, since a whole model's solutions may be endless.
MENU = menu_of(ModelLoader("model", "the model"), listing_seconds=5.0)
_MOST_SHOWN = 40


def question_of(whole: Bare, counts: bool = False) -> Question:
    """What the model itself asks, which is its best solution; or else how many it has."""
    best = Question("max" if whole.model.data.sense > 0 else "min")
    return best.counting(None, False, None) if counts else best


def pose(whole: Bare, question: Question | None = None) -> Posed:
    """The model with its own question, or another. Raises `InputError` if it cannot answer that."""
    own = question_of(whole)
    whole = _fit_for(whole, question or own)
    setting = Setting(STATEMENT, _size_in_words, _figure, own)
    remarks = whole.remarks
    return Posed(remarks.title, whole, question or own, ModelRules(), MENU, setting, remarks)


def _figure(whole: Bare, model: Model) -> tuple[Figure | None, list[str]]:
    return suggested(model), []


def _size_in_words(whole: Bare) -> str:
    data = whole.model.data
    return f"{plural(len(data.domains), 'variable')}, {plural(len(data.constraints), 'constraint')}"


def _fit_for(instance: Bare, question: Question) -> Bare:
    data = instance.model.data
    if question.uses_scores:
        _require_objective_as_written(instance, needs_value=not question.counts)
    if not question.counts:
        return rounding.rounded(instance) if rounding.is_due(instance) else instance
    if instance.remarks.inexact:
        if question.optimal_only:
            raise InputError(ties_are_unknown(instance.remarks))
        without = data._replace(objective=Sum(), denominator=1)  # a count of all does without it
        return replace(instance, model=replace(instance.model, data=without))
    return instance


def loose_variables(posed: Posed) -> str | None:
    """Words for a script's variables that are in no constraint, and so multiply its count."""
    if not posed.remarks.sources:  # in a file that is meant
        return None
    instance: Bare = posed.instance
    data = instance.model.data
    used = {variable for constraint in data.constraints for variable in constraint.variables}
    loose = [
        variable
        for decision in instance.model.decisions.values()
        for _, variable in decision.terms
        if variable not in used and data.domains[variable][0][0] < data.domains[variable][-1][1]
    ]
    if not loose:
        return None
    names = shorten(", ".join(map(data.variable_name, loose[:_MOST_SHOWN])), 100)
    verb = "is" if len(loose) == 1 else "are"
    return (
        f"{plural(len(loose), 'variable')} {verb} in no constraint ({names}), and every value "
        "there counts as another solution; --over picks the variables to count over"
    )


def _require_objective_as_written(instance: Bare, needs_value: bool) -> None:
    data = instance.model.data
    if data.rounded == "coefficient":
        raise InputError(
            "the objective is in floats, and a coefficient is 2^53 or more, so it may have been "
            "rounded; write every coefficient as an int"
        )
    if data.rounded == "constant" and needs_value:
        raise InputError(
            "the objective's constant is 2^53 or more, and CP-SAT keeps it in a double, so it may "
            "have been rounded; leave the constant out, and note that each `c * ~x` adds c to it"
        )
