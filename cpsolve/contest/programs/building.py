"""A user's program: a source file to build, or a command that is ready to run."""

import atexit
import os
import shlex
import tempfile
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cpsolve.contest.generating import Site
from cpsolve.contest.problem import Problem
from cpsolve.contest.programs import drivers, reaper, sanitizers
from cpsolve.contest.programs.execute import MOST_OUTPUT, Execution, execute, raise_stack_limit
from cpsolve.contest.programs.leftovers import redirect
from cpsolve.contest.programs.sources import hint, live_code, saved, source_text
from cpsolve.contest.programs.toolchains import RECIPES, Recipe, for_command
from cpsolve.core import activity
from cpsolve.core.errors import InputError
from cpsolve.core.text import read_file, shorten
from cpsolve.running.limits import Limits, StoppedError
from cpsolve.running.threads import pool

_COMPILE_LIMITS, _PROBE_SECONDS = Limits(300), 2
_SAME_AS = {".cc": ".cpp", ".cxx": ".cpp", ".mjs": ".js", ".cjs": ".js"}


class Submission(NamedTuple):
    """A program before it is built, as plain data that another machine can build from."""

    name: str
    words: tuple[str, ...]  # the command, or the source's absolute path
    source: str | None = None
    sample: str = ""  # an input, to find out where it reads and writes
    site: Site | None = None  # whose form it may have, in place of a program's

    def for_problem(self, problem: Problem) -> "Submission":
        """The same, with the problem's example input and the class form that its site takes."""
        return self._replace(sample=_sample(problem), site=problem.judge.site)

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "Submission":
        """A source file, if the one word names one, and otherwise a ready command."""
        name, path = shlex.join(words), Path(words[0])
        if is_source(words):
            return cls(
                words[0], (str(path.absolute()),), source_text(read_file(path), path.suffix.lower())
            )
        return cls(name, tuple(words))

    @classmethod
    def of_text(cls, text: str) -> "Submission":
        """The same, for a path or a command line."""
        return cls.of_words(words_of(text))._replace(name=text)


def is_source(words: Sequence[str]) -> bool:
    """Whether these name a source file, and no ready command."""
    return len(words) == 1 and Path(words[0]).suffix.lower() in RECIPES


def words_of(text: str) -> list[str]:
    """The path of a file, or else a command line, split as a shell would but not run by one."""
    try:
        words = [text] if os.path.isfile(text) else shlex.split(text)  # noqa: PTH113
    except ValueError as error:
        raise InputError(f"cannot read the command {text!r}: {str(error).lower()}") from None
    if not words:
        raise InputError("the program's command is empty")
    return words


def _sample(problem: Problem) -> str:
    with suppress(InputError):  # a problem file need have no example
        return problem.reader.write([problem.reader.example()])
    return ""


