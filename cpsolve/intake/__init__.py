"""Models as people keep them: a script, a file in one of the field's formats, or an object."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cpsolve.core.errors import InputError
from cpsolve.core.late import LateModule
from cpsolve.intake.names import Kind, kind_of
from cpsolve.running.limits import Limits

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from cpsolve.intake import files as late_files
    from cpsolve.intake import objects as late_objects
    from cpsolve.intake import scripts as late_scripts
    from cpsolve.intake.bare import Bare
else:
    late_files = LateModule("cpsolve.intake.files")
    late_objects = LateModule("cpsolve.intake.objects")
    late_scripts = LateModule("cpsolve.intake.scripts")


WhichCall = int | Literal["last"]


class Call(NamedTuple):
    """How a script is run."""

    words: Sequence[str] = ()  # its arguments
    # Which of its calls of CP-SAT to take. By default they must all be on one model.
    solve: WhichCall | None = None
    prefers_unsolved: bool = False  # by default, the first that finds no solution


def is_object(given: Any) -> bool:
    """Whether this is a model of CP-SAT's or CPMpy's. A library that is not imported has none."""
    classes = (("ortools.sat.python.cp_model", "CpModel"), ("cpmpy", "Model"))
    return any(
        isinstance(given, getattr(sys.modules.get(library), name, ())) for library, name in classes
    )


def may_be_model(given: Any) -> bool:
    """Whether this is a model, or a path whose name is that of one."""
    return is_object(given) or _path_and_kind(given, Call())[1] is not None


def take(given: Any, call: Call, limits: Limits) -> "Bare | None":
    """The model that this object or path stands for, or None if it stands for a problem."""
    if is_object(given):
        return late_objects.bare_of(given)
    path, kind = _path_and_kind(given, call)
    if kind is Kind.SCRIPT:
        return late_scripts.take(path, call, limits)
    return None if kind is None else late_files.take(path, kind, limits)


def load(given: Any, call: Call, limits: Limits) -> "CpModel":
    """The same model as a `CpModel`, which remembers its lines and its decisions."""
    path, kind = _path_and_kind(given, call)
    if kind is Kind.SCRIPT:
        if (loaded := late_scripts.load(path, call, limits)) is not None:
            return loaded
    elif (bare := take(given, call, limits)) is not None:
        return late_objects.cp_with_remarks(bare)
    raise InputError(
        f"{path or 'this'} is no script or model file; for a problem's model, call `cpsolve.model`"
    )


def _path_and_kind(given: Any, call: Call) -> tuple[str, Kind | None]:
    path = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    kind = kind_of(path)
    if kind not in (None, Kind.SCRIPT) and (call.words or call.solve):
        raise InputError(f"arguments and --solve are for a script, and {path} is a model file")
    return path, kind
