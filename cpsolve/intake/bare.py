"""A model that is its own rules, with what is known of where it came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from cpsolve.core import families
from cpsolve.core.model import Model, with_unique_names
from cpsolve.core.model_data import ModelData, Origin, Sum, single
from cpsolve.core.types import Key


class Remarks(NamedTuple):
    """What a script or a file says of its model, and a `CpModel` has no place for."""

    title: str = "model"
    auxiliaries: frozenset[int] = frozenset()  # variables that its author never made
    over: Sequence[int] | None = None  # the decisions, unless they are all the author's variables
    origins: Mapping[int, Origin] = {}  # by constraint
    sources: Mapping[str, str] = {}  # the text of each file that an origin names
    notes: tuple[str, ...] = ()  # on how it was read


@dataclass(frozen=True, eq=False)
class Bare:
    """A model as an instance to solve."""

    model: Model
    remarks: Remarks = Remarks()  # noqa: RUF009 (a tuple, which cannot change)

    @classmethod
    def of(
        cls, data: ModelData, remarks: Remarks, original: Callable[[], Any] | None = None
    ) -> Self:
        """The model with the decisions and the origins that the remarks give it."""
        if remarks.origins:
            constraints = list(data.constraints)
            for index, origin in remarks.origins.items():
                if index < len(constraints):  # or else the script has cleared it since
                    constraints[index] = constraints[index]._replace(origin=origin)
            data = data._replace(constraints=constraints)
        over = remarks.over
        if over is None:
            over = [index for index in range(len(data.names)) if index not in remarks.auxiliaries]
        decisions = {index: single(index) for index in over}
        model = Model(with_unique_names(data, {}), decisions, is_bare=True, original=original)
        return cls(model, remarks)

    @property
    def size(self) -> int:
        """A measure of how large the model is, which is never 0."""
        return len(self.model.data.domains) + len(self.model.data.constraints) + 1

    @cached_property
    def named(self) -> list[tuple[int, str]]:
        """The index and the name of each variable that its author made and named."""
        hidden = self.remarks.auxiliaries
        names = enumerate(self.model.data.names)
        return [(index, name) for index, name in names if name and index not in hidden]

    def picked(self, patterns: Sequence[str]) -> dict[Key, Sum]:
        """The variables that these patterns pick by name, as decisions."""
        return {index: single(index) for index in families.matching(patterns, self.named)}

    def deciding(self, decisions: Mapping[Key, Sum]) -> Self:
        """The same model, whose solutions are told apart by these."""
        return replace(self, model=replace(self.model, decisions=decisions))
