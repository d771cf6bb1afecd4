"""What a sweep is to run: its contenders, its boards, and the settings that identify it."""

import os
import pickle
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from pathlib import Path
from typing import Any, NamedTuple

from cpsolve.contest.problem import Problem
from cpsolve.contest.programs.building import Submission
from cpsolve.contest.reader import SizeOrRowError
from cpsolve.contest.subjects import program_name
from cpsolve.core.errors import InputError
from cpsolve.core.text import digest, read_file
from cpsolve.core.types import Extent, Instance, Shape
from cpsolve.jobs.compare import choose_methods
from cpsolve.jobs.generate import check_density, find_family, generate, seeded
from cpsolve.running.limits import Limits
from cpsolve.solving.menu import Menu
from cpsolve.solving.method import Method
from cpsolve.solving.posed import Posed

Contender = Method | Submission
_ANSWER_SUFFIXES = (".out", ".ans", ".md")


class Entry(NamedTuple):
    """One board of a sweep, or a whole file of several. A contender runs on it once."""

    shape: Extent
    seed: int | None = None
    family: str | None = None
    density: float | None = None
    file: str | None = None
    case: int | None = None
    repeat: int = 1
    given: Sequence[Instance] = ()  # a file's boards; a family's is made from the seed
    among_others: bool = False  # in its file
    packed: bytes = b""  # a whole model, posed and pickled, which takes far less memory
    cases: int = 1  # how many boards its file has
    formulation: str = ""  # whose model it is, if several are the contenders
    runners: tuple[str, ...] = ()  # the contenders that are that one

    @property
    def series(self) -> str:
        """The name of its series: the boards that are meant to be compared across sizes."""
        if self.file:
            return "files"
        return (
            f"{self.family}" if self.density is None else f"{self.family}, density {self.density:g}"
        )

    @property
    def name(self) -> str:
        """What identifies it in a sweep's records, so that a resumed sweep does not repeat it."""
        if self.file:
            part = f"board{self.case}" if self.case else "whole"
            return f"{self.file}-{part}-run{self.repeat}"
        if self.density is None:
            name = f"{self.family}-size{self.shape[0]}-seed{self.seed}"
            return f"{self.formulation}-{name}" if self.formulation else name
        return f"{self.family}-{self.density!r}-{self.shape[0]}x{self.shape[1]}-seed{self.seed}"

    def is_for(self, contender: Contender) -> bool:
        """A method takes one board at a time, and a program the file as the judge would send it."""
        if self.formulation:
            return contender.name in self.runners
        return len(self.given) < 2 if isinstance(contender, Method) else not self.among_others


@dataclass(frozen=True, eq=False)
class Plan:
    """A sweep before it has run: who runs on which boards, and under what limits."""

    problem: Problem | None  # or None for whole models
    menu: Menu
    contenders: dict[str, Contender]
    instances: Sequence[Entry]
    limits: Limits
    boards: dict[str, Any]  # the settings that the instances came from

    @property
    def title(self) -> str:
        """The name of its problem, or that it has none."""
        return self.problem.name if self.problem else "models"

    def describe(self, shape: Shape) -> str:
        """A size in words."""
        return self.problem.generator.describe(shape) if self.problem else f"size {shape[0]}"

    def cases(self, entry: Entry) -> list[Posed]:
        """An entry's model, the boards from its file, or the one that its seed generates."""
        if self.problem is None:
            return [pickle.loads(entry.packed)]
        boards = entry.given or [
            generate(self.problem, str(entry.family), entry.shape, entry.seed or 0, entry.density)
        ]
        return [self.problem.pose(board, menu=self.menu) for board in boards]

    def by_size(self) -> list[list[Entry]]:
        """The entries in groups of one shape, from the fewest cells to the most."""

        def size(entry: Entry) -> tuple[int, Extent]:
            return entry.shape[0] * entry.shape[1], entry.shape

        return [list(same) for _, same in groupby(sorted(self.instances, key=size), key=size)]

    def settings(self) -> dict[str, Any]:
        """Everything that decides the runs. How many go at a time, and where, does not."""
        programs = {
            name: contender
            for name, contender in self.contenders.items()
            if isinstance(contender, Submission)
        }
        models = {model.name: model.digest for model in self.menu.models if model.by_user}
        return {
            **({"models": models} if models else {}),
            "problem": self.title,
            "rules": self.problem.definition if self.problem else "",
            **self.boards,
            "methods": [name for name in self.contenders if name not in programs],
            "programs": {name: digest(_contents(program)) for name, program in programs.items()},
            "time limit": self.limits.seconds,
            "memory limit": self.limits.megabytes,
        }


