"""`cpsolve solve`"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.text import plural, printable
from cpsolve.jobs import solve as job
from cpsolve.jobs.solutions import on_time, solutions
from cpsolve.running.limits import Limits
from cpsolve.solving.posed import Posed
from cpsolve.solving.result import Result
from cpsolve.solving.run import Interrupted


@click.command(cls=Command)
@with_input()
@click.option("--method", metavar="M", help="One of those that `cpsolve methods` lists.")
@options.solver_option
@options.model_option
@click.option("--all", "every", is_flag=True, help="Print every optimal solution.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="With --all, at most this many.")
@options.time_option(None)
@options.memory_option
@click.option("--show", is_flag=True, help="Show each solution too.")
@options.json_option
def solve(
    given: Given,
    method: str | None,
    program: str | None,
    model: str | None,
    every: bool,
    limit: int | None,
    time_limit: float | None,
    memory_limit: int | None,
    show: bool,
    as_json: bool,
) -> Exit:
    """Print each input's answer, as the judge expects it.

    FILE defaults to standard input. PROBLEM may be a whole model, such as a script or a CNF file.
    """
    if show and as_json:
        raise InputError("give --show or --json, not both")
    if limit and not every:
        raise InputError("--limit goes with --all")
    given, method = given.with_models(model), options.method_or_program(method, program)
    if method is not None:
        given.menu.named(given.question, method)  # refuse a wrong name before waiting for input
    limits = Limits(time_limit, memory_limit)
    if every:
        return _print_all(given.cases(), method, limits, limit, as_json)
    return print_answers(given.cases(), method, limits, show=show, as_json=as_json)


def print_answers(
    cases: list[Posed], method: str | None, limits: Limits, *, show: bool, as_json: bool
) -> Exit:
    """Solve each input and print its answer. `solve` and `count` both end here."""
    codes, told = [], set[str]()

    def tell(note: str) -> None:
        if note not in told:
            options.note(f"note: {note}")
        told.add(note)

    for case, posed in enumerate(cases, 1):
        result = _answer(posed, method, limits, as_json, tell)
        codes.append(result.exit_code)
        if as_json:
            options.print_json(result.to_json(case))
        elif result.status == "feasible" and posed.is_whole_model:
            print(printable(result.unproved_output))
            tell(str(result.reason))
        elif not result.final:
            where = f"{posed.noun} {case}: " if len(cases) > 1 else ""
            who = result.model or result.method
            options.note(f"{where}no answer from {who} ({result.status}): {result.reason}")
            break  # a later answer would land on this board's line
        elif show:
            _show(result, case)
        else:
            print(printable(result.output_as(case)))
    return options.worst(codes)


def _answer(
    posed: Posed, method: str | None, limits: Limits, relaxed: bool, tell: Callable[[str], None]
) -> Result:
    """One input's result, with its notes told. On Ctrl-C, a whole model gives its best so far."""
    try:
        with _watched(posed):
            result = job.solve(posed, method, limits, relaxed, tell)
    except Interrupted as interruption:
        if not posed.is_whole_model:
            raise
        result = interruption.result
    for note in result.notes:
        tell(note)
    if _is_one_word(result):
        tell(f"this is the word of {result.method} alone; no second route was within reach")
    return result


def _watched(posed: Posed) -> AbstractContextManager[object]:
    """On a terminal, a line that shows a whole model's best value and its bound as they move."""
    if not (posed.is_whole_model and sys.stderr.isatty()):
        return nullcontext()
    from cpsolve.views import terminal  # late: plain answers need nothing that draws

    return terminal.progress(posed.name)


def _is_one_word(result: Result) -> bool:
    """Whether a second opinion was due, and none came. The DP's counts and brute force get none."""
    is_due = (
        result.parameters is not None if result.posed.question.counts else not result.by_enumeration
    )
    return result.final and is_due and not result.confirmed_by


def _show(result: Result, case: int) -> None:
    from cpsolve.views import terminal  # late: plain answers need nothing that draws

    out = terminal.console()
    if case > 1:
        out.print()
    output = result.output_as(case)
    first_line, _, rest = printable(output).partition("\n")
    out.print(terminal.text(first_line, "bold"), soft_wrap=True)
    if rest:
        out.print(terminal.text(rest), soft_wrap=True)
    if picture := result.picture():
        is_in_output = result.values is not None or list(picture.lines or ()) == output.splitlines()
        if not (rest and is_in_output):
            terminal.print_picture(out, picture)
        out.print(terminal.text(f"{picture.caption} ({result.status}, by {result.method})", "dim"))


def _print_all(
    cases: list[Posed], method: str | None, limits: Limits, most: int | None, as_json: bool
) -> Exit:
    """Each solution is a claim that `check` takes: its value above its drawing."""
    optimal = cases[0].question.uses_scores
    for case, posed in enumerate(cases, 1):
        where, count = (f"{posed.noun} {case}: " if len(cases) > 1 else ""), 0
        found = on_time(solutions(posed, method, optimal, limits), limits)
        for count, result in enumerate(found, 1):
            if most and count > most:
                options.note(f"{where}there are more than these {most:,}.")
                break
            print_solution(result, case, as_json)
        else:
            options.note(f"{where}{plural(count, 'optimal solution' if optimal else 'solution')}.")
    return Exit.OK


def print_solution(result: Result, case: int, as_json: bool) -> None:
    """Print one of several solutions, as a line of JSON or as a paragraph."""
    if as_json:
        options.print_json(result.to_json(case))
    else:
        print(printable(_with_solution(result, case)), end="\n\n", flush=True)


def _with_solution(result: Result, case: int) -> str:
    """The output, and under it the solution unless that is there already."""
    output = result.output_as(case)
    if result.values is not None or (result.posed.setting.write_answer and "\n" in output):
        return output
    picture = result.picture()
    return "\n".join([output, *((picture and picture.lines) or result.solution or ())])
