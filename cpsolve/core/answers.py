"""Answers as a contestant's program prints them."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from cpsolve.core.errors import RuleError
from cpsolve.core.exact import Number, ratio
from cpsolve.core.text import plural, quoted

SATISFIABLE = "satisfiable"  # the answer where any solution will do, and there is one
CASE_LABEL = re.compile(r"Case\s*#([0-9]{1,9})\s*:", re.IGNORECASE)
_ANSWER_FOLLOWS = re.compile(r"\s*+(?!Case)\S", re.IGNORECASE)
_INTEGER = re.compile("0|-?[1-9][0-9]{0,99999}")
_FRACTION = re.compile(r"-?[0-9]{1,1000}(\.[0-9]{1,1000}|/[1-9][0-9]{0,1000})")


class OutputError(RuleError):
    """The output is not in the form of an answer at all."""


class Stated(NamedTuple):
    """What an output says of one case. With neither part, it says that nothing is valid."""

    value: int | None
    solution: Any
    fault: str = ""  # of that solution as it was written, which the rules cannot see


def integer(word: str) -> int:
    """The integer that a word plainly spells. Judges compare text, so 007 and 7.0 are not 7."""
    if not _INTEGER.fullmatch(word):
        raise OutputError(f"{quoted(word)} is not a plainly written integer")
    return int(Decimal(word))  # `int` alone stops at 4,300 digits


def exact_number(word: str) -> Number:
    """The number that a word spells as `core.text.decimal` would: an integer, a decimal or a/b."""
    if _FRACTION.fullmatch(word):
        return ratio(*Fraction(word).as_integer_ratio())
    return integer(word)


def without_labels(text: str, count: int) -> str:
    """The text less Code Jam's `Case #i:` labels, which must count up from 1."""
    for case, label in enumerate(CASE_LABEL.finditer(text), 1):
        if case > count:
            raise OutputError(f"expected {plural(count, 'answer')}, but there are more labels")
        if int(label[1]) != case:
            raise OutputError(f"answer {case} is labelled {quoted(label[0])}")
        if not _ANSWER_FOLLOWS.match(text, label.end()):
            raise OutputError(f"no answer follows {quoted(label[0])}")
    return CASE_LABEL.sub(" ", text)


def as_printed(word: str) -> int | str:
    """The word as an integer if it is plainly one, and otherwise as it is."""
    return integer(word) if _INTEGER.fullmatch(word) else word


def read_answers(
    text: str, count: int, impossible: str = "-1", value_of: Callable[[str], Any] = integer
) -> list[int | str]:
    """Exactly `count` integers, or the judge's word for none.

    >>> read_answers("Case #1: 4\\nCase #2: 46", 2)
    [4, 46]
    """
    words = without_labels(text, count).split()
    none, answers, at = impossible.split(), list[int | str](), 0
    while at < len(words) and len(answers) <= count:
        is_none = words[at : at + len(none)] == none
        answers.append(as_printed(impossible) if is_none else value_of(words[at]))
        at += len(none) if is_none else 1
    if len(answers) != count:
        found = plural(len(words), "word") if words else "nothing"
        raise OutputError(f"expected {plural(count, 'answer')}, but the output holds {found}")
    return answers


def words_in(output: str) -> list[int | str]:
    """An output as a judge compares it: word by word."""
    return list(map(as_printed, output.split()))
