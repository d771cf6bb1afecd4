"""From an instance to its model, through an engine, and back to a solution."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from cpsolve.core import evaluate
from cpsolve.core.legend import Legend
from cpsolve.core.method import Answer, Draws, InModel, Reformulation
from cpsolve.core.model import MakeModel, Model
from cpsolve.core.problem import Rules
from cpsolve.core.question import Question
from cpsolve.core.types import Certificate, Instance
from cpsolve.derive import duals
from cpsolve.derive.assignment import Assignment
from cpsolve.derive.legend import of_prices
from cpsolve.engines.parameters import TUNED, Parameters

Engine = Callable[[Any, Question], Reformulation]  # whose solutions are the variables' values
_CHECKED_AT_ONCE = 256
_COUNTED = "this counts the model's solutions, which were not scored; `audit` holds it to the rules"


class Proving(NamedTuple):
    """Whether to look for a certificate, and how to make it one about the rules, if it can be."""

    wanted: bool = True
    lift: Callable[[Model, Certificate], Certificate] | None = None


def reformulate(
    engine: Engine,
    make: MakeModel,
    rules: Rules,
    question: Question,
    proving: Proving,
    instance: Instance,
) -> Reformulation:
    """The instance's model as the engine takes it, with answers in the problem's own terms."""
    question = question.of(instance)
    model = make(instance).asked(question)
    inner = engine(model, question)
    way = _WayBack(inner, model, rules, question, proving, instance)
    return Reformulation(
        inner.size,
        way.solve,
        way.legend,
        model,
        way.confirm,
        way.solutions,
        way.sample,
        way.reconsider,
    )


class _WayBack(NamedTuple):
    """Turns an engine's answers, whose solutions are the variables' values, into the problem's."""

    inner: Reformulation  # the engine's
    model: Model
    rules: Rules
    question: Question
    proving: Proving
    instance: Instance

    def solve(self, seconds: float | None) -> Answer:
        """The engine's answer, not yet checked."""
        if self.question.counts:  # no solution will be looked at, so nothing else would notice
            refuse_stray_choices(self.model, seconds)
        return self._for_problem(self.inner.solve(seconds))

    def confirm(self, answer: Answer, seconds: float | None) -> Answer:
        """The answer checked against the model, with a certificate if one is wanted and found."""
        model, proving = self.model, self.proving
        raw = self._checked(self.inner.confirm(_for_engine(answer), seconds))
        raw = duals.proved(model, raw, seconds) if proving.wanted else duals.checked(model, raw)
        if raw.certificate is None:
            return self._for_problem(raw)
        if model.is_bare:  # which is its own rules
            return self._for_problem(
                raw._replace(certificate=duals.with_lines(model, raw.certificate))
            )
        if proving.lift:
            return self._for_problem(raw._replace(certificate=proving.lift(model, raw.certificate)))
        whole = {**raw.certificate, "assignment": raw.solution}
        return self._for_problem(raw._replace(certificate=whole, proved_for="model"))

    def reconsider(self, answer: Answer, engine: str) -> Iterator[Answer]:
        """The answer as each second opinion leaves it. `engine` gave it, and so has had its say."""
        if self.question.counts:
            yield from self.inner.reconsider(answer, engine)
        elif answer.is_decided and self.model.data.objective is not None:
            from cpsolve.derive import second_opinion  # late: a count by the DP needs no CP-SAT

            routes = [route for route in second_opinion.ROUTES if route != engine]
            opinions = second_opinion.of_best(self.model, _for_engine(answer), routes)
            yield from map(self._for_problem, opinions)

    def solutions(self, optimal: bool) -> Iterator[Answer]:
        """Each solution, or each optimal one, checked against the model."""
        return (self._for_problem(self._checked(raw)) for raw in self.inner.solutions(optimal))

    def sample(self, optimal: bool, draws: Draws) -> Iterator[Answer]:
        """Some of those, drawn at random, and checked against the model many at a time."""
        drawn = self.inner.sample(optimal, draws)
        while batch := list(islice(drawn, _CHECKED_AT_ONCE)):
            self.model.check_all([raw.solution for raw in batch], "the DP")
            yield from map(self._for_problem, batch)

    def legend(self, answer: Answer | None) -> Legend:
        """The engine's legend, with the prices of a certificate that is about the model."""
        made = self.inner.legend(answer and _for_engine(answer))
        if made.example:
            made = made._replace(example=self._for_problem(self._checked(made.example)))
        if answer and answer.certificate and not self.proving.lift:
            return made._replace(groups=[*made.groups, *of_prices(self.model, answer.certificate)])
        return made

    def _for_problem(self, raw: Answer) -> Answer:
        """An engine's answer, with the problem's solution in place of the variables' values."""
        values, objective = raw.solution, self.model.data.objective
        if values is None:
            return raw
        worth = None if objective is None else objective.value(values)
        in_model = InModel(Assignment(values, values), worth, self.model.data.denominator)
        solution = self.rules.way_back(self.instance, self.model, values)
        return raw._replace(solution=solution, in_model=in_model)

    def _checked(self, raw: Answer) -> Answer:
        """An engine's answer with its notes and a bound. Raises if its values break the model."""
        model, data = self.model, self.model.data
        notes = [*model.notes, *raw.notes, *evaluate.doubts(data)]
        if self.question.counts and model.decisions and not (model.reasons or model.is_bare):
            notes.append(_COUNTED)
        raw = raw._replace(notes=notes)
        if raw.solution is None:
            return raw
        model.check(raw.solution, "the solver")
        if not data.has_objective:
            raw = raw._replace(confirmed_by="solution")
        if raw.search.bound is None and data.objective and not raw.finished:
            least, most = data.objective.span(data.domains)
            return raw.with_bound(most if data.sense > 0 else least)
        return raw


def _for_engine(answer: Answer) -> Answer:
    """The inverse of `_WayBack._for_problem`."""
    return answer._replace(solution=list(answer.in_model.values)) if answer.in_model else answer


def refuse_stray_choices(
    model: Model, seconds: float | None, parameters: Parameters = TUNED
) -> None:
    """Raise `ModelError` if some solution makes a choice worth other than 0 or 1.

    Where no solution is looked at, only a search can tell.
    """
    # Our own plain models have a boolean for each.
    if model.is_bare or model.integers or model.original is None:
        return
    spans = ((choice, choice.span(model.data.domains)) for choice in model.decisions.values())
    suspects = [choice for choice, (least, most) in spans if least < 0 or most > 1]
    if not suspects:
        return
    from ortools.sat.python.cp_model import Domain  # late: the DP does without CP-SAT

    from cpsolve.engines import proto, rewriting

    rewritten = rewriting.for_cpsat(model)
    cp, stray = rewritten.cp.clone(), Domain(0, 1).complement()
    cp.clear_objective()
    proto.add_one_of(cp, ((choice, stray) for choice in suspects))
    if values := rewritten._replace(cp=cp).solve(seconds, parameters).solution:
        model.chosen(values)
