"""The words for a scan with a long sum beside its key."""

from collections.abc import Iterator
from functools import cached_property

from typing_extensions import override

from cpsolve.core.legend import Field, Passage
from cpsolve.core.text import plural
from cpsolve.derive.dp.legend.schemes.words import Words
from cpsolve.derive.dp.legend.states import StateReader
from cpsolve.derive.dp.legend.vocabulary import Vocabulary, few
from cpsolve.derive.dp.schemes.scans import WithSum


class OfSum(Words[WithSum]):
    """A knapsack by dominance, or a meet in the middle."""

    @override
    def pattern(self) -> str:
        return "knapsack, by dominance" if self.scheme.dominates else "meet in the middle"

    @override
    def growth(self) -> str:
        if self.scheme.dominates:
            return "n × the pairs (sum, value) that nothing dominates"
        return "2^(n/2) sums on each side, which are sorted"

    @override
    def passages(self) -> Iterator[Passage]:
        scheme, algebra = self.scheme, self.algebra
        steps = self._few(map(self.title, range(scheme.steps)))
        yield Passage("Steps", f"there are n = {scheme.steps}, and each gives a value to: {steps}")
        weight = "falls short of the most" if scheme.counts_down else "passes the least"
        limits = f"from {scheme.low} to {scheme.high}" if scheme.low else f"at most {scheme.high}"
        others = (
            f", and {plural(scheme.bits, 'bit')} for the other constraints" if scheme.bits else ""
        )
        yield Passage(
            "State",
            f"the sum of the weights so far{others}. In the end it must be {limits}. A choice's "
            f"weight is by how much it {weight} that its step could add to:",
            self._formulas([scheme.row], indent=""),
        )
        code = [
            f"dp[0][0] = {algebra.start}",
            "for each step i, each sum of dp[i], and each choice c that fits:",
            f"    {algebra.relaxed('dp[i + 1][sum + weight(c)]', 'dp[i][sum]', 'c')}",
        ]
        if scheme.dominates:
            code += [
                "    then sort dp[i + 1] by sum, and keep only entries that beat all before them",
                f"answer = the {algebra.how} of dp[n]",
            ]
        else:
            middle, joint = min(scheme.endings), "×" if algebra.how == "sum" else "+"
            code += [
                f"stop after {middle} steps, and make a like table back[sum] of the rest",
                f"answer = the {algebra.how} of dp[{middle}][s] {joint} back[t], s + t {limits}",
                "to match those up, sort back, and search it for each s",
            ]
        yield algebra.passage("in a table of only the sums that are reached, dp[i][sum]", code)

    @override
    def title(self, step: int) -> str:
        plan = self.scheme.plan
        return few(list(map(plan.normal.name, plan.steps[step].variables)), 3)

    @override
    def move(self, step: int, choice: int) -> str:
        plan = self.scheme.plan
        firsts = [
            (variable, plan.normal.firsts[variable]) for variable in plan.steps[step].variables
        ]
        values = plan.assignments[step][choice] or firsts
        return few([f"{plan.normal.name(variable)} = {value}" for variable, value in values], 3)

    @override
    def beside(self, step: int, key: int, resource: int, value: int) -> Iterator[Field]:
        yield Field("sum", str(resource), f"sum {resource}", [])

    @override
    def state(self, step: int, key: int, resource: int, value: int) -> tuple[str, list[Field]]:
        said, fields = super().state(step, key, resource, value)
        if not (fields and (reader := self._readers[step]).slots):
            return said, fields
        return f"{said}; {reader.sentence(key)}", [*reader.fields(key), *fields]

    @cached_property
    def _readers(self) -> list[StateReader]:
        """For each step, that of the bits which the other constraints keep."""
        words = Vocabulary(self.scheme.plan, self.model)
        return [StateReader(words, stepper.slots) for stepper, _ in self.scheme.plan.walk()]
