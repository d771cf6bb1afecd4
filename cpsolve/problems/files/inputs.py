"""The inputs of a problem file: texts, which only its own functions understand."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from cpsolve.core.errors import InputError, ProblemFileError
from cpsolve.core.inputs import Reading
from cpsolve.core.testing import Family, Judge, Random
from cpsolve.core.text import decode, normalise, shorten
from cpsolve.core.types import Shape
from cpsolve.problems.files.code import Code

_TITLE = r"(?:[#*\[ ]*(?:(?:sample|example) )?(?:input|예제 입력)[ #\d]*[:*\] ]*\n\s*+)?"
_WRAPPED = re.compile(rf"\s*+{_TITLE}(?:(```+|~~~+)[\w-]* *\n\s*?)?", re.IGNORECASE)
_MOST_SIMPLER = 5000


class Text(NamedTuple):
    text: str
    made_at: int | None = None  # the size that `generate` was given

    @property
    def shape(self) -> Shape:
        """A size stands for a square; an input from elsewhere has only its lines."""
        return (self.text.count("\n"), 0) if self.made_at is None else (self.made_at,) * 2

    @property
    def size(self) -> int:
        return len(self.text)


def parse(code: Code, instance: Text) -> Any:
    try:
        with code.calling("parse", ValueError) as function:
            return function(instance.text)
    except ProblemFileError as error:
        raise ProblemFileError(f"{error}; for bad input, `parse` should raise ValueError") from None
    except ValueError as error:
        raise InputError(shorten(str(error), 500) or "`parse` refuses this input") from None


parsed = lru_cache(maxsize=4)(parse)


@dataclass(frozen=True)
class FileInputs:
    code: Code
    judge: Judge
    alphabet: str = ""

    def example(self) -> Text:
        if text := self.code.get("EXAMPLE"):
            return self.of_python(text)
        return self._generated(random.Random(1), self.judge.nearest((4, 4))[0])

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        return Reading([self.of_python(decode(data))], [])

    def write(self, instances: Sequence[Text]) -> str:
        return "".join(it.text for it in instances)

    def of_python(self, value: Any) -> Text:
        if isinstance(value, Text):
            return value
        if not isinstance(value, str):
            raise InputError("the input of a problem file is its text, as the judge would send it")
        text, skipped = _cleaned(value)
        try:
            parsed(self.code, Text(text))
        except ProblemFileError:
            raise
        except InputError as error:  # it counts lines from the first that it was given
            cause = re.sub(r"^line (\d+)", lambda it: f"line {int(it[1]) + skipped}", str(error))
            raise InputError(cause) from None
        return Text(text)

    def to_python(self, instance: Text) -> str:
        return instance.text

    def describe(self, shape: Shape) -> str:
        return (
            f"size {shape[0]}"
            if shape[0] == shape[1]
            else f"{shape[0]:,} line{'s' * (shape[0] != 1)}"
        )

    def past_limit(self, shape: Shape) -> str | None:
        if shape[0] != shape[1]:
            return "this problem's size is one number"
        least = self.judge.smallest[0]
        return f"this problem's least size is {least}" if shape[0] < least else None

    def families(self) -> Sequence[Family]:
        self.code.need("generate")
        return [Family("random", "whatever the file's `generate` makes", self._pattern)]

    def make(self, family: Family, rng: Random, shape: Shape, density: float | None = None) -> Text:
        return self._pattern(rng, shape)

    def every(self, shape: Shape) -> Iterable[Text]:
        return ()

    def smaller(self, instance: Text, judge: Judge) -> Iterator[Text]:
        """Only what is shorter, or earlier in the alphabet, so that shrinking must end."""
        if self.code.get("simpler") is None:
            return
        with self.code.calling("simpler") as simpler:
            texts = iter(simpler(instance.text) or ())
        for _ in range(_MOST_SIMPLER):
            with self.code.calling("simpler"):
                more = list(islice(texts, 1))
            if not more:
                return
            made = self._checked("simpler", more[0], None)
            if (made.size, made.text) < (instance.size, instance.text):
                yield made

    def plainer(self, instance: Text) -> Iterator[Text]:
        return iter(())

    def _pattern(self, rng: Random, shape: Shape) -> Text:
        return self._generated(random.Random(int(rng.randint(2**31))), int(shape[0]))

    def _generated(self, rng: random.Random, size: int) -> Text:
        self.code.need("generate")
        with self.code.calling("generate") as generate:
            text = generate(rng, size)
        return self._checked("generate", text, size)

    def _checked(self, name: str, text: Any, size: int | None) -> Text:
        if not isinstance(text, str):
            raise self.code.returned(name, text, "an input's text")
        made = Text(text.removesuffix("\n") + "\n", size)
        try:
            parsed(self.code, made)
        except InputError as error:
            raise self.code.returned(name, text, f"an input that `parse` takes ({error})") from None
        return made


def _cleaned(text: str) -> tuple[str, int]:
    """The text less a title, a code fence and trailing blanks; and the lines that went before."""
    text = normalise(text)
    wrapping = _WRAPPED.match(text)
    assert wrapping is not None
    start, end = text.rfind("\n", 0, wrapping.end()) + 1, len(text)
    skipped = text.count("\n", 0, start)
    if fence := wrapping[1]:
        if not text.rstrip().endswith(fence[:3]) or len(text.rstrip()) <= start:
            raise InputError(f"line {skipped}: this code fence is not closed at the end")
        end = len(text.rstrip().rstrip(fence[0]))
    return re.sub(r"(?<![ \t])[ \t]++\n", "\n", text[start:end].rstrip() + "\n"), skipped
