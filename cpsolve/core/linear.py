"""A 0-1 linear program in exact integers: what a constraint model is, whoever solves it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Terms = Sequence[tuple[int, int]]  # (coefficient, index of the variable)


class Row(NamedTuple):
    family: str
    terms: Terms
    relation: Literal["<=", "="]
    bound: int


class LinearModel(NamedTuple):
    """Maximise `constant` plus `objective`, subject to the rows, with every variable 0 or 1."""

    variables: Sequence[str]
    rows: Sequence[Row]
    objective: Terms
    constant: int

    @property
    def total(self) -> int:
        """No coefficient is negative, so this is the most that the objective could be."""
        return self.constant + sum(coefficient for coefficient, _ in self.objective)

    def words(self, terms: Terms, times: str = " ") -> list[str]:
        """The terms as they are written, each with its sign but the first."""
        written: list[str] = []
        for coefficient, variable in terms:
            sign = "- " if coefficient < 0 else "+ " if written else ""
            factor = "" if abs(coefficient) == 1 else f"{abs(coefficient)}{times}"
            written.append(f"{sign}{factor}{self.variables[variable]}")
        return written
