"""An instance's model, whole, written for another tool."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from cpsolve.core.errors import InputError, ReachError
from cpsolve.core.method import Method, MethodKind, Reformulation
from cpsolve.core.reach import require
from cpsolve.core.task import Task
from cpsolve.core.text import listing
from cpsolve.core.types import Instance
from cpsolve.problems.methods import methods_of, named, serving
from cpsolve.running.asking import ask, kind_for
from cpsolve.running.limits import Limits
from cpsolve.running.serve import built_in_worker

Product = TypeVar("Product")


def chosen(task: Task, kind: MethodKind, name: str | None) -> tuple[Task, Method]:
    """The method, by default the first of the kind, and the task that it answers."""
    if kind == "graph":  # no graph counts
        task = task.optimising()
    methods = [*methods_of(task), *methods_of(task.optimising())]
    suitable = [method.name for method in methods if method.kind == kind]
    name = name or next(iter(suitable), None)
    task = serving(task, name)
    if name is None or (method := named(task, name)).kind != kind:
        choices = listing(dict.fromkeys(suitable or ["no method"]), "or")
        raise InputError(f"this format can hold the model of {choices}")
    return task, method


def export(
    task: Task, board: Instance, method: Method, write: Callable[[Reformulation], Product]
) -> Product:
    """What `write` makes of the method's model, in a worker. Raises `ReachError` if it has none."""
    try:
        require(method.skip_reason(board))
        work = partial(_written, method, board, write)
        what, kind = f"writing the {title(method)} model", kind_for(method)
        return ask(what, work, Limits(), kind, method.by_user)
    except ReachError as error:
        if (
            method.kind == "graph"
            and method.engine != "conflicts"
            and not method.skip_reason(board)
        ):
            with suppress(ReachError):  # no matching applies, but its conflicts are still a graph
                return export(task, board, named(task, "conflicts"), write)
        others = [
            other
            for other in methods_of(task)
            if other.kind == method.kind and not other.skip_reason(board)
        ]
        advice = f"; try --method {others[0].name}" if others and method.skip_reason(board) else ""
        raise ReachError(f"the {title(method)} model cannot be written: {error}{advice}") from None


def title(method: Method) -> str:
    """What messages call a method's model: a user's by its own name, and ours by the method's."""
    return method.model.name if method.model and method.by_user else method.name


def _written(method: Method, board: Instance, write: Callable[[Reformulation], Product]) -> Product:
    return write(built_in_worker(method.load, board, None)[0])
