"""Results and explanations that draw themselves in a notebook."""

import html
import io
from collections.abc import Callable
from dataclasses import dataclass

from rich.console import Console

from cpsolve.core import display
from cpsolve.core.picture import Picture
from cpsolve.jobs import explain
from cpsolve.jobs.audit.report import AuditReport
from cpsolve.jobs.compare import Comparison
from cpsolve.jobs.improve.report import ImproveReport
from cpsolve.jobs.stress.report import StressReport
from cpsolve.jobs.surveys import Marginals, Spectrum
from cpsolve.jobs.why import WhyReport
from cpsolve.running.limits import Limits
from cpsolve.solving.result import Result
from cpsolve.views import comparison as comparing
from cpsolve.views import terminal
from cpsolve.views.audit import print_audit
from cpsolve.views.board_svg import standalone
from cpsolve.views.comparison import print_comparisons
from cpsolve.views.explanation import page, text, words
from cpsolve.views.figure_svg import Scene
from cpsolve.views.improve import print_improvement
from cpsolve.views.pages import render
from cpsolve.views.stress import print_report
from cpsolve.views.surveys import heat_element, spectrum_element
from cpsolve.views.terminal import number
from cpsolve.views.why import print_why


@display.as_svg.register
def _result_svg(result: Result) -> str | None:
    picture = result.picture()
    return standalone(picture) if picture and picture.drawable else None


def printed(show: Callable[[Console], None], width: int = 10_000) -> str:
    """What `show` prints to a console of this width, as plain text."""
    file = io.StringIO()
    show(terminal.console(file=file, width=width))
    return file.getvalue().rstrip()


@display.as_text.register
def _audit_text(report: AuditReport) -> str:
    return printed(lambda out: print_audit(out, report))


@display.as_text.register
def _why_text(report: WhyReport) -> str:
    return printed(lambda out: print_why(out, report))


@display.as_text.register
def _improve_text(report: ImproveReport) -> str:
    return printed(lambda out: print_improvement(out, report))


@display.as_text.register
def _stress_text(report: StressReport) -> str:
    return printed(lambda out: print_report(out, report))


@display.as_text.register
def _comparison_text(comparison: Comparison) -> str:
    return printed(lambda out: print_comparisons(out, [comparison]))


@display.as_html.register
def _comparison_html(comparison: Comparison) -> str:
    return render("comparison.html", comparison=comparison, words=comparing)


@display.as_svg.register
def _spectrum_svg(spectrum: Spectrum) -> str | None:
    if not spectrum:
        return None
    caption = Picture([], f"Solutions: {number(sum(spectrum.values()))} in all")
    return standalone(caption, board=spectrum_element(spectrum))


@display.as_svg.register
def _marginals_svg(marginals: Marginals) -> str | None:
    heat = heat_element(marginals)
    return heat and standalone(Picture([], f"Solutions: {heat[1]}"), board=heat[0])


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(explain.Explanation):
    """An explanation as Python's users get it, which prints, draws itself and makes its page."""

    limits: Limits
    whole: bool = False  # no list is cut
    is_of_one_step: bool = False

    def __repr__(self) -> str:
        """The text that `cpsolve explain` prints."""
        if self.is_of_one_step:
            return printed(lambda out: text.print_one_step(out, self, self.whole))
        options = "whole=True", "step=N"
        return printed(lambda out: text.print_explanation(out, self, self.whole, options))

    def _repr_svg_(self) -> str | None:
        examples = (own.example for own in self.formulations if own.example)
        shown = self.invalid or next(examples, self.reference)
        picture, notes = words.picture(shown), printed(lambda out: text.print_models(out, self), 96)
        notes = f"{words.verdict(self) or ''}\n{notes}".removeprefix("\n")
        if self.figure and self.figure.drawable:
            caption = Picture([], picture.caption if picture else words.size(self))
            drawn = Scene(self.figure).element([words.marks(shown)])
            return standalone(caption, notes.splitlines(), drawn)
        return standalone(picture, notes.splitlines()) if picture and picture.drawable else None

    def _repr_html_(self) -> str | None:
        """The page, in a frame of its own, if there is a DP to step through."""
        has_steps = any(own.legend and own.legend.steps for own in self.formulations)
        if self.is_of_one_step or not has_steps:
            return None
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 720px; border: 0"'
        return (
            f'<iframe title="explanation" {frame} srcdoc="{html.escape(self.to_html())}"></iframe>'
        )

    def to_html(self) -> str:
        """The page that `cpsolve explain --html` writes."""
        posed = self.reference.posed
        first = self.formulations[0].method.name if len(self.formulations) == 1 else None
        full = explain.explain_all(posed, first, self.limits, page.DETAIL)
        return page.explanation_page(full, "from Python", first)
