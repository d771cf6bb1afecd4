"""Notes which line of a script makes each constraint.

It changes CP-SAT's classes for good, and so runs only in a worker that is used once.
"""

import linecache
import sys
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import FrameType
from typing import Any

from ortools.sat.python.cp_model import Constraint, CpModel, IntervalVar

from cpsolve.core.text import shorten
from cpsolve.models.bare import OBJECTIVE
from cpsolve.models.data import Origin
from cpsolve.running.user_code import Script, is_library

Place = tuple[str, int]  # a file's path, and a line of it

_PLACES = "_cpsolve_places"  # the attribute in which a model keeps them, by constraint
_ASSUMPTIONS = -2  # stands for the index of the constraint that they become
_PSEUDO_INDEX = {
    **dict.fromkeys(("add_assumption", "add_assumptions"), _ASSUMPTIONS),
    **dict.fromkeys(("maximize", "minimize"), OBJECTIVE),
}
_CONSTRAINTS = (Constraint, IntervalVar)
_MOST_QUOTED = 120


class Recorder:
    """Watches every model that is built in this process."""

    def __init__(self, script: Script, notes_variables: bool) -> None:
        self.script, self.notes_variables = script, notes_variables
        self._of_variable: dict[tuple[int, int], Place | None] = {}  # by its model's id, and index
        self.models_made = 0
        self.empty_domains: list[tuple[Place, str]] = []  # where each was declared, and in words
        self._is_users = cache(lambda path: path == script.path or not is_library(path))
        self._of_expression: dict[int, tuple[Any, Place | None]] = {}  # CPMpy's, by their ids
        self._places: dict[Place, Place] = {}  # each is kept once, for a million constraints
        self._posting: Place | None = None  # of the one that CPMpy is translating

    def start(self) -> None:
        """Wrap the methods that add constraints. Each model binds its CamelCase names to these."""
        for name, method in list(vars(CpModel).items()):
            makes_interval = name.startswith("new_") and "interval_var" in name
            if name.startswith("add") or makes_interval or name in _PSEUDO_INDEX:
                setattr(CpModel, name, self._recording(method))
        booleans = ("new_bool_var",) if self.notes_variables else ()
        for name in ("new_int_var", "new_int_var_from_domain", *booleans):
            setattr(CpModel, name, self._declaring(getattr(CpModel, name)))
        create, clone = CpModel.__init__, CpModel.clone

        def counted(cp: CpModel, *arguments: Any, **options: Any) -> None:
            create(cp, *arguments, **options)
            self.models_made += 1
            setattr(cp, _PLACES, {})

        def cloned(cp: CpModel) -> CpModel:
            copy = clone(cp)
            getattr(copy, _PLACES).update(getattr(cp, _PLACES))
            return copy

        for name, method in (("__init__", counted), ("clone", cloned)):
            setattr(CpModel, name, method)
        if "cpmpy" in self.script.text:
            self._follow_cpmpy()

    def origins(self, cp: CpModel) -> tuple[dict[int, Origin], dict[str, str]]:
        """Where each of the model's constraints was made, and the text of those files."""
        places: dict[int, Place | None] = dict(getattr(cp, _PLACES))
        if (assumed := places.pop(_ASSUMPTIONS, None)) and len(cp.proto.assumptions):
            places[len(cp.proto.constraints)] = assumed
        origins = {place: self._origin(place) for place in set(places.values()) if place}
        sources = {
            origin.file: "".join(linecache.getlines(path)) for (path, _), origin in origins.items()
        }
        by_constraint = {index: origins[place] for index, place in places.items() if place}
        return by_constraint, dict(sorted(sources.items()))

    def declared(self, cp: CpModel) -> dict[int, Origin]:
        """Where each of the model's variables was made, if that was noted."""
        places = {at: own for (model, at), own in self._of_variable.items() if model == id(cp)}
        origins = {place: self._origin(place) for place in set(places.values()) if place}
        return {index: origins[place] for index, place in places.items() if place}

    def is_users(self, frame: FrameType) -> bool:
        """Whether this frame runs the user's code, and not a library's."""
        return self._is_users(frame.f_code.co_filename)

    def _origin(self, place: Place) -> Origin:
        path, line = place
        beside = Path(self.script.path).parent
        shown = str(Path(path).relative_to(beside)) if Path(path).is_relative_to(beside) else path
        return Origin(shown, line, shorten(_statement(path, line), _MOST_QUOTED))

    def _place(self, frame: FrameType | None) -> Place | None:
        """The innermost line that is the user's."""
        while frame and not self._is_users(frame.f_code.co_filename):
            frame = frame.f_back
        if frame is None:
            return None
        place = frame.f_code.co_filename, frame.f_lineno
        return self._places.setdefault(place, place)

    def _recording(self, method: Callable[..., Any]) -> Callable[..., Any]:
        pseudo_index = _PSEUDO_INDEX.get(method.__name__)

        @wraps(method)
        def recording(cp: CpModel, *arguments: Any, **options: Any) -> Any:
            made = method(cp, *arguments, **options)
            if pseudo_index or isinstance(made, _CONSTRAINTS):
                index = pseudo_index or made.index
                getattr(cp, _PLACES)[index] = self._posting or self._place(sys._getframe(1))
            return made

        return recording

    def _declaring(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def declaring(cp: CpModel, *arguments: Any, **options: Any) -> Any:
            made = method(cp, *arguments, **options)
            if self.notes_variables and "cpmpy" not in sys.modules:  # which makes them as it solves
                self._of_variable[id(cp), made.index] = self._place(sys._getframe(1))
            if made.domain.is_empty() and (place := self._place(sys._getframe(1))):
                ends = ", since {} is above {}".format(*arguments) if len(arguments) == 3 else ""
                cause = f"{made.name or 'a variable'} has no value to take{ends}"
                self.empty_domains.append((place, f"{cause}, and CP-SAT calls that invalid"))
            return made

        return declaring

    def _follow_cpmpy(self) -> None:
        """CPMpy builds its `CpModel` only as it solves, so each expression's line is kept."""
        try:
            from cpmpy import Model
            from cpmpy.solvers.ortools import CPM_ortools
        except ImportError:  # the script's own import is about to say so
            return
        collect, post = Model.add, CPM_ortools.add

        def collecting(model: Any, constraint: Any) -> Any:
            collect(model, constraint)
            for kept in model.constraints[-1:]:
                self._of_expression.setdefault(id(kept), (kept, self._place(sys._getframe(1))))
            return model

        def posting(solver: Any, constraints: Any) -> Any:
            if sys._getframe(1).f_globals["__name__"] == CPM_ortools.__module__:
                # CPMpy posts its own auxiliaries so too, and would count them among the user's.
                users, solver.user_vars = solver.user_vars, set()
                post(solver, constraints)
                solver.user_vars = users
                return solver
            is_model = isinstance(constraints, list) and id(constraints) not in self._of_expression
            for constraint in constraints if is_model else [constraints]:
                _, self._posting = self._of_expression.get(id(constraint), (None, None))
                post(solver, constraint)
            self._posting = None
            return solver

        Model.add = Model.__add__ = collecting
        CPM_ortools.add = CPM_ortools.__add__ = posting


def _statement(path: str, line: int) -> str:
    """The line's text, joined to those below it for as long as a bracket is open."""
    text = ""
    for below in linecache.getlines(path)[line - 1 : line + 5]:
        joint = "" if text.endswith(("(", "[")) or below.strip().startswith((")", "]")) else " "
        text = f"{text}{joint}{below.strip()}".strip()
        if sum(map(text.count, "([{")) <= sum(map(text.count, ")]}")):
            break
    return text
