"""The inputs of a problem file: texts, which only its own functions understand."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from cpsolve.core.errors import InputError, ProblemFileError
from cpsolve.core.generating import Family, Judge, Random
from cpsolve.core.reader import Reading
from cpsolve.core.text import decode, plural, shorten
from cpsolve.core.types import Extent, Shape
from cpsolve.problems.files.cleaning import Cleaned, cleaned
from cpsolve.problems.files.code import Code

_MOST_SIMPLER = 5000
_FIRST_BATCH = 16  # of simpler inputs; the first few are often all that is needed


class Text(NamedTuple):
    """One input of a problem file, not yet parsed."""

    text: str
    made_at: int | None = None  # the size that `generate` was given

    @property
    def size(self) -> int:
        """The number of characters, by which shrinking tells the smaller of two inputs."""
        return len(self.text)


def parse(code: Code, instance: Text) -> Any:
    """What the file's `parse` makes of an input. Its `ValueError` becomes an `InputError`."""
    try:
        with code.calling("parse", ValueError) as function:
            return function(instance.text)
    except ProblemFileError as error:
        raise ProblemFileError(f"{error}; for bad input, `parse` should raise ValueError") from None
    except ValueError as error:
        raise InputError(shorten(str(error), 500) or "`parse` refuses this input") from None


parsed = lru_cache(maxsize=4)(parse)


@dataclass(frozen=True)
class FileReader:
    """Reads inputs by the file's `parse`."""

    code: Code
    example_text: str | None
    example_size: int  # to generate one at, if the file has no EXAMPLE
    are_boards = False

    def example(self) -> Text:
        """The file's EXAMPLE, or else a small generated input."""
        if self.example_text:
            return self.of_python(self.example_text)
        return _generated(self.code, 1, self.example_size)

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """The one input in these bytes, once `parse` has accepted it."""
        return self.code.in_worker("parse", _read, self.code, decode(data))

    def write(self, instances: Sequence[Text]) -> str:
        """The inputs' texts, one after another."""
        return "".join(instance.text for instance in instances)

    def of_python(self, value: Any) -> Text:
        """The input that a caller gave as a string, once `parse` has accepted it."""
        if isinstance(value, Text):
            return value
        if not isinstance(value, str):
            raise InputError("the input of a problem file is its text, as the judge would send it")
        text: Text = self.code.in_worker("parse", _read, self.code, value).boards[0]
        return text

    def to_python(self, instance: Text) -> str:
        """The input as a string."""
        return instance.text

    def describe(self, instance: Text) -> str:
        """The size that an input was generated at, or else its number of lines, in words."""
        if instance.made_at is None:
            return plural(instance.text.count("\n"), "line")
        return f"size {instance.made_at}"

    def extent(self, instance: Text) -> Extent:
        """Stored reports give a generated input's size twice, and another's lines and then 0."""
        if instance.made_at is None:
            return instance.text.count("\n"), 0
        return instance.made_at, instance.made_at


@dataclass(frozen=True)
class FileGenerator:
    """Makes and shrinks inputs by the file's `generate` and `simpler`. A size is one number."""

    code: Code
    judge: Judge
    functions: frozenset[str]  # that the file has
    alphabet = ""

    def shape_for(self, asked: Extent) -> Shape:
        """The size that is asked for. Raises `InputError` if nothing can be generated at it."""
        size, other = asked
        if size != other:
            raise InputError("this problem's size is one number")
        if size < self.judge.smallest[0]:
            raise InputError(f"this problem's least size is {self.judge.smallest[0]}")
        return (size,)

    def shape_of(self, instance: Text) -> Shape:
        """The size that the input was generated at, if it was."""
        return () if instance.made_at is None else (instance.made_at,)

    def describe(self, shape: Shape) -> str:
        """The size in words."""
        return f"size {shape[0]}"

    def families(self) -> Sequence[Family]:
        """The one family, which is the file's `generate`. Raises if it has none."""
        if "generate" not in self.functions:
            self.code.in_worker("generate", self.code.need, "generate")  # raises, with advice
        return [Family("random", "whatever the file's `generate` makes", self._pattern)]

    def make(self, family: Family, rng: Random, shape: Shape, density: float | None = None) -> Text:
        """An input from the file's `generate`, which takes no family and no density."""
        return self._pattern(rng, shape)

    def every(self, shape: Shape) -> Iterable[Text]:
        """Nothing: there is no way to list all the texts of a size."""
        return ()

    def smaller(self, instance: Text, judge: Judge) -> Iterator[Text]:
        """Only what is shorter, or earlier in the alphabet, so that shrinking must end."""
        start, stop = 0, _FIRST_BATCH
        while "simpler" in self.functions and start < _MOST_SIMPLER:
            batch = self.code.in_worker("simpler", _simpler, self.code, instance, start, stop)
            for made in batch:
                if (made.size, made.text) < (instance.size, instance.text):
                    yield made
            if len(batch) < stop - start:
                return
            start, stop = stop, min(4 * stop, _MOST_SIMPLER)

    def plainer(self, instance: Text) -> Iterator[Text]:
        """Nothing: all that the file's `simpler` gives comes through `smaller`."""
        return iter(())

    def _pattern(self, rng: Random, shape: Shape) -> Text:
        return _generated(self.code, int(rng.randint(2**31)), int(shape[0]))


def _generated(code: Code, seed: int, size: int) -> Text:
    return code.in_worker("generate", _generate, code, seed, size)


def _read(code: Code, text: str) -> Reading:
    """The input in a text. If `parse` refuses it, the cause may be a title that we do not know."""
    as_given = cleaned(text)
    try:
        return _accepted(code, as_given)
    except InputError:
        with suppress(InputError):
            if (untitled := cleaned(text, any_title=True)).skipped > as_given.skipped:
                return _accepted(code, untitled)
        raise


def _accepted(code: Code, given: Cleaned) -> Reading:
    try:
        parsed(code, Text(given.text))
    except ProblemFileError:
        raise
    except InputError as error:  # it counts lines from the first that it was given
        cause = re.sub(
            r"^line (\d+)", lambda found: f"line {int(found[1]) + given.skipped}", str(error)
        )
        raise InputError(cause) from None
    return Reading([Text(given.text)], given.notes)


def _generate(code: Code, seed: int, size: int) -> Text:
    code.need("generate")
    with code.calling("generate") as generate:
        text = generate(random.Random(seed), size)
    return _checked(code, "generate", text, size)


def _simpler(code: Code, instance: Text, start: int, stop: int) -> list[Text]:
    with code.calling("simpler") as simpler:
        texts = list(islice(simpler(instance.text) or (), start, stop))
    return [_checked(code, "simpler", text, None) for text in texts]


def _checked(code: Code, name: str, text: Any, size: int | None) -> Text:
    """What the function of this name gave, if it is an input that `parse` takes."""
    if not isinstance(text, str):
        raise code.returned(name, text, "an input's text")
    made = Text(text.removesuffix("\n") + "\n", size)
    try:
        parsed(code, made)
    except InputError as error:
        raise code.returned(name, text, f"an input that `parse` takes ({error})") from None
    return made
