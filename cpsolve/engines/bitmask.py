"""The derived DP as an engine."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from cpsolve.core.legend import Legend
from cpsolve.core.question import Question
from cpsolve.derive.dp import Dp
from cpsolve.derive.dp.run import MOST_WORK
from cpsolve.engines.engine import Engine, Work
from cpsolve.models.answer import Answer, Draws, Reformulation, Search
from cpsolve.models.model import Model


@dataclass(frozen=True)
class Bitmask(Engine):
    """Works out a DP over masks from the model. It solves, counts, lists and samples."""

    name, summary, kind, counts = "bitmask", "{}, by the derived DP", "bitmask", True
    libraries = ("cpsolve.derive.dp.schemes.reading",)

    most_states: int = MOST_WORK  # that it visits
    is_ordered: bool = False  # it takes the variables as declared, and looks for no better order

    def prepare(self, model: Model, question: Question) -> Reformulation:
        """The model as a DP that is planned. Raises `ReachError` if that would be too wide."""
        return _planned(model, question, self.most_states, self.is_ordered)

    def within(self, work: Work) -> Self:
        """The engine with a limit on its states."""
        return replace(self, most_states=work.states)


def _planned(model: Model, question: Question, most_work: int, ordered: bool) -> Reformulation:
    outputs = list(model.decisions.values())
    # Only a count or a list must tell solutions apart, and that can make the DP wider.
    dp = Dp(
        model.data, outputs if question.counts else None, question.uses_scores, most_work, ordered
    )

    trace = dp.planned

    def solve(seconds: float | None) -> Answer:
        nonlocal trace  # the legend shows the very run that gave the answer
        if question.counts:
            ways, trace = dp.count(question.optimal_only, question.modulus)
            answer = Answer(None, claimed=question.reduced(ways))
        else:
            values, trace = dp.best()
            answer = Answer(values, impossible=values is None)
        search = Search(statistics=trace.statistics, size={"bits": trace.bits})
        return answer._replace(search=search)

    def telling_apart(optimal: bool) -> Dp:
        is_the_same = question.counts and question.uses_scores == optimal
        return dp if is_the_same else Dp(model.data, outputs, optimal, ordered=ordered)

    def solutions(optimal: bool) -> Iterator[Answer]:
        return map(Answer, telling_apart(optimal).solutions(optimal))

    def sample(optimal: bool, draws: Draws) -> Iterator[Answer]:
        return map(Answer, telling_apart(optimal).sample(optimal, draws.size, Random(draws.seed)))

    def legend(answer: Answer | None) -> Legend:
        from cpsolve.derive.dp.legend import of_dp  # late: only `explain` needs the words

        if not question.counts:
            return of_dp(trace, model, question)
        example, followed = dp.example(question.optimal_only, trace)
        shown = None if example is None else Answer(example, finished=question.optimal_only)
        return of_dp(followed, model, question)._replace(example=shown)

    return Reformulation({"bits": trace.bits}, solve, legend, solutions=solutions, sample=sample)
