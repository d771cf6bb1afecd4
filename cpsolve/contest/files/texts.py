"""A case of a problem file: a text, which only the file's own reader understands."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from cpsolve.contest.files import draws as draws_of
from cpsolve.contest.files.code import ILLUSTRATE, Code
from cpsolve.core.errors import InputError, ProblemFileError
from cpsolve.core.figure import Figure
from cpsolve.core.text import shorten
from cpsolve.core.types import Key
from cpsolve.kit.numbers import Numbers


class Text(NamedTuple):
    """One case of a problem file, not yet parsed."""

    text: str
    made_at: int | None = None  # the size that `generate` was given
    seed: int | None = None  # of the `rng` that it was given
    draws: draws_of.Draws = ()  # that the `rng` was to give first
    is_guessed: bool = False  # we made it by what we guess of its format, so it may be illegal

    @property
    def size(self) -> int:
        """The number of characters, by which shrinking tells the smaller of two inputs."""
        return len(self.text)


def parse(code: Code, instance: Text) -> Any:
    """What the file's `parse` or `read` makes of a case. Raises `InputError` if it refuses."""
    with reading(code) as function:
        if code.reader == "parse":
            return function(instance.text)
        numbers = Numbers(instance.text)
        made = function(numbers)
        numbers.end()
        return made


parsed = lru_cache(maxsize=8)(parse)


def illustrated(code: Code, instance: Text, keys: Sequence[Key]) -> Figure:
    """What the file's `illustrate` makes of a case, with the places of these keys."""
    given = parse(code, instance)
    with code.calling(ILLUSTRATE) as illustrate:
        if isinstance(figure := illustrate(given), Figure):
            return figure.covering(keys)
    raise code.returned(ILLUSTRATE, figure, "a grid_figure, a matrix_figure or a graph_figure")


@contextmanager
def reading(code: Code) -> Iterator[Any]:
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
