"""An integer linear program in exact integers."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from cpsolve.core.exact import Number
from cpsolve.core.text import decimal
from cpsolve.models.data import Sum, Terms, Values


class Row(NamedTuple):
    """One linear equation or inequality: `terms relation bound`."""

    family: str  # its constraint's name, or else its kind
    terms: Terms  # one for each of its variables
    relation: Literal["<=", ">=", "="]
    bound: int
    source: int = -1  # the constraint that it comes from, or -1 for a variable's domain

    def slack(self, values: Values) -> int:
        """The bound less the terms at these values, which is 0 where the row is met exactly."""
        return self.bound - sum(
            coefficient * values[variable] for coefficient, variable in self.terms
        )

    def upper_bounds(self) -> list[tuple[int, Terms, int]]:
        """The row as `terms ≤ bound`, once or twice, each with the sign that it was given."""
        signs = {"<=": (1,), ">=": (-1,), "=": (1, -1)}[self.relation]
        return [
            (sign, [(sign * a, variable) for a, variable in self.terms], sign * self.bound)
            for sign in signs
        ]


class Linear(NamedTuple):
    """A model's linear form: integer variables within bounds, rows, and an objective.

    Its first variables are the model's own. Any others are booleans that pick a case.
    """

    variables: Sequence[str]
    bounds: Sequence[tuple[int, int]]
    rows: Sequence[Row]
    objective: Sum
    sense: int  # 1 to maximise, -1 to minimise

    def magnitude(self, terms: Terms) -> int:
        """The most that these terms could come to, whatever their signs."""
        return sum(abs(a) * max(map(abs, self.bounds[variable])) for a, variable in terms)

    @property
    def largest(self) -> int:
        """The largest number that solving it could involve."""
        rows = (max(self.magnitude(row.terms), abs(row.bound)) for row in self.rows)
        return max([self.magnitude(self.objective.terms) + abs(self.objective.constant), *rows])


def words(
    names: Sequence[str] | Mapping[int, str], terms: Sequence[tuple[Number, int]], times: str = " "
) -> list[str]:
    """The terms as they are written, each with its sign, but for a plus before the first."""
    written: list[str] = []
    for coefficient, variable in terms:
        plus = "+ " if written else ""
        sign = "- " if coefficient < 0 else plus
        size = decimal(coefficient).removeprefix("-")
        factor = "" if size == "1" else f"{size}{times}"
        written.append(f"{sign}{factor}{names[variable]}")
    return written
