"""What a model's variables and constraints stand for, whatever they are called."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from cpsolve.core.errors import ReachError
from cpsolve.core.exact import ratio
from cpsolve.core.legend import MOST_LINKED, Group, Legend, Part, group
from cpsolve.core.question import Question
from cpsolve.core.text import decimal, listing
from cpsolve.models import wording
from cpsolve.models.answer import Answer
from cpsolve.models.constraint_labels import ConstraintLabels
from cpsolve.models.data import BOOLEAN, Constraint, Values
from cpsolve.models.families import family, folded
from cpsolve.models.model import Model

NO_VALUE = "always 0, as there is no objective: a state only has to be reached"
_MOST_FAMILIES, _MOST_LINES = 40, 400


class Links:
    """The choices that each variable and constraint is about."""

    def __init__(self, model: Model) -> None:
        self.data = model.data
        self.direct: defaultdict[int, dict[Any, None]] = defaultdict(dict)
        for key, output in model.decisions.items():
            for _, variable in output.terms:
                if not wording.is_constant(self.data, variable):
                    self.direct[variable][key] = None

    @cached_property
    def _all(self) -> dict[int, dict[Any, None]]:
        """The choices of every variable, auxiliaries included.

        An auxiliary takes after the constraints that tie it to variables linked before it.
        """
        linked, mentions = dict(self.direct), defaultdict(list)
        for constraint in self.data.constraints if linked else ():
            for variable in constraint.variables:
                if variable not in linked and not wording.is_constant(self.data, variable):
                    mentions[variable].append(constraint)
        for _ in range(3):  # one that is declared before those it depends on waits for them
            for variable in sorted(mentions.keys() - linked.keys()):
                keys = [
                    key for constraint in mentions[variable] for key in _about(constraint, linked)
                ]
                if keys:
                    linked[variable] = dict.fromkeys(keys[: 8 * MOST_LINKED])
        return linked

    def of_variable(self, variable: int) -> list[Any]:
        """The keys of the choices that a variable is about, or the first few hundred."""
        return list(self.direct.get(variable) or self._all.get(variable) or ())[:MOST_LINKED]

    def of_constraint(self, constraint: Constraint) -> list[Any]:
        """The keys of the choices that a constraint is about."""
        return _about(constraint, self._all)


def _about(constraint: Constraint, linked: dict[int, dict[Any, None]]) -> list[Any]:
    """The choices of a constraint's variables, as far as those are `linked`."""
    spans = [linked[variable] for variable in constraint.variables if variable in linked]
    # An exact cover's row is about the one cell that all its variables share.
    if spans and (constraint.kind == "exactly_one" or constraint.data == ((1, 1),)):
        shared = [key for key in spans[0] if all(key in span for span in spans)]
        if shared:
            return shared
    return list(dict.fromkeys(key for span in spans for key in span))[:MOST_LINKED]


def grouped(names: Sequence[str], most: int = _MOST_FAMILIES) -> dict[str, list[int]]:
    """The indices of each name; where there are too many to read, the rest are pooled."""
    families: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        known = name in families or len(families) < most
        families.setdefault(name if known else "others", []).append(index)
    return families


def goal(model: Model, question: Question, most: int | None = wording.MOST_TERMS) -> str:
    """What the question asks of the model, in words, with at `most` so many terms of a sum."""
    if not question.counts:
        return wording.objective(model.data, most)
    if question.optimal_only:
        return f"find {question}; to be optimal is to {wording.objective(model.data, most)}"
    return f"find {question}"


def way_back(model: Model, question: Question) -> str:
    """How the model's values become the problem's solution, in words."""
    if question.counts:
        return "assignments with the same choices are one solution"
    has_choices = model.decisions and not model.is_bare
    usual = "the solution is the choices that are true"
    return model.reasons.get("solution", usual if has_choices else "the solution is the values")


def of_answer(model: Model, question: Question, answer: Answer | None) -> Legend:
    """The model's variables and constraints by family.

    If the answer has a solution, its true variables and tight constraints are marked.
    """
    values = answer.solution if answer else None
    data, links, labels = model.data, Links(model), ConstraintLabels(model.data)
    terms = data.objective.terms if data.objective else ()
    worth = {index: ratio(weight, data.denominator) for weight, index in terms}
    is_weighted = any(weight != 1 for weight in worth.values())
    is_constant = partial(wording.is_constant, data)
    tight = _tight_constraints(model, values) if values else set()

    def variable(index: int) -> Part:
        name, domain = data.variable_name(index), data.domains[index]
        text = name
        if domain != BOOLEAN:
            text += f" = {values[index]}" if values else f" in {domain[0][0]}..{domain[-1][1]}"
        if is_weighted and index in worth:
            text += f" (worth {decimal(worth[index])})"
        true = bool(values and values[index]) and domain == BOOLEAN
        return Part(name, text, links.of_variable(index), true)

    def constraint(title: str, index: int) -> Part:
        own = data.constraints[index]
        label = labels.of(index)
        named = "" if label == title else f"{label.removeprefix(f'{title} ')}: "
        text = named + wording.constraint(data, own)
        return Part(
            label,
            text,
            links.of_constraint(own),
            index in tight,
            uses=[data.variable_name(v) for v in own.variables[:200] if not is_constant(v)],
            origin=str(own.origin or ""),
            in_full=named + wording.constraint(data, own, None) if "…" in text else "",
        )

    def role(index: int) -> str:
        if model.is_bare:
            return "variables"
        return "choices" if index in links.direct else "auxiliaries"

    groups = []
    shown = [index for index in range(len(data.names)) if not is_constant(index)]
    for name, places in grouped([family(data.names[v]) or role(v) for v in shown]).items():
        own = [shown[place] for place in places]
        reason = model.reasons.get(name) or f"{listing(sorted(set(map(role, own))))} of the model"
        if not data.names[own[0]]:
            reason += "; one that has no name is called v and its index"
        groups.append(group("variable", name, reason, own, variable, "true"))
    for name, reason, own in _constraint_groups(model):
        groups.append(
            group("constraint", name, reason, own, partial(constraint, name), "met exactly")
        )
    return of_groups(groups, model, question)


def of_groups(groups: Sequence[Group], model: Model, question: Question) -> Legend:
    """The legend that has these groups, and the model's own goal and way back."""
    back, in_full = way_back(model, question), goal(model, question, None)
    return Legend(groups, goal(model, question), back, objective_in_full=in_full)


def _constraint_groups(model: Model) -> Iterator[tuple[str, str, list[int]]]:
    """Constraints by the line that made them, or else by family, each group with its reason."""
    constraints = model.data.constraints
    lines = {str(each.origin): each.origin.text for each in constraints if each.origin}
    families = zip(constraints, folded([each.name for each in constraints]), strict=True)
    titles = [str(each.origin or title or each.kind) for each, title in families]
    for title, own in grouped(titles, _MOST_LINES if lines else _MOST_FAMILIES).items():
        kinds = listing(sorted({constraints[index].kind for index in own}))
        yield title, model.reasons.get(title) or lines.get(title) or f"of the kind {kinds}", own


def _tight_constraints(model: Model, values: Values) -> set[int]:
    """The constraints with a row that has no slack; none if the model has no linear form."""
    try:
        rows = model.linear.rows
    except ReachError:
        return set()
    # A row may use variables that the linear form added, and which have no values here.
    return {
        row.source
        for row in rows
        if all(variable < len(values) for _, variable in row.terms) and not row.slack(values)
    }
