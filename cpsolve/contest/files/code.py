"""The names of a problem file, checked, and its functions, called with care."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from inspect import signature
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar, get_args

from cpsolve.contest.files.cases import Framing
from cpsolve.core.alarm import Overtime
from cpsolve.core.errors import ModelError, ProblemFileError
from cpsolve.core.text import shorten
from cpsolve.running import user_calls
from cpsolve.running.limits import Limits
from cpsolve.running.user_code import Guard, Pickled, Script, has_own_classes

Value = TypeVar("Value")

FUNCTIONS = {
    "parse": ("text", "gives any instance, and raises ValueError for bad input"),
    "read": ("numbers", "takes one case from a kit.Numbers, and gives any instance"),
    "score": ("instance, chosen", "gives the value, and raises ValueError for a broken rule"),
    "model": ("instance", "gives a CpModel and its choices"),
    "generate": ("rng, size", "gives an input's text"),
    "candidates": ("instance", "gives sets of keys that include every valid one"),
    "simpler": ("text", "gives smaller inputs"),
    "show": ("instance, chosen", "gives a solution as text"),
    "write_answer": ("instance, value, chosen, case", "gives one case's output"),
    "read_answer": ("instance, numbers", "takes one case's output, and gives (value, chosen)"),
}
# It is not among those, which are checked at once: a file may have this name for ends of its own.
ILLUSTRATE = "illustrate"
NEEDED = ("score", "model")  # and `parse`, or else `read`
CONSTANTS: dict[str, tuple[Any, str]] = {
    "GOAL": (None, '"max", "min", "count" or "any"'),
    "SIZES": (
        range(1, 11),
        "a range or list of up to a million whole numbers, such as range(1, 11)",
    ),
    "IMPOSSIBLE": ("-1", 'the word that the judge expects, such as "-1"'),
    "MOD": (None, "a whole number, at least 1, such as 10**9 + 7"),
    "TIME_LIMIT": (2, "a positive number of seconds"),
    "EXAMPLE": (None, "an input's text"),
    "CASES": ("one", '"one", "count", "until-zero" or "until-end"'),
    "INTEGERS": (False, "True or False"),
}


class Code(NamedTuple):
    """A problem file. Its functions run only in a worker, so the parent uses `in_worker`."""

    held: Script | Pickled
    limits: Limits  # for each call of them

    def in_worker(self, name: str | None, work: Callable[..., Value], *arguments: Any) -> Value:
        """`work(*arguments)`, which calls the file's function of this name, or only imports it."""
        title = self.held.shown if name is None else f"`{name}` in {self.held.shown}"
        return user_calls.call(self.load, partial(work, *arguments), title, self.limits)

    def has_own_classes(self) -> bool:
        """Whether its keys may be of classes that a process must import the file to know."""
        return has_own_classes(self.load()[0])

    @property
    def guard(self) -> Guard:
        """What watches calls of the file's code, and says at which line one went wrong."""
        return self.load()[1]

    def get(self, name: str) -> Any:
        """The file's value of this name, or None if it has none."""
        return getattr(self.load()[0], name, None)

    @property
    def reader(self) -> str:
        """The name of the function that reads an input. Beside `parse`, a `read` is a helper."""
        return "read" if self.get("parse") is None and self.get("read") is not None else "parse"

    def need(self, name: str) -> Any:
        """The file's function of this name. Raises if it is missing or has the wrong arguments."""
        arguments, gives = FUNCTIONS[name]
        function = self.get(name)
        if function is None:
            raise ProblemFileError(
                f"{self.held.shown} has no `{name}`{self._near(name)}; "
                f"add `def {name}({arguments})`, which {gives}"
            )
        try:
            signature(function).bind(*arguments.split())
        except TypeError:
            raise self.fault(
                name, f"write it as `def {name}({arguments})`, which {gives}"
            ) from None
        except ValueError:
            pass  # a built-in, which does not tell its signature
        return function

    def constant(self, name: str) -> Any:
        """The file's constant of this name, or its default. Raises if it is not of use."""
        default, form = CONSTANTS[name]
        value = default if self.get(name) is None else self.get(name)
        if name == "GOAL" and value is None:
            raise ProblemFileError(
                f"{self.held.shown} has no GOAL{self._near(name)}; set it to {form}"
            )
        if name in ("IMPOSSIBLE", "TIME_LIMIT") and self.get(name) is None:
            names = [
                defined for defined in vars(self.load()[0]) if defined.isupper() and defined != name
            ]
            for near in get_close_matches(name, names, n=1, cutoff=0.9):
                raise self.fault(near, f"did you mean {name}?")
        if not _fits(name, value):
            raise self.fault(name, f"it is {shorten(repr(value))}; set it to {form}")
        return value

    @contextmanager
    def calling(self, name: str, *expected: type[Exception]) -> Iterator[Any]:
        """The file's function, to call under guard. The `expected` errors pass through."""
        with self.guard.running(*expected, fault=ProblemFileError):
            yield self.get(name)

    def returned(self, name: str, value: Any, wanted: str) -> ProblemFileError:
        """The error for a function that gave this value, and not what was `wanted`."""
        where = self.guard.end_of(self.get(name))
        return ProblemFileError(
            f"{where}: `{name}` gave {shorten(repr(value))}; make it give {wanted}"
        )

    def fault(self, name: str, cause: str) -> ProblemFileError:
        """The error for a name that cannot be used, with the line that defines it if found."""
        text, where = getattr(self.held, "text", ""), self.held.shown
        if found := re.search(rf"^(def )?{name}\b", text, re.MULTILINE):
            where = self.guard.line(self.held.path, text.count("\n", 0, found.start()) + 1)
        return ProblemFileError(f"{where}: `{name}` cannot be used: {cause}")

    def _near(self, name: str) -> str:
        names = {
            defined.lower(): defined
            for defined in vars(self.load()[0])
            if defined not in (*FUNCTIONS, *CONSTANTS)
        }
        near = get_close_matches(name.lower(), names, n=1, cutoff=0.75)
        return f" (but it has `{names[near[0]]}`)" if near else ""

    def load(self) -> tuple[Any, Guard]:
        """The file's names and their guard. It is imported once in each process that asks."""
        try:
            return self.held.load()
        except ModelError as error:
            raise ProblemFileError(str(error)) from None
        except Overtime as late:
            raise ProblemFileError(f"{late.where}: importing it does not end") from None


def _fits(name: str, value: Any) -> bool:
    """Whether the constant of this name may have this value. The last case is TIME_LIMIT."""
    match name:
        case "GOAL":
            return isinstance(value, str) and value in ("max", "min", "count", "any")
        case "CASES":
            return isinstance(value, str) and value in get_args(Framing)
        case "INTEGERS":
            return isinstance(value, bool)
        case "SIZES":
            listed = isinstance(value, range | list | tuple | set) and 0 < len(value) <= 10**6
            return listed and all(isinstance(size, Integral) and int(size) >= 0 for size in value)
        case "IMPOSSIBLE":
            return (
                isinstance(value, str | int)
                and bool(str(value).strip())
                and str(value).isprintable()
            )
        case "EXAMPLE":
            return value is None or isinstance(value, str)
        case "MOD":
            return value is None or (isinstance(value, Integral) and int(value) >= 1)
    return isinstance(value, Real) and 0 < float(value) <= 3600
