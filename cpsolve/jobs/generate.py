"""Seeded boards, and the order in which a solution meets them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, prod
from numbers import Real
from typing import NamedTuple

import numpy as np

from cpsolve.contest.generating import Family, Generator, Judge, Random
from cpsolve.contest.problem import Problem
from cpsolve.core.answers import CASE_LABEL, words_in
from cpsolve.core.errors import InputError, NoVerdictError
from cpsolve.core.text import decimal, listing, quoted
from cpsolve.core.types import Extent, Instance, Shape
from cpsolve.jobs.reference import reference, right_output
from cpsolve.running.limits import REFERENCE_SECONDS, Limits
from cpsolve.solving.result import Result

_TINIEST = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2), (3, 3))
_SLOW_SECONDS = 0.3  # for an answer; a search has a hundred to find
_ALWAYS_CHECKED = 6  # up to this size, brute force checks a model however long it takes
_SIZES_START = 30
_GROWTH_RUNS = 60  # sizes grow this slowly, so that a wrong answer shows before a time-out can


@dataclass(frozen=True, kw_only=True)
class Scope(Judge):
    """A judge's limits as one search has narrowed them, with what it has learnt of our answers."""

    reference_seconds: float = REFERENCE_SECONDS  # for our own answer to each board
    gives_way: bool = False  # whether sizes shrink once our own answers are slow
    favourite: str = ""  # the method to ask first for those, since it gave the last
    oracle_below: Shape | None = None  # from this shape on, brute force is too slow to ask
    opinion_below: Shape | None = None  # and from this one on, a second opinion never ends


class Case(NamedTuple):
    """One input file with its right answers."""

    boards: Sequence[Instance]
    expected: list[int | str] | None  # None if they were not found
    family: str = ""
    by_model_alone: bool = False  # the answers come from a model that is not trusted, unchecked
    slow: bool = False  # they took too long for more cases of this size
    has_solution: bool = False  # some board has a valid one
    is_telling: bool = False  # some answer is neither 0 nor impossible, which any program can print
    results: Sequence[Result] = ()  # kept only if the judge's output may show solutions
    method: str = ""  # that gave the last answer, unless that was brute force
    seconds: float = 0.0  # that it took to find and check them
    by_rival: bool = False  # the answers are a second program's
    is_one_word: bool = False  # some optimum has no second opinion
    is_disputed: bool = False  # and nothing shows that they are right, where this one's differ
    is_hasty: bool = False  # brute force or a second opinion was not asked for, to save time
    output: str | None = None  # of a reference program, where there is no problem
    words: list[int | str] | None = None  # of the right output, if outputs are compared by those


def solved_case(
    problem: Problem, judge: Scope, boards: Sequence[Instance], family: str = ""
) -> Case:
    """These boards as a case, with a reference answer to each. Raises `NoVerdictError` if none."""
    start, generator, results = time.monotonic(), problem.generator, []
    for board in boards:
        limits, seconds = (judge.oracle_below, judge.opinion_below), judge.reference_seconds
        checks = (below is None or generator.shape_of(board) < below for below in limits)
        results.append(reference(problem.pose(board), seconds, judge.favourite, *checks))
    is_one_word = not (problem.question.counts or all(each.confirmed_by for each in results))
    seconds = time.monotonic() - start
    is_hasty = (judge.oracle_below, judge.opinion_below) != (None, None)
    case = case_of(results, family)
    return case._replace(seconds=seconds, is_one_word=is_one_word, is_hasty=is_hasty)


def case_of(results: Sequence[Result], family: str = "") -> Case:
    """The case whose boards have these reference answers."""
    posed, boards = results[0].posed, [result.posed.instance for result in results]
    by_model_alone = any(result.rests_on_model for result in results)
    # Brute force takes its time only at small sizes, and says nothing of the larger ones.
    searched = [result for result in results if not result.by_enumeration]
    slow = any(result.seconds > _SLOW_SECONDS for result in searched)
    has_solution = any(result.value or result.shown for result in results)
    is_telling = any(result.value for result in results)
    is_telling |= has_solution and posed.question.any_will_do
    method = searched[-1].method if searched else ""
    kept = results if posed.setting.write_answer or posed.setting.reads_own_answers else ()
    expected = [result.printed for result in results]
    case = Case(
        boards, expected, family, by_model_alone, slow, has_solution, is_telling, kept, method
    )
    if posed.setting.compares_words:
        return case._replace(words=words_in(CASE_LABEL.sub(" ", right_output(results))))
    return case


def output_of(case: Case) -> str | None:
    """What the judge expects for the case, if that is known."""
    if case.results and case.results[0].posed.setting.write_answer:
        return right_output(case.results)
    if case.expected is None or case.is_disputed:
        return None
    return "".join(f"{decimal(answer)}\n" for answer in case.expected)


