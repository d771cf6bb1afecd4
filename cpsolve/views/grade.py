"""A graded folder of tests, in the terminal."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from rich.console import Console

from cpsolve.core.text import listing, plural
from cpsolve.jobs.grade.report import GradeReport, Kills
from cpsolve.views.terminal import print_block, print_field, print_table, sentence, table, text

_MOST_NAMED = 4


def print_grade(out: Console, report: GradeReport) -> None:
    """The verdict, any wrong answers, who is killed by what, and inputs for those that survive."""
    out.print(text(_headline(report), "bold red" if report.exit_code else "bold green"))
    for test in report.wrong:
        print_field(out, f"Wrong answer in {test.name}", f"{test.fault}.")
    if missing := [test.name for test in report.tests if not test.has_answer]:
        print_field(out, "With no answer", f"{_named(missing)}.")
    if late := [test.name for test in report.tests if not test.is_solved]:
        print_field(out, "Not solved within --reference-limit", f"{_named(late)}.")
    _print_kills(out, "program", report.programs)
    _print_kills(out, "wrong solver", report.mutants)
    missed = defaultdict(list)
    for mutant in report.mutants:
        if mutant.input:
            missed[mutant.input].append(mutant.name)
    for given, names in missed.items():
        out.print()
        print_block(out, "Add this test", given)
        print_block(out, "It kills", "\n".join(names))
    for note in report.notes:
        out.print(text(sentence(note)))


def _headline(report: GradeReport) -> str:
    checked = len(report.tests) - len(report.unchecked)
    answers = (
        "every answer is right" if not report.unchecked else f"{plural(checked, 'answer')} checked"
    )
    if wrong := len(report.wrong):
        answers = f"{plural(wrong, 'answer')} {'is' if wrong == 1 else 'are'} wrong"
    killed = [mutant for mutant in report.mutants if mutant.killed_by]
    of_all = plural(len(report.mutants), "wrong solver")
    return f"{plural(len(report.tests), 'test')}: {answers}; they kill {len(killed)} of {of_all}."


def _print_kills(out: Console, title: str, rows: Sequence[Kills]) -> None:
    if not rows:
        return
    made = table(title, ">tests failed", "killed by")
    for row in rows:
        named = [
            name if verdict == "wrong-answer" else f"{name} ({verdict})"
            for name, verdict in row.killed_by.items()
        ]
        spared = f"none, unless {_named(row.undecided, 'or')}" if row.undecided else "none"
        made.add_row(row.name, f"{len(named):,}", _named(named) if named else spared)
    out.print()
    print_table(out, made)


def _named(names: Collection[str], last: str = "and") -> str:
    if len(names) > _MOST_NAMED:
        names = [*list(names)[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1:,} more"]
    return listing(names, last)
