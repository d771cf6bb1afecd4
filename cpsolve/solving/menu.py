"""Which methods an instance has, which are its defaults, and what their names mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cpsolve.core.errors import InputError
from cpsolve.core.question import Question
from cpsolve.core.reach import at_most
from cpsolve.core.text import listing, quoted
from cpsolve.core.types import Instance
from cpsolve.derive.dp.run import BRIEF_STATES
from cpsolve.engines import ENGINES
from cpsolve.engines.bitmask import Bitmask
from cpsolve.engines.cpsat import Cpsat
from cpsolve.engines.engine import Engine, Work
from cpsolve.engines.flow import Flow
from cpsolve.engines.improved import Improved
from cpsolve.engines.others import GANAK, Other, known_to_cpmpy
from cpsolve.models.bare import Bare
from cpsolve.models.linearise import COUNTED
from cpsolve.solvers import parameters
from cpsolve.solving.method import FILE, Brute, ByHand, Function, Method, ModelLoader

# Enough to settle a small or a narrow model, and with the same solution on every machine.
_GLANCE = Work(states=1_000_000, solver_time=0.03)
_MOST_GLANCED = 10_000
_OURS_ALREADY = ("ortools", "scip")  # CPMpy's names for solvers that we call by ourselves
ALL = "all"  # as the name of a method
COMPARED = [engine for engine in ENGINES.values() if engine.use == "always"]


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
        if FILE in name:
            return _of_program(name)
        plain, colon, given = name.partition(":")
        if colon:
            method = self.named(question, plain)
            engine = isinstance(method.engine, Engine) and method.engine.with_parameters(given)
            if not engine:
                raise InputError(f"only CP-SAT takes parameters, and {plain} does not run on it")
            return replace(method, name=name, engine=engine)
        model_name, _, engine_name = name.rpartition("/")
        models = [model for model in self.models if model.name == model_name]
        if not model_name:
            models = list(self.models)  # a list may lack an engine, but no model does
        if models and (engine_named := _engine_named(engine_name)):
            return Method(name, engine_named, models[0])
        choices = listing([*known, *on_request(question)])
        raise InputError(f"there is no method {quoted(name)}; there are {choices}")

    def every(self, question: Question) -> list[Method]:
        """Those that are listed or run on request, and any other solver that CPMpy finds."""
        names = [method.name for method in self.of(question).listed] + on_request(question)
        names += (name for name in known_to_cpmpy(installed=True) if name not in _OURS_ALREADY)
        return [self.named(question, name) for name in dict.fromkeys(names)]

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
        methods = {each.name: Method.of(each, model, names[each.name]) for each in COMPARED}
        solvers = methods.values()
        counters = [methods[engine.name] for engine in COMPARED if engine.counts]
        return replace(
            self,
            models=[*self.models, model],
            solving=self.solving._replace(listed=[*self.solving.listed, *solvers]),
            counting=self.counting._replace(listed=[*self.counting.listed, *counters]),
        )


def on_request(question: Question) -> list[str]:
    """The names of the engines for this question that run only if they are asked for."""
    asked = [name for name, engine in ENGINES.items() if engine.use == "on request"]
    if question.counts:
        return [name for name in asked if ENGINES[name].counts]
    return [name for name in asked if name != GANAK]


def _engine_named(name: str) -> Engine | Brute | None:
    if name == "brute" or name in ENGINES:
        return ENGINES.get(name, Brute())
    return Other(name) if name in known_to_cpmpy() else None


def _of_program(command: str) -> Method:
    function = Function("cpsolve.solving.programs:prepare", (command,))
    return Method(command, ByHand(function, "a solver's command", "constraints", runs_program=True))


class Fallbacks(NamedTuple):
    """CP-SAT, and then what to try if it declines, hangs or aborts, in that order."""

    search: Method
    brief_dp: Method
    unpresolved: Method
    dp: Method

    @classmethod
    def of(cls, model: ModelLoader, proves: bool = True) -> Self:
        """Those methods on this model."""
        plain = Method.of(Cpsat(parameters.NO_PRESOLVE), model, parameters.WITHOUT_PRESOLVE, proves)
        return cls(
            search=Method.of(Cpsat(is_watched=True), model, proves=proves),
            brief_dp=Method.of(Bitmask(most_states=BRIEF_STATES), model, proves=proves),
            unpresolved=replace(plain, is_last_resort=True),
            dp=Method.of(Bitmask(), model, proves=proves),
        )


def menu_of(model: ModelLoader, listing_seconds: float | None = None) -> Menu:
    """What follows from any model: each engine on it, and brute force by the rules.

    A count goes to the DP, and failing that, CP-SAT lists the solutions for `listing_seconds`.
    """
    brute, fallbacks = Method("brute", Brute(), model), Fallbacks.of(model)
    solvers = [Method.of(engine, model) for engine in COMPARED]
    listers = [Method.of(each, model) for each in COMPARED if each.counts and each != Bitmask()]
    in_turn = [fallbacks.search, fallbacks.unpresolved]
    counting = [fallbacks.dp, *(replace(each, turn=listing_seconds) for each in in_turn)]
    return Menu(
        [model],
        Methods([*solvers, brute], _likeliest_first(model), references=fallbacks),
        Methods([fallbacks.dp, *listers, brute], counting),
    )


def _likeliest_first(model: ModelLoader) -> list[Method]:
    """Our tuning, the graph and the DP each get a brief turn, before CP-SAT gets the structure."""
    fallbacks = Fallbacks.of(model)
    brief = [
        (Cpsat(is_watched=True).within(_GLANCE), _too_large_for_a_glance),
        (Flow(), _unlike_a_graph),
        (Bitmask().within(_GLANCE), _too_large_for_a_glance),
    ]
    return [
        *(Method(own.name, own, model, skip_reason, is_brief=True) for own, skip_reason in brief),
        Method.of(Improved(), model),
        fallbacks.unpresolved,
        fallbacks.dp,
    ]


def _too_large_for_a_glance(instance: Instance) -> str | None:
    """Taking a large model in costs a method more than its brief turn could save."""
    if not isinstance(instance, Bare):
        return None
    too_many = at_most(_MOST_GLANCED, instance.size, "variables and constraints")
    return too_many or at_most(_MOST_GLANCED, instance.model.data.parts, "terms")


def _unlike_a_graph(instance: Instance) -> str | None:
    """A graph has an objective, and rows that only add and subtract."""
    if not isinstance(instance, Bare):
        return None
    data = instance.model.data
    is_plain = data.has_objective and all(
        own.kind in ("linear", "bool_and", *COUNTED)
        and all(abs(weight) == 1 for part in own.arguments for weight, _ in part.terms)
        for own in data.constraints
    )
    return None if is_plain else "it has more than plain sums"
