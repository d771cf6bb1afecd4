"""Models as people keep them: a script, a file in one of the field's formats, or an object."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cpsolve.core.errors import InputError
from cpsolve.intake import files, scripts
from cpsolve.intake.minizinc import flattening
from cpsolve.intake.names import TAKE_WORDS, Kind, is_object, kind_of, title_of
from cpsolve.intake.scripts import Call, WhichCall, at_size
from cpsolve.models.bare import Bare
from cpsolve.running.limits import Limits

__all__ = [
    "Call",
    "WhichCall",
    "at_size",
    "is_object",
    "load",
    "may_be_model",
    "name_of",
    "take",
    "take_at_size",
    "words_for",
]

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
    if kind is Kind.MINIZINC:
        return flattening.take(path, call.words, call.notes_uses, limits)
    return None if kind is None else files.take(path, kind, limits)


def take_at_size(given: Any, call: Call, size: int, seed: int, limits: Limits) -> Bare:
    """The model of a script or of a function, for an input of this size."""
    if callable(given) and not is_object(given):
        made = given(size)
        if not is_object(made := made[0] if isinstance(made, tuple) else made):
            raise InputError(f"{name_of(given)}({size}) returns no model")
        bare = take(made, call, limits)
        assert bare is not None
        return replace(bare, remarks=bare.remarks._replace(title=name_of(given)))
    if _path_and_kind(given, Call())[1] not in TAKE_WORDS:
        raise InputError(
            f"{name_of(given)} has only one size; give a script, or in Python a function"
        )
    if (bare := take(given, call._replace(words=at_size(call.words, size, seed)), limits)) is None:
        raise InputError(f"{given} is a problem file, and no whole model")
    return bare


def words_for(given: Any, every: Sequence[Any], words: Sequence[str]) -> Sequence[str]:
    """The words for one of several models. Beside other kinds, MiniZinc has the data to itself."""
    kinds = {_path_and_kind(own, Call())[1] for own in every}
    if Kind.MINIZINC not in kinds or kinds == {Kind.MINIZINC}:
        return words
    data, others = flattening.split_words(words)
    return data if _path_and_kind(given, Call())[1] is Kind.MINIZINC else others


def name_of(given: Any) -> str:
    """What a script, a file, a function or a model is called."""
    if isinstance(given, str | os.PathLike):
        return title_of(os.fspath(given))
    return str(getattr(given, "__name__", None) or getattr(given, "name", None) or "model")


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
    if kind and (
        (call.words and kind not in TAKE_WORDS) or (call.solve and kind is not Kind.SCRIPT)
    ):
        raise InputError(f"arguments and --solve are for a script, and {path} is a model file")
    return path, kind
