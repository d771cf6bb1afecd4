"""The verbs that question a model: why it fails, what it hides, and whether it is right."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from operator import index
from typing import TYPE_CHECKING, Any

from cpsolve import intake
from cpsolve.api.given import Size, carry, judge_of, pose, taken, verb, whole_sizes
from cpsolve.contest.catalogue import find
from cpsolve.contest.user_models import ModelLike, menu_with
from cpsolve.core.errors import InputError
from cpsolve.core.values import as_whole
from cpsolve.derive.logic.findings import Asked, Pair, Shared
from cpsolve.jobs import audit as auditing
from cpsolve.jobs import improve as improving
from cpsolve.jobs import why as asking_why
from cpsolve.jobs.audit.models import ModelAudit, audit_models, over_sizes
from cpsolve.jobs.audit.pairing import Pairings, as_given, paired
from cpsolve.jobs.audit.report import AuditReport
from cpsolve.jobs.following import shown_if_interrupted
from cpsolve.jobs.improve.report import ImproveReport
from cpsolve.jobs.why import WhyReport
from cpsolve.models import wording
from cpsolve.models.bare import Bare
from cpsolve.models.data import Sum
from cpsolve.running.limits import Limits
from cpsolve.views import notebook  # noqa: F401 (it lets the reports print themselves)

if TYPE_CHECKING:
    from cpsolve.api.asking import Subject


@verb
def why(
    problem: "Subject",
    board: Any = None,
    *,
    model: ModelLike | None = None,
    given: Mapping[Any, Any] | None = None,
    keep: Iterable[str] = (),
    better: bool = False,
    redundant: bool = False,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> WhyReport:
    """Constraints that cannot hold together, of which none can be spared, and the smallest repair.

    `given` holds values, by variable or by name, that a solution should have. `better` asks why
    nothing beats the optimum, and `redundant` which constraints can go. A repair leaves alone the
    lines and the names in `keep`.
    """
    limits = Limits(time_limit, memory_limit)
    call = intake.Call(prefers_unsolved=not (given or better or redundant), notes_uses=True)
    posed = pose(problem, board, model, None, limits, call=call, needs_objective=better)
    if not isinstance(given, Mapping | None):
        raise InputError("`given` is a dict from variables, or their names, to their values")
    values = [
        (_key(key, problem, posed.instance), _whole(value)) for key, value in (given or {}).items()
    ]
    kept = [keep] if isinstance(keep, str) else list(map(str, keep))
    with shown_if_interrupted(carry) as on_progress:
        return asking_why.why(posed, Asked(values, better, redundant, kept), limits, on_progress)


def record_lines() -> None:
    """Note from now on which line makes each part of a `CpModel`, so that reports can cite it."""
    from cpsolve.intake import recording  # late: it imports CP-SAT

    recording.start_live()


@verb
def improve(
    problem: "Subject",
    board: Any = None,
    *,
    model: ModelLike | None = None,
    race: bool = True,
    time_limit: float | None = improving.DEFAULT_SECONDS,
    memory_limit: int | None = None,
) -> ImproveReport:
    """The structure that a model hides, and as `report.model`, the model with what helps.

    With `race`, what helps is timed within `time_limit`; without, it is what usually does.
    """
    limits = Limits(time_limit, memory_limit)
    posed = pose(problem, board, model, None, limits, call=intake.Call(notes_names=True))
    if intake.is_object(problem):
        from cpsolve.intake.script_names import as_the_caller_has  # late: it imports CP-SAT

        posed = replace(
            posed, remarks=posed.remarks._replace(script_names=as_the_caller_has(problem))
        )
    with shown_if_interrupted(carry) as keep:
        return improving.improve(posed.optimising(), race, limits, keep)


@verb
def audit(
    problem: Any,
    model: Any = None,
    *,
    over: Iterable[Any] | None = None,
    pair: Mapping[str, str] | None = None,
    sizes: Iterable[int] | None = None,
    seed: int = 1,
    max_size: Size | None = None,
    time_limit: float | None = None,
) -> AuditReport:
    """Find the smallest board on which a model is not the problem. True if none is found.

    With a whole model in the problem's place, it proves the two the same or shows where they part.
    They are compared `over` patterns or pairs of expressions, or else as they can be paired. With
    `sizes`, each is a script or a function of the size.
    """
    limits, call = Limits(time_limit), intake.Call(notes_uses=True)

    def of_models(old: Bare, new: Bare) -> ModelAudit:
        pairings = _pairings((problem, old), (model, new), over, pair or {})
        with shown_if_interrupted(carry) as keep:
            return audit_models(old, new, pairings, limits, keep)

    def at(size: int) -> ModelAudit:
        old, new = (intake.take_at_size(own, call, size, seed, limits) for own in (problem, model))
        return of_models(old, new)

    if sizes is not None:
        return over_sizes(whole_sizes(sizes), at)
    if (old := taken(problem, limits, call)) is not None:
        if max_size is not None or (new := taken(model, limits, call)) is None:
            raise InputError("a whole model audits another whole model, and takes no size")
        return of_models(old, new)
    if over is not None or pair:
        raise InputError("`over` is for two whole models; a problem's solutions are its choices")
    if isinstance(model, tuple):
        raise InputError("audit tries many boards, so it takes a function, not one board's model")
    found = find(problem, limits)
    audited = menu_with(found, model).models[0]
    return auditing.audit(found, audited, judge_of(found, max_size), as_whole(seed), time_limit)


def _key(key: Any, given: Any, instance: Any) -> str | Sum:
    if isinstance(key, str):
        return key
    from cpsolve.intake import objects  # late: whoever holds an expression has CP-SAT

    return objects.sum_of(instance if isinstance(instance, Bare) else None, given, key, "given")


def _whole(value: Any) -> int:
    try:
        return index(as_whole(value))
    except TypeError:
        raise InputError(f"a given value is a whole number, not {value!r}") from None


def _pairings(
    old: tuple[Any, Bare],
    new: tuple[Any, Bare],
    over: Iterable[Any] | None,
    given: Mapping[str, str],
) -> Pairings:
    """The decisions that a caller means. Each model comes as it was given, and as it was taken."""
    from cpsolve.intake import objects  # late: it imports CP-SAT

    listed = [over] if isinstance(over, str) else list(over if over is not None else ())
    patterns = [each for each in listed if isinstance(each, str)]
    if len(patterns) == len(listed):
        return paired(old[1], new[1], patterns, given)
    pairs = list(paired(old[1], new[1], patterns, given).possible[0]) if patterns else []
    for pair in (each for each in listed if not isinstance(each, str)):
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise InputError("`over` takes patterns, or pairs of an old and a new expression")
        ours, theirs = (
            objects.sum_of(bare, own, side, "over")
            for (own, bare), side in zip((old, new), pair, strict=True)
        )
        names = (
            wording.expression(old[1].model.data, ours),
            wording.expression(new[1].model.data, theirs),
        )
        pairs.append(Pair(*names, "user", [Shared(names[0], ours, theirs)]))
    return as_given(pairs)
