"""What a command is given to work on: a problem and its input, or a whole model."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any, Self

import click

from cpsolve import intake
from cpsolve.cli import options
from cpsolve.contest.catalogue import find
from cpsolve.contest.problem import Problem
from cpsolve.contest.user_models import menu_with
from cpsolve.core.errors import InputError
from cpsolve.core.question import Question
from cpsolve.intake import WhichCall
from cpsolve.intake.names import TAKE_WORDS, kind_of
from cpsolve.models.bare import Bare
from cpsolve.running.limits import Limits
from cpsolve.solving import run, whole
from cpsolve.solving.menu import Menu
from cpsolve.solving.posed import Posed

_AFTER_DASHES = "cpsolve.after dashes"  # where the context keeps how many words followed `--`
_TELL_NAMES = ("improve", "explain")  # the commands that speak of a script's own variables
_TELL_USES = ("why", "audit")


class Command(click.Command):
    """A command that can tell a script's arguments from its own, which Click runs together."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Note how many words follow `--`, and parse as usual."""
        ctx.meta[_AFTER_DASHES] = len(args) - args.index("--") - 1 if "--" in args else 0
        return super().parse_args(ctx, args)


@dataclass(frozen=True)
class Given:
    """What a command works on, with the question that it asks and the methods that it may use."""

    typed: str  # PROBLEM as it was typed
    name: str
    files: Sequence[str]  # that were named after it
    question: Question
    menu: Menu

    @property
    def file(self) -> str | None:
        """The file that the input is in, or None for standard input or the example."""
        raise NotImplementedError

    @property
    def source(self) -> str:
        """Where the input comes from, in words."""
        return "standard input" if self.file in (None, "-") else Path(self.file or "").name

    def asking(self, question: Question) -> Self:
        """The same, with another question."""
        return replace(self, question=question)

    def with_models(self, model: str | None, beside: Sequence[str] = ()) -> Self:
        """The same, with a user's model in place of its methods, or with some `beside` them."""
        raise NotImplementedError

    def cases(self) -> list[Posed]:
        """Every instance of the input, posed."""
        raise NotImplementedError

    def case(self, number: int | None) -> Posed:
        """The one instance that --case picks, or else the first."""
        cases = self.cases()
        noun = cases[0].noun
        if number is None and len(cases) > 1:
            options.note(f"note: this is the first of {len(cases):,} {noun}s; --case picks another")
        if (number or 1) > len(cases):
            raise InputError(f"there is no {noun} {number}: the input has {len(cases):,}")
        return cases[(number or 1) - 1]


@dataclass(frozen=True)
class GivenModel(Given):
    """A whole model, which is its own input."""

    bare: Bare
    rivals: Sequence[Bare] = ()  # other models of the same thing

    @property
    def file(self) -> str:
        """Its own."""
        return self.typed

    def with_models(self, model: str | None, beside: Sequence[str] = ()) -> Self:
        """Itself, since it takes none."""
        if model or beside:
            raise InputError("a bare model is its own rules, so it takes no other model")
        return self

    def cases(self) -> list[Posed]:
        """The model alone."""
        return [whole.pose(self.bare, self.question)]


@dataclass(frozen=True)
class GivenProblem(Given):
    """A problem, whose input is read when it is first needed."""

    problem: Problem
    example: bool = False
    no_size: bool = False

    @classmethod
    def of(cls, typed: str, files: Sequence[str] = (), limits: Limits = Limits()) -> Self:
        """The problem of this name, with its judge's question."""
        found = find(typed, limits)
        return cls(typed, found.name, files, found.question, found.menu, found)

    @property
    def file(self) -> str | None:
        """The first that was named."""
        return next(iter(self.files), None)

    @property
    def source(self) -> str:
        """Where the input comes from, in words."""
        return "the built-in example" if self.example else super().source

    def with_models(self, model: str | None, beside: Sequence[str] = ()) -> Self:
        """The same, with a user's model in place of its methods, or with some `beside` them."""
        return replace(self, menu=menu_with(self.problem, model, beside))

    def cases(self) -> list[Posed]:
        """Every instance of the file, of standard input or of the example."""
        instances = options.load(self.problem, self.file, self.example, self.no_size)
        return [self.problem.pose(each, self.question, self.menu) for each in instances]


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
    filled: Callable[[Sequence[str]], Sequence[str]] = tuple,
    beside: Sequence[str] = (),
) -> Given:
    """Find the problem of this name, or else run the script or read the model file.

    Of the `words` after the name, those after `--` are a script's. `files` is how many files the
    command takes after a model. A script's words are first `filled` in, and are shared with the
    models `beside` it.
    """
    context = click.get_current_context()
    limits = Limits(context.params.get("time_limit"), context.params.get("memory_limit"))
    own, arguments = split_at_dashes(words)
    asks_more = any(context.params.get(option) for option in ("values", "better", "redundant"))
    command = context.command.name
    prefers_unsolved, notes_names = command == "why" and not asks_more, command in _TELL_NAMES
    arguments = tuple(intake.words_for(name, [name, *own[:files], *beside], filled(arguments)))
    call = intake.Call(arguments, nth_solve, prefers_unsolved, notes_names, command in _TELL_USES)
    if command == "solve" and kind_of(name) is not None:
        run.get_ready()
    try:
        bare = intake.take(name, call, limits)
    except InputError as error:
        if len(own) > files and kind_of(name) in TAKE_WORDS:  # most likely they were meant for it
            raise InputError(
                f"{error}. It was not given {shlex.join(own)}, which must follow --"
            ) from None
        raise
    if bare is None:
        if nth_solve or over:
            raise InputError(f"--over and --solve are for a model, and {name} is a problem")
        return GivenProblem.of(name, words, limits)
    for remark in bare.remarks.notes:
        options.note(f"note: {name}: {remark}")
    bare = bare.deciding(bare.picked(over)) if over else bare
    return GivenModel(name, bare.remarks.title, own, whole.question_of(bare), whole.MENU, bare)


def with_input(
    required: bool = True, takes_rivals: bool = False
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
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
            given = take_in(
                problem, words, nth_solve, over, files=_models_among(words) if takes_rivals else 0
            )
            if takes_rivals and isinstance(given, GivenModel):
                given = _with_rivals(given, words, nth_solve)
            if isinstance(given, GivenProblem):
                given = replace(given, example=example, no_size=no_size)
            elif given.files or example or no_size:
                raise InputError(_no_input(problem))
            if len(given.files) > 1:
                raise click.UsageError(f"Got unexpected extra argument ({given.files[1]})")
            return command(given, **rest)

        return with_given

    return decorate


def _models_among(words: Sequence[str]) -> int:
    return sum(1 for word in split_at_dashes(words)[0] if intake.may_be_model(word))


def _with_rivals(
    given: GivenModel, words: Sequence[str], nth_solve: WhichCall | None
) -> GivenModel:
    """The model with those that are named after it, which get the same words."""
    if _models_among(words) < len(given.files):
        return given
    rivals = []
    for name in given.files:
        if not isinstance(
            rival := take_in(
                name, words[len(given.files) :], nth_solve, beside=[given.typed, *given.files]
            ),
            GivenModel,
        ):
            raise InputError(f"{given.typed} is a whole model, and {name} is not")
        rivals.append(rival.bare)
    return replace(given, files=(), rivals=rivals)


def _no_input(name: str) -> str:
    return f"{name} is a whole model, and takes no other input; its arguments go after --"
