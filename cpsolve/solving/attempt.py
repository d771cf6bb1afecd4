"""One method at work on one instance. All of this runs in the worker."""

import time
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import islice
from typing import Any

from cpsolve.core.errors import ReachError
from cpsolve.core.legend import Legend
from cpsolve.core.question import Question
from cpsolve.core.types import Instance
from cpsolve.derive import duals
from cpsolve.derive.prices import of_prices
from cpsolve.engines.engine import Engine
from cpsolve.models import evaluate
from cpsolve.models.answer import Answer, Draws, InModel, Reformulation
from cpsolve.models.builder import Builder
from cpsolve.models.constraints import among, complement
from cpsolve.models.data import BOOLEAN
from cpsolve.models.model import MakeModel, Model
from cpsolve.running import serve
from cpsolve.solvers.parameters import WITHOUT_PRESOLVE
from cpsolve.solving.brute import brute
from cpsolve.solving.method import Brute, ByHand, Method, ModelLoader
from cpsolve.solving.rules import Rules

_CHECKED_AT_ONCE = 256
_COUNTED = "this counts the model's solutions, which were not scored; `audit` holds it to the rules"


def maker_of(loader: ModelLoader) -> MakeModel:
    """The function from an instance to this model of it, with its imports done."""
    return loader.load() if loader.load else lambda whole: whole.model


def model_of(loader: ModelLoader, instance: Instance, seconds: float | None) -> Model:
    """The instance's model, built within these seconds."""
    with serve.importing(seconds):
        make = maker_of(loader)
    with serve.building(seconds):
        return make(instance)


def _loaded(method: Method) -> Callable[..., Any]:
    """The method's hand-written function, or else what builds its model; with all imports done."""
    if isinstance(method.engine, ByHand):
        return method.engine.function.load()
    if isinstance(method.engine, Engine):
        for library in method.engine.libraries:
            import_module(library)
    assert method.model is not None
    return maker_of(method.model)


