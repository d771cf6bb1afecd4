"""Which methods an instance has, which are its defaults, and what their names mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cpsolve.core.errors import InputError
from cpsolve.core.question import Question
from cpsolve.core.text import listing, quoted
from cpsolve.engines import ENGINES
from cpsolve.engines.bitmask import Bitmask
from cpsolve.engines.cpsat import Cpsat
from cpsolve.solvers import parameters
from cpsolve.solving.method import Brute, Method, ModelLoader

BRIEF_DP = Bitmask(most_states=3_000_000)
ON_REQUEST = [name for name, engine in ENGINES.items() if engine.use == "on request"]
_COMPARED = [engine for engine in ENGINES.values() if engine.use == "always"]


class Methods(NamedTuple):
    """The methods for one kind of question."""

    listed: Sequence[Method]  # all that `compare` runs
    defaults: Sequence[Method]  # to try in turn when none is named
    references: Sequence[Method] = ()  # in place of those, for an answer to judge others by


@dataclass(frozen=True, eq=False)
class Menu:
    """The models and the methods that can be asked for. It is the same for every instance."""

    models: Sequence[ModelLoader]  # the first is the one to start from
    solving: Methods
    counting: Methods
    oracle: Method | None = None  # solves small inputs by the rules, to check a model of a user's
    replaced: "Menu | None" = None  # the problem's own, if a user's model has taken its place

    def of(self, question: Question) -> Methods:
        """Those for this question."""
        return self.counting if question.counts else self.solving

    def named(self, question: Question, name: str) -> Method:
        """One of its methods, or MODEL/ENGINE for any of its models; then any :PARAMETERS."""
        name, known = str(name), {method.name: method for method in self.of(question).listed}
        if name in known:
            return known[name]
        plain, colon, given = name.partition(":")
        if colon:
            method = self.named(question, plain)
            if not isinstance(method.engine, Cpsat):
                raise InputError(f"only CP-SAT takes parameters, and {plain} does not run on it")
            engine = replace(method.engine, parameters=parameters.parsed(given))
            return replace(method, name=name, engine=engine, users_parameters=True)
        model_name, _, engine_name = name.rpartition("/")
        models = [model for model in self.models if model.name == model_name]
        if name == "brute" or (name in ENGINES and ENGINES[name].use != "always"):
            models = list(self.models)  # a list may lack these, but no model does
        if models and (engine_name == "brute" or engine_name in ENGINES):
            return Method(name, ENGINES.get(engine_name, Brute()), models[0])
        choices = listing([*known, *ON_REQUEST])
        raise InputError(f"there is no method {quoted(name)}; there are {choices}")

    def served(self, question: Question, name: str | None) -> Question:
        """The question that this method answers: a count's problem has some that only optimise."""
        if name is None:
            return question
        try:
            self.named(question, name)
        except InputError:
            self.named(question.optimising(), name)
            return question.optimising()
        return question

    def in_place(self, model: ModelLoader) -> "Menu":
        """The menu of a user's model, whose methods take the place of these."""
        own = menu_of(model)
        counting = own.counting._replace(listed=own.solving.listed)
        return replace(own, models=[model, *self.models], counting=counting, replaced=self)

    def beside(self, models: Iterable[ModelLoader]) -> Self:
        """The menu with users' models run beside its methods, each under a free name."""
        menu = self
        for model in {(model.name, model.digest): model for model in models}.values():
            methods = (*menu.solving.listed, *menu.counting.listed)
            taken = {each.name for each in methods} | {each.name for each in menu.models}
            numbered = (f"{model.name}-{number}" for number in range(2, len(taken) + 3))
            name = next(free for free in (model.name, *numbered) if free not in taken)
            menu = menu._with(model._replace(name=name))
        return menu

    def _with(self, model: ModelLoader) -> Self:
        """On CP-SAT, a user's model goes by its own name."""
        names = {name: f"{model.name}/{name}" for name in ENGINES} | {Cpsat.name: model.name}
        solvers = [Method.of(engine, model, names[engine.name]) for engine in _COMPARED]
        counters = [method for method in solvers if getattr(method.engine, "counts", False)]
        return replace(
            self,
            models=[*self.models, model],
            solving=self.solving._replace(listed=[*self.solving.listed, *solvers]),
            counting=self.counting._replace(listed=[*self.counting.listed, *counters]),
        )


def menu_of(model: ModelLoader, listing_seconds: float | None = None) -> Menu:
    """What follows from any model: each engine on it, and brute force by the rules.

    A count goes to the DP, and failing that, CP-SAT lists the solutions for `listing_seconds`.
    """
    brute, by_dp = Method("brute", Brute(), model), Method.of(Bitmask(), model)
    solvers = [Method.of(engine, model) for engine in _COMPARED]
    counters = [
        Method.of(each, model) for each in _COMPARED if each.counts and each != by_dp.engine
    ]
    search, _, unpresolved, _ = defaults = past_cpsats_faults(model)
    listers = (replace(method, turn=listing_seconds) for method in (search, unpresolved))
    return Menu(
        [model],
        Methods([*solvers, brute], defaults),
        Methods([by_dp, *counters, brute], [by_dp, *listers]),
    )


def past_cpsats_faults(model: ModelLoader, proves: bool = True) -> list[Method]:
    """CP-SAT, and then what to try if it declines, hangs or aborts."""
    plain = Method.of(Cpsat(parameters.NO_PRESOLVE), model, parameters.WITHOUT_PRESOLVE, proves)
    return [
        Method.of(Cpsat(is_watched=True), model, proves=proves),
        Method.of(BRIEF_DP, model, proves=proves),
        replace(plain, is_last_resort=True),
        Method.of(Bitmask(), model, proves=proves),
    ]
