"""From an instance to its model, through an engine, and back to a solution."""

from collections.abc import Callable, Iterator

from cpsolve.core.legend import Legend
from cpsolve.core.method import Answer, Reformulation
from cpsolve.core.problem import Rules
from cpsolve.core.question import Question
from cpsolve.core.types import Instance
from cpsolve.derive import evaluate
from cpsolve.derive.assignment import Assignment
from cpsolve.derive.model import Model
from cpsolve.derive.probe import refuse_stray_choices

Engine = Callable[[Model, Question], Reformulation]  # whose solutions are the variables' values


def reformulate(
    engine: Engine,
    make: Callable[[Instance], Model],
    rules: Rules,
    question: Question,
    instance: Instance,
) -> Reformulation:
    model = make(instance).asked(question)
    inner = engine(model, question)

    def solve(seconds: float | None) -> Answer:
        if question.counts:  # no solution will be looked at, so nothing else would notice
            refuse_stray_choices(model, seconds)
        return decoded(inner.solve(seconds))

    def decoded(raw: Answer) -> Answer:
        if raw.solution is None or model.choices is None:
            return raw._replace(witness=raw)
        return raw._replace(
            solution=rules.solution(instance, model.chosen(raw.solution)), witness=raw
        )

    def checked(answer: Answer) -> Answer:
        system, values = model.system, answer.witness.solution
        notes = (*model.notes, *filter(None, [evaluate.unchecked(system)]))
        answer = answer._replace(
            notes=notes, proved_for="rules" if model.choices is None else "model"
        )
        if values is None:
            return answer
        model.check(values, "the solver")
        objective = None if system.objective is None else system.objective.value(values)
        return answer._replace(assignment=Assignment(values, values), objective=objective)

    def confirm(answer: Answer, seconds: float | None) -> Answer:
        return checked(decoded(inner.confirm(answer.witness, seconds)))

    def solutions(optimal: bool) -> Iterator[Answer]:
        return (checked(decoded(it))._replace(witness=None) for it in inner.solutions(optimal))

    def legend(answer: Answer | None) -> Legend:
        return inner.legend(answer.witness if answer else None)

    return Reformulation(inner.size, solve, legend, model, confirm, solutions)