class Attempt:
    """An instance in one method's form.

    Answers stay in the engine's terms, as values of the model's variables, until `way_back`.
    """

    def __init__(
        self,
        method: Method,
        instance: Instance,
        question: Question,
        rules: Rules,
        seconds: float | None,
    ) -> None:
        """Do the imports, and then build within these seconds."""
        self.method, self.instance, self.rules = method, instance, rules
        self.question = question.of(instance)
        with serve.importing(seconds):
            build = _loaded(method)
        with serve.building(seconds):
            self.start = time.perf_counter()
            self.form = self._prepared(build)
        self.model = self.form.model

    def _prepared(self, build: Callable[..., Any]) -> Reformulation:
        engine, instance, question = self.method.engine, self.instance, self.question
        if isinstance(engine, ByHand):
            form: Reformulation = build(instance, question) if question.counts else build(instance)
            return form
        if isinstance(engine, Brute):
            return brute(build, self.rules, question, engine.most, instance)
        if question.counts and not engine.counts:
            raise ReachError("it finds one best solution, and does not count")
        model = build(instance).asked(question)
        return engine.prepare(model, question)._replace(model=model)

    def solve(self, seconds: float | None) -> Answer:
        """The engine's answer, not yet checked."""
        if self.model and self.question.counts:
            refuse_stray_choices(self.model)
        return self.form.solve(seconds)

    def checked(self, answer: Answer, seconds: float | None) -> Answer:
        """The answer held to the model, with a certificate if one is wanted and found."""
        if self.model is None:
            return answer
        self.form.vet(answer)
        answer = self._held_to(self.model, answer)
        is_rounded = self.model.is_bare and self.instance.remarks.rounding
        if is_rounded and answer.solution is not None:  # a proof would be of other costs
            return answer._replace(certificate=None)
        if self.method.proves and (answer.is_decided or not self.method.is_brief):
            return duals.proved(self.model, answer, seconds)
        return duals.checked(self.model, answer)

    def second_opinions(self, answer: Answer) -> Iterator[Answer]:
        """The answer as each other route leaves it."""
        engine = self.method.engine
        if self.method.runs_program:
            yield from self.form.reconsider(answer)
        if self.model is None or not isinstance(engine, Engine):
            return
        if self.question.counts:
            yield from self.form.reconsider(answer)
        elif answer.is_decided and self.model.data.objective is not None:
            from cpsolve.derive import second_opinion  # late: it imports CP-SAT

            presolves = (engine.parameters_for(self.question) or {}).get("cp_model_presolve", True)
            own = engine.name if presolves else WITHOUT_PRESOLVE
            routes = [route for route in second_opinion.ROUTES if route != own]
            yield from second_opinion.of_best(self.model, answer, routes, self.form.stronger)

    def solutions(self, optimal: bool) -> Iterator[Answer]:
        """Each solution, or each optimal one, held to the model."""
        found, model = self.form.solutions(optimal), self.model
        return found if model is None else (self._held_to(model, answer) for answer in found)

    def sample(self, optimal: bool, draws: Draws) -> Iterator[Answer]:
        """Some of those, drawn at random, and held to the model many at a time."""
        assert self.model is not None
        drawn = self.form.sample(optimal, draws)
        while batch := list(islice(drawn, _CHECKED_AT_ONCE)):
            self.model.check_all([answer.solution for answer in batch], "the DP")
            yield from batch

    def legend(self, answer: Answer | None) -> Legend:
        """What each part of the form stands for, with any prices of the model's constraints."""
        made, model = self.form.legend(answer), self.model
        if model and made.example:
            made = made._replace(example=self.way_back(self._held_to(model, made.example)))
        if model and answer and answer.certificate and not self.method.lift:
            return made._replace(groups=[*made.groups, *of_prices(model, answer.certificate)])
        return made

    def way_back(self, answer: Answer) -> Answer:
        """The answer in the instance's own terms, for the rules to judge."""
        model, values = self.model, answer.solution
        if model is None:
            return answer
        if answer.certificate is not None:
            answer = self._with_own_certificate(model, answer, answer.certificate)
        if values is None:
            return answer
        worth = None if model.data.objective is None else model.data.objective.value(values)
        return answer._replace(
            solution=self.rules.way_back(self.instance, model, values),
            in_model=InModel(values, worth, model.data.denominator),
        )

    def _with_own_certificate(self, model: Model, answer: Answer, prices: Any) -> Answer:
        if model.is_bare:  # which is its own rules
            return answer._replace(certificate=duals.with_lines(model, prices))
        if self.method.lift:
            return answer._replace(certificate=self.method.lift(model, prices))
        whole = {**prices, "assignment": answer.solution}
        return answer._replace(certificate=whole, proved_for="model")

    def _held_to(self, model: Model, answer: Answer) -> Answer:
        """The answer with its notes and a bound. Raises if its values break the model."""
        data = model.data
        notes = [*model.notes, *answer.notes, *evaluate.doubts(data)]
        if self.question.counts and model.decisions and not (model.reasons or model.is_bare):
            notes.append(_COUNTED)
        answer = answer._replace(notes=notes)
        if answer.solution is None:
            return answer
        model.check(answer.solution, "the solver")
        if not data.has_objective:
            answer = answer._replace(confirmed_by="solution")
        if answer.search.bound is None and data.objective and not answer.finished:
            least, most = data.objective.span(data.domains)
            return answer.with_bound(most if data.sense > 0 else least)
        return answer


def refuse_stray_choices(model: Model, work: float | None = None) -> None:
    """Raise `ModelError` if some solution makes a choice worth other than 0 or 1.

    A count looks at no solution, so only a search can tell.
    """
    if model.is_bare or model.integers:
        return
    spans = ((choice, choice.span(model.data.domains)) for choice in model.decisions.values())
    if suspects := [choice for choice, (least, most) in spans if least < 0 or most > 1]:
        from cpsolve.derive.logic import oracle  # late: it imports CP-SAT

        builder = Builder(model.data.domains, model.data.constraints)
        builder.require_any([among(choice, complement(BOOLEAN))] for choice in suspects)
        if values := oracle.Query(builder.domains, builder.constraints).solve(work=work).solution:
            model.chosen(values)
