"""What grading a folder of tests found."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cpsolve.core.errors import Exit
from cpsolve.core.version import JSON_FORMAT


class Graded(NamedTuple):
    """One test."""

    name: str
    fault: str  # of its answer, if that is wrong
    is_solved: bool  # we found the right answer in time
    has_answer: bool


class Kills(NamedTuple):
    """How a program or a mutant did."""

    name: str
    killed_by: Mapping[str, str]  # each test that it fails, with the verdict
    input: str | None = None  # that would kill it, if no test does
    undecided: Sequence[str] = ()  # the tests on which its answer was too much work to find

    @property
    def survives(self) -> bool:
        """Whether it is known to pass every test."""
        return not (self.killed_by or self.undecided)


class GradeReport(NamedTuple):
    """The answer to `grade`."""

    problem: str
    tests: Sequence[Graded]
    programs: Sequence[Kills]
    mutants: Sequence[Kills]
    notes: Sequence[str]

    @property
    def wrong(self) -> list[Graded]:
        """The tests whose answers are wrong."""
        return [test for test in self.tests if test.fault]

    @property
    def unchecked(self) -> list[str]:
        """The tests that have no answer, or whose right one was not found in time."""
        return [test.name for test in self.tests if not (test.is_solved and test.has_answer)]

    @property
    def exit_code(self) -> Exit:
        """1 if an answer is wrong or a mutant survives; or else 3 if either is not known."""
        if self.wrong or any(mutant.survives for mutant in self.mutants):
            return Exit.WRONG
        is_known = all(own.killed_by for own in self.mutants) and all(
            own.is_solved for own in self.tests
        )
        return Exit.OK if is_known else Exit.NO_VERDICT

    def to_json(self) -> dict[str, Any]:
        """The report as `grade --json` prints it."""
        return {
            "format": JSON_FORMAT,
            "problem": self.problem,
            "tests": [test.name for test in self.tests],
            "wrong_answers": [test.name for test in self.wrong],
            "unchecked": self.unchecked,
            "programs": [
                {"name": own.name, "killed_by": list(own.killed_by)} for own in self.programs
            ],
            "mutants": [
                {
                    "text": own.name,
                    "killed_by": list(own.killed_by),
                    "input": own.input,
                    "undecided": list(own.undecided),
                }
                for own in self.mutants
            ],
            "notes": list(self.notes),
        }
