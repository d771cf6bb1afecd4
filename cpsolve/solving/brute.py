"""Every candidate, scored by the rules. It never sees a constraint, so it can check a model."""

from collections.abc import Iterable, Iterator
from typing import Any

from cpsolve.core.errors import RuleError
from cpsolve.core.exact import Number
from cpsolve.core.legend import Legend
from cpsolve.core.question import Question
from cpsolve.core.types import Instance
from cpsolve.models.answer import IMPOSSIBLE, Answer, Reformulation
from cpsolve.models.model import MakeModel
from cpsolve.solving.rules import Rules

BORROWED_KEYS = (
    "the file has no `candidates`, so `brute` tries only the model's choices, and cannot see one "
    "that the model leaves out"
)


def valid(
    rules: Rules, question: Question, instance: Instance, candidates: Iterable[Any]
) -> Iterator[tuple[Any, Number]]:
    """Those that the rules and the question allow, each with its score."""
    question = question.of(instance)
    for candidate in candidates:
        if question.pieces is None or rules.pieces(instance, candidate) == question.pieces:
            try:
                yield candidate, rules.score(instance, candidate)
            except RuleError:
                continue


def brute(
    make: MakeModel, rules: Rules, question: Question, most: int, instance: Instance
) -> Reformulation:
    """The best solution or the count, by scoring every candidate. It declines past `most`."""
    notes = []

    def keys() -> list[Any]:
        notes.append(BORROWED_KEYS)
        return list(make(instance).decisions)

    candidates = rules.candidates(instance, keys, most)

    def solve(seconds: float | None) -> Answer:
        best, ways = None, set[Any]()
        top: Number = 0
        for number, (solution, score) in enumerate(valid(rules, question, instance, candidates)):
            # Higher is better from here on. Where scores do not matter, all solutions tie.
            score = score * question.sign if question.uses_scores else 0
            if best is None or score > top:
                best, top, ways = solution, score, set()
            if score == top:
                projection = rules.projection(instance, solution)
                ways.add(number if projection is None else projection)
        if question.counts:
            return Answer(None, claimed=question.reduced(len(ways)), notes=notes)
        return (IMPOSSIBLE if best is None else Answer(best))._replace(notes=notes)

    legend = Legend([], f"score every candidate by the rules, for {question}", "there is no model")
    return Reformulation({}, solve, lambda answer: legend)
