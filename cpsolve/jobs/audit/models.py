"""One whole model audited by another, which plays the rules."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from cpsolve.derive.logic.findings import Budget, Cited, Difference, Pair, Shared
from cpsolve.jobs.audit.pairing import Pairings, some
from cpsolve.jobs.audit.report import AuditReport, Coverage, Finding
from cpsolve.jobs.following import follow
from cpsolve.models import families
from cpsolve.models.bare import Bare, Labels
from cpsolve.models.data import ModelData, Sum
from cpsolve.running.limits import Limits
from cpsolve.solving import whole

_BY_DEFAULT = Budget(work=10.0, listed=1000)
_LACKING = (
    "no fault shows, but the old model's {} found no partner; name one with --pair, or say with "
    "--over which decisions matter"
)


@dataclass(frozen=True, eq=False)
class ModelAudit(AuditReport):
    """The verdict on a new model by an old one. It is true if the new one passes."""

    difference: Difference = field(default=Difference(""), repr=False)
    tried: Mapping[int, str] = field(default_factory=dict, repr=False)  # the verdict at each size
    size: int | None = None  # that this report is of, if several were asked for
    labels: Labels = field(default_factory=dict, repr=False)  # of the old model

    @property
    def over(self) -> list[str]:
        """The names of the shared decisions."""
        return [own.name for pair in self.difference.pairs for own in pair.shared]

    @property
    def pairs(self) -> list[dict[str, str]]:
        """Each family of the old model's decisions, with its partner and what told of that."""
        return [
            {"old": own.old, "new": own.new, "by": own.by, "how": own.how}
            for own in self.difference.pairs
        ]

    @property
    def cause(self) -> str | None:
        """ "bounds" if only declared bounds part them, "symmetry" if only relabellings are lost."""
        return self.difference.cause if self.difference.cause in ("bounds", "symmetry") else None

    @property
    def exact(self) -> bool:
        """Whether the verdict is proved. No sample passes, so only `inconclusive` is not."""
        return self.verdict != "inconclusive"

    @property
    def confirmed_by(self) -> str | None:
        """The second routes that bore out each of CP-SAT's claims, or None if one stands alone."""
        return self.difference.confirmed_by

    @property
    def values(self) -> dict[str, int] | None:
        """The shared decisions at which the two part, if they do."""
        return self.difference.values

    @property
    def lines(self) -> list[dict[str, Any]]:
        """The constraints that tell the two apart, with their files and lines."""
        return [cited.to_json() for cited in self.difference.constraints]

    @property
    def domains(self) -> list[str]:
        """The variables whose declared bounds do so too."""
        return [bound.name for bound in self.difference.bounds]

    def to_json(self) -> dict[str, Any]:
        """The report as `audit --json` prints it."""
        keys = (
            "exact",
            "values",
            "lines",
            "domains",
            "confirmed_by",
            "over",
            "pairs",
            "cause",
            "size",
        )
        sizes = [{"size": size, "verdict": verdict} for size, verdict in self.tried.items()]
        return super().to_json() | {key: getattr(self, key) for key in keys} | {"sizes": sizes}


def audit_models(
    old: Bare,
    new: Bare,
    pairings: Pairings,
    limits: Limits,
    on_progress: Callable[[ModelAudit], None] = lambda so_far: None,
) -> ModelAudit:
    """Prove the two the same over their shared decisions, or find where they part.

    A pass needs a partner for every decision, and a conviction must not rest on a guess.
    """
    for model in (old, new):
        whole.pose(model).require_exact()
    models, start = [_as_its_author_meant(model) for model in (old, new)], time.perf_counter()
    budget = _BY_DEFAULT if limits.seconds is None else _BY_DEFAULT._replace(listed=None)

    def compared(tried: Sequence[Sequence[Pair]], may_convict: bool) -> ModelAudit:
        def report(found: Difference, stopped: str | None) -> ModelAudit:
            if found.convicts and not may_convict:
                found = found.as_a_guess()
            elif found.verdict in ("passed", "narrowed") and pairings.lacking:
                reason = _LACKING.format(pairings.lacking)
                found = Difference("", reason=reason, notes=found.notes, pairs=found.pairs)
            return _report(old, new, found, stopped)

        def on_step(found: Difference) -> None:
            on_progress(report(found, "it was interrupted"))

        steps = partial(_steps, models[0], models[1], tried, budget)
        first = Difference("comparing the models")
        return report(*follow(steps, first, limits.left(start), False, on_step))

    has_guesses = pairings.possible != [pairings.sure]
    made = compared(pairings.possible, pairings.are_all and not (pairings.lacking and has_guesses))
    if made.difference.cause == "guess":  # what is sure may convict it alone
        by_sure = compared([pairings.sure], may_convict=True)
        return by_sure if by_sure.difference.convicts else made
    return made


def over_sizes(sizes: Sequence[int], audit_at: Callable[[int], ModelAudit]) -> ModelAudit:
    """The report of the smallest size that parts the two; or else of the first that is no pass."""
    reports = []
    for size in sorted(set(sizes)):
        reports.append(replace(audit_at(size), size=size))
        if reports[-1].exact and not reports[-1]:
            break
    gravest = ("passed", "narrowed", "inconclusive")
    chosen = max(
        reports,
        key=lambda own: gravest.index(own.verdict) if own.verdict in gravest else len(gravest),
    )
    return replace(chosen, tried={own.size or 0: own.verdict for own in reports})


def _report(old: Bare, new: Bare, found: Difference, stopped: str | None) -> ModelAudit:
    reason = found.reason or (stopped and f"{stopped}, while {found.doing}") or None
    blamed = [(_label(cited), cited.text) for cited in found.constraints]
    return ModelAudit(
        whole.pose(old),
        new.remarks.title,
        found.verdict,
        reason,
        Finding(found.verdict, reason or "", constraints=blamed),
        coverage=Coverage(cut_short=stopped is not None),
        notes=[
            *found.notes,
            *_left_out(old, new, [own for pair in found.pairs for own in pair.shared]),
        ],
        difference=found,
        labels=old.remarks.labels,
    )


def _label(cited: Cited) -> str | int:
    """Its name, or else its place in the proto. An assumption has no place, but has a name."""
    return cited.name or cited.index or 0


def _left_out(old: Bare, new: Bare, shared: Sequence[Shared]) -> Iterator[str]:
    """A variable that was renamed is taken for an auxiliary, so say which were."""
    for role, model, sums in (
        ("old", old, [each.old for each in shared]),
        ("new", new, [each.new for each in shared]),
    ):
        used = {variable for part in sums for _, variable in part.terms}
        groups = families.by_family(model.named).items()
        if names := some([name for name, own in groups if used.isdisjoint(own)]):
            yield f"the {role} model's other variables were taken as auxiliary: {names}"


def _as_its_author_meant(model: Bare) -> ModelData:
    """Our WCNF export has a cost to minimise, and says how the first objective follows."""
    data = model.data_to_show
    if model.remarks.answer is None:
        return data
    offset, sign, denominator = model.remarks.answer
    objective = (data.objective or Sum()).times(sign, offset)
    return data._replace(objective=objective, sense=-sign, denominator=denominator)


def _steps(
    old: ModelData,
    new: ModelData,
    pairings: Sequence[Sequence[Pair]],
    budget: Budget,
    is_wary: bool,
) -> Iterator[Difference]:
    """Run in a worker. The imports come before the first step."""
    from cpsolve.derive.logic.equivalence import compare  # late: it imports CP-SAT

    return compare(old, new, pairings, budget, is_wary)
