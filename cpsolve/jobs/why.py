"""Why a model has no solution, or no better one, or not the one that was expected."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cpsolve.core import display
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.reach import require
from cpsolve.core.text import decimal
from cpsolve.core.version import JSON_FORMAT
from cpsolve.derive.logic.findings import Asked, Findings
from cpsolve.jobs.following import follow
from cpsolve.models.bare import Bare, Labels
from cpsolve.running.limits import Limits
from cpsolve.solving.attempt import model_of
from cpsolve.solving.posed import Posed


@dataclass(frozen=True, eq=False, repr=False)
class WhyReport:
    """The answer to `why`. Its attributes are the keys of its JSON."""

    model: str
    findings: Findings
    asked: Asked = field(default_factory=Asked)
    stopped: str | None = None  # why it ended before all was done, if it did
    labels: Labels = field(default_factory=dict)

    format = JSON_FORMAT

    def __repr__(self) -> str:
        return display.as_text(self)

    @property
    def verdict(self) -> str:
        """`conflict`, `feasible` or `unfinished`."""
        return self.findings.verdict

    @property
    def minimal(self) -> bool:
        """Whether each constraint of the conflict was shown to be needed, by a checked witness."""
        return self.findings.minimal

    @property
    def constraints(self) -> list[dict[str, Any]]:
        """Those that cannot hold together."""
        return [cited.to_json() for cited in self.findings.constraints]

    @property
    def domains(self) -> list[str]:
        """The variables whose declared bounds are part of the conflict."""
        return [bound.name for bound in self.findings.bounds]

    @property
    def repair(self) -> list[dict[str, Any]]:
        """The fewest constraints that were found to leave a solution when they are dropped."""
        return [cited.to_json() for cited in self.findings.repair or ()]

    @property
    def adjustments(self) -> list[dict[str, Any]]:
        """The least changes to limits and declared bounds that were found to leave a solution."""
        return [change.to_json() for change in self.findings.adjustments]

    @property
    def smallest(self) -> bool:
        """Whether no smaller repair is possible."""
        return bool(self.findings.repair) and self.findings.repair_is_proved

    @property
    def redundant(self) -> list[dict[str, Any]]:
        """Constraints that can all be dropped at once, with no change to the solutions."""
        return [cited.to_json() for cited in self.findings.redundant]

    @property
    def values(self) -> dict[str, int] | None:
        """A solution, if there is one."""
        return None if self.findings.values is None else dict(self.findings.values)

    @property
    def confirmed_by(self) -> str | None:
        """What bears out the verdict: "certificate", "solution", a second method, or nothing."""
        return self.findings.confirmed_by

    @property
    def complete(self) -> bool:
        """False if a limit or an interruption cut it short."""
        return not self.findings.doing

    @property
    def exit_code(self) -> Exit:
        """0, or 3 if there is no verdict."""
        return Exit.NO_VERDICT if self.verdict == "unfinished" else Exit.OK

    def to_json(self) -> dict[str, Any]:
        """The report as `why --json` prints it."""
        keys = ["format", "model", "verdict", "minimal", "constraints", "domains", "repair"]
        keys += ["smallest", "adjustments", "redundant", "values", "complete", "confirmed_by"]
        optimum = self.findings.optimum
        return {key: getattr(self, key) for key in keys} | {
            "given": list(self.findings.given),
            "optimum": None if optimum is None else decimal(optimum),
        }


def why(
    posed: Posed,
    asked: Asked,
    limits: Limits,
    on_progress: Callable[[WhyReport], None] = lambda so_far: None,
) -> WhyReport:
    """Ask of its model. `on_progress` gets each report so far, for if it is interrupted."""
    if asked.better and asked.redundant:
        raise InputError("ask why nothing is better, or what is redundant, but not both")
    if asked.better:
        posed.require_exact()
    loader = posed.model
    require(loader.skip_reason(posed.instance))
    title = loader.name if posed.menu.replaced else posed.name

    def on_step(findings: Findings) -> None:
        on_progress(WhyReport(title, findings, asked, "it was interrupted"))

    steps = partial(_steps, posed, asked, limits.seconds)
    findings, stopped = follow(steps, Findings(), limits, loader.by_user, on_step)
    return WhyReport(title, findings, asked, stopped, posed.remarks.labels)


def _steps(posed: Posed, asked: Asked, seconds: float | None, is_wary: bool) -> Iterator[Findings]:
    """Run in a worker. The imports and the model come before the first step."""
    from cpsolve.derive.logic.why import why as inquire  # late: it imports CP-SAT

    instance = posed.instance
    model = model_of(posed.model, instance, seconds)
    data = model.asked(posed.question.of(instance)).data
    named = instance.named if isinstance(instance, Bare) else list(enumerate(data.names))
    shown = [index for index, name in named if name] or list(range(len(data.names)))
    if isinstance(instance, Bare):
        data = data._replace(
            names=[*instance.data_to_show.names, *data.names[len(instance.model.data.names) :]]
        )
    return inquire(data, asked, shown, is_wary, posed.remarks.declared)
