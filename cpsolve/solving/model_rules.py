"""The rules of a whole model: meet its constraints, and score its objective."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice, product
from math import prod
from typing import Any

from cpsolve.core.answers import SATISFIABLE, OutputError, exact_number
from cpsolve.core.errors import ReachError, RuleError
from cpsolve.core.exact import Number, ratio
from cpsolve.core.picture import Picture
from cpsolve.core.reach import at_most, require
from cpsolve.core.text import decimal, plural
from cpsolve.core.types import Certificate, Key
from cpsolve.derive import proof
from cpsolve.models import evaluate
from cpsolve.models.bare import Bare
from cpsolve.models.data import Values
from cpsolve.models.model import Model
from cpsolve.solving import value_tables
from cpsolve.solving.rules import Rules

_MOST_SHOWN = 40


class ModelRules(Rules):
    """A solution is the value of each variable, and the evaluator is the judge of it."""

    impossible = "impossible"

    def score(self, instance: Bare, solution: Values) -> Number:
        """The objective at these values. Raises `RuleError` if they break a constraint."""
        data = instance.model.data
        if broken := evaluate.violation(data, solution):
            raise RuleError(broken)
        assert data.objective is not None  # only a problem's model may lack one
        return ratio(data.objective.value(solution), data.denominator)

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
        return value_tables.lines_of(
            named or {f"v{i}": value for i, value in enumerate(solution)}, instance.remarks.labels
        )
