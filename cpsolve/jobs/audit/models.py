"""One whole model audited by another, which plays the rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cpsolve.core.errors import InputError
from cpsolve.core.text import listing, quoted
from cpsolve.derive.logic.findings import Budget, Cited, Difference, Shared
from cpsolve.jobs.audit.report import AuditReport, Coverage, Finding
from cpsolve.jobs.following import follow
from cpsolve.models import families
from cpsolve.models.bare import Bare
from cpsolve.models.data import ModelData, Sum, single
from cpsolve.running.limits import Limits
from cpsolve.solving import whole

_BY_DEFAULT = Budget(work=10.0, listed=1000)
_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class ModelAudit(AuditReport):
    """The verdict on a new model by an old one. It is true if the new one passes."""

    difference: Difference = field(default=Difference(""), repr=False)
    over: Sequence[str] = field(default=(), repr=False)  # the names of the shared decisions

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
        keys = ("exact", "values", "lines", "domains", "confirmed_by")
        return (
            super().to_json()
            | {key: getattr(self, key) for key in keys}
            | {"over": list(self.over)}
        )


def audit_models(
    old: Bare,
    new: Bare,
    shared: Sequence[Shared],
    limits: Limits,
    on_progress: Callable[[ModelAudit], None] = lambda so_far: None,
    is_picked: bool = False,
) -> ModelAudit:
    """Prove the two the same over their shared decisions, or find where they part.

    Unless those were picked by the user, a pass must leave no doubt that they are all that matter.
    """
    for model in (old, new):
        whole.pose(model).require_exact()
    models = [_as_its_author_meant(model) for model in (old, new)]
    doubt = None if is_picked else _may_be_renamed(old, new, shared)
    budget = _BY_DEFAULT if limits.seconds is None else _BY_DEFAULT._replace(listed=None)

    def report(found: Difference, stopped: str | None) -> ModelAudit:
        if found.verdict in ("passed", "narrowed") and doubt:
            found = Difference("", reason=doubt, notes=found.notes)
        reason = found.reason or (stopped and f"{stopped}, while {found.doing}") or None
        blamed = [(_label(cited), cited.text) for cited in found.constraints]
        return ModelAudit(
            whole.pose(old),
            new.remarks.title,
            found.verdict,
            reason,
            Finding(found.verdict, reason or "", constraints=blamed),
            coverage=Coverage(cut_short=stopped is not None),
            notes=[*found.notes, *_left_out(old, new, shared)],
            difference=found,
            over=[decision.name for decision in shared],
        )

    def on_step(found: Difference) -> None:
        on_progress(report(found, "it was interrupted"))

    steps = partial(_steps, models[0], models[1], shared, budget)
    return report(*follow(steps, Difference("comparing the models"), limits, False, on_step))


def _label(cited: Cited) -> str | int:
    """Its name, or else its place in the proto. An assumption has no place, but has a name."""
    return cited.name or cited.index or 0


def by_name(old: Bare, new: Bare, patterns: Sequence[str] = ()) -> list[Shared]:
    """The variables that have one name in both, or those of them that the patterns pick."""
    _refuse_duplicates(old, "old", patterns)
    _refuse_duplicates(new, "new", patterns)
    ours, theirs = _names(old, new), _names(new, old)
    if patterns:
        wanted = set(families.matching(patterns, old.named))
        ours = {name: index for name, index in ours.items() if index in wanted}
        if missing := [name for name in ours if name not in theirs]:
            raise InputError(f"the new model has no variable {quoted(missing[0])}")
    # Beside an export, a decision is called what its author called it.
    is_export = old.remarks.exported and not new.remarks.exported
    namer, places = (new.model.data, theirs) if is_export else (old.model.data, ours)
    shared = [
        Shared(namer.variable_name(places[name]), single(ours[name]), single(theirs[name]))
        for name in ours
        if name in theirs
    ]
    if not shared:
        raise InputError(
            f"the two models share no names: the old has {_some(list(ours))}, and the new "
            f"{_some(list(theirs))}; in Python, `over` takes pairs of expressions"
        )
    return shared


def _refuse_duplicates(model: Bare, role: str, patterns: Sequence[str]) -> None:
    for name in model.remarks.duplicates:
        if not patterns or families.picks(patterns, name):
            raise InputError(
                f"the {role} model has several variables named {quoted(name)}; "
                "name them apart, or pick other decisions with --over"
            )


def _names(model: Bare, other: Bare) -> dict[str, int]:
    """Each variable by the name that the other model would know it by. An export changes them."""
    if model.remarks.exported:
        return {name: index for index, name in model.remarks.exported.items()}
    data = model.model.data
    if other.remarks.exported:
        names = families.for_export(map(data.variable_name, range(len(data.names))))
        return {name: index for index, name in enumerate(names)}
    return {name: index for index, name in model.named}


def _some(names: list[str]) -> str:
    found = list(families.by_family(enumerate(names)))
    more = ["others"] if len(found) > _MOST_NAMED else []
    return listing([*found[:_MOST_NAMED], *more]) if found else "no named variables"


def _may_be_renamed(old: Bare, new: Bare, shared: Sequence[Shared]) -> str | None:
    """Why it cannot pass, if the old has a variable that may go by another name in the new."""
    in_old = {variable for each in shared for _, variable in each.old.terms}
    in_new = {variable for each in shared for _, variable in each.new.terms}
    unpaired = old.model.decisions.keys() - in_old
    spare = [name for index, name in old.named if index in unpaired]
    if not spare or new.model.decisions.keys() <= in_new:
        return None
    return (
        f"no fault shows on the names that they share, but the old model's {_some(spare)} may have "
        "been renamed; give each decision one name in both, or say with --over which ones matter"
    )


def _left_out(old: Bare, new: Bare, shared: Sequence[Shared]) -> Iterator[str]:
    """A variable that was renamed is taken for an auxiliary, so say which were."""
    for role, model, sums in (
        ("old", old, [each.old for each in shared]),
        ("new", new, [each.new for each in shared]),
    ):
        used = {variable for part in sums for _, variable in part.terms}
        if spare := [name for index, name in model.named if index not in used]:
            yield f"the {role} model's other variables were taken as auxiliary: {_some(spare)}"


def _as_its_author_meant(model: Bare) -> ModelData:
    """Our WCNF export has a cost to minimise, and says how the first objective follows."""
    data = model.model.data
    if model.remarks.answer is None:
        return data
    offset, sign, denominator = model.remarks.answer
    objective = (data.objective or Sum()).times(sign, offset)
    return data._replace(objective=objective, sense=-sign, denominator=denominator)


def _steps(
    old: ModelData, new: ModelData, shared: Sequence[Shared], budget: Budget, is_wary: bool
) -> Iterator[Difference]:
    """Run in a worker. The imports come before the first step."""
    from cpsolve.derive.logic.equivalence import compare  # late: it imports CP-SAT

    return compare(old, new, shared, budget, is_wary)
