"""What a command is given to work on: a problem and its input, or a whole model."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cpsolve import intake
from cpsolve.cli import options
from cpsolve.core.errors import InputError
from cpsolve.core.late import LateModule
from cpsolve.core.problem import Problem
from cpsolve.core.task import Task
from cpsolve.core.types import Instance
from cpsolve.intake import WhichCall
from cpsolve.intake.names import Kind, kind_of
from cpsolve.problems import find
from cpsolve.problems.methods import task_of
from cpsolve.running import user_calls
from cpsolve.running.limits import Limits

if TYPE_CHECKING:
    from cpsolve.intake.bare import Bare
    from cpsolve.problems import bare as late_bare
else:
    late_bare = LateModule("cpsolve.problems.bare")

_AFTER_DASHES = "cpsolve.after dashes"  # where the context keeps how many words followed `--`


class Command(click.Command):
    """A command that can tell a script's arguments from its own, which Click runs together."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Note how many words follow `--`, and parse as usual."""
        ctx.meta[_AFTER_DASHES] = len(args) - args.index("--") - 1 if "--" in args else 0
        return super().parse_args(ctx, args)


@dataclass(frozen=True)
class Given:
    """PROBLEM as it was given, with the files that were named after it."""

    name: str  # as it was typed
    problem: Problem
    files: Sequence[str]
    bare: "Bare | None" = None  # if PROBLEM is a model, and so its own input
    example: bool = False
    no_size: bool = False

    @property
    def file(self) -> str | None:
        """The file that the input is in, or None for standard input or the example."""
        return self.name if self.bare else next(iter(self.files), None)

    @property
    def source(self) -> str:
        """Where the input comes from, in words."""
        if self.file not in (None, "-"):
            return Path(self.file or "").name
        return "the built-in example" if self.example else "standard input"

    def task(self, model: str | None) -> Task:
        """The problem's own question. With --model, the methods are those of that model."""
        return task_of(self.problem, model)

    def instances(self, task: Task) -> list[Instance]:
        """Every instance of the input."""
        if self.bare:
            return [late_bare.fit_for(self.bare, task.question)]
        return options.load(self.problem, self.file, self.example, self.no_size)

    def instance(self, task: Task, case: int | None) -> Instance:
        """The one instance that --case picks, or else the first."""
        boards, noun = self.instances(task), task.problem.noun
        if case is None and len(boards) > 1:
            options.note(
                f"note: this is the first of {len(boards):,} {noun}s; --case picks another"
            )
        if (case or 1) > len(boards):
            raise InputError(f"there is no {noun} {case}: the input has {len(boards):,}")
        return boards[(case or 1) - 1]


def _which_call(text: str) -> WhichCall:
    if text == "last":
        return "last"
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        raise click.BadParameter(f"{text!r} is neither a number from 1 up nor `last`")
    return int(text)


solve_option = click.option(
    "--solve",
    "nth_solve",
    type=_which_call,
    metavar="N|last",
    help="Which of a script's calls of CP-SAT to take, if it solves several models.",
)
over_option = click.option(
    "--over",
    metavar="PATTERN",
    multiple=True,
    help="A model's decisions, by name or family; * is a wildcard. Repeatable.",
)


def split_at_dashes(words: Sequence[str]) -> tuple[Sequence[str], tuple[str, ...]]:
    """The last words of a command: those that came before `--`, and those after it."""
    own = max(len(words) - click.get_current_context().meta[_AFTER_DASHES], 0)
    return words[:own], tuple(words[own:])


def take_in(
    name: str,
    words: Sequence[str],
    nth_solve: WhichCall | None,
    over: Sequence[str] = (),
    files: int = 0,
) -> Given:
    """Find the problem of this name, or else run the script or read the model file.

    Of the `words` after the name, those after `--` are a script's. `files` is how many files the
    command takes after a model.
    """
    context = click.get_current_context()
    limits = Limits(context.params.get("time_limit"), context.params.get("memory_limit"))
    context.with_resource(user_calls.limited(limits))
    own, arguments = split_at_dashes(words)
    asks_more = any(context.params.get(option) for option in ("values", "better", "redundant"))
    call = intake.Call(arguments, nth_solve, context.command.name == "why" and not asks_more)
    try:
        bare = intake.take(name, call, limits)
    except InputError as error:
        if len(own) > files and kind_of(name) is Kind.SCRIPT:  # most likely they were meant for it
            raise InputError(f"{error}. It was not given {shlex.join(own)}") from None
        raise
    if bare is None:
        if nth_solve or over:
            raise InputError(f"--over and --solve are for a model, and {name} is a problem")
        return Given(name, find(name), words)
    for remark in bare.remarks.notes:
        options.note(f"note: {name}: {remark}")
    bare = bare.deciding(bare.picked(over)) if over else bare
    return Given(name, late_bare.problem_of(bare), own, bare)


def with_input(required: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """PROBLEM [FILE] and their options, which the command gets as one `Given`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @click.argument("problem", required=required)
        @click.argument("words", metavar="[FILE] [-- WORDS]", nargs=-1)
        @click.option("--example", is_flag=True, help="Take the problem's built-in example.")
        @options.no_size_option
        @solve_option
        @over_option
        @wraps(command)
        def with_given(
            problem: str | None,
            words: Sequence[str],
            example: bool,
            no_size: bool,
            nth_solve: WhichCall | None,
            over: Sequence[str],
            **rest: Any,
        ) -> Any:
            if problem is None:
                return command(None, **rest)
            given = take_in(problem, words, nth_solve, over)
            if given.bare and (given.files or example or no_size):
                raise InputError(_no_input(problem))
            if len(given.files) > 1:
                raise click.UsageError(f"Got unexpected extra argument ({given.files[1]})")
            return command(replace(given, example=example, no_size=no_size), **rest)

        return with_given

    return decorate


def _no_input(name: str) -> str:
    return f"{name} is a whole model, and takes no other input; a script's arguments go after --"
