"""A script's model, taken in a worker. A script is code, and runs with the user's rights."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from cpsolve.core.errors import InputError, ModelError
from cpsolve.intake.names import script_and_global
from cpsolve.running.asking import ask_once
from cpsolve.running.limits import PATIENCE, UNKNOWN_LINE, LimitError, Limits, StoppedError
from cpsolve.running.user_calls import with_room
from cpsolve.running.user_code import Script

WhichCall = int | Literal["last"]


class Call(NamedTuple):
    """How a script is run."""

    words: Sequence[str] = ()  # its arguments
    # Which of its calls of CP-SAT to take. By default they must all be on one model.
    solve: WhichCall | None = None
    prefers_unsolved: bool = False  # by default, the first that finds no solution
    notes_names: bool = False  # of its variables, and the lines that make them, which takes time
    notes_uses: bool = False  # those lines; the callers of its helpers; and what it reads back


def at_size(words: Sequence[str], size: int, seed: int) -> tuple[str, ...]:
    """A script's words with {size} and {seed} filled in. With none, it gets just the size."""
    if words and not any("{size}" in word for word in words):
        raise InputError("with --sizes, write {size} among the words after --")
    return tuple(
        word.replace("{size}", str(size)).replace("{seed}", str(seed))
        for word in words or ["{size}"]
    )


def is_problem_file(text: str) -> bool:
    """Whether a glance shows it to be one. If not, running it may still show that it is."""
    defines = (r"^GOAL\b.*=.*['\"](max|min|count|any)['\"]", r"^def score\(")
    return all(re.search(definition, text, re.MULTILINE) for definition in defines)


def take(path: str, call: Call, limits: Limits, as_text: bool = False) -> Any:
    """The `Bare` of FILE.py or FILE.py:NAME, or None if the file is a problem file.

    If `as_text`, it is the model's text and its remarks, which are quicker to make.
    """
    file, name = script_and_global(path)
    script = Script.read(file)
    if name is None and is_problem_file(script.text):
        return None
    room = with_room(limits)
    work = _Run(script, name, call, room.seconds or PATIENCE, as_text).run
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


class _Run(NamedTuple):
    """What a worker is sent."""

    script: Script
    name: str | None
    call: Call
    seconds: float
    as_text: bool

    def run(self) -> Any:
        from cpsolve.intake import objects, script_run  # late: only the worker imports CP-SAT

        convert = script_run.as_text if self.as_text else objects.bare_of
        return script_run.run(self.script, self.name, self.call, self.seconds, convert)
