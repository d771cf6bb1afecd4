"""The recurrence of each pattern, with its base and its answer, for a count or for an optimum."""

from typing import NamedTuple

from cpsolve.core.exact import ratio
from cpsolve.core.legend import Passage
from cpsolve.core.question import Question
from cpsolve.core.text import decimal
from cpsolve.derive.dp.circuits import Circuit
from cpsolve.derive.dp.legend.outline import Outline, Pattern
from cpsolve.models.data import ModelData


class Algebra(NamedTuple):
    """What an entry of a table holds, and how two alternatives make one."""

    how: str  # "sum", "min" or "max"
    entry: str  # in words
    start: str
    sense: int = 0  # 1 if choices earn, −1 if they cost, and 0 if that does not matter
    denominator: int = 1
    modulo: str = ""

    @classmethod
    def of(cls, question: Question, data: ModelData, base: int) -> "Algebra":
        """The algebra that answers the question. `base` is earned before the first step."""
        sense, denominator = data.sense, data.denominator
        best, nothing = ("greatest total", "−∞") if sense > 0 else ("least cost", "∞")
        if not question.counts:
            entry = f"the {best} so far, or {nothing} where nothing leads"
            start = decimal(ratio(sense * base, denominator))
            return cls("max" if sense > 0 else "min", entry, start, sense, denominator)
        entry = "a number of ways, which is 0 where nothing leads"
        if question.optimal_only:
            entry += f". Keep the {best} beside it, and add only the ways that have that"
        modulo = f", modulo {question.modulus}" if question.modulus else ""
        return cls("sum", entry, "1", sense if question.optimal_only else 0, denominator, modulo)

    @property
    def gain(self) -> str:
        """The name of what a choice adds."""
        return "cost" if self.sense < 0 else "gain"

    def earning(self, gain: int) -> str:
        """What a choice adds to the objective, in words; nothing if that is 0."""
        if not (gain and self.sense):
            return ""
        amount = decimal(ratio(self.sense * gain, self.denominator))
        return f"{'costs' if self.sense < 0 else 'gains'} {amount}"

    def relaxed(self, target: str, source: str, choice: str) -> str:
        """The line that carries one entry into another."""
        if self.how == "sum":
            return f"{target} += {source}"
        return f"{target} = {self.how}({target}, {self.extended(source, choice)})"

    def extended(self, source: str, choice: str) -> str:
        """An entry with one more choice made."""
        return source if self.how == "sum" else f"{source} + {self.gain}({choice})"

    def passage(self, table: str, code: list[str]) -> Passage:
        """The recurrence, after what its table holds."""
        return Passage(
            "Recurrence", f"{table} is {self.entry}", [*code[:-1], code[-1] + self.modulo]
        )


def of_scan(algebra: Algebra, outline: Outline) -> Passage:
    """A table for each step, filled from the one before."""
    pattern = outline.pattern
    state = "mask" if pattern in (Pattern.SUBSETS, Pattern.PROFILE) else "state"
    allowed, after, ending = f"that the {state} allows", "next", "dp[n][0]"
    changes = [f"next = the {state} after c's changes, less what leaves it"]
    if outline.holds_constraints:
        changes.append("skip c if a constraint that leaves is not met, by c or before it")
    if pattern is Pattern.SUBSETS:
        allowed, after = "whose bit is clear in the mask", "mask | bit(c)"
        changes = ["bit(c) = the bit of what c takes"]
        ending = f"the {algebra.how} of dp[n][mask], over the masks that every constraint allows"
        if outline.ends_full:
            ending = "dp[n][the mask with every bit set]"
    elif pattern is Pattern.KNAPSACK:
        state, allowed, after, changes = "sum", "that fits", "sum + weight(c)", []
        ending = f"the {algebra.how} of dp[n][sum], over the sums that the constraint allows"
    body = [*changes, algebra.relaxed(f"dp[i + 1][{after}]", f"dp[i][{state}]", "c")]
    code = [
        f"dp[0][0] = {algebra.start}",
        f"for i from 0 to n − 1, each {state} of dp[i], and each choice c of step i + 1 {allowed}:",
        *(f"    {line}" for line in body),
        f"answer = {ending}",
    ]
    return algebra.passage(f"after i of the n steps, dp[i][{state}]", code)


def of_tour(algebra: Algebra, home: str, skips: bool) -> Passage:
    """Held and Karp's."""
    visited = "S" if skips else "the mask with every bit set"
    ending = algebra.extended(f"dp[{visited}][a]", f"a → {home}")
    among = f"each arc a → {home}"
    if skips:
        among += " and each S that lacks only nodes with loops"
        ending += "" if algebra.how == "sum" else f" + the {algebra.gain}s of those loops"
    code = [
        f"dp[0][{home}] = {algebra.start}",
        f"for each mask S in rising order, and each arc a → b with b not in S and b ≠ {home}:",
        "    bit(b) = the bit of node b",
        f"    {algebra.relaxed('dp[S | bit(b)][b]', 'dp[S][a]', 'a → b')}",
        f"answer = the {algebra.how}, over {among}, of {ending}",
    ]
    return algebra.passage(f"for a path from {home} through S that ends at a, dp[S][a]", code)


def of_tree(algebra: Algebra) -> Passage:
    """A table for each node, filled from its children's."""
    if algebra.how == "sum":
        combined, ending = (
            "the product of dp[c][its keys] over the children c",
            "the product of dp[root]",
        )
    else:
        combined = f"{algebra.gain}(v = x) + the sum of dp[c][its keys] over the children c"
        ending = f"{algebra.start} + the sum of dp[root]".removeprefix("0 + ")
    code = [
        "for each node v, children first, and each value of its keys:",
        f"    dp[v][keys] = the {algebra.how}, over each value x of v that the keys allow, of",
        f"                  {combined}",
        f"a leaf has no children, so its {'product is 1' if algebra.how == 'sum' else 'sum is 0'}",
        f"answer = {ending} over the roots",
    ]
    return algebra.passage("for the subtree of v, dp[v][keys]", code)


def plug_rules(circuit: Circuit) -> list[str]:
    """What taking an edge does to a frontier."""
    rules = [
        "to take an edge, neither end may be finished. An untouched end becomes the end of a path, "
        "and a path's end becomes finished; the two far ends are then each other's other end",
        "an edge between the two ends of one path closes the tour, and no edge may follow it",
        "a node leaves the state after its last edge, and must be finished by then",
    ]
    if circuit.directed:
        return [*rules, "an arc runs from the last node of one path to the first of another"]
    twice = ", and a last step picks its direction" if circuit.backwards is not None else ""
    return [*rules, f"every tour can be run backwards, so an edge stands for both its arcs{twice}"]
