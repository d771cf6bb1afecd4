"""The problem whose instances are models: meet the constraints, and optimise the objective."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, Literal

from cpsolve.core import evaluate
from cpsolve.core.answers import OutputError
from cpsolve.core.errors import InputError, ReachError, RuleError
from cpsolve.core.late import LateModule, ready
from cpsolve.core.model import Model, ModelLoader
from cpsolve.core.model_data import ModelData, Sum, Values
from cpsolve.core.picture import Picture
from cpsolve.core.problem import Problem
from cpsolve.core.question import Direction, Question
from cpsolve.core.reach import at_most, require
from cpsolve.core.reader import Reading
from cpsolve.core.task import Task
from cpsolve.core.text import decode, plural, shorten
from cpsolve.core.types import Certificate, Extent, Key
from cpsolve.derive import proof
from cpsolve.problems.derived import every_method

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from cpsolve.engines import proto as late_proto
else:
    late_proto = LateModule("cpsolve.engines.proto")

_MOST_SHOWN = 40

# What a question needs of the objective: its value, only which solutions are best, or nothing.
ObjectiveUse = Literal["value", "ranking", "none"]


@dataclass(frozen=True, eq=False)
class Bare:
    """A model as an instance to solve."""

    model: Model

    @property
    def size(self) -> int:
        """A measure of how large the model is, which is never 0."""
        return len(self.model.data.domains) + len(self.model.data.constraints) + 1


class ModelReader:
    """Reads and writes models in CP-SAT's text format."""

    are_boards = False

    def example(self) -> Bare:
        """Always refuses, since no model stands for the others."""
        raise InputError("a model is its own input, and has no example")

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """The one model in these bytes."""
        return Reading([self.of_python(late_proto.of_text(decode(data)))], [])

    def write(self, instances: Sequence[Bare]) -> str:
        """The models' texts, one after another."""
        return "".join(str(self.to_python(instance).proto) for instance in instances)

    def of_python(self, value: "CpModel", over: Iterable[Any] | None = None) -> Bare:
        """A copy of the model as it is now. `over` holds the expressions that are its decisions."""
        if invalid := value.validate():
            cause = shorten(" ".join(invalid.split()), 300)
            raise InputError(f"CP-SAT calls the model invalid: {cause}")
        decisions = None if over is None else _decisions(value, over)
        return Bare(late_proto.bare_model_of(value, decisions))

    def to_python(self, instance: Bare) -> "CpModel":
        """A fresh `CpModel` of it."""
        return late_proto.cp_of(instance.model)

    def describe(self, instance: Bare) -> str:
        """How many variables and constraints it has, in words."""
        variables, constraints = self.extent(instance)
        return f"{plural(variables, 'variable')}, {plural(constraints, 'constraint')}"

    def extent(self, instance: Bare) -> Extent:
        """The number of variables, and of constraints."""
        return len(instance.model.data.domains), len(instance.model.data.constraints)


