"""Which methods a task has, which are its defaults, and what their names mean."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cpsolve.core.errors import InputError
from cpsolve.core.late import LateModule
from cpsolve.core.method import Method
from cpsolve.core.model import ModelLoader
from cpsolve.core.problem import Problem
from cpsolve.core.task import Task
from cpsolve.core.text import listing, quoted
from cpsolve.engines import parameters
from cpsolve.problems.derived import (
    COUNTERS,
    ENGINES,
    ON_REQUEST,
    SOLVERS,
    derived,
    every_method,
    past_cpsats_faults,
    with_parameters,
)

if TYPE_CHECKING:
    from cpsolve.problems import user_models as late_models
    from cpsolve.problems.user_models import ModelLike
else:
    late_models = LateModule("cpsolve.problems.user_models")

_MOST_LISTED_CELLS = 150  # a larger board has too many placements for CP-SAT to list
_LISTING_SECONDS = 5.0  # that a bare model gets by default, since its solutions may be endless


def methods_of(task: Task) -> list[Method]:
    """All that `compare` would run."""
    methods = list(_main_methods(task))
    for model in task.other_models:
        methods += _on_each_engine(task, model)
    return methods


def defaults_of(task: Task) -> list[Method]:
    """Those to try in turn when none is named. The first that does not decline gives the answer."""
    problem = task.problem
    on_engine = partial(derived, model=task.models[0], rules=problem.rules, question=task.question)
    if not task.question.counts:
        if task.model or problem.is_of_models:
            return past_cpsats_faults(on_engine)
        preferred = problem.preferred
        return [named(task, method) if isinstance(method, str) else method for method in preferred]
    by_dp = named(task, "bitmask")
    if problem.reader.are_boards and not task.model:
        return [by_dp]
    turn = _LISTING_SECONDS if problem.is_of_models else None
    by_listing = (method for method in past_cpsats_faults(on_engine) if method.engine == "cpsat")
    return [by_dp, *(replace(method, turn=turn) for method in by_listing)]


def references_of(task: Task) -> Sequence[Method]:
    """Those to try in turn for an answer that others are judged by."""
    if task.question.counts or not task.problem.reference_methods:
        return defaults_of(task)
    return task.problem.reference_methods


def named(task: Task, name: str) -> Method:
    """One of the task's methods, or MODEL/ENGINE for any of its models; then any :PARAMETERS."""
    name, known = str(name), {method.name: method for method in methods_of(task)}
    if name in known:
        return known[name]
    bare_name, colon, given = name.partition(":")
    if colon:
        method = named(task, bare_name)
        if method.engine != "cpsat":
            raise InputError(f"only CP-SAT takes parameters, and {bare_name} does not run on it")
        return with_parameters(method, task.question, name, parameters.parsed(given))
    model_name, _, engine = name.rpartition("/")
    models = [model for model in task.models if model.name == model_name]
    if name in ("brute", "conflicts", *ON_REQUEST):  # a table may lack these, but no model does
        models = task.models
    if engine in ENGINES and models:
        return derived(engine, models[0], task.problem.rules, task.question, name)
    raise InputError(
        f"{task.problem.name} has no method {quoted(name)}; it has {listing([*known, *ON_REQUEST])}"
    )


def serving(task: Task, name: str | None) -> Task:
    """The task that this method answers: a count's problem has methods that only optimise."""
    if name is None:
        return task
    try:
        named(task, name)
    except InputError:
        named(task.optimising(), name)
        return task.optimising()
    return task


def task_of(problem: Problem, model: "ModelLike | None") -> Task:
    """The problem's own question. If a user's model is given, the methods are that model's."""
    return Task.of(problem, None if model is None else late_models.loader_of(model, problem))


def task_beside(problem: Problem, models: "Iterable[ModelLike]") -> Task:
    """The problem's own question, with users' models run beside its methods, under free names."""
    task = Task.of(problem)
    for model in (late_models.loader_of(given, problem) for given in models):
        if any(
            (model.name, model.digest) == (other.name, other.digest) for other in task.other_models
        ):
            continue  # as a.py and ./a.py are
        taken = {method.name for method in methods_of(task)} | {other.name for other in task.models}
        numbered = (f"{model.name}-{number}" for number in range(2, len(taken) + 3))
        name = next(candidate for candidate in (model.name, *numbered) if candidate not in taken)
        task = replace(task, other_models=(*task.other_models, model._replace(name=name)))
    return task


def _main_methods(task: Task) -> Sequence[Method]:
    problem, question = task.problem, task.question
    if task.model:
        return every_method(task.model, problem.rules, question)
    if not question.counts:
        return problem.methods
    counted = problem.models[0], problem.rules, question
    by_dp = problem.counter(question) if problem.counter else derived("bitmask", *counted)
    if problem.reader.are_boards:
        return [by_dp, derived("cpsat", *counted, most_unsized=_MOST_LISTED_CELLS)]
    return [by_dp, derived("cpsat", *counted), derived("brute", *counted)]


def _on_each_engine(task: Task, model: ModelLoader) -> list[Method]:
    """A user's model on each engine. On CP-SAT it goes by its own name."""
    engines = reversed(COUNTERS) if task.question.counts else SOLVERS
    names = {engine: f"{model.name}/{engine}" for engine in engines} | {"cpsat": model.name}
    rules, question = task.problem.rules, task.question
    return [derived(engine, model, rules, question, name) for engine, name in names.items()]
