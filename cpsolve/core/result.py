"""An answer after the rules have judged it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from cpsolve.core.errors import Exit, RuleError
from cpsolve.core.grid import Board
from cpsolve.core.method import Answer
from cpsolve.core.picture import Picture
from cpsolve.core.problem import Problem
from cpsolve.core.text import decimal, shorten

JSON_FORMAT = 1

Status = Literal[
    "certified", "optimal", "counted", "claimed", "feasible", "timeout", "skipped", "error"
]


class Cost(NamedTuple):
    """What a run took. Seconds are wall time; None is not measured."""

    build_seconds: float | None = None
    solve_seconds: float | None = None
    import_seconds: float | None = None
    peak_bytes: int | None = None
    size: Mapping[str, int] | None = None

    @property
    def seconds(self) -> float:
        return (self.build_seconds or 0.0) + (self.solve_seconds or 0.0)

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict().items()
        return {name: round(it, 6) if isinstance(it, float) else it for name, it in fields}


@dataclass(frozen=True, eq=False)
class Result:
    problem: Problem
    board: Board = field(repr=False)
    method: str
    status: Status
    value: int | None = None
    reason: str | None = None
    answer: Answer | None = field(default=None, repr=False)  # as the method gave it
    cost: Cost = field(default=Cost(), repr=False)
    at_fault: bool = field(default=False, repr=False)  # it crashed, or the rules refused it
    by_user: bool = field(default=False, repr=False)  # from a user's program, not a method

    @property
    def final(self) -> bool:
        """Whether `value` is given as the answer, and not as merely feasible."""
        return self.value is not None and self.status != "feasible"

    @property
    def exit_code(self) -> Exit:
        return Exit.OK if self.final else Exit.FAULT if self.at_fault else Exit.NO_VERDICT

    @property
    def seconds(self) -> float:
        """Building the model and solving it, with imports left out."""
        return self.cost.seconds

    @cached_property
    def solution(self) -> list[str] | None:
        if self.value is None or self.answer is None or self.answer.solution is None:
            return None
        return self.problem.draw(self.board, self.answer.solution)

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        """The checked certificate in plain lists and integers."""
        if self.status != "certified" or self.answer is None or self.answer.certificate is None:
            return None
        parts = self.answer.certificate.items()
        return {key: it.tolist() if isinstance(it, np.ndarray) else it for key, it in parts}

    def picture(self) -> Picture | None:
        if self.value is None or self.answer is None or self.answer.solution is None:
            return None
        return self.problem.picture(self.board, self.answer.solution, self.answer.certificate)

    def to_json(self, case: int = 1) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "problem": self.problem.name,
            "case": case,
            "method": self.method,
            "status": self.status,
            "value": None if self.value is None else decimal(self.value),
            "solution": self.solution,
            "certificate": self.certificate and _with_text_prices(self.certificate),
            "seconds": round(self.seconds, 6),
            "reason": self.reason,
            **self.cost.to_json(),
        }


def verify(problem: Problem, board: Board, method: str, answer: Answer, cost: Cost) -> Result:
    """Score the solution and check the certificate. No answer becomes a result another way."""
    status: Status
    value = reason = None
    if problem.count and answer.claimed is not None:
        status, value = "counted", answer.claimed  # there is no solution to score, and no proof
    elif answer.solution is None:
        status, reason = "timeout", "time ran out before any solution"
    else:
        try:
            value = checked_value(problem, board, answer)
        except RuleError as error:
            status, reason = "error", str(error)
        else:
            if answer.certificate is not None:
                status = "certified"
            elif answer.finished:
                status = "optimal"
            else:
                status, reason = "feasible", "time ran out before a proof"
    return Result(problem, board, method, status, value, reason, answer, cost, status == "error")


def checked_value(problem: Problem, board: Board, answer: Answer) -> int:
    """The solution's score, if the claimed value and the certificate's bound both equal it."""
    solution = answer.solution
    if solution is None or solution.shape != board.shape or solution.dtype != np.bool_:
        raise RuleError("invalid solution: it is not a grid of the board's size")
    try:
        value = problem.score(board, solution)
    except RuleError as error:
        raise RuleError(f"invalid solution: {error}") from None
    if answer.claimed not in (None, value):
        claimed = shorten(decimal(answer.claimed or 0), 120)
        raise RuleError(f"wrong value: {claimed} is claimed, but the solution scores {value}")
    if answer.certificate is not None:
        try:
            bound = problem.bound(board, answer.certificate)
        except RuleError as error:
            raise RuleError(f"invalid certificate: {error}") from None
        if bound != value:
            gap = f"it bounds the answer by {bound}, but the solution scores {value}"
            raise RuleError(f"invalid certificate: {gap}")
    return value


def _with_text_prices(certificate: dict[str, Any]) -> dict[str, Any]:
    """Prices outgrow a double, so JSON holds them as decimal strings."""
    if "prices" in certificate:
        return {"prices": [list(map(str, row)) for row in certificate["prices"]]}
    if "cliques" in certificate:
        return {"cliques": [it | {"price": str(it["price"])} for it in certificate["cliques"]]}
    return certificate
