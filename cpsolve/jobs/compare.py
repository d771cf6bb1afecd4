"""Several methods on one board, held against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cpsolve.core.errors import Exit
from cpsolve.core.grid import Board
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.core.result import JSON_FORMAT, Result
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run

DEFAULT_SECONDS = 10.0


@dataclass(frozen=True, eq=False)
class Comparison:
    results: Sequence[Result]

    @property
    def answers(self) -> list[Result]:
        return [result for result in self.results if result.final]

    @cached_property
    def best(self) -> Result | None:
        """The strongest evidence: a certificate, or else the highest score of a valid solution."""
        scored = (result for result in self.results if result.value is not None)
        return max(
            scored, key=lambda it: (it.status == "certified", it.value, it.final), default=None
        )

    @cached_property
    def wrong(self) -> dict[str, str]:
        """Each method that is shown to be wrong, and how."""
        found = {}
        for result in self.results:
            if result.at_fault and result.answer is not None:
                found[result.method] = str(result.reason)
            elif result.final and self.best and result.value != self.best.value:
                found[result.method] = f"it answers {result.value}, but {_evidence(self.best)}"
        return found

    @property
    def agree(self) -> bool | None:
        """None when fewer than two answers leave nothing to hold against each other."""
        if self.wrong:
            return False
        return True if len(self.answers) >= 2 else None

    @property
    def exit_code(self) -> Exit:
        if self.wrong or any(result.at_fault for result in self.results):
            return Exit.FAULT
        certified = self.best is not None and self.best.status == "certified"
        return Exit.OK if self.agree or certified else Exit.NO_VERDICT

    def to_json(self, case: int = 1) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "problem": self.results[0].problem.name,
            "case": case,
            "agree": self.agree,
            "wrong": self.wrong,
            "results": [result.to_json(case) for result in self.results],
        }


def choose_methods(problem: Problem, names: Sequence[str]) -> list[Method]:
    """The named methods, each once, or else all of them."""
    return [problem.method(name) for name in dict.fromkeys(names)] or list(problem.methods)


def compare(
    problem: Problem, board: Board, methods: Sequence[Method], limits: Limits
) -> Comparison:
    """The methods run one at a time, so that none slows another."""
    return Comparison([run(problem, method, board, limits, isolated=True) for method in methods])


def _evidence(best: Result) -> str:
    if best.status == "certified":
        return f"the certificate from {best.method} proves {best.value}"
    return f"{best.method} has a valid solution that scores {best.value}"
