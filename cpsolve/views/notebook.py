"""Results and explanations that draw themselves in a notebook."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cpsolve.core import display
from cpsolve.core.result import Result
from cpsolve.jobs import explain
from cpsolve.jobs.audit.report import AuditReport
from cpsolve.jobs.compare import Comparison
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.why import WhyReport
from cpsolve.running.limits import Limits
from cpsolve.views import svg

if TYPE_CHECKING:
    from rich.console import Console


@display.as_svg.register
def _result_svg(result: Result) -> str | None:
    picture = result.picture()
    return svg.standalone(picture) if picture and picture.drawable else None


def printed(show: Callable[["Console"], None], width: int = 10_000) -> str:
    """What `show` prints to a console of this width, as plain text."""
    from cpsolve.views import terminal  # late, as below: `solve` needs no tables

    file = io.StringIO()
    show(terminal.console(file=file, width=width))
    return file.getvalue().rstrip()


@display.as_text.register
def _audit_text(report: AuditReport) -> str:
    from cpsolve.views.audit import print_audit

    return printed(lambda out: print_audit(out, report))


@display.as_text.register
def _why_text(report: WhyReport) -> str:
    from cpsolve.views.why import print_why

    return printed(lambda out: print_why(out, report))


@display.as_text.register
def _stress_text(report: StressReport) -> str:
    from cpsolve.views.stress import print_report

    return printed(lambda out: print_report(out, report))


@display.as_text.register
def _comparison_text(comparison: Comparison) -> str:
    from cpsolve.views.comparison import print_comparisons

    return printed(lambda out: print_comparisons(out, [comparison]))


@display.as_html.register
def _comparison_html(comparison: Comparison) -> str:
    from cpsolve.views import comparison as words
    from cpsolve.views.pages import render

    return render("comparison.html", comparison=comparison, words=words)


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(explain.Explanation):
    """An explanation as Python's users get it, which prints, draws itself and makes its page."""

    limits: Limits

    def __repr__(self) -> str:
        """The text that `cpsolve explain` prints."""
        from cpsolve.views.explanation import print_explanation

        return printed(lambda out: print_explanation(out, self))

    def _repr_svg_(self) -> str | None:
        from cpsolve.views.explanation import print_models

        picture, notes = self.reference.picture(), printed(lambda out: print_models(out, self), 96)
        return svg.standalone(picture, notes.splitlines()) if picture and picture.drawable else None

    def to_html(self) -> str:
        """The page that `cpsolve explain --html` writes."""
        from cpsolve.views import pages

        task, board = self.reference.task, self.reference.board
        first = self.formulations[0].method.name if len(self.formulations) == 1 else None
        full = explain.explain_all(task, board, first, self.limits, pages.MOST_MEMBERS)
        return pages.explanation_page(full, "from Python", first)
