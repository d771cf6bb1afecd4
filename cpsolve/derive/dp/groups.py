"""An order cut into steps. The variables that end an exactly-one group are taken together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cpsolve.derive.dp.memory import Memory
from cpsolve.derive.dp.tallies import Amounts
from cpsolve.derive.dp.transitions import Choice

MOST_TOGETHER = 64  # variables; the work of making a step grows with the square of this


class Options(NamedTuple):
    """The choices of a step, in two forms."""

    rows: tuple[tuple[int, ...], ...]  # by choice and by variable: the place of its value
    choices: tuple[Choice, ...]


class _Ending(NamedTuple):
    """The variables of an exactly-one group, from one of them on, if they come in a row."""

    stop: int  # the place in the order after the last
    is_whole: bool
    amounts: dict[int, Amounts]  # of each variable: 1 for the value that makes its literal true


def grouped(memory: Memory, order: Sequence[int]) -> Iterator[tuple[Sequence[int], Options]]:
    """The variables of each step, and what it may choose for them."""
    endings, start, was_whole = _endings(memory, order), 0, True
    while start < len(order):
        stop = start + 1
        if start in endings:
            # While whole groups follow one another, as an assignment's rows do, keep to them: the
            # last row also ends every column, and would be cut up. Else take what ends soonest.
            whole = [ending for ending in endings[start] if ending.is_whole and was_whole]
            ending = max(whole, key=_stop) if whole else min(endings[start], key=_stop)
            stop, was_whole = ending.stop, ending.is_whole
        variables = order[start:stop]
        if len(variables) == 1:
            yield variables, _any_value(len(memory.values[variables[0]]))
        else:
            true = tuple([ending.amounts[variable].index(1) for variable in variables])
            yield variables, _one_of(true, ending.is_whole)
        start = stop


def _stop(ending: _Ending) -> int:
    return ending.stop


def _endings(memory: Memory, order: Sequence[int]) -> dict[int, list[_Ending]]:
    """By place in the order, the groups that a step from there could end."""
    groups = [each for each in memory.tracked if each.tally and each.tally.is_exactly_one]
    place = {variable: index for index, variable in enumerate(order)} if groups else {}
    endings = defaultdict(list)
    for group in groups:
        assert group.tally is not None
        if not all(map(place.__contains__, group.variables)):
            continue  # it goes on beyond this order
        places = sorted(map(place.__getitem__, group.variables))
        stop, amounts = places[-1] + 1, dict(zip(group.variables, group.tally.amounts, strict=True))
        for length, start in enumerate(reversed(places[-MOST_TOGETHER:]), 1):
            if start != stop - length:
                break
            endings[start].append(_Ending(stop, length == len(places), amounts))
    return endings


@lru_cache(maxsize=64)
def _any_value(count: int) -> Options:
    return _options([(place,) for place in range(count)])


@lru_cache(maxsize=256)
def _one_of(true: tuple[int, ...], is_whole: bool) -> Options:
    """One literal is true, or none is if an earlier one of the group may have been.

    `true` has, for each variable, the place of the value that makes its literal true.
    """
    none = tuple(1 - place for place in true)
    rows = [(*none[:index], place, *none[index + 1 :]) for index, place in enumerate(true)]
    return _options(rows if is_whole else [none, *rows])


def _options(rows: list[tuple[int, ...]]) -> Options:
    changes = (tuple((index, place) for index, place in enumerate(row) if place) for row in rows)
    return Options(tuple(rows), tuple(changes))
