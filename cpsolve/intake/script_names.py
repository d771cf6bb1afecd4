"""What a script calls its model and its variables, as seen from where it solves."""

import ast
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from numbers import Integral
from pathlib import Path as File
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from cpsolve.models.bare import Path, ScriptNames

_DEEPEST = 4  # containers within containers
_PLAIN = (int, float, str)


def names_of(
    cp: CpModel, solver: CpSolver | None, frames: Iterable[FrameType], cpmpy_solver: Any = None
) -> ScriptNames:
    """The names in whichever of these frames can reach the model and the most of its variables."""
    found = (_in_frame(cp, solver, frame, cpmpy_solver) for frame in frames)
    unknown = ScriptNames(has_indices=cpmpy_solver is None)
    return max(filter(None, found), key=lambda names: len(names.paths), default=unknown)


def index_finder(cp: CpModel, cpmpy_solver: Any) -> Callable[[Any], int | None]:
    """What gives the index of any value that is a variable of this model."""
    if cpmpy_solver is None:
        return lambda own: (
            own.index if type(own) is IntVar and own.model_proto is cp.proto else None
        )
    users = {id(variable) for variable in cpmpy_solver.user_vars}
    return lambda own: cpmpy_solver.solver_var(own).index if id(own) in users else None


def as_the_caller_has(model: Any) -> ScriptNames:
    """The names of a model that was handed to the API, in the nearest frame that is not ours."""
    if not isinstance(model, CpModel):
        return ScriptNames(has_indices=False)
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    callers = (
        own for own in frames if own.f_globals.get("__name__", "").split(".")[0] != "cpsolve"
    )
    return names_of(model, None, islice(callers, 1))._replace(place="")


def _in_frame(
    cp: CpModel, solver: CpSolver | None, frame: FrameType, cpmpy_solver: Any
) -> ScriptNames | None:
    taken = frozenset([*frame.f_globals, *frame.f_locals, *frame.f_code.co_names])
    taken |= set(frame.f_code.co_varnames)
    place = f"{File(frame.f_code.co_filename).name}:{_first_line(frame)}"
    reached = list(reachable({**frame.f_globals, **frame.f_locals}))

    def name_of(is_it: Callable[[Any], bool]) -> str | None:
        paths = (path for path, value in reached if is_it(value))
        return min(("".join(map(str, path)) for path in paths), key=len, default=None)

    if cpmpy_solver is not None:
        if own := name_of(lambda value: value is cpmpy_solver):
            return _of_cpmpy(cpmpy_solver, own, reached)._replace(taken=taken, place=place)
        model = name_of(lambda value: type(value).__module__ == "cpmpy.model")
        # CPMpy makes its `CpModel` as it solves, so the script must make it first, and keep it.
        own = ScriptNames(taken=taken).fresh("cp_sat")
        prelude = (
            f"# Then call {own}.solve() in place of {model}.solve(), and ask it for the status.",
            "from cpmpy.solvers import CPM_ortools",
            f"{own} = CPM_ortools({model})",
        )
        names = _of_cpmpy(cpmpy_solver, own, reached)
        return names._replace(taken=taken, place=place, prelude=prelude) if model else None
    if (model := name_of(lambda value: value is cp)) is None:
        return None
    paths, index_of = dict[int, Path](), index_finder(cp, None)
    for path, value in reached:
        if (index := index_of(value)) is not None:
            paths.setdefault(index, path)
    own_solver = name_of(lambda value: solver is not None and value is solver)
    return ScriptNames(model, own_solver or "", paths, taken, place)


def _first_line(frame: FrameType) -> int:
    """That of the running statement, since code cannot be pasted into the middle of one."""
    try:
        nodes = ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename))))
    except SyntaxError:  # a notebook's cell or a doctest
        return frame.f_lineno
    starts = (
        own.lineno for own in nodes if isinstance(own, ast.stmt) and own.lineno <= frame.f_lineno
    )
    return max(starts, default=frame.f_lineno)


def _of_cpmpy(solver: Any, own: str, reached: list[tuple[Path, Any]]) -> ScriptNames:
    """By way of CPMpy's solver, which is called `own`."""
    paths, index_of = dict[int, Path](), index_finder(solver.native_model, solver)
    for path, value in reached:
        if (index := index_of(value)) is not None:
            paths.setdefault(index, (f"{own}.solver_var(", *path, ")"))
    return ScriptNames(f"{own}.native_model", f"{own}.ort_solver", paths, has_indices=False)


def reachable(names: Mapping[str, Any]) -> Iterator[tuple[Path, Any]]:
    """Each value with its path. A lone name comes last, since it may be a loop's last item."""
    own = {name: value for name, value in names.items() if not name.startswith("__")}
    seen: set[int] = set()
    for name, value in own.items():
        yield from _inside((name,), value, _DEEPEST, seen)
    yield from (((name,), value) for name, value in own.items())


def _inside(path: Path, holder: Any, depth: int, seen: set[int]) -> Iterator[tuple[Path, Any]]:
    if not depth or id(holder) in seen:
        return
    for step, value in _members(holder):
        seen.add(id(holder))
        if not isinstance(value, _PLAIN):
            yield (*path, *step), value
            yield from _inside((*path, *step), value, depth - 1, seen)


def _members(holder: Any) -> Iterator[tuple[Path, Any]]:
    """What a container or an object of the script's own holds, each with the step to it."""
    keyed: Iterable[tuple[Any, Any]] = ()
    if isinstance(holder, tuple) and hasattr(holder, "_fields"):
        yield from (((f".{name}",), getattr(holder, name)) for name in holder._fields)
    elif isinstance(holder, SimpleNamespace) or type(holder).__module__ == "__main__":
        fields = getattr(holder, "__dict__", {})
        yield from (((f".{name}",), value) for name, value in fields.items())
    elif isinstance(holder, list | tuple):
        keyed = enumerate(holder)
    elif isinstance(holder, np.ndarray) and holder.dtype == object:
        keyed = ((at[0] if len(at) == 1 else at, own) for at, own in np.ndenumerate(holder))
    elif isinstance(holder, dict) or type(holder).__name__ == "Series":
        keyed = holder.items()
    for key, value in keyed:
        parts = key if type(key) is tuple and len(key) > 1 else (key,)
        if all(isinstance(part, Integral) or type(part) is str for part in parts):
            written = [repr(part) if type(part) is str else int(part) for part in parts]
            between = [piece for part in written for piece in (", ", part)][1:]
            yield ("[", *between, "]"), value
