"""A user's program: a source file to build, or a command that is ready to run."""

import atexit
import os
import shlex
import tempfile
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from cpsolve.core.errors import InputError
from cpsolve.core.text import decode, read_file, shorten
from cpsolve.running import reaper, sanitizers
from cpsolve.running.execute import Execution, execute, raise_stack_limit
from cpsolve.running.limits import Limits
from cpsolve.running.toolchains import RECIPES, Recipe, for_command

_COMPILE_LIMITS = Limits(300)


class Submission(NamedTuple):
    """Plain data, source text included, so that another machine can build it."""

    name: str
    words: tuple[str, ...]  # the command, or the source's absolute path
    source: str | None = None

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "Submission":
        name, path = shlex.join(words), Path(words[0])
        if len(words) == 1 and path.suffix.lower() in RECIPES:
            return cls(words[0], (str(path.absolute()),), decode(read_file(path)))
        return cls(name, tuple(words))

    @classmethod
    def of_text(cls, text: str) -> "Submission":
        """The path of a file, or else a command line, split as a shell would but not run by one."""
        try:
            words = [text] if os.path.isfile(text) else shlex.split(text)  # noqa: PTH113
        except ValueError as error:
            raise InputError(f"cannot read the command {text!r}: {str(error).lower()}") from None
        if not words:
            raise InputError("the program's command is empty")
        return cls.of_words(words)._replace(name=text)


class Program(NamedTuple):
    name: str
    recipe: Recipe
    folder: Path | None  # where it runs; a ready command runs where the user is
    tag: str
    checked: list[str] | None = None  # runs its build with bounds and address checks

    def run(self, given: str, limits: Limits) -> Execution:
        return self._execute(self.recipe.run, given, limits)

    def compile(self) -> None:
        if self.recipe.compile:
            compiled = self._execute(self.recipe.compile, "", _COMPILE_LIMITS)
            if compiled.stop:
                log = (compiled.output + compiled.errors).decode(errors="replace").strip()
                log = shorten(log.replace(self.recipe.file_name, self.name), 4000)
                raise InputError(f"{self.name} does not compile:\n{log or compiled.stop}")

    def with_checks(self) -> "Program":
        """The program with a checked build beside it, if its compiler can make one."""
        for flags in sanitizers.FLAG_SETS if self.recipe.checkable else ():
            command = [*(self.recipe.compile or ()), *flags, "-o", "checked"]  # the last flag wins
            if not self._execute(command, "", _COMPILE_LIMITS).stop:
                return self._replace(checked=[f"{self.folder}/checked"])
        return self

    def inspect(self, given: str, limits: Limits) -> sanitizers.Finding | None:
        """What a run of the checked build finds. Its time and its answers do not count."""
        if not self.checked:
            unchecked = "array bounds were not checked: the compiler could not build it with checks"
            return sanitizers.Finding(False, unchecked) if self.recipe.checkable else None
        ran = execute(
            self.checked,
            given.encode(),
            limits,
            self.folder,
            self.tag,
            sanitizers.ENVIRONMENT,
            1 << 26,
        )
        report = ran.errors.decode(errors="replace")
        found = sanitizers.finding(report, self.recipe.file_name, self.name)
        if not found and ran.stop and ran.stop.cause == "time":
            cut = f"on slow inputs, bounds were checked for the first {limits.seconds:g} s only"
            return sanitizers.Finding(False, cut)
        return found

    def _execute(self, command: list[str], given: str, limits: Limits) -> Execution:
        try:
            return execute(command, given.encode(), limits, self.folder, self.tag)
        except OSError as error:
            raise InputError(f"cannot run {command[0]}: {error.strerror}") from None


@contextmanager
def built(submission: Submission) -> Iterator[Program]:
    """The program, built in a temporary folder. Nothing of it is left afterwards."""
    tag = uuid.uuid4().hex
    raise_stack_limit()
    with (
        tempfile.TemporaryDirectory(prefix="cpsolve-", ignore_cleanup_errors=True) as name,
        reaper.watching(tag, name),
    ):
        if submission.source is None:
            yield Program(submission.name, for_command(list(submission.words)), None, tag)
            return
        path, folder = Path(submission.words[0]), Path(name)
        recipe = RECIPES[path.suffix.lower()](path, submission.source, folder)
        (folder / recipe.file_name).write_text(submission.source, encoding="utf-8")
        program = Program(submission.name, recipe, folder, tag)
        program.compile()
        yield program


_kept: dict[Submission, Program] = {}
_keeping, _lock = ExitStack(), threading.Lock()
atexit.register(_keeping.close)


def kept(submission: Submission) -> Program:
    """The program, built once for the life of this process, which may be a cluster's worker."""
    with _lock:
        if submission not in _kept:
            _kept[submission] = _keeping.enter_context(built(submission))
        return _kept[submission]
