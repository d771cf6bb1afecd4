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
from cpsolve.core.text import decimal, shorten
from cpsolve.jobs.subjects import program_result
from cpsolve.running.limits import Limits
from cpsolve.running.methods import run
from cpsolve.running.programs import Program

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
        scored = (it for it in self.results if it.value is not None and not it.by_user)
        return max(
            scored, key=lambda it: (it.status == "certified", it.value, it.final), default=None
        )

    @cached_property
    def wrong(self) -> dict[str, str]:
        """Each method that is shown to be wrong, and how."""
        found = {}
        for result in self.results:
            if result.at_fault and (result.answer is not None or result.by_user):
                found[result.method] = str(result.reason)
            elif self.best and _refutes(self.best, result):
                value = shorten(decimal(result.value or 0), 120)
                found[result.method] = f"it answers {value}, but {_evidence(self.best, result)}"
        return found

    @property
    def agree(self) -> bool | None:
        """None when fewer than two answers leave nothing to hold against each other."""
        if self.wrong or len({answer.value for answer in self.answers}) > 1:
            return False
        return True if len(self.answers) >= 2 else None

    @property
    def exit_code(self) -> Exit:
        faulty = [it for it in self.results if it.at_fault or it.method in self.wrong]
        if faulty:
            return Exit.WRONG if all(it.by_user for it in faulty) else Exit.FAULT
        if not (self.best and self.best.final) or any(
            it.by_user and not it.final for it in self.results
        ):
            return Exit.NO_VERDICT
        return Exit.OK if self.agree or self.best.status == "certified" else Exit.NO_VERDICT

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
    problem: Problem,
    board: Board,
    methods: Sequence[Method],
    limits: Limits,
    programs: Sequence[Program] = (),
) -> Comparison:
    """The methods run one at a time, so that none slows another."""
    results = [run(problem, method, board, limits, isolated=True) for method in methods]
    return Comparison(results + [program_result(problem, it, board, limits) for it in programs])


def _refutes(best: Result, result: Result) -> bool:
    """A merely feasible `best` refutes only the answers below it."""
    if not result.final or result.value is None or best.value is None:
        return False
    return result.value != best.value if best.final else result.value < best.value


def _evidence(best: Result, refuted: Result) -> str:
    if best.status == "certified":
        return f"the certificate from {best.method} proves {best.value}"
    if best.status == "counted":
        return f"{best.method} counts {shorten(decimal(best.value or 0), 120)}"
    if (refuted.value or 0) > (best.value or 0):
        return f"{best.method} finds that nothing beats {best.value}"
    return f"{best.method} has a valid solution that scores {best.value}"
