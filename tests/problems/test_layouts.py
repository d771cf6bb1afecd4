"""Inputs shrink within the promises of a format that nobody has stated."""

from random import Random

import pytest

from cpsolve.contest.layouts.shrinking import Shrinkable
from cpsolve.kit import write_rows
from tests.generators import FORMATS, numbers
from tests.support import seeds


def shrunk(learnt, text, fails, is_validated=False):
    while smaller := next(filter(fails, learnt.smaller(text, is_validated)), None):
        text = smaller
    return text


@pytest.mark.parametrize("seed", seeds(8))
@pytest.mark.parametrize("name", FORMATS)
def test_every_step_is_legal_and_the_last_is_small(name, seed):
    generate, is_legal, has_fault, most_words = FORMATS[name]
    rng = Random(seed)
    texts = [generate(rng) for _ in range(200)]
    learnt = Shrinkable.of(texts)

    def fails(text):
        assert is_legal(text), text
        return has_fault(text)

    failing = max(filter(has_fault, texts), key=len)
    assert len(shrunk(learnt, failing, fails).split()) <= most_words


def test_only_a_validator_lets_it_leave_what_was_seen():
    rng = Random(1)
    texts = [write_rows([[n], numbers(rng, n, 10, 50)]) for n in numbers(rng, 200, 4, 9)]
    learnt = Shrinkable.of(texts)
    assert shrunk(learnt, texts[0], bool) == "4\n10 10 10 10\n"
    assert shrunk(learnt, texts[0], lambda text: "0" not in text.split(), True) == "1\n1\n"


def test_a_format_that_is_not_understood_is_left_alone():
    rng = Random(1)
    groups = [
        [numbers(rng, size, 1, 9) for size in numbers(rng, count, 1, 4)]
        for count in numbers(rng, 99, 1, 5)
    ]
    texts = [
        write_rows(row for own in group for row in ([len(own)], *zip(own, own, strict=True)))
        + "0\n"
        for group in groups
    ]
    assert not list(Shrinkable.of(texts).smaller(texts[0]))
