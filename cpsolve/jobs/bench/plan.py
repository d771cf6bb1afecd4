"""What a sweep is to run: its contenders, its boards, and the settings that identify it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from pathlib import Path
from typing import Any, NamedTuple

from cpsolve.core.errors import InputError
from cpsolve.core.method import Method
from cpsolve.core.problem import Problem
from cpsolve.core.reader import SizeOrRowError
from cpsolve.core.task import Task
from cpsolve.core.text import digest, read_file
from cpsolve.core.types import Extent, Instance
from cpsolve.jobs.compare import choose_methods
from cpsolve.jobs.generate import check_density, find_family, generate, seeded
from cpsolve.jobs.subjects import program_name
from cpsolve.running.limits import Limits
from cpsolve.running.programs import Submission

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

    @property
    def series(self) -> str:
        """The name of its series: the boards that are meant to be compared across sizes."""
        return "files" if self.file else f"{self.family}, density {self.density:g}"

    @property
    def name(self) -> str:
        """What identifies it in a sweep's records, so that a resumed sweep does not repeat it."""
        if self.file:
            part = f"board{self.case}" if self.case else "whole"
            return f"{self.file}-{part}-run{self.repeat}"
        return f"{self.family}-{self.density!r}-{self.shape[0]}x{self.shape[1]}-seed{self.seed}"

    def boards(self, problem: Problem) -> Sequence[Instance]:
        """The boards from its file, or else the one that its seed generates."""
        if self.given:
            return self.given
        return [generate(problem, str(self.family), self.shape, self.seed or 0, self.density)]

    def is_for(self, contender: Contender) -> bool:
        """A method takes one board at a time, and a program the file as the judge would send it."""
        return len(self.given) < 2 if isinstance(contender, Method) else not self.among_others


@dataclass(frozen=True, eq=False)
class Plan:
    """A sweep before it has run: who runs on which boards, and under what limits."""

    task: Task
    contenders: dict[str, Contender]
    instances: Sequence[Entry]
    limits: Limits
    boards: dict[str, Any]  # the settings that the instances came from

    @property
    def problem(self) -> Problem:
        """The problem whose instances it runs."""
        return self.task.problem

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
        models = {model.name: model.digest for model in self.task.models if model.by_user}
        return {
            **({"models": models} if models else {}),
            "problem": self.problem.name,
            "rules": self.problem.definition,
            **self.boards,
            "methods": [name for name in self.contenders if name not in programs],
            "programs": {name: digest(_contents(program)) for name, program in programs.items()},
            "time limit": self.limits.seconds,
            "memory limit": self.limits.megabytes,
        }


def sweep_of(
    task: Task,
    methods: Sequence[str],
    programs: Sequence[str],
    boards: tuple[Sequence[Entry], dict[str, Any]],
    limits: Limits,
) -> Plan:
    """A sweep of these methods (by default, all) and programs, each named as a user would.

    `boards` comes from `generated` or `from_folder`.
    """
    submissions = [Submission.of_text(program) for program in dict.fromkeys(programs)]
    contenders: dict[str, Contender] = {
        method.name: method for method in choose_methods(task, methods)
    }
    for program in submissions:
        contenders[program_name(task, program.name)] = program.for_problem(task.problem)
    entries, settings = boards
    return Plan(task, contenders, entries, limits, settings)


def generated(
    problem: Problem,
    sizes: Sequence[Extent],
    families: Sequence[str],
    densities: Sequence[float],
    seed: int,
    repeats: int,
) -> tuple[list[Entry], dict[str, Any]]:
    """A new seed for each repeat. With no densities, each family has its typical one."""
    sizes, families = sorted(set(sizes)), list(dict.fromkeys(families or ["random"]))
    seeded(seed + repeats - 1)
    for shape in sizes:
        problem.require_generator().shape_for(shape)  # refuses a bad size before anything runs
    for density in densities:
        check_density(density)
    instances = [
        Entry(shape, seed + repeat, family.name, density, repeat=repeat + 1)
        for family in (find_family(problem, name) for name in families)
        for density in dict.fromkeys(densities or family.densities[:1])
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
    files = sorted(
        path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".")
    )
    files = [path for path in files if not path.resolve().is_relative_to(out.resolve())]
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
            entry = partial(Entry, file=name, repeat=repeat)
            instances += [
                entry(problem.reader.extent(board), case=case, given=[board], among_others=several)
                for case, board in enumerate(boards, 1)
            ]
            if several:  # a program gets the file whole
                instances.append(entry(problem.reader.extent(largest), given=boards))
    return instances, {"inputs": digests, "repeats": repeats}


def _contents(program: Submission) -> bytes:
    """The source, or the files that the command names: an edited program is another program."""
    if program.source is not None:
        return program.source.encode()
    named = [Path(word) for word in program.words if len(word) < 200]
    return b"".join(path.read_bytes() for path in named if path.is_file())
