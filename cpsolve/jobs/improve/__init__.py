"""The structure that a model hides, and whether CP-SAT is quicker for being told."""

from collections.abc import Callable, Iterator
from functools import partial

from cpsolve.core.reach import require
from cpsolve.jobs.following import follow
from cpsolve.jobs.improve.report import ImproveReport
from cpsolve.running.limits import Limits
from cpsolve.solving.attempt import model_of
from cpsolve.solving.posed import Posed

DEFAULT_SECONDS = 60.0
_SECONDS_TO_FIND = 120.0  # beside those of the race, for building the model and searching it


def improve(
    posed: Posed,
    races: bool,
    limits: Limits,
    on_progress: Callable[[ImproveReport], None] = lambda so_far: None,
) -> ImproveReport:
    """Find it, and if it `races`, time it within the limit. `on_progress` gets each report."""
    loader, seconds = posed.model, limits.seconds or DEFAULT_SECONDS
    require(loader.skip_reason(posed.instance))
    first = ImproveReport(loader.name if posed.menu.replaced else posed.name)

    def on_step(report: ImproveReport) -> None:
        on_progress(report.cut_short("it was interrupted"))

    steps = partial(_steps, posed, first, seconds if races else None)
    in_all = Limits(seconds + _SECONDS_TO_FIND, limits.megabytes)
    report, stopped = follow(steps, first, in_all, loader.by_user, on_step)
    return report.cut_short(stopped)


def _steps(
    posed: Posed, first: ImproveReport, seconds: float | None, is_wary: bool
) -> Iterator[ImproveReport]:
    """Run in a worker. The imports and the model come before the first step."""
    from cpsolve.jobs.improve.improvement import Improvement  # late: it imports CP-SAT

    model = model_of(posed.model, posed.instance, _SECONDS_TO_FIND)
    asked = model.asked(posed.question.of(posed.instance))
    return Improvement(asked, posed.remarks.script_names, is_wary).steps(first, seconds)
