"""The derived DP as an engine."""

from collections.abc import Iterator
from random import Random

from cpsolve.core.legend import Legend
from cpsolve.core.method import Answer, Draws, Reformulation, Search
from cpsolve.core.model import Model
from cpsolve.core.question import Question
from cpsolve.derive.dp import Dp
from cpsolve.derive.dp.run import MOST_WORK


def by_bitmask(
    model: Model, question: Question, most_work: int = MOST_WORK, ordered: bool = False
) -> Reformulation:
    """The model as a derived DP, ready to solve, count or list. Raises `ReachError` if too wide.

    `most_work` bounds the states that it visits. If `ordered`, it takes the variables as they were
    declared, and looks for no better order.
    """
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
