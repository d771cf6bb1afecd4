"""`cpsolve compare`"""

from contextlib import ExitStack

import click

from cpsolve.cli import options
from cpsolve.cli.given import Command, Given, with_input
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.task import Task
from cpsolve.jobs import compare as job
from cpsolve.problems import BUILT_IN
from cpsolve.problems.methods import task_beside
from cpsolve.running.limits import Limits
from cpsolve.running.programs import Submission, built
from cpsolve.views import comparison as view
from cpsolve.views import terminal


@click.command(cls=Command)
@with_input(required=False)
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

    FILE defaults to standard input. With no PROBLEM, runs an example of each.
    """
    if (programs or models) and not given:
        raise InputError("--program and --model need a PROBLEM")
    asked = (
        {task_beside(given.problem, dict.fromkeys(models)): names} if given else _examples(names)
    )
    if programs and given and given.bare:
        raise InputError("a program needs a judge's input, and a bare model has none")
    limits, out = Limits(time_limit, memory_limit), terminal.console()
    submissions = [Submission.of_text(program) for program in dict.fromkeys(programs)]
    codes: list[Exit] = []
    for task, chosen in asked.items():
        methods, each = job.choose_methods(task, chosen), task.problem
        boards = given.instances(task) if given else [each.reader.example()]
        if codes and not as_json:
            out.print()
        comparisons = []
        with terminal.progress(each.name, quiet=as_json) as update, ExitStack() as stack:
            ready = [
                stack.enter_context(built(program.for_problem(each))) for program in submissions
            ]
            options.warn(warning for program in ready for warning in program.warnings)
            for case, board in enumerate(boards, 1):
                update(case - 1, len(boards))
                comparisons.append(job.compare(task, board, methods, limits, ready))
                if as_json:
                    options.print_json(comparisons[-1].to_json(case))
        codes += [comparison.exit_code for comparison in comparisons]
        if not as_json:
            view.print_comparisons(out, comparisons)
    return options.worst(codes)


def _examples(names: tuple[str, ...]) -> dict[Task, tuple[str, ...]]:
    """Each problem with those of the named methods that it has."""
    has = {problem: [method.name for method in problem.methods] for problem in BUILT_IN}
    for name in names:
        if not any(name.partition(":")[0] in known for known in has.values()):
            raise InputError(f"no problem has a method {name!r}; `cpsolve methods` lists them")
    chosen = {
        problem: tuple(name for name in names if name.partition(":")[0] in known)
        for problem, known in has.items()
    }
    return {Task.of(problem): found for problem, found in chosen.items() if found or not names}
