"""The Python API. A board is rows of text, nested lists or a NumPy array, with no size line.

Most verbs also take a bare `CpModel` in place of a problem and a board.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from cpsolve.core.answers import OutputError
from cpsolve.core.claims import Claim, claim_from_json
from cpsolve.core.errors import CpsolveError, InputError, ModelError, NoVerdictError
from cpsolve.core.problem import Problem
from cpsolve.core.reach import require
from cpsolve.core.result import Result
from cpsolve.core.testing import REFERENCE_SECONDS, Judge
from cpsolve.core.text import listing
from cpsolve.core.types import Instance
from cpsolve.derive.assignment import Assignment
from cpsolve.jobs import audit as auditing
from cpsolve.jobs import check as checking
from cpsolve.jobs import compare as comparing
from cpsolve.jobs import explain as explaining
from cpsolve.jobs import export as exporting
from cpsolve.jobs import solutions as enumerating
from cpsolve.jobs import solve as solving
from cpsolve.jobs import stress as stressing
from cpsolve.jobs.audit.report import AuditReport
from cpsolve.jobs.check import Check
from cpsolve.jobs.compare import Comparison
from cpsolve.jobs.generate import resized
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.subjects import run_function
from cpsolve.problems import ProblemLike, find
from cpsolve.problems import methods as tables
from cpsolve.problems.user_models import ModelLike, source
from cpsolve.running.limits import Limits
from cpsolve.running.toolchains import PYTHON_TIME
from cpsolve.views import exports
from cpsolve.views.notebook import Explanation

if TYPE_CHECKING:
    import networkx as nx
    from ortools.sat.python.cp_model import CpModel

    Subject = ProblemLike | CpModel


def solve(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Result:
    """Solve a board. Running out of reach, seconds or megabytes shows in the result's status."""
    found, instance = _posed(problem, board, model)
    return solving.solve(found, instance, method, Limits(time_limit, memory_limit))


def compare(
    problem: "Subject",
    board: Any = None,
    methods: Sequence[str] | None = None,
    *,
    models: Sequence[ModelLike] = (),
    model: ModelLike | None = None,
    time_limit: float | None = comparing.DEFAULT_SECONDS,
    memory_limit: int | None = None,
) -> Comparison:
    """Run the methods (by default, all) on a board, and hold their answers against each other."""
    found, instance = _posed(problem, board)
    if isinstance(models, str) or callable(models) or (models and _is_bare(models[0])):
        models = [models]  # type: ignore[list-item]
    given = [*models, *([] if model is None else [model])]
    found = tables.beside(found, [source(it, found.rules) for it in given])
    names = [methods] if isinstance(methods, str) else methods or ()
    limits = Limits(time_limit, memory_limit)
    return comparing.compare(found, instance, comparing.choose_methods(found, names), limits)


def count(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    pieces: int | None = None,
    maximum: bool = False,
    mod: int | None = None,
    time_limit: float | None = None,
) -> int:
    """The number of solutions. Raises `CpsolveError` if that is beyond reach or time."""
    found, instance = _posed(problem, board, None, over, maximum)
    found = _through(tables.counting(found, pieces, maximum, mod), model)
    counted = solving.solve(found, instance, method, Limits(time_limit))
    if counted.value is None:
        error = ModelError if counted.by_user else CpsolveError
        cause = f"no count from {counted.method}: {counted.reason}"
        raise (error if counted.at_fault else NoVerdictError)(cause)
    return counted.value


def solutions(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    optimal: bool = False,
    time_limit: float | None = None,
) -> Iterator[Assignment]:
    """Every solution, or every optimal one, as `Result.solution` has it. Each has a `value`."""
    found, instance = _posed(problem, board, model, over)
    results = enumerating.solutions(found, instance, method, optimal, Limits(time_limit))
    return (
        Assignment(it.solution or (), it.answer.assignment, it.value) for it in results if it.answer
    )


def check(
    problem: "Subject",
    board: Any,
    claim: int | str | Sequence[Any] | Mapping[str, Any] | Result | None = None,
    *,
    valid: bool = False,
    model: ModelLike | None = None,
    reference_limit: float | None = REFERENCE_SECONDS,
) -> Check:
    """Judge a number, a drawn solution, or a result or its JSON. The check is true if accepted."""
    if _is_bare(problem) and claim is None:
        board, claim = None, board
    found, instance = _posed(problem, board, model)
    if isinstance(claim, str):
        text = claim.encode()
        return checking.check_output(found, [instance], text, reference_limit, valid=valid)[0]
    if isinstance(claim, Result):
        claim = claim.to_json()
    if isinstance(claim, Integral):
        read = Claim(int(claim))
    elif isinstance(claim, Mapping):
        try:
            read = claim_from_json(claim, found.name)
        except OutputError as error:
            return Check(False, str(error), well_formed=False)
    elif isinstance(claim, list | tuple | set | frozenset):
        read = Claim(drawing=list(claim))
    else:
        raise InputError("a claim is an integer, the rows of a drawn solution, or a result")
    return checking.check(found, instance, read, reference_limit, valid)


