"""An input made smaller and plainer, a step at a time, for as long as it still fails."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from cpsolve.contest.generating import Generator, Judge
from cpsolve.core.types import Instance

File = Sequence[Instance]
Input = TypeVar("Input")


def steps(generator: Generator, judge: Judge, boards: File) -> Iterator[File]:
    """Every input that is one step simpler, the biggest steps first."""
    boards = list(boards)
    if len(boards) > 1:
        yield from ([board] for board in boards)
        yield from (boards[:i] + boards[i + 1 :] for i in range(len(boards)))
    for change in (partial(generator.smaller, judge=judge), generator.plainer):
        for i, board in enumerate(boards):
            yield from ([*boards[:i], new, *boards[i + 1 :]] for new in change(board))


def descend(
    generator: Generator,
    judge: Judge,
    boards: File,
    fails: Callable[[File], bool],
    may_go_on: Callable[[], bool],
) -> File:
    """Take the generator's steps that still fail, until none does or until it may not go on."""
    return descend_by(partial(steps, generator, judge), boards, fails, may_go_on, _size)


def descend_by(
    steps_from: Callable[[Input], Iterator[Input]],
    start: Input,
    fails: Callable[[Input], bool],
    may_go_on: Callable[[], bool],
    size_of: Callable[[Input], int],
) -> Input:
    """The same, for any kind of input and of step."""
    reached = start
    resume = 0  # after a success, go on from that place rather than retry all before it
    while True:
        for place, simpler in enumerate(steps_from(reached)):
            if not may_go_on():
                return reached
            if place >= resume and fails(simpler):
                same_size = size_of(simpler) == size_of(reached)
                reached, resume = simpler, (place if same_size else 0)
                break
        else:
            if resume == 0:
                return reached
            resume = 0


def _size(boards: File) -> int:
    return sum(board.size for board in boards)