class Program(NamedTuple):
    """A submission that has its folder and its commands. `built` gives one that is ready to run."""

    name: str
    recipe: Recipe
    folder: Path | None  # where it runs; a ready command runs where the user is
    tag: str
    checked: list[str] | None = None  # runs its build with bounds and address checks
    warnings: Sequence[str] = ()  # of what was done to make it run
    site: Site | None = None  # if it is that site's class, with our driver
    small_stack: bool = False
    suspicions: Sequence[str] = ()  # the compiler's warnings that may explain a wrong answer
    most_output: int = MOST_OUTPUT  # bytes

    def run(self, given: str, limits: Limits, *words: str) -> Execution:
        """Run it once on this input. The reason for a crash gains a hint, if there is one."""
        with activity.doing(f"running {self.name}"):
            ran = self._execute([*self.recipe.run, *words], given, limits)
        if not ran.stop or ran.stop.cause != "crash":
            return ran
        reason = ran.stop.reason + hint(ran.errors.decode(errors="replace"))
        if self.small_stack:
            reason += "; this system keeps the stack small, so deep recursion may be the cause"
        return ran._replace(stop=StoppedError("crash", reason))

    def compiled(self) -> "Program":
        """Build it in its folder, or raise `InputError` with the compiler's complaint."""
        if not self.recipe.compile:
            return self
        with activity.doing(f"compiling {self.name}"):
            ran = self._execute(self.recipe.compile, "", _COMPILE_LIMITS)
        if ran.stop and self.recipe.checkable:  # warnings would bury the error
            ran = self._execute([*self.recipe.compile, "-w"], "", _COMPILE_LIMITS)
        log, file_name = (ran.output + ran.errors).decode(errors="replace"), self.recipe.file_name
        if ran.stop:
            log = shorten(log.strip().replace(file_name, self.name), 4000)
            raise InputError(f"{self.name} does not compile{hint(log)}:\n{log or ran.stop}")
        return self._replace(suspicions=sanitizers.suspicions(log, file_name, self.name))

    def with_checks(self) -> "Program":
        """The program with a checked build beside it, if its compiler can make one."""
        for flags in sanitizers.FLAG_SETS if self.recipe.checkable else ():
            command = [*(self.recipe.compile or ()), *flags, "-o", "checked"]  # the last flag wins
            with activity.doing(f"compiling {self.name} with checks"):
                compiled = self._execute(command, "", _COMPILE_LIMITS)
            if not compiled.stop:
                return self._replace(checked=[f"{self.folder}/checked"])
        return self

    def inspect(self, given: str, limits: Limits) -> sanitizers.Diagnostic | None:
        """What a run of the checked build finds. Its time and its answers do not count."""
        if not self.checked:
            if not self.recipe.checkable:
                return None
            unchecked = "array bounds were not checked: the compiler could not build it with checks"
            return sanitizers.Diagnostic(False, unchecked, incomplete=True)
        ran = execute(
            self.checked,
            given.encode(),
            limits,
            self.folder,
            self.tag,
            sanitizers.ENVIRONMENT,
            kept_errors=1 << 26,
            most_output=self.most_output,
        )
        report = ran.errors.decode(errors="replace")
        found = sanitizers.finding(report, self.recipe.file_name, self.name)
        if not found and ran.stop and ran.stop.cause == "time":
            cut = f"on slow inputs, bounds were checked for the first {limits.seconds:g} s only"
            return sanitizers.Diagnostic(False, cut, incomplete=True)
        return found

    def _execute(self, command: list[str], given: str, limits: Limits) -> Execution:
        try:
            return execute(
                command, given.encode(), limits, self.folder, self.tag, most_output=self.most_output
            )
        except OSError as error:
            raise InputError(f"cannot run {command[0]}: {error.strerror}") from None


@contextmanager
def built(submission: Submission) -> Iterator[Program]:
    """The program, built in a temporary folder. Nothing of it is left afterwards."""
    tag = uuid.uuid4().hex
    small_stack = not raise_stack_limit()
    with (
        tempfile.TemporaryDirectory(prefix="cpsolve-", ignore_cleanup_errors=True) as name,
        reaper.watching(tag, name),
    ):
        if submission.source is None:
            recipe = for_command(list(submission.words))
            yield Program(submission.name, recipe, None, tag, small_stack=small_stack)
        else:
            program = _compiled(submission, submission.source, Path(name), tag)
            yield program._replace(small_stack=small_stack and not program.recipe.own_stack)


@contextmanager
def all_built(submissions: Sequence[Submission]) -> Iterator[list[Program]]:
    """The programs, built side by side."""
    with ExitStack() as stack:
        with pool(os.cpu_count() or 1) as compilers:
            programs = list(compilers.map(stack.enter_context, map(built, submissions)))
        yield programs


def _compiled(submission: Submission, text: str, folder: Path, tag: str) -> Program:
    name, path, site = submission.name, Path(submission.words[0]), submission.site
    ending = _SAME_AS.get(path.suffix.lower(), path.suffix.lower())
    code = live_code(text, ending)
    site = site if drivers.needs_driver(name, code, ending, site) else None
    text = drivers.driven(text, ending, site) if site else text
    recipe = RECIPES[ending](path, text, folder)
    if site and ending == ".py":
        python, *_, script = recipe.run
        recipe = recipe._replace(run=[python, "-B", "-c", drivers.python_driver(site), script])
    (folder / recipe.file_name).write_bytes(saved(text, ending))
    program = Program(name, recipe, folder, tag, site=site).compiled()
    if site:
        return program._replace(
            warnings=[f"{name} is run as {site.title}'s class, with a `main` of ours"]
        )
    probe = partial(program.run, submission.sample, Limits(recipe.extra_time.of(_PROBE_SECONDS)))
    return program._replace(
        warnings=redirect(name, code, folder, probe) if submission.sample else ()
    )


_kept: dict[Submission, Program] = {}
_keeping, _lock = ExitStack(), threading.Lock()
atexit.register(_keeping.close)


def kept(submission: Submission) -> Program:
    """The program, built once for the life of this process, which may be a cluster's worker."""
    with _lock:
        if submission not in _kept:
            _kept[submission] = _keeping.enter_context(built(submission))
        return _kept[submission]
