"""The registry of problems. Importing it loads no solver."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from cpsolve import intake
from cpsolve.core.errors import InputError
from cpsolve.core.problem import ONLY_ONE_INPUT, Problem
from cpsolve.core.text import digest, listing, quoted, read_file
from cpsolve.core.values import plain
from cpsolve.intake.names import ENDINGS, kind_of
from cpsolve.problems import bishops, paper, seating
from cpsolve.problems.editions import EDITIONS

BUILT_IN = (seating.PROBLEM, bishops.PROBLEM, paper.PROBLEM)

_MOST_RULES_BYTES = 1 << 20  # the largest rules take a few kilobytes, and TOML is slow to parse

GALLERY = Path(__file__).parent / "gallery"

ProblemLike = ModuleType | str | int | os.PathLike[str] | Mapping[str, Any] | Problem


def shipped() -> dict[str, Path]:
    """The rules files that come with the package, by name: plain pieces first, then judges'."""
    files = (Path(__file__).parent / "placement" / "shipped").glob("*.toml")
    in_order = sorted(files, key=lambda path: ("-" in path.stem, path.stem))
    return {path.stem: path for path in in_order}


def gallery_files() -> dict[str, Path]:
    """The problem files that come with the package, by name."""
    names = "tsp assignment matchings dominoes lights-out independent-set dominating-set"
    names += " colouring sudoku grid-tours routes"
    return {name: GALLERY / f"{name.replace('-', '_')}.py" for name in names.split()}


def find(given: ProblemLike) -> Problem:
    """The problem with this name or judge's number, or of these rules or this rules file."""
    if isinstance(given, Problem):
        return given
    if intake.is_object(given):
        raise InputError(ONLY_ONE_INPUT)
    if isinstance(given, ModuleType):
        from cpsolve.problems.files import of_module

        return of_module(given)
    if isinstance(given, Mapping):
        try:
            return _of_rules(plain(given), "placement")
        except RecursionError:
            raise InputError("the rules are nested too deeply") from None
    if isinstance(given, os.PathLike):
        return _at_path(os.fspath(given))
    return _of_ours(str(given).lower()) or _at_path(str(given))


def _of_ours(name: str) -> Problem | None:
    """The problem that comes with the package under this lower-case name, if there is one."""
    for problem in BUILT_IN:
        if name in (problem.name, *problem.aliases):
            return problem
    if name in gallery_files():
        return _of_problem_file(gallery_files()[name], name, EDITIONS.get(name))
    if name in shipped():
        return _of_rules_file(shipped()[name], EDITIONS.get(name))
    return None


def _at_path(name: str) -> Problem:
    """The problem in a problem file or a rules file. If it is neither, the error lists ours."""
    if name.lower().endswith(".py"):
        return _of_problem_file(Path(name), Path(name).stem)
    if kind_of(name):
        raise InputError(f"{name}: {ONLY_ONE_INPUT}")
    if name.lower().endswith(".toml") or (os.path.exists(name) and not os.path.isdir(name)):  # noqa: PTH110, PTH112
        return _of_rules_file(Path(name))
    known = [problem.name for problem in BUILT_IN]
    known += [piece for piece in shipped() if "-" not in piece]  # judges' variants have a hyphen
    known += [*gallery_files(), "a rules file", "a problem file", "a script", "a model file"]
    raise InputError(f"unknown problem {quoted(name)}; choose {listing(known, 'or')}")


def _of_rules_file(path: Path, edition: str | None = None) -> Problem:
    from cpsolve.problems.placement.description import parse_toml

    data, endings = read_file(path, _MOST_RULES_BYTES), listing(ENDINGS, "or")
    try:
        return _of_rules(parse_toml(data), path.stem, edition)
    except InputError as error:
        hint = "" if path.suffix.lower() == ".toml" else f"; a model file's name ends in {endings}"
        raise InputError(f"{path}: {error}{hint}") from None


def _of_rules(rules: Mapping[str, Any], default_name: str, edition: str | None = None) -> Problem:
    from cpsolve.problems.placement import description, problem  # late: the classics start without

    described = description.describe(rules, default_name)
    text = json.dumps(rules, sort_keys=True, default=dict)
    return problem.problem(described, edition or digest(text.encode()))


def _of_problem_file(path: Path, name: str, edition: str | None = None) -> Problem:
    from cpsolve.problems.files import of_file  # late: the classics start without

    return of_file(path, name, edition)
