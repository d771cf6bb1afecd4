"""The options, input and output that commands share."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from cpsolve.contest.catalogue import find
from cpsolve.contest.problem import Problem
from cpsolve.contest.reader import SizeOrRowError
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.question import Question
from cpsolve.core.saving import save
from cpsolve.core.text import printable, read_file, read_stream
from cpsolve.core.types import Extent, Instance
from cpsolve.intake.names import Kind, kind_of, script_and_global
from cpsolve.running.limits import REFERENCE_SECONDS, Limits
from cpsolve.solving.programs import checked

Command = TypeVar("Command", bound=Callable[..., Any])


def size(text: str) -> Extent:
    """The rows and columns of a size that is typed as 8 or 4x6."""
    found = re.fullmatch(r"\s*([0-9]{1,18})(?:\s*[xX×]\s*([0-9]{1,18}))?\s*", text)
    if not found:
        raise click.BadParameter(f"{text!r} is not a size such as 8 or 4x6")
    return int(found[1]), int(found[2] or found[1])


OUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def _problem(context: click.Context, parameter: click.Parameter, name: str) -> Problem:
    # The limits are eager options, and so are known by now.
    return find(name, Limits(context.params.get("time_limit"), context.params.get("memory_limit")))


problem_argument = click.argument("problem", callback=_problem)
no_size_option = click.option(
    "--no-size", is_flag=True, help="Read the first line as a row, not as a size."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
case_option = click.option(
    "--case", type=click.IntRange(1), metavar="N", help="Which input of the file.  [default: 1]"
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=1, metavar="N", show_default=True
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Runs at a time."
)
methods_option = click.option(
    "--method", "names", metavar="M", multiple=True, help="Only these, or `all`; repeatable."
)
program_option = click.option(
    "--program",
    "programs",
    metavar="COMMAND",
    multiple=True,
    help="Your source file or command, to run beside the methods; repeatable. On a whole model, a "
    "solver's command, with {} for the model's file.",
)
solver_option = click.option(
    "--program", metavar="'COMMAND {}'", help="A solver to run on the model's file, as the method."
)
model_option = click.option(
    "--model", metavar="FILE.py[:FUNCTION]", help="Your CP-SAT model, in place of the problem's."
)
models_option = click.option(
    "--model",
    "models",
    metavar="FILE.py[:FUNCTION]",
    multiple=True,
    help="Your CP-SAT model, to run beside the methods; repeatable.",
)
max_size_option = click.option(
    "--max-size", type=size, metavar="RxC", help="The largest input.  [default: the judge's]"
)
memory_option = click.option(
    "--memory-limit",
    type=int,
    metavar="MB",
    is_eager=True,
    help="Megabytes for each run.  [default: half of the machine's]",
)


reference_option = click.option(
    "--reference-limit",
    type=float,
    default=REFERENCE_SECONDS,
    metavar="S",
    help=f"Seconds for finding each input's right answer.  [default: {REFERENCE_SECONDS:g}]",
)


def time_option(default: float | None, shown: str = "") -> Callable[[Command], Command]:
    """--time-limit, with this default. `shown` is what the help says of that."""
    shown = shown or ("none" if default is None else f"{default:g}")
    description = f"Seconds for each run.  [default: {shown}]"
    return click.option(
        "--time-limit", type=float, default=default, metavar="S", is_eager=True, help=description
    )


def load(problem: Problem, file: str | None, example: bool, no_size: bool) -> list[Instance]:
    """The boards of FILE, of standard input, or the built-in one."""
    if example:
        if file is not None:
            raise InputError("give a FILE or --example, not both")
        return problem.reader.examples()
    data = read_source(file)
    name = "" if file in (None, "-") else f"{file}: "
    try:
        boards, notes = problem.reader.read(data, no_size)
    except SizeOrRowError as error:
        has_flag = "no_size" in click.get_current_context().params
        raise InputError(f"{name}{error if has_flag else error.without_flag}") from None
    except InputError as error:
        raise InputError(f"{name}{error}") from None
    for remark in notes:
        note(f"note: {name}{remark}")
    return boards


def method_or_program(method: str | None, program: str | None) -> str | None:
    """The name of the method that either option asks for."""
    if method and program:
        raise InputError("give --method or --program, not both")
    return method if program is None else checked(program)


def warn(warnings: Iterable[str]) -> None:
    """Print each warning on standard error."""
    for warning in warnings:
        note(f"warning: {warning}")


def note_question(asked: Question, served: Question) -> None:
    """Say so if what is shown answers another question than was asked."""
    if served != asked:
        note(f"note: the task is {asked}; this is a model of {served}")


def refuse_to_overwrite_input(output: Path | None, file: str | None) -> None:
    """Raise `InputError` if the output file is the input file."""
    path = file or "-"
    if kind_of(path) is Kind.SCRIPT:
        path, _ = script_and_global(path)
    if output and path != "-" and output.exists() and output.samefile(path):
        raise InputError(f"{output} is the input file; name another for the output")


def write_output(path: Path | None, text: str) -> None:
    """UTF-8, to the file or to standard output."""
    data = text.encode(errors="replace")
    if path is None or str(path) == "-":
        sys.stdout.buffer.write(data)
    else:
        save(path, data)
        note(f"Wrote {path}.")


def read_source(file: str | None) -> bytes:
    """The bytes of the file, or of standard input if it is None or -."""
    if file is not None and file != "-":
        return read_file(file)
    if sys.stdin is None:
        raise InputError("standard input is closed; give a FILE")
    if sys.stdin.isatty():
        note("Reading from the keyboard; end with Ctrl-D.")
    return read_stream(sys.stdin.buffer)


def note(message: str) -> None:
    """Print on standard error, with any control characters spelled out."""
    print(printable(message), file=sys.stderr)


def print_json(data: dict[str, Any]) -> None:
    """Print one object on one line, at once."""
    print(json.dumps(data), flush=True)


def worst(codes: Iterable[Exit]) -> Exit:
    """A fault of ours outranks a wrong answer, which outranks no verdict."""
    order = (Exit.OK, Exit.NO_VERDICT, Exit.WRONG, Exit.BAD_INPUT, Exit.FAULT)
    return max(codes, key=order.index)


def whole_sizes(values: Sequence[str]) -> list[int]:
    """The sizes of a model's input, from texts such as 4,8,16."""
    words = [word.strip() for value in values for word in value.split(",") if word.strip()]
    if not words or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise InputError(
            f"a model's sizes are whole numbers, as in 4,8,16, not {','.join(values)!r}"
        )
    return list(map(int, words))
