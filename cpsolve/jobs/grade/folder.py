"""The tests in a folder: `NAME.in` beside `NAME.out` or `NAME.ans`, at any depth."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.core.errors import InputError
from cpsolve.core.text import decode, normalise, read_file
from cpsolve.core.types import Instance

_ANSWERS = (".ans", ".out")
_NO_TESTS = {"invalid_input", "invalid_inputs", "invalid_output", "invalid_answer", "__MACOSX"}


class Test(NamedTuple):
    """One input, with the answer that is kept beside it."""

    name: str
    boards: Sequence[Instance]
    answer: str | None


def tests_in(folder: Path, problem: Problem) -> list[Test]:
    """Every test, in the order that a person would count them. Raises if an input is bad."""
    if not folder.is_dir():
        raise InputError(f"{folder} is no folder; TESTS is one with NAME.in beside NAME.out")
    found = (path for path in folder.rglob("*") if path.suffix.lower() == ".in" and path.is_file())
    paths = sorted(
        (path for path in found if not (_NO_TESTS & set(path.parts) or path.name.startswith("."))),
        key=lambda path: re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(path)),
    )
    if not paths:
        raise InputError(f"{folder} holds no test: no file in it, or below it, ends in .in")
    uses = Counter(path.stem for path in paths)
    return [
        Test(
            path.stem if uses[path.stem] == 1 else str(path.relative_to(folder).with_suffix("")),
            _boards(path, problem),
            _answer(path),
        )
        for path in paths
    ]


def _boards(path: Path, problem: Problem) -> list[Instance]:
    try:
        return problem.reader.read(read_file(path)).boards
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _answer(given: Path) -> str | None:
    endings = (*_ANSWERS, *map(str.upper, _ANSWERS))
    for path in filter(Path.is_file, map(given.with_suffix, endings)):
        try:
            return normalise(decode(read_file(path)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return None
