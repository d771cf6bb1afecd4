"""The problem whose instances are models: meet the constraints, and optimise the objective."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, product
from math import prod
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from cpsolve.core import evaluate
from cpsolve.core.answers import SATISFIABLE, OutputError, exact_number
from cpsolve.core.errors import InputError, ReachError, RuleError
from cpsolve.core.exact import Number, ratio
from cpsolve.core.late import LateModule, ready
from cpsolve.core.model import Model, ModelLoader
from cpsolve.core.model_data import Sum, Values
from cpsolve.core.picture import Picture
from cpsolve.core.problem import Problem
from cpsolve.core.question import Direction, Question
from cpsolve.core.reach import at_most, require
from cpsolve.core.reader import Reading
from cpsolve.core.text import decimal, decode, plural, shorten
from cpsolve.core.types import Certificate, Extent, Instance, Key
from cpsolve.derive import proof
from cpsolve.intake import rounding
from cpsolve.intake.bare import OBJECTIVE, Bare
from cpsolve.problems import value_tables
from cpsolve.problems.derived import every_method

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from cpsolve.intake import objects as late_objects
    from cpsolve.intake import protos as late_protos
else:
    late_objects = LateModule("cpsolve.intake.objects")
    late_protos = LateModule("cpsolve.intake.protos")

_MOST_SHOWN = 40


class ModelReader:
    """Reads and writes models in CP-SAT's text format."""

    are_boards = False

    def examples(self) -> list[Bare]:
        """Always refuses, as `example` does."""
        return [self.example()]

    def example(self) -> Bare:
        """Always refuses, since no model stands for the others."""
        raise InputError("a model is its own input, and has no example")

    def read(self, data: bytes, no_size: bool = False) -> Reading:
        """The one model in these bytes."""
        return Reading([late_protos.of_text(decode(data), "model")], [])

    def write(self, instances: Sequence[Bare]) -> str:
        """The models' texts, one after another."""
        return "".join(str(self.to_python(instance).proto) for instance in instances)

    def of_python(self, value: Any) -> Bare:
        """A copy of a `CpModel` or a CPMpy model as it is now."""
        return late_objects.bare_of(value)

    def to_python(self, instance: Bare) -> "CpModel":
        """A fresh `CpModel` of it."""
        return late_objects.cp_with_remarks(instance)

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

    def score(self, instance: Bare, solution: Values) -> Number:
        """The objective at these values. Raises `RuleError` if they break a constraint."""
        data = instance.model.data
        if broken := evaluate.violation(data, solution):
            raise RuleError(broken)
        assert data.objective is not None  # only a problem's model may lack one
        return ratio(data.objective.value(solution), data.denominator)

    def scoring_many(self, work: Callable[[], Any]) -> Any:
        """Do the work right here, since these rules need no worker."""
        return work()

    def bound(self, instance: Bare, certificate: Certificate) -> Number | None:
        """The objective that the certificate's prices show nothing beats."""
        try:
            whole = proof.bound(instance.model.linear, certificate)
        except ReachError as error:
            raise RuleError(str(error)) from None
        return None if whole is None else ratio(whole, instance.model.data.denominator)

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

    def output(self, instance: Bare, value: Number, solution: Values) -> str:
        """The optimum, or that there is a solution, and then the variables by family."""
        first = decimal(value) if instance.model.data.has_objective else SATISFIABLE
        return "\n".join([first, *self._lines(instance, solution)])

    def read_value(self, word: str) -> Number:
        """The number that the word spells, which need not be whole."""
        return 0 if word == SATISFIABLE else exact_number(word)

    def values(self, instance: Bare, solution: Values) -> dict[str, int]:
        """The value of each variable that its author named."""
        return {name: solution[index] for index, name in instance.named}

    def picture(self, instance: Bare, solution: Values | None, certificate: Any) -> Picture:
        """The variables by family, and the script that made them."""
        sources = instance.remarks.sources
        if solution is None:
            return Picture([], "", sources=sources)
        lines = list(islice(self._lines(instance, solution), _MOST_SHOWN + 1))
        if len(lines) > _MOST_SHOWN:
            lines[-1] = "… `solve` prints the rest"
        hidden = instance.remarks.auxiliaries
        in_use = [index for index, value in enumerate(solution) if value and index not in hidden]
        worth = decimal(self.score(instance, solution))
        caption = worth if instance.model.data.has_objective else SATISFIABLE
        caption += f", with {plural(len(in_use), 'variable')} not 0"
        return Picture([], caption, lines=lines, sources=sources)

    def _lines(self, instance: Bare, solution: Values) -> Iterator[str]:
        """The named variables; or if there are none, all of them by their places."""
        named = self.values(instance, solution)
        return value_tables.lines_of(named or {f"v{i}": value for i, value in enumerate(solution)})

    def stored(self, certificate: dict[str, Any]) -> dict[str, Any]:
        """The certificate as it is, since JSON can already hold it."""
        return certificate


