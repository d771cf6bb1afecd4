"""A model: the one value from which every general method starts."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from cpsolve.core.errors import CpsolveError, ModelError
from cpsolve.core.question import Question
from cpsolve.core.types import Chosen, Instance, Key
from cpsolve.models import evaluate
from cpsolve.models.data import Constraint, Domain, ModelData, Sum, Values, total
from cpsolve.models.linear import Linear
from cpsolve.models.linearise import linear_form


class PackedText(NamedTuple):
    """A `CpModel` that can be pickled. Its text is many times its size, and so is packed."""

    packed: bytes

    @classmethod
    def of(cls, text: str) -> Self:
        """This text, packed."""
        return cls(zlib.compress(text.encode(), level=1))

    @property
    def text(self) -> str:
        """The text again."""
        return zlib.decompress(self.packed).decode()


@dataclass(frozen=True, eq=False)
class Model:
    """Variables and constraints as plain data, with the decisions that make up a solution.

    `solvers.proto.model_of` makes one from a `CpModel`, and `cp_of` builds the `CpModel` of any.
    """

    data: ModelData
    # Two assignments are one solution if these agree. Every other variable is auxiliary.
    decisions: Mapping[Any, Sum]  # by key
    # What each family of variables or constraints is for, and under "solution" the way back.
    reasons: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # for its author
    # A bare model is its own rules, and its decisions are any integers. A problem's are choices.
    is_bare: bool = False
    integers: bool = False  # a problem's are any integers after all
    # The `CpModel` that it was read from, with its hints and strategies, or that as `PackedText`.
    original: Any = None
    added: tuple[Constraint, ...] = ()  # to that one, by `extended`
    parameters: Mapping[str, Any] = field(default_factory=dict)  # that its author gave to CP-SAT

    def __getstate__(self) -> dict[str, Any]:
        """The linear form stays behind: a method that needs it is timed as it builds it."""
        return {name: value for name, value in vars(self).items() if name != "linear"}

    @property
    def size(self) -> dict[str, int]:
        """How many variables and constraints it has."""
        constraints = len(self.data.constraints) - self.data.implicit
        return {"variables": len(self.data.domains), "constraints": constraints}

    @cached_property
    def linear(self) -> Linear:
        """Its linear form. Raises `ReachError` if it has none."""
        return linear_form(self.data)

    def chosen(self, values: Values) -> Chosen:
        """The keys of the decisions that are 1, or with `integers`, each key with its value.

        Raises `ModelError` if a decision that is to be 0 or 1 is not.
        """
        worth = {key: decision.value(values) for key, decision in self.decisions.items()}
        if self.integers:
            return frozenset(worth.items())
        for key, value in worth.items():
            if value not in (0, 1):
                raise ModelError(f"the choice {key!r} can be {value}, but a choice is worth 0 or 1")
        return frozenset(key for key, value in worth.items() if value)

    def worth_in(self, chosen: Chosen) -> dict[Key, int]:
        """The inverse of `chosen`: what each decision is worth. Those that it leaves out are 0."""
        pairs: Any = chosen
        return dict(pairs) if self.integers else dict.fromkeys(chosen, 1)

    def check(self, values: Values, engine: str) -> None:
        """Raise if an engine's assignment breaks the model: that is its fault, and so ours."""
        if broken := evaluate.violation(self.data, values):
            raise CpsolveError(f"the assignment from {engine} is not one of the model: {broken}")

    def check_all(self, batch: Sequence[Values], engine: str) -> None:
        """As `check` for each, but quicker."""
        for values in () if evaluate.all_valid(self.data, batch) else batch:
            self.check(values, engine)

    def requiring(self, expression: Sum, domain: Domain, name: str) -> Self:
        """The model with one more constraint: that the expression lies in this domain."""
        shifted = tuple(
            (low - expression.constant, high - expression.constant) for low, high in domain
        )
        return self.extended(
            (), [Constraint("linear", [Sum(expression.terms)], shifted, name=name)]
        )

    def extended(self, domains: Sequence[Domain], new: Sequence[Constraint]) -> Self:
        """The model with more variables, which have no names, and more constraints."""
        data, place = self.data, self.size["constraints"]  # where the `CpModel` will have them
        data = data._replace(
            names=[*data.names, *[""] * len(domains)],
            domains=[*data.domains, *domains],
            constraints=[*data.constraints[:place], *new, *data.constraints[place:]],
        )
        return replace(self, data=data, added=(*self.added, *new))

    def asked(self, question: Question) -> Self:
        """The model with whatever the question adds to it."""
        if question.pieces is None:
            return self
        placed = total(self.decisions.values())
        too_many = placed.span(self.data.domains)[1] + 1  # any more might not fit 64 bits
        pieces = min(question.pieces, too_many)
        return self.requiring(placed, ((pieces, pieces),), "pieces")


def with_unique_names(data: ModelData, decisions: Mapping[Key, Sum]) -> ModelData:
    """Variables with no name, or the same one, are told apart by their decision or their index."""
    uses = Counter(data.names)
    if len(uses) == len(data.names) and "" not in uses:
        return data
    keys = {choice.terms[0][1]: key for key, choice in decisions.items() if len(choice.terms) == 1}

    def name(index: int, given: str) -> str:
        if given and uses[given] == 1:
            return given
        if index in keys:
            return f"{given or 'x'}[{str(keys[index]).strip('()').replace(' ', '')}]"
        return f"{given}#{index}" if given else ""

    return data._replace(names=[name(index, given) for index, given in enumerate(data.names)])


MakeModel = Callable[[Instance], Model]