def sweep_of(
    problem: Problem,
    menu: Menu,
    methods: Sequence[str],
    programs: Sequence[str],
    boards: tuple[Sequence[Entry], dict[str, Any]],
    limits: Limits,
) -> Plan:
    """A sweep of these methods (by default, all) and programs, each named as a user would.

    `boards` comes from `generated` or `from_folder`.
    """
    distinct: dict[str, str] = {}
    for text in programs:
        distinct.setdefault(identity(text), text)
    submissions = list(map(Submission.of_text, distinct.values()))
    contenders: dict[str, Contender] = {
        method.name: method for method in choose_methods(menu, problem.question, methods)
    }
    for program in submissions:
        name = program_name(menu.of(problem.question), program.name)
        contenders[name] = program.for_problem(problem)
    entries, settings = boards
    return Plan(problem, menu, contenders, entries, limits, settings)


def generated(
    problem: Problem,
    sizes: Sequence[Extent],
    families: Sequence[str],
    densities: Sequence[float],
    seed: int,
    repeats: int,
    tell: Callable[[str], None],
) -> tuple[list[Entry], dict[str, Any]]:
    """A new seed for each repeat. With no densities, each family has its typical one."""
    sizes, families = (
        sorted(set(sizes)),
        _distinct(problem, families or ["random"], densities, tell),
    )
    if densities and not problem.reader.are_boards:
        tell(f"{problem.name} has no density, so that option changes nothing")
        densities = ()
    seeded(seed + repeats - 1)
    for shape in sizes:
        problem.generator.shape_for(shape)  # refuses a bad size before anything runs
    for density in densities:
        check_density(density)
    instances = [
        Entry(shape, seed + repeat, family.name, density, repeat=repeat + 1)
        for family in (find_family(problem, name) for name in families)
        for density in (
            dict.fromkeys(densities or family.densities[:1])
            if problem.reader.are_boards
            else [None]
        )
        for shape, repeat in product(sizes, range(repeats))
    ]
    settings = {
        "sizes": [f"{rows}x{columns}" for rows, columns in sizes],
        "families": families,
        "densities": list(densities),
    }
    return instances, settings | {"seed": seed, "repeats": repeats}


def from_folder(
    problem: Problem, folder: Path, repeats: int, out: Path
) -> tuple[list[Entry], dict[str, Any]]:
    """The folder's `.in` files or, if it has none, all its files but answers."""
    files = files_in(folder, out)
    files = [path for path in files if path.suffix == ".in"] or [
        path for path in files if path.suffix not in _ANSWER_SUFFIXES
    ]
    if not files:
        raise InputError(f"{folder} holds no input files outside {out}")
    instances, digests = [], {}
    for path in files:
        data, name = read_file(path), path.relative_to(folder).as_posix()
        try:
            boards = problem.reader.read(data).boards
        except SizeOrRowError as error:
            raise InputError(f"{path}: {error.without_flag}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        digests[name] = digest(data)
        several, largest = len(boards) > 1, max(boards, key=lambda board: board.size)
        for repeat in range(1, repeats + 1):
            entry = partial(Entry, file=name, repeat=repeat, cases=len(boards))
            instances += [
                entry(problem.reader.extent(board), case=case, given=[board], among_others=several)
                for case, board in enumerate(boards, 1)
            ]
            if several:  # a program gets the file whole
                instances.append(entry(problem.reader.extent(largest), given=boards))
    return instances, {"inputs": digests, "repeats": repeats}


def files_in(folder: Path, out: Path | None) -> list[Path]:
    """The files in a folder and below it, less hidden ones and those of the sweep itself."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    own = (path for path in files if not (out and path.resolve().is_relative_to(out.resolve())))
    return sorted(own, key=lambda path: in_natural_order(str(path)))


def in_natural_order(name: str) -> list[tuple[int, str]]:
    """A key by which names sort with 2 before 10."""
    parts = re.split("([0-9]{1,18})", name)
    return [(int(part), part) if place % 2 else (-1, part) for place, part in enumerate(parts)]


def _distinct(
    problem: Problem, names: Sequence[str], densities: Sequence[float], tell: Callable[[str], None]
) -> list[str]:
    """The families, less any that differs from an earlier one only in a density that is now set."""
    kept: dict[Any, str] = {}
    for name in dict.fromkeys(names):
        pattern = find_family(problem, name).pattern
        first = kept.setdefault(pattern if densities else name, name)
        if first != name:
            tell(f"at a given density, the family {name} is the same as {first}, so it is left out")
    return list(kept.values())


def identity(program: str) -> str:
    """What two names share if they are one program, as a.cpp and ./a.cpp are."""
    return os.path.realpath(program) if os.path.isfile(program) else program  # noqa: PTH113


def _contents(program: Submission) -> bytes:
    """The source, or the files that the command names: an edited program is another program."""
    if program.source is not None:
        return program.source.encode()
    files = [Path(word) for word in program.words if len(word) < 200]
    return b"".join(path.read_bytes() for path in files if path.is_file())
