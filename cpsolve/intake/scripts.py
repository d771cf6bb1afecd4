"""A script's model, taken in a worker. A script is code, and runs with the user's rights."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from cpsolve.core.errors import InputError, ModelError
from cpsolve.core.late import LateModule
from cpsolve.intake import Call
from cpsolve.intake.names import script_and_global
from cpsolve.running.asking import ask_once
from cpsolve.running.limits import PATIENCE, UNKNOWN_LINE, LimitError, Limits, StoppedError
from cpsolve.running.user_calls import with_room
from cpsolve.running.user_code import Script

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from cpsolve.intake import objects as late_objects
    from cpsolve.intake import script_run as late_run
    from cpsolve.intake.bare import Bare
else:
    late_objects = LateModule("cpsolve.intake.objects")
    late_run = LateModule("cpsolve.intake.script_run")


def take(path: str, call: Call, limits: Limits) -> "Bare | None":
    """The model of FILE.py or FILE.py:NAME, or None if the file is a problem file."""
    bare: Bare | None = _run(path, call, limits, late_objects.bare_of)
    return bare


def load(path: str, call: Call, limits: Limits) -> "CpModel | None":
    """As `take`, but as a `CpModel`, and so without the time that reading it into data takes."""
    packed = _run(path, call, limits, late_run.as_text)
    return None if packed is None else late_objects.cp_of_text(*packed)


def is_problem_file(text: str) -> bool:
    """Whether a glance shows it to be one. If not, running it may still show that it is."""
    defines = (r"^GOAL\b.*=.*['\"](max|min|count|any)['\"]", r"^def score\(")
    return all(re.search(definition, text, re.MULTILINE) for definition in defines)


def _run(path: str, call: Call, limits: Limits, pack: Callable[[Any], Any]) -> Any:
    file, name = script_and_global(path)
    script = Script.read(file)
    if name is None and is_problem_file(script.text):
        return None
    room = with_room(limits)
    work = partial(late_run.run, script, name, call, room.seconds or PATIENCE, pack)
    try:
        return ask_once(f"running {file}", work, Limits(None, room.megabytes), by_user=True)
    except ModelError as error:
        raise InputError(f"{file}: {error} before it called CP-SAT") from None
    except LimitError as error:
        stop = error.stop
        if stop.cause == "memory":
            raise LimitError(StoppedError("memory", f"{file}: {stop}")) from None
        where = file if stop.where == UNKNOWN_LINE else stop.where
        reason = (
            f"{where}: it is still running after {room.seconds:g} s, and has not "
            "called CP-SAT; if it only needs longer, raise --time-limit"
        )
        raise LimitError(StoppedError("time", reason)) from None
