"""What the words of every scheme share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from cpsolve.core.exact import ratio
from cpsolve.core.legend import Field, Passage, bit_fields
from cpsolve.core.text import decimal, shorten
from cpsolve.derive.dp.legend.recurrences import Algebra
from cpsolve.derive.dp.legend.vocabulary import few
from cpsolve.derive.dp.schemes.columns import FAR
from cpsolve.derive.dp.schemes.scheme import Scheme, bits_of
from cpsolve.derive.legend import Links
from cpsolve.models import wording
from cpsolve.models.data import ENDLESS, Constraint, ModelData
from cpsolve.models.model import Model

FULL = "dp[the mask with every bit set]"
_MOST_FORMULAS, _LONGEST_FORMULA = 5, 200

Told = TypeVar("Told", bound=Scheme)


@dataclass(frozen=True)
class Words(Generic[Told]):
    """For one scheme. If it `cuts`, long lists lose their middle."""

    scheme: Told
    model: Model
    algebra: Algebra
    cuts: bool = True

    dealt_with = "placed"  # what an item is once its bit is set

    @property
    def data(self) -> ModelData:
        """The model's variables and constraints."""
        return self.model.data

    @cached_property
    def links(self) -> Links:
        """The choices that the model's variables are about."""
        return Links(self.model)

    @cached_property
    def keys(self) -> list[list[Any]]:
        """The choices that each item is about."""
        direct = self.links.direct
        return [
            list(dict.fromkeys(key for variable in own for key in direct.get(variable, ())))
            for own in self.scheme.about
        ]

    def pattern(self) -> str:
        """The classic that it is."""
        raise NotImplementedError

    def growth(self) -> str:
        """How its work grows."""
        raise NotImplementedError

    def passages(self) -> Iterator[Passage]:
        """Its steps, its state, its transition and its recurrence."""
        raise NotImplementedError

    def title(self, step: int) -> str:
        """What a step decides."""
        raise NotImplementedError

    def move(self, step: int, choice: int) -> str:
        """What one of its choices does."""
        raise NotImplementedError

    def beside(self, step: int, key: int, resource: int, value: int) -> Iterator[Field]:
        """What a state after that step holds beside its mask of items."""
        raise NotImplementedError

    def state(self, step: int, key: int, resource: int, value: int) -> tuple[str, list[Field]]:
        """All that it says, in a sentence and field by field."""
        if step + 1 == self.scheme.steps:
            return "done", []
        names = self.scheme.names if self.scheme.kept(step) else ()
        meanings = (f"{name} is {self.dealt_with}" for name in names)
        bits = bit_fields(key, zip(meanings, self.keys, strict=False))
        others = list(self.beside(step, key, resource, value))
        said = [f"{self.dealt_with}: {self._members(key & (1 << len(names)) - 1)}"] if names else []
        return "; ".join([*said, *(own.meaning for own in others)]) or "done", [*bits, *others]

    def shown(self, step: int, value: int) -> int:
        """A state's value, as the model's author would have it."""
        return self.data.sense * (self.scheme.base + value)

    def _few(self, things: Iterable[object], most: int = 8) -> str:
        names = list(map(str, things))
        return few(names, most if self.cuts else len(names))

    def _items(self) -> str:
        names = self.scheme.names
        return f"there are n = {len(names)} items, with a bit each: {self._few(names)}"

    def _members(self, mask: int) -> str:
        return few([self.scheme.names[item] for item in bits_of(mask)], 12) or "none"

    def _amount(self, gain: int) -> str:
        """A gain, in the objective's own sign and units."""
        return decimal(ratio(self.data.sense * int(gain), self.data.denominator))

    def _relaxed(
        self, target: str, source: str, choice: str, is_bottleneck: bool
    ) -> tuple[str, str]:
        """The first entry, and the line that carries one entry into another."""
        algebra = self.algebra
        if not is_bottleneck:
            return algebra.start, algebra.relaxed(target, source, choice)
        worst, start = ("max", "−∞") if algebra.how == "min" else ("min", "∞")
        brought = f"{worst}({source}, {algebra.gain}({choice}))"
        return start, f"{target} = {algebra.how}({target}, {brought})"

    def _formulas(self, constraints: Sequence[Constraint], indent: str = "    ") -> list[str]:
        lines = list(dict.fromkeys(map(self._formula, constraints)))
        if self.cuts and len(lines) > _MOST_FORMULAS:
            lines[_MOST_FORMULAS - 1 :] = [f"… and {len(lines) - _MOST_FORMULAS + 1:,} more"]
        return [indent + line for line in lines if line]

    def _formula(self, own: Constraint) -> str:
        """One that is on a scheme's own variables goes by its name or its line."""
        if max(own.variables, default=0) >= len(self.data.domains):
            return own.name or (f"{own.origin}: {own.origin.text}" if own.origin else "")
        if own.kind == "linear":
            ends = [(a if a > -FAR else -ENDLESS, b if b < FAR else ENDLESS) for a, b in own.domain]
            own = own._replace(data=tuple(ends))
        if self.cuts:
            return shorten(wording.constraint(self.data, own), _LONGEST_FORMULA)
        return wording.constraint(self.data, own, None)
