"""Everything that the commands need to know about a problem."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, runtime_checkable

from cpsolve.core.answers import Stated
from cpsolve.core.errors import InputError
from cpsolve.core.exact import Number
from cpsolve.core.generating import Generator, Judge, Mistake
from cpsolve.core.method import Method
from cpsolve.core.model import Model, ModelLoader
from cpsolve.core.model_data import Values
from cpsolve.core.picture import Link, Picture
from cpsolve.core.question import Question
from cpsolve.core.reader import Reader
from cpsolve.core.text import listing, quoted
from cpsolve.core.types import Certificate, Chosen, Instance, Key

if TYPE_CHECKING:
    from cpsolve.core.figure import Figure

Value = TypeVar("Value")
ONLY_ONE_INPUT = "this needs a problem with many inputs, and a bare model is only one"


class Rules(Protocol):
    """What is valid and what it is worth, with no solver in reach. Refusals are `RuleError`."""

    @property
    def impossible(self) -> str:
        """What the judge expects when nothing is valid."""

    @property
    def always_solvable(self) -> bool:
        """Whether every instance has a valid solution, so that `impossible` is never right."""

    @property
    def glyphs(self) -> str:
        """The characters of a drawn solution."""

    def score(self, instance: Instance, solution: Any) -> Number:
        """What a solution is worth. Raises `RuleError` if it is not valid."""

    def scoring_many(self, work: Callable[[], Value]) -> Value:
        """The value of work that calls `score` many times, done wherever that is quickest."""

    def bound(self, instance: Instance, certificate: Certificate) -> Number | None:
        """The score that the certificate shows nothing beats, or None if nothing is valid."""

    def way_back(self, instance: Instance, model: Model, values: Values) -> Any:
        """The solution that these values of the model's variables stand for."""

    def pieces(self, instance: Instance, solution: Any) -> int:
        """The sum of a solution's decisions: if those are choices, how many are true."""

    def projection(self, instance: Instance, solution: Any) -> Hashable | None:
        """What two `candidates` share if they count as one solution, or None if no two do."""

    def candidates(
        self, instance: Instance, keys: Callable[[], Sequence[Key]], most: int
    ) -> Iterator[Any]:
        """Solutions that include every valid one, or a `ReachError` if there are too many.

        `keys` gives those of a model, for rules that do not know their own.
        """

    def draw(self, instance: Instance, solution: Any) -> list[Any]:
        """The solution as users see it and as JSON holds it, such as the rows of a board."""

    def read(self, instance: Instance, drawing: Sequence[Any]) -> Any:
        """The inverse of `draw`."""

    def output(self, instance: Instance, value: Number, solution: Any) -> str:
        """What `solve` prints for a best solution with this score."""

    def read_value(self, word: str) -> Number:
        """The score that a word of an output stands for. Raises `OutputError` if it is none."""

    def values(self, instance: Instance, solution: Any) -> dict[str, int] | None:
        """The solution as the values of named variables, if that is what it is."""

    def picture(
        self, instance: Instance, solution: Any, certificate: Certificate | None
    ) -> Picture:
        """Any solution can be pictured, valid or not, and None gives the instance alone."""

    def stored(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The certificate as JSON holds it."""


@runtime_checkable
class ChoiceRules(Rules, Protocol):
    """Rules whose solutions are sets of choices, which anyone's model can name by their keys."""

    @property
    def integers(self) -> bool:
        """Whether a choice is worth any integer. A solution then holds each key with its value."""

    def score(self, instance: Instance, solution: Any) -> int:
        """What a solution is worth, which here is always whole."""

    def solution(self, instance: Instance, chosen: Chosen) -> Any:
        """The solution in which exactly these choices are true."""

    def chosen(self, solution: Any) -> Chosen:
        """The choices that are true in a solution: the inverse of `solution`."""

    def key(self, instance: Instance, key: Any) -> Key:
        """A key of a user's choices, in its plain form."""

    def for_model(self, instance: Instance) -> Any:
        """What a user's model is given."""


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """A problem, which is the same whatever is asked of it. A `Task` says what is."""

    name: str
    statement: str
    reader: Reader
    rules: Rules
    models: Sequence[ModelLoader]  # the first is the one to start from
    methods: Sequence[Method]  # that find the best solution; those that count follow from a model
    question: Question = Question()  # that its judge asks
    generator: Generator | None = None
    preferred: Sequence[str | Method] = ("flow",)  # to try in turn when no method is named
    reference_methods: Sequence[Method] = ()  # in place of those, for an answer to judge others by
    # Solves small inputs from the rules alone, to check a model that we do not trust.
    oracle: Callable[[Question], Method] | None = None
    counter: Callable[[Question], Method] | None = None  # if it has a better one than is derived
    mistakes: Callable[[], Sequence[Mistake]] = tuple
    structure: Callable[[Instance], Link] | None = None  # which models it allows, if that varies
    aliases: Sequence[str] = ()
    definition: str = ""  # a digest that tells it from another problem of the same name
    statement_asks_count: bool = False  # or else it asks for the best solution
    details: str = ""  # what its statement goes on to say, such as how an input is written
    # If it can draw an instance: from that and a model's keys to a figure with their places.
    illustrate: Callable[[Instance, Sequence[Key]], "Figure"] | None = None
    # If its judge's output is more than a number: from an instance, a value, a solution and the
    # number of the case to that case's output; and from an output to what it says of each instance.
    write_answer: Callable[[Instance, Number | None, Any, int], str] | None = None
    read_answers: Callable[[str, Sequence[Instance]], list[Stated]] | None = None
    # By how much an instance's answer may be off, if its costs had to be rounded.
    tolerance: Callable[[Instance], Number] | None = None

    def __repr__(self) -> str:
        return f"<Problem {self.name}>"

    def method(self, name: str) -> Method:
        """The one of its own methods that has this name."""
        for method in self.methods:
            if method.name == name:
                return method
        known = listing(method.name for method in self.methods)
        raise InputError(f"{self.name} has no method {quoted(str(name))}; it has {known}")

    def known_mistakes(self) -> Sequence[Mistake]:
        """The catalogued wrong solvers of its judge's question. All of them seek an optimum."""
        return () if self.question.counts else self.mistakes()

    def size(self, instance: Instance) -> str:
        """How large an instance is, in words."""
        return self.reader.describe(instance)

    @property
    def noun(self) -> str:
        """What one of the instances in an input is called."""
        return "board" if self.reader.are_boards else "case"

    @property
    def is_of_models(self) -> bool:
        """Whether its instances are bare models, which nothing generates and no judge sends."""
        return self.generator is None

    def require_generator(self) -> Generator:
        """Its generator. Raises `InputError` if it has none."""
        if self.generator is None:
            raise InputError(ONLY_ONE_INPUT)
        return self.generator

    @cached_property
    def choice_rules(self) -> ChoiceRules | None:
        """Its rules, if their solutions are sets of choices. Finding that out is slow."""
        return self.rules if isinstance(self.rules, ChoiceRules) else None

    def require_choices(self) -> ChoiceRules:
        """Its rules, if a user's model can be held to them. Raises `InputError` if not."""
        if self.choice_rules is None:
            raise InputError("a bare model is its own rules, so it takes no other model")
        return self.choice_rules

    @property
    def judge(self) -> Judge:
        """What its judge sends, and how long that waits. Raises `InputError` if it has none."""
        return self.require_generator().judge
