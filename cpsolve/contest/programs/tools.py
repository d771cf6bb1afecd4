"""The programs that a setter writes beside a solution: a generator, a validator and a checker."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cpsolve.contest.programs.building import Program, Submission, all_built, is_source, words_of
from cpsolve.contest.programs.execute import Execution
from cpsolve.core.errors import InputError
from cpsolve.core.text import shorten
from cpsolve.running.limits import Limits

MOST_TEXT = 64 << 20  # bytes of an input or of an answer
_LIMITS = Limits(30)
_REFUSALS = {1: "wrong-answer", 2: "bad-output"}  # by a checker's exit code, as in testlib


class Typed(NamedTuple):
    """Each tool as a user named it, if they did."""

    generator: str | None = None  # with any words
    validator: str | None = None
    checker: str | None = None


class Tools(NamedTuple):
    """Those programs, built."""

    generator: Program | None = None
    validator: Program | None = None
    checker: Program | None = None
    words: Sequence[str] = ()  # for the generator, with {seed} and {size}

    @property
    def takes_size(self) -> bool:
        """Whether the generator can be asked for a size."""
        return any("{size}" in word for word in self.words)

    def generate(self, seed: int, size: int) -> str:
        """The generator's input. Raises `InputError` if it fails, or makes an illegal one."""
        assert self.generator is not None
        words = [
            own.replace("{seed}", str(seed)).replace("{size}", str(size)) for own in self.words
        ]
        ran, call = (
            self.generator.run("", _LIMITS, *words),
            shlex.join([self.generator.name, *words]),
        )
        text = ran.output.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        if ran.stop:
            raise InputError(f"the generator failed: `{call}` {last_words(ran)}")
        if not text.strip():
            raise InputError(f"the generator printed nothing: `{call}`; it must print one input")
        if objection := self.objection(text):
            raise InputError(
                f"the validator refuses what `{call}` makes, so one of them is wrong: it "
                f"{objection}. The input was:\n{shorten(text.rstrip(), 2000)}"
            )
        return text

    def objection(self, text: str) -> str | None:
        """How the validator refuses this input, if there is one and it does."""
        ran = self.validator.run(text, _LIMITS) if self.validator else None
        return last_words(ran) if ran and ran.stop else None

    def refusal(self, given: str, output: str, answer: str) -> tuple[str, str] | None:
        """The checker's verdict and message, unless it accepts. Raises if it is itself at fault."""
        if (ran := self._checked(given, output, answer)).code == 0:
            return None
        if ran.code not in _REFUSALS or b"Traceback (most recent call last)" in ran.errors:
            raise _checkers_fault("the program's", ran, given)
        # A checker that crashes may exit with 1 too, but then it refuses the right answer as well.
        if (of_answer := self._checked(given, answer, answer)).code != 0:
            raise _checkers_fault("the reference's own", of_answer, given)
        said = (ran.errors or ran.output).decode(errors="replace").strip()
        return _REFUSALS[ran.code or 1], shorten(said, 500) or "the checker refuses it"

    def _checked(self, *texts: str) -> Execution:
        assert self.checker is not None
        with TemporaryDirectory(prefix="cpsolve-") as folder:
            paths = [Path(folder, name) for name in ("input", "output", "answer")]
            for path, text in zip(paths, texts, strict=True):
                path.write_bytes(text.encode())
            return self.checker.run("", _LIMITS, *map(str, paths))


def _checkers_fault(whose: str, ran: Execution, given: str) -> InputError:
    return InputError(
        f"the checker fails on {whose} output, so nothing was judged: it {last_words(ran)}. "
        f"The input was:\n{shorten(given.rstrip(), 2000)}"
    )


@contextmanager
def built_tools(typed: Typed) -> Iterator[Tools]:
    """The tools that were named. Nothing of them is left afterwards."""
    named = {role: text for role, text in typed._asdict().items() if text is not None}
    words = words_of(typed.generator) if typed.generator is not None else []
    sources = [
        Submission.of_words(words[:1]) if role == "generator" else Submission.of_text(text)
        for role, text in named.items()
    ]
    with all_built(sources) as programs:
        generous = (program._replace(most_output=MOST_TEXT) for program in programs)
        # In `python3 gen.py`, the source is part of the command, and there are no words.
        given = [*words[1:], "{seed}"] if not words[1:] or is_source(words[-1:]) else words[1:]
        yield Tools(**dict(zip(named, generous, strict=True)), words=given)


def last_words(ran: Execution) -> str:
    """How a run went wrong, with the last line of its complaint."""
    complaint = ran.errors.decode(errors="replace").strip().rpartition("\n")[2]
    return f"{ran.stop}: {shorten(complaint, 300)}" if complaint else str(ran.stop)
