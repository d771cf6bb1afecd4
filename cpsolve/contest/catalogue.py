"""The registry of problems. Importing it loads no solver."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from cpsolve import intake
from cpsolve.contest import files
from cpsolve.contest.editions import EDITIONS
from cpsolve.contest.placement import description
from cpsolve.contest.placement.problem import problem as placement_problem
from cpsolve.contest.problem import ONLY_ONE_INPUT, Problem
from cpsolve.core.errors import InputError
from cpsolve.core.text import digest, listing, quoted, read_file
from cpsolve.core.values import plain
from cpsolve.intake.names import ENDINGS, kind_of
from cpsolve.running.limits import Limits

CLASSICS = ("seating", "bishops", "paper")
_JUDGES_NUMBERS = {"1014": "seating", "11014": "seating", "1799": "bishops", "14391": "paper"}

_MOST_RULES_BYTES = 1 << 20  # the largest rules take a few kilobytes, and TOML is slow to parse

GALLERY = Path(__file__).parent / "gallery"

ProblemLike = ModuleType | str | int | os.PathLike[str] | Mapping[str, Any] | Problem


def shipped() -> dict[str, Path]:
    """The rules files that come with the package, by name: plain pieces first, then judges'."""
    found = (Path(__file__).parent / "placement" / "shipped").glob("*.toml")
    in_order = sorted(found, key=lambda path: ("-" in path.stem, path.stem))
    return {path.stem: path for path in in_order}


def gallery_files() -> dict[str, Path]:
    """The problem files that come with the package, by name."""
    names = "tsp assignment matchings dominoes lights-out independent-set dominating-set"
    names += " colouring sudoku grid-tours routes lift-rides grouping"
    return {name: GALLERY / f"{name.replace('-', '_')}.py" for name in names.split()}


def find(given: ProblemLike, limits: Limits = Limits()) -> Problem:
    """The problem with this name or judge's number, or of these rules or this file.

    The `limits` hold each call of a problem file's code.
    """
    if isinstance(given, Problem):
        return given
    if intake.is_object(given):
        raise InputError(ONLY_ONE_INPUT)
    if isinstance(given, ModuleType):
        return files.of_module(given, limits)
    if isinstance(given, Mapping):
        try:
            return _of_rules(plain(given), "placement")
        except RecursionError:
            raise InputError("the rules are nested too deeply") from None
    if isinstance(given, os.PathLike):
        return _at_path(os.fspath(given), limits)
    return _of_ours(str(given).lower(), limits) or _at_path(str(given), limits)


def _of_ours(name: str, limits: Limits) -> Problem | None:
    """The problem that comes with the package under this lower-case name, if there is one."""
    if (classic := _JUDGES_NUMBERS.get(name, name)) in CLASSICS:
        problem: Problem = resolve_name(f"cpsolve.contest.{classic}:PROBLEM")
        return problem
    if name in gallery_files():
        return files.of_file(gallery_files()[name], name, limits, EDITIONS.get(name))
    if name in shipped():
        return _of_rules_file(shipped()[name], EDITIONS.get(name))
    return None


def _at_path(name: str, limits: Limits) -> Problem:
    """The problem in a problem file or a rules file. If it is neither, the error lists ours."""
    if name.lower().endswith(".py"):
        return files.of_file(Path(name), Path(name).stem, limits)
    if kind_of(name):
        raise InputError(f"{name}: {ONLY_ONE_INPUT}")
    if name.lower().endswith(".toml") or (os.path.exists(name) and not os.path.isdir(name)):  # noqa: PTH110, PTH112
        return _of_rules_file(Path(name))
    known = list(CLASSICS)
    known += [piece for piece in shipped() if "-" not in piece]  # judges' variants have a hyphen
    known += [*gallery_files(), "a rules file", "a problem file", "a script", "a model file"]
    raise InputError(f"unknown problem {quoted(name)}; choose {listing(known, 'or')}")


def _of_rules_file(path: Path, edition: str | None = None) -> Problem:
    data, endings = read_file(path, _MOST_RULES_BYTES), listing(ENDINGS, "or")
    try:
        return _of_rules(description.parse_toml(data), path.stem, edition)
    except InputError as error:
        hint = "" if path.suffix.lower() == ".toml" else f"; a model file's name ends in {endings}"
        raise InputError(f"{path}: {error}{hint}") from None


def _of_rules(rules: Mapping[str, Any], default_name: str, edition: str | None = None) -> Problem:
    described = description.describe(rules, default_name)
    text = json.dumps(rules, sort_keys=True, default=dict)
    return placement_problem(described, edition or digest(text.encode()))
