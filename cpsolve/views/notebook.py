"""Results and explanations that draw themselves in a notebook."""

import io
from dataclasses import dataclass

from cpsolve.core import result
from cpsolve.jobs import explain
from cpsolve.running.limits import Limits
from cpsolve.views import svg


class Result(result.Result):
    def _repr_svg_(self) -> str | None:
        picture = self.picture()
        return svg.standalone(picture) if picture and picture.drawable else None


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
        full = explain.explain(problem, board, problem.methods, self.limits, pages.MOST_MEMBERS)
        first = self.formulations[0].method.name if len(self.formulations) == 1 else None
        return pages.explanation_page(full, "from Python", first)
