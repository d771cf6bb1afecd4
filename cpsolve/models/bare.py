"""A model that is its own rules, with what is known of where it came from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import NamedTuple, Self

from cpsolve.core.exact import Number, ratio
from cpsolve.core.types import Key
from cpsolve.models import families
from cpsolve.models.data import ModelData, Origin, Sum, single
from cpsolve.models.model import Model, PackedText, with_unique_names

FLOAT_NOISE = Fraction(1, 10**13)  # of a sum, as its author's script would work it out
OBJECTIVE = -1  # its key among the origins of the constraints


class Rounding(NamedTuple):
    """How far rounded costs may move an answer. All but the rate are in units of 1 / `scale`."""

    scale: int
    ideal: int  # the objective if each variable were at its better bound
    fixed_error: Fraction  # that of `ideal`
    spread: Fraction  # the most that the error can differ between two assignments
    slack: Fraction  # the part of that which comes from costs of next to nothing
    rate: Fraction  # the largest relative error of any other cost

    def tolerance(self, value: Number) -> Number:
        """Within how much this optimum of the rounded costs is the true one."""
        # No better solution is further from the ideal than this one, whatever the bounds allow.
        distance = max(value * self.scale - self.ideal, self.ideal - value * self.scale)
        nearby = 3 * (self.slack + self.rate * distance)
        noise = FLOAT_NOISE * max(value, -value) * self.scale
        return ratio(ceil(self.fixed_error + noise + min(self.spread, nearby)) or 1, self.scale)


Labels = Mapping[str, Sequence[str]]  # by the name of a variable: those of its values, from 1
NO_LABELS: Labels = {}
Path = tuple[str | int, ...]  # the pieces of an expression such as x[2][3], with its numbers apart


class ScriptNames(NamedTuple):
    """What a script calls its model and its variables, where it solves."""

    model: str = "model"
    solver: str = ""  # if it has a name
    paths: Mapping[int, Path] = {}  # by variable, for those that can be reached from there
    taken: frozenset[str] = frozenset()  # all the names that are in use
    place: str = ""  # the file and the line
    prelude: tuple[str, ...] = ()  # lines that give those names a meaning, if they have none yet
    has_indices: bool = True  # any other variable can be named by its index
    workers: str = "num_workers"  # as it spells that parameter, since CP-SAT refuses both at once
    solves_again: bool = False  # so that code for one call would reach others too
    # It lists solutions, fixes some variables by their hints, or solves again.
    needs_every_solution: bool = False
    is_minizinc: bool = False  # and no Python

    def fresh(self, name: str) -> str:
        """A name like this one, which the script does not use."""
        return self.fresh(f"{name}_") if name in self.taken else name


class Read(NamedTuple):
    """Variables that a script looks at once it has solved, under one of its names."""

    name: str
    label: str  # the key under which it reports them, if it has one
    variables: tuple[int, ...]
    shape: tuple[int, ...]  # of the table that they make


class Remarks(NamedTuple):
    """What a script or a file says of its model, and a `CpModel` has no place for."""

    title: str = "model"
    auxiliaries: frozenset[int] = frozenset()  # variables that its author never made
    over: Sequence[int] | None = None  # the decisions, unless they are all the author's variables
    origins: Mapping[int, Origin] = {}  # by constraint
    sources: Mapping[str, str] = {}  # the text of each file that an origin names
    notes: tuple[str, ...] = ()  # on how it was read
    inexact: str = ""  # a number of the objective that is no short decimal or simple fraction
    rounding: Rounding | None = None  # once its costs are rounded
    has_weights: bool = False  # its literals have, for a weighted count
    time_limit: float | None = None  # that its script gave to CP-SAT
    parameters: Mapping[str, bool | int | float | str] = {}  # others, that only steer its search
    script_names: ScriptNames = ScriptNames()
    declared: Mapping[int, Origin] = {}  # where each variable was made, if that was noted
    reads: Sequence[Read] = ()  # in the script's order, if that was noted
    duplicates: tuple[str, ...] = ()  # names that its author gave to several variables
    file: str = ""  # that it was read from, if that is all there is to it
    labels: Labels = NO_LABELS
    # Of a file that we exported: each variable's exported name; and if its objective is a cost,
    # the offset, the sign and the denominator by which the first model's objective follows.
    exported: Mapping[int, str] = {}
    answer: tuple[int, int, int] | None = None


@dataclass(frozen=True, eq=False)
class Bare:
    """A model as an instance to solve."""

    model: Model
    remarks: Remarks = Remarks()  # noqa: RUF009 (a tuple, which cannot change)

    @classmethod
    def of(cls, data: ModelData, remarks: Remarks, original: PackedText | None = None) -> Self:
        """The model with the decisions and the origins that the remarks give it."""
        if remarks.origins:
            constraints = list(data.constraints)
            for index, origin in remarks.origins.items():
                if 0 <= index < len(constraints):  # or else the script has cleared it since
                    constraints[index] = constraints[index]._replace(origin=origin)
            data = data._replace(constraints=constraints)
        over = remarks.over
        if over is None:
            over = [index for index in range(len(data.names)) if index not in remarks.auxiliaries]
        decisions = {index: single(index) for index in over}
        model = Model(with_unique_names(data, {}), decisions, is_bare=True, original=original)
        model = replace(model, parameters=remarks.parameters)
        uses = Counter(data.names) if model.data is not data else Counter[str]()
        twice = tuple(name for name, count in uses.items() if name and count > 1)
        return cls(model, remarks._replace(duplicates=twice))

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

    @cached_property
    def places(self) -> dict[str, int]:
        """The index of the variable that has each name."""
        return {name: index for index, name in self.named}

    @cached_property
    def data_to_show(self) -> ModelData:
        """The model, in which a variable with no name goes by the line that declared it."""
        data, made = self.model.data, Counter[str]()
        names = list(data.names)
        for index, origin in sorted(self.remarks.declared.items()):
            if index < len(names) and not names[index]:
                names[index] = f"<{origin}>[{made[str(origin)]}]"
                made[str(origin)] += 1
        return data._replace(names=names)

    def picked(self, patterns: Sequence[str]) -> dict[Key, Sum]:
        """The variables that these patterns pick by name, as decisions."""
        return {index: single(index) for index in families.matching(patterns, self.named)}

    def deciding(self, decisions: Mapping[Key, Sum]) -> Self:
        """The same model, whose solutions are told apart by these."""
        return replace(self, model=replace(self.model, decisions=decisions))
