"""Several cases in one input: told apart by a problem file's `read`, and framed again."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from cpsolve.contest.grid.reading.lines import words
from cpsolve.kit.numbers import Numbers, Word

Framing = Literal["one", "count", "until-zero", "until-end"]
MOST_CASES = 100_000


def split(text: str, framing: Framing, read: Callable[[Numbers], object]) -> list[str]:
    """The text of each case. `read` takes one, and raises `ValueError` if it cannot."""
    numbers, lines, cases = Numbers(text), text.split("\n"), list[str]()
    for case in _case_numbers(numbers, framing):
        start = numbers.ahead
        if start is None:
            raise ValueError(f"line {numbers.line}: the input ends here, before case {case}")
        if case > MOST_CASES:
            raise ValueError(f"line {start.line}: an input holds at most {MOST_CASES:,} cases")
        read(numbers)
        if numbers.ahead is start:
            raise ValueError(f"line {start.line}: `read` takes nothing of case {case}")
        cases.append(_between(lines, start, numbers.ahead))
    if not cases:
        raise ValueError(f"line {numbers.line}: the input holds no case")
    numbers.end()
    return cases


def framed(cases: Sequence[str], framing: Framing) -> str:
    """The input that holds these cases.

    >>> framed(["2 1\\n1 2\\n"], "count"), framed(["2 1\\n1 2\\n"], "until-zero")
    ('1\\n2 1\\n1 2\\n', '2 1\\n1 2\\n0 0\\n')
    """
    if framing == "count":
        return "".join([f"{len(cases)}\n", *cases])
    if framing == "until-zero":  # a program may read a whole first line before it looks at it
        first_line = cases[0].strip().partition("\n")[0]
        return "".join([*cases, " ".join("0" for _ in first_line.split()), "\n"])
    return "".join(cases)


def _case_numbers(numbers: Numbers, framing: Framing) -> Iterator[int]:
    """1, 2, 3 and so on, for as long as another case is due."""
    if framing == "count":
        yield from range(1, numbers.take("the number of cases", 1, MOST_CASES) + 1)
        return
    case = 1
    while numbers.peek():
        if framing == "until-zero" and numbers.peek() == "0":
            numbers.word("the closing 0")
            numbers.rest_of_line()
            return
        yield case
        case += 1


def _between(lines: list[str], start: Word, stop: Word | None) -> str:
    """The text from one word up to another. Only a line that two cases share is written anew."""
    stop = stop or Word(len(lines) + 1, 0, "")
    own = lines[start.line - 1 : stop.line - 1]
    if stop.place:
        own.append(" ".join(list(words((stop.line, lines[stop.line - 1].strip())))[: stop.place]))
    if start.place:
        own[0] = " ".join(list(words((start.line, own[0].strip())))[start.place :])
    return "\n".join(own).rstrip() + "\n"
