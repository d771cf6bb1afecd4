"""What is valid, what it scores, and how it is shown."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from cpsolve.core.answers import integer
from cpsolve.core.exact import Number
from cpsolve.core.picture import Picture
from cpsolve.core.text import decimal
from cpsolve.core.types import Certificate, Chosen, Instance, Key
from cpsolve.models.data import Values
from cpsolve.models.model import Model

Value = TypeVar("Value")


class Rules(ABC):
    """What is valid and what it is worth, with no solver in reach. Refusals are `RuleError`."""

    impossible: str  # what the judge expects when nothing is valid

    @abstractmethod
    def score(self, instance: Instance, solution: Any) -> Number:
        """What a solution is worth. Raises `RuleError` if it is not valid."""

    def scoring_many(self, work: Callable[[], Value]) -> Value:
        """The value of work that calls `score` many times, done wherever that is quickest."""
        return work()

    @abstractmethod
    def bound(self, instance: Instance, certificate: Certificate) -> Number | None:
        """The score that the certificate shows nothing beats, or None if nothing is valid."""

    @abstractmethod
    def way_back(self, instance: Instance, model: Model, values: Values) -> Any:
        """The solution that these values of the model's variables stand for."""

    @abstractmethod
    def pieces(self, instance: Instance, solution: Any) -> int:
        """The sum of a solution's decisions: if those are choices, how many are true."""

    def projection(self, instance: Instance, solution: Any) -> Hashable | None:
        """What two `candidates` share if they count as one solution, or None if no two do."""
        return None

    @abstractmethod
    def candidates(
        self, instance: Instance, keys: Callable[[], Sequence[Key]], most: int
    ) -> Iterator[Any]:
        """Solutions that include every valid one, or a `ReachError` if there are too many.

        `keys` gives those of a model, for rules that do not know their own.
        """

    @abstractmethod
    def draw(self, instance: Instance, solution: Any) -> list[Any]:
        """The solution as users see it and as JSON holds it, such as the rows of a board."""

    @abstractmethod
    def read(self, instance: Instance, drawing: Sequence[Any]) -> Any:
        """The inverse of `draw`."""

    def output(self, instance: Instance, value: Number, solution: Any) -> str:
        """What `solve` prints for a best solution with this score."""
        return decimal(value)

    def read_value(self, word: str) -> Number:
        """The score that a word of an output stands for. Raises `OutputError` if it is none."""
        return integer(word)

    def values(self, instance: Instance, solution: Any) -> dict[str, int] | None:
        """The solution as the values of named variables, if that is what it is."""
        return None

    @abstractmethod
    def picture(
        self, instance: Instance, solution: Any, certificate: Certificate | None
    ) -> Picture:
        """Any solution can be pictured, valid or not, and None gives the instance alone."""

    def stored(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The certificate as JSON holds it."""
        return certificate


class ChoiceRules(Rules):
    """Rules whose solutions are sets of choices, which anyone's model can name by their keys."""

    always_solvable: bool  # so that `impossible` is never right
    glyphs: str  # the characters of a drawn solution
    integers: bool  # a choice is worth any integer, and a solution has each key's

    @abstractmethod
    def score(self, instance: Instance, solution: Any) -> int:
        """What a solution is worth, which here is always whole."""

    @abstractmethod
    def solution(self, instance: Instance, chosen: Chosen) -> Any:
        """The solution in which exactly these choices are true."""

    @abstractmethod
    def chosen(self, solution: Any) -> Chosen:
        """The choices that are true in a solution: the inverse of `solution`."""

    @abstractmethod
    def key(self, instance: Instance, key: Any) -> Key:
        """A key of a user's choices, in its plain form."""

    @abstractmethod
    def for_model(self, instance: Instance) -> Any:
        """What a user's model is given."""

    def way_back(self, instance: Instance, model: Model, values: Values) -> Any:
        """The solution in which the choices are true that these values make true."""
        return self.solution(instance, model.chosen(values))
