"""The verbs that ask. A board is rows of text, nested lists or a NumPy array, with no size line.

Most verbs also take a whole model in place of a problem and a board: a `CpModel`, a CPMpy model, or
the path of a script or a model file.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

from cpsolve import intake
from cpsolve.api.given import (
    Size,
    carry,
    judge_of,
    pose,
    several_models,
    taken,
    tell_a_person,
    verb,
    warn_of,
)
from cpsolve.contest.catalogue import ProblemLike, find
from cpsolve.contest.programs.toolchains import PYTHON_TIME
from cpsolve.contest.subjects import run_function
from cpsolve.contest.user_models import ModelLike
from cpsolve.core.answers import OutputError
from cpsolve.core.errors import InputError
from cpsolve.core.reach import require
from cpsolve.core.text import listing
from cpsolve.core.values import as_whole, is_drawing
from cpsolve.jobs import check as checking
from cpsolve.jobs import compare as comparing
from cpsolve.jobs import explain as explaining
from cpsolve.jobs import export as exporting
from cpsolve.jobs import solve as solving
from cpsolve.jobs import stress as stressing
from cpsolve.jobs.check import Check
from cpsolve.jobs.claims import claim_from_json
from cpsolve.jobs.compare import Comparison
from cpsolve.jobs.following import shown_if_interrupted
from cpsolve.jobs.formulations import compare_models
from cpsolve.jobs.stress.report import INTERRUPTED, StressReport
from cpsolve.jobs.stress.shrink import SHRINK_SECONDS
from cpsolve.running.limits import REFERENCE_SECONDS, Limits
from cpsolve.solving.attempt import maker_of
from cpsolve.solving.claims import Claim
from cpsolve.solving.result import Result
from cpsolve.views import exports
from cpsolve.views.explanation import text
from cpsolve.views.notebook import Explanation

if TYPE_CHECKING:
    import networkx as nx
    from ortools.sat.python.cp_model import CpModel

    Subject = ProblemLike | CpModel


@verb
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
    limits = Limits(time_limit, memory_limit)
    posed = pose(problem, board, model, limits=limits)
    return solving.solve(posed, method, limits, True, tell_a_person)


@verb
def compare(
    problem: "Subject | list[Subject]",
    board: Any = None,
    methods: Sequence[str] | None = None,
    *,
    models: Sequence[ModelLike] = (),
    model: ModelLike | None = None,
    time_limit: float | None = comparing.DEFAULT_SECONDS,
    memory_limit: int | None = None,
) -> Comparison:
    """Run the methods (by default, all) on a board, and hold their answers against each other.

    With a list of whole models in the problem's place, those are the contenders.
    """
    limits, names = (
        Limits(time_limit, memory_limit),
        [methods] if isinstance(methods, str) else methods or (),
    )
    if isinstance(problem, list):
        listed = [bare for own in problem if (bare := taken(own, limits))]
        if not 0 < len(listed) == len(problem) or board is not None or models or model:
            raise InputError("a list to compare holds whole models, and takes no board or `model`")
        return compare_models(listed, names, limits)
    beside = [*several_models(models), *several_models(model)]
    posed = pose(problem, board, limits=limits, beside=beside)
    return comparing.compare(
        posed, comparing.choose_methods(posed.menu, posed.question, names), limits
    )


@verb
def check(
    problem: "Subject",
    board: Any,
    claim: Any = None,
    *,
    valid: bool = False,
    model: ModelLike | None = None,
    reference_limit: float | None = REFERENCE_SECONDS,
) -> Check:
    """Judge a number, a drawn solution, or a result or its JSON. The check is true if accepted."""
    if claim is None and intake.may_be_model(problem):
        board, claim = None, board
    posed = pose(problem, board, model)
    if isinstance(claim, str):
        text = claim.encode()
        return checking.check_output([posed], text, reference_limit, valid=valid)[0]
    if isinstance(claim, Result):
        claim = claim.to_json()
    if isinstance(claim := as_whole(claim), Integral):
        read = Claim(int(claim))
    elif isinstance(claim, Fraction):
        read = Claim(claim)
    elif isinstance(claim, Mapping):
        try:
            read = claim_from_json(claim, posed)
        except OutputError as error:
            return Check(False, str(error), well_formed=False)
    elif is_drawing(claim):
        read = Claim(drawing=list(claim))
    else:
        raise InputError(
            "a claim is an integer (or a whole float below 2^53), "
            "the rows of a drawn solution, or a result"
        )
    return checking.check(posed, read, reference_limit, valid)


@verb
def stress(
    problem: ProblemLike,
    function: Callable[[Any], Any],
    *,
    runs: int | None = None,
    seed: int = 1,
    time_limit: float | None = None,
    max_size: Size | None = None,
    shrink_limit: float = SHRINK_SECONDS,
) -> StressReport:
    """Find the smallest board on which `function(rows)` fails. The report is true if none is."""
    if not callable(function):
        raise InputError("stress takes a function from a board's rows to its answer")
    found = find(problem)
    judge = replace(judge_of(found, max_size), boards=1)
    limits = Limits(PYTHON_TIME.of(judge.seconds) if time_limit is None else time_limit)
    subject = partial(run_function, found, function, limits)
    with shown_if_interrupted(lambda so_far: carry(f"{so_far}\n{INTERRUPTED}")) as keep:
        return stressing.stress(
            found,
            subject,
            judge,
            runs=as_whole(runs),
            seed=as_whole(seed),
            shrink_seconds=shrink_limit,
            on_failure=keep,
        )


@verb
def explain(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
    time_limit: float | None = explaining.DEFAULT_SECONDS,
    whole: bool = False,
    step: int | None = None,
) -> Explanation:
    """How the board becomes one method's model, or else all of them side by side.

    With `whole`, no list is cut. With `step`, it is only the states of that step of the DP.
    """
    limits = Limits(time_limit)
    posed = pose(problem, board, model, limits=limits, call=intake.Call(notes_names=True))
    posed = posed.asking(posed.menu.served(posed.question, method))
    if step is None:
        detail = text.WHOLE if whole else text.BRIEF
        made = explaining.explain_named(posed, method, limits, detail)
    else:
        made = explaining.explain_step(posed, method, limits, text.one_step(step, whole))
    return Explanation(**vars(made), limits=limits, whole=whole, is_of_one_step=step is not None)


@verb
def load(
    path: str | os.PathLike[str],
    *words: object,
    solve: intake.WhichCall | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> "CpModel":
    """The model of a script or a model file. A script gets `words` as its arguments.

    If it solves several models, `solve` picks a call of CP-SAT: a number from 1, or "last".
    """
    if solve not in (None, "last") and not (isinstance(solve, Integral) and solve >= 1):
        raise InputError("`solve` counts a script's calls of CP-SAT from 1, or is 'last'")
    call = intake.Call(tuple(map(str, words)), solve)
    loaded = intake.load(path, call, Limits(time_limit, memory_limit))
    from cpsolve.intake import objects  # late: it imports CP-SAT

    warn_of(path, objects.remarks_of(loaded).notes)
    return loaded


def model(problem: ProblemLike, board: Any, method: str | None = None) -> tuple["CpModel", Any]:
    """A fresh copy of the problem's own `CpModel` and its choices. `method` names another."""
    posed = pose(problem, board)
    loaders = {loader.name: loader for loader in posed.menu.models}
    if method is not None and method not in loaders:
        raise InputError(f"{posed.name} has no model {method!r}; it has {listing(loaders)}")
    own = loaders[method or posed.model.name]
    require(own.skip_reason(posed.instance))
    made = maker_of(own)(posed.instance)
    from cpsolve.solvers.proto import as_variable, cp_of

    cp = cp_of(made)
    return cp, {key: as_variable(cp, choice) for key, choice in made.decisions.items()}


@verb
def graph(
    problem: "Subject",
    board: Any = None,
    method: str | None = None,
    *,
    model: ModelLike | None = None,
) -> "nx.Graph[int]":
    """The graph model in plain networkx. Its `graph["answer"]` says what to find in it."""
    posed = pose(problem, board, model)
    posed, chosen = exporting.chosen(posed, "graph", method)
    write = partial(exports.graphs.as_networkx, exports.header(posed, chosen))
    return exporting.export(posed, chosen, write)
