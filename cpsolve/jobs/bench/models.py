"""The plan of a sweep over whole models. One that cannot be taken in stops nothing."""

import os
import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cpsolve import intake
from cpsolve.core.errors import CpsolveError, InputError
from cpsolve.core.task import Task
from cpsolve.core.text import digest, shorten
from cpsolve.intake.bare import Bare
from cpsolve.intake.names import Kind, kind_of
from cpsolve.jobs.bench.plan import Entry, Plan, files_in, sweep_of
from cpsolve.problems import bare
from cpsolve.running.limits import Limits

TITLE = "models"


def names_models(given: Sequence[Any]) -> bool:
    """Whether any of these is the path of a model or of a folder, and so not a problem's name."""
    paths = [path for path in given if isinstance(path, str | os.PathLike)]
    return any(intake.may_be_model(path) or os.path.isdir(path) for path in paths)  # noqa: PTH112


def sweep_of_models(
    paths: Sequence[str],
    counts: bool,
    methods: Sequence[str],
    repeats: int,
    limits: Limits,
    out: Path | None,
    tell: Callable[[str], None],
) -> Plan:
    """A sweep of these files and folders, which solves each model or `counts` its solutions."""

    def asking(task: Task) -> Task:
        return task.counting(None, False, None) if counts else task

    of_all = asking(Task.of(bare.problem_named(TITLE, "min")))
    sweep_of(of_all, methods, (), ([], {}), limits)  # refuse a wrong name before anything is read
    entries, digests, refused = list[Entry](), dict[str, str](), dict[str, str]()
    for name, path in _named(paths, out):
        try:
            instance = _taken(path, limits)
            task = asking(Task.of(bare.problem_of(instance)))
            instance = bare.fit_for(instance, task.question)
        except CpsolveError as error:
            refused[name] = str(error).removeprefix(f"{path}: ").replace(path, name)
            continue
        for note in instance.remarks.notes:
            tell(f"{name}: {note}")
        digests[name] = _digest(path, instance)
        extent, packed = task.problem.reader.extent(instance), pickle.dumps(instance)
        entries += (
            Entry(extent, file=name, case=1, repeat=repeat, task=task, packed=packed)
            for repeat in range(1, repeats + 1)
        )
    if not entries:
        reasons = "".join(f"\n{name}: {why}" for name, why in refused.items())
        raise InputError(
            f"there is no model to run{':' if reasons else ''}{shorten(reasons, 2000)}"
        )
    settings = {
        "inputs": digests,
        "refused": refused,
        "task": "count" if counts else "solve",
        "repeats": repeats,
    }
    return sweep_of(of_all, methods, (), (entries, settings), limits)


def _named(paths: Sequence[str], out: Path | None) -> Iterator[tuple[str, str]]:
    """Each model's name in the report, and its path. Names are as short as tells them apart."""
    found: dict[str, tuple[str, str]] = {}  # by the file itself, however it was named
    for given in paths:
        if Path(given).is_dir():
            for file in (file for file in files_in(Path(given), out) if kind_of(file.name)):
                name = file.relative_to(given).as_posix()
                found.setdefault(str(file.resolve()), (name, str(file)))
        else:
            found.setdefault(os.path.realpath(given), (Path(given).name, given))
    uses = Counter(name for name, _ in found.values())
    for name, path in found.values():
        yield (name if uses[name] == 1 else os.path.normpath(path)), path


def _taken(path: str, limits: Limits) -> Bare:
    if kind_of(path) is None:
        raise InputError("its name does not end as a script's or a model file's does")
    # The time limit is for the methods. A script may need longer than that just to build.
    instance = intake.take(path, intake.Call(), Limits(None, limits.megabytes))
    if instance is None:
        raise InputError("it is a problem file, which takes --sizes or --inputs")
    return instance


def _digest(path: str, instance: Bare) -> str:
    """A script is known by its model, which may also change with its data or its neighbours."""
    if kind_of(path) is Kind.SCRIPT:
        data = instance.model.data
        unplaced = [constraint._replace(origin=None) for constraint in data.constraints]
        return digest(repr(data._replace(constraints=unplaced)).encode())
    return digest(Path(path).read_bytes())
