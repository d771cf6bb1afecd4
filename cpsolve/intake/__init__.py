"""Models as people keep them: a script, a file in one of the field's formats, or an object."""

import os
from typing import TYPE_CHECKING, Any

from cpsolve.core.errors import InputError
from cpsolve.intake import files, scripts
from cpsolve.intake.names import Kind, is_object, kind_of
from cpsolve.intake.scripts import Call, WhichCall
from cpsolve.models.bare import Bare
from cpsolve.running.limits import Limits

__all__ = ["Call", "WhichCall", "is_object", "load", "may_be_model", "take"]

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


def may_be_model(given: Any) -> bool:
    """Whether this is a model, or a path whose name is that of one."""
    return is_object(given) or _path_and_kind(given, Call())[1] is not None


def take(given: Any, call: Call, limits: Limits) -> Bare | None:
    """The model that this object or path stands for, or None if it stands for a problem."""
    if is_object(given):
        from cpsolve.intake import objects  # late: whoever holds such a model has CP-SAT

        return objects.bare_of(given)
    path, kind = _path_and_kind(given, call)
    if kind is Kind.SCRIPT:
        bare: Bare | None = scripts.take(path, call, limits)
        return bare
    return None if kind is None else files.take(path, kind, limits)


def load(given: Any, call: Call, limits: Limits) -> "CpModel":
    """The same model as a `CpModel`, which remembers its lines and its decisions."""
    from cpsolve.intake import objects  # late: it imports CP-SAT

    path, kind = _path_and_kind(given, call)
    if kind is Kind.SCRIPT:
        if (text_and_remarks := scripts.take(path, call, limits, as_text=True)) is not None:
            return objects.cp_of_text(*text_and_remarks)
    elif (bare := take(given, call, limits)) is not None:
        return objects.cp_with_remarks(bare)
    raise InputError(
        f"{path or 'this'} is no script or model file; for a problem's model, call `cpsolve.model`"
    )


def _path_and_kind(given: Any, call: Call) -> tuple[str, Kind | None]:
    path = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    kind = kind_of(path)
    if kind not in (None, Kind.SCRIPT) and (call.words or call.solve):
        raise InputError(f"arguments and --solve are for a script, and {path} is a model file")
    return path, kind
