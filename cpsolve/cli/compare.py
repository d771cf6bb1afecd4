"""`cpsolve compare`"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, GivenModel, GivenProblem, with_input
from cpsolve.contest.catalogue import CLASSICS
from cpsolve.contest.programs.building import Submission, built
from cpsolve.contest.subjects import program_results
from cpsolve.core.errors import Exit, InputError
from cpsolve.jobs import compare as job
from cpsolve.jobs.formulations import compare_models
from cpsolve.models.bare import Bare
from cpsolve.running.limits import Limits
from cpsolve.solving.menu import ALL, on_request
from cpsolve.solving.posed import Posed
from cpsolve.solving.programs import checked
from cpsolve.solving.result import Result
from cpsolve.views import comparison as view
from cpsolve.views import terminal


@click.command(cls=Command)
@with_input(required=False, takes_rivals=True)
@options.methods_option
@options.models_option
@options.program_option
@options.time_option(job.DEFAULT_SECONDS)
@options.memory_option
@options.json_option
def compare(
    given: Given | None,
    names: tuple[str, ...],
    models: tuple[str, ...],
    programs: tuple[str, ...],
    time_limit: float,
    memory_limit: int | None,
    as_json: bool,
) -> Exit:
    """Run every method side by side, and check that they agree.

    FILE defaults to standard input. With no PROBLEM, runs an example of each. With several
    scripts or model files, those are the contenders.
    """
    if (programs or models) and not given:
        raise InputError("--program and --model need a PROBLEM")
    if programs and isinstance(given, GivenModel):
        names, programs = (*names, *map(checked, programs)), ()
    asked = [(given.with_models(None, models), names)] if given else _examples(names)
    limits, out = Limits(time_limit, memory_limit), terminal.console()
    if isinstance(given, GivenModel) and given.rivals:
        return _of_formulations([given.bare, *given.rivals], names, limits, as_json)
    submissions = [Submission.of_text(program) for program in dict.fromkeys(programs)]
    codes: list[Exit] = []
    for each, chosen in asked:
        methods, cases = job.choose_methods(each.menu, each.question, chosen), each.cases()
        if codes and not as_json:
            out.print()
        comparisons = []
        with terminal.progress(each.name, quiet=as_json) as update, ExitStack() as stack:
            rivals = [stack.enter_context(_rival(each, program, limits)) for program in submissions]
            for case, posed in enumerate(cases, 1):
                update(case - 1, len(cases))
                results = job.compare(posed, methods, limits).results
                comparisons.append(job.Comparison([*results, *(run(posed) for run in rivals)]))
                if as_json:
                    options.print_json(comparisons[-1].to_json(case))
        codes += [comparison.exit_code for comparison in comparisons]
        if not as_json:
            view.print_comparisons(out, comparisons)
    return options.worst(codes)


def _of_formulations(
    models: list[Bare], names: tuple[str, ...], limits: Limits, as_json: bool
) -> Exit:
    with terminal.progress("models", quiet=as_json):
        comparison = compare_models(models, names, limits)
    if as_json:
        options.print_json(comparison.to_json())
    else:
        view.print_comparisons(terminal.console(), [comparison])
    return comparison.exit_code


@contextmanager
def _rival(
    given: Given, submission: Submission, limits: Limits
) -> Iterator[Callable[[Posed], Result]]:
    """A user's program, built, as a function that runs it on one case."""
    assert isinstance(given, GivenProblem)
    with built(submission.for_problem(given.problem)) as program:
        options.warn(program.warnings)
        yield lambda posed: program_results(given.problem, program, [posed], limits)[0]


def _examples(names: tuple[str, ...]) -> list[tuple[Given, tuple[str, ...]]]:
    """Each classic's example, with those of the named methods that it has."""
    asked: list[tuple[Given, tuple[str, ...]]] = []
    for classic in map(GivenProblem.of, CLASSICS):
        known = {method.name for method in classic.menu.solving.listed}
        known |= {ALL, *on_request(classic.question)}
        own = tuple(name for name in names if name.partition(":")[0] in known)
        if own or not names:
            asked.append((replace(classic, example=True), own))
    for name in names:
        if not any(name in own for _, own in asked):
            raise InputError(f"no problem has a method {name!r}; `cpsolve methods` lists them")
    return asked
