"""What can go wrong, and the exit code that tells a script about it."""

from enum import IntEnum
from typing import Any


class Exit(IntEnum):
    """The exit codes of the command line. `WRONG` is the user's answer, and `FAULT` is ours."""

    OK = 0
    WRONG = 1
    BAD_INPUT = 2
    NO_VERDICT = 3
    FAULT = 4


class CpsolveError(Exception):
    """An error whose message is complete enough to show as it is."""

    exit_code = Exit.FAULT

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would call a subclass's constructor with the message, which it may not take."""
        return _rebuilt, (type(self), self.args), vars(self)


def _rebuilt(kind: type[CpsolveError], arguments: tuple[Any, ...]) -> CpsolveError:
    return kind.__new__(kind, *arguments)


class InputError(CpsolveError, ValueError):
    """A board, file or argument cannot be used."""

    exit_code = Exit.BAD_INPUT


class LineError(InputError):
    """Something is wrong on one line of a file."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"line {number}: {cause}")
        self.number, self.cause = number, cause


class NoVerdictError(CpsolveError):
    """Time or memory ran out, or the board is beyond reach."""

    exit_code = Exit.NO_VERDICT


class RuleError(CpsolveError):
    """A solution or a certificate breaks the problem's rules."""


class InvalidSolutionError(RuleError):
    """It is the solution itself that breaks them, and not its claimed value or its certificate."""


class ReachError(NoVerdictError):
    """A method finds, as it builds its model, that it does not apply or would take too long."""


class ModelError(CpsolveError):
    """A user's model raises, is invalid, or returns something else. The message has their line."""

    exit_code = Exit.WRONG


class ProblemFileError(InputError):
    """A problem file is at fault, and so no program or answer that it was to judge."""
