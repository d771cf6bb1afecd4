"""Notes which line of a script makes each constraint.

It changes CP-SAT's classes for good, and so runs only in a worker that is used once, or on request.
"""

import linecache
import sys
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import Constraint, CpModel, IntervalVar

from cpsolve.core.text import shorten
from cpsolve.models.bare import OBJECTIVE, Remarks
from cpsolve.models.data import Origin
from cpsolve.running.user_code import Script, is_library


class Place(NamedTuple):
    """A line of a user's code."""

    path: str
    line: int
    caller: "Place | None" = None  # of the function that it is in


_PLACES = "_cpsolve_places"  # the attribute in which a model keeps them, by constraint
_DECLARED = "_cpsolve_declared"  # and by variable
_ASSUMPTIONS = -2  # stands for the index of the constraint that they become
_PSEUDO_INDEX = {
    **dict.fromkeys(("add_assumption", "add_assumptions"), _ASSUMPTIONS),
    **dict.fromkeys(("maximize", "minimize"), OBJECTIVE),
}
_CONSTRAINTS = (Constraint, IntervalVar)
_COMPREHENSIONS = ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>")
_MOST_QUOTED = 120


class Recorder:
    """Watches every model that is built in this process."""

    def __init__(self, script: Script | None, notes_variables: bool, notes_callers: bool) -> None:
        """With no script, it watches the caller's own code."""
        self.script, self.notes_variables, self.notes_callers = (
            script,
            notes_variables,
            notes_callers,
        )
        self.models_made = 0
        self.empty_domains: list[tuple[Place, str]] = []  # where each was declared, and in words
        self._is_users = cache(
            lambda path: (script and path == script.path) or not is_library(path)
        )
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
            setattr(cp, _DECLARED, {})

        def cloned(cp: CpModel) -> CpModel:
            copy = clone(cp)
            for kept in (_PLACES, _DECLARED):
                setattr(copy, kept, dict(getattr(cp, kept, {})))
            return copy

        for name, method in (("__init__", counted), ("clone", cloned)):
            setattr(CpModel, name, method)
        if self.script and "cpmpy" in self.script.text:
            self._follow_cpmpy()

    def with_lines(self, cp: CpModel, remarks: Remarks) -> Remarks:
        """The remarks with where the model's parts were made, and the text of those files."""
        places: dict[int, Place | None] = dict(getattr(cp, _PLACES, {}))
        if (assumed := places.pop(_ASSUMPTIONS, None)) and len(cp.proto.assumptions):
            places[len(cp.proto.constraints)] = assumed
        declared: dict[int, Place | None] = getattr(cp, _DECLARED, {})
        used = set(filter(None, places.values()))
        # A function that builds the whole model is no helper, and its caller tells nothing.
        is_told = len({place.caller for place in used}) > 1
        origins = {
            place: self._origin(place, is_told) for place in {*used, *declared.values()} if place
        }
        sources = {origins[place].file: "".join(linecache.getlines(place.path)) for place in used}
        return remarks._replace(
            origins={index: origins[place] for index, place in places.items() if place},
            declared={index: origins[place] for index, place in declared.items() if place},
            sources=dict(sorted(sources.items())),
        )

    def is_users(self, frame: FrameType) -> bool:
        """Whether this frame runs the user's code, and not a library's."""
        return self._is_users(frame.f_code.co_filename)

    def _origin(self, place: Place, with_caller: bool = False) -> Origin:
        path = Path(place.path)
        beside = Path(self.script.path).parent if self.script else path.parent
        shown = str(path.relative_to(beside)) if path.is_relative_to(beside) else place.path
        caller = self._origin(place.caller) if with_caller and place.caller else None
        text = shorten(_statement(place.path, place.line), _MOST_QUOTED)
        return Origin(shown, place.line, text, f"{caller}  {caller.text}" if caller else "")

    def _place(self, frame: FrameType | None, with_caller: bool = False) -> Place | None:
        """The innermost line that is the user's."""
        while frame and not self._is_users(frame.f_code.co_filename):
            frame = frame.f_back
        if frame is None:
            return None
        caller, function = None, frame
        if with_caller:
            while function.f_back and function.f_code.co_name in _COMPREHENSIONS:
                function = function.f_back
            if function.f_code.co_name != "<module>":
                caller = self._place(function.f_back)
        place = Place(frame.f_code.co_filename, frame.f_lineno, caller)
        return self._places.setdefault(place, place)

    def _recording(self, method: Callable[..., Any]) -> Callable[..., Any]:
        pseudo_index = _PSEUDO_INDEX.get(method.__name__)

        @wraps(method)
        def recording(cp: CpModel, *arguments: Any, **options: Any) -> Any:
            made = method(cp, *arguments, **options)
            if pseudo_index or isinstance(made, _CONSTRAINTS):
                index = pseudo_index or made.index
                place = self._posting or self._place(sys._getframe(1), self.notes_callers)
                getattr(cp, _PLACES, {})[index] = place
            return made

        return recording

    def _declaring(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def declaring(cp: CpModel, *arguments: Any, **options: Any) -> Any:
            made = method(cp, *arguments, **options)
            if self.notes_variables and not self._is_by_cpmpy(sys._getframe(1)):
                getattr(cp, _DECLARED, {})[made.index] = self._place(sys._getframe(1))
            if made.domain.is_empty() and (place := self._place(sys._getframe(1))):
                ends = ", since {} is above {}".format(*arguments) if len(arguments) == 3 else ""
                cause = f"{made.name or 'a variable'} has no value to take{ends}"
                self.empty_domains.append((place, f"{cause}, and CP-SAT calls that invalid"))
            return made

        return declaring

    def _is_by_cpmpy(self, frame: FrameType | None) -> bool:
        """CPMpy makes its variables as it solves, so the user's line would tell nothing."""
        while frame and not self.is_users(frame):
            if frame.f_globals.get("__name__", "").startswith("cpmpy"):
                return True
            frame = frame.f_back
        return False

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
                place = self._place(sys._getframe(1), self.notes_callers)
                self._of_expression.setdefault(id(kept), (kept, place))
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


live: list[Recorder] = []  # the one that watches this process, once a user has asked for that


def start_live() -> None:
    """Watch every model that is made here from now on."""
    if not live:
        live.append(Recorder(None, notes_variables=True, notes_callers=True))
        live[0].start()


def _statement(path: str, line: int) -> str:
    """The line's text, joined to those below it for as long as a bracket is open."""
    text = ""
    for below in linecache.getlines(path)[line - 1 : line + 5]:
        joint = "" if text.endswith(("(", "[")) or below.strip().startswith((")", "]")) else " "
        text = f"{text}{joint}{below.strip()}".strip()
        if sum(map(text.count, "([{")) <= sum(map(text.count, ")]}")):
            break
    return text
