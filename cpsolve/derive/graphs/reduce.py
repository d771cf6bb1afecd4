"""A linear form less what is fixed, slack or merely defined, as rows of ±1; and the way back."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from cpsolve.core.errors import ReachError
from cpsolve.derive import cliques, duals, proof
from cpsolve.derive.graphs.rows import Rows
from cpsolve.derive.graphs.solve import Solved
from cpsolve.models.data import ModelData, Terms
from cpsolve.models.linear import Linear

Origin = int | list[int]  # the place of a row of the model, or a clique


class UnitRow(NamedTuple):
    """A row with coefficients of ±1 on the free booleans, and where it comes from."""

    terms: Terms
    limit: int
    equal: bool  # whether the terms must equal the limit, and not just stay within it
    origin: Origin
    source: int  # the model's constraint, or -1 if it has none


class Reduction:
    """A linear form reduced to `unit` rows on its `free` booleans.

    `rows` gives the reduced problem. `values` and `certificate` turn a solution of that into the
    model's own. Raises `ReachError` if some row cannot be written with coefficients of ±1.
    """

    def __init__(self, data: ModelData, linear: Linear) -> None:
        self.data, self.linear, self.bounds = data, linear, list(linear.bounds)
        self.worth = Counter({variable: a * linear.sense for a, variable in linear.objective.terms})
        self.live = dict(enumerate(linear.rows))  # the rows that have not been dropped
        self.touching = defaultdict[int, set[int]](set)  # the live rows of each variable
        for place, row in self.live.items():
            for _, variable in row.terms:
                self.touching[variable].add(place)
        self.fixings: list[tuple[int, int]] = []  # each variable, with the row that fixed it
        self.definitions: list[tuple[int, int, int]] = []  # the same, and the row's price
        self.impossible = False
        self._fix()
        self._peel()
        self.free = [i for i, ends in enumerate(self.bounds) if ends == (0, 1)]
        self.place = {variable: place for place, variable in enumerate(self.free)}
        self.unit: list[UnitRow] = []
        for place in self.live if not self.impossible else ():
            self._add(place)

    def rows(self) -> Rows:
        """The reduced problem in arrays, with the free variables renumbered from 0."""
        local = [
            ([(sign, self.place[variable]) for sign, variable in row.terms], row.limit, row.equal)
            for row in self.unit
        ]
        return Rows.of([self.worth[variable] for variable in self.free], local)

    def merge_cliques(self) -> bool:
        """Put maximal cliques in place of the conflicts. False if that would change nothing."""
        groups = [None if row.equal else cliques.of_row(row.terms, row.limit) for row in self.unit]
        merged = cliques.merged([clique for found in groups for clique in found or ()])
        kept = [row for row, found in zip(self.unit, groups, strict=True) if not found]
        if not merged or len(kept) + len(merged) == len(self.unit):
            return False
        self.unit = kept
        for clique in merged:
            self._add_clique(clique, -1)
        return True

    def offset(self) -> int:
        """The objective, turned to be maximised, when every free variable is 0."""
        return self.linear.sense * self.linear.objective.value(
            self._all_values([0] * len(self.free))
        )

    def values(self, solved: Solved) -> list[int]:
        """The values of the model's own variables, given those of the free ones."""
        return self._all_values(solved.values.tolist())[: len(self.data.domains)]

    def certificate(self, solved: Solved) -> dict[str, Any] | None:
        """The prices as those of the model's own rows, if there are any. They are not checked."""
        if solved.prices is None:
            return None
        linear, ledger = self.linear, _Ledger(self.linear)
        for row, cost in zip(self.unit, solved.prices.tolist(), strict=True):
            if isinstance(row.origin, int):
                ledger.charge_row(row.origin, cost)
            elif cost:
                ledger.charge_clique(row.origin, cost)
        for _, place, cost in self.definitions:
            ledger.charge_row(place, cost)
        # If a fixed variable would gain at its other bound, the row that fixed it pays for that.
        for variable, place in reversed(self.fixings):
            left, value = ledger.left[variable], self.bounds[variable][0]
            if left * value < max(left * end for end in linear.bounds[variable]):
                ledger.charge_row(place, left // self._coefficient(place, variable))
        return duals.certificate(linear, ledger.rows, ledger.cliques)

    def _all_values(self, chosen: Sequence[int]) -> list[int]:
        """Every variable's value. An integer that no row holds back takes its better bound."""
        values = [
            high if self.worth[index] > 0 else low for index, (low, high) in enumerate(self.bounds)
        ]
        for variable, value in zip(self.free, chosen, strict=True):
            values[variable] = int(value)
        for variable, place, _ in reversed(self.definitions):
            values[variable] = 0
            _, terms, limit = self.linear.rows[place].upper_bounds()[0]
            rest = limit - sum(a * values[other] for a, other in terms)
            values[variable] = rest * self._coefficient(place, variable)
        return values

    def _coefficient(self, place: int, variable: int) -> int:
        """A variable's coefficient in a row, once that is written as `terms ≤ limit`."""
        return next(
            a for a, other in self.linear.rows[place].upper_bounds()[0][1] if other == variable
        )

    def _span(self, terms: Terms) -> tuple[int, int]:
        """The least and greatest values of these terms, within the bounds as they now are."""
        least = most = 0
        for a, variable in terms:
            low, high = self.bounds[variable][:: 1 if a > 0 else -1]
            least, most = least + a * low, most + a * high
        return least, most

    def _fix(self) -> None:
        """A variable with no room to leave a bound stays there, and a row that cannot bind goes."""
        pending = dict.fromkeys(self.live)
        while pending and not self.impossible:
            place, _ = pending.popitem()
            needed = False
            for _, terms, limit in self.live[place].upper_bounds():
                least, most = self._span(terms)
                self.impossible |= least > limit
                needed |= most > limit
                for a, variable in terms if least <= limit < most else ():
                    low, high = self.bounds[variable]
                    if low < high and abs(a) > limit - least:
                        self.bounds[variable] = (low, low) if a > 0 else (high, high)
                        self.fixings.append((variable, place))
                        pending.update(dict.fromkeys(self.touching[variable]))
            if not needed:
                self._drop(place)
                pending.pop(place, None)

    def _peel(self) -> None:
        """A variable such as the `z` of `z == sum(...)`, in one row only, gives way to that row."""
        pending = list(self.touching)
        while pending:
            variable = pending.pop()
            low, high = self.bounds[variable]
            if len(self.touching[variable]) != 1 or low == high:
                continue
            [place] = self.touching[variable]
            row = self.live[place]
            if (low, high) == (0, 1) and row.relation != "=":
                continue
            (_, terms, limit), sign = row.upper_bounds()[0], self._coefficient(place, variable)
            cost = self.worth[variable] * sign
            least, most = self._span(
                [(-sign * a, other) for a, other in terms if other != variable]
            )
            fits = low <= least + sign * limit and most + sign * limit <= high
            if abs(sign) == 1 and fits and (cost >= 0 or row.relation == "="):
                for coefficient, other in terms:
                    self.worth[other] -= cost * coefficient
                self.definitions.append((variable, place, cost))
                self.bounds[variable] = (0, 0)
                self._drop(place)
                pending += (other for _, other in terms)

    def _drop(self, place: int) -> None:
        for _, variable in self.live.pop(place).terms:
            self.touching[variable].discard(place)

    def _add(self, place: int) -> None:
        """Add a live row to `unit`, as it is or as cliques, with its fixed variables put in."""
        row = self.live[place]
        where = self.data.constraint_name(row.source) if row.source >= 0 else "its domain"
        for _, terms, limit in row.upper_bounds():
            limit -= sum(a * self.bounds[other][0] for a, other in terms if other not in self.place)
            for _, variable in terms:
                if variable not in self.place and len(set(self.bounds[variable])) > 1:
                    raise ReachError(
                        f"{self.linear.variables[variable]}, in {where}, is no boolean"
                    )
            terms = [term for term in terms if term[1] in self.place]
            if all(abs(a) == 1 for a, _ in terms):
                self.unit.append(UnitRow(terms, limit, row.relation == "=", place, row.source))
                return
            found = [] if self._span(terms)[1] <= limit else cliques.of_row(terms, limit)
            if found is None:
                raise ReachError(
                    f"{where} has coefficients other than ±1, and is more than conflicts"
                )
            for clique in found:
                self._add_clique(clique, row.source)

    def _add_clique(self, clique: list[int], source: int) -> None:
        terms, limit = proof.at_most_one(clique)
        self.unit.append(UnitRow(terms, limit, False, clique, source))


class _Ledger:
    """The prices put on rows and cliques so far, and what is `left` of each variable's worth."""

    def __init__(self, linear: Linear) -> None:
        self.linear = linear
        self.rows = Counter[int]()
        self.cliques: list[tuple[list[int], int]] = []
        self.left = Counter({variable: a * linear.sense for a, variable in linear.objective.terms})

    def charge_row(self, place: int, cost: int) -> None:
        """Raise the price of the linear form's row at this place."""
        self.rows[place] += cost
        self._pay(self.linear.rows[place].upper_bounds()[0][1], cost)

    def charge_clique(self, clique: list[int], cost: int) -> None:
        """Put a price on "at most one of these literals"."""
        self.cliques.append((clique, cost))
        self._pay(proof.at_most_one(clique)[0], cost)

    def _pay(self, terms: Terms, cost: int) -> None:
        for coefficient, variable in terms:
            self.left[variable] -= cost * coefficient
