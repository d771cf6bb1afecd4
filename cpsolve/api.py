"""The Python API. A board is rows of text, nested lists or a NumPy array, with no size line."""

from collections.abc import Sequence

from cpsolve.core.errors import CpsolveError, InputError
from cpsolve.core.reading import BoardLike, as_board
from cpsolve.core.result import Result
from cpsolve.jobs import compare as comparing
from cpsolve.jobs import solve as solving
from cpsolve.jobs.compare import Comparison
from cpsolve.problems import find
from cpsolve.running.limits import Limits

__all__ = ["Comparison", "CpsolveError", "InputError", "Result", "compare", "solve"]


def solve(
    problem: str,
    board: BoardLike,
    method: str | None = None,
    *,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Result:
    """Solve a board. Running out of reach, seconds or megabytes shows in the result's status."""
    found = find(problem)
    limits = Limits(time_limit, memory_limit)
    return solving.solve(found, as_board(board, found.format), method, limits)


def compare(
    problem: str,
    board: BoardLike,
    methods: Sequence[str] | None = None,
    *,
    time_limit: float | None = comparing.DEFAULT_SECONDS,
    memory_limit: int | None = None,
) -> Comparison:
    """Run the methods (by default, all) on a board, and hold their answers against each other."""
    found = find(problem)
    chosen = comparing.choose_methods(
        found, [methods] if isinstance(methods, str) else methods or ()
    )
    limits = Limits(time_limit, memory_limit)
    return comparing.compare(found, as_board(board, found.format), chosen, limits)
