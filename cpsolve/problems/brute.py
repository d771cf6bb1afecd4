"""Every candidate, scored by the rules. It never sees a constraint, so it can referee a model."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from cpsolve.core.errors import RuleError
from cpsolve.core.legend import Legend
from cpsolve.core.method import IMPOSSIBLE, Answer, Reformulation
from cpsolve.core.problem import Rules
from cpsolve.core.question import Question
from cpsolve.core.types import Instance

if TYPE_CHECKING:
    from cpsolve.derive.plain import Plain

MOST_CANDIDATES = 1 << 20


def valid(
    rules: Rules, question: Question, instance: Instance, candidates: Iterable[Any]
) -> Iterator[tuple[Any, int]]:
    """Those that the rules and the question allow, each with its score."""
    for candidate in candidates:
        if question.pieces is None or len(rules.chosen(candidate)) == question.pieces:
            try:
                yield candidate, rules.score(instance, candidate)
            except RuleError:
                continue


def brute(
    make: Callable[[Instance], "Plain"],
    rules: Rules,
    question: Question,
    most: int,
    instance: Instance,
) -> Reformulation:
    model = cache(partial(make, instance))  # only for its keys, and only if those are needed
    candidates = rules.candidates(instance, lambda: list(model().outputs), most)
    over = getattr(instance, "over", None)  # what tells a bare model's solutions apart

    def solve(seconds: float | None) -> Answer:
        best, top, ways = None, 0, set[Any]()
        for number, (solution, score) in enumerate(valid(rules, question, instance, candidates)):
            score *= question.sign * question.uses_scores
            if best is None or score > top:
                best, top, ways = solution, score, set()
            if score == top:
                ways.add(
                    number if over is None else tuple(it.value(solution) for it in over.values())
                )
        if question.counts:
            return Answer(None, claimed=question.reduced(len(ways)))
        return IMPOSSIBLE if best is None else Answer(best)

    legend = Legend([], f"score every candidate by the rules, for {question}", "there is no model")
    return Reformulation({}, solve, lambda answer: legend)
