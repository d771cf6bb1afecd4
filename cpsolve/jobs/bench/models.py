"""The plan of a sweep over whole models. One that cannot be taken in stops nothing."""

import os
import pickle
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cpsolve import intake
from cpsolve.core.errors import CpsolveError, InputError
from cpsolve.core.question import Question
from cpsolve.core.text import digest, listing, shorten
from cpsolve.intake.names import TAKE_WORDS, kind_of
from cpsolve.jobs.bench.folder import Folder
from cpsolve.jobs.bench.plan import Entry, Plan, files_in
from cpsolve.jobs.compare import choose_methods
from cpsolve.models.bare import Bare
from cpsolve.running.limits import Limits
from cpsolve.solving import whole

LEAST_SECONDS = 10.0  # for a script to build its model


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
    words: tuple[str, ...] = (),
) -> Plan:
    """A sweep of these files and folders, which solves each model or `counts` its solutions.

    Every script gets the `words` as its arguments, and with other words is another input.
    """
    # A wrong name is refused before anything is read.
    chosen = choose_methods(whole.MENU, Question("count" if counts else "min"), methods)
    saved = Folder.glimpse(out) if out else {}
    entries, digests, places = list[Entry](), dict[str, str](), dict(saved.get("paths", {}))
    refused = {
        name: why
        for name, why in saved.get("refused", {}).items()
        if out and Path(out, places.get(name, "")).is_file()
    }
    named = list(_named(paths, out))
    every = [path for _, path in named]
    for name, path in named:
        try:
            instance = _taken(path, tuple(intake.words_for(path, every, words)), limits)
            posed = whole.pose(instance, whole.question_of(instance, counts))
        except CpsolveError as error:
            name = _name_in_folder(name, path, "", saved, out, places)
            refused[name] = str(error).removeprefix(f"{path}: ").replace(path, name)
            if name in saved.get("inputs", ()):  # so it has changed, which the folder will say
                digests[name] = "refused"
            continue
        fingerprint = _digest(path, posed.instance)
        name = _name_in_folder(name, path, fingerprint, saved, out, places)
        refused.pop(name, None)
        is_held = saved.get("inputs", {}).get(name) == fingerprint
        if words and kind_of(path) in TAKE_WORDS and not is_held:
            name = f"{name} {shlex.join(words)}"
        digests[name] = fingerprint
        for note in instance.remarks.notes:
            tell(f"{name}: {note}")
        if posed.remarks.rounding:
            tell(f"{name}: its costs were rounded; `solve` says within how much its answer holds")
        data, packed = instance.model.data, pickle.dumps(posed)
        extent = len(data.domains), len(data.constraints)
        entries += (
            Entry(extent, file=name, case=1, repeat=repeat, packed=packed)
            for repeat in range(1, repeats + 1)
        )
    if not entries:
        reasons = "".join(f"\n{name}: {why}" for name, why in refused.items())
        none_found = (
            f"no script or model file is in {listing(paths)}, outside the sweep's own folder"
        )
        raise InputError(f"there is no model to run:{shorten(reasons, 2000) or f' {none_found}'}")
    settings = {
        "inputs": digests,
        "refused": refused,
        "paths": places,
        "task": "count" if counts else "solve",
        "repeats": repeats,
    }
    return Plan(None, whole.MENU, {each.name: each for each in chosen}, entries, limits, settings)


def _named(paths: Sequence[str], out: Path | None) -> Iterator[tuple[str, str]]:
    """Each model's name in the report, and its path. Names are as short as tells them apart."""
    found: dict[str, tuple[str, str]] = {}  # by the file itself, however it was named
    for given in paths:
        if Path(given).is_dir():
            for file in (file for file in files_in(Path(given), out) if kind_of(str(file))):
                name = file.relative_to(given).as_posix()
                found.setdefault(str(file.resolve()), (name, str(file)))
        else:
            found.setdefault(os.path.realpath(given), (Path(given).name, given))
    uses = Counter(name for name, _ in found.values())
    for name, path in found.values():
        yield (name if uses[name] == 1 else os.path.normpath(path)), path


def _name_in_folder(
    name: str,
    path: str,
    fingerprint: str,
    saved: dict[str, Any],
    out: Path | None,
    places: dict[str, str],
) -> str:
    """The name that the sweep has for this file, or else a free one. `places` keeps it."""
    place = os.path.relpath(os.path.realpath(path), os.path.realpath(out or "."))
    known = next((own for own, at in places.items() if at == place), None)
    if known is None and saved.get("inputs", {}).get(name, fingerprint) != fingerprint:
        known = os.path.normpath(path)
    places[known or name] = place
    return known or name


def _taken(path: str, words: tuple[str, ...], limits: Limits) -> Bare:
    if kind_of(path) is None:
        raise InputError("its name does not end as a script's or a model file's does")
    seconds = max(limits.seconds or 0, LEAST_SECONDS)
    call = intake.Call(words if kind_of(path) in TAKE_WORDS else ())
    instance = intake.take(path, call, Limits(seconds, limits.megabytes))
    if instance is None:
        raise InputError("it is a problem file, which takes --sizes or --inputs")
    return instance


def _digest(path: str, instance: Bare) -> str:
    """A script is known by its model, which may also change with its data or its neighbours."""
    return (
        digest_of_model(instance)
        if kind_of(path) in TAKE_WORDS
        else digest(Path(path).read_bytes())
    )


def digest_of_model(instance: Bare) -> str:
    """What stays the same for as long as the model does, whichever lines made it."""
    data = instance.model.data
    unplaced = [each._replace(origin=None, data=_plain(each.data)) for each in data.constraints]
    return digest(repr(data._replace(constraints=unplaced)).encode())


def _plain(constants: Any) -> Any:
    """What a constraint's constants are, and not what their class is called."""
    return tuple(constants) if isinstance(constants, tuple) else constants
