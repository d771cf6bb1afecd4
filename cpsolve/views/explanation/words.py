"""What the terminal and the page both say of an explanation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_CEILING, Context
from typing import Any

from cpsolve.core.legend import Step
from cpsolve.core.picture import Picture
from cpsolve.core.text import listing, shorten
from cpsolve.jobs.explain import Explanation, Formulation
from cpsolve.models.data import BOOLEAN
from cpsolve.models.families import family
from cpsolve.solving.result import Result
from cpsolve.views.figure_svg import TRUE, Marks
from cpsolve.views.terminal import answer, sentence

HEADINGS = {
    "bit": "Bits",
    "state": "States",
    "variable": "Variables",
    "constraint": "Constraints",
    "vertex": "Vertices",
    "edge": "Edges",
    "price": "Prices",
}
UNPROVED = "Time ran out, so a better solution may exist. A longer --time-limit may settle it."
NO_STATE = "no state is left, so there is no solution"
LP_BOUND = "An LP bound lets the booleans be fractions; the nearer the answer, the better."
# A message gives a constraint's index and kind. Beside the model's own listing, its name will do.
_NAMED_CONSTRAINT = re.compile(r"constraint \d+ '([^']+)' \((\w+)\)")
_KINDS = {"bool_or": "clause", "bool_xor": "parity", "linear": "sum", "all_diff": "all-different"}


def size(explanation: Explanation) -> str:
    """How large the instance is, in the problem's own nouns if it has any."""
    reference, figure = explanation.reference, explanation.figure
    if figure and not reference.posed.is_whole_model:
        return figure.size
    return reference.posed.size


def verdict(explanation: Explanation) -> str | None:
    """That a user's model is wrong on this input, and how; None if nothing shows that."""
    reference, invalid, right = explanation.reference, explanation.invalid, explanation.right
    if invalid:
        fault = str(invalid.reason)
    elif right:
        fault = f"it gives {answer(reference)}"
    else:
        return None
    if right:
        fault += f"{'. The' if invalid else ', but the'} answer is {answer(right)}, {right.grounds}"
    model = reference.posed.model
    who = model.file or f"The model of {model.name}"
    return f"{who} is wrong on this input: {fault}. `cpsolve audit` finds the cause."


def standing(explanation: Explanation, result: Result) -> str:
    """What a solution that is shown amounts to, and whose it is."""
    if result.at_fault:
        return "not valid, but the model allows it"
    if explanation.reference.posed.question.counts:
        return "one of the solutions that are counted"
    if explanation.right:
        return f"the model's best, by {result.method}; the answer is {answer(explanation.right)}"
    return f"{result.status}, by {result.method}"


def picture(result: Result) -> Picture | None:
    """A result's solution to draw, even if the rules refuse it."""
    if result.at_fault and result.answer:
        return result.posed.rules.picture(result.posed.instance, result.answer.solution, None)
    return result.picture()


def marks(result: Result) -> Marks:
    """By key, the choices that a result's solution makes, or the values that it gives them."""
    if result.answer is None or (solution := result.answer.solution) is None:
        return {}
    if rules := result.posed.setting.choices:
        chosen: Any = rules.chosen(solution)
        if rules.integers:
            return {key: str(value) for key, value in chosen}
        return dict.fromkeys(chosen, TRUE)
    model, found = result.posed.instance.model, {}
    for key, decision in model.decisions.items():
        if any(model.data.domains[variable] != BOOLEAN for _, variable in decision.terms):
            found[key] = str(decision.value(solution))
        elif decision.value(solution):
            found[key] = TRUE
    return found


def families_drawn(explanation: Explanation) -> str:
    """Which families of a whole model's decisions its figure has, unless there is only that one."""
    posed, figure = explanation.reference.posed, explanation.figure
    if not (figure and posed.is_whole_model):
        return ""
    model, drawn, left_out = posed.instance.model, dict[str, None](), dict[str, None]()
    for key, own in model.decisions.items():
        if own.variable is not None and (name := model.data.names[own.variable]):
            (drawn if key in figure.covers else left_out)[family(name) or name] = None
    said = f"The picture has {shorten(listing(drawn), 80)}"
    if left_out:
        return f"{said}, and not {shorten(listing(left_out, 'or'), 80)}." if drawn else ""
    return f"{said}." if len(drawn) > 1 else ""


def refusals(formulations: Sequence[Formulation]) -> list[str]:
    """Each reason why a method has less to show, once, after all the methods that it holds for."""
    by_cause = defaultdict[str, list[Formulation]](list)
    for formulation in formulations:
        if formulation.refusal:
            by_cause[formulation.refusal].append(formulation)
    return [
        f"{_lacking(own)}: {_NAMED_CONSTRAINT.sub(_by_name, cause)}."
        for cause, own in by_cause.items()
    ]


def _lacking(formulations: Sequence[Formulation]) -> str:
    unbounded = [own for own in formulations if str(own.reason).startswith("no LP bound")]
    unanswered = [own.method.name for own in formulations if own not in unbounded]
    if not unanswered:
        return "There is no LP bound"
    return f"No answer from {listing(unanswered, 'or')}" + (
        ", and no LP bound" if unbounded else ""
    )


def _by_name(found: re.Match[str]) -> str:
    return f"the {_KINDS.get(found[2], found[2].replace('_', '-'))} `{found[1]}`"


def bound(value: float | None) -> str:
    """An LP bound, to no more digits than a double deserves."""
    if value is None:
        return ""
    if abs(value) < 1e9:
        rounded = round(value, 2) + 0  # adding zero turns −0.0 into 0.0
        places = 2 if value < 1e6 else 0
        return f"{rounded:.{places}f}".removesuffix(".00")
    return f"≈{Context(6, ROUND_CEILING).create_decimal(value):e}"  # upwards: it is an upper bound


def grounds(result: Result) -> str:
    """Why nothing does better, where the board shows no proof."""
    said = f"There is no certificate: this rests on the search by {result.method}."
    if result.certificate:
        priced = len(result.certificate["rows"]) + len(result.certificate["cliques"])
        said = (
            f"Checked prices on {priced:,} of the model's rows and cliques, with what the "
            "variables' bounds bring, add up to this bound."
        )
    if result.model:
        said += " That speaks for the model alone; `audit` holds it to the rules."
    return said


def binary(step: Step, mask: int) -> str:
    """A mask that is all plain bits, with bit 0 on the right."""
    return "".join(own.value for own in reversed(step.state(mask).fields))


def structure(explanation: Explanation) -> list[str]:
    """What kind of problem it is, and what its model says without saying so."""
    finding, overview = explanation.finding, explanation.overview
    said = [finding.text] if finding else []
    said += (f"this is {title}" for title in overview.titles)
    said += overview.hidden
    if overview.hidden:
        said.append("`cpsolve improve` tells whether it is quicker for saying so")
    return list(map(sentence, said))
