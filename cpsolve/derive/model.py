"""A CP-SAT model with its choices: the hub from which every general method starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ortools.sat.python import cp_model

from cpsolve.core.errors import CpsolveError, ModelError
from cpsolve.core.linear import Linear
from cpsolve.core.question import Question
from cpsolve.core.system import Sum, System, Values, single, total
from cpsolve.core.types import Chosen, Key
from cpsolve.derive import evaluate
from cpsolve.derive.linear import linear_form
from cpsolve.engines import proto


@dataclass(frozen=True, eq=False)
class Model:
    cp: cp_model.CpModel
    choices: Mapping[Any, Any] | None  # each worth 0 or 1; a bare model has none
    # What each family of variables or constraints is for, and under "solution" the way back.
    reasons: Mapping[str, str] = field(default_factory=dict)
    over: Mapping[Key, Sum] | None = None  # what tells a bare model's solutions apart, if not all
    notes: tuple[str, ...] = ()  # for its author

    @property
    def size(self) -> dict[str, int]:
        return {
            "variables": len(self.cp.proto.variables),
            "constraints": len(self.cp.proto.constraints),
        }

    @cached_property
    def system(self) -> System:
        return proto.read(self.cp)

    @cached_property
    def linear(self) -> Linear:
        return linear_form(self.system)

    @cached_property
    def outputs(self) -> Mapping[Key, Sum]:
        """What tells one solution from another."""
        if self.choices is not None:
            pairs = self.choices.items()
            return {key: it if isinstance(it, Sum) else proto.as_sum(it) for key, it in pairs}
        if self.over is not None:
            return self.over
        return {index: single(index) for index in range(self.size["variables"])}

    def chosen(self, values: Values) -> Chosen:
        worth = {key: output.value(values) for key, output in self.outputs.items()}
        for key, value in worth.items():
            if value not in (0, 1):
                raise ModelError(f"the choice {key!r} can be {value}, but a choice is worth 0 or 1")
        return frozenset(key for key, value in worth.items() if value)

    def check(self, values: Values, engine: str) -> None:
        """An engine's assignment that breaks the model is the engine's fault, and so ours."""
        if broken := evaluate.violation(self.system, values):
            raise CpsolveError(f"the assignment from {engine} is not one of the model: {broken}")

    def requiring(self, expression: Sum, value: int, name: str) -> "Model":
        cp = self.cp.clone()
        cp.add(proto.expression(cp, expression) == value).with_name(name)
        return replace(self, cp=cp)

    def asked(self, question: Question) -> "Model":
        """The model with whatever the question adds to it."""
        if question.pieces is None:
            return self
        pieces = min(question.pieces, len(self.outputs) + 1)
        return self.requiring(total(self.outputs.values()), pieces, "pieces")
