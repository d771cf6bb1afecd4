"""A claimed answer, accepted or refused with the reason."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cpsolve.core.answers import OutputError
from cpsolve.core.claims import Claim, read_claims
from cpsolve.core.errors import InputError, RuleError
from cpsolve.core.grid import Board, Solution
from cpsolve.core.method import Answer
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result, checked_value
from cpsolve.core.text import decimal, decode, normalise, shorten
from cpsolve.jobs.solve import reference


@dataclass(frozen=True, eq=False)
class Check:
    accepted: bool
    reason: str
    well_formed: bool = field(default=True, repr=False)
    better: Result | None = field(default=None, repr=False)  # a solution that beats the claim

    def __bool__(self) -> bool:
        return self.accepted


def check_output(
    problem: Problem,
    boards: Sequence[Board],
    output: bytes,
    seconds: float | None,
    *,
    strict: bool = False,
) -> list[Check]:
    """A verdict for each board, or a single refusal if the output is not a claim for each.

    `strict` is for a contestant's output: it is taken as it is, and can be nobody else's fault.
    """
    try:
        text = output.decode(errors="replace") if strict else normalise(decode(output))
    except InputError:
        return [Check(False, "the output is not text", well_formed=False)]
    try:
        claims = read_claims(text, boards, problem.name, strict)
    except (OutputError, InputError) as error:
        if isinstance(error, InputError) and not strict:
            raise
        return [Check(False, str(error), well_formed=False)]
    checks = [
        check(problem, board, claim, seconds) for board, claim in zip(boards, claims, strict=True)
    ]
    if len(checks) == 1:
        return checks
    return [replace(it, reason=f"board {case}: {it.reason}") for case, it in enumerate(checks, 1)]


def check(problem: Problem, board: Board, claim: Claim, seconds: float | None) -> Check:
    """A claim that brings its own certificate is settled by the rules alone, with no solver."""
    value = claim.value
    if claim.drawing is not None and problem.count:
        return Check(False, f"the question is to count {problem.count}", well_formed=False)
    if claim.drawing is not None:
        try:
            solution = _solution(problem, board, claim.drawing)
            value = checked_value(problem, board, Answer(solution, claim.certificate, claim.value))
        except RuleError as error:
            return Check(False, str(error), well_formed=not isinstance(error, OutputError))
        if claim.certificate is not None:
            return Check(True, f"{value} is optimal: its solution and certificate both hold")
    assert value is not None
    right = reference(problem, board, seconds)
    assert right.value is not None
    claimed, best = (shorten(decimal(it), 120) for it in (value, right.value))
    picture = right.picture()
    proof = (
        picture.proof if picture and picture.proof else f"by {right.method}, with no certificate"
    )
    if value == right.value:
        return Check(True, f"{claimed} is right: {proof}")
    if value < right.value and picture:
        return Check(False, f"{claimed} is too low: there is a solution worth {best}", better=right)
    too = "high" if value > right.value else "low"
    return Check(False, f"{claimed} is too {too}, and the answer is {best}: {proof}")


def _solution(problem: Problem, board: Board, drawing: Sequence[str]) -> Solution:
    rows = ["".join(row.split()).replace("o", "O") for row in drawing]
    if list(map(len, rows)) != [board.shape[1]] * len(board):
        raise OutputError(f"the drawing is not {len(board)} rows of {board.shape[1]} cells")
    solution: Solution = np.array([list(row) for row in rows]) == problem.mark
    for r, (row, expected) in enumerate(zip(rows, problem.draw(board, solution), strict=True)):
        for c in range(len(row)) if row != expected else ():
            # The judge's own symbol for the cell will do as well as ours.
            if row[c] != expected[c] and problem.format.symbols.get(row[c]) != board[r, c]:
                raise OutputError(f"the drawing has {row[c]!r} at {(r, c)}, not {expected[c]!r}")
    return solution
