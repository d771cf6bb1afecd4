"""The cases that a problem file's `generate` makes, and smaller ones for shrinking."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import cycle, islice
from typing import Any

from cpsolve.contest.files import draws as draws_of
from cpsolve.contest.files.code import Code
from cpsolve.contest.files.texts import Text, parsed
from cpsolve.contest.generating import Family, Judge, Random
from cpsolve.contest.layouts.layout import Header
from cpsolve.contest.layouts.shrinking import MOST_LEARNT, Shrinkable
from cpsolve.core.errors import InputError, ProblemFileError
from cpsolve.core.types import Extent, Shape

_MOST_SIMPLER = 5000
_FIRST_BATCH, _LARGEST_BATCH = 16, 1000  # of simpler inputs; the first few are often enough
_EXAMPLES, _EXAMPLE_SIZES = 300, 20  # to learn the format from, among so many of the least sizes


@dataclass(frozen=True)
class FileGenerator:
    """Makes and shrinks inputs by the file's `generate` and `simpler`. A size is one number."""

    code: Code
    judge: Judge
    functions: frozenset[str]  # that the file has
    is_strict: bool = False  # its reader is known to check every promise of the statement
    examples: Sequence[Text] = ()  # to learn its format from, in place of what `generate` makes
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
        """The size that the input was generated at, or else that its format tells, if either."""
        if instance.made_at is not None:
            return (instance.made_at,)
        if not self._learnt:
            return ()
        shrinkable, counter = self._learnt
        counts = shrinkable.counts(instance.text)
        return (counts[counter],) if counter in counts else ()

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
        """By the file's `simpler`; or else by its format, and by fewer draws for `generate`."""
        if "simpler" in self.functions:
            yield from self._batched("simpler", partial(_simpler, self.code, instance), instance)
            return
        if self._learnt and self._learnt[0].habits.layout.counters:
            texts = self._learnt[0].smaller(instance.text)
            while batch := list(islice(texts, _FIRST_BATCH)):
                legal = self.code.in_worker("read", _accepted, self.code, batch)
                yield from (Text(text, is_guessed=not self.is_strict) for text in legal)
        if instance.seed is not None:
            redrawn = partial(_redrawn, self.code, instance, judge.sides)
            yield from self._batched("generate", redrawn, instance)

    def _batched(
        self, name: str, batch_of: Callable[[int, int], list[Text | None]], instance: Text
    ) -> Iterator[Text]:
        """Only what is shorter, or earlier in the alphabet, so that shrinking must end."""
        start, stop = 0, _FIRST_BATCH
        while start < _MOST_SIMPLER:
            batch = self.code.in_worker(name, batch_of, start, stop)
            for made in filter(None, batch):
                if (made.size, made.text) < (instance.size, instance.text):
                    yield made
            if len(batch) < stop - start:
                return
            start, stop = stop, stop + min(3 * stop, _LARGEST_BATCH)

    @cached_property
    def _learnt(self) -> tuple[Shrinkable, Header | None] | None:
        """The format of its inputs, with the number in them that is their size."""
        examples = self.examples
        if not examples and "generate" in self.functions:
            examples = self.code.in_worker("generate", _examples, self.code, self.judge.sides)
        if not examples:
            return None
        shrinkable = Shrinkable.of([example.text for example in examples])
        sizes = (
            counter
            for counter in shrinkable.habits.layout.counters
            if all(shrinkable.counts(own.text).get(counter) == own.made_at for own in examples)
        )
        return shrinkable, next(sizes, None)

    def plainer(self, instance: Text) -> Iterator[Text]:
        """Nothing: every step comes through `smaller`."""
        return iter(())

    def _pattern(self, rng: Random, shape: Shape) -> Text:
        return generated(self.code, int(rng.randint(2**31)), int(shape[0]))


def generated(code: Code, seed: int, size: int) -> Text:
    """The case that the file's `generate` makes of this seed."""
    return code.in_worker("generate", _generate, code, seed, size)


def _generate(code: Code, seed: int, size: int) -> Text:
    code.need("generate")
    with code.calling("generate") as generate:
        text = generate(random.Random(seed), size)
    return _checked(code, "generate", text, size)._replace(seed=seed)


def _examples(code: Code, sizes: Sequence[int]) -> list[Text]:
    made, room = [], MOST_LEARNT
    for seed, size in zip(range(_EXAMPLES), cycle(sizes[:_EXAMPLE_SIZES])):
        made.append(_generate(code, seed, size))
        if (room := room - made[-1].size) < 0:
            break
    return made


def _accepted(code: Code, texts: Sequence[str]) -> list[str]:
    """Those that the file's reader takes."""
    legal = []
    for text in texts:
        with suppress(InputError):
            parsed(code, Text(text))
            legal.append(text)
    return legal


def _redrawn(
    code: Code, instance: Text, sizes: Sequence[int], start: int, stop: int
) -> list[Text | None]:
    """What `generate` makes of fewer and smaller draws than made this instance, if it made it."""

    def replayed(size: int, draws: draws_of.Draws) -> Text | None:
        rng = draws_of.Replay(instance.seed or 0, draws)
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