def problem_of(instance: Bare) -> Problem:
    """The problem that asks for this model's best solution."""
    return problem_named(instance.remarks.title, "max" if instance.model.data.sense > 0 else "min")


def fit_for(instance: Bare, question: Question) -> Bare:
    """The model, ready for this question. Raises `InputError` if it cannot answer that one."""
    data = instance.model.data
    if question.uses_scores:
        _require_objective_as_written(instance, needs_value=not question.counts)
    if not question.counts:
        return rounding.rounded(instance) if rounding.is_due(instance) else instance
    if instance.remarks.inexact:
        if question.optimal_only:
            raise InputError(_ties_are_unknown(instance))
        without = data._replace(objective=Sum(), denominator=1)  # a count of all does without it
        return replace(instance, model=replace(instance.model, data=without))
    return instance


def require_exact(instance: Instance) -> None:
    """Raise `InputError` if it is a model whose costs were rounded, where ties would matter."""
    if isinstance(instance, Bare) and instance.remarks.tolerance:
        raise InputError(_ties_are_unknown(instance))


def require_unweighted(instance: Instance) -> None:
    """Raise `InputError` if it is a formula that asks for its solutions to be weighed."""
    if isinstance(instance, Bare) and instance.remarks.has_weights:
        raise InputError(
            "it gives literals weights, and weighted counting is not supported; "
            "take out those lines to count each solution once"
        )


def loose_variables(instance: Instance) -> str | None:
    """Words for a script's variables that are in no constraint, and so multiply its count."""
    if not (isinstance(instance, Bare) and instance.remarks.sources):  # in a file that is meant
        return None
    data = instance.model.data
    used = {variable for constraint in data.constraints for variable in constraint.variables}
    loose = [
        variable
        for decision in instance.model.decisions.values()
        for _, variable in decision.terms
        if variable not in used and data.domains[variable][0][0] < data.domains[variable][-1][1]
    ]
    if not loose:
        return None
    names = shorten(", ".join(map(data.variable_name, loose[:_MOST_SHOWN])), 100)
    verb = "is" if len(loose) == 1 else "are"
    return (
        f"{plural(len(loose), 'variable')} {verb} in no constraint ({names}), and every value "
        "there counts as another solution; --over picks the variables to count over"
    )


@cache
def problem_named(title: str, direction: Direction) -> Problem:
    """The problem of models with this title, whose objectives go this way."""
    loader = ModelLoader("model", "the model", ready(_model_of))
    rules, question = ModelRules(), Question(direction)
    return Problem(
        name=title,
        statement="Its rules are its own constraints, and its score is its objective.",
        reader=ModelReader(),
        rules=rules,
        models=[loader],
        methods=every_method(loader, rules, question),
        question=question,
        tolerance=attrgetter("remarks.tolerance"),
    )


def _model_of(instance: Bare) -> Model:
    return instance.model


def _ties_are_unknown(instance: Bare) -> str:
    remarks = instance.remarks
    where = f" at {origin}" if (origin := remarks.origins.get(OBJECTIVE)) else ""
    example = f", such as {remarks.inexact}" if remarks.inexact else ""
    return (
        f"the objective{where} has costs that must be rounded{example}, so it cannot be told "
        "which solutions tie; say what is meant, as by round(cost, 9), or use whole numbers"
    )


def _require_objective_as_written(instance: Bare, needs_value: bool) -> None:
    data = instance.model.data
    if data.rounded == "coefficient":
        raise InputError(
            "the objective is in floats, and a coefficient is 2^53 or more, so it may have been "
            "rounded; write every coefficient as an int"
        )
    if data.rounded == "constant" and needs_value:
        raise InputError(
            "the objective's constant is 2^53 or more, and CP-SAT keeps it in a double, so it may "
            "have been rounded; leave the constant out, and note that each `c * ~x` adds c to it"
        )