def stress(
    problem: ProblemLike,
    function: Callable[[Any], int],
    *,
    runs: int | None = None,
    seed: int = 1,
    time_limit: float | None = None,
    max_size: int | tuple[int, int] | None = None,
) -> StressReport:
    """Find the smallest board on which `function(rows)` fails. The report is true if none is."""
    if not callable(function):
        raise InputError("stress takes a function from a board's rows to its answer")
    found = find(problem)
    judge = replace(_judge(found, max_size), boards=1)
    limits = Limits(PYTHON_TIME.of(judge.seconds) if time_limit is None else time_limit)
    subject = partial(run_function, found, function, limits)
    return stressing.stress(found, subject, judge, runs=runs, seed=seed)


def audit(
    problem: ProblemLike,
    model: ModelLike | None = None,
    *,
    seed: int = 1,
    max_size: int | tuple[int, int] | None = None,
    time_limit: float = auditing.SECONDS,
) -> AuditReport:
    """Find the smallest board on which a model is not the problem. True unless it is wrong."""
    if isinstance(model, tuple):
        raise InputError("audit tries many boards, so it takes a function, not one board's model")
    found = find(problem)
    audited = _through(found, model).models[0]
    return auditing.audit(found, audited, _judge(found, max_size), seed, time_limit)


def explain(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
    time_limit: float | None = explaining.DEFAULT_SECONDS,
) -> Explanation:
    """How the board becomes one method's model, or else all of them side by side."""
    from cpsolve.views.explanation import MOST_MEMBERS  # late: `solve` needs no tables

    (found, instance), limits = _posed(problem, board, model), Limits(time_limit)
    found = tables.serving(found, method)
    methods = [tables.named(found, method)] if method else explaining.with_the_rest(found)
    members = MOST_MEMBERS if method or found.models[0].digest or _is_bare(problem) else 0
    made = explaining.explain(found, instance, methods, limits, members)
    return Explanation(made.reference, made.formulations, made.finding, limits)


def model(problem: ProblemLike, board: Any, method: str | None = None) -> tuple["CpModel", Any]:
    """A fresh copy of the problem's own `CpModel` and its choices. `method` picks a twin."""
    found, instance = _posed(problem, board)
    sources = {it.name: it for it in found.models}
    if method is not None and method not in sources:
        raise InputError(f"{found.name} has no model {method!r}; it has {listing(sources)}")
    own = sources[method or found.models[0].name]
    require(own.beyond(instance))
    made = own.load()(instance)
    if not own.digest:
        return made.cp, made.choices
    from cpsolve.engines.proto import as_variable

    return made.cp, {key: as_variable(made.cp, it) for key, it in made.outputs.items()}


def graph(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
) -> "nx.Graph[int]":
    """The graph model in plain networkx. Its `graph["answer"]` says what to find in it."""
    found, instance = _posed(problem, board, model)
    found, chosen = exporting.chosen(found, "graph", method)
    write = partial(exports.graphs.as_networkx, exports.header(found, instance, chosen))
    return exporting.export(found, instance, chosen, write)


def _is_bare(given: Any) -> bool:
    library = sys.modules.get("ortools.sat.python.cp_model")
    return library is not None and isinstance(given, library.CpModel)


def _posed(
    problem: Any,
    board: Any,
    model: ModelLike | None = None,
    over: Iterable[Any] | None = None,
    uses_objective: bool = True,
) -> tuple[Problem, Instance]:
    if _is_bare(problem):
        from cpsolve.problems import bare

        if board is not None or model is not None:
            raise InputError("a bare model takes no board and no `model`; name the method: method=")
        return bare.problem_of(problem, over, uses_objective)
    if isinstance(problem, tuple):
        raise InputError("give the CpModel alone, or a problem, a board and model=(m, x)")
    if over is not None:
        raise InputError("`over` is for a bare model; a problem's solutions are its choices")
    found = find(problem)
    return _through(found, model), found.inputs.of_python(board)


def _through(problem: Problem, model: ModelLike | None) -> Problem:
    return problem if model is None else tables.through(problem, source(model, problem.rules))


def _judge(problem: Problem, max_size: int | tuple[int, int] | None) -> Judge:
    try:
        largest = None if max_size is None else tuple(map(index, np.broadcast_to(max_size, 2)))
    except (TypeError, ValueError):
        raise InputError("max_size is a whole number, or a pair of them") from None
    return resized(problem, largest)
