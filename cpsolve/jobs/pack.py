"""A small test set with right answers that kills every wrong solver that is known."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

from cpsolve.contest.generating import Family, Random
from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Submission
from cpsolve.core.errors import Exit, InputError
from cpsolve.core.saving import save
from cpsolve.core.types import Instance
from cpsolve.jobs.generate import Case, Scope, output_of, planned_case, seeded, solved_case
from cpsolve.jobs.mutants import Mutant, catalogued, killers, verdicts_on
from cpsolve.jobs.stress.program import Asked, stress_program

# The folders of the sample and of the other cases, and the answers' suffix.
LAYOUTS = {"oj": ("test", "test", ".out"), "kattis": ("data/sample", "data/secret", ".ans")}
_SHARES = (0.5, 0.75, 0.9, 1)  # of the largest size, by factors, where one family is all there is


class Pack(NamedTuple):
    """A test set by its cases' names, with the wrong solvers that it does and does not catch."""

    cases: dict[str, Case]
    defeats: dict[str, list[str]]  # for each case, those that fail it
    undefeated: list[str]  # of the catalogued mistakes
    passing: list[str]  # the programs that nothing was found to fail


def make_pack(
    problem: Problem, judge: Scope, seed: int, against: Sequence[Submission] = ()
) -> Pack:
    """The sample, the smallest board, each family at full size, and whatever more it takes."""
    failures = {own.name: _failure_of(problem, judge, seed, own) for own in against}
    known: dict[str, list[Mutant]] = {}

    def killed_by(case: Case) -> list[Mutant]:
        if (text := problem.reader.write(case.boards)) not in known:
            known[text] = _killed(problem, case)
        return known[text]

    rng, example, generator = seeded(seed), problem.reader.example(), problem.generator
    families, shape = generator.families(), judge.nearest(problem.reader.extent(example))
    own_shape = generator.shape_of(example)
    if own_shape != shape if problem.reader.are_boards else own_shape > judge.largest:
        example = generator.make(families[0], rng, shape)
    cases = [
        solved_case(problem, judge, [example], "sample"),
        planned_case(problem, judge, seed, 0),
    ]

    def of_family(family: Family, share: float = 1) -> Case:
        shape = judge.nearest(tuple(ceil(side**share) for side in judge.largest))
        board = generator.make(family, rng, shape, family.densities[0])
        return solved_case(problem, judge, [board], family.name)

    cases += [of_family(family) for family in families if not family.every_size]
    if judge.boards > 1:
        cases += [
            solved_case(problem, judge, boards, name)
            for name, boards in _long_files(problem, judge, rng)
        ]
    if len(families) == 1:
        cases += [of_family(families[0], share) for share in _SHARES]

    # A judge shows its sample, so what only that kills is not dead.
    dead = {mutant for case in cases[1:] for mutant in killed_by(case)}
    for case, mutants in killers(problem, judge, seed, dead):
        cases.append(case._replace(family="several" if len(case.boards) > 1 else case.family))
        dead.update(mutants)
    cases += [of_family(family) for family in families if family.every_size]
    cases += filter(None, failures.values())

    named = {f"{number:02}-{case.family}": case for number, case in enumerate(cases, 1)}
    defeats = {
        name: [
            *dict.fromkeys(own.name or own.text for own in killed_by(case)),
            *(program for program, failure in failures.items() if failure is case),
        ]
        for name, case in named.items()
    }
    undefeated = sorted({mutant.name for mutant in catalogued(problem).keys() - dead})
    return Pack(named, defeats, undefeated, [name for name, own in failures.items() if not own])


def _killed(problem: Problem, case: Case) -> list[Mutant]:
    return [mutant for mutant, is_wrong in verdicts_on(problem, case).items() if is_wrong]


def _failure_of(problem: Problem, judge: Scope, seed: int, program: Submission) -> Case | None:
    """The smallest case that a judge would fail the program on, if a stress test finds one."""
    extent = judge.largest[0], judge.largest[-1]
    asked = Asked(
        seed=seed, max_size=extent, reference_seconds=judge.reference_seconds, checks_bounds=False
    )
    report = stress_program(problem, program.for_problem(problem), asked)
    if report.failure is None or report.exit_code is not Exit.WRONG:
        return None
    # What a judge sends must be legal beyond doubt, and a guess at the format is not that.
    found = report.first if report.first and report.failure.may_be_illegal else report.failure
    return solved_case(problem, judge, found.trial.case.boards, "against")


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
        files |= _files(problem.reader.write(case.boards), output_of(case), stem, suffix)
    if not overwrite:
        _require_free(files)
    write_files(files)
    return sorted({found for path in files for found in path.parent.glob("*.in")} - set(files))


def require_no_pack(folder: Path, layout: str) -> None:
    """Raise `InputError` if a pack is there already, which is best known before one is made."""
    _require_free([folder / LAYOUTS[layout][0] / "01-sample.in"])


def _require_free(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists; pass --force to overwrite it, or name another folder")


def save_failure(given: str, output: str | None, folder: Path) -> Path:
    """Save an input and its right output under a name that is free, and give the input's path."""
    number = 1
    while True:
        files = _files(given, output, folder / f"failing-{number}", ".out")
        if not any(path.exists() or path.is_symlink() for path in files):
            write_files(files)
            return next(iter(files))
        number += 1


def _files(given: str, output: str | None, stem: Path, suffix: str) -> dict[Path, str]:
    """The input's file, and that of its right output if that is known."""
    files = {stem.with_suffix(".in"): given}
    return files if output is None else files | {stem.with_suffix(suffix): output}


def write_files(files: dict[Path, str]) -> None:
    """Write each text to its path in UTF-8, making any folders that are missing."""
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, text.encode())
