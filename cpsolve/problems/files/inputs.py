"""The inputs of a problem file: texts, which only its own functions understand."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

from cpsolve.core.errors import InputError, ProblemFileError
from cpsolve.core.generating import Family, Judge, Random
from cpsolve.core.reader import Reading
from cpsolve.core.text import decode, plural, shorten
from cpsolve.core.types import Extent, Shape
from cpsolve.kit.numbers import Numbers
from cpsolve.problems.files import cases
from cpsolve.problems.files import draws as draws_of
from cpsolve.problems.files.cleaning import Cleaned, cleaned
from cpsolve.problems.files.code import Code

_MOST_SIMPLER = 5000
_FIRST_BATCH, _LARGEST_BATCH = (
    16,
    1000,
)  # of simpler inputs; the first few are often all that is needed


class Text(NamedTuple):
    """One case of a problem file, not yet parsed."""

    text: str
    made_at: int | None = None  # the size that `generate` was given
    seed: int = 0  # of the `rng` that it was given
    draws: draws_of.Draws = ()  # that the `rng` was to give first

    @property
    def size(self) -> int:
        """The number of characters, by which shrinking tells the smaller of two inputs."""
        return len(self.text)


def parse(code: Code, instance: Text) -> Any:
    """What the file's `parse` or `read` makes of a case. Raises `InputError` if it refuses."""
    with _reading(code) as function:
        if code.reader == "parse":
            return function(instance.text)
        numbers = Numbers(instance.text)
        made = function(numbers)
        numbers.end()
        return made


parsed = lru_cache(maxsize=8)(parse)


@contextmanager
def _reading(code: Code) -> Iterator[Any]:
    """The file's reader. Its `ValueError` becomes an `InputError`."""
    name = code.reader
    try:
        with code.calling(name, ValueError) as function:
            yield function
    except ProblemFileError as error:
        raise ProblemFileError(
            f"{error}; for bad input, `{name}` should raise ValueError"
        ) from None
    except ValueError as error:
        raise InputError(shorten(str(error), 500) or f"`{name}` refuses this input") from None


@dataclass(frozen=True)
class FileReader:
    """Reads inputs by the file's `parse` or `read`."""

    code: Code
    function: str  # which of those two
    framing: cases.Framing
    example_text: str | None
    example_size: int  # to generate one at, if the file has no EXAMPLE
    are_boards = False

    def example(self) -> Text:
        """The first case of the example."""
        return self.examples()[0]

    def examples(self) -> list[Text]:
        """The cases of the file's EXAMPLE, or else a small generated one."""
        if self.example_text:
            return self._cases_or_one(self.example_text)
        return [_generated(self.code, 1, self.example_size)]

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """The cases in these bytes, once the file has accepted them."""
        return self._reading(decode(data), self.framing)

    def write(self, instances: Sequence[Text]) -> str:
        """The input that holds these cases."""
        return cases.framed([instance.text for instance in instances], self.framing)

    def of_python(self, value: Any) -> Text:
        """The one case that a caller gave as a string, once the file has accepted it."""
        if isinstance(value, Text):
            return value
        if not isinstance(value, str):
            raise InputError("the input of a problem file is its text, as the judge would send it")
        first, *others = self._cases_or_one(value)
        if others:
            count = len(others) + 1
            raise InputError(f"this input has {count:,} cases, and a Python call takes just one")
        return first

    def to_python(self, instance: Text) -> str:
        """The input that holds just this case."""
        return self.write([instance])

    def _cases_or_one(self, text: str) -> list[Text]:
        """In code, people also write one case without its frame."""
        try:
            return self._reading(text, self.framing).boards
        except InputError:
            with suppress(InputError):
                if self.framing != "one":
                    return self._reading(text, "one").boards
            raise

    def _reading(self, text: str, framing: cases.Framing) -> Reading:
        return self.code.in_worker(self.function, _read, self.code, text, framing)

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
        if "simpler" in self.functions:
            name, batch_of = "simpler", partial(_simpler, self.code, instance)
        else:
            name, batch_of = "generate", partial(_redrawn, self.code, instance, judge.sides)
        start, stop = 0, _FIRST_BATCH
        while start < _MOST_SIMPLER:
            batch = self.code.in_worker(name, batch_of, start, stop)
            for made in filter(None, batch):
                if (made.size, made.text) < (instance.size, instance.text):
                    yield made
            if len(batch) < stop - start:
                return
            start, stop = stop, stop + min(3 * stop, _LARGEST_BATCH)

    def plainer(self, instance: Text) -> Iterator[Text]:
        """Nothing: every step comes through `smaller`."""
        return iter(())

    def _pattern(self, rng: Random, shape: Shape) -> Text:
        return _generated(self.code, int(rng.randint(2**31)), int(shape[0]))


def _generated(code: Code, seed: int, size: int) -> Text:
    return code.in_worker("generate", _generate, code, seed, size)


def _read(code: Code, text: str, framing: cases.Framing) -> Reading:
    """The input in a text. If `parse` refuses it, the cause may be a title that we do not know."""
    as_given = cleaned(text)
    try:
        return _accepted(code, as_given, framing)
    except InputError:
        with suppress(InputError):
            if (untitled := cleaned(text, any_title=True)).skipped > as_given.skipped:
                return _accepted(code, untitled, framing)
        raise


def _accepted(code: Code, given: Cleaned, framing: cases.Framing) -> Reading:
    texts = [given.text]
    try:
        if framing == "one":
            parsed(code, Text(given.text))
        else:
            with _reading(code) as read:
                texts = cases.split(given.text, framing, read)
    except ProblemFileError:
        raise
    except InputError as error:  # it counts lines from the first that it was given
        cause = re.sub(
            r"^line (\d+)", lambda found: f"line {int(found[1]) + given.skipped}", str(error)
        )
        raise InputError(cause) from None
    return Reading(list(map(Text, texts)), given.notes)


def _generate(code: Code, seed: int, size: int) -> Text:
    code.need("generate")
    with code.calling("generate") as generate:
        text = generate(random.Random(seed), size)
    return _checked(code, "generate", text, size)._replace(seed=seed)


def _redrawn(
    code: Code, instance: Text, sizes: Sequence[int], start: int, stop: int
) -> list[Text | None]:
    """What `generate` makes of fewer and smaller draws than made this instance, if it made it."""

    def replayed(size: int, draws: draws_of.Draws) -> Text | None:
        rng = draws_of.Replay(instance.seed, draws)
        try:
            with code.calling("generate") as generate:
                text = generate(rng, size)
            return _checked(code, "generate", text, size)._replace(
                seed=instance.seed, draws=rng.draws
            )
        except ProblemFileError:  # it need not cope with draws that chance would hardly give
            return None

    if instance.made_at is None or (again := replayed(instance.made_at, instance.draws)) is None:
        return []
    others = draws_of.smaller(instance.made_at, again.draws, sizes)
    return [replayed(size, draws) for size, draws in islice(others, start, stop)]


def _simpler(code: Code, instance: Text, start: int, stop: int) -> list[Text | None]:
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
        raise code.returned(name, text, f"an input that `{code.reader}` takes ({error})") from None
    return made
