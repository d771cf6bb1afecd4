"""An audit's report, in the terminal."""

from rich.console import Console

from cpsolve.contest.problem import Problem
from cpsolve.core.text import plural
from cpsolve.jobs.audit.models import ModelAudit
from cpsolve.jobs.audit.report import AuditReport
from cpsolve.views.terminal import print_block, print_field, print_picture, sentence, text
from cpsolve.views.why import print_model_audit

_CLAIMS = {
    "passed": "{} has the valid solutions",
    "narrowed": "{} lacks some valid solutions, but always kept an optimum",
    "unsound": "{} allows what the rules forbid",
    "misvalued": "the objective of {} is not the score",
    "incomplete": "{} forbids what it must allow",
    "model-error": "{} gives no usable model",
    "inconclusive": "no valid solution was met, so nothing was shown of {}",
}
_MOST_CONSTRAINTS = 12


def print_audit(out: Console, report: AuditReport) -> None:
    """The verdict, with the input and solution that show a fault, or else what was covered."""
    if isinstance(report, ModelAudit):
        print_model_audit(out, report)
        return
    out.print(text(f"{_headline(report)}.", f"bold {_colour(report)}"))
    print_block(out, "Input", report.input or "")
    if picture := report.picture():
        print_field(out, "Solution", picture.caption)
        print_picture(out, picture, indent="  ")
    if report.reason:
        out.print(
            text(report.reason if report.verdict == "model-error" else sentence(report.reason))
        )
    if constraints := report.finding.constraints if report.finding else ():
        out.print("Forbidden by:", style="bold")
        for name, formula in constraints[:_MOST_CONSTRAINTS]:
            title = name if isinstance(name, str) else f"constraint {name}"
            out.print(text(f"  {title}: {formula}"))
        if len(constraints) > _MOST_CONSTRAINTS:
            out.print(f"  … and {len(constraints) - _MOST_CONSTRAINTS:,} more")
    for note in report.notes:
        print_field(out, "Note", note)
    if report:
        _print_coverage(out, report)


def _headline(report: AuditReport) -> str:
    verdict = report.verdict.replace("-", " ").capitalize()
    claim = _CLAIMS[report.verdict].format(report.model)
    if report.verdict == "passed" and report.problem.question.uses_scores:
        claim += ", each at its score"
    if report.complete:
        return f"{verdict}: {claim}"
    if report:  # the inputs that it did not get to may show a fault
        return f"{verdict} so far, but cut short by the time limit: {claim}"
    return f"{verdict}: {claim} (the time limit cut the audit short)"


def _colour(report: AuditReport) -> str:
    if report:
        return "green" if report.complete else "yellow"
    return "yellow" if report.verdict == "inconclusive" else "red"


def _print_coverage(out: Console, report: AuditReport) -> None:
    assert isinstance(report.problem, Problem)  # two whole models have no inputs to cover
    covered, generator = report.coverage, report.problem.generator
    whole = f"all solutions on {plural(covered.exhaustive, 'small input')}"
    if covered.every_board_to:
        every = f"every board of up to {plural(covered.every_board_to, 'cell')}"
        whole += f", among them {every}{generator.alphabet}"
    print_field(out, "Exhaustive", f"{whole}.")
    if covered.sampled:
        largest = generator.describe(covered.largest)
        larger = f"{plural(covered.sampled, 'larger input')}, up to {largest}"
        print_field(out, "Sampled", f"optima, other objectives and valid solutions on {larger}.")
    if covered.undecided:
        print_field(out, "Undecided", f"{plural(covered.undecided, 'input')}, too hard to search.")
    if covered.cut_short:
        out.print("Time ran out before the last of its inputs, and those may show a fault.")
    out.print("This is evidence, not proof. Another --seed tries other inputs.")
