"""A problem whose inputs come from a user's generator, in place of its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from cpsolve.contest.files.generating import FileGenerator
from cpsolve.contest.files.texts import Text
from cpsolve.contest.generating import Family, Judge, Random
from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.tools import Tools
from cpsolve.core.errors import InputError
from cpsolve.core.text import shorten
from cpsolve.core.types import Extent, Instance, Shape
from cpsolve.kit.graphs import possible_firsts

_TRIES = 50  # for an input that shows how it counts
_EXAMPLES = 100  # to learn a text's format from


class OutsideGenerator:
    """Makes inputs by a program. A size is the one number that it is given, if it takes one."""

    alphabet = ""

    def __init__(self, problem: Problem, tools: Tools) -> None:
        self._reader, self._tools, self._own = problem.reader, tools, problem.generator
        self._made: list[Text] = []
        if isinstance(self._own, FileGenerator):
            # The file's `simpler` may write an input in another form than the program reads.
            functions = self._own.functions - {"simpler"}
            self._own = replace(self._own, functions=functions, examples=self._made)
        self._counts_from_1 = False
        own = problem.judge
        sides = own.sides or range(max(own.smallest), max(own.largest) + 1)
        sides = sides if tools.takes_size else [1]
        self.judge = replace(
            own, largest=(sides[-1],), smallest=(sides[0],), sides=sides, square=False
        )

    def shape_for(self, asked: Extent) -> Shape:
        """The size that is asked for, if the generator takes one."""
        if not self._tools.takes_size:
            raise InputError("--max-size needs {size} among the generator's words")
        return (max(asked),)

    def shape_of(self, instance: Instance) -> Shape:
        """Its longest side, or 1 if the generator has only one size."""
        return (max(self._own.shape_of(instance), default=1) if self._tools.takes_size else 1,)

    def describe(self, shape: Shape) -> str:
        """The size in words, if it means anything."""
        return f"size {shape[0]}" if self._tools.takes_size else ""

    def families(self) -> Sequence[Family]:
        """The one family, which is whatever the program makes."""
        return [Family("random", "whatever the generator makes", self._pattern)]

    def make(
        self, family: Family, rng: Random, shape: Shape, density: float | None = None
    ) -> Instance:
        """An instance from the program, which takes no family and no density."""
        return self._pattern(rng, shape)

    def every(self, shape: Shape) -> Iterable[Instance]:
        """Nothing: there is no way to list all that a program can make."""
        return ()

    def smaller(self, instance: Instance, judge: Judge) -> Iterator[Instance]:
        """The problem's own steps, so far as any validator allows them."""
        from numpy.random import RandomState  # late: it is slow to import

        while isinstance(instance, Text) and len(self._made) < _EXAMPLES:
            count = len(self._made)
            self._pattern(RandomState(count), judge.nearest((1 + count % 10,)))
        steps = chain(self._own.smaller(instance, self._own.judge), self._own.plainer(instance))
        return (own for own in steps if self._may_send(self._reader.write([own])))

    def _may_send(self, text: str) -> bool:
        return not (self._is_ambiguous(text) or self._tools.objection(text))

    def _is_ambiguous(self, text: str) -> bool:
        """Whether it is a graph that we might count from 1, and the program from 0."""
        firsts = possible_firsts(text)
        self._counts_from_1 |= firsts == {1}
        return len(firsts) > 1 and not self._counts_from_1

    def plainer(self, instance: Instance) -> Iterator[Instance]:
        """Nothing: every step comes through `smaller`."""
        return iter(())

    def _pattern(self, rng: Random, shape: Shape) -> Instance:
        for _ in range(_TRIES):
            if not self._is_ambiguous(
                text := self._tools.generate(int(rng.randint(2**31)), shape[0])
            ):
                break
        try:
            instances = self._reader.read(text.encode()).boards
        except InputError as error:
            shown = shorten(text.rstrip(), 2000)
            raise InputError(f"the generator made a bad input: {error}. It was:\n{shown}") from None
        made = instances[rng.randint(len(instances))]
        if isinstance(made, Text):
            self._made.append(made._replace(made_at=shape[0] if self._tools.takes_size else None))
            return self._made[-1]
        return made
