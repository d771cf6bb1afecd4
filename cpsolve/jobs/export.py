"""An instance's model, whole, written for another tool."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from cpsolve.core.errors import InputError, ReachError
from cpsolve.core.text import listing
from cpsolve.engines.engine import Kind
from cpsolve.engines.flow import Conflicts
from cpsolve.models.answer import Reformulation
from cpsolve.running.limits import Limits
from cpsolve.solving.attempt import Attempt
from cpsolve.solving.method import Method
from cpsolve.solving.posed import Posed
from cpsolve.solving.run import ask_about

Product = TypeVar("Product")


def chosen(posed: Posed, kind: Kind, name: str | None) -> tuple[Posed, Method]:
    """The method, by default the first of the kind, and what it answers."""
    posed.require_exact()
    if kind == "graph":  # no graph counts
        posed = posed.optimising()
    methods = [*posed.methods.listed, *posed.menu.solving.listed]
    suitable = [method.name for method in methods if method.kind == kind]
    name = name or next(iter(suitable), None)
    posed = posed.asking(posed.menu.served(posed.question, name))
    if name is None or (method := posed.method(name)).kind != kind:
        choices = listing(dict.fromkeys(suitable or ["no method"]), "or")
        raise InputError(f"this format can hold the model of {choices}")
    return posed, method


def export(posed: Posed, method: Method, write: Callable[[Reformulation], Product]) -> Product:
    """What `write` makes of the method's model, in a worker. Raises `ReachError` if it has none."""
    work, is_skipped = partial(_written, posed, method, write), method.skip_reason(posed.instance)
    try:
        return ask_about(posed, method, f"writing the {title(method)} model", work, Limits())
    except ReachError as error:
        if method.kind == "graph" and not (isinstance(method.engine, Conflicts) or is_skipped):
            with suppress(ReachError):  # no matching applies, but its conflicts are still a graph
                return export(posed, posed.method(Conflicts.name), write)
        others = [
            other
            for other in posed.methods.listed
            if other.kind == method.kind and not other.skip_reason(posed.instance)
        ]
        advice = f"; try --method {others[0].name}" if others and is_skipped else ""
        raise ReachError(f"the {title(method)} model cannot be written: {error}{advice}") from None


def title(method: Method) -> str:
    """What messages call a method's model: a user's by its own name, and ours by the method's."""
    return method.model.name if method.model and method.by_user else method.name


def _written(posed: Posed, method: Method, write: Callable[[Reformulation], Product]) -> Product:
    return write(Attempt(method, posed.instance, posed.question, posed.rules, None).form)
