"""One board of an audit: its optimum is found, and a worker examines the model on it."""

from functools import partial
from math import inf, prod
from typing import Any, NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.core.errors import CpsolveError, ModelError
from cpsolve.core.types import Chosen, Instance
from cpsolve.engines.engine import Work
from cpsolve.jobs.audit.budget import MOST_STATES, SOLVER_TURN, Budget, work_of
from cpsolve.jobs.audit.report import Examined, Finding
from cpsolve.jobs.reference import file_at_fault
from cpsolve.running import serve
from cpsolve.running.asking import ask
from cpsolve.running.limits import PATIENCE, LimitError, Limits, StoppedError
from cpsolve.solving.attempt import maker_of, model_of
from cpsolve.solving.method import ModelLoader
from cpsolve.solving.run import Extras, run

_SURELY_QUICK_CELLS = 100  # a model that is not built in time on so few has hung,
_SURELY_AMPLE_SECONDS = 5.0  # if it had at least this long
_BACKSTOP_SECONDS, _MOST_MEGABYTES = 120.0, 4096  # for one board, whose work is bounded anyway
_BLAME_SECONDS = 2.0  # past a time limit, to name the constraints of a fault that is in hand


class _Optimum(NamedTuple):
    chosen: Chosen | None = None  # None if nothing is valid, or if it is not known
    is_known: bool = False


def examine_within(
    budget: Budget, problem: Problem, loader: ModelLoader, board: Instance, seed: int, blame: bool
) -> Examined:
    """What the board shows of the model. Its work is taken from the budget.

    With `blame`, the finding names the constraints that cause it.
    """
    grace = _BLAME_SECONDS if blame else 0.0
    optimum = _optimum(budget, grace, problem, loader, board)
    seconds = min(budget.seconds + grace, _BACKSTOP_SECONDS)
    if seconds <= 0:
        budget.cut_short = True
        return Examined(None, undecided=True)

    build_seconds = min(seconds, PATIENCE)
    work = partial(_examine, problem, loader, board, optimum.chosen, seed, blame, build_seconds)
    limits = Limits(seconds, _MOST_MEGABYTES)
    try:
        examined = ask(f"examining {problem.size(board)}", work, limits, by_user=loader.by_user)
    except ModelError as error:
        examined = Examined(Finding("model-error", str(error)), work=work_of())
    except LimitError as error:
        return _stopped(budget, error.stop, prod(problem.reader.extent(board)), build_seconds)
    budget.work -= examined.work
    is_decided = optimum.is_known or examined.exhaustive or examined.finding
    return examined if is_decided else examined._replace(undecided=True)


def _optimum(
    budget: Budget, grace: float, problem: Problem, loader: ModelLoader, board: Instance
) -> _Optimum:
    """By the problem's own methods, each bounded by work and not by time."""
    posed = problem.pose(board).optimising()
    methods = posed.methods.references or posed.methods.defaults
    for method in {method.name: method for method in methods}.values():
        seconds = budget.seconds + grace
        limits = Limits(None if seconds == inf else max(seconds, 1e-3))
        bounded = method.within(Work(MOST_STATES, SOLVER_TURN))
        result = run(posed, bounded, limits, Extras(confirmed=True))
        budget.work -= work_of(
            solver_time=result.answer.search.solver_time if result.answer else 0.0,
            states=result.statistics.get("states", 0),
        )
        if result.at_fault and not result.by_user:
            raise CpsolveError(f"{method.name} failed to find an optimum: {result.reason}")
        if result.at_fault and loader.digest != problem.menu.models[0].digest:
            raise file_at_fault(result, str(result.reason))
        if result.final:
            solution = result.answer.solution if result.answer and result.shown else None
            chosen = None if solution is None else problem.rules.chosen(solution)
            return _Optimum(chosen, is_known=True)
        if result.status != "skipped":  # if the audited model is at fault, that is about to show
            break
    return _Optimum()


def _stopped(budget: Budget, stop: StoppedError, cells: int, seconds: float) -> Examined:
    """What follows when a worker passes a limit: the model has hung, or the board is undecided."""
    was_building = bool(stop.where) and seconds >= _SURELY_AMPLE_SECONDS
    if cells <= _SURELY_QUICK_CELLS and (stop.cause == "memory" or was_building):
        return Examined(Finding("model-error", f"it builds no model: {stop}"), hung=True)
    if stop.cause == "time":
        budget.cut_short = True
    else:
        budget.work = 0
    return Examined(None, undecided=True)


def _examine(
    problem: Problem,
    loader: ModelLoader,
    board: Instance,
    best: Chosen | None,
    seed: int,
    blame: bool,
    build_seconds: float,
) -> Examined:
    """Run in a worker."""
    from cpsolve.jobs.audit.examine import examine

    with serve.watched(build_seconds):
        model = model_of(loader, board, build_seconds)
    serve.enter("solve")
    own = problem.menu.models[0]
    is_audited = bool(own.digest) and own.digest == loader.digest
    ours: Any = None if is_audited or own.skip_reason(board) else maker_of(own)(board)
    question = problem.question.of(board)
    return examine(problem.rules, question, model.asked(question), ours, board, best, seed, blame)