def seeded(seed: int, *more: int) -> Random:
    """A random stream that depends on these numbers alone. Raises `InputError` for a bad seed."""
    if not (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
        raise InputError(f"a seed is a whole number from 0 to {2**32 - 1}")
    return np.random.RandomState([seed, *more])


def find_family(problem: Problem, name: str) -> Family:
    """The problem's family of this name, or an `InputError` that lists those that it has."""
    families = {family.name: family for family in problem.generator.families()}
    if name not in families:
        raise InputError(f"{problem.name} has no family {quoted(name)}; it has {listing(families)}")
    return families[name]


def check_density(density: float) -> None:
    """Raise `InputError` unless the density is a number from 0 to 1."""
    if not (isinstance(density, Real) and 0 <= density <= 1):
        raise InputError("a density is a number from 0 to 1")


def resized(problem: Problem, largest: Extent | None, seconds: float = REFERENCE_SECONDS) -> Scope:
    """The problem's judge, with other limits on size and on the time for a reference answer."""
    Limits(seconds)  # refuses a bad limit
    is_slow = problem.menu.oracle is not None  # its answers come from a model, and brute force
    judge = Scope(**vars(problem.judge), reference_seconds=seconds, gives_way=is_slow)
    if largest is None:
        return judge
    return replace(judge, largest=problem.generator.shape_for(largest))


def generate(
    problem: Problem, family: str, size: Extent | None, seed: int, density: float | None
) -> Instance:
    """The instance that this seed gives. By default it is the largest, at a typical density."""
    shape = resized(problem, size).largest
    chosen = find_family(problem, family)
    density = chosen.densities[0] if density is None else density
    check_density(density)
    return problem.generator.make(chosen, seeded(seed), shape, density)


def stress_case(problem: Problem, judge: Scope, seed: int, run: int) -> Case:
    """The planned cases; once they are under way, every third run steps through the sizes."""
    turn, place = divmod(run - _SIZES_START, 3)
    generator = problem.generator
    stepping = [family for family in generator.families() if family.every_size]
    if turn < 0 or not stepping:
        return planned_case(problem, judge, seed, run)
    if place:
        return planned_case(problem, judge, seed, run - turn - 1)
    rng, family, longest = seeded(seed, run), stepping[turn % len(stepping)], max(judge.largest)
    lap, step = divmod(turn, longest)
    sides = [longest - step, rng.randint(1, longest + 1) if lap % 2 else longest - step]
    shape = judge.nearest(tuple(rng.permutation(sides).tolist()))
    return solved_case(problem, judge, [generator.make(family, rng, shape)], family.name)


def planned_case(problem: Problem, judge: Scope, seed: int, run: int) -> Case:
    """The tiniest boards, then each family in turn at growing sizes."""
    rng, generator = seeded(seed, run), problem.generator
    families = [family for family in generator.families() if not family.every_size]
    tiniest = list(dict.fromkeys(map(judge.nearest, _TINIEST)))
    if run <= len(tiniest):
        # The second board is the 1×1 again, with its one cell blank.
        density = 0.0 if run == 1 else 1.0
        board = generator.make(families[0], rng, tiniest[max(run - 1, 0)], density)
        return solved_case(problem, judge, [board], "tiniest")
    turn, index = divmod(run - len(tiniest) - 1, len(families))
    room = tuple(_grown(side, min(run / _GROWTH_RUNS, 1)) for side in judge.largest)
    shapes = [judge.nearest(_shape(rng, room, turn))]
    if judge.boards > 1 and rng.randint(2):
        # Later boards are of other sizes and kinds, to meet what the earlier ones left behind.
        extra = (
            judge.boards - 1 if rng.randint(12) == 0 else min(rng.randint(1, 4), judge.boards - 1)
        )
        shapes += [judge.nearest(_shape(rng, room, rng.randint(8))) for _ in range(extra)]
    kinds = [index, *(rng.choice([index, rng.randint(len(families))]) for _ in shapes[1:])]
    wanted = shapes
    while True:
        boards = [
            generator.make(families[kind], rng, shape)
            for kind, shape in zip(kinds, shapes, strict=True)
        ]
        try:
            case = solved_case(problem, judge, boards, families[index].name)
            return case._replace(slow=case.slow or shapes != wanted)
        except NoVerdictError:  # beyond our own reach: settle for smaller boards
            smaller = [judge.nearest(tuple(side * 3 // 4 for side in shape)) for shape in shapes]
            if smaller == shapes:
                raise
            shapes = smaller


def hasty(problem: Problem, judge: Scope) -> Scope:
    """The judge for answers that something else will bear out: one method's, and the quickest."""
    # On small inputs CP-SAT is done before a DP is planned.
    first = judge.favourite or ("" if problem.question.counts else "cpsat")
    quick = replace(judge, oracle_below=(), opinion_below=(), favourite=first)
    return quick if problem.menu.oracle else judge


def within_reach(generator: Generator, judge: Scope, case: Case) -> Scope:
    """The judge for the cases to come: a smaller one, if this case's answers were slow."""
    if not judge.gives_way:
        return judge
    judge = replace(judge, favourite=case.method or judge.favourite)
    shape = max(map(generator.shape_of, case.boards), key=prod)
    if case.seconds > _SLOW_SECONDS * len(case.boards) and max(shape) > _ALWAYS_CHECKED:
        # It still checks the model on any input at which the program fails.
        judge = replace(judge, oracle_below=_least(shape, judge.oracle_below))
    if case.is_one_word:
        judge = replace(judge, opinion_below=_least(shape, judge.opinion_below))
    if not case.slow:
        return judge
    return replace(judge, largest=judge.nearest(tuple(side - max(side // 4, 1) for side in shape)))


def _least(shape: Shape, other: Shape | None) -> Shape:
    return shape if other is None else min(shape, other)


def _grown(side: int, share: float) -> int:
    """Evenly up to a small side, and by factors up to a large one."""
    return min(side, max(4, ceil(min(side * share, 4 * (side / 4) ** share))))


def _shape(rng: Random, room: Shape, turn: int) -> Shape:
    """Every other turn fills the room; the rest are nearly as large, of any size, or thin.

    If a size is one number, two are drawn and the judge takes the longer, so large ones are common.
    """
    room = room[0], room[-1]
    if turn % 2 == 0:
        return room
    if turn % 8 == 7:
        thin = rng.randint(1, 3)
        return (thin, room[1]) if rng.randint(2) else (room[0], thin)
    least = [1 if turn % 8 == 3 else (side + 2) // 2 for side in room]
    return tuple(int(rng.randint(low, side + 1)) for low, side in zip(least, room, strict=True))
