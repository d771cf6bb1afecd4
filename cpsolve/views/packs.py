"""A test pack, and the kinds of input and of mistake that go into one, in the terminal."""

from rich.console import Console

from cpsolve.contest.problem import Problem
from cpsolve.core.text import plural
from cpsolve.jobs.generate import planned_case, resized
from cpsolve.jobs.mutants import verdicts_on
from cpsolve.jobs.pack import Pack
from cpsolve.jobs.stress import size_of
from cpsolve.views.terminal import print_table, table, text

_TYPICAL_RUN = 20  # whose input is small, and yet has every kind of constraint


def print_pack(out: Console, problem: Problem, pack: Pack) -> None:
    """A table of the pack's cases, each with the wrong solvers that no earlier test kills."""
    made, dead = table("case", "size", "the first to kill"), set[str]()
    for name, case in pack.cases.items():
        count, killed = len(case.boards), pack.defeats[name]
        size = size_of(problem, case.boards[0]) if count == 1 else plural(count, problem.noun)
        first = [] if case.family == "sample" else [own for own in killed if own not in dead]
        dead.update(first)
        made.add_row(name, size, text("\n".join(first) or "–"))
    print_table(out, made)


def print_catalogue(out: Console, problem: Problem) -> None:
    """Tables of the problem's families of input, and of its wrong solvers."""
    families, mistakes = table("family", "probes"), table("mistake", "what goes wrong")
    for family in problem.generator.families():
        families.add_row(family.name, family.probes)
    for mistake in problem.known_mistakes():
        mistakes.add_row(mistake.name, mistake.description)
    if not problem.known_mistakes():
        mistakes = table("from its model, a wrong solver that")
        for mutant in verdicts_on(
            problem, planned_case(problem, resized(problem, None), 1, _TYPICAL_RUN)
        ):
            mistakes.add_row(mutant.text)
    print_table(out, families)
    out.print()
    print_table(out, mistakes)
