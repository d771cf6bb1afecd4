"""A checked certificate as a sum that a reader can add up."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from cpsolve.core.exact import ratio
from cpsolve.core.legend import Group, Part, group
from cpsolve.core.text import decimal, shorten
from cpsolve.core.types import Certificate
from cpsolve.derive import proof
from cpsolve.derive.legend import Links
from cpsolve.models import wording
from cpsolve.models.constraint_labels import ConstraintLabels
from cpsolve.models.data import Sum
from cpsolve.models.model import Model

_LEAST_SHOWN = Fraction(1, 20_000)  # less is only what a rounded price leaves over
_LONGEST_CLIQUE = 120  # characters
_LARGEST_DENOMINATOR = 12  # of a fraction that is written as one


def of_prices(model: Model, certificate: Certificate) -> list[Group]:
    """Its price on each constraint and clique, and what the variables' bounds bring."""
    prices = _Prices(model, certificate)
    proves, bounds = prices.what_they_prove(), list(prices.bounds())
    merged = "no two of their literals can be true together, as was checked pair by pair"
    left = "what the prices leave of a variable's worth, times whichever bound suits that"
    return [
        group("price", "constraints", proves, certificate["rows"], prices.row),
        group("price", "cliques", f"{merged}; {proves}", certificate["cliques"], prices.clique),
        Group(
            "price",
            "bounds",
            left if certificate["rows"] or certificate["cliques"] else f"{left}; {proves}",
            len(bounds),
            bounds,
        ),
    ]


class _Prices:
    """Each part ends with what it brings to the sum."""

    def __init__(self, model: Model, certificate: Certificate) -> None:
        self.data, self.linear, self.certificate = model.data, model.linear, certificate
        self.links, self.labels = Links(model), ConstraintLabels(model.data)
        self.rows = dict(zip(proof.row_keys(self.linear), self.linear.rows, strict=True))
        self.denominator = int(certificate["denominator"])
        # A certificate bounds a maximum. For a minimum it reads better with every sign turned.
        self.sense = 1 if certificate["impossible"] else self.linear.sense
        self.scale = 0 if certificate["impossible"] else self.denominator * self.sense
        self.priced, self.worth = proof.leftover(self.linear, certificate, self.scale)

    def row(self, entry: Any) -> Part:
        source, price = entry["constraint"], int(entry["price"])
        own = self.rows[source, entry["row"]]
        _, terms, limit = own.upper_bounds()[0]
        turn = 1 if own.relation == "=" else self.sense
        relation = "=" if own.relation == "=" else "≤" if turn > 0 else "≥"
        named = self.data._replace(names=self.linear.variables)
        said = (
            f"{wording.expression(named, Sum(tuple(terms)).times(turn))} {relation} {turn * limit}"
        )
        label = self.labels.of(source) if source >= 0 else "a variable's domain"
        text = f"{self._amount(turn * price)} × ({label}: {said}){self._brings(price * limit)}"
        if source < 0:
            return Part("price", text, ())
        constraint = self.data.constraints[source]
        origin = str(constraint.origin or "")
        return Part("price", text, self.links.of_constraint(constraint), origin=origin)

    def clique(self, entry: Any) -> Part:
        literals, names, price = entry["literals"], self.linear.variables, int(entry["price"])
        written = [f"¬{names[~literal]}" if literal < 0 else names[literal] for literal in literals]
        keys = [key for own in literals for key in self.links.of_variable(max(own, ~own))]
        text = f"{self._amount(price)} × at most one of {', '.join(written)}"
        brings = self._brings(price * proof.at_most_one(literals)[1])
        in_full = text + brings if len(text) > _LONGEST_CLIQUE else ""
        return Part("price", shorten(text, _LONGEST_CLIQUE) + brings, keys, in_full=in_full)

    def bounds(self) -> Iterator[Part]:
        """Those that bring anything, and then the objective's constant."""
        for variable, left, end in self._ends():
            if abs(left * end) < self.denominator * _LEAST_SHOWN:
                continue
            said = f"{self.linear.variables[variable]} {'≤' if left > 0 else '≥'} {end}"
            text = f"{self._amount(left)} × ({said}){self._brings(left * end)}"
            yield Part("price", text, self.links.of_variable(variable))
        if constant := self.scale * self.linear.objective.constant:
            yield Part("price", f"the objective's constant{self._brings(constant)}", ())

    def what_they_prove(self) -> str:
        total = self.priced + sum(left * end for _, left, end in self._ends())
        added = self._amount(total + self.scale * self.linear.objective.constant)
        said = f"what these and any other lists of prices bring adds up to {added}"
        if self.certificate["impossible"]:
            return f"{said}, where any solution would give 0 or more, so nothing is valid"
        best, times = proof.bound(self.linear, self.certificate) or 0, self.data.denominator
        said += f", which bounds {times} times the objective" if times > 1 else ""
        return f"{said}, so nothing beats {decimal(ratio(best, times))}"

    def _ends(self) -> Iterator[tuple[int, int, int]]:
        """Each variable that brings anything, with what is left of its worth and its bound."""
        for variable, left in self.worth.items():
            low, high = self.linear.bounds[variable]
            if left * (end := high if left > 0 else low):
                yield variable, left, end

    def _amount(self, scaled: int) -> str:
        share = Fraction(self.sense * scaled, self.denominator)
        if share.denominator <= _LARGEST_DENOMINATOR:
            return str(share)
        return "≈" + f"{float(share):.4f}".rstrip("0").removesuffix(".")

    def _brings(self, scaled: int) -> str:
        return f" brings {self._amount(scaled)}"
