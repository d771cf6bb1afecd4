"""A small test set with right answers that defeats every catalogued mistake."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import NamedTuple

from cpsolve.contest.generating import Family, FileSolver, Random
from cpsolve.contest.problem import Problem
from cpsolve.core.errors import InputError, NoVerdictError
from cpsolve.core.saving import save
from cpsolve.core.text import decimal
from cpsolve.core.types import Instance
from cpsolve.jobs.generate import Case, Scope, planned_case, seeded, solved_case

# The folders of the sample and of the other cases, and the answers' suffix.
LAYOUTS = {"oj": ("test", "test", ".out"), "kattis": ("data/sample", "data/secret", ".ans")}
_MOST_TRIES = 1000


class Pack(NamedTuple):
    """A test set by its cases' names, with the known mistakes that it does and does not catch."""

    cases: dict[str, Case]
    defeats: dict[str, list[str]]  # for each case, the mistakes that fail it, in any of their ways
    undefeated: list[str]


def make_pack(problem: Problem, judge: Scope, seed: int) -> Pack:
    """The sample, the smallest board, each family at full size, and whatever more it takes."""
    rng, example, generator = seeded(seed), problem.reader.example(), problem.generator
    families, shape = generator.families(), judge.nearest(problem.reader.extent(example))
    if shape != generator.shape_of(example):
        example = generator.make(families[0], rng, shape)
    cases = [
        solved_case(problem, judge, [example], "sample"),
        planned_case(problem, judge, seed, 0),
    ]

    def at_full_size(family: Family) -> Case:
        board = generator.make(family, rng, judge.nearest(judge.largest), family.densities[0])
        return solved_case(problem, judge, [board], family.name)

    cases += [at_full_size(family) for family in families if not family.every_size]
    if judge.boards > 1:
        cases += [
            solved_case(problem, judge, boards, name)
            for name, boards in _long_files(problem, judge, rng)
        ]

    if len(families) == 1:  # variety must come from seeds and sizes
        for step in range(1, 19):
            shape = judge.nearest(tuple(ceil(side ** min(step / 15, 1)) for side in judge.largest))
            board = generator.make(families[0], rng, shape)
            cases.append(solved_case(problem, judge, [board], "random"))
    mistakes = problem.known_mistakes()
    ways = [way for mistake in mistakes for way in mistake.ways]
    standing = [way for way in ways if not any(_fails(way, case) for case in cases[1:])]
    modest = replace(judge, largest=judge.nearest((10, 10)))
    for run in range(_MOST_TRIES):
        if not standing:
            break
        case = planned_case(problem, modest, seed, run)
        if beaten := [way for way in standing if _fails(way, case)]:
            cases.append(case._replace(family="several" if len(case.boards) > 1 else case.family))
            standing = [way for way in standing if way not in beaten]

    cases += [at_full_size(family) for family in families if family.every_size]
    named = {f"{number:02}-{case.family}": case for number, case in enumerate(cases, 1)}
    defeats = {
        name: [
            mistake.name for mistake in mistakes if any(_fails(way, case) for way in mistake.ways)
        ]
        for name, case in named.items()
    }
    return Pack(
        named, defeats, [mistake.name for mistake in mistakes if set(mistake.ways) & set(standing)]
    )


def _long_files(
    problem: Problem, judge: Scope, rng: Random
) -> Iterator[tuple[str, list[Instance]]]:
    """As many boards as a file may hold: all of the largest size, and ever smaller."""
    generator = problem.generator
    family = generator.families()[0]
    left = [1 - index / judge.boards for index in range(judge.boards)]
    shrinking = [tuple(ceil(side * share) for side in judge.largest) for share in left]
    for name, shapes in (("longest", [judge.largest] * judge.boards), ("shrinking", shrinking)):
        boards = [
            generator.make(family, rng, judge.nearest(shape), family.densities[0])
            for shape in shapes
        ]
        yield name, boards


def write_pack(
    problem: Problem, pack: Pack, folder: Path, layout: str, overwrite: bool
) -> list[Path]:
    """Write the pack's files, and give any other inputs that lie beside them.

    Without `overwrite`, nothing is written if one of the files exists.
    """
    sample, secret, suffix = LAYOUTS[layout]
    files: dict[Path, str] = {}
    for name, case in pack.cases.items():
        stem = folder / (sample if case.family == "sample" else secret) / name
        files |= case_files(problem, case, stem, suffix)
    for path in files:
        if not overwrite and (path.exists() or path.is_symlink()):
            raise InputError(f"{path} exists; pass --force to overwrite it, or name another folder")
    write_files(files)
    return sorted({found for path in files for found in path.parent.glob("*.in")} - set(files))


def save_case(problem: Problem, case: Case, folder: Path) -> Path:
    """Save the input and its right answers under a name that is free, and give the input's path."""
    number = 1
    while True:
        files = case_files(problem, case, folder / f"failing-{number}", ".out")
        if not any(path.exists() or path.is_symlink() for path in files):
            write_files(files)
            return next(iter(files))
        number += 1


def case_files(problem: Problem, case: Case, stem: Path, suffix: str) -> dict[Path, str]:
    """The input's file, and that of its right answers if they are known."""
    files = {stem.with_suffix(".in"): problem.reader.write(case.boards)}
    if problem.write_answer:
        outputs = [result.output_as(number) for number, result in enumerate(case.results, 1)]
    else:
        outputs = list(map(decimal, case.expected or ()))
    if outputs and not case.is_disputed:
        files[stem.with_suffix(suffix)] = "".join(f"{output}\n" for output in outputs)
    return files


def write_files(files: dict[Path, str]) -> None:
    """Write each text to its path in UTF-8, making any folders that are missing."""
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, text.encode())


def _fails(way: FileSolver, case: Case) -> bool:
    try:
        return way(case.boards) != case.expected
    except NoVerdictError:
        return False
