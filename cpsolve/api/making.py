"""The verbs that make something: a board, a model's text, or a sweep."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from cpsolve.api.given import Size, extent_of, pose, several_models, verb, whole_sizes
from cpsolve.contest.catalogue import ProblemLike, find
from cpsolve.contest.user_models import ModelLike, menu_with
from cpsolve.core.errors import InputError
from cpsolve.core.values import as_whole
from cpsolve.jobs import bench as sweeping
from cpsolve.jobs import generate as generating
from cpsolve.jobs.bench import plan
from cpsolve.jobs.bench.continuing import continuing
from cpsolve.jobs.bench.folder import opened
from cpsolve.jobs.bench.formulations import are_formulations, sweep_of_formulations
from cpsolve.jobs.bench.models import names_models, sweep_of_models
from cpsolve.jobs.compare import DEFAULT_SECONDS
from cpsolve.running import executors
from cpsolve.running.limits import Limits
from cpsolve.solving.programs import checked
from cpsolve.views.bench.notebook import Sweep
from cpsolve.views.bench.report import write_report
from cpsolve.views.exports import exported

if TYPE_CHECKING:
    from cpsolve.api.asking import Subject


def generate(
    problem: ProblemLike,
    size: Size | None = None,
    *,
    family: str = "random",
    density: float | None = None,
    seed: int = 1,
) -> Any:
    """A seeded board, as the other verbs take it. By default it is the judge's largest."""
    found = find(problem)
    asked = None if size is None else extent_of(size, "size")
    return found.reader.to_python(
        generating.generate(found, family, asked, as_whole(seed), density)
    )


@verb
def export(
    problem: "Subject",
    board: Any = None,
    to: str = "lp",
    method: str | None = None,
    *,
    model: ModelLike | None = None,
) -> str:
    """The text that `cpsolve export` writes. Warns if its usual readers may get another optimum."""
    text, warning = exported(pose(problem, board, model), to, method)[0]
    if warning:
        warnings.warn(warning, stacklevel=2)
    return text


@verb
def bench(
    problem: ProblemLike | Sequence[str | os.PathLike[str] | Callable[[int], Any]],
    sizes: Iterable[Size] | None = None,
    methods: Sequence[str] | None = None,
    *,
    models: Sequence[ModelLike] = (),
    programs: Sequence[str] = (),
    families: Sequence[str] = (),
    densities: Sequence[float] = (),
    repeats: int = 3,
    seed: int = 1,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: int = 2048,
    out: str | os.PathLike[str] | None = None,
    count: bool = False,
) -> Sweep:
    """Time the methods as boards grow. With `out` it is `cpsolve bench`'s folder, and resumes.

    In place of a problem and its sizes it takes paths of models or folders, to solve or `count`.
    With sizes, it takes scripts or functions of the size, which are then the contenders.
    """
    repeats, kept = as_whole(repeats), Path(out) if out else None
    if type(repeats) is not int or not 1 <= repeats <= 10_000 or time_limit is None:
        raise InputError("give from 1 to 10,000 repeats, and a time limit")
    Limits(time_limit, memory_limit)  # refuse what is no number, before it is converted
    limits = Limits(float(time_limit), int(memory_limit))  # as the command line stores them
    subjects: list[Any] = list(problem) if isinstance(problem, list | tuple) else [problem]
    are_models = names_models(subjects) if sizes is None else are_formulations(subjects, limits)
    if are_models and (models or families or densities):
        raise InputError("models, families and densities are for a problem")
    if are_models:
        methods = [*_several(methods), *map(checked, _several(programs))]
    if are_models and sizes is not None and not count:
        seeds = range(as_whole(seed), as_whole(seed) + repeats)
        sweep = sweep_of_formulations(
            subjects, whole_sizes(sizes), seeds, _several(methods), limits, _warn
        )
    elif are_models and sizes is None:
        paths = list(map(os.fspath, subjects))
        sweep = sweep_of_models(paths, count, _several(methods), repeats, limits, kept, _warn)
    else:
        shapes = [extent_of(size, "a size") for size in _several(sizes)]
        if len(subjects) != 1 or not shapes or count:
            raise InputError(
                "give one problem and some sizes, or else models; `count` is for models"
            )
        found, shares = find(subjects[0], limits), list(map(float, _several(densities)))
        boards = plan.generated(
            found, shapes, _several(families), shares, as_whole(seed), repeats, _warn
        )
        menu, commands = (
            menu_with(found, beside=several_models(models)),
            map(str, _several(programs)),
        )
        sweep = plan.sweep_of(found, menu, _several(methods), list(commands), boards, limits)
    with executors.local(1) as venue, TemporaryDirectory(prefix="cpsolve-") as spare:
        sweep = continuing(sweep, kept or Path(spare))
        for warning in sweeping.prepare(sweep, venue):
            _warn(warning)
        with opened(kept or Path(spare), sweep.settings(), sweep.problem) as folder:
            sweeping.bench(sweep, folder, venue, lambda done, total: None)
            summary = sweeping.summarised(sweep, folder)
            if kept:
                write_report(summary, folder)
    return Sweep(summary, float(time_limit), kept)


def _warn(note: str) -> None:
    warnings.warn(note, stacklevel=3)


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
