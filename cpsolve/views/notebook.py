"""Results and explanations that draw themselves in a notebook."""

import io
from dataclasses import dataclass

from cpsolve.core.result import Result
from cpsolve.jobs import explain
from cpsolve.jobs.audit.report import AuditReport
from cpsolve.running.limits import Limits
from cpsolve.views import svg


def result_svg(result: Result) -> str | None:
    picture = result.picture()
    return svg.standalone(picture) if picture and picture.drawable else None


def audit_text(report: AuditReport) -> str:
    from cpsolve.views import audit, terminal  # late: `solve` needs no tables

    file = io.StringIO()
    audit.print_audit(terminal.console(file=file), report)
    return file.getvalue().rstrip()


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(explain.Explanation):
    limits: Limits

    def __repr__(self) -> str:
        """The text that `cpsolve explain` prints."""
        from cpsolve.views import explanation, terminal  # late: `solve` needs no tables

        file = io.StringIO()
        explanation.print_explanation(terminal.console(file=file), self)
        return file.getvalue().rstrip()

    def _repr_svg_(self) -> str | None:
        from cpsolve.views import explanation, terminal

        picture, file = self.reference.picture(), io.StringIO()
        explanation.print_models(terminal.console(file=file, width=96), self)
        notes = file.getvalue().splitlines()
        return svg.standalone(picture, notes) if picture and picture.drawable else None

    def to_html(self) -> str:
        """The page that `cpsolve explain --html` writes."""
        from cpsolve.views import pages

        problem, board = self.reference.problem, self.reference.board
        shown = [it.method for it in self.formulations]
        full = explain.explain(
            problem, board, explain.with_the_rest(problem, shown), self.limits, pages.MOST_MEMBERS
        )
        first = self.formulations[0].method.name if len(self.formulations) == 1 else None
        return pages.explanation_page(full, "from Python", first)