class ModelRules:
    """A solution is the value of each variable, and the evaluator is the judge of it."""

    impossible, glyphs = "impossible", "?"
    always_solvable = False

    def score(self, instance: Bare, solution: Values) -> int:
        """The objective at these values. Raises `RuleError` if they break a constraint."""
        data = instance.model.data
        if broken := evaluate.violation(data, solution):
            raise RuleError(broken)
        assert data.objective is not None  # `posed` has seen to that
        return data.objective.value(solution)

    def scoring_many(self, work: Callable[[], Any]) -> Any:
        """Do the work right here, since these rules need no worker."""
        return work()

    def bound(self, instance: Bare, certificate: Certificate) -> int | None:
        """The objective that the certificate's prices show nothing beats."""
        try:
            return proof.bound(instance.model.linear, certificate)
        except ReachError as error:
            raise RuleError(str(error)) from None

    def way_back(self, instance: Bare, model: Model, values: Values) -> Values:
        """The values themselves."""
        return values

    def pieces(self, instance: Bare, solution: Values) -> int:
        """The sum of the decisions."""
        return sum(decision.value(solution) for decision in instance.model.decisions.values())

    def projection(self, instance: Bare, solution: Values) -> Hashable:
        """The values of the decisions."""
        return tuple(decision.value(solution) for decision in instance.model.decisions.values())

    def candidates(
        self, instance: Bare, keys: Callable[[], Sequence[Key]], most: int
    ) -> Iterator[Values]:
        """Every assignment within the domains, or a `ReachError` if there are over `most`."""
        domains = instance.model.data.domains
        count = prod(sum(high - low + 1 for low, high in domain) for domain in domains)
        require(at_most(most, count, "assignments"))
        values_of_each = (
            [value for low, high in domain for value in range(low, high + 1)] for domain in domains
        )
        return product(*values_of_each)

    def draw(self, instance: Bare, solution: Values) -> list[int]:
        """The value of each variable, in the order that they were declared."""
        return list(solution)

    def read(self, instance: Bare, drawing: Sequence[Any]) -> Values:
        """The inverse of `draw`."""
        if not all(hasattr(value, "__index__") for value in drawing):
            raise OutputError("a solution is a list of whole numbers, one for each variable")
        return list(map(int, drawing))

    def picture(self, instance: Bare, solution: Values | None, certificate: Any) -> Picture:
        """The variables that are not 0, a line each."""
        if solution is None:
            return Picture([], "")
        name = instance.model.data.variable_name
        lines = [f"{name(index)} = {value}" for index, value in enumerate(solution) if value]
        caption = f"{self.score(instance, solution)}, with {plural(len(lines), 'variable')} not 0"
        if len(lines) > _MOST_SHOWN:
            lines = [*lines[:_MOST_SHOWN], "…"]
        return Picture([], caption, lines=lines)

    def stored(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The certificate as it is, since JSON can already hold it."""
        return certificate


def posed(instance: Bare, use: ObjectiveUse = "value") -> tuple[Task, Bare]:
    """The search for the model's best solution. Refuses an objective too inexact for `use`."""
    data = instance.model.data
    if use != "none":
        _require_exact_objective(data, use)
    if data.objective is None:  # a count of every solution does without it
        instance = Bare(replace(instance.model, data=data._replace(objective=Sum())))
    return Task.of(_problem("max" if data.sense > 0 else "min")), instance


@cache
def _problem(direction: Direction) -> Problem:
    loader = ModelLoader("model", "the model", ready(_model_of))
    rules, question = ModelRules(), Question(direction)
    return Problem(
        name="model",
        statement="Its rules are its own constraints, and its score is its objective.",
        reader=ModelReader(),
        rules=rules,
        models=[loader],
        methods=every_method(loader, rules, question),
        question=question,
        preferred=["cpsat"],
    )


def _model_of(instance: Bare) -> Model:
    return instance.model


def _decisions(cp: "CpModel", over: Iterable[Any]) -> dict[Key, Sum]:
    """A user's variables or expressions, from a list, an array or a mapping, by their places."""
    try:
        listed = over.values() if isinstance(over, Mapping) else getattr(over, "flat", over)
        return dict(enumerate(late_proto.as_sum(decision, cp) for decision in listed))
    except (TypeError, ValueError) as error:
        cause = f"one {error}" if isinstance(error, ValueError) else "this is no collection"
        raise InputError(f"`over` takes variables of the model; {cause}") from None


def _require_exact_objective(data: ModelData, use: ObjectiveUse) -> None:
    if data.objective is None:
        raise InputError("the objective has fractions; scale it to whole numbers, to be exact")
    if data.rounded == "coefficient":
        raise InputError(
            "the objective is in floats, and a coefficient is 2^53 or more, so it may have been "
            "rounded; write every coefficient as an int"
        )
    if data.rounded == "constant" and use == "value":
        raise InputError(
            "the objective's constant is 2^53 or more, and CP-SAT keeps it in a double, so it may "
            "have been rounded; leave the constant out, and note that each `c * ~x` adds c to it"
        )
