"""A user's model, from a file, a function or a ready pair, as data that a worker can run."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cpsolve.contest.problem import Problem
from cpsolve.core.errors import InputError, ModelError, RuleError
from cpsolve.core.text import digest, listing, shorten
from cpsolve.core.types import Instance
from cpsolve.models.model import MakeModel, Model
from cpsolve.running.user_code import Guard, Pickled, Script
from cpsolve.solving.menu import Menu
from cpsolve.solving.method import ModelLoader
from cpsolve.solving.rules import ChoiceRules

ModelLike = str | os.PathLike[str] | Callable[[Any], Any] | tuple[Any, Any]
_SUMMARY = "your model"


def loader_of(given: ModelLike, problem: Problem) -> ModelLoader:
    """The loader of a model given as FILE.py[:FUNCTION], a function, or a CpModel and choices."""
    rules = problem.rules
    if isinstance(given, str | os.PathLike):
        return _of_file(os.fspath(given), rules)
    if callable(given):
        return _of_function(given, rules)
    return _of_pair(given, rules)


def menu_with(
    problem: Problem, model: ModelLike | None = None, beside: Iterable[ModelLike] = ()
) -> Menu:
    """The problem's methods, or in their place those of a user's `model`; and others' `beside`."""
    menu = problem.menu if model is None else problem.menu.in_place(loader_of(model, problem))
    return menu.beside(loader_of(given, problem) for given in beside)


def _of_file(text: str, rules: ChoiceRules) -> ModelLoader:
    path, _, function = text.rpartition(":")
    if not (path and function.isidentifier()) or Path(text).exists():
        path, function = text, "model"
    if not path.lower().endswith(".py"):
        raise InputError(f"a model is FILE.py or FILE.py:FUNCTION, not {shorten(text, 80)!r}")
    script = Script.read(path)
    name = Path(path).stem if function == "model" else function
    code = digest(f"{function}:{script.text}".encode())
    load = partial(_load_file, script, function, rules)
    return ModelLoader(name, _SUMMARY, load, digest=code, file=Path(text).name)


def _load_file(script: Script, name: str, rules: ChoiceRules) -> MakeModel:
    module, guard = script.load()
    if not callable(function := getattr(module, name, None)):
        own = [
            key
            for key, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__
        ]
        advice = f"it has {listing(own)}, and FILE.py:FUNCTION names one" if own else ""
        advice = advice or f"write `def {name}(board)`, and return a CpModel and its choices"
        raise ModelError(f"{script.shown} has no function `{name}`; {advice}")
    return maker(function, guard, rules)


def _of_function(function: Callable[[Any], Any], rules: ChoiceRules) -> ModelLoader:
    inner = getattr(function, "func", function)
    name = getattr(inner, "__name__", type(inner).__name__).strip("<>")
    module = sys.modules.get(getattr(inner, "__module__", ""))
    code = Pickled.of(
        function, module, getattr(getattr(inner, "__code__", None), "co_filename", ""), name
    )
    if name == "model" and getattr(module, "__file__", None):
        name = Path(code.path).stem
    return ModelLoader(
        name, _SUMMARY, partial(_load_function, code, rules), digest=digest(code.data)
    )


def _load_function(code: Pickled, rules: ChoiceRules) -> MakeModel:
    return maker(*code.load(), rules)


def _of_pair(pair: Any, rules: ChoiceRules) -> ModelLoader:
    try:
        cp, choices = _parts(pair)
    except RuleError as error:
        raise InputError(f"a model is a function, a file or a pair; in this one {error}") from None
    text = str(cp.proto)
    load = partial(_load_pair, text, choices, rules)
    return ModelLoader("model", _SUMMARY, load, digest=digest(f"{text}{choices}".encode()))


def _load_pair(text: str, choices: Mapping[Any, Any], rules: ChoiceRules) -> MakeModel:
    from cpsolve.solvers.proto import model_of, of_text

    def make(instance: Instance) -> Model:
        try:
            keyed = {rules.key(instance, key): choice for key, choice in choices.items()}
            return model_of(of_text(text), keyed, integers=rules.integers)
        except RuleError as error:
            raise ModelError(f"in the model's choices, {error}") from None

    return make


def maker(
    function: Callable[[Any], Any], guard: Guard, rules: ChoiceRules, **reasons: str
) -> MakeModel:
    """The user's function, with what it returns checked."""
    from cpsolve.solvers.proto import model_of

    def make(instance: Instance) -> Model:
        given = rules.for_model(instance)
        with guard.watched():
            returned = function(given)
        try:
            cp, choices = _parts(returned)
            choices = {rules.key(instance, key): choice for key, choice in choices.items()}
        except RuleError as error:
            raise ModelError(f"{guard.end_of(function)}: {error}") from None
        return model_of(cp, choices, reasons, guard.notes, rules.integers)

    return make


def _parts(returned: Any) -> tuple[Any, dict[Any, Any]]:
    """The `CpModel`, and each choice as a plain sum."""
    from ortools.sat.python.cp_model import CpModel

    from cpsolve.solvers.proto import as_sum

    is_pair = isinstance(returned, tuple | list) and len(returned) == 2
    if not (is_pair and isinstance(returned[0], CpModel)):
        parts = returned[:4] if isinstance(returned, tuple) else [returned]
        found = ", ".join("None" if part is None else type(part).__name__ for part in parts)
        raise RuleError(f"expected a CpModel and its choices, as in `return m, x`; found {found}")
    cp, choices = returned[0], {}
    if invalid := cp.validate():
        raise RuleError(
            f"CP-SAT calls the model invalid: {shorten(' '.join(invalid.split()), 300)}"
        )
    for key, value in _entries(returned[1]):
        try:
            choices[key] = as_sum(value, cp)
        except ValueError as error:
            raise RuleError(f"the choice {shorten(repr(key))} {error}") from None
    return cp, choices


def _entries(choices: Any, place: tuple[int, ...] = ()) -> Iterator[tuple[Any, Any]]:
    """A mapping's entries, or those of nested lists or an array, keyed by their places."""
    if hasattr(choices, "columns"):  # a data frame's items are its columns
        choices = np.asarray(choices)
    if hasattr(choices, "items") and not place:
        yield from ((key, choice) for key, choice in choices.items() if choice is not None)
    elif isinstance(choices, list | tuple | np.ndarray):
        for index, inner in enumerate(choices):
            yield from _entries(inner, (*place, index))
    elif not place:
        found = type(choices).__name__
        raise RuleError(f"the choices are a dict, nested lists or an array, not {found}")
    elif choices is not None:
        yield place[0] if len(place) == 1 else place, choices
