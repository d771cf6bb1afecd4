"""Why a model has no solution, and where two models part, in the terminal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

from rich.console import Console

from cpsolve.core.text import decimal, listing, plural
from cpsolve.derive.logic.findings import Bound, Cited, Pair
from cpsolve.jobs.audit.models import ModelAudit
from cpsolve.jobs.why import WhyReport
from cpsolve.models.bare import Labels
from cpsolve.models.families import family
from cpsolve.solving.value_tables import lines_of
from cpsolve.views.terminal import print_field, sentence, text

_FEW, _MOST_GROUPS, _MOST_BOUNDS, _MOST_VALUE_LINES = 3, 20, 8, 40
_CAUSES = {"bounds": ", by declared bounds alone", "symmetry": ", as symmetry breaking does"}
_GROUNDS = {"name": "by name", "read": "as read back", "shape": "by shape", "user": "as given"}
_VERDICTS = {
    "passed": "{new} has the same solutions as {old}",
    "narrowed": "{new} keeps an optimum of {old}, but makes other solutions worse",
    "unsound": "{new} allows what {old} forbids",
    "misvalued": "the objective of {new} is not that of {old}",
    "incomplete": "{new} forbids what it must allow",
    "inconclusive": "{new} is not proved the same as {old}, nor shown to differ",
}


def print_why(out: Console, report: WhyReport) -> None:
    """The conflict by the lines that made it, the bounds and the sum in it, and the repair."""
    found = report.findings
    if report.verdict == "conflict":
        _print_conflict(out, report)
    elif report.asked.redundant and found.values is not None:
        _print_redundant(out, report)
    elif found.values is not None:
        with_given = " with these values" if report.asked.given else ""
        out.print(text(f"{report.model} has a solution{with_given}.", "bold green"))
        _print_values(out, found.values, report.labels)
    else:
        out.print(
            text(f"Unfinished: it is not known if {report.model} has a solution.", "bold yellow")
        )
    if report.stopped:
        out.print(text(f"It stopped while {found.doing}: {report.stopped}.", "yellow"))


def print_model_audit(out: Console, report: ModelAudit) -> None:
    """The verdict, with the assignment that parts the two and the lines that do it."""
    old, new = report.problem.name, report.model
    titles = (
        {"old": old, "new": new} if old != new else {"old": "the old model", "new": "the new model"}
    )
    claim = _VERDICTS[report.verdict].format(**titles)
    if report.verdict == "passed" and report.difference.is_valued:
        claim += ", each at the same objective"
    elif (
        report.verdict == "narrowed"
        and report.difference.cause != "lines"
        and report.difference.forbidder == "new"
    ):
        claim = "{new} lacks some solutions of {old}".format(**titles)
    claim += _CAUSES.get(report.cause or "", "")
    if report.size is not None and report.verdict != "passed":
        claim = f"at size {report.size}, {claim}"
    cut_short = "" if report.complete else " (it was cut short)"
    colour = "green" if report else "red" if report.exact else "yellow"
    out.print(text(f"{report.verdict.capitalize()}: {claim}{cut_short}.", f"bold {colour}"))
    if report.verdict == "passed":
        out.print(
            f"This is proved for every assignment of {plural(len(report.over), 'shared decision')}."
        )
    if report.reason:
        out.print(text(sentence(report.reason).removesuffix(".") + (":" if report.values else ".")))
    _print_values(out, report.values or {}, report.labels)
    found = report.difference
    if found.constraints or found.bounds:
        title = titles[found.forbidder]
        heading = (
            f"What {title} has anew:" if found.cause == "lines" else f"Forbidden in {title} by:"
        )
        out.print(text(heading, "bold"))
        _print_cited(out, found.constraints)
        for bound in found.bounds[:_MOST_BOUNDS]:
            out.print(text(f"  the declared bound {bound.text}"))
    _print_footnotes(out, report)


def _print_footnotes(out: Console, report: ModelAudit) -> None:
    if report.tried:
        print_field(out, "Sizes", ", ".join(f"{size} {own}" for size, own in report.tried.items()))
    if pairs := report.difference.pairs:
        print_field(out, "Paired", _some(list(map(_paired, pairs)), _MOST_GROUPS))
    for note in report.notes:
        print_field(out, "Note", note)
    if report.exact and not report.confirmed_by:
        print_field(out, "Note", f"part of this rests on {_grounds(None)}")


def _paired(pair: Pair) -> str:
    names = pair.old if pair.old == pair.new else f"{pair.old} with {pair.new}"
    return f"{names} ({', '.join(filter(None, (_GROUNDS[pair.by], pair.how)))})"


def _print_conflict(out: Console, report: WhyReport) -> None:
    found, count = report.findings, len(report.findings.constraints)
    lacks = "no solution"
    if found.optimum is not None:
        lacks = f"no solution better than {decimal(found.optimum)}"
    if found.given:
        lacks += f" with {_some(found.given, _MOST_BOUNDS)}"
    lines = len({(cited.file, cited.line) for cited in found.constraints if cited.file})
    whence = f" from {plural(lines, 'line')}" if lines and count > 1 else ""
    by_none = "the bounds alone rule it out" if found.bounds else "no constraint is to blame"
    cause = {0: by_none, 1: "this constraint rules it out"}.get(
        count, f"these {count:,} constraints{whence} cannot all hold"
    )
    out.print(text(f"{report.model} has {lacks}: {cause}.", "bold"))
    _print_cited(out, found.constraints)
    if found.intervals:
        out.print("They are about these intervals:", style="bold")
        _print_cited(out, found.intervals)
    _print_bounds(out, found.bounds)
    if found.proof:
        out.print("Added up, they contradict each other:", style="bold")
        for line in found.proof:
            out.print(text(f"  {line}"))
    if report.complete:
        _print_repair(out, report)
        _print_adjustments(out, report)
    needed = "None of them can be spared" if found.minimal else "Some of them may not be needed"
    grounds = _grounds(found.confirmed_by)
    if count > 1:
        out.print(text(f"{needed}. That they conflict rests on {grounds}.", "dim"))
    elif not found.confirmed_by:
        out.print(text(f"That rests on {grounds}.", "dim"))


def _grounds(confirmed_by: str | None) -> str:
    if confirmed_by == "certificate":
        return "a checked certificate"
    return (
        f"two routes: the second is {confirmed_by}" if confirmed_by else "one solver's word alone"
    )


def _print_bounds(out: Console, bounds: Sequence[Bound]) -> None:
    if bounds:
        label = "A declared bound takes part" if len(bounds) == 1 else "Declared bounds take part"
        print_field(out, label, _some([bound.text for bound in bounds], _MOST_BOUNDS))


def _print_repair(out: Console, report: WhyReport) -> None:
    repair, is_proved = report.findings.repair, report.findings.repair_is_proved
    if repair is None:
        others = "other constraints" if report.asked.keep else "constraints"
        out.print(f"Dropping {others} cannot mend that." if is_proved else "No repair was found.")
        return
    kind = "The smallest repair" if is_proved else "The smallest repair that was found"
    out.print(text(f"{kind} is to drop {plural(len(repair), 'constraint')}:", "bold"))
    _print_cited(out, repair, with_source=False)


def _print_adjustments(out: Console, report: WhyReport) -> None:
    if changes := report.findings.adjustments:
        kind = "The least change in numbers" + (
            "" if report.findings.are_least else " that was found"
        )
        out.print(text(f"{kind} is to:", "bold"))
        for own in changes[:_MOST_BOUNDS]:
            out.print(
                text(f"  {own.origin}  {own.text}" if own.origin else f"  {own.text}", "cyan")
            )
        if len(changes) > _MOST_BOUNDS:
            out.print(text("  … --json has them all", "dim"))


def _print_redundant(out: Console, report: WhyReport) -> None:
    spare = report.findings.redundant
    if spare:
        what = f"{plural(len(spare), 'constraint')} of {report.model}"
        go = "can go" if len(spare) == 1 else "can all go at once"
        which = "those with the given values" if report.asked.given else "its solutions"
        out.print(text(f"{what} {go}, with no change to {which}.", "bold"))
        _print_cited(out, spare)
    elif report.complete:
        out.print(
            text(f"No constraint of {report.model} can go: each rules out something.", "bold")
        )


def _print_cited(out: Console, cited: Sequence[Cited], with_source: bool = True) -> None:
    """Constraints under the line that made them, or else by their family, with a few of each."""
    groups: defaultdict[tuple[str, str | None], list[Cited]] = defaultdict(list)
    for each in cited:
        groups[
            f"{each.file}:{each.line}" if each.file else family(each.name or ""), each.caller
        ].append(each)
    for (title, caller), own in islice(groups.items(), _MOST_GROUPS):
        most = _FEW if own[0].file else _MOST_GROUPS
        if own[0].file and with_source:
            out.print(text(f"  {title}  ", "bold") + text(own[0].source or ""))
        if caller:
            out.print(text(f"    called from {caller}", "dim"))
        for each in own[: most + 1] if len(own) == most + 1 else own[:most]:
            out.print(text(_line(each, title, with_source), "cyan"))
        if len(own) > most + 1:
            out.print(text(f"      … and {len(own) - most:,} more", "dim"))
    if len(groups) > _MOST_GROUPS:
        out.print(text("  … --json has them all", "dim"))


def _line(cited: Cited, title: str, is_under_source: bool) -> str:
    name = f"{cited.name}: " if cited.name else ""
    if cited.file:
        return f"      {name}{cited.text}" if is_under_source else f"  {title}  {name}{cited.text}"
    return f"  {name or f'constraint {cited.index}: '}{cited.text}"


def _print_values(out: Console, values: Mapping[str, int], labels: Labels) -> None:
    lines = list(islice(lines_of(values, labels), _MOST_VALUE_LINES + 1))
    if len(lines) > _MOST_VALUE_LINES:
        lines[-1] = "… --json has them all"
    for line in lines:
        out.print(text(f"  {line}"))


def _some(items: Sequence[str], most: int) -> str:
    return listing(
        [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else items
    )
