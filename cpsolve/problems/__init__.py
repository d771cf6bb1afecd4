"""The registry of problems. Importing it loads no solver."""

from cpsolve.core.errors import InputError
from cpsolve.core.problem import Problem
from cpsolve.core.text import listing, quoted
from cpsolve.problems import bishops, paper, seating

BUILT_IN = (seating.PROBLEM, bishops.PROBLEM, paper.PROBLEM)


def find(name: str) -> Problem:
    """The problem with this name or judge's number."""
    for problem in BUILT_IN:
        if str(name).lower() in (problem.name, *problem.aliases):
            return problem
    known = listing((problem.name for problem in BUILT_IN), "or")
    raise InputError(f"unknown problem {quoted(str(name))}; choose {known}")
