"""A problem's wrong solvers: those of its catalogue, and those that come from its model."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cpsolve.contest.generating import FileSolver
from cpsolve.contest.problem import Problem
from cpsolve.core.errors import NoVerdictError
from cpsolve.core.exact import NARROW, Number, narrowed
from cpsolve.jobs.generate import Case, Scope, hasty, planned_case, seeded, solved_case
from cpsolve.jobs.reference import writes_its_solution
from cpsolve.models.data import Values
from cpsolve.running.asking import CrashError, ask
from cpsolve.running.limits import Limits
from cpsolve.solving.attempt import model_of
from cpsolve.solving.posed import Posed

_BRIEF_SECONDS = 5.0  # for the answer to an input of the largest size
_MODEST = (10, 10)
_TRIES_OF_MODEL, _TRIES_OF_CATALOGUE, _TRIES_AT_LARGEST = 300, 1000, 3
_TRIES_FOR_NEW = 50  # with all its mutants dead, in case a larger model has other constraints
_STREAM = 4 * 10**6  # of random numbers, apart from those of the planned runs


class Mutant(NamedTuple):
    """One wrong solver."""

    text: str  # what it does
    name: str = ""  # of the catalogued mistake, if it is one
    form: int = 0  # which of that mistake's ways


Verdicts = dict[Mutant, bool | None]  # whether each is wrong on an input; None if it is not known


def catalogued(problem: Problem) -> dict[Mutant, FileSolver]:
    """Each way of each known mistake."""
    return {
        Mutant(mistake.description, mistake.name, form): way
        for mistake in problem.known_mistakes()
        for form, way in enumerate(mistake.ways)
    }


def verdicts_on(problem: Problem, case: Case, spared: Collection[Mutant] = ()) -> Verdicts:
    """How each mutant does on the case, apart from those that are `spared`."""
    found = _of_catalogue(problem, case, spared)
    answers = (own for own in case.expected or () if isinstance(own, int))
    if Mutant(NARROW) not in spared:
        found[Mutant(NARROW)] = any(narrowed(own) != own for own in answers)
    sees_solution = any(map(writes_its_solution, case.results))
    for posed in map(problem.pose, case.boards):
        settled = [own.text for own in (*spared, *filter(found.get, found))]
        for text, is_wrong in _of_model(posed, sees_solution, settled).items():
            if is_wrong is not False or Mutant(text) not in found:
                found[Mutant(text)] = is_wrong
    return found


def killers(
    problem: Problem, judge: Scope, seed: int, dead: Collection[Mutant]
) -> Iterator[tuple[Case, list[Mutant]]]:
    """Small cases, and then some large ones, each with the mutants that it is the first to kill."""
    dead, modest = set(dead), hasty(problem, replace(judge, largest=judge.nearest(_MODEST)))

    def tried(case: Case, found: Verdicts) -> Iterator[tuple[Case, list[Mutant]]]:
        if killed := list(filter(found.get, found)):
            dead.update(killed)
            yield solved_case(problem, judge, case.boards, case.family), killed

    last_alive = 0  # the run in which the model last had a mutant that is not dead
    for run in range(_TRIES_OF_CATALOGUE):
        asks_model = run < min(last_alive + _TRIES_FOR_NEW, _TRIES_OF_MODEL)
        if not asks_model and dead.issuperset(catalogued(problem)):
            break
        case = planned_case(problem, modest, seed, run)
        found = (verdicts_on if asks_model else _of_catalogue)(problem, case, dead)
        yield from tried(case, found)
        if any(not own.name and own.text != NARROW for own in found.keys() - dead):
            last_alive = run
    family, shape = problem.generator.families()[0], judge.nearest(judge.largest)
    brief = replace(judge, reference_seconds=min(judge.reference_seconds, _BRIEF_SECONDS))
    with suppress(NoVerdictError):
        for run in range(_TRIES_AT_LARGEST):  # where numbers outgrow 32 bits
            board = problem.generator.make(family, seeded(seed, _STREAM + run), shape)
            case = solved_case(problem, hasty(problem, brief), [board], family.name)
            yield from tried(case, verdicts_on(problem, case, dead))


def _of_catalogue(problem: Problem, case: Case, spared: Collection[Mutant]) -> Verdicts:
    found: Verdicts = {own: None for own in catalogued(problem) if own not in spared}
    for mutant, way in catalogued(problem).items():
        if mutant in found:
            with suppress(NoVerdictError):
                found[mutant] = way(case.boards) != case.expected
    return found


def _of_model(posed: Posed, sees_solution: bool, spared: Collection[str]) -> dict[str, bool | None]:
    if posed.model.skip_reason(posed.instance):
        return {}
    work = partial(_in_worker, posed, sees_solution, spared)
    try:
        return ask("trying the wrong solvers", work, Limits(), by_user=posed.model.by_user)
    except CrashError:  # CP-SAT's, on a model that nobody wrote
        return {}


def _in_worker(
    posed: Posed, sees_solution: bool, spared: Collection[str]
) -> dict[str, bool | None]:
    from cpsolve.derive import mutants  # late: it imports CP-SAT

    instance, rules, question = posed.instance, posed.rules, posed.question.of(posed.instance)
    model = model_of(posed.model, instance, None).asked(question)

    def score(values: Values) -> Number:
        return rules.score(instance, rules.way_back(instance, model, values))

    return mutants.kills(model, mutants.Judged(question, score, sees_solution), spared)
